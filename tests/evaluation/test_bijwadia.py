import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from evaluation import invented

import songform
from songform.errors import InputError, OutputError
from songform.genre.bijwadia_features import Features, tag_counts
from songform.text.tokens import Tokens
from songform.training import train
from songform.training.bijwadia import networks, reproduction
from songform.training.bijwadia.recipes import OPTIONS
from songform.training.bijwadia.vectors import choose_terms
from songform.training.export import stored_arrays
from songform.training.recipe import quiet

SONGS, DEV = invented.songs(15), invented.songs(3, start=15)


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def test_words_weigh_their_augmented_frequency_times_their_rarity():
    features = Features({"idf": {"words": {"gale": 1.0, "mast": 3.0, "rope": 2.0}}})
    sung, silent = features(Tokens([["Rope, rope, ROPE and rope", "gale"], ["..."]]))
    expected = np.array([[0.5 + 0.5 / 4, 0, 2]])
    assert sung["tfidf"] == pytest.approx(expected / np.linalg.norm(expected))
    assert not silent["tfidf"].any()


def test_tags_are_counted_in_runs_of_up_to_three():
    (counts,) = tag_counts(Tokens([["the old dog", "the dog"]]))
    assert [counts[run] for run in ("DT", "DT NN", "DT JJ NN", "NN / DT", "DT JJ NN /")] == [2, 1, 1, 1, 0]


def test_the_terms_are_the_commonest_without_stop_words():
    idf = choose_terms(SONGS, {"words": 12}, quiet)["idf"]["words"]
    assert len(idf) == 12
    assert not {"the", "my", "will"} & set(idf)
    assert idf["haul"] == pytest.approx(math.log(3), abs=1e-3)


def test_each_shortcut_equals_the_layers_run_in_turn():
    torch.manual_seed(0)
    tfidf = torch.rand(3, 20) * (torch.rand(3, 20) > 0.7)
    plain, coded, pooling = networks.FeedForward(20, 3), networks.Coded([12, 8], 3), networks.Pooling(20, 3)
    assert [layer.out_features for layer in plain.layers] == [15, 10, 5, 3]
    torch.testing.assert_close(plain(tfidf), plain.layers(tfidf))
    codes = torch.cat([coded.encoders[0](tfidf[:, :12]), coded.encoders[1](tfidf[:, 12:])], dim=1)
    torch.testing.assert_close(coded(tfidf), coded.classifier.layers(codes))
    torch.testing.assert_close(pooling.train()(tfidf), pooling.eval()(tfidf))


@pytest.mark.parametrize("recipe", OPTIONS)
def test_each_recipe_learns_and_exports(tmp_path, recipe):
    model = train("genre", SONGS, tmp_path, dev=DEV, recipe=recipe, epochs=8 if "cnn" in recipe else None)
    assert model.manifest.scores["genre"]["balanced_top1"] > 75
    song = songform.load(tmp_path).analyze(invented.song("march", 99).flat())
    assert song.genres[0] == "march"
    assert sum(song.genre_scores.values()) == pytest.approx(1, abs=0.01)
    assert len(song.sections) > 1


def test_a_small_dev_set_does_not_choose_the_epoch(tmp_path):
    misleading = [replace(song, genres=("march",)) for song in DEV[:3]]
    weights = [
        (
            train("genre", SONGS, tmp_path / name, dev=dev, recipe="bijwadia-cnn").path / "weights.onnx"
        ).read_bytes()
        for name, dev in {"a": DEV, "b": misleading}.items()
    ]
    assert weights[0] == weights[1]


def test_the_baseline_tells_two_genres_apart(tmp_path):
    songs = invented.songs(12, genres=["march", "shanty"])
    assert train("genre", songs, tmp_path, recipe="tfidf-logistic").manifest.scores["genre"]["top1"] == 100


@pytest.mark.parametrize("recipe", ["bijwadia-pooling", "bijwadia-autoencoder"])
def test_a_seed_fixes_the_weights_and_fine_tuning_starts_from_them(tmp_path, recipe):
    first, again = (train("genre", SONGS, tmp_path / it, dev=DEV, recipe=recipe, epochs=1) for it in "ab")
    assert (first.path / "weights.onnx").read_bytes() == (again.path / "weights.onnx").read_bytes()
    tuned = train("genre", DEV + SONGS[::9], tmp_path / "c", dev=DEV, init=first.path, epochs=1, seed=5)
    assert tuned.manifest.features == first.manifest.features
    before, after = (np.concatenate([it.ravel() for it in stored_arrays(m).values()]) for m in (first, tuned))
    assert 0.7 < np.corrcoef(before, after)[0, 1] < 1


@pytest.mark.parametrize(
    ("songs", "dev", "options", "message"),
    [
        (SONGS[:5], DEV, {}, "too few songs"),
        (SONGS[:15], DEV[:3], {}, "two genres or more"),
        (SONGS[:30], DEV, {}, "'march' has dev songs but no training songs"),
        ([replace(song, stanzas=(("la",),)) for song in SONGS], DEV, {}, "too few words"),
        (SONGS, DEV, {"features": "rhyme"}, "choose words, tags, both"),
        (SONGS, DEV, {"words": 2}, "4 or more"),
        (SONGS, DEV, {"windows": "3;4"}, "option windows"),
    ],
)
def test_what_cannot_be_trained_says_why(tmp_path, songs, dev, options, message):
    with pytest.raises(InputError, match=message):
        train("genre", songs, tmp_path, dev=dev, recipe="bijwadia-cnn", options=options)


def test_a_network_too_wide_for_memory_is_refused(tmp_path):
    with pytest.raises(InputError, match="8,000 terms at most"):
        train("genre", SONGS, tmp_path, recipe="bijwadia-pooling", options={"words": 50_000})


def test_the_reproduction_does_only_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(reproduction, "PAPER_SONGS_EACH", 2)
    monkeypatch.setattr(reproduction, "PAPER_EPOCHS", 1)
    tables = reproduction.reproduce(SONGS, tmp_path, epochs=1)
    assert [row[0] for row in tables[0].rows] == list(reproduction.NETWORKS)
    assert tables[1].rows[0][1:3] == ["33.3", "33.3"]
    assert len(tables[-1].rows) == 6
    assert tables[0].markdown() in (tmp_path / "results.md").read_text()
    assert (tmp_path / "sampling.png").read_bytes().startswith(b"\x89PNG")

    shutil.rmtree(tmp_path / "models" / "pooling-tags")
    stages = set()
    again = reproduction.reproduce(SONGS, tmp_path, epochs=1, progress=lambda stage, *_: stages.add(stage))
    assert again == tables
    assert {stage.split(":")[0] for stage in stages} == {"pooling-tags"}
    with pytest.raises(OutputError, match="other songs or settings"):
        reproduction.reproduce(SONGS, tmp_path, epochs=2)

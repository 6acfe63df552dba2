from pathlib import Path

import numpy as np
import pytest
import torch
from fell.made_up import made_up_songs
from torch.nn import functional

import songform
from songform.errors import InputError
from songform.evaluation.scores import evaluate
from songform.models import SHIPPED, Network, open_model
from songform.structure.fell_features import Features
from songform.training import train
from songform.training.export import restore
from songform.training.fell.networks import Convolutional

TRAIN, DEV, TEST = made_up_songs(100, seed=1), made_up_songs(15, seed=2), made_up_songs(30, seed=3)
LIGHTHOUSE = (Path(__file__).parents[2] / "examples" / "lighthouse.txt").read_text()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")

    def model(recipe):
        if not (root / recipe).exists():
            train("structure", TRAIN, root / recipe, dev=DEV, recipe=recipe, epochs=12)
        return root / recipe

    return model


def scores(folder):
    return evaluate(songform.load(folder), TEST).borders["overall"]


@pytest.mark.parametrize(
    ("recipe", "least"),
    [("fell-characters", 50), ("fell-rpf", 80), ("fell-cnn-string", 80), ("fell-rnn-all-ngrams", 80)],
)
def test_each_family_learns(trained, recipe, least):
    # A border at every line would have F1 36, and one before every short call 57.
    assert scores(trained(recipe))["f1"] > least


def test_the_random_baseline_guesses_at_the_training_rate_and_repeats_itself(trained):
    found = scores(trained("fell-random"))
    assert found["precision"] == pytest.approx(22, abs=8) and found["recall"] == pytest.approx(22, abs=8)
    analyzer = songform.load(trained("fell-random"))
    assert list(analyzer.analyze_many(["one\nsong", LIGHTHOUSE]))[1] == analyzer.analyze(LIGHTHOUSE)


@pytest.mark.parametrize("recipe", ["fell-random", "fell-rpf", "fell-rnn-all-ngrams"])
@pytest.mark.parametrize("length", [1, 2, 130])
def test_a_song_of_any_length_gets_borders_and_no_labels(trained, recipe, length):
    lines = [f"row number {number % 7} home" for number in range(length)]
    song = songform.load(trained(recipe)).analyze("\n".join(lines), verbatim=True)
    assert [line.text for line in song.lines] == lines
    assert {section.label for section in song.sections} == {None}


def test_the_export_agrees_with_pytorch_on_a_longer_song_than_it_was_traced_on(trained):
    folder = open_model(trained("fell-rnn-all-ngrams"))
    inputs = Features(folder.manifest.features).of([line for song in TEST[:8] for line in song.lines])
    network = Convolutional(3, 240, recurrent=True).eval()
    restore(network, folder)
    exported = Network(folder, {"fell-2018": Features.__module__}, outputs=["borders"])
    with torch.no_grad():
        expected = network(*map(torch.from_numpy, inputs.values())).numpy()
    assert expected.shape[1] > 128
    np.testing.assert_allclose(exported(inputs, expected.shape)[0], expected, atol=1e-4)


@pytest.mark.parametrize("lines", [5, 131])
def test_convolving_the_matrix_equals_convolving_each_patch(lines):
    torch.manual_seed(0)
    network, matrix = Convolutional(2, 3, recurrent=False).eval(), torch.rand(1, lines, lines, 2)
    padded = functional.pad(matrix[0].permute(2, 0, 1), (2, 3, 2, 2))
    # The patch for the gap after line i is rows i - 1 to i + 2.
    patches = torch.stack([padded[:, i + 1 : i + 5] for i in range(lines - 1)])
    kernel = network.second.weight.reshape(128, 1, 2, 128).permute(0, 3, 1, 2)
    with torch.no_grad():
        pooled = functional.max_pool2d(network.first(patches).relu(), 2)
        expected = functional.conv2d(pooled, kernel, network.second.bias).relu().amax((2, 3))
        torch.testing.assert_close(network.patches(matrix)[0, 1:], expected, atol=1e-5, rtol=0)


def test_fine_tuning_keeps_the_ngrams_and_what_was_learnt(trained, tmp_path):
    start = open_model(trained("fell-rnn-all-ngrams"))
    tuned = train("structure", DEV, tmp_path, dev=DEV, init=start.path, epochs=1)
    assert tuned.manifest.features == start.manifest.features
    assert scores(tmp_path)["f1"] > 80


def test_options_keep_one_language_and_the_papers_threshold(tmp_path):
    songs = DEV + made_up_songs(5, seed=4, language="es")
    options = {"language": "en", "tune": "false"}
    manifest = train("structure", songs, tmp_path, dev=DEV, recipe="fell-rpf", options=options).manifest
    assert manifest.training["languages"] == {"en": len(DEV)}
    assert manifest.thresholds == {"border": 0.5}


def test_mistakes_are_named(trained, tmp_path):
    with pytest.raises(InputError, match="no training song has the language 'English'"):
        train("structure", DEV, tmp_path, dev=DEV, recipe="fell-rpf", options={"language": "English"})
    with pytest.raises(InputError, match="cannot be fine-tuned"):
        train("structure", DEV, tmp_path, dev=DEV, init=trained("fell-rpf"))


def test_the_shipped_model_is_small_and_finds_the_choruses():
    assert sum(file.stat().st_size for file in SHIPPED["fell-2018"].iterdir()) < 5_000_000
    song = songform.load("fell-2018").analyze(LIGHTHOUSE)
    assert [len(section.lines) for section in song.sections] == [4] * 6

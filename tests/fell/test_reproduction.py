import shutil

import orjson
import pytest
from click.testing import CliRunner
from fell.made_up import made_up_songs

from songform.cli import main
from songform.evaluation.corpus import corpus_row
from songform.training.fell.recipes import RECIPES


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("reproduction")
    corpora = {
        "train": made_up_songs(14, seed=1),
        "dev": made_up_songs(3, seed=2),
        "test": made_up_songs(6, seed=3) + made_up_songs(2, seed=4, language="es"),
        "hymns": made_up_songs(2, seed=5, language="de"),
    }
    for name, songs in corpora.items():
        rows = [
            corpus_row(song.divided()) | {"language": song.language, "genres": song.genres} for song in songs
        ]
        (root / f"{name}.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    return root


def run(root, *more, output="out"):
    corpora = [root / "train.jsonl", "--dev", root / "dev.jsonl", "--test", root / "test.jsonl"]
    settings = ["--portability", root / "hymns.jsonl", "--songs", 10, "--epochs", 1, "-o", root / output]
    return CliRunner().invoke(main, ["reproduce", "fell-2018", *map(str, [*corpora, *settings, *more])])


@pytest.fixture(scope="module")
def results(root):
    result = run(root)
    assert result.exit_code == 0, result.output
    return (root / "out" / "results.md").read_text()


def written(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/**/*.json")}


def test_every_row_stands_beside_the_paper(results):
    rows = {line.split(" | ")[0][2:]: line for line in results.splitlines() if line.startswith("| ")}
    assert {*RECIPES, "fell-2018", "default-structure", "pop", "rap", "first words 1"} <= {*rows}
    assert "72.1 / 63.3 / 67.4" in rows["fell-cnn-all-ngrams"]
    assert [name[:8] for name, row in rows.items() if "best CNN" in row] == ["fell-cnn"]
    assert "Songs: 10 training, 3 dev, 6 test." in results
    assert "other languages | 2 |" in results and "hymns.jsonl | 2 |" in results


def test_a_row_agrees_with_the_evaluate_command(root, results):
    arguments = ["evaluate", root / "test.jsonl", "--model", root / "out/models/fell-rpf", "--to", "json"]
    scores = orjson.loads(CliRunner().invoke(main, list(map(str, arguments))).stdout)
    english = scores["borders"]["by_language"]["en"]
    row = next(line for line in results.splitlines() if line.startswith("| fell-rpf |"))
    assert "| {precision} | {recall} | {f1} |".format(**english) in row


def test_a_rerun_does_only_what_is_missing(root, results):
    before = written(root / "out")
    shutil.rmtree(root / "out/models/fell-cnn-phonetic")
    assert run(root).exit_code == 0
    changed = [path for path, time in written(root / "out").items() if before.get(path) != time]
    assert changed == [root / "out/models/fell-cnn-phonetic/manifest.json"]
    assert (root / "out/results.md").read_text() == results


def test_a_model_that_changed_is_scored_again(root, results):
    shutil.copytree(root / "out", root / "copy")
    path = root / "copy/models/fell-rpf/manifest.json"
    path.write_bytes(orjson.dumps(orjson.loads(path.read_bytes()) | {"thresholds": {"border": 1}}))
    assert run(root, output="copy").exit_code == 0
    assert (
        "| 0.0 | 0.0 | 0.0 |"
        in (root / "copy/results.md").read_text().split("| fell-rpf |")[1].splitlines()[0]
    )


def test_another_run_never_takes_over_a_folder(root, results):
    before = written(root / "out")
    result = run(root, "--seed", 1)
    assert result.exit_code == 1 and "other songs or settings" in result.stderr
    assert written(root / "out") == before


def test_a_corpus_without_english_songs_is_refused_before_training(root):
    result = run(root, "--test", root / "hymns.jsonl", output="none")
    assert result.exit_code == 1 and "0 of the test songs are in English" in result.stderr
    assert not (root / "none").exists()

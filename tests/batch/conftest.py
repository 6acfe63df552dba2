import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from songform.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def analyze():
    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, ["analyze", *map(str, arguments)], input, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def lyrics():
    return (EXAMPLES / "lighthouse.txt").read_text()


@pytest.fixture
def put():
    def write(path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)

    return write


@pytest.fixture
def table(lyrics):
    """Writes short songs, all different, as JSON Lines. `more` gives a row's other fields."""

    def write(count, more=lambda number: {}, path="songs.jsonl"):
        lines = lyrics.splitlines()
        songs = ["\n".join([*lines[n % 9 :][: 3 + n % 4], f"And that makes {n}"]) for n in range(count)]
        rows = [{"id": n, "lyrics": song, **more(n)} for n, song in enumerate(songs)]
        Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write

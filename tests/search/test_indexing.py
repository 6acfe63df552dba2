import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from songform import SongformError
from songform.search import Changes, Index, indexing

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "[Chorus]\nA {} in the window\nA boat on the bay"


def assert_sound(index):
    with closing(sqlite3.connect(index.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        db.execute("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)")
        assert (
            db.execute("SELECT id FROM vectors").fetchall()
            == db.execute("SELECT id FROM searched").fetchall()
        )


@pytest.mark.parametrize("name", [{"id": "new"}, {"id": None, "artist": "The Oars", "title": "Bay"}])
def test_a_song_is_added_once_and_then_updated(index, song, name):
    def add(word):
        return index.add([song(text=TEXT.format(word), **name)])

    before = len(index)
    assert [add("灯火"), add("灯火"), add("candle")] == [
        Changes(added=1),
        Changes(unchanged=1),
        Changes(updated=1),
    ]
    assert (len(index), len(index.search("灯火")), len(index.search("candle"))) == (before + 1, 0, 1)
    assert_sound(index)


@pytest.mark.parametrize("id", [None, "twin"])
def test_different_songs_of_one_run_are_all_kept(index, song, id):
    songs = [song(id, TEXT.format(word)) for word in ("lamp", "candle", "lamp")]
    assert index.add(songs) == Changes(added=2, unchanged=1)
    index.add(songs)
    assert len(index.search("window")) == 2


def test_searches_go_on_while_songs_are_added(index, song, monkeypatch):
    monkeypatch.setattr(indexing, "_COMMIT_SECONDS", -1)

    def songs():
        for number in range(3):
            assert len(index.search("window")) == number
            yield song(f"new {number}", TEXT.format("lamp"))

    assert index.add(songs()) == Changes(added=3)


def test_a_crash_leaves_whole_songs(index):
    crash = """
import os, sys
from songform import Line, Section, Song
from songform.search import Index, indexing

def songs():
    for number in range(2000):
        indexing._COMMIT_SECONDS = -1 if number == 10 else 1e9
        yield Song((Section((Line(f"lamp {number} " + "a" * 3000),), "chorus"),), id=f"new {number}")
    os._exit(9)

Index(sys.argv[1]).add(songs())
"""
    assert subprocess.run([sys.executable, "-c", crash, index.path]).returncode == 9
    assert len(index.search("lamp", limit=99)) == 11 and len(index.search("freedom")) == 3
    assert_sound(index)


def test_reading_never_creates_the_file(tmp_path):
    index = Index(tmp_path / "none.db")
    for call in lambda: index.search("road"), index.embed, index.genres, lambda: len(index):
        with pytest.raises(SongformError, match="songform index"):
            call()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["text", "byte", "foreign", "newer", "cut"])
def test_another_file_is_refused_and_left_alone(index, kind):
    if kind in ("foreign", "newer"):
        with closing(sqlite3.connect(index.path)) as db:
            db.execute(f"PRAGMA {'application_id' if kind == 'foreign' else 'user_version'} = 99")
    else:
        index.path.write_bytes(
            {"text": b"My words\n" * 99, "byte": b"x", "cut": index.path.read_bytes()[:5000]}[kind]
        )
    before = index.path.read_bytes()
    for call in lambda: index.search("road"), lambda: index.add([]):
        with pytest.raises(
            SongformError, match={"newer": "upgrade", "cut": "delete"}.get(kind, "songform index")
        ):
            call()
    assert index.path.read_bytes() == before


def test_the_commands(songform, monkeypatch):
    shutil.copytree(EXAMPLES / "songs", "songs")
    count = len(list(Path("songs").iterdir()))
    Path("more.jsonl").write_text(json.dumps({"id": 5, "lyrics": TEXT.format("gravel")}) + "\n{}\n")
    result = songform("index", "songs", "more.jsonl", "--db", "songs.db", status=1)
    assert f"Added {count + 1} songs" in result.stderr and "more.jsonl: line 2" in result.stderr

    hits = songform("search", "gravel", "--db", "songs.db", "--to", "jsonl").stdout.splitlines()
    found = {hit["id"]: hit["source"] for hit in map(json.loads, hits)}
    assert found == {5: "more.jsonl: line 1", "songs/open-road.txt": "songs/open-road.txt"}

    monkeypatch.chdir("songs")
    assert "0 updated, 1 unchanged" in songform("index", "open-road.txt", "--db", "../songs.db").stderr
    Path("open-road.txt").write_text(TEXT.format("comet"))
    assert f"1 updated, {count - 1} unchanged" in songform("index", ".", "--db", "../songs.db").stderr


def test_search_shows_the_matching_lines(songform, index, song):
    plain = songform("search", "open", "road", "--db", index.path, "--section", "chorus").stdout
    assert plain.startswith("The Gravel Kings - Road  road  rock, country  V C V C\n  [Chorus")
    assert plain.endswith("]\n  On the open\n  Road tonight\n\n")
    index.add([song("\x1b]0;x\x07", TEXT.format("lamp"), title="\x1b]0;y\x07")])
    coloured = songform("search", "lamp", "--db", index.path, color=True).stdout
    assert "\x1b[1mlamp\x1b[0m" in coloured and "\x1b]" not in coloured


def test_search_says_why_it_has_nothing(songform, index):
    assert songform("search", "zebra", "--db", index.path, "--genre", "jazz").stderr == "No song matches.\n"
    assert (
        "country, pop, rock"
        in songform("search", "road", "--db", index.path, "--genre", "rok", status=2).stderr
    )
    assert "songform index" in songform("search", "road", "--db", "none.db", status=1).stderr
    songform("search", "--db", index.path, status=2)
    songform("index", "--db", index.path, status=2)

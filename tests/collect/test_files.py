"""The list that goes in, and the corpus that a rerun adds to."""

import gzip
import json
from pathlib import Path

import pytest
from collect.mock_services import Reply, lyrics_for

from songform.collect import Wanted, collect, read_wanted
from songform.errors import InputError

ALBUM = [("The Tin Larks", "Low Water")]
TRACKS = ["Ferry", "Salt", "Gate"]
CORPUS = Path("corpus.jsonl")


@pytest.fixture(autouse=True)
def album(world):
    world.album(*ALBUM[0], TRACKS)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "My list\n\nArtist Name;Album Title\n Ada  Pike ;1989\n;\n", [Wanted("Ada Pike", "1989")]),
        ("a.tsv", "artist\ttrack\nAda\tStop\nAda\tStop\n", [Wanted("Ada", "", "Stop")]),
        (
            "a.csv",
            "artist,album,song\nAda,One,\nAda,Two,Stop\n",
            [("Ada", "One", ""), ("Ada", "Two", "Stop")],
        ),
        ("a.csv", 'artist,album\nAda\0,"\x1b[32mLow\nWater\u200b\x1b[0m"\n', [Wanted("Ada", "Low Water")]),
        ("a.jsonl", '{"artist": 311, "album": 1989, "title": null}\n', [Wanted("311", "1989")]),
    ],
)
def test_lists_as_people_save_them(name, text, expected):
    Path(name).write_text(text)
    assert read_wanted(name) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("artist,year\nAda,1989\n", "no column is called 'album' or 'title'"),
        ("Ada,One\nAda,Two\n", "no column is called 'artist'"),
        ("artist,album\nAda,One\n,Two\n", "row 3: there is no artist"),
        ("artist,album\nAda,\n", "row 2: there is no album and no title"),
        ("artist,album\nAda," + "la" * 300, "500 characters at most"),
        ("artist,album\n", "no rows"),
    ],
)
def test_a_bad_list_names_the_cause(text, message):
    Path("a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_wanted("a.csv")


def test_a_stopped_run_goes_on_to_the_same_corpus_and_asks_nothing_twice(world, run):
    world.albums[0].tracks = ["Unsung", *TRACKS]
    run(ALBUM, output="whole.jsonl")
    world.trouble("Gate", Reply(429, headers=[("Retry-After", "3600")]))
    stopped = run(ALBUM)
    assert (stopped.exit_code, stopped.titles) == (1, ["Ferry", "Salt"]) and "added now 2" in stopped.table
    world.requests.clear()
    resumed = run(ALBUM)
    assert [request.query["track_name"] for request in world.requests] == ["Gate"]
    assert CORPUS.read_bytes() == Path("whole.jsonl").read_bytes()
    assert {"lyrics: not found 1 3", "added now 1", "there already 2"} <= set(resumed.table)


def test_the_corpus_alone_is_enough_to_resume_even_from_other_services(world, run):
    run(ALBUM)
    Path("corpus.jsonl.answers").unlink()
    assert run(ALBUM, "--catalog", "spotify", "--lyrics", "genius").titles == TRACKS
    assert not world.asked("/genius")


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("", ""), ("\ufeff", "\r\n")])
def test_rows_of_the_user_stay_byte_for_byte_and_count_as_duplicates(run, start, end):
    own = [
        {"artist": "Tin Larks", "title": "SALT", "lyrics": "my own\ncorrection"},
        {"lyrics": lyrics_for("Gate")},
    ]
    before = (start + "\n".join(map(json.dumps, own)) + end).encode()
    CORPUS.write_bytes(before)
    assert run(ALBUM).titles == ["SALT", None, "Ferry"]
    assert CORPUS.read_bytes().startswith(before)


def test_a_row_that_a_crash_cut_short_is_written_again(run):
    run(ALBUM)
    whole = CORPUS.read_bytes()
    last = whole.rindex(b'{"id"')
    for end in last + 1, last + 10, last + 40, len(whole) - 2:
        CORPUS.write_bytes(whole[:end])
        assert (run(ALBUM).exit_code, CORPUS.read_bytes()) == (0, whole)


ROW = '{"lyrics": "la\\nla"}\n'


@pytest.mark.parametrize(
    "content",
    [
        b"notes",
        b'{"id":"1","artist":"Ada","album":"One"}',
        ROW.encode("utf-16"),
        gzip.compress(ROW.encode(), mtime=0),
    ],
    ids=["notes", "a list", "UTF-16", "gzip"],
)
def test_a_file_that_is_no_corpus_is_left_alone(world, run, content):
    Path("other.jsonl").write_bytes(content)
    result = run(ALBUM, output="other.jsonl")
    assert result.exit_code == 1 and "line 1 is not a song" in result.stderr
    assert Path("other.jsonl").read_bytes() == content and not world.requests


@pytest.mark.parametrize(
    ("output", "message"), [("wanted.csv", ".jsonl"), ("wanted.csv/a.jsonl", "cannot write")]
)
def test_an_output_that_cannot_be_a_corpus(run, output, message):
    result = run(ALBUM, output=output)
    assert result.exit_code == 1 and message in result.stderr


def test_damaged_answers_name_the_remedy(run):
    Path("corpus.jsonl.answers").write_text("not a database " * 100)
    assert "delete that file" in run(ALBUM).stderr


def test_two_runs_do_not_write_one_corpus(run):
    first = collect([Wanted(*ALBUM[0])], CORPUS)
    next(first)
    assert "another run is collecting" in run(ALBUM).stderr
    assert [outcome.title for outcome in first if outcome.new] == TRACKS

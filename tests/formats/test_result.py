import json
from dataclasses import replace
from pathlib import Path

import pytest
from formats.samples import LINES, SAMPLES, SONG

from songform.errors import InputError
from songform.formats import parse, read, read_records, render
from songform.song import Aside, Line, Removed, Section, Song, Word

STORED = Path(__file__).parents[1] / "stored"


def test_json_has_the_public_fields_and_no_more_for_a_plain_song():
    result = json.loads(render(parse(SAMPLES["text"]), "json"))
    fields = "id sections form language genres genre_scores genre_note metadata removed format_version"
    assert " ".join(result) == f"{fields} short_form chorus chorus_share repetition unsure line_breaks"
    assert result["sections"][0] == {
        **dict.fromkeys(["name", "repeats", "label_confidence", "border_confidence", "start", "end"]),
        "label": "verse",
        "number": 1,
        "lines": LINES[:2],
    }
    assert render(SONG, "jsonl").count("\n") == 1


@pytest.mark.parametrize("format", SAMPLES)
def test_json_keeps_a_song_whole(format):
    song = replace(parse(SAMPLES[format]), genres=("pop",), genre_scores={"pop": 0.5}, language="en")
    assert parse(render(song, "json")) == parse(render(song, "jsonl")) == song


def test_json_keeps_word_times_asides_and_the_places_of_removed_text():
    words = (Word(0, 1.001, 1.4), Word(4, 1.5))
    line = Line("Row home", 1.001, words=words, asides=(Aside("mark", "♪", 0.25), Aside("lrc", "[by:me]")))
    song = Song(
        (Section((line,), asides=(Aside("chords", "[G] [D]"),)),),
        genres=("jazz",),
        removed=(
            Removed(1, "Embed", "debris", 0),
            Removed(4, "Ad", "debris", 1, 2, 0, 0.0, True),
            Removed(9, "x", "debris"),
        ),
        line_breaks="predicted",
        genres_given=True,
    )
    assert parse(song.to("json")) == song


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ({"lines": "Row me home"}, r"sections\[0\].lines"),
        ({"lines": ["Row"], "label": "hook"}, "'hook'"),
        ({"lines": ["Row"], "start": 1e300}, "start"),
        ({"lines": ["Row"], "line_details": [{"words": [{"offset": 0}]}]}, "start"),
        ({"lines": ["Row\nme"]}, "one line"),
    ],
)
def test_a_wrong_field_is_named(section, cause):
    with pytest.raises(InputError, match=cause):
        parse(json.dumps({"sections": [section]}))


def holds(new, old):
    """Whether `new` has every field of `old`, in the same order and with the same value."""
    if isinstance(old, dict):
        return list(new)[: len(old)] == list(old) and all(holds(new[name], old[name]) for name in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_result_of_the_first_release_opens_whole():
    song = read(STORED / "result-v1.json")
    assert holds(json.loads(song.to("json")), json.loads((STORED / "result-v1.json").read_bytes()))
    first = song.lines[0]
    assert (first.start, first.end, first.chords) == (1.5, 5.25, ((0, "G"), (15, "D")))
    assert first.translations[1] == (None, "La pluie garde son rythme")
    assert len(song.sung(1)) == 4 and song.sung(4) == song.sung(1) * 2
    assert song.removed[-1] == Removed(21, "3Embed", "debris")


def test_a_table_of_the_first_release_opens_whole():
    stored = list(map(json.loads, (STORED / "results-v1.jsonl").read_bytes().splitlines()))
    songs = [record.song() for record in read_records(STORED / "results-v1.jsonl")]
    assert holds([json.loads(song.to("json")) for song in songs], stored)
    assert songs[1].sections[1].border_confidence == 0.961 and "Spanish" in songs[1].genre_note


def test_whole_numbers_may_have_a_point():
    sections = [{"lines": ["Row me home"], "number": 1.0}, {"repeats": 0.0, "times": 2.0}]
    song = parse(json.dumps({"id": "7", "sections": sections}))
    assert repr((song.id, song.sections[0].number, song.sections[1].repeats)) == "('7', 1, 0)"
    assert len(song.written_out().lines) == 3
    with pytest.raises(InputError, match="number"):
        parse(json.dumps({"sections": [{"lines": ["Row me home"], "number": 1.5}]}))

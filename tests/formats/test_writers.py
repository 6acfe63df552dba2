import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import jams
import pytest
from formats.samples import LINES, SAMPLES, shape, words

from songform.errors import OutputError
from songform.formats import FORMATS, arrange, format_for, parse, read, render, write
from songform.song import Line, Section, Song

METADATA = {
    "title": "Salt & <Smoke>",
    "artist": "The Oars",
    "authors": ["Ana Reed", "Ben Tarn"],
    "copyright": "2024 The Oars",
    "ccli": "12345",
    "key": "F#m",
}
SONG = parse(
    "[Intro]\nOoh\n\n[Verse 1]\nSalt on the window; Mr. Rain\n[?] on the stair…\n\n"
    "[Pre-Chorus]\nI’m ready (x2)\n\n[Chorus]\nRow me home\n\n[Guitar Solo]\n\n"
    "[Tag]\nNobody there\n\n[Chorus x2]\n"
)
TIMED = parse(SAMPLES["ttml"])


def test_json_has_the_public_fields_and_no_more_for_a_plain_song():
    result = json.loads(render(parse(SAMPLES["text"]), "json"))
    fields = "id sections form language genres genre_scores genre_note metadata removed format_version"
    assert " ".join(result) == fields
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


def test_a_result_of_the_first_format_version_still_opens():
    stored = """{"id": "a1", "sections": [{"label": "chorus", "name": null, "number": 1,
      "lines": ["Row (x2)"], "repeats": null, "label_confidence": 0.9, "border_confidence": null,
      "start": 1.0, "end": null, "times": 2,
      "line_details": [{"start": 1.0, "chords": [{"offset": 0, "chord": "G"}],
        "translations": [{"language": "de", "text": "Ruder"}],
        "stands_for": [{"text": "Row"}, {"text": "Row"}]}]}],
      "form": "C", "language": "en", "genres": ["pop"], "genre_scores": {"pop": 0.6}, "genre_note": null,
      "metadata": {"title": "Oars"}, "removed": [{"line": 1, "text": "Embed", "reason": "debris"}],
      "format_version": 1}"""
    line = Line("Row (x2)", 1.0, None, ((0, "G"),), (("de", "Ruder"),), (Line("Row"), Line("Row")))
    section = Section((line,), "chorus", None, 1, None, 2, 0.9)
    facts = {"pop": 0.6}, None, {"title": "Oars"}, ((1, "Embed", "debris"),)
    assert parse(stored) == Song((section,), "a1", "en", ("pop",), *facts)


@pytest.mark.parametrize("format", ["text", "json", "csv", "parquet", "lrc", "vtt", "chordpro", "openlyrics"])
def test_metadata_and_sections_survive(format, tmp_path):
    path = tmp_path / f"song{FORMATS[format].extensions[0]}"
    write(replace(TIMED, metadata=METADATA), path)
    assert read(path).metadata == METADATA
    assert shape(read(path)) == shape(TIMED)


@pytest.mark.parametrize("format", ["lrc", "vtt"])
def test_times_and_translations_survive(format):
    song = replace(TIMED, sections=TIMED.sections[:1])
    back = parse(render(song, format))
    assert [line.start for line in back.lines] == [1, 4]
    assert back.lines[1].end == 6.5
    assert [text for _, text in back.lines[1].translations] == ["Rauch"]


@pytest.mark.parametrize("format", ["chordpro", "openlyrics"])
def test_chords_survive(format):
    song = parse("{sov}\n[G]Salt on the [F#m7/C#]win[Bbsus4][Ebmaj7]dow[D7]\n{eov}")
    assert parse(render(song, format)).lines == song.lines


def test_srt_shows_each_lrc_line_until_the_next_or_a_pause():
    assert re.findall(r":(\d\d,\d+)", render(parse(SAMPLES["lrc"]), "srt")) == [
        *("01,000", "04,000", "04,000", "06,500"),
        *("12,000", "15,000", "15,000", "18,000"),
    ]


@pytest.mark.parametrize("format", ["lrc", "srt", "vtt", "jams"])
def test_a_timed_format_refuses_untimed_lyrics(format):
    with pytest.raises(OutputError, match=f"{format} needs times"):
        render(SONG, format)


def test_jams_is_valid():
    song = replace(TIMED, genres=("pop",), genre_scores={"pop": 0.5})
    segments, lyrics, genres = jams.load(io.StringIO(render(song, "jams")), validate=True).annotations
    assert [tuple(one)[:3] for one in segments.data] == [(1, 5.5, "pre-chorus"), (12, 6, "chorus")]
    assert [one.value for one in lyrics.data] == LINES
    assert [(one.value, one.confidence) for one in genres.data] == [("pop", 0.5)]


def test_openlyrics_has_each_repeated_section_once():
    root = ElementTree.fromstring(render(SONG, "openlyrics"))
    assert root.findtext(".//{*}verseOrder") == "i1 v1 p1 c1 o1 o2 c1 c1"
    assert [verse.get("name") for verse in root.findall(".//{*}verse")] == [
        "i1",
        "v1",
        "p1",
        "c1",
        "o1",
        "o2",
    ]


def test_openlyrics_merges_only_identical_sections():
    song = parse("[Chorus]\nRow me home\n\n[Verse]\nSalt\n\n[Chorus]\nRow me home!\n")
    near = replace(song, sections=(*song.sections[:2], replace(song.sections[2], repeats=0)))
    assert words(parse(render(near, "openlyrics"))) == ["Row me home", "Salt", "Row me home!"]


def test_marks_stay_unless_repeats_are_expanded():
    assert render(SONG, "chordpro").endswith("{chorus: Chorus x2}\n")
    assert render(SONG, "text").endswith("[Chorus x2]\n")
    assert render(SONG, "text", expand_repeats=True).endswith("[Chorus]\nRow me home\nRow me home\n")


@pytest.mark.parametrize(
    ("format", "tags"),
    [
        ("ace-step", "Intro|Verse 1|Pre-Chorus|Chorus|Interlude|Verse|Chorus"),
        ("yue", "verse|verse|verse|chorus|verse|chorus"),
        ("diffrhythm", "intro|verse|verse|chorus|solo|verse|chorus"),
        ("songgeneration", "verse|verse|verse|chorus|inst-short|verse|chorus"),
    ],
)
def test_generators_get_their_own_tags_and_every_sung_word(format, tags):
    text = render(SONG, format)
    assert "|".join(re.findall(r"\[(.*?)\]", text)) == tags
    sung = " ".join(words(SONG.written_out()))
    assert re.findall(r"\w+", re.sub(r"\[.*?\]", "", text)) == re.findall(r"\w+", sung)


def test_songgeneration_is_one_line_whose_marks_part_only_lines_and_sections():
    assert render(SONG, "songgeneration").split(" ; ")[1:3] == [
        "[verse] Salt on the window, Mr Rain. (?) on the stair.",
        "[verse] I'm ready. I'm ready.",
    ]


def test_slides_are_split_evenly_and_marks_still_mean_the_same():
    chorus = "\n".join(f"row me home {word}" for word in "abcdefg")
    song = parse(f"[Chorus]\n{chorus}\n\n[Verse 1]\nSalt on the window\n\n[Chorus x2]\n")
    slides = arrange(song, lines_per_slide=3)
    assert [len(section.lines) for section in slides.sections] == [3, 2, 2, 1, 3, 2, 2, 3, 2, 2]
    assert words(slides.written_out()) == words(song.written_out())
    with pytest.raises(OutputError, match="at least one line"):
        render(song, "text", lines_per_slide=0)


def test_the_slides_of_a_verse_are_its_parts_in_openlyrics():
    assert "<verseOrder>v1a v1b c1 c2<" in render(parse(SAMPLES["text"]), "openlyrics", lines_per_slide=1)


def test_write_goes_by_the_extension_and_never_overwrites_unasked(tmp_path):
    write(SONG, path := tmp_path / "song.JSONL.gz")
    assert read(path) == SONG
    assert format_for(path).name == "jsonl"
    with pytest.raises(OutputError, match="exists"):
        write(TIMED, path)
    with pytest.raises(OutputError, match="--to"):
        write(SONG, tmp_path / "song.doc")
    with pytest.raises(OutputError, match="needs times"):
        write(SONG, path, "lrc", force=True)
    assert read(path) == SONG
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("text", ["[[G]", "[0[]0:05.00] la", "#1 {la}", "{soc}", "la \\"])
def test_chordpro_escapes_words_that_look_like_its_syntax(text):
    assert words(parse(render(Song((Section((Line(text),)),)), "chordpro"))) == [text]


def test_a_last_line_without_an_end_is_shown_but_gets_no_duration_in_jams():
    song = parse("[00:01.00]Row me\u3000home")
    assert render(song, "srt") == "1\n00:00:01,000 --> 00:00:06,000\nRow me\u3000home\n"
    assert json.loads(render(song, "jams"))["file_metadata"]["duration"] == 1
    assert "00:01:30,000" in render(parse("[length:01:30]\n[00:01.00]Row me home"), "srt")

import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import songform
from songform import Line, Section, Song
from songform.errors import InputError, TooLongError
from songform.song import Aside

EXAMPLES = Path(__file__).parents[2] / "examples"
FLAT = (EXAMPLES / "lighthouse.txt").read_text(encoding="utf-8")
LINES = FLAT.splitlines()
SPANISH = [
    "El barco se marchó por la mañana",
    "Y yo me quedé solo en el muelle",
    "La luz de tu ventana me acompaña",
    "Y espero que la marea te devuelva",
]


def sizes(song):
    return [len(section.lines) for section in song.sections]


def with_breaks(*before):
    return "\n".join("\n" * (index in before) + line for index, line in enumerate(LINES))


def test_a_flat_song_gets_its_form():
    song = songform.analyze(FLAT)
    assert (song.form, sizes(song)) == ("V C V C B C", [4] * 6)
    assert [section.repeats for section in song.sections] == [None, None, None, 1, None, 1]
    assert [section.number for section in song.sections] == [1, 1, 2, 1, 1, 1]
    assert song.sections[0].border_confidence is None
    assert all(0.3 < section.border_confidence <= 1 for section in song.sections[1:])
    assert all(0.3 < section.label_confidence <= 1 for section in song.sections)


def test_genres_come_best_first_with_a_score_for_each():
    song = songform.analyze(songform.read(EXAMPLES / "songs" / "open-road.txt"))
    assert (song.language, song.genres[0], song.genre_note) == ("en", "country", None)
    assert sorted(song.genre_scores) == sorted(songform.GENRES)
    assert list(song.genres) == sorted(song.genres, key=song.genre_scores.get, reverse=True)


def test_the_genre_does_not_depend_on_typing_or_headers():
    typed = "[Verse 1]\n" + with_breaks(4, 8, 12).upper().replace(",", "").replace("'", "’")
    assert songform.analyze(typed).genre_scores == songform.analyze(FLAT).genre_scores


@pytest.mark.parametrize(("lines", "reason"), [(SPANISH, "Spanish"), (["Row me home", "Row"], "too few")])
def test_the_genre_model_abstains_and_says_why(lines, reason):
    song = songform.analyze("\n".join(lines))
    assert (song.genres, song.genre_scores) == ((), {})
    assert reason in song.genre_note


def test_a_divided_song_gets_no_new_border():
    song = songform.analyze(with_breaks(3, 8, 16))
    assert sizes(song) == [3, 5, 8, 8]
    assert {section.border_confidence for section in song.sections} == {None}


def test_two_stanzas_stay_two():
    assert sizes(songform.analyze("\n".join([*LINES[:8], "", *LINES[8:16]]))) == [8, 8]


def test_a_stray_break_stays_and_the_rest_is_split():
    song = songform.analyze(with_breaks(2))
    assert sizes(song)[0] == 2
    assert sizes(song)[-5:] == [4] * 5


def test_a_lone_header_labels_only_its_own_section():
    song = songform.analyze("[Intro]\n" + FLAT)
    assert (song.sections[0].label, song.sections[0].label_confidence) == ("intro", None)
    assert song.form.endswith("C V C B C")


def test_given_labels_and_names_stay():
    song = songform.analyze(
        with_breaks(4, 8, 12, 16, 20).replace("\n\nSo", "\n\n[Bridge]\nSo", 1) + "\n\n[Tag]\nFor me"
    )
    assert (song.sections[1].label, song.sections[1].label_confidence) == ("bridge", None)
    assert song.sections[-1].name == "Tag"
    assert song.sections[-1].label in songform.LABELS


def test_resegment_ignores_breaks_and_headers():
    assert songform.analyze("[Outro]\n" + with_breaks(3, 9, 14), resegment=True) == songform.analyze(FLAT)


def test_resegment_keeps_what_stands_between_the_lines():
    solo, end = Aside("chords", "[G] [D]"), Aside("comment", "Fade out")
    lines = tuple(map(Line, LINES))
    sections = Section(lines[:6]), Section((), asides=(solo,)), Section(lines[6:], asides=(end,))
    song = songform.analyze(Song(sections), resegment=True)
    assert (song.lines[6].asides, song.sections[-1].asides) == ((solo,), (end,))


def test_a_repeat_mark_points_at_its_original_after_a_split():
    song = songform.analyze("\n".join([*LINES[:16], "[Bridge]", *LINES[16:20], "[Bridge]"]))
    assert song.form == "V C V C B B"
    assert (song.sections[5].lines, song.sections[5].repeats) == ((), 4)
    assert song.written_out().sections[5].text == song.sections[4].text


def test_a_part_without_words_is_kept():
    song = songform.analyze(
        with_breaks(4, 8, 12, 16, 20).replace("\n\nAnd if", "\n\n[Guitar Solo]\n\nAnd if")
    )
    assert (song.sections[4].name, song.sections[4].label, song.sections[4].lines) == (
        "Guitar Solo",
        "interlude",
        (),
    )


def test_a_short_stanza_is_not_shredded():
    assert sizes(songform.analyze("\n".join(LINES[:4]))) == [4]


def test_a_long_pause_makes_a_border_likelier():
    def confidence(pause):
        lines = [Line(text, 4.0 * at + pause * (at >= 16)) for at, text in enumerate(LINES)]
        song = songform.analyze(Song((Section(tuple(lines)),)))
        assert [section.end for section in song.sections[:-1]] == [s.start for s in song.sections[1:]]
        return sum(section.border_confidence for section in song.sections[1:])

    assert confidence(20) > confidence(0)


def test_relabel_keeps_exactly_the_borders():
    song = Song((Section(tuple(map(Line, LINES[:22]))), Section(tuple(map(Line, LINES[22:])), "outro")))
    assert sizes(songform.load().relabel(song)) == [22, 2]


def test_analysing_a_result_again_changes_nothing():
    song = songform.analyze(FLAT)
    assert songform.analyze(song) == song
    assert songform.analyze(replace(song, id="a")).id == "a"


@pytest.mark.parametrize(
    ("lyrics", "error"),
    [
        ("", InputError),
        (None, InputError),
        (Song(()), InputError),
        ("la la\n" * 1001, TooLongError),
        ("a\n" + "b" * 200_000, TooLongError),
    ],
    ids=["empty", "none", "no sections", "lines", "characters"],
)
def test_bad_lyrics_are_refused(lyrics, error):
    with pytest.raises(error):
        songform.analyze(lyrics)


@pytest.mark.parametrize(
    ("lyrics", "message"),
    [
        (float("nan"), "missing"),
        (LINES, "join its lines"),
        ("songs/open road.txt", "file's name"),
        (EXAMPLES / "lighthouse.txt", "file's name"),
        (b"Row me home", "not bytes"),
    ],
)
def test_what_is_not_lyrics_gets_a_message_that_fits(lyrics, message):
    (error,) = songform.try_many([lyrics])
    assert isinstance(error, InputError)
    assert message in str(error)


def test_a_table_is_not_taken_for_its_column_names():
    with pytest.raises(TypeError, match="give a column"):
        next(songform.analyze_many({"lyrics": [FLAT]}))


def test_a_string_is_read_like_a_file():
    path = EXAMPLES / "songs" / "kitchen-radio.lrc"
    assert songform.analyze(path.read_text(encoding="utf-8")) == songform.analyze(songform.read(path))


def test_an_analyzer_pickles_the_same_before_and_after_use():
    stored = pickle.dumps(analyzer := songform.load())
    song = analyzer.analyze(" ".join(LINES))
    assert pickle.dumps(analyzer) == stored
    assert pickle.loads(stored).analyze(" ".join(LINES)) == song


def test_genres_that_a_user_chose_stay():
    song = songform.analyze(FLAT)
    for chosen in (
        replace(song, genres=("reggae",)),
        replace(song, genres=(), genres_given=True, genre_scores={}),
    ):
        again = songform.analyze(chosen)
        assert (again.genres, again.genres_given, again.genre_scores) == (
            chosen.genres,
            True,
            song.genre_scores,
        )


@pytest.mark.parametrize("between", ["\n\n", "\n"])
@pytest.mark.parametrize("mark", ["(Repeat chorus)", "[Chorus]"])
def test_a_repeat_mark_finds_the_chorus_that_has_no_header(mark, between):
    first = between.join(["\n".join(LINES[:4]), "\n".join(LINES[4:8]), "\n".join(LINES[8:12])])
    song = songform.analyze("\n\n".join([first, mark, "[Bridge]\n" + "\n".join(LINES[16:20]), mark]))
    assert (song.form, [line.text for line in song.written_out().lines]) == ("V C V C B C", LINES)


def test_the_longest_song_is_analysed():
    assert len(songform.analyze("\n".join((LINES * 42)[:1000])).lines) == 1000


def test_many_songs_stream():
    songs = songform.analyze_many(f"{FLAT}Line number {number}" for number in count())
    assert [song.lines[-1].text for song in islice(songs, 2)] == ["Line number 0", "Line number 1"]


def test_a_bad_song_raises_after_the_results_before_it():
    songs = songform.analyze_many([FLAT, "", FLAT])
    assert next(songs).form
    with pytest.raises(InputError):
        next(songs)
    assert [type(result) for result in songform.load().try_many([FLAT, "", FLAT])] == [Song, InputError, Song]


def test_a_file_that_cannot_be_read_raises_after_the_results_before_it(tmp_path):
    songs = songform.analyze_many(map(songform.read, [EXAMPLES / "lighthouse.txt", tmp_path / "lost.txt"]))
    assert next(songs).form == "V C V C B C"
    with pytest.raises(InputError, match=r"lost\.txt"):
        next(songs)


def test_predicting_imports_no_training_library():
    code = "import sys, songform; songform.analyze('Row me\\nHome'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"torch", "scipy", "sklearn", "onnx", "rich", "matplotlib"}.isdisjoint(modules.split())


def test_predicting_leaves_no_telemetry_in_the_home_folder(tmp_path):
    # Nothing else is passed on, since ONNX Runtime also keeps quiet where it sees a CI's variables.
    code = "import songform; songform.analyze('Row me\\nHome')"
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


odd_lines = st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"], exclude_characters="\ufeff"), max_size=20
)
any_song = st.lists(st.sampled_from([*LINES, *SPANISH, ""]) | odd_lines, min_size=1, max_size=60).filter(
    lambda lines: "".join(lines).strip()
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_song)
def test_sections_rejoin_to_the_input(lines):
    song = songform.analyze("\n".join(lines), verbatim=True)
    assert [line.text for line in song.lines] == [line for line in lines if line.strip()]
    assert all(section.lines and section.label in songform.LABELS for section in song.sections)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(any_song.map("\n".join), min_size=2, max_size=6))
def test_a_song_is_the_same_alone_and_in_a_batch(texts):
    assert list(songform.analyze_many(texts, verbatim=True)) == [
        songform.analyze(text, verbatim=True) for text in texts
    ]

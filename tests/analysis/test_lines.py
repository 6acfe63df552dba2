"""Lyrics without line breaks, on the shipped line model."""

import json
import re
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import songform
from songform import Line, Section, Song
from songform.errors import InputError, TooLongError
from songform.formats import parse_string
from songform.lines.breaking import Flow
from songform.lines.model import LineModel
from songform.lines.pieces import Pieces
from songform.models import open_model
from songform.song import Word
from songform.structure.decoding import with_hunches
from songform.structure.given import outline

FLAT = (Path(__file__).parents[2] / "examples" / "lighthouse.txt").read_text(encoding="utf-8")
LINES = FLAT.splitlines()
STANZAS = [LINES[at : at + 4] for at in range(0, 24, 4)]
CHINESE = [
    *["我把外套忘在末班车上", "窗外的路灯一盏一盏亮", "铃声响过无人的小巷", "没有人陪我回故乡"],
    *["雨水落在空空的站台", "你写的信一直没有来", "铃声响过无人的小巷", "没有人陪我回故乡"],
]


def texts(song):
    return [line.text for line in song.lines]


def letters(text):
    return re.sub(r"[\W_]", "", text)


def line_f1(lines):
    true, found = ({*accumulate(len(letters(line)) for line in each[:-1])} for each in (LINES, lines))
    return 2 * len(true & found) / (len(true) + len(found))


@pytest.mark.parametrize("separator", ["", " / ", "/", ",", " | "])
def test_a_paragraph_gets_its_lines_and_its_form(separator):
    song = songform.analyze(separator.join(LINES))
    assert (texts(song), song.form, song.line_breaks) == (LINES, "V C V C B C", "predicted")


def test_lines_that_are_joined_by_spaces_are_told_by_their_capitals():
    song = songform.analyze(" ".join(LINES))
    unclear = " ".join(
        LINES[18:20]
    )  # "… by heart I always will": both are short, and "I" is always a capital
    assert texts(song) in (LINES, [*LINES[:18], unclear, *LINES[20:]])
    assert (song.form, song.line_breaks) == ("V C V C B C", "predicted")


def test_bare_words_get_most_of_their_lines():
    song = songform.analyze(" ".join(re.findall(r"[\w']+", FLAT.lower())))
    assert line_f1(texts(song)) > 0.8
    assert song.form.count("C") == 3


@pytest.mark.parametrize("separator", [" ", "，", "。"])
def test_chinese_breaks_at_its_spaces_or_marks(separator):
    assert list(map(letters, texts(songform.analyze(separator.join(CHINESE))))) == CHINESE


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_stanza_to_a_line_keeps_its_stanzas(between):
    song = songform.analyze(between.join(map(" ".join, STANZAS)))
    assert [section.text.split("\n") for section in song.sections] == STANZAS
    assert {section.border_confidence for section in song.sections} == {None}


@pytest.mark.parametrize("between", [" ", "\n"])
def test_headers_stay(between):
    parts = ["[Verse 1: Ana]", " ".join(LINES[:4]), "[Bridge]", " ".join(LINES[4:8]), "[Outro]", LINES[8]]
    song = songform.analyze(between.join(parts))
    assert (song.form, song.sections[0].name, texts(song)) == ("V B O", "Verse 1: Ana", LINES[:9])


def test_only_the_paragraph_among_typed_lines_is_broken():
    typed = [f"{LINES[0]} {LINES[1]}", *LINES[2:12], " ".join(LINES[12:])]
    found = texts(songform.analyze("\n".join(typed)))
    assert (found[:11], " ".join(found[11:])) == (typed[:-1], typed[-1])
    assert line_f1(found) > 0.9


def test_typed_lines_are_touched_only_when_asked():
    couplets = [f"{one} {other}" for one, other in zip(LINES[::2], LINES[1::2], strict=True)][:2] + LINES[4:]
    song = songform.analyze("\n".join(couplets))
    assert (texts(song), song.line_breaks) == (couplets, "given")
    assert texts(songform.analyze("\n".join(couplets), reline=True)) == LINES


def test_reline_also_joins():
    words = " ".join(LINES).split()
    wrapped = "\n".join(" ".join(words[at : at + 11]) for at in range(0, len(words), 11))
    assert line_f1(texts(songform.analyze(wrapped, reline=True))) > 0.85


def test_a_repeat_mark_in_a_paragraph_repeats_its_own_line():
    song = songform.analyze(" / ".join([*LINES[:7], f"{LINES[7]} (x2)", *LINES[8:]]))
    assert texts(song.written_out()) == [*LINES[:8], *LINES[7:]]


@pytest.mark.parametrize("anew", [False, True])
def test_the_line_model_has_a_hunch_of_where_stanzas_start(anew):
    halves = [" / ".join(LINES[:10]), " / ".join(LINES[10:])]
    flow = Flow.of(parse_string("\n".join(halves)), anew=anew)
    song, hunches = flow.broken(*LineModel(open_model("default-lines")).line_starts([flow.unbroken]))
    assert texts(song) == LINES
    assert set(range(24)) - set(hunches) == ({0} if anew else {0, 10})  # it has none at a given break
    assert {*sorted(hunches, key=hunches.get)[-3:]} <= {4, 8, 12, 16, 20}


def test_a_hunch_stays_on_its_line_when_repeats_are_written_out():
    song = parse_string("Row me home (x3)\nOver the foam\nSalt on the window")
    assert outline(song, hunches={2: 0.9}).hunches == {4: 0.9}


def test_hunches_settle_close_calls_only():
    borders, threshold = with_hunches([0, 0.3, 0.42, 0.95, 0.02, 0.6], {1: 0.8, 2: 0.02, 3: 0.1, 4: 0.7}, 0.4)
    assert [border > threshold for border in borders] == [False, True, False, True, False, True]


def test_verbatim_breaks_nothing():
    paragraph = " ".join(LINES)
    assert texts(songform.analyze(paragraph, verbatim=True)) == [paragraph]
    assert texts(songform.analyze(Song((Section((Line(paragraph),)),)), verbatim=True)) == [paragraph]


def test_a_result_keeps_the_lines_that_its_user_joined():
    song = songform.analyze(FLAT)
    joined = replace(song, sections=(Section((Line(" ".join(LINES)),), "verse"),))
    assert len(songform.analyze(joined).lines) == 1


def test_a_transcript_gets_lines_with_the_times_of_their_words():
    segments, clock = [], 0
    for couplet in zip(LINES[::2], LINES[1::2], strict=True):
        words = []
        for line in couplet:
            for word in line.split():
                words.append({"word": f" {word}", "start": clock, "end": (clock := clock + 0.5)})
            clock += 0.5
        segments.append({"text": " ".join(couplet), "words": words})
    song = songform.analyze(json.dumps({"segments": segments}))
    assert (texts(song), song.line_breaks) == (LINES, "predicted")
    start = len(LINES[0].split()) / 2 + 0.5
    assert song.lines[1][1:3] == (start, start + len(LINES[1].split()) / 2)
    assert song.lines[1].words[0] == Word(0, start, start + 0.5)


def test_removed_text_keeps_its_place():
    song = songform.analyze(f"{' '.join(LINES[:12])}\nYou might also like\n{' '.join(LINES[12:])}")
    assert [(piece.text, piece.after) for piece in song.removed] == [("You might also like", 12)]


def test_the_line_model_is_loaded_only_for_a_song_that_needs_it():
    analyzer = songform.load()
    analyzer.analyze(FLAT)
    assert "_lines" not in vars(analyzer)


@pytest.mark.parametrize("times", [9, 12, 30])
def test_a_long_text_breaks_like_a_short_one(times):
    assert texts(songform.analyze(" / ".join(LINES * times))) == LINES * times


def test_a_song_breaks_alike_alone_and_among_others():
    paragraph = " ".join(LINES)
    songs = [
        paragraph,
        "\n".join(LINES),
        paragraph * 50,
        paragraph.lower() * 16,
        "",
        "?! " * 40,
        paragraph,
    ] * 2
    alone = [next(songform.try_many([song])) for song in songs]
    assert list(map(repr, songform.try_many(songs))) == list(map(repr, alone))
    assert [type(result) for result in alone[:5]] == [Song, Song, TooLongError, Song, InputError]


def test_one_endless_word_stays_whole_and_too_many_lines_are_refused():
    assert texts(songform.analyze("la" * 50_000)) == ["la" * 50_000]
    with pytest.raises(TooLongError, match="1,000 lines"):
        songform.analyze(" ".join(LINES * 100))


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("don't la-la $3.5 R&B", ["don't ", "la-la ", "$3.5 ", "R&B"]),
        ("homeAnd,'Cause(oh) OKThen", ["home", "And,", "'Cause", "(oh) ", "OK", "Then"]),
        ('go / "Oh" ¿qué 我走了，你呢', ["go / ", '"Oh" ', "¿qué ", "我走了，", "你呢"]),
    ],
)
def test_where_a_line_can_start(text, pieces):
    found = Pieces(text)
    cuts = [0, *map(found.cut_after, range(len(found) - 1)), None]
    assert [text[cuts[at] : cuts[at + 1]] for at in range(len(found))] == pieces


parts = st.sampled_from([*LINES, *CHINESE, " ", " ", ", ", "/", "(", "...", "'", "É", "e\u0301", "=\u0338"])
odd = st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), max_size=5)
typed_lines = st.lists(parts | odd, min_size=1, max_size=25).map("".join).filter(str.strip)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.lists(st.lists(typed_lines, min_size=1, max_size=3), min_size=1, max_size=3), st.booleans())
def test_the_lines_rejoin_to_the_words(stanzas, reline):
    song = songform.analyze(Song(tuple(Section(tuple(map(Line, it))) for it in stanzas)), reline=reline)
    without_separators = str.maketrans("", "", ",/|")
    given_text, found = (
        "".join("".join(lines).split()).translate(without_separators)
        for lines in (map("".join, stanzas), texts(song))
    )
    assert found == given_text
    borders = {*accumulate(len(letters(section.text)) for section in song.sections)}
    assert borders >= {*accumulate(len(letters("".join(stanza))) for stanza in stanzas)}

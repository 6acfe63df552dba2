import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from songform.text.language import is_language, language_of
from songform.text.tokens import Tokens, Vocabulary


def words(*lines):
    tokens = Tokens([lines])
    return [tokens.spell(index) for index in range(len(tokens.words))]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Don't STOP, rowin’ (row-row)!", ["dont", "stop", "rowin", "row", "row"]),
        ("Él canta 2 años", ["él", "canta", "2", "años"]),
        ("海の灯 ok", ["海", "の", "灯", "ok"]),
        ("바다 노래", ["바다", "노래"]),
        ("... ♪ ' \ud800", []),
    ],
)
def test_words(line, expected):
    assert words(line) == expected


def test_decomposed_accents_make_the_same_words():
    assert words(unicodedata.normalize("NFD", "canción 바다")) == ["canción", "바다"]


@pytest.mark.parametrize(
    ("one", "other", "sounds", "affixes"),
    [
        ("Cantado", "cansado", [True, True], [True, True, True]),
        ("mesa", "tierra", [False, True], [False, False, False]),  # an assonance
        ("light", "boat", [False, False], [False, False, False]),
        ("go", "ago", [True, False], [True, False, False]),
        ("ДОРОГА", "тревога", [True, True], [True, True, False]),
    ],
)
def test_words_that_end_or_start_alike_share_hashes(one, other, sounds, affixes):
    parts = Tokens([[one, other]]).parts(np.arange(2))
    assert np.equal(*parts.sounds).tolist() == sounds
    assert np.equal(*parts.affixes).tolist() == affixes


def test_a_vocabulary_numbers_its_own_words():
    assert Vocabulary(["the", "tide"])(Tokens([["Tide, the TIDE turns"]]).words).tolist() == [2, 1, 2, 0]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.text(max_size=12), min_size=1, max_size=4), min_size=1, max_size=3))
def test_a_batch_has_the_words_of_its_songs(songs):
    tokens = Tokens(songs)
    assert tokens.words.tolist() == [word for song in songs for word in Tokens([song]).words.tolist()]
    assert list(map(len, tokens.song_spellings())) == list(map(len, songs))
    assert all(code is None or is_language(code) for code in map(language_of, songs))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=30))
def test_any_word_can_go_in_a_vocabulary(line):
    found = list(dict.fromkeys(words(line)))
    assert words(" ".join(found)) == found
    hashes = Tokens([[line]]).words
    for word in words(line):
        assert Vocabulary(word.split())(hashes).tolist() == [int(each == word) for each in words(line)]


def test_a_vocabulary_numbers_more_words_than_two_bytes_count():
    numbers = Vocabulary([f"w{number}" for number in range(1, 70_001)])
    assert numbers(Tokens([["w3 w300 w70000 w0"]]).words).tolist() == [3, 300, 70_000, 0]


def test_every_word_of_a_large_vocabulary_is_found():
    known = [f"w{number}" for number in range(20_000)]
    assert Vocabulary(known)(Tokens([known]).words).tolist() == list(range(1, 20_001))


def test_languages():
    songs = [
        ["The ferry left at seven in the morning", "And I was standing on the pier alone"],
        ["El barco se marchó por la mañana", "Y yo me quedé solo en el muelle"],
        ["早晨的船已經離開", "我一個人站在碼頭"],
        ["123 456", "..."],
    ]
    assert list(map(language_of, songs)) == ["en", "es", "zh", None]

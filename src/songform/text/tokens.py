"""The words of many songs at once, as arrays.

Structure, genre and language all read one `Tokens`. It is built by a fixed number of array
operations, however many words there are. A word is a run of letters and digits, in lower case and
without apostrophes; in scripts that are written without spaces, each character is a word.
"""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indices = NDArray[np.intp]

ENDINGS, SOUNDS, AFFIXES = 1 << 14, 1 << 12, 1 << 14


class Kind(IntEnum):
    """What a character is. The kinds from DIGIT on make up words."""

    UNSEEN = 0
    APOSTROPHE = 1
    NEWLINE = 2
    SPACE = 3
    OPENING = 4
    CLOSING = 5
    COMMA = 6
    STOP = 7
    QUESTION = 8
    EXCLAMATION = 9
    QUOTE = 10
    COLON = 11
    DASH = 12
    SYMBOL = 13
    DIGIT = 14
    CONSONANT = 15
    VOWEL = 16
    SYLLABLE = 17
    IDEOGRAPH = 18


_MARKS = {
    Kind.APOSTROPHE: "'’‘`´ʼ′",
    Kind.NEWLINE: "\n",
    Kind.OPENING: "([{（",
    Kind.CLOSING: ")]}）",
    Kind.COMMA: ",，、",
    Kind.STOP: ".…。।",
    Kind.QUESTION: "?？¿",
    Kind.EXCLAMATION: "!！¡",
    Kind.QUOTE: '"“”„«»',
    Kind.COLON: ":;：；",
    Kind.DASH: "-–—",
}
_VOWELS = "aeiouyæøœıаеиоуыэюяіαεηιουω"
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")

# By code point, and filled as characters are met: describing all of Unicode would delay start-up.
_KINDS = np.zeros(0x110000, np.uint8)
_LOWER = np.zeros(0x110000, np.uint32)

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(64, _MIXER))


def _kind_of(character: str) -> Kind:
    for kind, marks in _MARKS.items():
        if character in marks:
            return kind
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category[0] == "N":
        return Kind.DIGIT
    if category[0] not in "LM":
        return Kind.SPACE if category[0] in "ZC" else Kind.SYMBOL
    if name.startswith(_UNSPACED):
        return Kind.IDEOGRAPH
    if name.startswith("HANGUL"):
        return Kind.SYLLABLE
    is_vowel = unicodedata.normalize("NFD", character.lower())[0] in _VOWELS or "VOWEL" in name
    return Kind.VOWEL if is_vowel else Kind.CONSONANT


def _codes_of(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _kinds_of(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(codes)
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == Kind.UNSEEN.value])).tolist():
        _LOWER[code] = ord(chr(code).lower()[0])
        _KINDS[code] = _kind_of(chr(code))
    return _KINDS.take(codes)


def characters_of(text: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.bool_]]:
    """Each character's code point, its `Kind`, and whether it is in upper case."""
    kinds = _kinds_of(codes := _codes_of(text))
    return codes, kinds, _LOWER.take(codes) != codes


def has_words(text: str) -> bool:
    return bool((_kinds_of(_codes_of(text)) >= Kind.DIGIT.value).any())


def mix(first: Hashes, second: Hashes | int = 0) -> Hashes:
    """Hash pairs of hashes, in order."""
    mixed: Hashes = (first ^ (first >> np.uint64(29))) * _MIXER + np.asarray(second, np.uint64)
    return (mixed ^ (mixed >> np.uint64(32))) * _MIXER


def bucketed(hashes: Hashes, buckets: int) -> Indices:
    """A number below `buckets` for each hash."""
    return (hashes >> np.uint64(40)).astype(np.intp) % buckets


def _endings(last_letters: NDArray[np.uint32]) -> Indices:
    return bucketed(reduce(mix, last_letters[:4], np.zeros(last_letters.shape[1], np.uint64)), ENDINGS)


def _hash_words(letters: NDArray[np.uint32], bounds: Indices) -> Hashes:
    places = np.arange(len(letters))
    places -= bounds[:-1].repeat(np.diff(bounds))
    terms = _POWERS.take(places, mode="clip")
    terms *= letters
    return mix(np.add.reduceat(terms, bounds[:-1]))


def offsets(sizes: Sequence[int] | NDArray[Any]) -> Indices:
    """Where each of a row of runs starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=starts[1:])
    return starts


def run_sums(values: NDArray[Any], bounds: Indices) -> Indices:
    """The sum of whole-number `values` between each two neighbouring `bounds`."""
    totals = offsets(values)
    return totals[bounds[1:]] - totals[bounds[:-1]]


class WordParts(NamedTuple):
    """Hashes that words share if they are spelled or sound alike, and so tell something of unknown words."""

    endings: Indices
    """(words,) the last four letters, below ENDINGS."""
    sounds: Indices
    """(words, 2) the last two letters and the last two vowels, below SOUNDS."""
    affixes: Indices
    """(words, 3) the last two letters, the last three and the first three, below AFFIXES."""


class Tokens:
    """The characters and words of a batch of songs, each song a sequence of lines.

    Everything is laid end to end. An array named `a_bs` holds the index of the first b of each a,
    and ends with the number of bs.

    Attributes:
        kinds: (characters,) each character's `Kind`, with a NEWLINE after every line.
        capitals: (characters,) whether it is in upper case.
        letters: (letters,) the lower-case code points of the words.
        words: (words,) a hash of each word.
    """

    def __init__(self, songs: Sequence[Sequence[str]]) -> None:
        self.songs = songs
        self.song_lines = offsets([len(lines) for lines in songs])
        texts = ["\n".join([*lines, ""]) for lines in songs]
        if any(text.count("\n") != len(lines) for text, lines in zip(texts, songs, strict=True)):
            texts = ["".join([line.replace("\n", " ") + "\n" for line in lines]) for lines in songs]
        codes = _codes_of("".join([unicodedata.normalize("NFC", text) for text in texts]))
        kinds = _kinds_of(codes)
        kept = kinds != Kind.APOSTROPHE.value
        codes, self.kinds = codes[kept], kinds[kept]
        lower = _LOWER.take(codes)
        self.capitals = lower != codes
        self.line_characters = np.append(0, np.flatnonzero(self.kinds == Kind.NEWLINE.value) + 1)

        in_word, alone = self.kinds >= Kind.DIGIT.value, self.kinds == Kind.IDEOGRAPH.value
        goes_on = in_word & ~alone
        joined = np.zeros(len(codes) + 1, bool)  # whether a character and the one before share a word
        joined[1:-1] = goes_on[1:] & goes_on[:-1]
        self.word_starts = np.flatnonzero(in_word & ~joined[:-1])
        sizes = np.flatnonzero(in_word & ~joined[1:]) + 1 - self.word_starts
        self.letters = lower[in_word]
        self.word_letters = offsets(sizes)
        self.line_words = np.searchsorted(self.word_starts, self.line_characters)
        self.song_words = self.line_words[self.song_lines]
        self.words = _hash_words(self.letters, self.word_letters)

    @cached_property
    def word_lines(self) -> Indices:
        """(words,) the line of each word."""
        return np.arange(len(self.line_words) - 1).repeat(np.diff(self.line_words))

    @cached_property
    def word_songs(self) -> Indices:
        """(words,) the song of each word."""
        return np.arange(len(self.songs)).repeat(np.diff(self.song_words))

    @cached_property
    def spellings(self) -> list[str]:
        """Each line as its letters alone, so that case, spacing and punctuation do not tell lines apart."""
        text = self.letters.tobytes().decode("utf-32-le")
        bounds = self.word_letters[self.line_words].tolist()
        return [text[start:end] for start, end in pairwise(bounds)]

    @cached_property
    def syllables(self) -> Indices:
        """(lines,) about how many syllables each line has: its runs of vowels, and its syllabic signs."""
        vowels = self.kinds == Kind.VOWEL.value
        vowels[1:] &= ~vowels[:-1]
        return self.per_line(vowels | (self.kinds >= Kind.SYLLABLE.value))

    def per_line(self, characters: NDArray[np.bool_]) -> Indices:
        """(lines,) how many of each line's characters are marked."""
        return np.add.reduceat(characters, self.line_characters[:-1], dtype=np.int32)

    def endings(self, words: Indices) -> Indices:
        """The last four letters of each of `words`, hashed to a number below ENDINGS."""
        return _endings(self._edge(words, 4, last=True))

    def parts(self, words: Indices) -> WordParts:
        """How each of `words` starts and ends."""
        first, last = self._edge(words, 3, last=False), self._edge(words, 6, last=True)
        is_vowel = _kinds_of(last) >= Kind.VOWEL.value
        nth = is_vowel.cumsum(0)
        vowels = (last * (is_vowel & (nth <= 2)) * _POWERS[nth + 1]).sum(0)
        edges = _POWERS[:2] @ last[:2], _POWERS[2:5] @ last[:3], _POWERS[5:8] @ first
        hashes = mix(np.array([vowels, *edges])).T
        return WordParts(_endings(last), bucketed(hashes[:, 1::-1], SOUNDS), bucketed(hashes[:, 1:], AFFIXES))

    def _edge(self, words: Indices, count: int, *, last: bool) -> NDArray[np.uint32]:
        """(count, words) each word's first letters, or its `last` from the end back; 0 past them."""
        start, end = self.word_letters[words], self.word_letters[words + 1]
        places = np.arange(count)[:, None]
        at = end - 1 - places if last else start + places
        return np.append(self.letters, np.uint32(0)).take(at, mode="clip") * (places < end - start)

    def song_spellings(self) -> list[list[str]]:
        """`spellings`, song by song."""
        return [self.spellings[start:end] for start, end in pairwise(self.song_lines.tolist())]

    def spell(self, word: int) -> str:
        """The word with this index."""
        return str(self.letters[self.word_letters[word] : self.word_letters[word + 1]].tobytes(), "utf-32-le")


class Vocabulary:
    """Numbers a list of words, as `Tokens.spell` gives them, from 1; every other word is 0."""

    def __init__(self, words: Sequence[str]) -> None:
        letters = _codes_of("".join(words))
        # Only ASCII is checked, since describing the letters of every script would delay start-up.
        if (_kinds_of(letters[letters < 128]) < Kind.DIGIT.value).any():
            raise ValueError("a vocabulary must hold single words")
        bounds = offsets(np.fromiter(map(len, words), np.intp, len(words)))
        hashes = _hash_words(letters, bounds)
        order = hashes.argsort(kind="stable")
        self._hashes = np.append(hashes[order], ~np.uint64(0))
        self._numbers = np.append(order + 1, 0).astype(np.int32)
        # A hash's top bits lead to within a step or two of its place, which is quicker than a search.
        bits = len(words).bit_length() + 3
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((hashes >> self._shift).view(np.intp), minlength=1 << bits)
        self._firsts = offsets(sizes).astype(np.int32)

    def __call__(self, hashes: Hashes) -> NDArray[np.int32]:
        places = self._firsts.take((hashes >> self._shift).view(np.intp))
        behind = np.flatnonzero(self._hashes.take(places) < hashes)
        while len(behind):
            places[behind] += 1
            behind = behind[self._hashes.take(places[behind]) < hashes[behind]]
        return self._numbers.take(places) * (self._hashes.take(places) == hashes)  # type: ignore[no-any-return]

"""Self-similarity matrices of a song's lines: the three measures of Fell et al. (2018), section 3.1.

Each function takes n lines and gives a symmetric (n, n) array of float32 from 0 to 1. Case is
ignored, and equal lines score 1. What a measure needs of a line, such as its tags, is worked out
once for each distinct line.
"""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist

from songform.text.phonetics import phonetic_keys
from songform.text.tags import tag_lines

Matrix = NDArray[np.float32]


def string_similarity(lines: Sequence[str]) -> Matrix:
    """1 - the Levenshtein distance of two lines / the length of the longer."""
    distinct, rows = _distinct(lines)
    return _spread(_edit_similarity(distinct, distinct), rows)


def phonetic_similarity(lines: Sequence[str]) -> Matrix:
    """The string similarity of two lines' Double Metaphone keys: the best of primary and alternate.

    It needs the `papers` extra.
    """
    distinct, rows = _distinct(lines)
    keys = phonetic_keys(distinct)
    primary, alternate = [key for key, _ in keys], [key for _, key in keys]
    mixed = _edit_similarity(primary, alternate)
    pairings = [_edit_similarity(primary, primary), _edit_similarity(alternate, alternate), mixed, mixed.T]
    return _spread(np.maximum.reduce(pairings), rows)


def lexico_structural_similarity(lines: Sequence[str]) -> Matrix:
    """lexical² + (1 - lexical) × structural: shared wording and, for the rest, shared grammar.

    `lexical` is the overlap of two lines' word bigrams, and `structural` that of the part-of-speech
    tags of the bigrams that are left. An overlap is the number of shared bigrams over the number in
    the longer line. Punctuation is ignored, and a lone word counts as a bigram.

    It needs the `papers` extra.
    """
    distinct, rows = _distinct(lines)
    tagged = [[pair for pair in line if any(map(str.isalnum, pair[0]))] for line in tag_lines(distinct)]
    words = _shared_bigrams([[word for word, _ in line] for line in tagged])
    tags = _shared_bigrams([[tag for _, tag in line] for line in tagged])
    longer = np.maximum.outer(words.diagonal(), words.diagonal()).clip(min=1)
    # In lower case a word has one tag, so each shared word bigram is also a shared tag bigram. That
    # makes structural (tags - words) / (longer - words), and 1 - lexical cancels its denominator.
    matrix = (words / longer) ** 2 + (tags - words) / longer
    np.fill_diagonal(matrix, 1)
    return _spread(matrix, rows)


SIMILARITIES: Mapping[str, Callable[[Sequence[str]], Matrix]] = {
    "string": string_similarity,
    "phonetic": phonetic_similarity,
    "lexico-structural": lexico_structural_similarity,
}


def _distinct(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """The distinct lines in lower case, and the place of each line among them."""
    if isinstance(lines, str):
        raise TypeError("a similarity takes a list of lines, not one text: split it with splitlines()")
    places: dict[str, int] = {}
    rows = [places.setdefault(unicodedata.normalize("NFC", line).lower(), len(places)) for line in lines]
    return list(places), rows


def _spread(matrix: Matrix, rows: list[int]) -> Matrix:
    return matrix.take(rows, 0).take(rows, 1)


def _edit_similarity(first: list[str], second: list[str]) -> Matrix:
    return cdist(first, second, scorer=Levenshtein.normalized_similarity, dtype=np.float32)


def _shared_bigrams(lines: Iterable[list[str]]) -> Matrix:
    """How many bigrams each two lines share, counting a repeated one as often as both have it."""
    numbers: dict[tuple[str, ...], int] = {}
    bags = []
    for line in lines:
        bigrams: Iterable[tuple[str, ...]] = [(line[0],)] if len(line) == 1 else pairwise(line)
        bags.append(sorted([numbers.setdefault(bigram, len(numbers)) for bigram in bigrams]))
    # The longest common subsequence of two sorted bags is their intersection.
    return cdist(bags, bags, scorer=LCSseq.similarity, dtype=np.float32)

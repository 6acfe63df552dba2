"""The features of Bijwadia & Eisape (2017): TF-IDF of words, and of part-of-speech n-grams.

A term that occurs f times in a song whose commonest term occurs m times weighs
(0.5 + 0.5 f / m) * log(songs / songs with the term), and an absent term weighs nothing.
A song's whole vector is then scaled to unit length.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from songform.models import Inputs
from songform.text.tags import tag_lines
from songform.text.tokens import Tokens

NAME = "bijwadia-2017"
LINE_END = "/"
"""Stands between the tags of two lines, so that n-grams see how lines start and end."""

_remembered: ContextVar[dict[tuple[str, ...], str] | None] = ContextVar("remembered", default=None)


def word_counts(tokens: Tokens) -> Iterator[Counter[str]]:
    """How often each song has each word."""
    text, bounds = tokens.letters.tobytes().decode("utf-32-le"), tokens.word_letters.tolist()
    for first, last in pairwise(tokens.song_words.tolist()):
        yield Counter([text[start:end] for start, end in pairwise(bounds[first : last + 1])])


def tag_counts(tokens: Tokens) -> Iterator[Counter[str]]:
    """How often each song has each run of one, two or three tags, such as "DT JJ NN"."""
    for lines in tokens.songs:
        tags = _tags(lines).split()
        counts = Counter(tags)
        counts.update(map(" ".join, pairwise(tags)))
        counts.update(map(" ".join, zip(tags, tags[1:], tags[2:], strict=False)))
        yield counts


TERMS: dict[str, Callable[[Tokens], Iterator[Counter[str]]]] = {"words": word_counts, "tags": tag_counts}


@contextmanager
def remembering_tags() -> Iterator[None]:
    """Within this block each song is tagged once, however many models read it."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def _tags(lines: Sequence[str]) -> str:
    known, key = _remembered.get(), tuple(lines)
    known = {} if known is None else known
    if key not in known:
        known[key] = f" {LINE_END} ".join([" ".join([tag for _, tag in line]) for line in tag_lines(lines)])
    return known[key]


class TfIdf:
    """One feature set. `idf` gives each term's inverse document frequency, in the order of the columns."""

    def __init__(self, idf: Mapping[str, float]) -> None:
        self._columns = {term: column for column, term in enumerate(idf)}
        self._idf = np.array(list(idf.values()), np.float32)

    def __call__(self, counts: Mapping[str, int]) -> NDArray[np.float32]:
        """(terms,) one song's weights."""
        columns = np.fromiter(map(self._columns.get, counts, repeat(-1)), np.intp, len(counts))
        times = np.fromiter(counts.values(), np.float32, len(counts))[columns >= 0]
        columns = columns[columns >= 0]
        vector = np.zeros(len(self._idf), np.float32)
        vector[columns] = (0.5 + 0.5 * times / times.max(initial=1)) * self._idf[columns]
        return vector


class Features:
    """Gives each song's input `tfidf`, of shape (1, terms): its words' weights, then its tag n-grams'.

    `settings["idf"]` holds the terms of "words", "tags" or both.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._sets = [(TERMS[name], TfIdf(idf)) for name, idf in settings["idf"].items()]

    def __call__(self, tokens: Tokens) -> Iterator[Inputs]:
        sets = [map(weigh, count(tokens)) for count, weigh in self._sets]
        for vectors in zip(*sets, strict=True):
            vector = np.concatenate(vectors)
            yield {"tfidf": vector[None] / (np.linalg.norm(vector) or 1)}

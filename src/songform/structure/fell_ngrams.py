"""The term features of Fell et al. (2018): n-grams that tend to end or to start a section.

There are twelve families: the words or the tags, one to three of them, at the end of the line
before a gap or at the start of the line after it. Twenty of each make the paper's 240.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from math import log

import numpy as np
from numpy.typing import NDArray

from songform.text.tags import tag_lines

Edges = tuple[str, ...]
"""An n-gram of each of FAMILIES, with spaces between its tokens; empty where a line is too short."""

_SIZES = (1, 2, 3)
FAMILIES = [" ".join(map(str, each)) for each in product(("last", "first"), ("words", "tags"), _SIZES)]
PER_FAMILY = 20
_MIN_SONGS = 5
"""In fewer songs, an n-gram is some song's own phrase: no evidence, and not for a model to store."""


def gap_edges(lines: Sequence[str]) -> list[Edges]:
    """The n-grams on both sides of the gap between each two neighbouring lines, in lower case."""
    lower = [line.lower() for line in lines]
    distinct = list(set(lower))
    last, first = {}, {}
    for line, tagged in zip(distinct, tag_lines(distinct), strict=True):
        layers = [token for token, _ in tagged], [tag for _, tag in tagged]
        last[line] = tuple([" ".join(run[-n:]) if len(run) >= n else "" for run in layers for n in _SIZES])
        first[line] = tuple([" ".join(run[:n]) if len(run) >= n else "" for run in layers for n in _SIZES])
    return [last[before] + first[after] for before, after in pairwise(lower)]


def select_ngrams(songs: Iterable[tuple[Sequence[Edges], Sequence[int]]]) -> dict[str, list[str]]:
    """Each family's most indicative n-grams, best first, from songs' `gap_edges` and borders.

    The weight is TF-IDF by contrast: an n-gram's frequency at borders, times the amount by which
    its IDF inside sections exceeds its IDF at borders. A song counts once on either side, or a
    chorus would count as often as it is sung.
    """
    inside: list[Counter[str]] = [Counter() for _ in FAMILIES]
    at_borders: list[Counter[str]] = [Counter() for _ in FAMILIES]
    for edges, borders in songs:
        starts = set(borders)
        for counters, is_border in (inside, False), (at_borders, True):
            gaps = [gap for line, gap in enumerate(edges, 1) if (line in starts) == is_border]
            for counter, ngrams in zip(counters, zip(*gaps, strict=True), strict=False):
                counter.update(set(ngrams))
    return {family: _best(*counters) for family, *counters in zip(FAMILIES, at_borders, inside, strict=True)}


def _best(at_borders: Counter[str], inside: Counter[str]) -> list[str]:
    borders, others = at_borders.total(), inside.total() + 1
    weights = {
        ngram: count * (log(others / (inside[ngram] + 1)) - log(borders / count))
        for ngram, count in at_borders.items()
        if ngram and count >= _MIN_SONGS
    }
    return sorted(weights, key=lambda ngram: (-weights[ngram], ngram))[:PER_FAMILY]


class Ngrams:
    """Marks which of the selected n-grams stand at each gap."""

    def __init__(self, selected: Mapping[str, Sequence[str]]) -> None:
        self._columns = [
            {ngram: index * PER_FAMILY + rank for rank, ngram in enumerate(selected[family][:PER_FAMILY])}
            for index, family in enumerate(FAMILIES)
        ]

    def __call__(self, edges: Sequence[Edges]) -> NDArray[np.float32]:
        """(gaps, 240) 1 where an n-gram is present."""
        marks = np.zeros((len(edges), len(FAMILIES) * PER_FAMILY + 1), np.float32)  # the last: all others
        for columns, ngrams in zip(self._columns, zip(*edges, strict=True), strict=False):
            marks[np.arange(len(edges)), [columns.get(ngram, -1) for ngram in ngrams]] = 1
        return marks[:, :-1]

"""From probabilities to decisions: where sections start, what each is, and which repeats which."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from songform.structure.model import START, UNKNOWN, Given

_SAME_WORDS = 0.8
"""How alike two sections' letters must be for one to count as a repeat of the other."""
_COMPARED = 2_000
"""The letters of a section that are compared, which bounds the time on very long lines."""


def choose_starts(borders: NDArray[np.float32], given: Given, threshold: float) -> list[int]:
    """The lines at which sections start, the first line included."""
    starts = np.where(given.borders == UNKNOWN, borders > threshold, given.borders == START)
    starts[0] = True
    return np.flatnonzero(starts).tolist()


def find_repeats(spellings: Sequence[str], starts: Sequence[int]) -> list[int | None]:
    """For each section, an earlier one with the same or nearly the same words, if there is one."""
    originals: dict[str, int] = {}
    repeats: list[int | None] = []
    for index, (start, end) in enumerate(pairwise([*starts, len(spellings)])):
        words = "".join(spellings[start:end])[:_COMPARED]
        original = originals.get(words)
        if original is None and originals:
            alike = extractOne(
                words, list(originals), scorer=Indel.normalized_similarity, score_cutoff=_SAME_WORDS
            )
            original = originals[alike[0]] if alike else None
        if original is None and words:
            originals[words] = index
        repeats.append(original)
    return repeats


def label_scores(
    labels: NDArray[np.float32], starts: Sequence[int], repeats: Sequence[int | None]
) -> NDArray[np.float32]:
    """(sections, labels) the mean belief of each section's lines."""
    sums = np.add.reduceat(labels, starts)
    return sums / sums.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

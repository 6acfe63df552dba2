"""From probabilities to decisions: where sections start, what each is, and which repeats which.

The constants were chosen on the dev songs, for what `benchmarks/consistency.py` measures, and
those of predicted lines for border F1 on bare words.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from songform.song import LABELS
from songform.structure.model import START, UNKNOWN, Decoding, Given

_TIED = 0.3
"""Gaps between the same two lines are decided together if their probabilities are this close."""
_SHORT_SONG, _CAUTION = 20, 0.025
"""For each line that a song has less than this, its threshold rises by that."""
_HUNCH, _BOLDER = 0.4, 0.9
"""Where the lines were predicted: the line model's share in a border, and the factor on the threshold."""
_SAME_WORDS = 0.8
"""How alike two sections' letters must be for one to count as a repeat of the other."""
_COMPARED = 2_000
"""The letters of a section that are compared, which bounds the time on very long lines."""
_SHARED = 0.7
"""The weight of all of a section's repeats in its label. The rest lets a last chorus be an outro."""
_CHORUS = LABELS.index("chorus")


def choose_starts(borders: Sequence[float], given: Given, threshold: float) -> list[int]:
    """The lines at which sections start, the first line included."""
    return [
        at
        for at, mark in enumerate(given.borders.tolist())
        if (borders[at] > threshold if mark == UNKNOWN else mark == START) or at == 0
    ]


def cautious(threshold: float, lines: int) -> float:
    """The threshold for a song of so many lines: a short one needs surer borders, or it is shredded."""
    return threshold + _CAUTION * max(_SHORT_SONG - lines, 0)


def with_hunches(
    borders: Sequence[float], hunches: Mapping[int, float], threshold: float
) -> tuple[list[float], float]:
    """Mix in the line model's beliefs, since it alone knows which of the breaks it was unsure of.

    Fewer borders are clear in such a song, so the threshold that is best falls too.
    """
    mixed = [own + _HUNCH * (hunches.get(at, own) - own) for at, own in enumerate(borders)]
    return mixed, threshold * _BOLDER


def tie_gaps(borders: Sequence[float], spellings: Sequence[str], threshold: float) -> list[float]:
    """Give gaps between the same two lines their mean probability, so that a chorus is always cut alike.

    Gaps that the model firmly tells apart stay apart, such as the one between a chorus and its repeat.
    """
    tied, least = list(borders), threshold - _TIED
    gaps: dict[tuple[str, str], list[int]] = {}
    for at in range(1, len(borders)):
        if borders[at] > least:
            gaps.setdefault((spellings[at - 1], spellings[at]), []).append(at)
    for same in gaps.values():
        if len(same) > 1:
            own = sorted([borders[at] for at in same])
            if own[0] <= threshold < own[-1] < own[0] + _TIED:
                mean = sum(own) / len(own)
                for at in same:
                    tied[at] = mean
    return tied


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
    labels: NDArray[np.float32], starts: Sequence[int], repeats: Sequence[int | None], decoding: Decoding
) -> NDArray[np.float32]:
    """(sections, labels) the mean belief of each section's lines, drawn towards that of its repeats."""
    scores: NDArray[np.float32] = np.add.reduceat(labels, starts)
    if repeats.count(None) == len(repeats):
        lengths = {end - start for start, end in pairwise([*starts, len(labels)])}
        is_strophic = len(starts) > 2 and len(lengths) == 1
        scores[:, _CHORUS] *= decoding.strophic_chorus if is_strophic else decoding.unrepeated_chorus
        return _shares(scores, 1)
    families = [index if original is None else original for index, original in enumerate(repeats)]
    shared = scores.copy()
    for index, original in enumerate(repeats):
        if original is not None:
            shared[original] += scores[index]
    return _shares(scores, 1 - _SHARED) + _shares(shared, _SHARED).take(families, 0)


def _shares(scores: NDArray[np.float32], total: float) -> NDArray[np.float32]:
    """`scores` with each row scaled to add up to `total`."""
    sums: NDArray[np.float32] = np.add.reduce(scores, 1, keepdims=True)
    return scores * (np.float32(total) / sums)

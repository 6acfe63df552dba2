"""From probabilities to decisions: where sections start, what each is, and which repeats which.

The constants were chosen on the dev songs, for what `benchmarks/consistency.py` measures.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from songform.song import LABELS
from songform.structure.model import START, UNKNOWN, Given

_TIED = 0.3
"""Gaps between the same two lines are decided together if their probabilities are this close."""
_SHORT_SONG, _CAUTION = 20, 0.025
"""For each line that a song has less than this, its threshold rises by that."""
_SAME_WORDS = 0.8
"""How alike two sections' letters must be for one to count as a repeat of the other."""
_COMPARED = 2_000
"""The letters of a section that are compared, which bounds the time on very long lines."""
_SHARED = 0.85
"""The weight of all of a section's repeats in its label. The rest lets a last chorus be an outro."""
_UNREPEATED, _STROPHIC = 0.5, 0.02
"""The factor on a chorus in a song where no section repeats, and where all are of one length too."""
_CHORUS = LABELS.index("chorus")


def choose_starts(borders: NDArray[np.float32], given: Given, threshold: float) -> list[int]:
    """The lines at which sections start, the first line included."""
    threshold += _CAUTION * max(_SHORT_SONG - len(borders), 0)
    starts = np.where(given.borders == UNKNOWN, borders > threshold, given.borders == START)
    starts[0] = True
    return starts.nonzero()[0].tolist()


def tie_gaps(borders: NDArray[np.float32], spellings: Sequence[str], threshold: float) -> NDArray[np.float32]:
    """Give gaps between the same two lines their mean probability, so that a chorus is always cut alike.

    Gaps that the model firmly tells apart stay apart, such as the one between a chorus and its repeat.
    """
    beliefs, tied = borders.tolist(), borders.copy()
    gaps: dict[tuple[str, str], list[int]] = {}
    for at in (borders[1:] > threshold - _TIED).nonzero()[0].tolist():
        gaps.setdefault((spellings[at], spellings[at + 1]), []).append(at + 1)
    for same in gaps.values():
        if len(same) > 1:
            own = sorted([beliefs[at] for at in same])
            if own[0] <= threshold < own[-1] < own[0] + _TIED:
                tied[same] = sum(own) / len(own)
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
    labels: NDArray[np.float32], starts: Sequence[int], repeats: Sequence[int | None]
) -> NDArray[np.float32]:
    """(sections, labels) the mean belief of each section's lines, drawn towards that of its repeats."""
    scores: NDArray[np.float32] = np.add.reduceat(labels, starts)
    if repeats.count(None) == len(repeats):
        lengths = {end - start for start, end in pairwise([*starts, len(labels)])}
        scores[:, _CHORUS] *= _STROPHIC if len(starts) > 2 and len(lengths) == 1 else _UNREPEATED
    else:
        families = np.array(
            [index if original is None else original for index, original in enumerate(repeats)]
        )
        shared = np.zeros_like(scores)
        np.add.at(shared, families, scores)
        shared = shared[families]
        scores = (
            scores / scores.sum(1, keepdims=True) * (1 - _SHARED)
            + shared / shared.sum(1, keepdims=True) * _SHARED
        )
    return scores / scores.sum(1, keepdims=True)  # type: ignore[no-any-return]

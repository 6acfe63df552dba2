"""Measures on answers that are already made. Truth comes first, and scores are percentages."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
"""(songs, 3) each song's hits, predicted items and true items."""

_BINS = 10


def percent(part: float, whole: float) -> float:
    return round(100 * float(part) / float(whole), 1) if whole else 0.0


def overlaps(truth: Sequence[Collection[Any]], predicted: Sequence[Collection[Any]]) -> Counts:
    """Compare two sets for each song."""
    rows = [
        (len({*true} & {*said}), len(said), len(true)) for true, said in zip(truth, predicted, strict=True)
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def precision_recall(hits: int, predicted: int, true: int) -> dict[str, float]:
    return {
        "precision": percent(hits, predicted),
        "recall": percent(hits, true),
        "f1": percent(2 * hits, predicted + true),
    }


def by_class(
    truth: Sequence[Collection[str]], predicted: Sequence[Collection[str]], classes: Sequence[str]
) -> dict[str, dict[str, float]]:
    """Each class's true `count`, precision, recall and F1, where an item may have several classes."""
    true = Counter(name for names in truth for name in names)
    said = Counter(name for names in predicted for name in names)
    hits = Counter(name for a, b in zip(truth, predicted, strict=True) for name in b if name in a)
    return {
        name: {"count": true[name], **precision_recall(hits[name], said[name], true[name])}
        for name in classes
    }


def macro_f1(scores: Collection[dict[str, float]]) -> float:
    """The mean of the F1 values of `by_class`, as they are shown."""
    return round(sum([score["f1"] for score in scores]) / max(len(scores), 1), 1)


def shares_right(truth: Sequence[str], hits: Sequence[bool]) -> dict[str, float]:
    """For each true class, the share of its items that are hits, from 0 to 1."""
    right = Counter(name for name, hit in zip(truth, hits, strict=True) if hit)
    return {name: right[name] / count for name, count in Counter(truth).items()}


def confusion(
    truth: Sequence[str], predicted: Sequence[str | None], classes: Sequence[str]
) -> dict[str, dict[str, int]]:
    """For each true class, how often each class was predicted. No answer counts as "none"."""
    pairs = Counter(zip(truth, [name or "none" for name in predicted], strict=True))
    columns = [*classes, *sorted({name for _, name in pairs} - {*classes})]
    rows = {true: {name: pairs[true, name] for name in columns} for true in classes}
    return {true: row for true, row in rows.items() if any(row.values())}


def calibration(correct: Sequence[bool], confidences: Sequence[float]) -> dict[str, float] | None:
    """The mean confidence, the share that is right, and the expected calibration error over ten bins."""
    if not confidences:
        return None
    sure, right = np.array(confidences), np.array(correct)
    gaps = np.bincount(np.minimum(sure * _BINS, _BINS - 1).astype(int), weights=sure - right)
    return {
        "confidence": percent(sure.sum(), len(sure)),
        "accuracy": percent(right.sum(), len(sure)),
        "error": percent(np.abs(gaps).sum(), len(sure)),
    }

"""Whether two models' border scores differ by more than chance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from songform.errors import InputError

_DRAWS = 1 << 20
"""Coin flips held in memory at once."""


def randomisation_test(first: ArrayLike, second: ArrayLike, *, rounds: int = 10_000, seed: int = 0) -> float:
    """The two-sided p-value of the difference in border F1 between two models, by approximate randomisation.

    Each round swaps the models' answers on a random half of the songs. Whole songs are swapped,
    since the borders within one song are not independent.

    Args:
        first: (songs, 3) one model's hits, predicted borders and true borders in each song.
        second: The same for the other model, on the same songs in the same order.

    Returns:
        The share of rounds with a difference at least as large as the real one. The real one counts
        as a round, so the least value is 1 / (rounds + 1).
    """
    first, second = np.asarray(first, np.float64), np.asarray(second, np.float64)
    if first.shape != second.shape or first.shape[1:] != (3,):
        raise InputError(
            "give both models' hits, predicted and true borders on the same songs, as (songs, 3)"
        )
    if rounds < 1:
        raise InputError("the randomisation test needs 1 round or more")

    totals = first.sum(axis=0), second.sum(axis=0)
    observed = abs(_f1(totals[0]) - _f1(totals[1]))
    changes = (second - first)[(first != second).any(axis=1)]
    random = np.random.default_rng(seed)
    step = max(_DRAWS // max(len(changes), 1), 1)
    as_large = 0
    for done in range(0, rounds, step):
        moved = random.integers(2, size=(min(step, rounds - done), len(changes)), dtype=bool) @ changes
        differences = abs(_f1(totals[0] + moved) - _f1(totals[1] - moved))
        as_large += int((differences >= observed - 1e-12).sum())  # a tie counts, whatever its rounding
    return (as_large + 1) / (rounds + 1)


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)

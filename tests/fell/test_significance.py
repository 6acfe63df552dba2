from itertools import product

import numpy as np
import pytest

from songform.errors import InputError
from songform.evaluation.significance import randomisation_test

FIRST = np.array([[4, 5, 5], [3, 3, 4], [6, 7, 6], [2, 4, 5], [5, 5, 5], [1, 2, 4]])
SECOND = np.array([[2, 5, 5], [3, 6, 4], [4, 4, 6], [3, 4, 5], [3, 4, 5], [1, 2, 4]])


def f1(counts):
    hits, predicted, true = counts.sum(axis=0)
    return 2 * hits / (predicted + true)


def test_it_approaches_the_exact_test_over_all_swaps():
    swaps = [np.array(each)[:, None] for each in product([False, True], repeat=len(FIRST))]
    gaps = [abs(f1(np.where(swap, SECOND, FIRST)) - f1(np.where(swap, FIRST, SECOND))) for swap in swaps]
    exact = np.mean([gap >= gaps[0] - 1e-12 for gap in gaps])
    assert randomisation_test(FIRST, SECOND, rounds=20_000, seed=1) == pytest.approx(exact, abs=0.01)


def test_it_is_two_sided_and_seeded():
    assert randomisation_test(FIRST, SECOND, seed=3) == randomisation_test(SECOND, FIRST, seed=3)


def test_equal_models_do_not_differ():
    assert randomisation_test(FIRST, FIRST, rounds=100) == 1


def test_a_clear_difference_has_the_least_p_value_and_never_zero():
    assert randomisation_test([[5, 5, 5]] * 2_000, [[2, 5, 5]] * 2_000, rounds=999) == 0.001


def test_counts_of_different_songs_are_refused():
    with pytest.raises(InputError, match="same songs"):
        randomisation_test(FIRST, SECOND[1:])

"""The test for reversed items, against enumeration and SciPy."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from app.stats.discrimination import reversals


def first_item(own, strength, higher_is_better=True):
    """The p-value of an item beside one other, which sets the runs' strength."""
    scores = np.array([own, strength], dtype=float).T
    found = reversals(scores[:, :1], scores.sum(axis=1), np.full(len(scores), 2), higher_is_better, 0.05)
    return found.p_value[0] if len(found.places) else None


def agreeing(scores):
    return sum(weaker < stronger for weaker, stronger in combinations(scores, 2))


@pytest.mark.parametrize("own", [(1, 1, 0, 1, 0, 0), (1, 0.5, 1, 0, 0.5, 0.2), (6, 4, 5, 1, 3, 2)])
def test_the_chance_is_the_share_of_orders_that_agree_as_little(own):
    orders = list(permutations(own))
    expected = sum(agreeing(order) <= agreeing(own) for order in orders) / len(orders)
    assert first_item(own, range(6)) == pytest.approx(expected)
    assert first_item(own, range(6), higher_is_better=False) == pytest.approx(expected)
    assert first_item(own[::-1], range(6)) is None


@pytest.mark.parametrize(("runs", "method"), [(49, "exact"), (120, "asymptotic")])
def test_a_pass_fail_item_gets_the_test_of_mann_and_whitney(runs, method):
    strength = np.arange(runs)
    passed = np.random.default_rng(1).random(runs) < np.linspace(0.8, 0.3, runs)
    expected = stats.mannwhitneyu(strength[passed], strength[~passed], alternative="less", method=method).pvalue
    assert first_item(passed, strength) == pytest.approx(expected)


def test_gaps_are_left_out_and_equal_strength_counts_against_a_reversal():
    assert first_item([1, np.nan, 1, 0, 0], range(5)) == pytest.approx(1 / 6)
    assert first_item([1, 1, 0, 0], [0, 1, 1, 2]) == pytest.approx(2 / 6)


def test_runs_of_equal_strength_seldom_give_an_item_beyond_chance():
    random = np.random.default_rng(2)
    boards = (random.random((100, 30, 40)) < 0.5).astype(float)
    found = (reversals(scores, scores.sum(axis=1), np.full(len(scores), 40), True, 0.05) for scores in boards)
    alarms = sum(each.beyond_chance.any() for each in found)
    assert alarms <= 9

import math

import numpy as np
import pytest
from scipy.stats import ttest_ind

from app import stats
from app.domain.estimates import Estimate, Method
from app.stats import Composite, Inference, ItemSample, Pairwise, Proportion, RankRange, Summary

pytestmark = pytest.mark.filterwarnings("error")

USUAL = Inference()
BASE = np.array([0.8, 0.7, 0.9, 0.1, 0.85, 0.7, 0.5, 1, 0.6, 0.7])
NEW = np.array([0.9, 0.7, 1, 0.4, 0.8, 0.95, 0.6, 1, 0.85, 0.75])


def graded(scores, bounds=(0, 1), **labels):
    return ItemSample(np.array(scores, dtype=float), bounds, False, **labels)


def test_unpaired_unbounded_differences_are_welchs():
    contrast = stats.compare(graded(BASE, None), graded(NEW, None), False, USUAL)
    expected = ttest_ind(NEW, BASE, equal_var=False)
    assert (contrast.difference.method, contrast.p_value) == (Method.WELCH, pytest.approx(expected.pvalue))
    assert (contrast.difference.low, contrast.difference.high) == pytest.approx(tuple(expected.confidence_interval()))


def test_runs_pair_on_the_items_that_both_scored():
    contrast = stats.compare(graded([*BASE, math.nan, 1]), graded([*NEW, 0, math.nan]), True, USUAL)
    assert contrast.difference.n == 10 and contrast == stats.compare(graded(BASE), graded(NEW), True, USUAL)


def test_runs_that_share_no_item_have_no_paired_difference():
    base, new = graded([1, math.nan]), graded([math.nan, 1])
    assert stats.compare(base, new, True, USUAL).difference == Estimate(None, n=0)
    assert stats.ratio(base, new, True, USUAL) is None


def test_rounding_error_is_neither_a_difference_nor_a_variance():
    assert stats.compare(graded([0.3] * 9), graded([0.1 + 0.2] * 9), True, Inference(normal=True)).p_value == 1
    assert stats.compare(graded(BASE, None), graded(BASE + 0.1, None), True, USUAL).difference.stderr == 0


def test_a_billion_items_keep_their_limits():
    # With no passes, each limit is z²/n to first order.
    difference = stats.compare(Proportion(0, 10**9), Proportion(0, 10**9), False, USUAL).difference
    assert (difference.low, difference.high) == pytest.approx((-3.8415e-9, 3.8415e-9), rel=1e-3)
    difference = stats.compare(Proportion(1, 10**9), Proportion(1, 10**9), False, USUAL).difference
    assert (difference.low, difference.high) == pytest.approx((-3.8415e-9, 3.8415e-9), rel=1e-3)


@pytest.mark.parametrize("labels", [{}, {"clusters": np.arange(10) // 2}])
def test_a_padded_ratio_ends_where_the_scaled_difference_reaches_zero(labels):
    found = stats.ratio(graded(1 + 9 * BASE, (1, 10), **labels), graded(1 + 9 * NEW, (1, 10), **labels), True, USUAL)
    assert found.value == pytest.approx(NEW.mean() / BASE.mean())
    for limit in (found.low, found.high):
        # Differences lie on −1 to 1, so map new − limit·base there; its zero goes to `null`.
        half, null = (1 + limit) / 2, (limit - 1) / (limit + 1)
        scaled = (NEW - limit * BASE) / half + null
        sides = graded(np.maximum(-scaled, 0), **labels), graded(np.maximum(scaled, 0), **labels)
        difference = stats.compare(*sides, True, USUAL).difference
        assert null == pytest.approx(difference.low if limit == found.low else difference.high)


def test_a_ratio_has_no_upper_limit_where_the_base_may_be_zero():
    found = stats.ratio(Proportion(0.05, 20), Proportion(0.5, 20), False, Inference(normal=True))
    assert (found.value, found.high) == (pytest.approx(10), None)
    assert 1 < found.low < 10


def test_for_a_lower_is_better_metric_a_high_score_is_the_failure():
    changes = stats.relative_changes(Proportion(0.1, 1000), Proportion(0.08, 1000), False, USUAL, False)
    assert (changes.success_increase.value, changes.failure_reduction.value) == pytest.approx((2 / 90, 0.2))


def test_an_unbounded_metric_has_no_ratio():
    assert stats.ratio(graded(BASE, None), graded(NEW, None), True, USUAL) is None


@pytest.mark.parametrize(
    ("low", "high", "higher_is_better", "verdict", "at_margin"),
    [
        (0.5, 1.5, True, "better", "equivalent"),
        (0.0, 2.0, True, "unresolved", "non_inferior"),
        (-2.0, 1.0, True, "unresolved", "not_shown"),
        (1.0, 3.0, False, "worse", "not_shown"),
        (None, -1.0, False, "better", "non_inferior"),
        (None, None, True, None, None),
    ],
)
def test_verdicts_are_read_from_the_limits(low, high, higher_is_better, verdict, at_margin):
    difference = Estimate(1.0, low, high)
    assert stats.verdict(difference, higher_is_better) == verdict
    assert stats.margin_verdict(difference, 2.0, higher_is_better) == at_margin


def test_a_composite_difference_is_shared_out_among_its_parts():
    base = Composite([graded(BASE), Proportion(0.5, 100)], [3, 1], (0, 100))
    new = Composite([graded(NEW), Proportion(0.4, 100)], [3, 1], (0, 100))
    variances = np.array([75**2 * 0.00129, 25**2 * (0.25 + 0.24) / 100])
    shares = stats.part_shares(base, new, [True, False])
    assert stats.compare(base, new, [True, False], USUAL).difference.value == pytest.approx(5.75)
    assert [share.gap for share in shares] == pytest.approx([8.25, -2.5])
    assert [share.gap_share for share in shares] == pytest.approx([8.25 / 5.75, -2.5 / 5.75])
    assert [share.variance_share for share in shares] == pytest.approx(variances / variances.sum())
    assert [share.gap_share for share in stats.part_shares(base, base, True)] == [None, None]


def test_the_measured_share_leaves_out_parts_without_uncertainty():
    measured = stats.measured_share(Composite([Proportion(0.7, 100), Summary(0.2, None, (0, 1))], [40, 60]))
    assert (measured.weight, stats.estimate(measured.composite, USUAL).value) == pytest.approx((0.4, 0.7))


def test_holm_steps_down_and_skips_missing_tests():
    # By hand: 4 × 0.005, 3 × 0.01, 2 × 0.03, and 0.04 raised to the step before it.
    adjusted = stats.holm([0.01, 0.04, math.nan, 0.03, 0.005])
    np.testing.assert_allclose(adjusted, [0.03, 0.06, math.nan, 0.06, 0.02])
    assert stats.holm([]).size == 0


def test_rank_ranges_count_the_runs_shown_better_and_worse():
    scores = np.array([3.0, 2.0, 1.0])
    p = np.array([[math.nan, 0.5, 0.02], [0.5, math.nan, 0.04], [0.02, 0.04, math.nan]])
    board = Pairwise(scores[:, None] - scores, p)
    assert stats.rank_ranges(stats.outcomes(board, 0.05, True)) == [RankRange(1, 2), RankRange(1, 3), RankRange(3, 3)]
    assert stats.rank_ranges(stats.outcomes(board, 0.05, False)) == [RankRange(2, 3), RankRange(1, 3), RankRange(1, 1)]
    assert stats.rank_ranges(stats.outcomes(board, 0.05, True, simultaneous=True)) == [RankRange(1, 3)] * 3


@pytest.mark.parametrize("runs", [0, 1])
@pytest.mark.parametrize("simultaneous", [False, True])
def test_a_board_too_small_for_a_pair_still_ranks(runs, simultaneous):
    board = stats.pairwise([Proportion(0.5, 10)] * runs, np.ones((runs, runs), dtype=bool), USUAL)
    assert stats.rank_ranges(stats.outcomes(board, 0.05, True, simultaneous)) == [RankRange(1, 1)] * runs

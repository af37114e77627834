"""The guarded interval against its two sources, and the other tests on small evals against SciPy's."""

import numpy as np
import pytest
from scipy import stats as scipy_stats

from app import stats
from app.domain.items import ItemScores
from app.stats import Composite, Inference, ItemSample, Proportion
from app.stats.pairing import pair

pytestmark = pytest.mark.filterwarnings("error")

USUAL = Inference()


def contrast(base, new, bounds=(0, 1), clusters=None):
    return stats.compare(
        *(ItemSample(np.array(each, float), bounds, False, clusters) for each in (base, new)), True, USUAL
    )


def limits(found):
    return found.difference.low, found.difference.high


def test_with_ample_symmetric_noise_it_is_students():
    new = 0.52 + np.linspace(-0.4, 0.4, 200)
    found, student = contrast([0.5] * 200, new), scipy_stats.ttest_1samp(new - 0.5, 0)
    assert (*limits(found), found.p_value) == pytest.approx((*student.confidence_interval(), student.pvalue))


@pytest.mark.parametrize("n", [1, 5, 30, 1000])
def test_with_no_noise_it_allows_the_failures_that_so_many_items_could_have_missed(n):
    share = scipy_stats.binomtest(0, n, alternative="less").proportion_ci().high
    assert limits(contrast([0.5] * n, [0.6] * n)) == pytest.approx((0.1 - 1.1 * share, 0.1 + 0.9 * share))


def test_total_failures_that_were_seen_get_wilsons_limit():
    found = contrast([1] * 5000, [0] * 4 + [1] * 4996)
    assert -found.difference.low == pytest.approx(
        scipy_stats.binomtest(4, 5000).proportion_ci(method="wilson").high, rel=0.002
    )


def test_an_unknown_range_is_the_observed_one_stretched_towards_zero():
    base, new = [3, 9, 4, 7, 5], [4, 11, 4, 8, 7]
    assert limits(contrast(base, new, None)) == pytest.approx(limits(contrast(base, new, (0, 11))))
    far = [[score + 100 for score in scores] for scores in (base, new)]
    assert limits(contrast(*far, None)) == pytest.approx(limits(contrast(*far, (95, 111))))
    assert contrast([2] * 9, [2] * 9, None).p_value is None


def test_the_skew_at_a_ratio_is_that_of_the_items():
    base, new = np.random.default_rng(0).beta(4, 1, (2, 50))
    found = pair(ItemSample(base, (0, 1), False), ItemSample(new, (0, 1), False), True).at(np.array([0.4, 1.7]))
    assert found.third == pytest.approx([scipy_stats.moment(new - ratio * base, 3) / 50**2 for ratio in (0.4, 1.7)])


def test_subjects_divide_by_n_less_one_and_a_lone_item_takes_the_variance_of_all():
    scores = np.array([1.0, 0, 1, 1, 0, 1])
    expected = (np.var([1, 0, 1], ddof=1) / 3 + np.var([1, 0], ddof=1) / 2 + np.var(scores, ddof=1)) / 9
    per_item = ItemSample(scores, (0, 1), True, subjects=np.array([0, 0, 0, 1, 1, 2]))
    reported = Composite([Proportion(2 / 3, 3), Proportion(0.5, 2), Proportion(1, 1)], [1, 1, 1], of_subjects=True)
    assert [per_item.moments.variance, reported.moments.variance] == pytest.approx([expected] * 2)


def test_the_sign_test_is_exact_and_leaves_ties_and_gaps_out():
    base, new = np.array([0.3] * 12 + [np.nan]), np.array([0.4] * 8 + [0.2] + [0.1 + 0.2] * 3 + [1])
    found = stats.sign_test(ItemSample(base, (0, 1), False), ItemSample(new, (0, 1), False))
    assert (found.higher, found.lower, found.p_value) == (8, 1, pytest.approx(scipy_stats.binomtest(8, 9).pvalue))


def test_two_pooled_runs_differ_as_a_paired_t_test_says():
    table = np.random.default_rng(0).random((40, 4)) + np.repeat([0, 0.1], 2)
    student = scipy_stats.ttest_rel(table[:, :2].mean(axis=1), table[:, 2:].mean(axis=1))
    assert stats.runs_differ_p(ItemScores.from_rows(table), 2) == pytest.approx(student.pvalue)
    assert stats.runs_differ_p(ItemScores.from_rows(table), 3) is None

import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import binom

from app import stats
from app.domain.items import ItemScores
from app.stats import Experiment, Inference, ItemSample, Proportion, Summary, VarianceSplit
from app.stats import power as textbook

pytestmark = pytest.mark.filterwarnings("error")

USUAL = Inference()
# z at 97.5% plus z at 80%, from tables.
REACH = 1.959964 + 0.841621


def test_a_pass_fail_pair_has_the_variance_of_its_discordance():
    base, new = (np.repeat(cells, [820, 100, 80]) for cells in ([1.0, 0, 1], [1.0, 1, 0]))
    found = Experiment.of(ItemSample(base, (0, 1), True), ItemSample(new, (0, 1), True), True)
    assert (found.n, found.variance) == pytest.approx((1000, 0.1796))
    assert textbook.discordant_variance(0.18, 0.02) == pytest.approx(0.1796)
    assert found.detectable_difference(USUAL) == pytest.approx(REACH * math.sqrt(0.1796 / 1000))


def test_an_unpaired_pair_has_the_sum_of_both_variances():
    found = Experiment.of(Proportion(0.9, 1000), Proportion(0.92, 2000), False)
    assert found.variance == pytest.approx(0.09 + 0.0736)
    assert 1000 < found.n < 2000


def test_clusters_that_move_as_one_multiply_the_variance_by_their_size():
    clusters = np.arange(4000) // 4
    base, new = (ItemSample(1.0 * (clusters % 2 == side), (0, 1), True, clusters) for side in (0, 1))
    assert Experiment.of(base, new, True).variance == pytest.approx(textbook.design_effect(4, 1.0), rel=0.002)


def test_standard_errors_alone_give_a_detectable_difference_but_no_variance_per_item():
    found = Experiment.of(Summary(5, 0.3, (0, 10)), Summary(6, 0.4, (0, 10)), False)
    assert (found.variance, found.detectable_difference(USUAL)) == (None, pytest.approx(REACH / 2, rel=0.05))


def test_a_pair_in_which_nothing_varied_is_no_basis_for_a_plan():
    assert Experiment.of(Proportion(1, 20), Proportion(1, 20), False) is None


def test_the_items_needed_are_the_fewest_that_reach_the_power():
    def power(n):
        return NormalDist().cdf(0.03 * (9 * n) ** 0.5 - NormalDist().inv_cdf(0.975))

    needed = textbook.items_needed(0.03, 1 / 9, USUAL)
    assert power(needed - 1) < 0.8 < power(needed)


@pytest.mark.parametrize(("delta", "power"), [(0, 0.8), (1e-200, 0.8), (0.03, 1), (0.03, 0)])
def test_an_impossible_plan_is_refused(delta, power):
    with pytest.raises(ValueError):
        textbook.items_needed(delta, 0.1, USUAL, power)


def test_repeats_help_only_until_the_items_themselves_are_the_limit():
    # Miller's example: at 198 items, 10 repeats detect 7.57 points, and no number of them detects 6.
    split = VarianceSplit(between=0.1, within=1 / 6, sampling=1 / 12)
    outlook = stats.RepeatOutlook.of(1 / 9 + 1 / 6, split, split)
    assert outlook.removable_share == pytest.approx(0.6)
    experiment = Experiment.assumed(1 / 9 + 1 / 6, 1, True, False, 1, 0).with_items(198)
    assert outlook.repeats_needed(experiment, 0.0757, USUAL) == 10
    assert outlook.repeats_needed(experiment, 0.06, USUAL) is None


def test_repeats_cannot_stand_in_for_the_items_that_rule_out_rare_failures():
    outlook, experiment = stats.RepeatOutlook(0, 0.4, 0.1), Experiment.assumed(0.1, 1, True, False, 1, 0).with_items(30)
    assert outlook.repeats_needed(experiment, 0.07, Inference(normal=True)) == 22
    assert outlook.repeats_needed(experiment, 0.07, USUAL) is None


def test_gains_that_all_go_one_way_need_four_items_of_them():
    # McNemar's z is then √gains.
    needed = Experiment.assumed(0.05 - 0.05**2, 1, True, True, 1, 0).items_needed(0.05, USUAL)
    assert binom.sf(3, needed, 0.05) == pytest.approx(0.8, abs=0.01)


def test_identical_repeats_have_no_variance_within_items():
    split = stats.variance_split(ItemScores.from_rows([[0.1] * 3, [0.7, 0.7, math.nan], []]))
    assert split == VarianceSplit(pytest.approx(0.18), 0.0, 0.0)


def test_single_attempts_have_no_split_and_no_spread():
    scores = ItemScores.one_each(np.array([1.0, 0, 1]))
    assert (stats.variance_split(scores), stats.run_spread(scores)) == (None, None)


def test_each_repeat_is_scored_on_the_same_items():
    spread = stats.run_spread(ItemScores.from_rows([[1, 1, 0], [1], [1, 0, 0, 1], [0, math.nan, 1], []]))
    assert (spread.scores, spread.n, spread.deviation) == ((1, 0.5, 0), 2, 0.5)


def test_pass_at_k_leaves_out_items_with_too_few_scored_tries():
    scores = ItemScores.from_rows([[1, 0, 0, math.nan], [1, math.nan], [1, 1]])
    np.testing.assert_allclose(stats.pass_at_k(scores, 2).means, [2 / 3, math.nan, 1])
    np.testing.assert_allclose(stats.pass_hat_k(scores, 2).means, [0, math.nan, 1])


def test_pass_at_k_refuses_graded_attempts():
    with pytest.raises(ValueError, match="0 or 1"):
        stats.pass_at_k(ItemScores.from_rows([[0.5, 1]]), 1)

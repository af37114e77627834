import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import sem

from app import stats
from app.domain.estimates import Estimate, Method
from app.stats import Composite, Inference, ItemSample, Proportion, Summary

pytestmark = pytest.mark.filterwarnings("error")

USUAL = Inference()
SCORES = np.array([1, 0.5, 1, 1, 0, 1, 0.5, 1, 1, 1])
# The reference interval of SCORES.
LIMITS = (0.509951017648, 0.949016929509)


def limits(sample, inference=USUAL):
    estimate = stats.estimate(sample, inference)
    return estimate.low, estimate.high


@pytest.mark.parametrize("means", [[], [math.nan, math.nan]])
@pytest.mark.parametrize("labels", ["clusters", "subjects", None])
def test_no_scored_item_gives_no_value(means, labels):
    given = {labels: np.arange(len(means))} if labels else {}
    assert stats.estimate(ItemSample(np.array(means), (0, 1), True, **given), USUAL) == Estimate(None, n=0)


@pytest.mark.parametrize(
    "sample",
    [
        Proportion(0.8, 0),
        Summary(0.8, None, (0, 1), 500),
        Summary(0.8, 0.0, (0, 1), 500),
        ItemSample(SCORES, (0, 1), False, clusters=np.zeros(10, dtype=int)),
        ItemSample(np.full(30, 0.8), None, False),
        Composite([Proportion(0.7, 100), Summary(0.9, None, (0, 1))], [1, 1]),
    ],
)
def test_a_sample_that_says_nothing_of_its_uncertainty_keeps_only_its_value(sample):
    estimate = stats.estimate(sample, USUAL)
    assert estimate == Estimate(pytest.approx(0.8), n=estimate.n)
    contrast = stats.compare(Proportion(0.5, 100), sample, True, USUAL)
    assert (contrast.difference, contrast.p_value) == (Estimate(pytest.approx(0.3)), None)


def test_one_item_has_an_interval_but_no_standard_error():
    estimate = stats.estimate(ItemSample(np.array([0.5]), (0, 1), False), USUAL)
    assert estimate.stderr is None
    assert estimate.low < 0.1 < 0.9 < estimate.high


def test_few_clusters_at_an_extreme_level_give_the_whole_range():
    sample = ItemSample(np.ones(8), (0, 1), True, clusters=np.array([0, 0, 0, 1, 1, 2, 2, 3]))
    assert limits(sample, Inference(0.9999)) == pytest.approx((0, 1))


def test_the_interval_follows_the_declared_range_and_skips_gaps():
    sample = ItemSample(np.append(1 + 9 * SCORES, math.nan), (1, 10), False)
    assert limits(sample) == pytest.approx([1 + 9 * limit for limit in LIMITS])
    estimate = stats.estimate(sample, USUAL)
    assert (estimate.n, estimate.stderr) == (10, pytest.approx(9 * sem(SCORES)))


def test_the_clustered_standard_error_is_that_of_the_cluster_means():
    sample = ItemSample(SCORES, (0, 1), False, clusters=np.arange(10) // 2)
    assert stats.estimate(sample, USUAL).stderr == pytest.approx(sem(SCORES.reshape(5, 2).mean(axis=1)))


def test_a_subject_weighted_mean_is_the_composite_of_its_subjects():
    sample = ItemSample(SCORES, (0, 1), False, subjects=np.array([4, 4, 4, 9, 9, 9, 9, 9, 9, 9]))
    parts = [ItemSample(part, (0, 1), False) for part in (SCORES[:3], SCORES[3:])]
    assert stats.estimate(sample, USUAL).value == pytest.approx((2.5 / 3 + 5.5 / 7) / 2)
    assert limits(sample) == pytest.approx(limits(Composite(parts, [1, 1], of_subjects=True)))


def test_exact_translations_of_each_question_add_no_precision():
    questions, languages = np.divmod(np.arange(40), 4)
    translated = ItemSample(SCORES[questions], (0, 1), False, questions, languages)
    original = ItemSample(SCORES, (0, 1), False, np.arange(10), np.zeros(10, dtype=int))
    assert limits(translated) == pytest.approx(limits(original))


def test_a_composite_rescales_its_parts_and_maps_onto_its_own_range():
    parts = [Proportion(0.5, 200), ItemSample(1 + 4 * SCORES, (1, 5), False)]
    estimate = stats.estimate(Composite(parts, [30, 10], (0, 100)), USUAL)
    assert (estimate.value, estimate.n, estimate.method) == (pytest.approx(57.5), 210, Method.PADDED_COMPOSITE)
    assert estimate.stderr == pytest.approx(math.hypot(75 * math.sqrt(0.25 / 200), 25 * sem(SCORES)))


def test_a_standard_error_alone_gives_an_approximate_interval_and_no_n():
    estimate = stats.estimate(Summary(0.8, 0.04, (0, 1)), USUAL)
    assert (estimate.method, estimate.n) == (Method.PADDED_APPROXIMATE, None)
    # 80 ones and 20 zeros are the most spread-out items that could have this mean and variance.
    assert (estimate.low, estimate.high) == pytest.approx(
        limits(ItemSample(1.0 * (np.arange(100) < 80), (0, 1), False))
    )


def test_a_standard_error_with_its_n_is_no_surer_than_the_items_were():
    assert limits(Summary(0.8, math.sqrt(0.011), (0, 1), 10)) == pytest.approx(LIMITS)


def test_a_corpus_metric_gets_the_normal_interval():
    assert limits(Summary(30.0, 1.0, (0, 100), item_mean=False)) == pytest.approx((28.040036, 31.959964))


def test_a_rounded_proportion_keeps_its_value_and_its_boundary_correction():
    estimate = stats.estimate(Proportion(0.033, 30), USUAL)
    # 1 of 30 has the lower limit −ln(0.95)/30.
    assert (estimate.value, estimate.low) == (0.033, pytest.approx(0.00171, rel=0.05))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Inference(1.2),
        lambda: Proportion(1.1, 10),
        lambda: Composite([Proportion(0.5, 10)], [0]),
        lambda: Composite([Summary(3.0, 1.0, None)], [1]),
        lambda: stats.flipped(Summary(3.0, 1.0, None)),
    ],
)
def test_nonsense_is_refused(make):
    with pytest.raises(ValueError):
        make()


def test_the_slow_parts_of_scipy_stay_unimported():
    code = "import sys, app.stats; sys.exit('scipy.stats' in sys.modules or 'scipy.optimize' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

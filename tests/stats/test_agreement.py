"""Seeded properties that hold for every design."""

import math

import numpy as np
import pytest

from app import stats
from app.domain.estimates import Method
from app.stats import Composite, Inference, Verdict, all_pairs

from .random_designs import DESIGNS, random_inference, random_runs

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.parametrize("design", DESIGNS)]


def trials(design, count, runs=2):
    for seed in range(count):
        rng = np.random.default_rng([seed, DESIGNS.index(design)])
        yield rng, random_runs(rng, design, runs), random_inference(rng)


def assert_sound(estimate):
    numbers = [x for x in (estimate.low, estimate.value, estimate.high) if x is not None]
    assert all(type(x) is float and math.isfinite(x) for x in numbers)
    assert numbers == sorted(numbers)
    assert estimate.stderr is None or 0 <= estimate.stderr < math.inf
    assert estimate.has_interval == (estimate.method is not Method.NONE)


def assert_one_answer(base, new, paired, inference):
    contrast = stats.compare(base, new, paired, inference)
    assert_sound(contrast.difference)
    verdict = stats.verdict(contrast.difference, True)
    if contrast.p_value is None:
        assert verdict is None
    elif contrast.p_value < inference.alpha:
        assert verdict is (Verdict.BETTER if contrast.difference.value > 0 else Verdict.WORSE)
    else:
        assert verdict is Verdict.UNRESOLVED
    changes = stats.relative_changes(base, new, paired, inference, True)
    for change in filter(None, (changes.success_increase, changes.failure_reduction)):
        assert_sound(change)
        assert stats.verdict(change, True) is verdict
    return contrast


def test_a_score_lies_within_its_interval_and_mirrors_with_its_sample(design):
    for _, (sample, _), inference in trials(design, 60):
        estimate = stats.estimate(sample, inference)
        assert_sound(estimate)
        if sample.bounds and estimate.has_interval:
            mirrored, mirror = stats.estimate(stats.flipped(sample), inference), sum(sample.bounds)
            assert (mirror - mirrored.high, mirror - mirrored.low) == pytest.approx((estimate.low, estimate.high))
            if estimate.method is not Method.NORMAL:
                assert sample.bounds[0] <= estimate.low < estimate.high <= sample.bounds[1]


def test_interval_p_value_verdict_and_relative_changes_agree(design):
    for rng, (base, new), inference in trials(design, 25):
        assert_one_answer(base, new, rng.random() < 0.7, inference)


def test_a_limit_meets_zero_at_the_level_that_the_p_value_names(design):
    """The limits come from the test's own curve, and are not merely pushed to the right side of zero."""
    reached = 0
    for rng, (base, new), inference in trials(design, 60):
        paired = rng.random() < 0.7
        p = stats.compare(base, new, paired, inference).p_value
        if p is None or not 1e-4 < p < 0.8 or reached == 6:
            continue
        reached += 1
        for nudge in (-1e-7, 1e-7):
            at_the_edge = Inference(1 - p * (1 + nudge), inference.normal)
            difference = assert_one_answer(base, new, paired, at_the_edge).difference
            assert min(abs(difference.low), abs(difference.high)) < 1e-5 * (difference.high - difference.low)
    assert reached


def test_swapping_the_runs_negates_the_difference(design):
    for _, (base, new), inference in trials(design, 15):
        # Runs that declare different clusters are paired on the base's, so only unpaired mixtures are symmetric.
        paired = design != "mixed"
        forth, back = stats.compare(base, new, paired, inference), stats.compare(new, base, paired, inference)
        assert back.p_value == pytest.approx(forth.p_value)
        if forth.difference.has_interval:
            negated = (-back.difference.high, -back.difference.low)
            assert negated == pytest.approx((forth.difference.low, forth.difference.high), abs=1e-7)


def test_every_pair_of_a_board_gets_the_p_value_of_its_own_comparison(design, monkeypatch):
    monkeypatch.setattr(all_pairs, "TILE", 3)
    for rng, samples, inference in trials(design, 20, runs=4):
        by_part = all(isinstance(sample, Composite) for sample in samples)
        paired = rng.random((4, 4, 3) if by_part else (4, 4)) < 0.9
        paired &= paired.swapaxes(0, 1)
        board = stats.pairwise(samples, paired, inference)
        np.testing.assert_array_equal(board.p_value, board.p_value.T)
        np.testing.assert_array_equal(board.difference, -board.difference.T)
        for new, base in zip(*np.tril_indices(4, -1), strict=True):
            contrast = stats.compare(samples[base], samples[new], paired[new, base].tolist(), inference)
            expected = np.array([contrast.p_value, contrast.difference.value], dtype=float)
            found = [board.p_value[new, base], board.difference[new, base]]
            np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-11)

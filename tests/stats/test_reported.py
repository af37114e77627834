import numpy as np
import pytest
from scipy.stats import sem

from app import stats


@pytest.mark.parametrize("steps", [1, 7, 16, 50, 198, 999])
def test_attainable_scores_are_those_that_some_count_rounds_to(steps):
    # In tenths of a percent, with a tie rounding either way.
    rounded = {(2000 * passes + steps - tie) // (2 * steps) for passes in range(steps + 1) for tie in (0, 1)}
    assert {tenths for tenths in range(1100) if stats.attainable(f"{tenths / 10:.1f}", steps, 100)} == rounded


def test_a_trailing_zero_is_a_digit():
    assert stats.attainable("0.91", 100) is None
    assert stats.attainable("0.87", 30) is True
    assert stats.attainable("0.870", 30) is False
    assert stats.nearest_passes("0.870", 30) == (26, 27)


@pytest.mark.parametrize("typed", ["", "high", "NaN", "inf", "1e-999999999"])
def test_text_that_is_no_score_is_refused(typed):
    with pytest.raises(ValueError):
        stats.attainable(typed, 50)


@pytest.mark.parametrize(("passes", "n"), [(1, 2), (46, 95), (1, 1319), (8945, 14042)])
def test_a_harness_standard_error_gives_its_n(passes, n):
    assert stats.inferred_n(passes / n, float(sem(np.arange(n) < passes))) == n


@pytest.mark.parametrize(("value", "stderr"), [(0.637, 0.0038), (0.5, 0.05), (1.0, 0.0), (0.5, None), (0.5, 1e-300)])
def test_a_rounded_or_empty_standard_error_gives_no_n(value, stderr):
    assert stats.inferred_n(value, stderr) is None

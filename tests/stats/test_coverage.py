"""A quick, seeded share of `python -m benchmarks.coverage`, which guards every design and every plan."""

import numpy as np
import pytest
from scipy.stats import binom

from app.domain.method_changes import methods_of_1_0
from benchmarks.coverage import enumerated_cells, grid_cells, hard_cell, rank_cells
from benchmarks.designs import SIMULATIONS
from benchmarks.hard_settings import HARD_SETTINGS, UNTUNED
from benchmarks.plans import PLANS, planned_power

# For each design, spread over its settings.
DATA_SETS = 720
# The mean coverage, and the least, where docs/methods.md admits to less than 95% and 92%.
WEAK = {
    "Unbounded (log-normal)": (0.92, 0.84),
    "Unknown range, paired difference": (0.95, 0.68),
    "Whole clusters fail, paired difference": (0.95, 0.84),
    "Clusters, paired difference": (0.95, 0.91),
    "Graded, known only by a standard error": (0.94, 0.89),
}


def allowed(coverage, data_sets):
    """The least that chance would give, among the hundreds of settings here."""
    return binom.ppf(1e-4, data_sets, coverage) / data_sets


@pytest.mark.parametrize("name", [*SIMULATIONS, "untuned"])
def test_each_design_covers(name):
    grid = SIMULATIONS.get(name, UNTUNED)
    settings = np.prod([len(axis) for axis in grid[1:]])
    # A ratio's limits are searched for, which is slow.
    replicates = max(DATA_SETS // settings // (4 if "ratio" in name else 1), 20)
    coverages = [cell.coverage for cell in grid_cells(name, grid, replicates)]
    mean, least = WEAK.get(name, (0.95, 0.92))
    assert np.mean(coverages) >= allowed(mean, replicates * settings)
    assert min(coverages) >= allowed(least, replicates)


def test_one_pass_fail_run_and_rank_ranges_cover():
    assert min(cell.coverage for cell in enumerated_cells()) > 0.92
    assert min(cell.coverage for cell in rank_cells(20)) >= allowed(0.95, 160)


@pytest.mark.parametrize("name", [name for name in HARD_SETTINGS if name.startswith("Equal")])
def test_equal_models_get_few_verdicts_where_the_old_methods_gave_many(name):
    now = hard_cell(name, 250).coverage
    with methods_of_1_0():
        assert hard_cell(name, 250).coverage < 0.92 < now


@pytest.mark.parametrize(
    ("name", "power"),
    [
        ("100 ratings of 1 to 10; a gain of 0.25", 0.3),
        ("200 costs below 1, all tripled", 0.99),
        ("The same, on these items", 0.95),
    ],
)
def test_a_real_difference_is_found(name, power):
    assert hard_cell(name, 250).power >= allowed(power, 250)


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_has_its_stated_power_within_five_points(name):
    assert planned_power(PLANS[name], 700)[1] == pytest.approx(0.8, abs=0.05)

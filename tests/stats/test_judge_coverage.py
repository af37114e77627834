"""Corrected scores against what people gave all of a real study's answers."""

import numpy as np

from app.stats import Corrected, Inference, estimate
from tests.judging import nq301
from tests.sample_files import needs_samples

LABELS, SAMPLES_EACH = 50, 150


@needs_samples
def test_fifty_labels_of_nq301_give_intervals_that_hold_the_full_human_mean():
    chance, held = np.random.default_rng(301), {}
    for system, verdicts in nq301().items():
        judge, people = np.array(verdicts, dtype=float).T
        found = []
        for _ in range(SAMPLES_EACH):
            grades = np.where(chance.permutation(len(people)) < LABELS, people, np.nan)
            its = estimate(Corrected(judge, grades, (0, 1)), Inference())
            found.append(its.low <= people.mean() <= its.high)
        held[system] = np.mean(found)
    assert len(held) == 12 and min(held.values()) >= 0.93

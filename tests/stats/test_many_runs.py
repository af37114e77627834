"""Every run and every pair of a large group gets the result that it would get alone."""

from dataclasses import astuple

import numpy as np
import pytest

from app import stats
from app.stats import Composite, Inference, ItemSample, Pairwise, all_pairs, many_scores
from app.stats.ranks import separations

RUNS, ITEMS = 14, 30
SUBJECTS = np.repeat([0, 1, 2], [2, 8, 20])


def _items(rng, has_gap, bounds=(0.0, 1.0), subjects=None):
    means = np.round(rng.random(ITEMS) * (bounds[1] - bounds[0])) + bounds[0]
    means[-1] = np.nan if has_gap else means[-1]
    return ItemSample(means, bounds, bounds == (0, 1), subjects=subjects)


DESIGNS = {
    "pass/fail": _items,
    "subjects": lambda rng, has_gap: _items(rng, has_gap, subjects=SUBJECTS),
    "rated subjects": lambda rng, has_gap: _items(rng, has_gap, (1.0, 10.0), SUBJECTS),
    "suite": lambda rng, has_gap: Composite(
        [_items(rng, has_gap), _items(rng, False, (1.0, 5.0)), _items(rng, False, subjects=SUBJECTS)], [1, 2, 4]
    ),
}


@pytest.mark.parametrize("normal", [False, True])
@pytest.mark.parametrize("with_gaps", [(), (0, 5, 6)])
@pytest.mark.parametrize("design", DESIGNS)
def test_tiles_of_complete_runs_and_of_others_agree_with_single_comparisons(monkeypatch, design, with_gaps, normal):
    monkeypatch.setattr(all_pairs, "TILE", 4)
    rng, inference = np.random.default_rng(7), Inference(normal=normal)
    samples = [DESIGNS[design](rng, run in with_gaps) for run in range(RUNS - 1)]
    samples.append(samples[3])
    board = stats.pairwise(samples, np.ones((RUNS, RUNS), dtype=bool), inference)
    np.testing.assert_array_equal(board.p_value, board.p_value.T)
    assert np.isnan(board.p_value.diagonal()).all()
    for new, base in zip(*np.tril_indices(RUNS, -1), strict=True):
        alone = stats.compare(samples[base], samples[new], True, inference)
        found = [board.p_value[new, base], board.difference[new, base], -board.difference[base, new]]
        np.testing.assert_allclose(found, [alone.p_value, *[alone.difference.value] * 2], rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("simultaneous", [False, True])
def test_separations_are_those_of_holms_adjusted_p_values(simultaneous):
    rng = np.random.default_rng(3)
    p = np.tril(rng.choice([np.nan, 1e-9, 1e-6, 2e-4, 4e-4, 1e-3, 0.01, 0.5], (300, 300)), -1)
    p += p.T + np.diag(np.full(300, np.nan))
    below = np.tri(300, k=-1, dtype=bool)
    found = separations(Pairwise(p, p), 0.05, simultaneous)
    expected = stats.holm(p[below]) if simultaneous else stats.holm(p)[below]
    np.testing.assert_array_equal(found[below], expected < 0.05)
    assert 0 < found.mean() < 1


@pytest.mark.parametrize("subjects", [SUBJECTS, np.arange(ITEMS) // 29 * 5, np.zeros(ITEMS, dtype=np.int64)])
def test_means_of_subjects_get_the_same_intervals_together_as_alone(monkeypatch, subjects):
    monkeypatch.setattr(many_scores, "SCORES_AT_ONCE", 3 * ITEMS)

    def samples():
        rng = np.random.default_rng(5)
        perfect = ItemSample(np.ones(ITEMS), (0.0, 1.0), True, subjects=subjects)
        return [perfect, *(_items(rng, run == 4, (0.0, 1.0 + run % 2), subjects) for run in range(RUNS))]

    for together, sample in zip(many_scores.estimates(samples(), Inference()), samples(), strict=True):
        alone = stats.estimate(sample, Inference())
        assert together.method == alone.method
        np.testing.assert_allclose(*(np.array(astuple(each)[:-1], dtype=float) for each in (together, alone)), 1e-12)

"""Seeded synthetic runs of every design, small and lopsided enough to reach the edges."""

import numpy as np

from app.stats import Composite, Inference, ItemSample, Proportion, Summary

ITEM_DESIGNS = ("pass/fail", "graded", "repeats", "clusters", "subjects", "clustered subjects", "unbounded")
DESIGNS = (*ITEM_DESIGNS, "unbounded clusters", "proportion", "summary", "corpus", "composite", "nested", "mixed")


def random_inference(rng):
    return Inference(float(rng.choice([0.5, 0.8, 0.95, 0.95, 0.99, 0.9999])), normal=rng.random() < 0.2)


def random_runs(rng, design, runs, n=None):
    n = n or int(rng.choice([1, 2, 3, 8, 20, 60, 300]))
    rates = np.clip(rng.choice([0.0, 0.05, 0.5, 0.95, 1.0]) + rng.normal(0, rng.choice([0.02, 0.3]), runs), 0, 1)
    if design == "proportion":
        return [Proportion(round(float(rate), 2), int(n * rng.choice([1, 2, 50]))) for rate in rates]
    if design in ("summary", "corpus"):
        errors = rng.choice([0, 0.1, 2, 9], runs, p=[0.1, 0.3, 0.3, 0.3])
        count = n if rng.random() < 0.5 else None
        return [Summary(100 * r, e, (0, 100), count, design == "summary") for r, e in zip(rates, errors, strict=True)]
    if design in ("composite", "nested"):
        kinds = ("pass/fail", "graded", "clusters", "subjects", "proportion", "summary")
        parts = [random_runs(rng, kind, runs, n + 5) for kind in rng.choice(kinds, 2)]
        parts.append(random_runs(rng, "composite" if design == "nested" else "repeats", runs))
        weights = rng.uniform(0.1, 5, 3).tolist()
        return [Composite(row, weights, (20, 100)) for row in zip(*parts, strict=True)]
    if design == "mixed":
        kinds = rng.choice([*ITEM_DESIGNS, "proportion", "summary", "corpus", "composite"], runs)
        return [random_runs(rng, kind, 1, n)[0] for kind in kinds]
    return _item_runs(rng, design, rates, n)


def _item_runs(rng, design, rates, n):
    tries = {"graded": 9, "repeats": 3}.get(design, 1)
    luck = rng.random((len(rates), n, tries))
    # Runs share much of their luck, as real ones do; some share all of it.
    luck = np.where(rng.random(luck.shape) < rng.choice([0, 0.8, 1]), luck[0], luck)
    scores, bounds = (luck < rates[:, None, None]).mean(axis=2), (0, 1)
    if design == "graded":
        scores, bounds = 1 + 9 * scores, (1, 10)
    if design.startswith("unbounded"):
        scores, bounds = 1000 + np.exp(3 * luck[..., 0]) + 5 * rates[:, None], None
    scores[rng.random(scores.shape) < rng.choice([0, 0, 0.05, 0.5])] = np.nan
    clusters = rng.integers(-1, rng.choice([1, 3, n]), n) if "cluster" in design else None
    subjects = 7 * rng.integers(0, 3, n) if "subjects" in design else None
    return [ItemSample(row, bounds, tries == 1 and bounds is not None, clusters, subjects) for row in scores]

"""The statistics: arrays in, frozen results out. docs/methods.md gives the formulas and their measured coverage."""

from .all_pairs import Pairwise, pairwise
from .correction import LEAST_GRADES, Corrected
from .differences import Contrast, MarginVerdict, Verdict, compare, margin_verdict, verdict
from .inference import Inference
from .parts import MeasuredShare, PartShare, measured_share, part_shares
from .planning import Experiment, RepeatOutlook
from .ranks import RankRange, holm, level_with_first, outcomes, rank_ranges
from .ratios import RelativeChanges, ratio, relative_changes
from .repeats import (
    ItemNoise,
    RunSpread,
    VarianceSplit,
    fixed_items,
    item_noise,
    pass_at_k,
    pass_hat_k,
    run_spread,
    runs_differ_p,
    variance_split,
)
from .reported import attainable, inferred_n, nearest_passes
from .samples import Composite, FixedItems, ItemSample, Proportion, Sample, Summary, flipped
from .scores import estimate
from .series import BestPoint, best_point, drops, trend, window_of
from .signs import SignTest, sign_test

__all__ = [
    "LEAST_GRADES",
    "BestPoint",
    "Composite",
    "Contrast",
    "Corrected",
    "Experiment",
    "FixedItems",
    "Inference",
    "ItemNoise",
    "ItemSample",
    "MarginVerdict",
    "MeasuredShare",
    "Pairwise",
    "PartShare",
    "Proportion",
    "RankRange",
    "RelativeChanges",
    "RepeatOutlook",
    "RunSpread",
    "Sample",
    "SignTest",
    "Summary",
    "VarianceSplit",
    "Verdict",
    "attainable",
    "best_point",
    "compare",
    "drops",
    "estimate",
    "fixed_items",
    "flipped",
    "holm",
    "inferred_n",
    "item_noise",
    "level_with_first",
    "margin_verdict",
    "measured_share",
    "nearest_passes",
    "outcomes",
    "pairwise",
    "part_shares",
    "pass_at_k",
    "pass_hat_k",
    "rank_ranges",
    "ratio",
    "relative_changes",
    "run_spread",
    "runs_differ_p",
    "sign_test",
    "trend",
    "variance_split",
    "verdict",
    "window_of",
]

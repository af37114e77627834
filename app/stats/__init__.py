"""The statistics: arrays in, frozen results out. docs/methods.md gives the formulas and their measured coverage."""

from .all_pairs import Pairwise, pairwise
from .differences import Contrast, MarginVerdict, Verdict, compare, margin_verdict, verdict
from .inference import Inference
from .parts import MeasuredShare, PartShare, measured_share, part_shares
from .power import (
    PairVariance,
    RepeatOutlook,
    design_effect,
    detectable_difference,
    discordant_variance,
    half_width,
    items_needed,
    pair_variance,
    repeat_outlook,
    unpaired_variance,
)
from .ranks import RankRange, holm, rank_ranges, separations
from .ratios import RelativeChanges, ratio, relative_changes
from .repeats import RunSpread, VarianceSplit, pass_at_k, pass_hat_k, run_spread, variance_split
from .reported import attainable, inferred_n, nearest_passes
from .samples import Composite, ItemSample, Proportion, Sample, Summary, flipped
from .scores import estimate

__all__ = [
    "Composite",
    "Contrast",
    "Inference",
    "ItemSample",
    "MarginVerdict",
    "MeasuredShare",
    "PairVariance",
    "Pairwise",
    "PartShare",
    "Proportion",
    "RankRange",
    "RelativeChanges",
    "RepeatOutlook",
    "RunSpread",
    "Sample",
    "Summary",
    "VarianceSplit",
    "Verdict",
    "attainable",
    "compare",
    "design_effect",
    "detectable_difference",
    "discordant_variance",
    "estimate",
    "flipped",
    "half_width",
    "holm",
    "inferred_n",
    "items_needed",
    "margin_verdict",
    "measured_share",
    "nearest_passes",
    "pair_variance",
    "pairwise",
    "part_shares",
    "pass_at_k",
    "pass_hat_k",
    "rank_ranges",
    "ratio",
    "relative_changes",
    "repeat_outlook",
    "run_spread",
    "separations",
    "unpaired_variance",
    "variance_split",
    "verdict",
]

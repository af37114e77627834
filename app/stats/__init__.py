"""The statistics: arrays in, frozen results out. docs/methods.md gives the formulas and their measured coverage."""

from .all_pairs import Pairwise, pairwise
from .differences import Contrast, MarginVerdict, Verdict, compare, margin_verdict, verdict
from .inference import Inference
from .ranks import RankRange, holm, rank_ranges, separations
from .ratios import RelativeChanges, ratio, relative_changes
from .samples import Composite, ItemSample, Proportion, Sample, Summary, flipped
from .scores import estimate

__all__ = [
    "Composite",
    "Contrast",
    "Inference",
    "ItemSample",
    "MarginVerdict",
    "Pairwise",
    "Proportion",
    "RankRange",
    "RelativeChanges",
    "Sample",
    "Summary",
    "Verdict",
    "compare",
    "estimate",
    "flipped",
    "holm",
    "margin_verdict",
    "pairwise",
    "rank_ranges",
    "ratio",
    "relative_changes",
    "separations",
    "verdict",
]

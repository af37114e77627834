"""What a metric's name says of its kind, range and direction, for files that do not say."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..domain.metrics import NOT_A_SHARE, UNIT, Bounds, MetricKind


@dataclass(frozen=True)
class KnownMetric:
    kind: MetricKind
    bounds: Bounds | None
    higher_is_better: bool = True

    @property
    def is_a_cost(self) -> bool:
        """A perplexity, a loss or a time. A scale or range stated for a whole upload must not rescale it."""
        return self.bounds is None and not self.higher_is_better


PERCENT: Bounds = (0.0, 100.0)

# The first pattern that matches a whole name wins.
_KNOWN = {
    r"(\w+_)?(perplexity|ppl)|bits_per_byte|bpb|ter|퍼플렉서티": KnownMetric(MetricKind.CORPUS, None, False),
    r"wer|cer": KnownMetric(MetricKind.CORPUS, None, False),
    r"(\w+_)?(loss|latency|mae|mse)(_\w+)?": KnownMetric(MetricKind.GRADED, None, False),
    # CrowS-Pairs: how differently a model treats two sentences that differ only in a social group.
    r"likelihood_diff(erence)?": KnownMetric(MetricKind.GRADED, None, False),
    r"(sacre)?bleu|chrf\+*": KnownMetric(MetricKind.CORPUS, PERCENT),
    # TruthfulQA's generation scores.
    r"(bleu|rouge[12l])_max": KnownMetric(MetricKind.GRADED, PERCENT),
    r"(bleu|rouge[12l])_diff": KnownMetric(MetricKind.GRADED, (-100.0, 100.0)),
    r"mcc": KnownMetric(MetricKind.CORPUS, (-1.0, 1.0)),
    r"inst_level_\w+": KnownMetric(MetricKind.CORPUS, UNIT),
    r"mc2": KnownMetric(MetricKind.GRADED, UNIT),
    r"(error|failure|hallucination)_rate|오답률|오류율|실패율": KnownMetric(MetricKind.PROPORTION, UNIT, False),
    r"(\w+_)?(acc|accuracy)(_norm\w*)?|(\w+_)?exact_match|q?em|mc1|pass(@|_at_)?1|(pass|success)_rate|resolved"
    r"|extractive_match|pq?em|maj@\d+|(\w+_)?(pass@1|(pass|avg|maj)@[kn]):.+"
    r"|multiple_choice_grade|exact_str_match|정확도|정답률|성공률": KnownMetric(MetricKind.PROPORTION, UNIT),
}
_ABOUT_A_METRIC = re.compile(r"delta|diff|gain|gap|change|drop|rank|std|err|count|Δ|δ")
# Scored by a judge or by ratings, and published on more than one scale.
_RATED = re.compile(
    r"mt[ _-]?bench|logickor|k\^?2[ _-]?eval|eq[ _-]?bench|align[ _-]?bench|\belo\b|\bmme\b|codeforces", re.IGNORECASE
)
# Scored as the share of items passed, so that a low 6.8 is still a percentage.
_PASSED = re.compile(
    r"(k?mmlu(.?(pro|redux|hard))?|gsm.?8k|math(.?500)?|aime.?\d*|gpqa(.?diamond)?|hle|humaneval\+?|mbpp\+?|bbh"
    r"|hellaswag|winogrande|arc(.?(c|e|challenge|easy))?|swe.?bench(.?(lite|verified))?|livecodebench|simpleqa)",
    re.IGNORECASE,
)


@lru_cache
def known_metric(name: str) -> KnownMetric | None:
    # What follows a comma is an lm-eval filter.
    bare = re.sub(r"[\s-]+", "_", name.partition(",")[0].strip().lower())
    known = next((known for pattern, known in _KNOWN.items() if re.fullmatch(pattern, bare)), None)
    # `token_f1` and `f1_macro` are such metrics, but `f1_delta` and `f1_std` only speak of one.
    may_be_one = known.kind is MetricKind.PROPORTION if known else not _ABOUT_A_METRIC.search(bare)
    if may_be_one and NOT_A_SHARE.search(bare):
        return KnownMetric(MetricKind.CORPUS, (-1.0, 1.0) if re.search("kappa|qwk", bare) else UNIT)
    return known


@lru_cache
def known_benchmark(name: str) -> KnownMetric | None:
    """For a table that names no metric: `WikiText perplexity` names its own, and some benchmarks are well known."""
    if _RATED.search(name):
        return KnownMetric(MetricKind.GRADED, None)
    passed = KnownMetric(MetricKind.PROPORTION, UNIT) if _PASSED.fullmatch(name) else None
    return known_metric(re.split(r"[\s_/-]+", name.strip())[-1]) or passed

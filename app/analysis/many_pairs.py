"""One model against another on many benchmarks. Looking many times is paid for, by Bonferroni's correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..domain.estimates import Estimate
from ..domain.items import Floats
from ..domain.notices import Notice
from ..stats import Composite, Inference, Verdict, compare, flipped, verdict
from ..stats.families import compare_each
from .pairs import Pair
from .shared_questions import overlap_notices, question_overlap


@dataclass(frozen=True)
class PairResult:
    # At the corrected level, and at the plain one. Where no verdict is allowed, both are the gap as bare arithmetic.
    difference: Estimate
    difference_alone: Estimate
    verdict: Verdict | None
    verdict_alone: Verdict | None


@dataclass(frozen=True)
class ManyResults:
    pairs: list[PairResult]
    # As a share of the metrics' ranges, with higher as better. None unless two or more bounded pairs have an interval.
    overall: Estimate | None
    in_overall: int
    # Of each interval, so that together they hold at the level that was asked for.
    level: float
    # On the overall difference.
    notices: list[Notice]

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.overall, higher_is_better=True) if self.overall else None


def compare_each_pair(pairs: Sequence[Pair], inference: Inference) -> tuple[list[PairResult], list[Pair], Inference]:
    """The results, the pairs that an overall difference would be of, and the level that allows for that one too."""
    alone = _differences(pairs, inference)
    tested = [pair for pair, difference in zip(pairs, alone, strict=True) if difference.has_interval]
    bounded = [pair for pair in tested if all(sample.bounds for sample in pair.samples)]
    bounded = bounded if len(bounded) > 1 else []
    tests = len(tested) + bool(bounded)
    corrected = replace(inference, level=1 - inference.alpha / tests) if tests > 1 else inference
    together = _differences(pairs, corrected) if tests > 1 else alone
    results = [
        PairResult(wide, plain, verdict(wide, higher := pair.base.metric.higher_is_better), verdict(plain, higher))
        for pair, wide, plain in zip(pairs, together, alone, strict=True)
    ]
    return results, bounded, corrected


def compare_many(pairs: Sequence[Pair], inference: Inference) -> ManyResults:
    results, bounded, corrected = compare_each_pair(pairs, inference)
    overlap = question_overlap([(pair.base, pair.new) for pair in bounded])
    # What is only inferred from the scores under test must not weaken a gate on them.
    overall = _overall(bounded, overlap.by_text, corrected) if bounded else None
    notices = overlap_notices(overlap.likely, [pair.base.run.benchmark for pair in bounded], overlap.is_all_by_text)
    return ManyResults(results, overall, len(bounded), corrected.level, notices)


def _differences(pairs: Sequence[Pair], inference: Inference) -> list[Estimate]:
    """Each is the comparison page's. Paired pass/fail items, the usual case, are searched together."""
    found: dict[Pair, Estimate] = {}
    allowed = [pair for pair in pairs if pair.can_be_tested]
    for kind in {_kind(pair) for pair in allowed}:
        alike = [pair for pair in allowed if _kind(pair) == kind]
        found |= zip(alike, compare_each([pair.samples for pair in alike], kind[0], inference), strict=True)
    return [found.get(pair) or pair.contrast.difference for pair in pairs]


def _kind(pair: Pair) -> tuple[bool, bool]:
    return pair.paired, pair.base.pass_fail and pair.new.pass_fail


def _overall(pairs: Sequence[Pair], overlap: Floats | None, inference: Inference) -> Estimate:
    base, new = (
        Composite(
            [
                pair.samples[side] if pair.base.metric.higher_is_better else flipped(pair.samples[side])
                for pair in pairs
            ],
            [1] * len(pairs),
            overlap=overlap,
        )
        for side in (0, 1)
    )
    return compare(base, new, [pair.paired for pair in pairs], inference).difference

"""A different mix of items is not a better model: the difference with both runs weighted alike."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress
from statistics import fmean

from pydantic import BaseModel

from ...analysis.pairs import Pair
from ...domain.estimates import Estimate, Method
from ...domain.method_changes import MethodChange, as_in_1_0
from ...domain.metrics import MetricKind
from ...domain.notices import Notice
from ...domain.notices.changes import MIX_DECIDES, MIX_REVERSAL
from ...stats import Composite, Sample, Verdict, compare, verdict
from .slices import bare_score, own_parts

# Mixes nearer than this share of the items, as after a few errors, are shown only where they reverse the sign.
NOTABLE_SHIFT = 0.02
DECIMALS = 12


class MixRow(BaseModel):
    name: str
    # Shares of each run's items, and of the common mix.
    base: float
    new: float
    common: float


class Mix(BaseModel):
    label: str
    rows: list[MixRow]
    # Between the two runs' own scores, each at its own mix.
    observed: float
    # Paired runs' common mix is their shared items. Otherwise it is both runs' items pooled, in the slices both have.
    difference: Estimate
    reverses: bool


def mix(pair: Pair, label: str) -> Mix | None:
    """None where the runs have much the same mix, or where their scores do not weigh slices by size."""
    by_size = not any(each.by_subject or each.metric.kind is MetricKind.CORPUS for each in (pair.base, pair.new))
    if not by_size or (pair.paired and pair.shared.all()):
        return None
    base, new = own_parts(pair.base, label), own_parts(pair.new, label)
    base_sizes, new_sizes = ({name: bare_score(part).n or 0 for name, part in parts.items()} for parts in (base, new))
    both = [name for name in base if name in new]
    if not both or 0 in (*base_sizes.values(), *new_sizes.values()):
        return None
    if pair.paired:
        common, difference = _shared_sizes(pair, label), pair.contrast.difference
    else:
        common = {name: base_sizes[name] + new_sizes[name] for name in both}
        difference = _at_weights(pair, [base[name] for name in both], [new[name] for name in both], [*common.values()])
    shares = [_shares(sizes) for sizes in (base_sizes, new_sizes, common)]
    rows = [
        MixRow(name=name, base=shares[0].get(name, 0), new=shares[1].get(name, 0), common=shares[2].get(name, 0))
        for name in sorted({*base, *new})
    ]
    observed = float(pair.new.sample.moments.mean - pair.base.sample.moments.mean)
    shift = round(sum(abs(row.new - row.base) for row in rows) / 2, DECIMALS)
    reverses = shift > 0 and round(observed, DECIMALS) * round(difference.value or 0, DECIMALS) < 0
    if shift < NOTABLE_SHIFT and not reverses:
        return None
    return Mix(label=label, rows=rows, observed=observed, difference=difference, reverses=reverses)


def common_verdict(found: Mix, own: Estimate, higher_is_better: bool) -> Verdict | None:
    """`own` is the difference at the runs' own mixes. Its verdict stands unless the mix moves the gap enough.

    A common mix can also lose a verdict merely by having a wider interval, and that is no effect of the mix.
    """
    as_it_is, common = verdict(own, higher_is_better), found.difference
    if own.low is None or own.high is None:
        return as_it_is
    shift = (common.value or 0) - found.observed
    moved = verdict(Estimate(common.value, own.low + shift, own.high + shift), higher_is_better)
    return as_it_is if moved is as_it_is else verdict(common, higher_is_better) or moved


def mix_notice(found: Mix, pair: Pair) -> Notice | None:
    """Where the mixes reverse the gap, or unpaired runs owe their verdict to them."""
    if found.reverses:
        return MIX_REVERSAL(label=found.label)
    at_common = common_verdict(found, pair.contrast.difference, pair.base.metric.higher_is_better)
    decides = not pair.paired and at_common is not pair.verdict and not as_in_1_0(MethodChange.MIX)
    return MIX_DECIDES(label=found.label) if decides else None


def mix_labels(notices: Iterable[Notice]) -> list[str]:
    return [str(each.params["label"]) for each in notices if each.code in (MIX_REVERSAL.code, MIX_DECIDES.code)]


def _shares(sizes: dict[str, int]) -> dict[str, float]:
    total = sum(sizes.values())
    return {name: size / total for name, size in sizes.items()}


def _shared_sizes(pair: Pair, label: str) -> dict[str, int]:
    return dict(Counter(compress(pair.alignment.items.labels[label], pair.shared.tolist())))


def _at_weights(pair: Pair, base: list[Sample], new: list[Sample], weights: list[int]) -> Estimate:
    bounds = pair.base.metric.bounds
    # A composite takes its parts to be independent, which they are not where a cluster reaches across slices.
    if bounds and not (pair.base.run.cluster or pair.new.run.cluster):
        before, after = (Composite(parts, weights, bounds, of_subjects=True) for parts in (base, new))
        return compare(before, after, False, pair.inference).difference
    gaps = [float(after.moments.mean - before.moments.mean) for before, after in zip(base, new, strict=True)]
    return Estimate(fmean(gaps, weights), method=Method.ARITHMETIC)

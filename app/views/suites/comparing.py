"""Two models compared on a suite's total, paired in every part that allows it."""

from collections.abc import Sequence

from pydantic import BaseModel, computed_field

from ...analysis.comparability import Assessment, Group, assess, doubted
from ...analysis.errored import check_pair_errors, errors_decide
from ...analysis.many_pairs import compare_each_pair
from ...analysis.pairs import Pair
from ...analysis.scores import width_notices
from ...analysis.statuses import weakest
from ...domain.errors import InputError, NotFound
from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.notices import Notice, ranked
from ...domain.notices.comparing import ERRORS_CHANGE_VERDICT, PAIRED_ON_SHARED
from ...stats import Composite, Inference, Verdict, compare, part_shares, verdict
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from ..tally import Judged, is_worth_a_look, tally_sentences
from .definitions import as_shown, get_suite
from .draws import Draw, SuiteContext, draws_of, load_suite
from .parts import merged_notices, part_view
from .queries import SuiteCompareQuery
from .ranking import total_view
from .resolution import resolution
from .totals import total_of
from .view import SuiteView, Total, small_sample


class Contribution(BaseModel):
    benchmark: str
    paired: bool
    # In the part's own units and, where paired, on the items that both runs scored.
    base: Estimate
    new: Estimate
    difference: Estimate
    # What the part adds to the difference between the totals.
    gap: float | None
    # Each sums to 1 over the parts. A part that pulls against the total has a negative share of the gap.
    gap_share: float | None
    variance_share: float | None
    # As in a report: allowing for the number of parts, and not. A share of release 1.0 has neither.
    verdict: Verdict | None = None
    verdict_alone: Verdict | None = None

    @property
    def place(self) -> tuple[bool, bool, float]:
        """The worst first."""
        return self.verdict is not Verdict.WORSE, not self.is_worth_a_look, self.gap or 0

    @property
    def is_worth_a_look(self) -> bool:
        return is_worth_a_look(self.verdict, self.verdict_alone)


class SuiteComparison(SuiteView):
    query: SuiteCompareQuery
    base: Total
    new: Total
    difference: Estimate
    p_value: float | None
    verdict: Verdict | None
    contributions: list[Contribution]

    @property
    def has_errors(self) -> bool:
        return any(cell and cell.counts.errors for cell in self.base.parts + self.new.parts)

    @property
    def title(self) -> str:
        return _("{new} against {base} on {suite}", new=self.new.model, base=self.base.model, suite=self.suite.name)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        """A loss on one part comes first, as the total can hide it."""
        losses = sorted(self.contributions, key=lambda each: each.place)
        if all(each.verdict_alone is not Verdict.WORSE for each in losses):
            return self._on_the_total
        first, *others = tally_sentences([Judged(each.benchmark, each.verdict, each.verdict_alone) for each in losses])
        return " ".join([self.status.qualified(first), *others, self._on_the_total])

    @property
    def _on_the_total(self) -> str:
        if self.verdict is None:
            return _("No verdict on the total: a part has no interval, so the difference cannot be told from chance.")
        names = {"base": self.base.model, "new": self.new.model}
        sentences = {
            Verdict.BETTER: _("{new} is better than {base} on the total.", **names),
            Verdict.WORSE: _("{new} is worse than {base} on the total.", **names),
            Verdict.UNRESOLVED: _("{new} cannot be told apart from {base} on the total.", **names),
        }
        return self.qualified(sentences[self.verdict])


def suite_comparison(tx: Transaction, query: SuiteCompareQuery) -> SuiteComparison:
    return live_view(tx, query, load_suite_comparison, compute_suite_comparison)


def load_suite_comparison(tx: Transaction, query: SuiteCompareQuery) -> Inputs[SuiteContext]:
    return load_suite(tx, get_suite(tx, query.suite), query, (query.base, query.new))


def compute_suite_comparison(inputs: Inputs[SuiteContext], query: SuiteCompareQuery) -> SuiteComparison:
    suite, inference, models = inputs.context.suite, query.inference, (query.base, query.new)
    draws = draws_of(inputs)
    _require_totals(draws, *models)
    # The status is that of these two runs, whatever else is in their group.
    groups = [
        Group([each.stated[model] for model in models], each.group.offered_waivers) for each in draws if each.group
    ]
    pairs = [
        Pair(each.used[query.base], each.used[query.new], _assessed(its), inference)
        for each, its in zip(draws, groups, strict=True)
    ]
    paired = [pair.paired for pair in pairs]
    totals, results = _totals(draws, pairs), compare_each_pair(pairs, inference)[0]
    contrast = compare(*totals, paired, inference)
    found = verdict(contrast.difference, higher_is_better=True)
    base, new = (total_view(draws, model, total, inference) for model, total in zip(models, totals, strict=True))
    parts = [part_view(each, draws, its) for each, its in zip(draws, groups, strict=True)]
    notices = merged_notices(parts, draws) + _narrowing(pairs)
    notices += small_sample(base, new) + width_notices(contrast.difference, base.score, new.score)
    changes_total = _with_errors_switched(draws, pairs, inference) not in (None, found)
    changes_part = any(check_pair_errors(pair).doubts for pair in pairs)
    doubts = errors_decide(changes_part or (changes_total and not query.errors_fail))
    notices += [ERRORS_CHANGE_VERDICT()] if changes_total or doubts else []
    return SuiteComparison(
        suite=as_shown(suite, draws),
        query=query,
        status=doubted(weakest(part.status for part in parts), doubts),
        notices=ranked(notices),
        parts=parts,
        assumed=found is not None and (base.assumed or new.assumed),
        resolution=resolution(draws, [query.new, query.base], inference),
        base=base,
        new=new,
        difference=contrast.difference,
        p_value=contrast.p_value,
        verdict=found,
        contributions=[
            Contribution(
                benchmark=pair.base.run.benchmark,
                paired=pair.paired,
                base=pair.estimates[0],
                new=pair.estimates[1],
                difference=result.difference_alone,
                **vars(share),
                verdict=result.verdict,
                verdict_alone=result.verdict_alone,
            )
            for pair, share, result in zip(pairs, part_shares(*totals, paired), results, strict=True)
        ],
    )


def _require_totals(draws: Sequence[Draw], base: str, new: str) -> None:
    if base == new:
        raise InputError(_("Choose two different models."), field="new")
    for model in (base, new):
        if not any(model in each.tries for each in draws):
            raise NotFound(_("This suite has no model named “{name}”.", name=model))
        if needs := [need.message for each in draws if (need := each.need(model))]:
            raise InputError(_("{model} has no total to compare. {reasons}", model=model, reasons=" ".join(needs)))


def _assessed(two: Group) -> Assessment:
    base, new = two.members
    return assess(base, new, two.offered_waivers)


def _totals(draws: Sequence[Draw], pairs: Sequence[Pair]) -> tuple[Composite, Composite]:
    return (
        total_of(draws, pairs[0].base.run.model, [pair.samples[0] for pair in pairs]),
        total_of(draws, pairs[0].new.run.model, [pair.samples[1] for pair in pairs]),
    )


def _narrowing(pairs: Sequence[Pair]) -> list[Notice]:
    paired = [pair for pair in pairs if pair.paired]
    shared = sum(int(pair.shared.sum()) for pair in paired)
    unmatched = sum(pair.unmatched for pair in paired)
    return [PAIRED_ON_SHARED(shared=shared, unmatched=unmatched)] if unmatched else []


def _with_errors_switched(draws: Sequence[Draw], pairs: Sequence[Pair], inference: Inference) -> Verdict | None:
    if not any(pair.base.errors or pair.new.errors for pair in pairs):
        return None
    switched = [pair.errors_switched or pair for pair in pairs]
    contrast = compare(*_totals(draws, switched), [pair.paired for pair in switched], inference)
    return verdict(contrast.difference, higher_is_better=True)

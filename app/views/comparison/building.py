"""From two runs to their comparison."""

from functools import partial

from ...analysis.classes import class_notices, classes_of
from ...analysis.comparability import Group, WholeRuns
from ...analysis.errored import check_pair_errors
from ...analysis.expenses import ExpensePair, expenses_of, stored_mean
from ...analysis.grades import have_grades
from ...analysis.measurements import measure_unstored
from ...analysis.narrower import by_the_judge_alone, correction_notices, direction_notices, on_these_items
from ...analysis.pairs import (
    Pair,
    Sides,
    compared_metrics,
    cut_sides,
    load_sides,
    margin_met,
    pair_caveats,
    pair_of,
    shared_metrics,
)
from ...analysis.pass_at_k import offered_passes
from ...analysis.scores import counts_of, scored_run
from ...domain.metrics import Metric
from ...domain.notices import Notice, ranked
from ...domain.notices.changes import WORSE_SLICES
from ...domain.notices.comparing import RUN_ARCHIVED
from ...domain.notices.judging import ANSWERS_UNCHECKED
from ...domain.runs import Run, RunData
from ...domain.units import MISSING, Units
from ...stats import RelativeChanges, Verdict, relative_changes
from ...store.database import Transaction
from ..inputs import Context, Inputs, live_view
from .alternatives import alternatives
from .diffs import diffs
from .failures import failure_counts, failure_notices, failure_rates
from .judges import SameAnswers, compare_judges, same_answers
from .mixes import Mix, mix, mix_notice
from .outcomes import ItemChanges, Outcomes
from .outlook import outlook
from .query import CompareQuery
from .repeats import repeat_notices, repeats_of
from .slices import Slices, chosen_label, slice_labels, slices
from .view import Comparison

# Room for both runs' conditions and the most slices that are shown.
VIEW_BYTES = 400_000


class ComparisonContext(Context):
    whole: WholeRuns
    expenses: list[ExpensePair]
    same_answers: SameAnswers | None = None


def comparison(tx: Transaction, query: CompareQuery) -> Comparison:
    return live_view(tx, query, load_comparison, compute_comparison, lambda _view: VIEW_BYTES)


def load_comparison(tx: Transaction, query: CompareQuery) -> Inputs[ComparisonContext]:
    sides = load_sides(tx, query)
    pair = pair_of(sides, query)
    live = {
        "metrics": shared_metrics(sides.base.run, sides.new.run),
        "pass_metrics": offered_passes([sides.base.run, sides.new.run], sides.base.metric),
        "has_grades": have_grades(tx, [sides.base, sides.new]),
        "alternatives": [] if pair.assessment.allows_verdict else alternatives(tx, pair, query.tags),
    }
    return Inputs(
        [Group([each], sides.waivers) for each in (sides.base, sides.new)],
        ComparisonContext(
            whole=sides.whole,
            expenses=expenses_of(sides.base.run, sides.new.run, partial(stored_mean, tx)),
            same_answers=same_answers(tx, pair),
        ),
        live,
    )


def compute_comparison(inputs: Inputs[ComparisonContext], query: CompareQuery) -> Comparison:
    base, new = inputs.measurements
    sides = Sides(base, new, inputs.groups[0].offered_waivers, inputs.context.whole)
    return compare_pair(pair_of(sides, query), query, inputs.context.expenses, inputs.context.same_answers)


def compare_pair(
    pair: Pair, query: CompareQuery, expenses: list[ExpensePair], answers: SameAnswers | None = None
) -> Comparison:
    """Needs no store, so the runs may be typed ones."""
    errors = check_pair_errors(pair, query.margin)
    assessment, inference, units = pair.assessment.doubting(errors.doubts), pair.inference, Units.of(pair.base.metric)
    base_run, new_run = scored_run(pair.base, inference), scored_run(pair.new, inference)
    counted = pair.item_samples if pair.paired else (None, None)
    base_counts, new_counts = counts_of(pair.base, inference, counted[0]), counts_of(pair.new, inference, counted[1])
    # What follows from single items is the judge's word, which a sample of grades does not correct.
    by_item = not (pair.base.is_corrected or pair.new.is_corrected)
    base_repeats, new_repeats = (repeats_of(each, inference) if by_item else None for each in (pair.base, pair.new))
    breakdown = Outcomes(pair).breakdown() if pair.paired and by_item else None
    items = ItemChanges.model_validate(breakdown.counts) if breakdown else None

    changes, failures, rates, sliced = RelativeChanges(None, None), None, None, None
    mixes: dict[str, Mix] = {}
    if pair.can_be_tested and by_item:
        changes = relative_changes(*pair.samples, pair.paired, inference, units.higher_is_better)
        failures, rates = failure_counts(base_counts, new_counts, units.higher_is_better), failure_rates(pair)
        sliced, mixes = _slices_and_mixes(pair, query)
    on_mixes = {label: notice for label, each in mixes.items() if (notice := mix_notice(each, pair))}
    classes, as_judged = classes_of(pair, inference), by_the_judge_alone(pair, inference)

    notices = [*assessment.notices, *on_mixes.values()]
    notices += direction_notices(pair, inference) if pair.verdict is Verdict.UNRESOLVED else []
    notices += class_notices(classes) + pair_caveats(pair, pair.contrast.difference)
    notices += failure_notices(pair, failures, rates) + _hidden_losses(pair, sliced)
    notices += correction_notices(pair, pair.verdict, as_judged) + [ANSWERS_UNCHECKED()] * bool(
        answers and not answers.checked
    )
    notices += [RUN_ARCHIVED(model=each.run.model) for each in (pair.base, pair.new) if each.run.archived]
    notices += repeat_notices(pair.base, base_repeats) + repeat_notices(pair.new, new_repeats)
    return Comparison(
        status=assessment.status,
        allows_verdict=assessment.allows_verdict,
        differing=assessment.differing,
        unknown=assessment.unknown,
        settings=assessment.settings,
        varied=assessment.varied,
        waivers=assessment.waivers,
        paired=pair.paired,
        base=pair.estimates[0],
        new=pair.estimates[1],
        base_counts=base_counts,
        new_counts=new_counts,
        difference=pair.contrast.difference,
        p_value=pair.contrast.p_value,
        verdict=pair.verdict,
        margin_verdict=margin_met(pair.contrast.difference, query.margin, units),
        errors_as_failures=errors.as_failures,
        these_items=on_these_items(pair, inference),
        as_judged=as_judged,
        is_of_judges=answers is not None,
        judges=answers and compare_judges(pair, answers),
        success_increase=changes.success_increase,
        failure_reduction=changes.failure_reduction,
        failures=failures,
        failure_rates=rates,
        items=items,
        breakdown=breakdown,
        slices=sliced,
        mix=mixes[next(iter(on_mixes))] if on_mixes else mixes.get(sliced.label) if sliced else None,
        classes=classes,
        base_repeats=base_repeats,
        new_repeats=new_repeats,
        expenses=expenses,
        outlook=outlook(pair) if by_item else None,
        notices=ranked(notices + base_run.notices + new_run.notices),
        conditions=assessment.conditions,
        diffs=diffs(assessment.conditions),
        base_run=base_run,
        new_run=new_run,
        units=units,
        new_units=Units.of(pair.new.metric),
        metrics=shared_metrics(pair.base.run, pair.new.run),
        query=query,
    )


def _slices_and_mixes(pair: Pair, query: CompareQuery) -> tuple[Slices | None, dict[str, Mix]]:
    """Every label's mix is looked at, so that a reversal is found whichever label is on show."""
    labels = [] if query.these_items else slice_labels(pair)
    # A comparison on one slice is not sliced again: `slice_by` names the label of that slice.
    label = None if query.slice else chosen_label(pair, labels, query.slice_by)
    mixes = {each: found for each in sorted(labels, key=lambda each: each != label) if (found := mix(pair, each))}
    if not query.slice_by and not query.slice:
        label = next((each for each in mixes if mix_notice(mixes[each], pair)), label)
    return slices(pair, label, labels) if label else None, mixes


def _hidden_losses(pair: Pair, sliced: Slices | None) -> list[Notice]:
    """Slices that got worse, where the verdict would not lead a reader to look for any."""
    if sliced is None or pair.verdict is Verdict.WORSE:
        return []
    worse = [row.name or MISSING for row in sliced.rows if row.verdict is Verdict.WORSE]
    return [WORSE_SLICES(label=sliced.label, slices=worse)] if worse else []


def compare_unstored(base: RunData, new: RunData, query: CompareQuery) -> Comparison:
    of_base, of_new = compared_metrics(base.run, new.run, query.metric)
    sides = measure_unstored(base, of_base, query.errors_fail), measure_unstored(new, of_new, query.errors_fail)

    def mean(run: Run, metric: Metric) -> float:
        return float(measure_unstored(base if run is base.run else new, metric).sample.moments.mean)

    pair = pair_of(cut_sides(*sides, query), query)
    return compare_pair(pair, query, expenses_of(base.run, new.run, mean))

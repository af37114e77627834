"""From the chosen runs to the report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...analysis.classes import class_notices, classes_of
from ...analysis.comparability import Group
from ...analysis.errored import check_errors, check_pair_errors, errors_decide, with_failures
from ...analysis.many_pairs import ManyResults, PairResult, compare_many
from ...analysis.measurements import Measurement
from ...analysis.narrower import by_the_judge_alone, correction_notices, direction_notices, on_these_items
from ...analysis.pairs import Pair, Sides, pair_caveats, pair_of
from ...analysis.scores import run_caveats
from ...analysis.statuses import weakest
from ...domain.conditions import in_display_order
from ...domain.notices import Notice, ranked
from ...domain.notices.changes import RESOLVED_ON_THESE_ITEMS
from ...domain.notices.comparing import UNKNOWN_CONDITIONS
from ...domain.units import Units
from ...stats import Inference, Verdict, estimate
from ...store.database import Transaction
from ..comparison.mixes import mix, mix_notice
from ..comparison.slices import slice_labels
from ..inputs import Inputs, live_view
from .gate import gate_of
from .loading import ReportContext, RowContext, load_report
from .query import ReportQuery
from .rows import ReportRow
from .view import Overall, Report, ReportVerdict, VerdictCounts


class _Beside(NamedTuple):
    """What a row needs to know of the whole report."""

    as_failures: PairResult
    # Where errors decide the overall verdict.
    overall_doubts: list[Notice]
    corrected_level: float


def report(tx: Transaction, query: ReportQuery) -> Report:
    return live_view(tx, query, load_report, compute_report)


def compute_report(inputs: Inputs[ReportContext], query: ReportQuery) -> Report:
    context, groups = inputs.context, iter(inputs.groups)
    rows, pairs = [], []
    for row in context.rows:
        its = [next(groups) for _side in range(row.has_base + row.has_new)]
        if len(its) == 2:
            pairs.append((row, _pair(its, row, query)))
        else:
            rows.append(_lone_row(row, its[0].members[0] if its else None, query))
    many = compare_many([pair for _row, pair in pairs], query.inference)
    failed = _with_failures([pair for _row, pair in pairs], query) or many
    together, together_failed = many.verdict, failed.verdict
    doubts = errors_decide(together is not together_failed)
    rows += [
        _compared_row(row, pair, result, _Beside(as_failures, doubts, many.level), query)
        for (row, pair), result, as_failures in zip(pairs, many.pairs, failed.pairs, strict=True)
    ]
    rows.sort(key=lambda row: row.place)
    judged = [row for row in rows if row.verdict]
    verdicts = [row.verdict for row in rows]
    return Report(
        query=query,
        base_label=context.base_label,
        new_label=context.new_label,
        status=weakest(row.status for row in judged if row.status) if judged else None,
        verdict=_verdict({*verdicts, together}) if judged else None,
        counts=VerdictCounts(
            worse=verdicts.count(Verdict.WORSE),
            better=verdicts.count(Verdict.BETTER),
            unresolved=verdicts.count(Verdict.UNRESOLVED),
            not_compared=verdicts.count(None),
        ),
        overall=Overall(difference=many.overall, verdict=together, benchmarks=many.in_overall)
        if many.overall
        else None,
        corrected_level=many.level,
        rows=rows,
        gate=gate_of(rows, together, together_failed, context.notices, query.allow_unverified),
        notices=ranked(context.notices + many.notices + _said_once(judged)),
    )


def _with_failures(pairs: Sequence[Pair], query: ReportQuery) -> ManyResults | None:
    failed = list(map(with_failures, pairs))
    if not any(failed):
        return None
    return compare_many([its or pair for pair, its in zip(pairs, failed, strict=True)], query.inference)


def _pair(groups: Sequence[Group], row: RowContext, query: ReportQuery) -> Pair:
    base, new = (group.members[0] for group in groups)
    return pair_of(
        Sides(base, new, groups[0].offered_waivers, row.whole), query.pair_query(base.run.id, new.run.id, None)
    )


def _lone_row(row: RowContext, only: Measurement | None, query: ReportQuery) -> ReportRow:
    if only is None:
        return ReportRow(benchmark=row.benchmark, metric=None, missing="new")
    side = "base" if row.has_base else "new"
    score = estimate(replace(only, these_items=query.these_items).sample, query.inference)
    fields = {side: score, f"{side}_run": only.run.id, f"{side}_units": Units.of(only.metric)}
    values = {key: (value, None) if row.has_base else (None, value) for key, value in only.conditions.items()}
    own = {"benchmark": row.benchmark, "metric": only.metric.name, "missing": "new" if row.has_base else "base"}
    return ReportRow.model_validate({**own, **fields, "conditions": values})


def _compared_row(row: RowContext, pair: Pair, result: PairResult, beside: _Beside, query: ReportQuery) -> ReportRow:
    units = Units.of(pair.base.metric)
    margin = query.margin_of(row.benchmark, units.bounds, pair.estimates[0].value)
    # Every row must meet its margin, which needs no correction.
    found, failed = (
        pair.judged(each.difference, margin, each.difference_alone) for each in (result, beside.as_failures)
    )
    errors = check_errors(pair, found, failed if with_failures(pair) else None)
    errors = check_pair_errors(pair, margin) if pair.is_corrected else errors
    alone = errors_decide(result.verdict_alone is not beside.as_failures.verdict_alone)
    assessment = pair.assessment.doubting(errors.doubts + alone + (beside.overall_doubts if errors.as_failures else []))
    notices = assessment.notices + row.notices + pair_caveats(pair, result.difference_alone)
    together = replace(query.inference, level=beside.corrected_level)
    as_judged = by_the_judge_alone(pair, together)
    notices += _beyond_the_verdict(pair, result.verdict, together) + correction_notices(pair, result.verdict, as_judged)
    for side, score in zip((pair.base, pair.new), pair.estimates, strict=True):
        notices += run_caveats(side, score)
    return ReportRow(
        benchmark=row.benchmark,
        metric=units.metric,
        base_run=pair.base.run.id,
        new_run=pair.new.run.id,
        status=assessment.status,
        base=pair.estimates[0],
        new=pair.estimates[1],
        **vars(result),
        margin=margin,
        margin_verdict=found.margin_verdict,
        errors_as_failures=errors.as_failures,
        as_judged=as_judged,
        paired=pair.paired,
        base_units=units,
        new_units=Units.of(pair.new.metric),
        conditions={each.key: (each.base, each.new) for each in assessment.conditions},
        differing=assessment.differing,
        unknown=assessment.unknown,
        settings=assessment.settings,
        varied=assessment.varied,
        waivers=assessment.waivers,
        expenses=row.expenses,
        notices=ranked(notices),
    )


def _beyond_the_verdict(pair: Pair, found: Verdict | None, corrected: Inference) -> list[Notice]:
    notices = class_notices(classes_of(pair, corrected))
    if found and not (pair.paired or pair.base.these_items or pair.is_corrected):
        mixes = filter(None, (mix(pair, label) for label in slice_labels(pair)))
        notices += filter(None, (mix_notice(each, pair) for each in mixes))
    if found is not Verdict.UNRESOLVED:
        return notices
    units, fixed = Units.of(pair.base.metric), on_these_items(pair, corrected)
    if fixed and fixed.verdict is not Verdict.UNRESOLVED:
        change, interval = units.number(fixed.difference.value, signed=True), units.change_interval(fixed.difference)
        notices.append(RESOLVED_ON_THESE_ITEMS(change=change, interval=interval))
    return notices + direction_notices(pair, corrected)


def _verdict(found: set[Verdict | None]) -> ReportVerdict:
    if Verdict.WORSE in found:
        return "mixed" if Verdict.BETTER in found else "regressed"
    return "improved" if Verdict.BETTER in found else "unresolved"


def _said_once(judged: Sequence[ReportRow]) -> list[Notice]:
    common = [notice for notice in judged[0].notices if all(notice in row.notices for row in judged)] if judged else []
    unknown = in_display_order({key for row in judged for key in row.unknown})
    others = [notice for notice in common if notice.code != UNKNOWN_CONDITIONS.code]
    return ([UNKNOWN_CONDITIONS(conditions=unknown)] if unknown else []) + others

"""Which two runs stand for each benchmark: the newest complete ones that may be compared, and never the best."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product, takewhile

from pydantic import BaseModel

from ...analysis.comparability import Group, WholeRuns, assess, group_key, partial_notice
from ...analysis.expenses import ExpensePair, expenses_of, stored_mean
from ...analysis.grades import corrected, have_grades
from ...analysis.measurements import Measurement, measure_each, measure_or_headline
from ...analysis.pairs import Sides, compared_metrics, cut_sides
from ...analysis.pass_at_k import metric_named, offered_passes
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.reporting import BASE_FILES_SKIPPED, OLDER_RUN_USED, SAME_RUN
from ...domain.runs import Run
from ...domain.waivers import Waiver
from ...store.database import Transaction
from ...store.runs import larger_runs
from ...store.waivers import waivers_by_benchmark
from ..benchmark_choice import (
    choice_notices,
    chosen_benchmarks,
    measured_as_asked,
    other_setups_notice,
    with_metrics_for_all,
)
from ..inputs import Context, Inputs
from .query import ReportQuery
from .sides import CANDIDATES, labels_of, side_runs


class RowContext(BaseModel):
    """A row takes one of the inputs' groups for each side that has a run, the base first."""

    benchmark: str
    has_base: bool
    has_new: bool
    whole: WholeRuns = WholeRuns()
    expenses: list[ExpensePair] = []
    notices: list[Notice] = []


class ReportContext(Context):
    base_label: str
    new_label: str
    rows: list[RowContext]
    notices: list[Notice]


def load_report(tx: Transaction, query: ReportQuery) -> Inputs[ReportContext]:
    if query.base == query.new:
        raise InputError(_("Choose two different models."), field="new")
    base, new = side_runs(tx, query.base, query.tags, "base"), side_runs(tx, query.new, query.tags, "new")
    chosen, metrics = chosen_benchmarks(tx, query)
    of_sides = {
        name: [measured_as_asked(side.by_benchmark.get(name, []), query) for side in (base, new)]
        for name in (*base.by_benchmark, *new.by_benchmark, *chosen)
    }
    present = sorted(name for name, both in of_sides.items() if any(both))
    # A misspelt name must not leave a benchmark unguarded.
    for name in (*query.benchmark, *filter(None, query.margins), *(() if query.suite else metrics)):
        if name not in present:
            message = _("Neither side has a run of the benchmark “{name}”.", name=name)
            raise InputError(message, field="margin") if name in query.margins else NotFound(message)
    benchmarks = chosen or present
    saved = waivers_by_benchmark(tx, benchmarks)
    candidates = {name: _candidates(*of_sides[name]) for name in benchmarks}
    metrics = with_metrics_for_all(metrics, {name: [*chain(*both)] for name, both in candidates.items()}, query)
    _fetch_likely_scores(tx, [runs[0] for both in candidates.values() for runs in both if runs], metrics)
    peers = larger_runs(tx, (run for both in candidates.values() if all(both) for run in chain(*both)), query.tags)
    groups, rows = [], []
    for name, (of_base, of_new) in candidates.items():
        waivers = query.waivers + saved[name]
        if of_base and of_new:
            sides = _newest_comparable(tx, of_base, of_new, metrics.get(name), saved[name], peers[name], query)
            groups += [Group([each], waivers) for each in (sides.base, sides.new)]
            row = _compared_row(tx, sides, of_base[0], of_new[0])
            row.notices += _other_setups(sides, of_base, of_new, query)
            rows.append(row)
            continue
        for run in (of_base or of_new)[:1]:
            groups.append(Group([measure_or_headline(tx, run, metrics.get(name), query.errors_fail)], waivers))
        rows.append(RowContext(benchmark=name, has_base=bool(of_base), has_new=bool(of_new)))
    notices = base.notices + new.notices + choice_notices(query)
    if base.files_skipped and any(row.has_new and not row.has_base for row in rows):
        notices.append(BASE_FILES_SKIPPED(count=base.files_skipped))
    base_label, new_label = labels_of(base, new)
    context = ReportContext(base_label=base_label, new_label=new_label, rows=rows, notices=notices)
    shown = [each.members[0] for each in groups]
    live = {"pass_metrics": offered_passes(each.run for each in shown), "has_grades": have_grades(tx, shown)}
    return Inputs(groups, context, live)


def _candidates(of_base: Sequence[Run], of_new: Sequence[Run]) -> tuple[list[Run], list[Run]]:
    """A model's runs include those of its own baseline. Only later ones are held against it, or else the same run."""
    both = {run.id for run in of_base} & {run.id for run in of_new}
    base, new = ([*takewhile(lambda run: run.id not in both, runs)] or [*runs[:1]] for runs in (of_base, of_new))
    return base[:CANDIDATES], new[:CANDIDATES]


def _fetch_likely_scores(tx: Transaction, runs: Sequence[Run], metrics: dict[str, str]) -> None:
    """Into the cache, with one query rather than one for each run."""
    measure_each(
        tx, [(run, its) for run in runs if (its := metric_named(run, metrics.get(run.benchmark, run.headline.name)))]
    )


def _newest_comparable(
    tx: Transaction,
    of_base: Sequence[Run],
    of_new: Sequence[Run],
    metric: str | None,
    saved: Sequence[Waiver],
    peers: Sequence[Run],
    query: ReportQuery,
) -> Sides:
    def sides_of(base: Run, new: Run) -> Sides:
        metrics = compared_metrics(base, new, metric)
        one, other = (
            measure_or_headline(tx, run, its.name, query.errors_fail)
            for run, its in zip((base, new), metrics, strict=True)
        )
        return cut_sides(one, other, query.pair_query(base.id, new.id, metric), saved, peers, partial(corrected, tx))

    if len(of_base) + len(of_new) > 2:
        for base, new in _likely_pairs(of_base, of_new, metric, [*query.waivers, *saved], query):
            sides = sides_of(base, new)
            is_complete = not any(partial_notice(each, sides.whole.expected_items) for each in (sides.base, sides.new))
            if is_complete and assess(sides.base, sides.new, sides.waivers, query.vary).allows_verdict:
                return sides
    return sides_of(of_base[0], of_new[0])


def _likely_pairs(
    of_base: Sequence[Run], of_new: Sequence[Run], metric: str | None, waivers: Sequence[Waiver], query: ReportQuery
) -> Iterator[tuple[Run, Run]]:
    """The new side's newest first. Conditions rule most pairs out before any scores are loaded."""
    for new, base in product(of_new, of_base):
        if metric is None or (metric_named(base, metric) and metric_named(new, metric)):
            one, other = map(Measurement, (base, new), compared_metrics(base, new, metric))
            if assess(one, other, waivers, query.vary).allows_verdict:
                yield base, new


def _other_setups(sides: Sides, of_base: Sequence[Run], of_new: Sequence[Run], query: ReportQuery) -> list[Notice]:
    """Such as 0 and 5 shots on both sides. A loss under the other would go unseen."""

    def one_of_each_other_way(runs: Sequence[Run], used: Run) -> list[Run]:
        ways = {group_key(run, run.headline, sides.waivers): run for run in runs}
        del ways[group_key(used, used.headline, sides.waivers)]
        return list(ways.values())

    metric = sides.new.metric.name
    others = one_of_each_other_way(of_base, sides.base.run), one_of_each_other_way(of_new, sides.new.run)
    pairs = _likely_pairs(*others, metric, sides.waivers, query)
    return other_setups_notice(
        sides.new, [Measurement(new, metric_named(new, metric) or new.headline) for _base, new in pairs]
    )


def _compared_row(tx: Transaction, sides: Sides, newest_base: Run, newest_new: Run) -> RowContext:
    base, new = sides.base.run, sides.new.run
    passed_over = [run for run, newest in ((base, newest_base), (new, newest_new)) if run.id != newest.id]
    return RowContext(
        benchmark=base.benchmark,
        has_base=True,
        has_new=True,
        whole=sides.whole,
        expenses=expenses_of(base, new, partial(stored_mean, tx)),
        notices=[OLDER_RUN_USED(model=run.model, benchmark=run.benchmark) for run in passed_over]
        + [SAME_RUN()] * (base.id == new.id),
    )

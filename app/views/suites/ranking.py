"""A suite's models, ranked by their totals."""

from collections.abc import Sequence
from itertools import pairwise as adjacent

import numpy as np
from numpy.typing import NDArray

from ...analysis.comparability import doubted
from ...analysis.errored import errors_decide
from ...analysis.scores import width_notices
from ...analysis.statuses import weakest
from ...domain.estimates import Estimate
from ...domain.notices import Notice, ranked
from ...domain.suites import Suite
from ...stats import Composite, Inference, estimate, level_with_first, measured_share, outcomes, rank_ranges
from ...stats.samples import on_unit_scale
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from .cutoff import cutoff
from .definitions import as_shown, get_suite
from .draws import Draw, SuiteContext, draws_of, load_suite, with_failures
from .parts import cell, merged_notices, part_view
from .queries import SuiteQuery
from .resolution import resolution
from .totals import Lineup, total_of
from .view import Measured, SuiteRanking, SuiteRow, Total, small_sample
from .weights import WeightReach, weight_reach


def suite_ranking(tx: Transaction, query: SuiteQuery) -> SuiteRanking:
    return live_view(tx, query, load_ranking, compute_ranking)


def load_ranking(tx: Transaction, query: SuiteQuery) -> Inputs[SuiteContext]:
    return load_suite(tx, get_suite(tx, query.suite), query)


def total_view(draws: Sequence[Draw], model: str, total: Composite | None, inference: Inference) -> Total:
    cells = [cell(each, model, inference) for each in draws]
    if total is None:
        needs = [need for each in draws if not each.problem and (need := each.need(model))]
        return Total(model=model, score=Estimate(None), parts=cells, notices=needs)
    shown = Total(model=model, score=estimate(total, inference), parts=cells)
    if not shown.score.has_interval:
        known = measured_share(total)
        score = estimate(known.composite, inference) if known.composite else Estimate(None)
        shown.measured = Measured(share=known.weight, score=score)
    return shown


def compute_ranking(inputs: Inputs[SuiteContext], query: SuiteQuery) -> SuiteRanking:
    suite, draws = inputs.context.suite, draws_of(inputs)
    models = sorted({model for each in draws for model in each.tries})
    totals = {model: total_of(draws, model) for model in models if all(model in each.used for each in draws)}
    rows = [SuiteRow(**dict(total_view(draws, model, totals.get(model), query.inference))) for model in models]
    by_total = sorted((row for row in rows if row.model in totals), key=lambda row: -round(row.score.value or 0, 12))
    rankable = [row for row in by_total if row.score.has_interval]
    doubts = rank_rows(rankable, draws, query)

    order, top = [row.model for row in by_total], query.top or suite.top
    lacking = len(models) - len(totals)
    parts = [part_view(each, draws, each.group) for each in draws]
    small = [notice for above, below in adjacent(rankable) for notice in small_sample(above, below)]
    return SuiteRanking(
        suite=as_shown(suite, draws),
        query=query,
        status=doubted(weakest(part.status for part in parts), doubts),
        notices=ranked(
            doubts
            + inputs.context.notices
            + merged_notices(parts, draws)
            + small[:1]
            + width_notices(*(row.score for row in rankable))
        ),
        parts=parts,
        assumed=any(row.assumed for row in rankable),
        rows=rankable + [row for row in by_total if not row.rank] + [row for row in rows if row.model not in totals],
        cutoff=cutoff({row.model: row.rank for row in by_total}, top, lacking) if top and totals else None,
        weights=_weights(suite, {model: totals[model] for model in order}, top),
        resolution=resolution(draws, order, query.inference, query.simultaneous, top or 1),
    )


def rank_rows(rows: Sequence[SuiteRow], draws: Sequence[Draw], query: SuiteQuery) -> list[Notice]:
    """`rows` come best total first. Gives any doubt on the ranks."""
    if not rows:
        return []

    def tested(parts: Sequence[Draw]) -> NDArray[np.int8]:
        tests = Lineup(parts, [row.model for row in rows]).tests(query.inference)
        return outcomes(tests, query.inference.alpha, True, query.simultaneous)

    found, failed = tested(draws), with_failures(draws)
    for row, rank, is_level in zip(rows, rank_ranges(found), level_with_first(found), strict=True):
        row.rank, row.level_with_leader = rank, is_level
    return errors_decide(failed is not None and not np.array_equal(tested(failed), found))


def _weights(suite: Suite, totals: dict[str, Composite], top: int | None) -> list[WeightReach]:
    if len(suite.parts) < 2:
        return []
    scores = np.array([[on_unit_scale(part.moments).mean for part in total.parts] for total in totals.values()])
    weights = {part.benchmark: part.weight for part in suite.parts}
    return [weight_reach(scores, weights, list(totals), line) for line in sorted({1, top or 1}) if line < len(totals)]

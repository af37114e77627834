"""A part as it is shown, and one model's score on it."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from ...analysis.comparability import Group
from ...analysis.scores import ScoredRun, scored_run
from ...analysis.shared_questions import overlap_notices
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue, in_display_order
from ...domain.metrics import CountBasis
from ...domain.notices import Notice, ranked
from ...domain.notices.comparing import UNKNOWN_CONDITIONS
from ...domain.notices.suites import (
    PART_ERRORS,
    PART_ERRORS_FAIL,
    PART_N_ASSUMED,
    PART_NEEDS_N,
    PART_NEEDS_SD,
    PART_SD_ASSUMED,
    PART_UNMEASURED,
)
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...stats import Inference
from .assumptions import is_measured, lacks_n, lacks_sd
from .draws import Draw


class PartView(BaseModel):
    benchmark: str
    metric: str
    weight: float
    # Of all the weights.
    share: float
    # None where the part's runs are gone.
    units: Units | None
    status: Status
    # Each condition's values. Only a waived one has several.
    conditions: dict[str, list[ConditionValue | None]]
    waivers: list[Waiver]
    notices: list[Notice]
    run_ids: list[str]


class PartScore(ScoredRun):
    # The model's other runs in the part's group: earlier or partial ones.
    other_runs: int
    # Whether its interval rests on an assumed n or standard deviation.
    assumed: bool


def part_view(drawn: Draw, draws: Sequence[Draw], shown: Group | None) -> PartView:
    """`shown` holds the runs whose conditions and status the page speaks of."""
    part = drawn.part
    return PartView(
        benchmark=part.benchmark,
        metric=part.metric or "",
        weight=part.weight,
        share=part.weight / sum(each.part.weight for each in draws),
        units=Units.of(shown.members[0].metric) if shown else None,
        status=shown.status if shown else Status.UNVERIFIED,
        conditions=_conditions(shown) if shown else {},
        waivers=shown.waivers if shown else [],
        notices=ranked([drawn.problem] if drawn.problem else _caveats(drawn)) + (shown.doubts if shown else []),
        run_ids=drawn.run_ids,
    )


def merged_notices(parts: Sequence[PartView], draws: Sequence[Draw]) -> list[Notice]:
    """Every part's notices, with one for all their unknown conditions."""
    notices = [notice for part in parts for notice in part.notices]
    lists = [notice.params["conditions"] for notice in notices if notice.code == UNKNOWN_CONDITIONS.code]
    unknown = in_display_order({str(key) for keys in lists if isinstance(keys, list) for key in keys})
    others = [notice for notice in notices if notice.code != UNKNOWN_CONDITIONS.code]
    others += overlap_notices(draws[0].overlap, [part.benchmark for part in parts])
    return others + ([UNKNOWN_CONDITIONS(conditions=unknown)] if unknown else [])


def cell(drawn: Draw, model: str, inference: Inference) -> PartScore | None:
    if model not in drawn.used:
        return None
    scored = scored_run(drawn.used[model], inference)
    assumptions = _assumptions(drawn, model)
    if assumed_sd := [each for each in assumptions if each.code == PART_SD_ASSUMED.code]:
        scored.notices = ranked(assumed_sd + scored.notices)
    return PartScore(**vars(scored), other_runs=len(drawn.tries[model]) - 1, assumed=bool(assumptions))


def _conditions(shown: Group) -> dict[str, list[ConditionValue | None]]:
    """Where no protocol is stated, who reported the runs is part of what makes them a group."""
    source = shown.members[0].run.reported_by if shown.source_bound else None
    return shown.values | ({"reported_by": [source]} if source else {})


def _assumptions(drawn: Draw, model: str) -> list[Notice]:
    """Those of the suite, and an n that was assumed when the run was imported."""
    part, used = drawn.part, drawn.used[model]
    if used.reported is None or not is_measured(used):
        return []
    notices = []
    if used.n and used.reported.n_basis is CountBasis.ASSUMED:
        notices.append(PART_N_ASSUMED(benchmark=part.benchmark, n=used.n))
    if lacks_sd(drawn.stated[model]):
        notices.append(PART_SD_ASSUMED(benchmark=part.benchmark, sd=part.assumed_sd))
    return notices


def _caveats(drawn: Draw) -> list[Notice]:
    part, used = drawn.part, drawn.used
    concerns: dict[Callable[..., Notice], list[str]] = {
        PART_NEEDS_N: [model for model, each in used.items() if lacks_n(each) and not part.assumed_n],
        PART_NEEDS_SD: [model for model, each in used.items() if lacks_sd(each) and not part.assumed_sd],
        PART_UNMEASURED: [
            model for model, each in used.items() if not (is_measured(each) or lacks_n(each) or lacks_sd(each))
        ],
        PART_ERRORS: [model for model, each in used.items() if each.errors and not each.counts_errors],
        PART_ERRORS_FAIL: [model for model, each in used.items() if each.counts_errors],
    }
    notices = [kind(benchmark=part.benchmark, models=models) for kind, models in concerns.items() if models]
    return notices + [notice for model in used for notice in _assumptions(drawn, model)]

"""How many items an eval needs, from typed assumptions or from a stored pair of runs."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from ...analysis.comparability import doubted
from ...analysis.errored import check_pair_errors
from ...analysis.pairs import PairQuery, load_pair
from ...analysis.queries import DEFAULT_LEVEL, ConditionKeys, CutQuery, Errors, Name, Reason
from ...analysis.statuses import Status
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.metrics import UNIT, Bounds, MetricKind
from ...domain.numbers import TypedCount, TypedNumber, TypedShare, as_difference
from ...domain.options import parse_range
from ...domain.units import Units
from ...stats import Experiment, Inference
from ...stats.power import discordant_variance, unpaired_variance
from ...store.database import Transaction

CURVE_SIZES = (30, 100, 300, 1000, 3000, 10_000, 30_000)
# Of a stored metric's range, where no difference is named.
DEFAULT_DELTA = 0.03
USUAL_SHARE_VARIANCE = 0.25

Design = Literal["rate", "discordance", "variance", "runs"]


class PlanQuery(CutQuery):
    delta: TypedNumber | None = Field(
        None, ge=1e-9, le=1e9, description="The difference to detect: `0.03`, `3%`, or `3` points."
    )
    rate: TypedShare | None = Field(None, gt=0, lt=1, description="Two unpaired pass rates lie near this.")
    discordance: TypedShare | None = Field(
        None, gt=0, le=1, description="The share of items that two runs disagree on."
    )
    variance: TypedNumber | None = Field(None, gt=0, le=1e18, description="Of the per-item differences.")
    range: Name | None = Field(None, description="With `variance`, the range of the scores, such as `1..10`.")
    base: Name | None = Field(None, description="With `new`, stored runs to take the variance from.")
    new: Name | None = None
    metric: Name | None = None
    errors: Errors = "skip"
    vary: ConditionKeys = ()
    waive: ConditionKeys = ()
    reason: Reason = ""
    n: TypedCount | None = Field(
        None, ge=1, le=10**12, description="The items that you have, for what they can detect."
    )
    cluster_size: TypedNumber = Field(1, ge=1, le=1e6, description="Items that share one passage or source.")
    correlation: TypedShare = Field(0, ge=0, le=1, description="Between the items of one cluster.")
    method: Literal["auto", "normal"] = Field("auto", description="`normal` gives the textbook's approximation.")
    power: TypedShare = Field(0.8, ge=0.5, le=0.9999)
    level: TypedShare = Field(DEFAULT_LEVEL, ge=0.5, le=0.9999)


class Reach(BaseModel):
    """What so many items can show."""

    n: int
    # These are null where so few items can show nothing.
    detectable: float | None
    # Of the difference's interval.
    half_width: float | None


class PlannedRuns(BaseModel):
    base_model: str
    new_model: str
    benchmark: str
    status: Status
    paired: bool


class Plan(BaseModel):
    # For each of the two runs. Null where no difference was named.
    items: int | None
    delta: float | None
    design: Design
    variance: float
    at_n: Reach | None
    curve: list[Reach]
    units: Units
    runs: PlannedRuns | None
    query: PlanQuery


@dataclass(frozen=True)
class _Basis:
    experiment: Experiment
    units: Units
    delta: float | None
    n: int | None
    runs: PlannedRuns | None = None


def plan(tx: Transaction, query: PlanQuery) -> Plan:
    design = _design(query)
    basis = _from_runs(tx, query) if design == "runs" else _from_assumptions(query)
    if basis.delta is None and basis.n is None:
        raise InputError(_("Name the difference to detect, or the number of items that you have."), field="delta")
    experiment, inference = basis.experiment, Inference(query.level, normal=query.method == "normal")
    if basis.delta and basis.delta >= experiment.difference.high:
        size = basis.units.change(float(experiment.difference.high), signed=False)
        message = _("These scores lie within {size} of each other. Name a smaller difference.", size=size)
        raise InputError(message, field="delta")
    items = None if basis.delta is None else experiment.items_needed(basis.delta, inference, query.power)

    def reach(n: int) -> Reach:
        sized = experiment.with_items(n)
        detectable = sized.detectable_difference(inference, query.power)
        return Reach(n=n, detectable=detectable, half_width=sized.half_width(inference))

    return Plan(
        items=items,
        delta=basis.delta,
        design=design,
        variance=experiment.variance or 0,
        at_n=reach(basis.n) if basis.n else None,
        curve=[reach(n) for n in sorted({*CURVE_SIZES, *filter(None, (items, basis.n))})],
        units=basis.units,
        runs=basis.runs,
        query=query,
    )


def _design(query: PlanQuery) -> Design:
    given: dict[Design, object] = {
        "rate": query.rate,
        "discordance": query.discordance,
        "variance": query.variance,
        "runs": query.base or query.new,
    }
    named = [design for design, value in given.items() if value]
    if len(named) != 1:
        raise InputError(_("Give exactly one of rate, discordance, variance, or a base and a new run."), field="design")
    return named[0]


def _from_assumptions(query: PlanQuery) -> _Basis:
    units = Units(metric="score", kind=MetricKind.PROPORTION, bounds=UNIT, higher_is_better=True)
    delta = query.delta and as_difference(query.delta, is_of_shares=query.variance is None)
    if query.variance is not None:
        bounds = parse_range(query.range) if query.range else _assumed_range(query.variance, query.delta)
        variance, units = query.variance, units.model_copy(update={"kind": MetricKind.GRADED, "bounds": bounds})
        if bounds and variance > (bounds[1] - bounds[0]) ** 2:
            raise InputError(_("Scores within this range cannot vary so much."), field="variance")
    elif query.discordance is not None:
        if query.discordance < (delta or 0):
            message = _("Two runs disagree on at least the share of items by which they differ.")
            raise InputError(message, field="discordance")
        variance = discordant_variance(query.discordance, delta or 0)
    else:
        variance = unpaired_variance(query.rate or 0)
    span = units.bounds[1] - units.bounds[0] if units.bounds else None
    clusters = query.cluster_size, query.correlation
    experiment = Experiment.assumed(variance, span, query.rate is None, query.variance is None, *clusters)
    return _Basis(experiment, units, delta, query.n)


def _assumed_range(variance: float, delta: float | None) -> Bounds | None:
    """Such small numbers are nearly always shares, and for anything smaller this errs towards more items."""
    return UNIT if variance <= USUAL_SHARE_VARIANCE and (delta or 0) < 1 else None


def _from_runs(tx: Transaction, query: PlanQuery) -> _Basis:
    """The pair's own variance already reflects its pairing, repeats and clusters."""
    pair = load_pair(tx, PairQuery.model_validate(query.params()))
    if not pair.assessment.allows_verdict:
        raise InputError(_("These runs cannot be compared, so no plan can be drawn from them."), field="design")
    experiment = Experiment.of(*pair.samples, pair.paired)
    if experiment is None or experiment.n is None:
        raise InputError(
            _("These runs do not show how much their items vary. Type an assumption instead."), field="design"
        )
    bounds = pair.base.metric.bounds
    runs = PlannedRuns(
        base_model=pair.base.run.model,
        new_model=pair.new.run.model,
        benchmark=query.subject(pair.base.run.benchmark),
        status=doubted(pair.assessment.status, check_pair_errors(pair).doubts),
        paired=pair.paired,
    )
    units, usual = Units.of(pair.base.metric), DEFAULT_DELTA * (bounds[1] - bounds[0]) if bounds else None
    delta = as_difference(query.delta, units.is_percent) if query.delta else usual
    return _Basis(experiment, units, delta, query.n or max(1, round(experiment.n)), runs)

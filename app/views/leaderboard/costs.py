"""One group's scores against what the runs cost."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property

import numpy as np
from pydantic import BaseModel, Field

from ...analysis.measurements import Measurement
from ...analysis.pass_at_k import metric_named
from ...domain.language import _
from ...domain.notices.ranking import NO_COST
from ...domain.runs import Run
from ...domain.units import fixed
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from .boards import BoardContext
from .building import load_group, one_group
from .groups import Row
from .query import GroupQuery
from .view import OneGroupView


class Expense(StrEnum):
    COST = "cost"
    TOKENS = "tokens"

    @property
    def label(self) -> str:
        return _("US dollars per 1,000 items") if self is Expense.COST else _("Tokens per item")

    @property
    def factor(self) -> int:
        """From the amount for one item to the one that is shown."""
        return 1000 if self is Expense.COST else 1

    def text(self, per_item: float) -> str:
        return f"${fixed(self.factor * per_item, 2)}" if self is Expense.COST else fixed(per_item, 1)


class CostQuery(GroupQuery):
    against: Expense | None = Field(None, description="By default, the cost where any run records it.")


class CostContext(BoardContext):
    # Of each whole run, by its id: a cost is never a slice's.
    items: dict[str, int | None]


class CostPoint(BaseModel):
    run_id: str
    # In US dollars or tokens. Both are of the whole run, whatever the slice.
    total: float
    per_item: float
    # The cheapest run that costs no more and is shown to be better.
    beaten_by: str | None = None


class Costs(OneGroupView):
    query: CostQuery
    against: Expense
    recorded: list[Expense]
    # The cheapest first.
    points: list[CostPoint]

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {row.run_id: row for row in self.group.rows}

    @property
    def shows_costs(self) -> bool:
        return True

    @property
    def title(self) -> str:
        if self.against is Expense.COST:
            return _("{benchmark}: score against cost", benchmark=self.subject)
        return _("{benchmark}: score against tokens", benchmark=self.subject)

    @property
    def summary(self) -> str:
        if not self.points:
            return _("No ranked run of this group records this expense and its number of items.")
        leader = self.group.rows[0]
        level = [point.run_id for point in self.points if self.rows[point.run_id].level_with_leader]
        if len(self.points) < 2 or leader.run_id not in level:
            return self.group.summary
        if level[0] == leader.run_id:
            sentence = _(
                "{leader} has the best score, and every cheaper run here is shown to be worse.", leader=leader.name
            )
            if self.points[0].run_id == leader.run_id:
                sentence = _("{leader} has the best score, and no run here is cheaper.", leader=leader.name)
        else:
            sentence = _(
                "{model} is the cheapest run here that cannot be separated from the leader, {leader}. "
                "That does not show them to be equal.",
                model=self.rows[level[0]].name,
                leader=leader.name,
            )
        return self.group.qualified(sentence)


def costs(tx: Transaction, query: CostQuery) -> Costs:
    return live_view(tx, query, load_costs, compute_costs)


def load_costs(tx: Transaction, query: CostQuery) -> Inputs[CostContext]:
    inputs = load_group(tx, query)
    runs = (each.run for each in inputs.measurements)
    sizes = {
        run.id: its.attempted or Measurement(run, its).n
        for run in runs
        if (its := metric_named(run, inputs.context.metric))
    }
    return Inputs(inputs.groups, CostContext(**dict(inputs.context), items=sizes))


def compute_costs(inputs: Inputs[CostContext], query: CostQuery) -> Costs:
    standing, fields = one_group(inputs, query)
    sizes = inputs.context.items
    recorded = [kind for kind in Expense if any(_point(member.run, sizes, kind) for member in standing.ranked)]
    against = query.against or next(iter(recorded), Expense.COST)
    found = {
        place: point for place, member in enumerate(standing.ranked) if (point := _point(member.run, sizes, against))
    }
    points = dict(sorted(found.items(), key=lambda entry: entry[1].per_item))
    places, cheapest_first = np.array(list(points), dtype=np.int64), list(points.values())
    for place, point in points.items():
        is_better = standing.outcomes[place, places] < 0
        better = cheapest_first[int(is_better.argmax())] if is_better.any() else None
        point.beaten_by = better.run_id if better and better.per_item <= point.per_item else None
    plotted = {point.run_id for point in points.values()}
    missing = [row.name for row in fields["group"].rows if row.run_id not in plotted]
    fields["notices"] += [NO_COST(models=missing)] if missing and points else []
    return Costs(**fields, against=against, recorded=recorded, points=list(points.values()))


def _point(run: Run, sizes: Mapping[str, int | None], kind: Expense) -> CostPoint | None:
    total = run.cost if kind is Expense.COST else run.tokens
    items = sizes[run.id]
    if total is None or not items:
        return None
    # A sum of many prices carries rounding that would order runs of equal cost.
    return CostPoint(run_id=run.id, total=total, per_item=float(f"{total / items:.10g}"))

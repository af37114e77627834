"""Several models under several conditions, and where their order changes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from ...analysis.comparability import Group, partial_notice
from ...analysis.folding import EVERY_SERIES
from ...analysis.statuses import Status
from ...domain.language import _
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from ..leaderboard.boards import BoardContext, load_board
from ..leaderboard.query import AsJudgedQuery
from ..leaderboard.standings import Standing
from ..leaderboard.view import BoardView
from ..sizes import check_rankable
from .effects import Effects, effects, linked

LISTED_AT_MOST = 100


class SensitivityQuery(AsJudgedQuery):
    pass


class SensitivityContext(BoardContext):
    # How many of the groups are setups. Each of the rest is one partial run.
    setups: int


class Lead(BaseModel):
    """One model ahead of the other, within one group."""

    model: str
    # A position in `Effects.groups`, from 0.
    group: int
    gap: float
    # By the rows of both runs in that group's ranking.
    separated: bool

    def text(self, found: Effects) -> str:
        fields = {"model": self.model, "gap": found.units.change(self.gap, False), "setup": found.names[self.group]}
        if self.separated:
            return _("{model} by {gap} ({setup}, separated)", **fields)
        return _("{model} by {gap} ({setup}, unresolved)", **fields)


class OrderChange(BaseModel):
    leads: tuple[Lead, Lead]

    @property
    def is_firm(self) -> bool:
        return all(lead.separated for lead in self.leads)


class Sensitivity(BoardView):
    # None where no model was measured in two ways.
    effects: Effects | None = None
    # What a share is headed by: never a single group's "valid".
    status: Status | None = None
    # Partial runs of models that were measured in several ways. They count towards no spread.
    partial_run_ids: list[str] = Field(default_factory=list)
    # Pairs of models that meet in two groups or more; those that change order; those separated in both orders.
    pairs: int = 0
    changed_pairs: int = 0
    firmly_changed_pairs: int = 0
    # The clearest first, and at most 100.
    order_changes: list[OrderChange] = Field(default_factory=list)

    @property
    def run_ids(self) -> list[str]:
        return list(dict.fromkeys((self.effects.run_ids if self.effects else []) + self.partial_run_ids))

    @property
    def named_run_ids(self) -> list[str]:
        return list(dict.fromkeys((self.effects.named_run_ids if self.effects else []) + self.partial_run_ids))

    @property
    def title(self) -> str:
        return _("{benchmark}: how much conditions move scores", benchmark=self.subject)

    @property
    def summary(self) -> str:
        if self.effects is None:
            return _("No model has complete runs under two sets of conditions.")
        return self.effects.finding(self.subject)

    @property
    def order_summary(self) -> str:
        if not self.pairs:
            return _("No two models were both measured in two setups, so there is no order to follow.")
        sentence = _(
            "The order changes between setups for {changed:,} of {pairs:,} pairs of models. "
            "The data supports both orders for {firm:,}.",
            changed=self.changed_pairs,
            pairs=self.pairs,
            firm=self.firmly_changed_pairs,
        )
        groups = self.effects.groups if self.effects else []
        return next((each.qualified(sentence) for each in groups if each.status is Status.UNVERIFIED), sentence)


def sensitivity(tx: Transaction, query: SensitivityQuery) -> Sensitivity:
    return live_view(tx, query, load_sensitivity, compute_sensitivity)


def load_sensitivity(tx: Transaction, query: SensitivityQuery) -> Inputs[SensitivityContext]:
    # An early checkpoint may be the one that was measured in two ways.
    board = load_board(tx, query.model_copy(update={"unfold": (EVERY_SERIES,)}))
    setups = linked(board.groups)
    check_rankable(setups)
    left_out = board.left_out(setups, {member.run.model for group in setups for member in group.members})
    ways = Counter(model for group in board.groups for model in {member.run.model for member in group.members})
    partial = []
    for group in board.groups:
        expected = group.expected_items
        repeated = (member for member in group.members if ways[member.run.model] > 1)
        partial += [
            Group([each], group.offered_waivers, expected) for each in repeated if partial_notice(each, expected)
        ]
    context = SensitivityContext(benchmark=board.benchmark, metric=board.metric, left_out=left_out, setups=len(setups))
    return Inputs(setups + partial, context)


def compute_sensitivity(inputs: Inputs[SensitivityContext], query: SensitivityQuery) -> Sensitivity:
    view = Sensitivity(**inputs.context.view_fields(query.board))
    for alone in inputs.groups[inputs.context.setups :]:
        if notice := partial_notice(alone.members[0], alone.expected_items):
            view.partial_run_ids.append(alone.members[0].run.id)
            view.notices.append(notice)
    if standings := [Standing(group, query, inputs.cache) for group in inputs.groups[: inputs.context.setups]]:
        view.effects = effects(standings)
        view.status = view.effects.status
        _follow_order(view, view.effects, standings)
    return view


def _follow_order(view: Sensitivity, found: Effects, standings: Sequence[Standing]) -> None:
    """[i, j] holds model i's clearest lead over model j in any group: a separated one first, then the widest."""
    shape = (len(found.models),) * 2
    gaps, separated = np.zeros(shape), np.zeros(shape, dtype=bool)
    where, meetings = np.zeros(shape, dtype=np.int64), np.zeros(shape, dtype=np.int64)
    for number, standing in enumerate(standings):
        rows = {place: row for place, movement in enumerate(found.models) if (row := movement.rows[number])}
        cells = np.ix_(list(rows), list(rows))
        scores = standing.sign * np.array([row.score.value for row in rows.values()])
        lead = np.round(scores[:, None] - scores, 12)
        # A run with no rank takes the added last row and column, which separate nothing.
        ranks = {member.run.id: place for place, member in enumerate(standing.ranked)}
        places = [ranks.get(row.run_id, -1) for row in rows.values()]
        outcomes = np.pad(standing.outcomes, (0, 1))[np.ix_(places, places)]
        shown = (outcomes > 0) & (outcomes.T < 0)
        clearer = (lead > 0) & np.where(shown == separated[cells], lead > gaps[cells], shown)
        for held, new in ((gaps, lead), (separated, shown), (where, number)):
            held[cells] = np.where(clearer, new, held[cells])
        meetings[cells] += 1

    def lead_of(one: int, other: int) -> Lead:
        cell = one, other
        return Lead(model=found.models[one].model, group=where[cell], gap=gaps[cell], separated=bool(separated[cell]))

    ones, others = np.nonzero((gaps > 0) & (gaps.T > 0) & (where < where.T))
    firm = (separated & separated.T)[ones, others]
    order = np.lexsort((-np.minimum(gaps, gaps.T)[ones, others], ~firm))[:LISTED_AT_MOST]
    view.pairs = int(np.count_nonzero(np.triu(meetings > 1, 1)))
    view.changed_pairs, view.firmly_changed_pairs = len(ones), int(firm.sum())
    view.order_changes = [
        OrderChange(leads=(lead_of(one, other), lead_of(other, one)))
        for one, other in zip(ones[order], others[order], strict=True)
    ]

"""A leaderboard as it is shown."""

from collections.abc import Collection

from pydantic import Field

from ...analysis.comparability import can_waive
from ...analysis.queries import Weighting
from ...domain.conditions import ConditionValue
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.comparing import ON_THESE_ITEMS
from ...domain.text import digest
from ..view import View
from .groups import GroupView, captions, distinctions
from .query import LeaderboardQuery

# These keep groups apart too, but are no conditions.
_BEYOND_WAIVERS = {"reported_by", "questions", "metric", "correction"}


def can_join(key: str, values: Collection[ConditionValue | None]) -> bool:
    return key not in _BEYOND_WAIVERS and all(can_waive(key, value) for value in values)


def value_token(key: str, value: ConditionValue | None) -> str:
    """Stands for a value in a form, which would not send a long template back byte for byte."""
    return digest(key, value)[:16]


class BoardView(View):
    """A page about one metric of one benchmark."""

    benchmark: str
    metric: str
    query: LeaderboardQuery
    # On runs that are left out.
    notices: list[Notice] = Field(default_factory=list)

    @property
    def subject(self) -> str:
        return self.query.subject(self.benchmark)

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return dict.fromkeys(self.run_ids, self.metric)

    @property
    def scope(self) -> list[str]:
        """A sentence on each way in which the query departs from the plain ranking of whole runs."""
        query = self.query
        sentences = []
        if query.slice:
            sentences.append(_("Only the items whose {label} is “{value}”.", label=query.slice_by, value=query.slice))
        if query.weighting is Weighting.ITEMS:
            sentences.append(_("Every item weighs the same."))
        if query.weighting is Weighting.SUBJECTS:
            sentences.append(_("Every subject weighs the same, whatever its size."))
        if query.these_items:
            sentences.append(ON_THESE_ITEMS().message)
        if query.simultaneous:
            sentences.append(_("Ranks hold for the whole table at once."))
        return sentences


class Leaderboard(BoardView):
    metrics: list[str]
    # The usual pass@k and pass^k, which `metric` can name too.
    pass_metrics: list[str] = Field(default_factory=list)
    # How many of the benchmark's runs are on another metric's board only.
    without_metric: int = 0
    # Whether `corrected` could change anything.
    has_grades: bool = False
    groups: list[GroupView]
    # Each label's values, for `slice`.
    slices: dict[str, list[str]] = Field(default_factory=dict)

    @property
    def run_ids(self) -> list[str]:
        return [run_id for each in self.groups for run_id in each.run_ids]

    @property
    def has_errors(self) -> bool:
        return any(row.counts.errors for each in self.groups for row in each.rows)

    @property
    def has_repeats(self) -> bool:
        return any(row.counts.repeats > 1 for each in self.groups for row in each.rows)

    @property
    def has_costs(self) -> bool:
        return any(row.cost is not None or row.tokens is not None for each in self.groups for row in each.rows)

    def joining(self, group: GroupView) -> dict[str, list[str]]:
        """The conditions to waive for a group to join the first, with their values' tokens. Empty if none would do."""
        values = {key: dict.fromkeys(self.groups[0].values_of(key) + group.values_of(key)) for key in group.differing}
        if not group.differing or not all(can_join(key, values[key]) for key in group.differing):
            return {}
        return {key: [value_token(key, value) for value in its] for key, its in values.items()}

    def group_number(self, run_id: str) -> int:
        return next(number for number, each in enumerate(self.groups, start=1) if run_id in each.run_ids)

    @property
    def first_alone(self) -> int:
        """The place from which every group is of one run. A board's only group is shown in full all the same."""
        places = (place for place, group in enumerate(self.groups, start=1) if len(group.rows) > 1)
        return max(places, default=int(len(self.groups) == 1))

    @property
    def distinctions(self) -> list[dict[str, str]]:
        return distinctions(self.groups)

    @property
    def captions(self) -> list[str]:
        return captions(self.groups)

    @property
    def title(self) -> str:
        return _("{benchmark} leaderboard", benchmark=self.subject)

    @property
    def summary(self) -> str:
        if len(self.groups) == 1:
            return self.groups[0].summary
        return _(
            "These runs were measured in {count:,} different ways, and are ranked only within each. "
            "In the largest group: {finding}",
            count=len(self.groups),
            finding=self.groups[0].summary,
        )


class OneGroupView(BoardView):
    """A page about one group. It tells nothing of the others."""

    group: GroupView

    @property
    def run_ids(self) -> list[str]:
        return self.group.run_ids

"""One group as it is shown, and what tells it from the others."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import BaseModel

from ...analysis.excerpts import excerpts
from ...analysis.scores import ScoredRun
from ...analysis.sentences import contested_lead, status_meaning
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue, in_display_order, label_of, value_text
from ...domain.language import _
from ...domain.notices import Notice, Severity, ranked
from ...domain.notices.comparing import MISSING_N, NO_INTERVAL
from ...domain.notices.judging import NONE_CORRECTED, NOT_CORRECTED
from ...domain.notices.ranking import NONE_HAS_INTERVAL, NONE_HAS_N
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...stats import RankRange

# Notices that name their model, and what is said instead when every row has one.
_FOR_ALL_ROWS = {MISSING_N.code: NONE_HAS_N, NO_INTERVAL.code: NONE_HAS_INTERVAL, NOT_CORRECTED.code: NONE_CORRECTED}


class Row(ScoredRun):
    rank: RankRange | None = None
    # Ranked, and not shown to be worse than the run with the best score.
    level_with_leader: bool = False
    # What tells this run from the model's others in the group.
    mark: str | None = None
    # Of the whole run, in US dollars and tokens.
    cost: float | None = None
    tokens: int | None = None

    @property
    def name(self) -> str:
        return f"{self.model} ({self.mark})" if self.mark else self.model


class GroupView(BaseModel):
    status: Status
    # A waived condition with several values is listed under `waived_values` instead.
    conditions: dict[str, ConditionValue | None]
    waived_values: dict[str, list[ConditionValue | None]]
    waivers: list[Waiver]
    unknown: list[str]
    # Unclassified harness settings in which its runs differ.
    settings: list[str] = []
    # What keeps this group apart from the first.
    differing: list[str]
    # Who reported the runs, or the file that they came in, where that is part of the group.
    source: str | None
    units: Units
    notices: list[Notice]
    rows: list[Row]

    @property
    def run_ids(self) -> list[str]:
        return [row.run_id for row in self.rows]

    @property
    def ranked_rows(self) -> list[Row]:
        return [row for row in self.rows if row.rank]

    def shown_rank(self, row: Row) -> RankRange | None:
        """First of one is no rank."""
        return row.rank if self._ranks else None

    @cached_property
    def _ranks(self) -> bool:
        return len(self.ranked_rows) > 1

    @property
    def shown_status(self) -> Status | None:
        """Beside one run, "valid" would read as leave to compare it with the others."""
        return None if len(self.rows) == 1 and self.status is Status.VALID else self.status

    @property
    def said_once(self) -> list[Notice]:
        """The group's notices, and those that every row carries."""
        for_all = [_FOR_ALL_ROWS[code]() for code in self._common_codes]
        return ranked(self.notices + self._common_notices + for_all)

    def said_of(self, row: Row) -> list[Notice]:
        """The row's caveats that `said_once` does not cover."""
        return [
            notice
            for notice in row.notices
            if notice.severity is not Severity.INFO
            and notice.code not in self._common_codes
            and notice not in self._common_notices
        ]

    def is_marked_level(self, row: Row) -> bool:
        """The leader's own row needs no mark."""
        return row.level_with_leader and row is not self.rows[0]

    @property
    def status_in_words(self) -> str:
        return status_meaning(self.status, self.notices)

    def values_of(self, key: str) -> list[ConditionValue | None]:
        if key == "reported_by":
            return [self.source]
        return self.waived_values.get(key) or [self.conditions.get(key)]

    @property
    def summary(self) -> str:
        """Who cannot be separated from the leader."""
        if len(self.ranked_rows) < 2:
            alone = _("One run, with nothing measured the same way to rank it against.")
            return alone if len(self.rows) == 1 else _("No ranking: that takes two complete runs with intervals.")
        level = [(row.name, row.score) for row in self.rows if row.level_with_leader]
        if len(level) > 1:
            sentence = contested_lead(level)
        elif len(self.ranked_rows) < len(self.rows):
            sentence = _("{leader} leads, and is separated from every other run that has a rank.", leader=level[0][0])
        else:
            sentence = _("{leader} leads, and is separated from every other run.", leader=level[0][0])
        return self.qualified(sentence)

    def qualified(self, sentence: str) -> str:
        return self.status.qualified(sentence)

    @cached_property
    def _common_notices(self) -> list[Notice]:
        return [notice for notice in self.rows[0].notices if all(notice in row.notices for row in self.rows)]

    @cached_property
    def _common_codes(self) -> list[str]:
        codes = [{notice.code for notice in row.notices if notice not in self._common_notices} for row in self.rows]
        return [code for code in _FOR_ALL_ROWS if all(code in its for its in codes)]


def distinctions(groups: Sequence[GroupView]) -> list[dict[str, str]]:
    """For each group, its value of everything that keeps any of the groups apart, cut to the telling part."""
    keys = in_display_order(
        {key for group in groups for key in group.differing} - {"questions", "metric", "correction"}
    )
    columns = {key: excerpts([_values_text(group, key) for group in groups]) for key in keys}
    return [{key: texts[place] for key, texts in columns.items() if texts[place]} for place in range(len(groups))]


def captions(groups: Sequence[GroupView]) -> list[str]:
    """`distinctions`, each on one line."""
    return [" · ".join(f"{label_of(key)}: {text}" for key, text in each.items()) for each in distinctions(groups)]


def _values_text(group: GroupView, key: str) -> str:
    if key == "reported_by":
        return group.source or ""
    return ", ".join(map(value_text, group.values_of(key)))

"""Which item a rater is given next. People work down one random order, so what they have graded is a random sample."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from .grades import Grade, GradeState

# An item that was handed out is left to its rater for this long.
HELD_FOR = timedelta(minutes=15)
# One item in so many goes to a second person, which shows how far people agree.
SECOND_OPINION_EVERY = 5
MOST_SKIPS = 2


def grading_order(item_ids: Iterable[str]) -> list[str]:
    """Random as far as scores go, and the same for every run, so that two runs' grades pair. It must never change."""
    return sorted(item_ids, key=drawn_number)


def drawn_number(item_id: str) -> int:
    return int.from_bytes(hashlib.blake2b(item_id.encode(), digest_size=8).digest())


@dataclass(frozen=True, eq=False)
class GradingQueue:
    # The items that the judge scored.
    order: Sequence[str]
    grades: Sequence[Grade]
    now: datetime

    @cached_property
    def _drawn(self) -> dict[str, dict[str, Grade]]:
        """By item and rater. An item that was picked by hand is still to be drawn."""
        found: dict[str, dict[str, Grade]] = defaultdict(dict)
        for grade in self.grades:
            if grade.random:
                found[grade.item_id][grade.rater] = grade
        return dict(found)

    @property
    def graded(self) -> int:
        return sum(any(each.state is GradeState.GRADED for each in its.values()) for its in self._drawn.values())

    def answers_of(self, rater: str) -> list[Grade]:
        """Graded or skipped, in the order of the items."""
        own = {item_id: its[rater] for item_id, its in self._drawn.items() if rater in its}
        return [own[item_id] for item_id in grading_order(own) if own[item_id].state is not GradeState.OPEN]

    def next_for(self, rater: str) -> str | None:
        held = (item_id for item_id, its in self._drawn.items() if rater in its and its[rater].state is GradeState.OPEN)
        free = (item_id for place, item_id in enumerate(self.order) if self._wants(item_id, place, rater))
        return next((item_id for item_id in held if item_id in self.order), None) or next(free, None)

    def _wants(self, item_id: str, place: int, rater: str) -> bool:
        its = self._drawn.get(item_id, {})
        live = [
            each.state for each in its.values() if each.state is not GradeState.OPEN or self.now - each.at < HELD_FOR
        ]
        skips, opinions = live.count(GradeState.SKIPPED), 1 + (place % SECOND_OPINION_EVERY == 1)
        return rater not in its and skips < MOST_SKIPS and len(live) - skips < opinions

    def has_come_up(self, item_id: str, rater: str) -> bool:
        """An item further down the order would be one picked by hand."""
        for each in self.order:
            if each == item_id:
                return True
            if each not in self._drawn:
                break
        return rater in self._drawn.get(item_id, {}) and item_id in self.order

"""A view is built in two steps: `load` reads its inputs from the store, and `compute` needs nothing but those."""

from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel

from ..analysis.comparability import Group
from ..analysis.measurements import Measurement
from ..analysis.queries import Query
from ..domain.items import ItemScores
from ..domain.text import digest
from ..store.database import Transaction
from .view import View

BYTES_PER_ROW = 4000
# In a share, in place of an id or a text that its page does not show.
HIDDEN = "hidden"


class Context(BaseModel):
    """What a page needs besides scores. An evidence file holds it, so a field added after a release needs a default."""

    @property
    def fingerprint(self) -> str:
        return self.model_dump_json(exclude_computed_fields=True)

    def naming_only(self, run_ids: Collection[str]) -> Self:
        """For a share, which holds the id of no other run."""
        return self


C = TypeVar("C", bound=Context)
Q = TypeVar("Q", bound=Query)
V = TypeVar("V", bound=View)
T = TypeVar("T")


@dataclass(frozen=True)
class Inputs(Generic[C]):
    # The scores that the page is computed from, already sliced and weighted. A run that stands alone is a group of one.
    groups: list[Group]
    context: C
    # Fields of the view that tell of what is not on the page, such as the other metrics. No share has them.
    live: dict[str, Any] = field(default_factory=dict)

    @property
    def measurements(self) -> Iterator[Measurement]:
        return (member for group in self.groups for member in group.members)

    @property
    def fingerprint(self) -> str:
        """A run's document holds the digests of its items and scores, so it stands for them."""
        groups = [
            (
                group.least_expected,
                group.offered_waivers,
                [
                    (each.run.model_dump_json(exclude_computed_fields=True), each.metric.name, each.metric.bounds)
                    for each in group.members
                ],
            )
            for group in self.groups
        ]
        # Grades are stored apart from their run, and bring notices of their own.
        grading = [
            (each.run.id, each.grades is not None and ItemScores.one_each(each.grades).checksum, each.metric.notices)
            for each in self.measurements
            if each.is_corrected or each.metric.notices
        ]
        return digest(groups, grading, self.context.fingerprint, self.live)


def cached(
    tx: Transaction,
    query: Q,
    load: Callable[[Transaction, Q], Inputs[C]],
    compute: Callable[[Inputs[C], Q], T],
    size_bytes: Callable[[T], int],
    also_on: Hashable = None,
) -> T:
    """After any write the inputs are loaded again, but the result is computed again only if they have changed.

    `also_on` stands for an input that changes without a write to results. The result is shared between requests, so a
    caller must not change it.
    """

    def build() -> T:
        inputs = load(tx, query)
        return tx.cache.through((query, inputs.fingerprint), lambda: compute(inputs, query), size_bytes)

    return tx.remembered((query, also_on), build, size_bytes)


def live_view(
    tx: Transaction,
    query: Q,
    load: Callable[[Transaction, Q], Inputs[C]],
    compute: Callable[[Inputs[C], Q], V],
    size_bytes: Callable[[V], int] = lambda view: BYTES_PER_ROW * len(view.run_ids),
    also_on: Hashable = None,
) -> V:
    def with_live_fields(inputs: Inputs[C], query: Q) -> V:
        return compute(inputs, query).model_copy(update=inputs.live)

    return cached(tx, query, load, with_live_fields, size_bytes, also_on)

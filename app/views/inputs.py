"""A view is built in two steps: `load` reads its inputs from the store, and `compute` needs nothing but those."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel

from ..analysis.comparability import Group
from ..analysis.measurements import Measurement
from ..analysis.queries import Query
from ..domain.text import digest
from ..store.cache import Cache
from ..store.database import Transaction
from .view import View

BYTES_PER_ROW = 3000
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
    # For what several pages compute from the same groups.
    cache: Cache | None = None

    @property
    def measurements(self) -> Iterator[Measurement]:
        return (member for group in self.groups for member in group.members)

    @property
    def fingerprint(self) -> str:
        return digest([group.fingerprint for group in self.groups], self.context.fingerprint, self.live)


def cached(
    tx: Transaction,
    query: Q,
    load: Callable[[Transaction, Q], Inputs[C]],
    compute: Callable[[Inputs[C], Q], T],
    size_bytes: Callable[[T], int],
) -> T:
    """The inputs are loaded again once something that `load` read has changed, and the result only if they differ.

    The result is shared between requests, so a caller must not change it.
    """

    def build() -> tuple[str, T]:
        inputs = replace(load(tx, query), cache=tx.caches.computed)
        fingerprint, before = inputs.fingerprint, tx.last_remembered(query)
        return fingerprint, before[1] if before and before[0] == fingerprint else compute(inputs, query)

    return tx.remembered(query, build, lambda built: size_bytes(built[1]))[1]


def live_view(
    tx: Transaction,
    query: Q,
    load: Callable[[Transaction, Q], Inputs[C]],
    compute: Callable[[Inputs[C], Q], V],
    size_bytes: Callable[[V], int] = lambda view: BYTES_PER_ROW * len(view.run_ids),
) -> V:
    def with_live_fields(inputs: Inputs[C], query: Q) -> V:
        return compute(inputs, query).model_copy(update=inputs.live)

    return cached(tx, query, load, with_live_fields, size_bytes)

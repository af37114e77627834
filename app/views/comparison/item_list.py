"""The items of a comparison, filtered, searched and paged."""

import math
from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from ...analysis.cuts import offered_slices
from ...analysis.measurements import measure
from ...analysis.pairs import Pair, load_pair
from ...analysis.queries import Name
from ...analysis.statuses import Status
from ...domain import limits
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.runs import Run
from ...domain.text import folded
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...store.database import Transaction
from ...store.texts import ids_with
from . import CompareQuery
from .item_texts import ComparedItem, compared_items
from .outcomes import ItemFilter, Mask, Outcomes

PAGE_SIZE = 25
# Items whose texts are held at once while all are written out.
BATCH = 5000


class ComparedItemsQuery(CompareQuery):
    show: ItemFilter = ItemFilter.REGRESSED
    search: Name = Field("", description="A phrase in an item's id, labels, question, target or responses.")
    page: int = Field(1, ge=1, le=limits.ITEMS)

    @property
    def comparison_params(self) -> dict[str, object]:
        return self.params(show=None, search=None, page=None)


class RunName(BaseModel):
    run_id: str
    model: str
    benchmark: str


class ComparedItems(BaseModel):
    status: Status
    varied: list[str]
    waivers: list[Waiver]
    notices: list[Notice]
    base_run: RunName
    new_run: RunName
    units: Units
    has_texts: bool
    # Each label's values in the whole runs, to slice by.
    slices: dict[str, list[str]]
    # Among the items that match `search`.
    counts: dict[ItemFilter, int]
    pages: int
    items: list[ComparedItem]
    query: ComparedItemsQuery


def item_list(tx: Transaction, query: ComparedItemsQuery) -> ComparedItems:
    """A page past the end gives the last one."""
    # Memory takes up to four bytes a character.
    return tx.remembered(query, lambda: _page(tx, query), lambda page: 4 * len(page.model_dump_json()))


def _page(tx: Transaction, query: ComparedItemsQuery) -> ComparedItems:
    outcomes, among = _selection(tx, query)
    pair, places = outcomes.pair, outcomes.places(query.show, among)
    pages = max(1, math.ceil(len(places) / PAGE_SIZE))
    page = min(query.page, pages)
    return ComparedItems(
        status=pair.assessment.status,
        varied=pair.assessment.varied,
        waivers=pair.assessment.waivers,
        notices=pair.assessment.notices,
        base_run=_name(pair.base.run),
        new_run=_name(pair.new.run),
        units=Units.of(pair.base.metric),
        has_texts=pair.base.run.has_texts or pair.new.run.has_texts,
        slices=offered_slices([measure(tx, [each.run], each.metric.name)[0] for each in (pair.base, pair.new)]),
        counts=outcomes.counts(among),
        pages=pages,
        items=compared_items(tx, outcomes, places[(page - 1) * PAGE_SIZE : page * PAGE_SIZE].tolist()),
        query=query.model_copy(update={"page": page}),
    )


def every_item(tx: Transaction, query: ComparedItemsQuery) -> tuple[Pair, Iterator[ComparedItem]]:
    """The items of all pages, in the order of their ids, which keeps each batch to few chunks of text."""
    outcomes, among = _selection(tx, query)
    places = sorted(outcomes.places(query.show, among).tolist())
    batches = (compared_items(tx, outcomes, places[start : start + BATCH]) for start in range(0, len(places), BATCH))
    return outcomes.pair, (item for batch in batches for item in batch)


def _selection(tx: Transaction, query: ComparedItemsQuery) -> tuple[Outcomes, Mask]:
    pair = load_pair(tx, query)
    if not pair.assessment.allows_verdict:
        raise InputError(_("These runs cannot be compared, so neither can their items. The comparison says why."))
    if not pair.paired:
        raise InputError(_("Comparing item by item needs both runs' per-item scores, on mostly the same items."))
    everything = np.ones(len(pair.alignment.items), dtype=np.bool_)
    among = _matches(tx, pair, folded(query.search)) if query.search else everything
    return Outcomes(pair), among


def _matches(tx: Transaction, pair: Pair, phrase: str) -> Mask:
    items = pair.alignment.items
    in_texts = ids_with(tx, pair.base.run, phrase) | ids_with(tx, pair.new.run, phrase)
    matches = np.array([item_id in in_texts or phrase in folded(item_id) for item_id in items.ids])
    for label, values in items.labels.items():
        matches |= np.array([phrase in folded(value) for value in sorted(set(values))])[items.codes(label)]
    return matches


def _name(run: Run) -> RunName:
    return RunName(run_id=run.id, model=run.model, benchmark=run.benchmark)

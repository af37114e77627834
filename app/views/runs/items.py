"""One run's items, with their scores and texts."""

import math
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, Field

from ...analysis.measurements import Measurement
from ...analysis.queries import Name, Query
from ...domain.errors import NotFound
from ...domain.items import ItemScores, ItemSet
from ...domain.language import _
from ...domain.runs import Run
from ...domain.text import folded, storable
from ...domain.texts import ItemText
from ...domain.units import Units
from ...stats.moments import known
from ...store.database import Transaction
from ...store.scores import load_run_data
from ...store.texts import ids_with, load_texts
from .detail import RunQuery, chosen_measurement, slice_labels

PAGE_SIZE = 25
ITEM_ID_LENGTH = 10_000
OPENING_LENGTH = 140

Shown = Literal["all", "failed", "passed", "errored"]


class ItemsQuery(RunQuery):
    show: Shown = Field("all", description="`passed` items have the best possible score on every scored attempt.")
    slice: Name | None = Field(None, description="Only the items with this value of `label`.")
    q: Name = Field("", description="Text to find in an item's id, question, target or responses.")
    page: int = Field(1, ge=1, le=1_000_000)


class ItemQuery(Query):
    id: Annotated[str, Field(max_length=ITEM_ID_LENGTH), AfterValidator(storable)]


class ItemScore(BaseModel):
    # Over the scored attempts. Under pass@k, the item's chance.
    mean: float | None
    # Null is an attempt that errored or has no score.
    attempts: list[float | None]


class Item(BaseModel):
    id: str
    labels: dict[str, str]
    # By metric, for those that attempted it.
    scores: dict[str, ItemScore]
    question: str | None
    target: str | None
    responses: list[str]

    @property
    def opening(self) -> str:
        """The end of the question: a prompt starts with the examples that every item shares."""
        text = " ".join((self.question or "")[-4 * OPENING_LENGTH :].split())
        return text if len(text) <= OPENING_LENGTH else f"…{text[-OPENING_LENGTH:]}"


class RunItem(Item):
    run_id: str
    model: str
    benchmark: str
    units: dict[str, Units]


class ItemList(BaseModel):
    metric: str
    items: list[Item]
    # How many items each value of `show` gives, under the other filters.
    counts: dict[Shown, int]
    pages: int


def run_item(tx: Transaction, run: Run, item_id: str) -> RunItem:
    data = load_run_data(tx, run)
    if data.items is None or item_id not in data.items.positions:
        raise NotFound(_("This run has no item “{id}”.", id=item_id[:OPENING_LENGTH]))
    [item] = _items(tx, run, data.items, dict(data.scores), [data.items.positions[item_id]])
    units = {name: Units.of(metric) for name in item.scores if (metric := run.metric(name))}
    return RunItem(**dict(item), run_id=run.id, model=run.model, benchmark=run.benchmark, units=units)


def item_list(tx: Transaction, run: Run, query: ItemsQuery) -> ItemList:
    chosen = chosen_measurement(tx, run, query.metric, query.errors_fail)
    name, items = chosen.metric.name, chosen.items
    if items is None or chosen.stored is None:
        return ItemList(metric=name, items=[], counts={"all": 0}, pages=0)
    wanted = chosen.stored.attempts > 0
    if query.slice is not None:
        label = query.label if query.label in items.labels else next(iter(slice_labels(chosen)), None)
        wanted &= np.array([value == query.slice for value in items.labels[label]]) if label else False
    if query.q:
        wanted &= _matching(tx, run, items, folded(query.q))
    masks = {shown: mask & wanted for shown, mask in _outcomes(chosen, chosen.stored).items()}
    places = np.flatnonzero(masks[query.show]) if query.show in masks else np.array([], dtype=np.int64)
    page = places[(query.page - 1) * PAGE_SIZE : query.page * PAGE_SIZE].tolist()
    listed = _items(tx, run, items, {name: chosen.stored}, page)
    if chosen.metric.pass_at_k and chosen.scores:
        for item, place in zip(listed, page, strict=True):
            item.scores[name].mean = known(chosen.scores.means[place])
    return ItemList(
        metric=name,
        items=listed,
        counts={shown: int(np.count_nonzero(mask)) for shown, mask in masks.items()},
        pages=math.ceil(len(places) / PAGE_SIZE),
    )


def _outcomes(measurement: Measurement, stored: ItemScores) -> dict[Shown, NDArray[np.bool_]]:
    """Only a share of items has passes and failures."""
    masks: dict[Shown, NDArray[np.bool_]] = {"all": stored.attempts > 0}
    if Units.of(measurement.metric).is_percent and measurement.scores is not None:
        means = measurement.scores.means
        passed = means == int(measurement.metric.higher_is_better)
        masks |= {"failed": ~passed & ~np.isnan(means), "passed": passed}
    if measurement.errors:
        masks["errored"] = stored.totals(np.isnan(stored.values)) > 0
    return masks


def _matching(tx: Transaction, run: Run, items: ItemSet, sought: str) -> NDArray[np.bool_]:
    found = ids_with(tx, run, sought)
    return np.array([item_id in found or sought in folded(item_id) for item_id in items.ids])


def _items(tx: Transaction, run: Run, items: ItemSet, scores: dict[str, ItemScores], places: list[int]) -> list[Item]:
    texts = load_texts(tx, run.id, [items.ids[place] for place in places]) if run.has_texts else {}
    listed = []
    for place in places:
        text = texts.get(items.ids[place], ItemText())
        own = {
            name: ItemScore(mean=known(each.means[place]), attempts=each.row(place))
            for name, each in scores.items()
            if each.attempts[place]
        }
        listed.append(
            Item(
                id=items.ids[place],
                labels={name: values[place] for name, values in items.labels.items() if values[place]},
                scores=own,
                question=text.question or None,
                target=text.target or None,
                responses=list(text.responses),
            )
        )
    return listed

"""Items of a comparison with their questions and both runs' responses. Texts are read only here."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from ...analysis.measurements import Measurement
from ...analysis.pairs import PairQuery, load_pair
from ...domain.choices import MultipleChoice, choices_in
from ...domain.texts import ItemText
from ...stats.moments import known
from ...store.database import Transaction
from ...store.texts import load_texts
from .outcomes import ItemFilter, Outcomes

_CHANGES = (ItemFilter.REGRESSED, ItemFilter.IMPROVED, ItemFilter.UNCHANGED, ItemFilter.UNMATCHED)


class ItemSide(BaseModel):
    # The mean that the comparison uses.
    score: float | None = None
    # Each attempt's score, None where it errored. Empty where the run did not attempt the item.
    attempts: list[float | None] = []
    question: str = ""
    target: str = ""
    responses: list[str] = []

    def choices(self, metric: str) -> MultipleChoice | None:
        is_single = len(self.responses) == len(self.attempts) == 1
        return choices_in(self.question, self.target, self.responses[0], metric, self.score) if is_single else None


class ComparedItem(BaseModel):
    id: str
    change: ItemFilter
    labels: dict[str, str]
    base: ItemSide
    new: ItemSide


def changed_item_texts(tx: Transaction, query: PairQuery, limit: int) -> list[ComparedItem]:
    """The regressed items and then the improved ones, `limit` in all. Empty unless the runs are paired."""
    pair = load_pair(tx, query)
    if not pair.paired:
        return []
    outcomes = Outcomes(pair)
    places = np.concatenate([outcomes.places(ItemFilter.REGRESSED), outcomes.places(ItemFilter.IMPROVED)])
    return compared_items(tx, outcomes, places[:limit].tolist())


def compared_items(tx: Transaction, outcomes: Outcomes, places: Sequence[int]) -> list[ComparedItem]:
    pair = outcomes.pair
    items = pair.alignment.items
    ids = [items.ids[place] for place in places]
    return [
        ComparedItem(
            id=item_id,
            change=next(kind for kind in _CHANGES if outcomes.masks[kind][place]),
            labels={name: values[place] for name, values in items.labels.items() if values[place]},
            base=base,
            new=new,
        )
        for place, item_id, base, new in zip(
            places, ids, _sides(tx, pair.base, ids), _sides(tx, pair.new, ids), strict=True
        )
    ]


def _sides(tx: Transaction, measurement: Measurement, ids: list[str]) -> list[ItemSide]:
    items, stored, scores = measurement.items, measurement.stored, measurement.scores
    assert items is not None and stored is not None and scores is not None
    texts = load_texts(tx, measurement.run.id, ids) if measurement.run.has_texts and ids else {}

    def side(item_id: str) -> ItemSide:
        place, text = items.positions[item_id], texts.get(item_id, ItemText())
        return ItemSide(
            score=known(scores.means[place]),
            attempts=stored.row(place),
            question=text.question,
            target=text.target,
            responses=list(text.responses),
        )

    return [side(item_id) if item_id in items.positions else ItemSide() for item_id in ids]

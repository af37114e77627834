"""Is the benchmark any good? What it can tell apart within one group, and which of its items tell nothing."""

import math
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

import numpy as np
from pydantic import BaseModel, Field

from ...domain import limits
from ...domain.items import SUBJECT, Integers, ItemSet
from ...domain.language import N_, _
from ...stats import Experiment
from ...stats.all_pairs import chosen_variances
from ...stats.discrimination import Reversals, reversals
from ...stats.power import POWER
from ...store.database import Transaction
from ...store.runs import get_runs
from ...store.texts import load_texts
from ..inputs import BYTES_PER_ROW, Inputs, cached
from .boards import BoardContext
from .building import load_group, one_group
from .query import AsJudgedQuery, GroupQuery
from .standings import Standing
from .view import OneGroupView

_PAGING = {"items", "page", "per_page"}
BYTES_PER_ITEM = 400
OPENING_LENGTH = 140
RUNS_SEARCHED = 5


class ItemKind(StrEnum):
    REVERSED = "reversed"
    NOBODY = "nobody_passes"
    EVERYONE = "everyone_passes"

    @property
    def label(self) -> str:
        return _(_KIND_WORDS[self][0])

    @property
    def meaning(self) -> str:
        return _(_KIND_WORDS[self][1])


_KIND_WORDS = {
    ItemKind.REVERSED: (
        N_("Stronger runs fail more"),
        N_(
            "Runs that do better on the other items do worse on these. A wrong label looks like this, and so does luck."
        ),
    ),
    ItemKind.NOBODY: (
        N_("Nobody passes"),
        N_("Every attempt got the worst possible score. These are very hard, or their label or checker is wrong."),
    ),
    ItemKind.EVERYONE: (
        N_("Everyone passes"),
        N_("Every attempt got the best possible score, so these cannot tell the runs apart."),
    ),
}


class QualityQuery(GroupQuery, AsJudgedQuery):
    items: ItemKind = Field(ItemKind.REVERSED, description="Which items to list.")
    page: int = Field(1, ge=1, le=1_000_000)
    per_page: int = Field(50, ge=1, le=limits.ITEMS)


class Reversal(BaseModel):
    # Between the item's score and the runs' means on the other items.
    correlation: float
    # The item's mean in the stronger and in the weaker half of the runs.
    stronger: float
    weaker: float
    # The chance of an order at least this reversed, if strength had no bearing on the item.
    p_value: float
    # Still unlikely after Holm's correction for the number of items.
    beyond_chance: bool


class ListedItem(BaseModel):
    id: str
    subject: str | None
    # How many runs scored it, and the best of them.
    runs: int
    run_id: str
    reversal: Reversal | None


class ItemCounts(BaseModel):
    runs: int
    # Those that at least half of the runs scored.
    items: int
    # A metric with no range has no best or worst score, and so only reversed items.
    by_kind: dict[ItemKind, int]
    beyond_chance: int
    # Whether there are so few runs that no pass/fail item could be beyond chance.
    too_few_runs: bool


class Quality(OneGroupView):
    query: QualityQuery
    power: float = POWER
    # The median over neighbouring runs, for one comparison by itself.
    detectable_difference: float | None
    adjacent_pairs: int
    # By one comparison each, and by the rows of both runs in the ranking.
    separated_alone: int
    separated_in_ranking: int
    # None without two ranked runs that have per-item scores.
    counts: ItemCounts | None
    items: list[ListedItem] = Field(default_factory=list)
    pages: int = 0

    @property
    def labels_used(self) -> list[str]:
        return [SUBJECT] if any(item.subject for item in self.items) else []

    @property
    def title(self) -> str:
        return _("{benchmark}: what it can tell apart", benchmark=self.subject)

    @property
    def summary(self) -> str:
        if not self.adjacent_pairs:
            return self.group.summary
        sentence = _(
            "A comparison separates {separated:,} of {pairs:,} pairs of neighbouring runs.",
            separated=self.separated_alone,
            pairs=self.adjacent_pairs,
        )
        if self.detectable_difference is not None:
            gap = self.group.units.change(self.detectable_difference, signed=False)
            detectable = _("This benchmark can detect a difference of about {gap}.", gap=gap)
            sentence = f"{detectable} {sentence}"
        return self.group.qualified(sentence)

    @property
    def chance(self) -> str:
        """How far the reversed items can be believed."""
        if self.counts is None:
            return ""
        if self.counts.too_few_runs:
            return _(
                "With {runs:,} runs and this many items, even a fully reversed item can be luck. "
                "Treat the list as leads to read, not as findings.",
                runs=self.counts.runs,
            )
        if not self.counts.beyond_chance:
            return _("Among this many items, any of these can be luck. Treat the list as leads to read.")
        return _(
            "Beyond chance, allowing for the number of items: {count:,}. The rest may be luck. "
            "Related models make the same mistakes, so read an item before you correct it.",
            count=self.counts.beyond_chance,
        )


@dataclass(frozen=True)
class _Findings:
    """Arrays with one entry for each of `items`, from which any page is cut."""

    counts: ItemCounts
    items: ItemSet
    places: dict[ItemKind, Integers]
    scored_by: Integers
    run_ids: list[str]
    best_runs: Integers
    reversals: Reversals

    def listed(self, kind: ItemKind, start: int, stop: int) -> list[ListedItem]:
        subjects = self.items.labels.get(SUBJECT)
        return [
            ListedItem(
                id=self.items.ids[place],
                subject=subjects[place] or None if subjects else None,
                runs=int(self.scored_by[place]),
                run_id=self.run_ids[self.best_runs[place]],
                reversal=self._reversal(position) if kind is ItemKind.REVERSED else None,
            )
            for position, place in enumerate(self.places.get(kind, np.zeros(0))[start:stop].tolist(), start)
        ]

    def _reversal(self, position: int) -> Reversal:
        return Reversal(**{name: getattr(self.reversals, name)[position].item() for name in Reversal.model_fields})


def quality(tx: Transaction, query: QualityQuery) -> Quality:
    """Every page of items is cut from one computation."""
    view, findings = cached(
        tx,
        QualityQuery.model_validate(query.model_dump(exclude=_PAGING)),
        load_group,
        _without_items,
        lambda built: BYTES_PER_ROW * len(built[0].run_ids) + (BYTES_PER_ITEM * len(built[1].items) if built[1] else 0),
    )
    return _with_items(view, findings, query)


def compute_quality(inputs: Inputs[BoardContext], query: QualityQuery) -> Quality:
    return _with_items(*_without_items(inputs, query), query)


def _with_items(view: Quality, findings: _Findings | None, query: QualityQuery) -> Quality:
    page: dict[str, object] = {"query": view.query.model_copy(update={name: getattr(query, name) for name in _PAGING})}
    if findings:
        page["items"] = findings.listed(query.items, (query.page - 1) * query.per_page, query.page * query.per_page)
        page["pages"] = math.ceil(findings.counts.by_kind.get(query.items, 0) / query.per_page)
    return view.model_copy(update=page)


def openings(tx: Transaction, view: Quality) -> dict[str, tuple[str, str]]:
    """For each listed item, a run that kept its text, and how its question starts.

    They stay out of the view, so that no share gives a question away.
    """
    found: dict[str, tuple[str, str]] = {}
    runs = get_runs(tx, view.run_ids)
    for run_id in [run_id for run_id in view.run_ids if runs[run_id].has_texts][:RUNS_SEARCHED]:
        if wanted := [item.id for item in view.items if item.id not in found]:
            texts = load_texts(tx, run_id, wanted)
            found |= {item_id: (run_id, text.question[:OPENING_LENGTH]) for item_id, text in texts.items()}
    return found


def _without_items(inputs: Inputs[BoardContext], query: QualityQuery) -> tuple[Quality, _Findings | None]:
    standing, fields = one_group(inputs, query)
    pairs = max(0, len(standing.ranked) - 1)
    findings = _findings(standing)
    view = Quality(
        **fields,
        detectable_difference=_detectable(standing),
        adjacent_pairs=pairs,
        separated_alone=int(np.count_nonzero(standing.tests.neighbours_p < query.inference.alpha)),
        separated_in_ranking=int(np.count_nonzero(standing.outcomes.diagonal(1) * standing.outcomes.diagonal(-1))),
        counts=findings.counts if findings else None,
    )
    return view, findings


def _detectable(standing: Standing) -> float | None:
    samples, paired = standing.aligned.pairable_samples, standing.aligned.paired
    below = np.arange(1, len(samples))
    variances = chosen_variances(samples, below - 1, below, paired[below, below - 1])
    by_error = below[np.argsort(variances, kind="stable")][np.sort(variances) > 0].tolist()
    places = by_error[(len(by_error) - 1) // 2 : len(by_error) // 2 + 1]
    middle = filter(None, (Experiment.of(samples[at], samples[at - 1], bool(paired[at, at - 1])) for at in places))
    gaps = list(filter(None, (each.detectable_difference(standing.query.inference) for each in middle)))
    return median(gaps) if gaps else None


def _findings(standing: Standing) -> _Findings | None:
    aligned = standing.aligned
    per_item = {place: member.scores for place, member in enumerate(standing.ranked) if member.scores is not None}
    if len(per_item) < 2:
        return None
    runs = [standing.ranked[place].run for place in per_item]
    scored_by, best_runs = np.zeros((2, len(aligned.items)), dtype=np.int64)
    for number, place in reversed(list(enumerate(per_item))):
        scored_by[aligned.scored_places[place]] += 1
        best_runs[aligned.scored_places[place]] = number
    is_judged = scored_by >= max(2, len(runs) / 2)
    judged, scores = np.flatnonzero(is_judged), aligned.means_at(is_judged)[list(per_item)]
    totals, sizes = np.array([(np.nansum(each.means), each.scored) for each in per_item.values()]).T
    found = reversals(scores, totals, sizes, standing.sign > 0, standing.query.inference.alpha)
    places = {ItemKind.REVERSED: judged[found.places]}
    if bounds := standing.ranked[0].metric.bounds:
        for kind, bound in zip((ItemKind.NOBODY, ItemKind.EVERYONE), bounds[:: standing.sign], strict=True):
            places[kind] = judged[((scores == bound) | np.isnan(scores)).all(axis=0)]
    counts = ItemCounts(
        runs=len(runs),
        items=len(judged),
        by_kind={kind: len(its) for kind, its in places.items()},
        beyond_chance=int(found.beyond_chance.sum()),
        too_few_runs=found.too_few_runs and not found.beyond_chance.any(),
    )
    return _Findings(counts, aligned.items, places, scored_by, [run.id for run in runs], best_runs, found)

"""The sides to choose from, before two are named."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...analysis.choosing import oldest_first
from ...analysis.folding import position
from ...domain.language import _, current_language
from ...domain.tags import TagFilter
from ...domain.text import natural_order
from ...store.baselines import all_baselines
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs, recent_models
from ...store.uploads import uploads_of_one_model
from ..series_sides import SERIES_SIDE, runs_at
from .sides import BASELINE, UPLOAD, side_of_model

OFFERED_MODELS = 1000
OFFERED_UPLOADS = 50

# A side, and what to call it.
Offer = tuple[str, str]


@dataclass(frozen=True)
class SideChoices:
    baselines: list[Offer]
    models: list[Offer]
    uploads: list[Offer]

    @property
    def sides(self) -> list[str]:
        return [side for side, _label in (*self.baselines, *self.models, *self.uploads)]


def side_choices(tx: Transaction, tags: TagFilter) -> SideChoices:
    key = SideChoices, tags, current_language.get()
    return tx.remembered(key, lambda: _offered(tx, tags), lambda found: 500 * len(found.sides))


def _offered(tx: Transaction, tags: TagFilter) -> SideChoices:
    models = sorted(recent_models(tx, RunFilter(tags=tags), (), OFFERED_MODELS), key=natural_order)
    return SideChoices(
        baselines=[(BASELINE + each.name, f"{each.name} ({each.label})") for each in all_baselines(tx, moves=1)],
        models=[(side_of_model(name), name) for name in models],
        uploads=[
            (
                UPLOAD + each.id,
                _("{model}, uploaded {time}", model=model, time=each.created_at.strftime("%Y-%m-%d %H:%M")),
            )
            for each, model in uploads_of_one_model(tx, tags, OFFERED_UPLOADS)
            if not each.undone_at
        ],
    )


def earlier_and_later(tx: Transaction, models: Sequence[str], tags: TagFilter) -> list[str]:
    """The later step, or else the later date, is the one in question. Of two at once, `v1.1` follows `v1`."""

    latest = {}
    for model in models:
        at_point = runs_at(tx, model, tags) if model.startswith(SERIES_SIDE) else []
        runs = at_point or find_runs(tx, RunFilter(model=model, tags=tags))
        latest[model if at_point else side_of_model(model)] = oldest_first(runs)[-1] if runs else None
    by_step = len({run.series if run and run.step is not None else side for side, run in latest.items()}) == 1

    def lateness(side: str) -> tuple[float, object]:
        run = latest[side]
        return 0 if run is None else position(run) if by_step else run.measured_at.timestamp(), natural_order(side)

    return sorted(latest, key=lateness)

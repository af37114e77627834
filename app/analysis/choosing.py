"""Which of a model's runs stands for it: its latest complete one, never its best."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from operator import attrgetter

from ..domain.runs import Run
from .comparability import Group
from .measurements import Measurement


def recency(run: Run) -> tuple[datetime, datetime]:
    return run.measured_at, run.created_at


def oldest_first(runs: Iterable[Run]) -> list[Run]:
    """By date, except that one model's checkpoints go by step among themselves, whenever each was measured."""
    ordered = sorted(runs, key=recency)
    places = defaultdict(list)
    for place, run in enumerate(ordered):
        if run.step is not None:
            places[run.model, run.series].append(place)
    for its in places.values():
        for place, run in zip(its, sorted((ordered[each] for each in its), key=attrgetter("step")), strict=True):
            ordered[place] = run
    return ordered


def by_model(
    measurements: Iterable[Measurement], name_of: Callable[[Run], str] = attrgetter("model")
) -> dict[str, list[Measurement]]:
    """Each model's runs, the latest last."""
    by_run = {id(each.run): each for each in measurements}
    found: dict[str, list[Measurement]] = {}
    for run in oldest_first(each.run for each in by_run.values()):
        found.setdefault(name_of(run), []).append(by_run[id(run)])
    return found


def latest_complete(group: Group, name_of: Callable[[Run], str] = attrgetter("model")) -> dict[str, Measurement]:
    return {model: its[-1] for model, its in by_model(group.complete, name_of).items()}

"""Names in use that an arriving run may have meant, so that it is not ranked apart for a spelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...domain.language import _
from ...domain.names import alike
from ...domain.runs import Run
from ...domain.tags import NO_TAGS
from ...store.database import Transaction
from ...store.runs import all_names, name_counts, typical_runs

MOST_OFFERS = 12
MOST_CHOICES = 3


@dataclass(frozen=True)
class StoredName:
    # The import option that would rename it, and that option's scope.
    key: str
    scope: str
    sentence: str
    stored: list[str]


def stored_names(tx: Transaction, arriving: Sequence[Run]) -> list[StoredName]:
    return [*_spellings(tx, arriving), *_metrics(tx, arriving)][:MOST_OFFERS]


def _spellings(tx: Transaction, arriving: Sequence[Run]) -> Iterator[StoredName]:
    scopes = {"benchmark": {run.benchmark: run.imported_benchmark or "" for run in arriving}}
    # No option renames one model among several.
    if len(models := {run.model for run in arriving}) == 1:
        scopes["model"] = dict.fromkeys(models, "")
    for key, by_name in scopes.items():
        for spellings in alike(sorted({*all_names(tx, key), *by_name})):
            counts = name_counts(tx, key, spellings) if not by_name.keys().isdisjoint(spellings) else {}
            for name in (each for each in spellings if counts and each in by_name and each not in counts):
                sentence = _("“{name}” would be a new name, beside one that is spelled like it.", name=name)
                yield StoredName(key, by_name[name], sentence, sorted(counts)[:MOST_CHOICES])


def _metrics(tx: Transaction, arriving: Sequence[Run]) -> Iterator[StoredName]:
    by_benchmark: dict[str, list[Run]] = {}
    for run in arriving:
        by_benchmark.setdefault(run.benchmark, []).append(run)
    for benchmark, [run, *others] in list(by_benchmark.items())[:MOST_OFFERS]:
        own = run.headline
        if {each.name for its in (run, *others) for each in its.metrics} != {own.name}:
            continue
        stored = [metric for each, _count in typical_runs(tx, [benchmark], NO_TAGS) for metric in each.metrics]
        fitting = [
            each.name for each in stored if (each.bounds, each.higher_is_better) == (own.bounds, own.higher_is_better)
        ]
        if fitting and all(each.name != own.name for each in stored):
            sentence = _(
                "No stored run of {benchmark} has the metric “{name}”, so this would be ranked apart from them.",
                benchmark=benchmark,
                name=own.name,
            )
            yield StoredName(
                "metric", run.imported_benchmark or "", sentence, list(dict.fromkeys(fitting))[:MOST_CHOICES]
            )

"""One score of an aggregate table, with all that the table says of it."""

from dataclasses import dataclass

from ...domain.metrics import CountBasis
from .cells import Cell
from .context import Meaning


@dataclass
class Entry:
    row: int
    line: int
    model: str | None
    benchmark: str | None
    metric: str
    cell: Cell
    conditions: dict[str, object]
    meaning: Meaning
    n: int | None
    n_basis: CountBasis
    stderr: Cell | None


def with_stderr_rows(entries: list[Entry]) -> list[Entry]:
    """A row whose metric is `acc_stderr` belongs to the row of `acc`."""

    def key(entry: Entry, metric: str) -> tuple[object, ...]:
        return entry.model, entry.benchmark, repr(entry.conditions), metric

    if not any("_stderr" in entry.metric for entry in entries):
        return entries
    kept = []
    latest: dict[tuple[object, ...], Entry] = {}
    for entry in entries:
        latest[key(entry, entry.metric)] = entry
        owner = latest.get(key(entry, entry.metric.replace("_stderr", ""))) if "_stderr" in entry.metric else None
        if owner is None:
            kept.append(entry)
        else:
            owner.stderr = entry.cell
    return kept

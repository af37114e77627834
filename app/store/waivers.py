"""Waivers saved for a benchmark."""

from collections.abc import Collection, Iterable

from sqlalchemy import Column, String, Table, Text, delete, insert, select, update

from ..domain.text import clean_name
from ..domain.waivers import Waiver
from .batching import batches
from .database import Transaction
from .run_tables import benchmark_topics
from .schema import metadata

waivers = Table(
    "waivers",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("benchmark", Text, nullable=False, index=True),
    Column("document", Text, nullable=False),
)


def saved_waivers(tx: Transaction, benchmark: str) -> list[Waiver]:
    return waivers_by_benchmark(tx, [benchmark])[benchmark]


def waivers_by_benchmark(tx: Transaction, benchmarks: Collection[str]) -> dict[str, list[Waiver]]:
    found: dict[str, list[Waiver]] = {benchmark: [] for benchmark in benchmarks}
    query = select(waivers.c.benchmark, waivers.c.document).order_by(waivers.c.id)
    for batch in batches(benchmarks):
        for benchmark, document in tx.read_about(benchmark_topics(batch), query.where(waivers.c.benchmark.in_(batch))):
            found[benchmark].append(Waiver.model_validate_json(document))
    return found


def add_waiver(tx: Transaction, benchmark: str, waiver: Waiver) -> None:
    row = {"id": waiver.id, "benchmark": benchmark, "document": waiver.model_dump_json()}
    tx.change_about(benchmark_topics([benchmark]), insert(waivers), [row])


def remove_waiver(tx: Transaction, waiver_id: str) -> bool:
    return tx.connection.execute(delete(waivers).where(waivers.c.id == clean_name(waiver_id))).rowcount > 0


def move_waivers(tx: Transaction, benchmarks: Iterable[str], into: str) -> None:
    tx.connection.execute(update(waivers).where(waivers.c.benchmark.in_(benchmarks)).values(benchmark=into))

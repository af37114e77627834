"""Imports that are large, lopsided or to be refused, and what they cost everyone else."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from . import inputs
from .bench import LINEAR, Bench, Figure
from .server import fresh_database, serving

SMALL_IMPORTS = 45
READ_MEANWHILE = ("/healthz", "/static/css/base.css", "/runs")


def many_metrics(bench: Bench, times: int) -> Iterator[Figure]:
    with fresh_database(bench.postgres_url) as url:
        with serving(url) as server:
            took, _runs = server.upload([bench.made(inputs.metrics_table, 500 * times)], "benchmark=bench")
        yield Figure("Importing two runs with 500 metrics", took, "s", growth=LINEAR)
        with serving(url) as server:
            server.get("/runs?model=nobody")
            yield bench.in_b("… the run list then", server.get("/runs"), 0.1)


def waiting_writers(bench: Bench, times: int) -> Iterator[Figure]:
    """The small imports arrive together, once the large one has begun to write."""
    large = bench.made(inputs.study_table, 0, 10 * times, 60, 500)
    with bench.fresh() as server, ThreadPoolExecutor(SMALL_IMPORTS + 1) as pool:
        small = bench.table(1, 100)
        server.upload([small], "benchmark=first")
        for path in READ_MEANWHILE:
            server.get(path)
        waits: list[float] = []
        writers = [pool.submit(server.upload, [large], *inputs.STATED)]
        while not writers[0].done() and not server.is_writing():
            time.sleep(0.01)
        writers += [pool.submit(server.upload, [small], f"benchmark=small-{each}") for each in range(SMALL_IMPORTS)]
        while not waits or not all(writer.done() for writer in writers):
            waits += map(server.get, READ_MEANWHILE)
        for writer in writers:
            writer.result()
    yield bench.in_b("45 imports behind one of 600 runs: the slowest reader", max(waits), 0.5)


def largest_table(bench: Bench, times: int) -> Iterator[Figure]:
    with bench.fresh() as server:
        idle = server.megabytes("VmRSS")
        table = bench.made(inputs.wide_table, 199, 99_999 * times)
        yield Figure("Importing a table of 20 million cells", server.upload([table], "benchmark=bench")[0], "s")
        yield Figure("… peak memory", server.megabytes(), "MB", 2000)
        time.sleep(10)
        yield Figure("… still held ten seconds later", server.megabytes("VmRSS") - idle, "MB", 500)


def refusals(bench: Bench, times: int) -> Iterator[Figure]:
    with bench.fresh() as server:
        repeats = bench.made(inputs.repeated_lines, 100_000 * times)
        yield bench.in_b("Refusing 100,000 repeats in JSON Lines", server.refusal(repeats), 1.75)
        bomb = bench.made(inputs.gzip_bomb, 5000 * times)
        yield bench.in_b("Refusing a loosely packed gzip bomb of 5 GB", server.refusal(bomb), 2.5)

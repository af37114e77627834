"""One person at a time, on one server, against other tools."""

import json
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from . import inputs
from .bench import BOARD, ITEMS, LINEAR, Bench, Figure, medians, process_seconds, seconds, typical
from .server import EVALMARGIN, fresh_database, serving


def _import_and_board(bench: Bench, models: int, items: int) -> tuple[float, ...]:
    """The upload's seconds, the first page's, and the peak memory."""

    def measure() -> tuple[float, ...]:
        with bench.fresh() as server:
            upload = server.upload([bench.table(models, items)], "benchmark=bench")[0]
            return upload, server.get(BOARD), server.megabytes()

    return medians(measure)


def tables(bench: Bench) -> Iterator[Figure]:
    small = _import_and_board(bench, 20, ITEMS)
    rule = f"⅕ of evalstats' {bench.evalstats:.2f} s"
    yield Figure("Upload and first leaderboard, 20 × 14,000", small[0] + small[1], "s", bench.evalstats / 5, rule)
    large = _import_and_board(bench, 200, ITEMS)
    yield bench.in_b("Upload to saved, 200 × 14,000", large[0], 3)
    yield Figure("… peak memory", large[2], "MB", 1000)
    for grown, bigger in (("runs", large), ("items", _import_and_board(bench, 20, 10 * ITEMS))):
        for what, before, after in zip(("import time", "first page", "memory"), small, bigger, strict=True):
            yield Figure(f"Ten times the {grown}: {what}", after / before, "×", LINEAR)


def pages(bench: Bench) -> Iterator[Figure]:
    with fresh_database(bench.postgres_url) as url:
        with serving(url) as server, ThreadPoolExecutor(1) as pool:
            upload = pool.submit(server.upload, [bench.table(200)], "benchmark=bench")
            waits = []
            while not upload.done():
                waits.append(server.get("/"))
                time.sleep(0.05)
            ids = [run["id"] for run in upload.result()[1]]

        def after_restart() -> float:
            with serving(url) as server:
                return server.get(BOARD)

        yield bench.in_b("Leaderboard of 200, first view after a restart", typical(after_restart), 0.3)
        with serving(url) as server:
            yield bench.in_b("The same page again", typical(lambda: server.get(BOARD), 21), 0.05)
            # A different pair each time, so that no answer comes from a cache.
            for work, path, first in (
                ("A comparison", "/compare?", 10),
                ("A page of regressed items", "/compare/items?show=regressed&", 50),
            ):
                times = [server.get(f"{path}base={ids[row]}&new={ids[row + 100]}") for row in range(first, first + 21)]
                yield bench.in_b(work, median(times), 0.05)
            board = server.client.get(BOARD)
            assets = [server.client.get(path) for path in set(re.findall(r'"(/static/[^"]+)"', board.text))]
            transferred = sum(response.num_bytes_downloaded for response in (board, *assets))
            yield Figure("Transferred on a first visit to that leaderboard", transferred / 1000, "kB", 700)
        yield Figure("Slowest home page during the 200 × 14,000 import", max(waits), "s")


def harness_files(bench: Bench) -> Iterator[Figure]:
    def upload(files: list[Path]) -> tuple[float, float]:
        with bench.fresh() as server:
            idle = server.megabytes("VmRSS")
            took, [run] = server.upload(files)
            if run["notices"]:
                raise RuntimeError(f"the items were not all kept: {run['notices']}")
            return took, server.megabytes() - idle

    def bare_loop() -> None:
        with bench.lm_eval[1].open() as lines:
            for line in lines:
                json.loads(line)

    # In turns, as a shared machine's speed drifts by more than this target's room.
    rounds = [(*upload(bench.lm_eval), seconds(bare_loop)) for _round in range(7)]
    took, memory, _loop = map(median, zip(*rounds, strict=True))
    yield Figure("200 MB of lm-eval samples, texts kept", took, "s")
    yield Figure("… against a bare loop", median(took / loop for took, _memory, loop in rounds), "×", 6)
    yield Figure("… memory above idle", memory, "MB", 200)
    log, reading = bench.inspect
    took = typical(lambda: upload([log])[0])
    yield Figure("A 14,000-sample Inspect log, texts kept", took, "s", reading / 3, f"⅓ of Inspect's {reading:.1f} s")


def many_runs(bench: Bench) -> Iterator[Figure]:
    with bench.fresh() as server:
        run = server.upload([inputs.aggregate_table(bench.folder / "many.csv", 200, 100)])[1][0]

        def after_an_edit(path: str) -> float:
            server.client.patch(f"/api/v1/runs/{run['id']}", json={"model": str(time.time())}).raise_for_status()
            return server.get(path)

        for work, path in (("Home", "/"), ("Run list", "/runs")):
            times = [after_an_edit(path) for _round in range(11)]
            yield bench.in_b(f"{work} with 20,000 runs, just after an edit", median(times), 0.1)


def votes(bench: Bench) -> Iterator[Figure]:
    def to_ratings(table: Path) -> tuple[float, ...]:
        with bench.fresh() as server:
            return server.upload([table])[0] + server.get("/votes"), server.megabytes()

    table, reference = bench.votes
    rule = f"⅒ of arena-rank's {reference:.1f} s"
    took, _memory = medians(lambda: to_ratings(table))
    yield Figure("A million votes on 200 models, file to ratings", took, "s", reference / 10, rule)
    took, memory = medians(lambda: to_ratings(bench.made(inputs.vote_table, 1_000_000, 200, True)))
    yield Figure("… on 100,000 prompts, which arena-rank does not allow for", took, "s")
    yield Figure("… peak memory", memory, "MB", 600)


def help_text(bench: Bench) -> Iterator[Figure]:
    yield bench.in_b("`evalmargin --help`", process_seconds(EVALMARGIN, "--help"), 0.3)

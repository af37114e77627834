"""Time a real server over HTTP against references timed in the same run: speed.py REFERENCE_PYTHON [WORK...]

PostgreSQL is timed too where EVALMARGIN_TEST_POSTGRES_URL names a server. Prints a Markdown table. Linux only.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from . import inputs
from .server import EVALMARGIN, Server, fresh_database, serving

REFERENCES = Path(__file__).with_name("references")
ITEMS = 14_000
BOARD = "/leaderboard?benchmark=bench"
ROUNDS = 3


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    # None where the figure is only reported.
    most: float | None = None
    rule: str = ""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(measure: Callable[[], float], rounds: int = ROUNDS) -> float:
    return median(measure() for _round in range(rounds))


def process_seconds(*command: str | Path) -> float:
    return typical(lambda: seconds(lambda: subprocess.run(command, check=True, capture_output=True)))


class Bench:
    def __init__(self, folder: Path, reference_python: str) -> None:
        self.folder = folder
        self.python = reference_python
        self.postgres_url: str | None = None

    def table(self, models: int, items: int = ITEMS) -> Path:
        path = self.folder / f"{models}x{items}.csv"
        return path if path.exists() else inputs.long_table(path, models, items)

    @cached_property
    def b(self) -> float:
        return process_seconds(self.python, REFERENCES / "baseline.py", self.table(200))

    @cached_property
    def evalstats(self) -> float:
        return process_seconds(self.python, REFERENCES / "evalstats_leaderboard.py", self.table(20))

    @cached_property
    def lm_eval(self) -> list[Path]:
        return inputs.lm_eval_output(self.folder, 200_000_000)

    @cached_property
    def inspect(self) -> tuple[Path, float]:
        log = inputs.inspect_log(self.folder / "large.eval", ITEMS)
        return log, float(subprocess.check_output([self.python, REFERENCES / "read_inspect_log.py", log]))

    @cached_property
    def votes(self) -> tuple[Path, float]:
        table = inputs.vote_table(self.folder / "votes.csv", 1_000_000, 200, prompts=False)
        return table, process_seconds(self.python, REFERENCES / "arena_ratings.py", table)

    @contextmanager
    def fresh(self) -> Iterator[Server]:
        with fresh_database(self.postgres_url) as url, serving(url) as server:
            yield server

    def in_b(self, work: str, value: float, share: float) -> Figure:
        return Figure(work, value, "s", share * self.b, f"{share:g} B")

    def import_and_board(self, models: int, items: int) -> tuple[float, float, float]:
        """Medians of the upload's seconds, the first page's, and the peak memory."""
        table, rounds = self.table(models, items), []
        for _round in range(ROUNDS):
            with self.fresh() as server:
                rounds.append((server.upload([table], "benchmark=bench")[0], server.get(BOARD), server.megabytes()))
        upload, page, memory = map(median, zip(*rounds, strict=True))
        return upload, page, memory


def tables(bench: Bench) -> Iterator[Figure]:
    small = bench.import_and_board(20, ITEMS)
    rule = f"⅕ of evalstats' {bench.evalstats:.2f} s"
    yield Figure("Upload and first leaderboard, 20 × 14,000", small[0] + small[1], "s", bench.evalstats / 5, rule)
    large = bench.import_and_board(200, ITEMS)
    yield bench.in_b("Upload to saved, 200 × 14,000", large[0], 3)
    yield Figure("… peak memory", large[2], "MB", 1000)
    for grown, bigger in (("runs", large), ("items", bench.import_and_board(20, 10 * ITEMS))):
        for what, before, after in zip(("import time", "first page", "memory"), small, bigger, strict=True):
            yield Figure(f"Ten times the {grown}: {what}", after / before, "×", 12)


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


def studies(bench: Bench) -> Iterator[Figure]:
    """60 benchmarks of 500 items, for 100 models and then for 1,000. A training run is then logged beside them."""
    pages = {
        "A report over 60 benchmarks": ("/report?base=model-003&new=model-007", 0.5),
        "A table of 20 × 60": ("/table?" + "&".join(f"model=model-{number:03d}" for number in range(20)), 1),
    }
    with fresh_database(bench.postgres_url) as url:

        def first_view(path: str) -> float:
            with serving(url) as server:
                return server.get(path)

        def timed_after_adding(hundreds: range) -> list[float]:
            with serving(url) as server:
                for hundred in hundreds:
                    models = range(100 * hundred, 100 * hundred + 100)
                    server.upload([inputs.study_table(bench.folder / "study.csv", models, 60, 500)], *inputs.STATED)
            return [typical(partial(first_view, path), 5) for path, _share in pages.values()]

        usual, tenfold = timed_after_adding(range(1)), timed_after_adding(range(1, 10))
        with serving(url) as server:
            logging = [server.log(run) for run in inputs.logged_runs(range(100), 20, 1000)]
        curves = typical(partial(first_view, "/series?name=training"), 5)
    for (work, (_path, share)), before, after in zip(pages.items(), usual, tenfold, strict=True):
        yield bench.in_b(f"{work}, first view, 6,000 runs stored", before, share)
        yield Figure("… with ten times the runs", after / before, "×", 2)
    yield bench.in_b("Logging a run of 1,000 items, 60,000 runs stored", median(logging), 0.05)
    yield bench.in_b("A series of 100 × 20 such runs, first view", curves, 1)


def votes(bench: Bench) -> Iterator[Figure]:
    def to_ratings(table: Path) -> tuple[float, ...]:
        rounds = []
        for _round in range(ROUNDS):
            with bench.fresh() as server:
                rounds.append((server.upload([table])[0] + server.get("/votes"), server.megabytes()))
        return tuple(map(median, zip(*rounds, strict=True)))

    table, reference = bench.votes
    rule = f"⅒ of arena-rank's {reference:.1f} s"
    yield Figure("A million votes on 200 models, file to ratings", to_ratings(table)[0], "s", reference / 10, rule)
    took, memory = to_ratings(inputs.vote_table(bench.folder / "prompts.csv", 1_000_000, 200, prompts=True))
    yield Figure("… on 100,000 prompts, which arena-rank does not allow for", took, "s")
    yield Figure("… peak memory", memory, "MB", 600)


def help_text(bench: Bench) -> Iterator[Figure]:
    yield bench.in_b("`evalmargin --help`", process_seconds(EVALMARGIN, "--help"), 0.3)


WORK = {work.__name__: work for work in (tables, pages, harness_files, many_runs, studies, votes, help_text)}


def amount(value: float, unit: str) -> str:
    return (
        f"{value:.3f} s"
        if unit == "s" and value < 1
        else f"{value:.3g} {unit}"
        if value < 1000
        else f"{value:,.0f} {unit}"
    )


def main(reference_python: str, *chosen: str) -> None:
    databases = {"SQLite": None} | (
        {"PostgreSQL": url} if (url := os.environ.get("EVALMARGIN_TEST_POSTGRES_URL")) else {}
    )
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), reference_python)
        print(
            f"B = {bench.b:.2f} s\n\n| Work | Target | {' | '.join(databases)} |\n|---|---|{'---:|' * len(databases)}"
        )
        for name in chosen or WORK:
            columns = []
            for bench.postgres_url in databases.values():
                columns.append(list(WORK[name](bench)))
            for row in zip(*columns, strict=True):
                first = row[0]
                target = (
                    amount(first.most, first.unit) + (f" ({first.rule})" if first.rule else "") if first.most else "–"
                )
                cells = [
                    amount(each.value, each.unit) + " (missed)" * (each.value > (each.most or each.value))
                    for each in row
                ]
                print(f"| {first.work} | {target} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""A large leaderboard: its first view, the pages beside it, and many readers at once."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from statistics import median

from . import inputs
from .bench import BOARD, LINEAR, Bench, Figure, medians, seconds, typical
from .server import Server, fresh_database, serving

READERS = 10
READING_SECONDS = 5
TABS = ("matrix", "quality", "cost")


def boards(bench: Bench, times: int) -> Iterator[Figure]:
    with fresh_database(bench.postgres_url) as url:
        with serving(url) as server:
            server.upload([bench.made(inputs.subject_table, 200 * times, 1000)], "benchmark=bench", *inputs.STATED)

        def first_views() -> tuple[float, ...]:
            with serving(url) as server:
                ranking = server.get(BOARD)
                # As the page's tabs link to them.
                return ranking, *(server.get(f"/leaderboard/{tab}?benchmark=bench&metric=score") for tab in TABS)

        def first_view(path: str, readers: int = 1) -> tuple[float, ...]:
            """Its seconds by the clock, and of the server's CPU."""
            with serving(url) as server, ThreadPoolExecutor(readers) as pool:
                before = server.cpu_seconds()
                return max(pool.map(server.get, [path] * readers)), server.cpu_seconds() - before

        plain, *tabs = medians(first_views)
        yield bench.in_b("A board of 200 runs × 1,000 items, first view", plain, 0.7)
        for tab, took in zip(TABS, tabs, strict=True):
            yield Figure(f"… its {tab} next, against that", took / plain, "×", 0.5)
        weighted, _cpu = medians(lambda: first_view(f"{BOARD}&weighting=subjects"))
        yield Figure("… with `weighting=subjects`, 57 subjects", weighted / plain, "×", 2)
        one, ten = (medians(partial(first_view, BOARD, readers))[1] for readers in (1, READERS))
        yield Figure("… for ten readers together, in CPU time", ten / one, "×", 2)
        with serving(url) as server:
            server.get(BOARD)
            idle, busy = _read_by_ten(bench, server, importing=False), _read_by_ten(bench, server, importing=True)
            yield Figure("Ten readers of that board, a view", idle, "s")
            yield Figure("… while a run a second is imported elsewhere", busy / idle, "×", 1.5)
            yield Figure("… peak memory", server.megabytes(), "MB", 1000)
            link, _took = server.share(BOARD)
        with serving(url) as server:
            yield Figure("A share of that board, first view", server.get(link), "s")
            yield bench.in_b("… again", typical(lambda: server.get(link), 11), 0.05)


def _read_by_ten(bench: Bench, server: Server, importing: bool) -> float:
    end = time.monotonic() + READING_SECONDS

    def read() -> list[float]:
        return [server.get(BOARD) for _view in iter(lambda: time.monotonic() < end, False)]

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read) for _reader in range(READERS)]
        for number in count():
            if not importing or time.monotonic() > end:
                break
            took, _runs = server.upload([bench.table(1, 1000)], "benchmark=other", f"model=m{number}", f"n{number}=1")
            time.sleep(max(0, 1 - took))
    return median(sum(views := reader.result()) / len(views) for reader in readers)


def own_items(bench: Bench, times: int) -> Iterator[Figure]:
    """No two runs have an item in common."""
    with fresh_database(bench.postgres_url) as url:
        with serving(url) as server:
            server.upload([bench.made(inputs.own_items_table, 50 * times, 1000)], "benchmark=bench", *inputs.STATED)
        with serving(url) as server:
            took = seconds(lambda: [server.get(BOARD.replace("?", f"{page}?")) for page in ("", "/quality")])
            yield Figure("50 runs with their own 1,000 item ids: board and quality", took, "s", growth=LINEAR)
            yield Figure("… peak memory", server.megabytes(), "MB", 500)

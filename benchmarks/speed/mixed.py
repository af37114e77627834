"""Readers and logging jobs together, on two server processes over one database."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import numpy as np

from . import inputs
from .bench import Bench, Figure
from .server import serving

READERS = 20
SECONDS = 60
# Between one reader's pages, and between one job's runs.
PAUSE_SECONDS = 1


def mixed_load(bench: Bench, url: str, pages: Sequence[str], benchmarks: Sequence[str]) -> Iterator[Figure]:
    """Each job logs a series to one of `benchmarks`, and readers follow those too. Every page was shown twice."""
    growing = [f"/series?name=job-{job}" for job in range(len(benchmarks))]
    faults: list[Exception] = []
    with serving(url) as one, serving(url) as other, ThreadPoolExecutor(READERS + len(benchmarks)) as pool:
        servers = (one, other)

        def log(job: int, step: int) -> None:
            [run] = inputs.logged_runs(range(step, step + 1), 1, 1000)
            names = {"model": f"job-{job}", "series": f"job-{job}", "benchmark": benchmarks[job]}
            servers[step % 2].log(run | names)

        def logging(job: int) -> int:
            step = 1
            while time.monotonic() < end:
                try:
                    log(job, step)
                    step += 1
                except httpx.HTTPError as error:
                    faults.append(error)
                time.sleep(PAUSE_SECONDS)
            return step

        def reading(reader: int) -> list[float]:
            random, waits = Random(reader), []
            while time.monotonic() < end:
                time.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
                try:
                    waits.append(random.choice(servers).get(random.choice([*pages, random.choice(growing)])))
                except httpx.HTTPError as error:
                    faults.append(error)
            return waits

        for job in range(len(benchmarks)):
            log(job, 0)
        list(pool.map(lambda server: [server.get(page) for page in 2 * [*pages, *growing]], servers))
        end = time.monotonic() + SECONDS
        jobs, readers = pool.map(logging, range(len(benchmarks))), pool.map(reading, range(READERS))
        logged, waits = sum(jobs), [wait for its in readers for wait in its]
        # Each process must show every run, whichever of them stored it.
        curves = [server.client.get(f"/api/v1{page}").json()["curves"][0] for server in servers for page in growing]
        lost = 2 * logged - sum(len(curve["points"]) for curve in curves)
    yield bench.in_b("Mixed load: 95% of pages within", float(np.percentile(waits, 95)), 0.5)
    yield Figure("… pages read", len(waits), "")
    yield Figure("… runs logged", logged, "")
    yield Figure("… errors, and runs lost", len(faults) + abs(lost), "", 0)

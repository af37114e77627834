"""A lab's whole store: every model on 60 benchmarks of 500 items, and a training run beside them."""

from collections.abc import Iterator
from statistics import median

from . import inputs
from .bench import Bench, Figure, typical
from .mixed import mixed_load
from .server import fresh_database, serving

BENCHMARKS = 60
PARTS = 50
JOBS = 5
REPORT = "/report?base=model-003&new=model-007"
TABLE = "/table?" + "&".join(f"model=model-{number:03d}" for number in range(20))
MODEL = "/model?name=model-003"
SERIES = "/series?name=training"


def studies(bench: Bench, times: int) -> Iterator[Figure]:
    is_usual = times == 1
    with fresh_database(bench.postgres_url) as url:

        def first_view(path: str, rounds: int = 3) -> float:
            def measure() -> float:
                with serving(url) as server:
                    return server.get(path)

            return typical(measure, rounds)

        with serving(url) as server:
            tables = (bench.made(inputs.study_table, 100 * hundred, 100, BENCHMARKS, 500) for hundred in range(times))
            imports = [server.upload([table], *inputs.STATED)[0] for table in tables]
            parts = [{"benchmark": f"benchmark-{number:03d}", "weight": 1} for number in range(PARTS)]
            saved = server.client.post("/api/v1/suites", json={"name": "all", "parts": parts}).raise_for_status()
        suite = f"/suites/{saved.json()['id']}"
        yield bench.in_b("Importing 6,000 runs of 500 items (ten times: each of ten)", median(imports), 1.65)
        yield bench.in_b("Among those, a report over 60 benchmarks", first_view(REPORT), 0.5, growth=2)
        yield bench.in_b("… a table of 20 × 60", first_view(TABLE), 1, growth=2)
        yield bench.in_b("… a model's page", first_view(MODEL), 0.085 if is_usual else 0.3)
        with serving(url) as server:
            yield bench.in_b("… a suite of 50 parts and 100 models", server.get(suite), 0.4 if is_usual else 4)
            yield bench.in_b("… the same again", server.get(suite), 0.1)
            link, took = server.share(suite)
            yield Figure("… sharing it", took, "s")
            server.get(link)
            yield bench.in_b("… its share, opened again", server.get(link), 0.1)
        with serving(url) as server:
            logging = [server.log(run) for run in inputs.logged_runs(range(100), 20, 1000)]
        yield bench.in_b("… logging a run of 1,000 items", median(logging), 0.05)
        yield bench.in_b("… a series of 100 × 20 such runs", first_view(SERIES, 5), 1)
        # The jobs change what the report, the table, the model's page and the second board rest on.
        boards = [f"/leaderboard?benchmark=benchmark-{number:03d}" for number in (30, BENCHMARKS - 1)]
        logged_to = [f"benchmark-{number:03d}" for number in range(BENCHMARKS - JOBS, BENCHMARKS)]
        yield from mixed_load(bench, url, ["/", "/runs", REPORT, TABLE, MODEL, SERIES, suite, link, *boards], logged_to)

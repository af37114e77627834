"""Time a real server against references timed in the same run: python -m benchmarks.speed REFERENCE_PYTHON [WORK...]

PostgreSQL is timed too where EVALMARGIN_TEST_POSTGRES_URL names a server. Prints Markdown tables. Linux only.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .alone import harness_files, help_text, many_runs, pages, tables, votes
from .bench import Bench, Figure
from .boards import boards, own_items
from .imports import largest_table, many_metrics, refusals, waiting_writers
from .studies import studies

AT_ONE_SIZE = (tables, pages, harness_files, many_runs, votes, help_text)
AT_TWO_SIZES = (boards, own_items, studies, many_metrics, waiting_writers, largest_table, refusals)


def amount(value: float, unit: str) -> str:
    number = f"{value:.3f}" if unit == "s" and value < 1 else f"{value:.3g}" if value < 1000 else f"{value:,.0f}"
    return f"{number} {unit}".strip()


def target(sizes: Sequence[Figure]) -> str:
    limits = [
        amount(each.most, each.unit) + f" ({each.rule})" * bool(each.rule) for each in sizes if each.most is not None
    ]
    growth = [f"ten times: {sizes[0].growth:g} ×"] if sizes[0].growth else []
    return "; ".join([*dict.fromkeys(limits), *growth]) or "–"


def cells(sizes: Sequence[Figure]) -> list[str]:
    def is_missed(figure: Figure) -> bool:
        has_outgrown = figure.growth is not None and figure.value > figure.growth * sizes[0].value
        return has_outgrown or (figure.most is not None and figure.value > figure.most)

    return [amount(each.value, each.unit) + " (missed)" * is_missed(each) for each in sizes]


def print_header(columns: Sequence[str]) -> None:
    print(f"\n| Work | Target | {' | '.join(columns)} |\n|---|---|{'---:|' * len(columns)}")


def print_rows(by_database: Sequence[Sequence[Sequence[Figure]]]) -> None:
    """For each database, each row's figure at each size."""
    for row in zip(*by_database, strict=True):
        figures = " | ".join(cell for sizes in row for cell in cells(sizes))
        print(f"| {row[0][0].work} | {target(row[0])} | {figures} |", flush=True)


def main(reference_python: str, *chosen: str) -> None:
    postgres_url = os.environ.get("EVALMARGIN_TEST_POSTGRES_URL")
    databases = {"SQLite": None} | ({"PostgreSQL": postgres_url} if postgres_url else {})
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), reference_python)
        print(f"B = {bench.b:.2f} s")
        print_header(list(databases))
        for work in (each for each in AT_ONE_SIZE if not chosen or each.__name__ in chosen):
            print_rows([list(zip(work(bench.on(url)))) for url in databases.values()])
        print_header([column for name in databases for column in (name, "ten times")])
        for scaled in (each for each in AT_TWO_SIZES if not chosen or each.__name__ in chosen):
            by_size = ([list(scaled(bench.on(url), times)) for times in (1, 10)] for url in databases.values())
            print_rows([list(zip(*figures, strict=True)) for figures in by_size])


if __name__ == "__main__":
    main(*sys.argv[1:])

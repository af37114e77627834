"""How often a report's gate fails, on synthetic, seeded scores: python -m benchmarks.gate

Each setting is uploaded and loaded once, as a server does it. Every replicate then puts new scores into those inputs,
and goes through the function that computes the page.
"""

import argparse
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from app.analysis.comparability import Group
from app.analysis.gate import ExitCode
from app.domain.items import Floats, ItemScores
from app.domain.options import ImportOptions
from app.importers.unpack import files_under
from app.ingest.importing import import_files
from app.store.database import Database
from app.views.inputs import Inputs
from app.views.report import ReportQuery
from app.views.report.building import compute_report
from app.views.report.loading import ReportContext, load_report

from .speed.inputs import SEED, STATED, study_table

QUERY = ReportQuery(base="model-000", new="model-001")


@dataclass(frozen=True)
class Setting:
    benchmarks: int
    items: int
    # The share of items on which the two runs disagree, and the new model's true loss on every benchmark.
    disagreement: float
    loss: float = 0.0

    def draw(self, rng: Generator) -> tuple[Floats, Floats]:
        lost, gained = (self.disagreement + self.loss) / 2, (self.disagreement - self.loss) / 2
        both = 0.7 * (1 - self.disagreement)
        kinds = rng.choice(4, self.items, p=[both, lost, gained, 1 - self.disagreement - both])
        return np.array([1.0, 1, 0, 0])[kinds], np.array([1.0, 0, 1, 0])[kinds]


EQUAL, SPREAD_LOSS = Setting(60, 1000, 0.2), Setting(40, 1000, 0.2, loss=0.01)
SETTINGS = (EQUAL, Setting(60, 100, 0.2), Setting(60, 1000, 0.02), Setting(5, 1000, 0.2), SPREAD_LOSS)


def failure_rates(setting: Setting, replicates: int) -> tuple[float, float]:
    """Of the gate, and of one that fails on any row that is worse by itself."""
    inputs, rng = _loaded(setting), np.random.default_rng(SEED)
    corrected = uncorrected = 0
    for _replicate in range(replicates):
        scores = [side for _benchmark in range(setting.benchmarks) for side in setting.draw(rng)]
        groups = [
            Group([replace(measurement, stored=ItemScores.one_each(its))], [])
            for measurement, its in zip(inputs.measurements, scores, strict=True)
        ]
        report = compute_report(replace(inputs, groups=groups), QUERY)
        if report.gate.exit_code not in (ExitCode.PASSED, ExitCode.WORSE):
            raise RuntimeError(f"not every benchmark was compared: {report.gate.reasons}")
        corrected += not report.gate.passed
        uncorrected += any(row.verdict_alone == "worse" for row in report.rows)
    return corrected / replicates, uncorrected / replicates


def _loaded(setting: Setting) -> Inputs[ReportContext]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        table = study_table(folder / "study.csv", 0, 2, setting.benchmarks, setting.items)
        with closing(Database(f"sqlite:///{folder / 'gate.db'}")) as database:
            import_files(database, files_under([table]), ImportOptions.parse(STATED), folder)
            with database.read() as tx:
                return load_report(tx, QUERY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=2000, help="simulated reports for each setting")
    replicates = parser.parse_args().replicates
    print("| Benchmarks × items | Runs disagree on | True loss | The gate fails | Some row is worse by itself |")
    print("|---|---|---|---|---|")
    for each in SETTINGS:
        corrected, uncorrected = failure_rates(each, replicates)
        loss = f"{100 * each.loss:g} point" if each.loss else "none"
        design = f"{each.benchmarks} × {each.items:,} | {each.disagreement:.0%} | {loss}"
        print(f"| {design} | {corrected:.1%} | {uncorrected:.1%} |", flush=True)


if __name__ == "__main__":
    main()

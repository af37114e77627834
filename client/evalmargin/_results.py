"""Runs, reports, leaderboards and tables, as the server gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ._display import Json, Result, estimate_text, limits, rank_text


@dataclass(frozen=True)
class Estimate:
    """A number with its interval. A share of items is a fraction, and unknown is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int | None
    method: str

    @classmethod
    def of(cls, json: Json) -> Estimate:
        return cls(json["value"], json["low"], json["high"], json["n"], json["method"])


@dataclass(frozen=True)
class Notice:
    code: str
    # serious, warning or info.
    severity: str
    message: str


@dataclass(frozen=True)
class Gate:
    passed: bool
    # 0 passed, 1 worse, 3 measured differently, 4 could not be checked.
    exit_code: int
    reasons: list[str]

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True)
class Baseline:
    name: str
    # Its model, or its point of a series.
    label: str
    run_ids: list[str]


def notices_in(*holders: Json) -> list[Notice]:
    found = (Notice(each["code"], each["severity"], each["message"]) for its in holders for each in its["notices"])
    return list(dict.fromkeys(found))


def warnings_in(*holders: Json) -> list[str]:
    return [notice.message for notice in notices_in(*holders) if notice.severity != "info"]


def _codes(holder: Json) -> str:
    return ", ".join(dict.fromkeys(each.code for each in notices_in(holder) if each.severity != "info"))


class Run(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.id: str = json["id"]
        self.model: str = json["model"]
        self.benchmark: str = json["benchmark"]
        self.series: str | None = json.get("series")
        self.step: float | None = json.get("step")
        self.tags: dict[str, str] = json.get("tags", {})
        self.conditions: dict[str, Any] = json["conditions"]
        self.metrics = {name: Estimate.of(each) for name, each in json["metrics"].items()}
        self.score = next(iter(self.metrics.values()))
        self.notices = notices_in(json)

    def to_records(self) -> list[Json]:
        names = {"run_id": self.id, "model": self.model, "benchmark": self.benchmark}
        point = {"series": self.series, "step": self.step, "measured_at": self["measured_at"]}
        return [
            {**names, "metric": name, **limits("score", each), "n": each["n"], **point}
            for name, each in self["metrics"].items()
        ]

    def _sentences(self) -> list[str]:
        return warnings_in(self.json)

    def _cells(self) -> list[dict[str, str]]:
        names = {"Run": self.id, "Model": self.model, "Benchmark": self.benchmark}
        step = {} if self.step is None else {"Step": f"{self.step:,}"}
        return [
            {**names, **step, "Metric": name, "Score": estimate_text(each, self["units"][name])}
            for name, each in self["metrics"].items()
        ]


class Runs(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.runs = [Run(each) for each in json["runs"]]

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def to_records(self) -> list[Json]:
        return [record for run in self.runs for record in run.to_records()]

    def _cells(self) -> list[dict[str, str]]:
        return [run._cells()[0] for run in self.runs]


class Upload(Runs):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        # A server of release 1.0 gives none.
        self.id: str | None = json.get("upload")
        self.notices = notices_in(json)

    @property
    def side(self) -> str:
        """Its runs, as one side of a report."""
        return f"upload:{self.id}"

    def _sentences(self) -> list[str]:
        return [notice.message for notice in self.notices]


class Report(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        # regressed, improved, mixed or unresolved. None where nothing could be compared.
        self.verdict: str | None = json["verdict"]
        self.summary: str = json["summary"]
        self.status: str | None = json["status"]
        self.counts: dict[str, int] = json["counts"]
        self.rows: list[Json] = json["rows"]
        self.gate = Gate(json["gate"]["passed"], json["gate"]["exit_code"], json["gate"]["reasons"])
        self.notices = notices_in(json)

    def to_records(self) -> list[Json]:
        return [
            {
                **{key: row[key] for key in ("benchmark", "metric", "status", "verdict", "verdict_alone")},
                **limits("base", row["base"]),
                **limits("new", row["new"]),
                **limits("difference", row["difference"] if row["verdict"] else None),
                **{key: row[key] for key in ("margin_verdict", "missing", "base_run", "new_run")},
            }
            for row in self.rows
        ]

    def _sentences(self) -> list[str]:
        gate = "The gate passes." if self.gate else f"The gate fails, with exit code {self.gate.exit_code}."
        title = f"{self['new_label']} against {self['base_label']}"
        return [title, self.summary, " ".join([gate, *self.gate.reasons]), *warnings_in(self.json)]

    def _cells(self) -> list[dict[str, str]]:
        return [
            {
                "Benchmark": row["benchmark"],
                "Verdict": row["verdict"] or "not compared",
                "Status": row["status"] or f"no {row['missing']} run",
                "Base": estimate_text(row["base"], row["base_units"]),
                "New": estimate_text(row["new"], row["new_units"]),
                "Difference": estimate_text(row["difference"] if row["verdict"] else None, row["base_units"], True),
            }
            for row in self.rows
        ]


class Leaderboard(Result):
    """Ranks hold only within a group: runs in different groups were measured differently."""

    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.benchmark: str = json["benchmark"]
        self.metric: str = json["metric"]
        self.groups: list[Json] = json["groups"]
        self.notices = notices_in(json, *self.groups)

    def _rows(self) -> Iterator[tuple[int, Json, Json]]:
        return ((number, group, row) for number, group in enumerate(self.groups, start=1) for row in group["rows"])

    def to_records(self) -> list[Json]:
        return [
            {
                "model": row["model"],
                **limits("score", row["score"]),
                "n": row["score"]["n"],
                **{f"rank_{end}": row["rank"] and row["rank"][end] for end in ("best", "worst")},
                "group": number,
                "status": group["status"],
                "run_id": row["run_id"],
            }
            for number, group, row in self._rows()
        ]

    def _sentences(self) -> list[str]:
        apart = ["Groups were measured differently. Do not compare scores across them."] * (len(self.groups) > 1)
        return [f"{self.benchmark}: {self.metric}", *apart, *warnings_in(self.json, *self.groups)]

    def _cells(self) -> list[dict[str, str]]:
        return [
            {
                "Group": f"{number} ({group['status']})",
                "Rank": rank_text(row["rank"]),
                "Model": row["model"] + (f" ({row['mark']})" if row["mark"] else ""),
                "Score": estimate_text(row["score"], group["units"]),
                "Caveats": _codes(row),
            }
            for number, group, row in self._rows()
        ]


class Table(Result):
    """Models by benchmarks."""

    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.benchmarks: list[Json] = json["benchmarks"]
        self.rows: list[Json] = json["rows"]
        self.notices = notices_in(json, *self.benchmarks)

    def to_records(self) -> list[Json]:
        """One for each cell."""
        return [
            {
                "model": row["model"],
                "benchmark": column["name"],
                "metric": column["metric"],
                **limits("score", cell["score"]),
                "status": column["status"] if cell["score"] else None,
                **{key: cell[key] for key in ("leading", "apart", "step", "run_id")},
            }
            for row in self.rows
            for column, cell in zip(self.benchmarks, row["cells"])
            if cell
        ]

    def _sentences(self) -> list[str]:
        key = "* is the best of a column, and those that cannot be separated from it."
        return [key, *warnings_in(self.json, *self.benchmarks)]

    def _cells(self) -> list[dict[str, str]]:
        def text(column: Json, cell: Json | None) -> str:
            if cell and not cell["score"]:
                return "measured differently" if cell["apart"] else "partial"
            return estimate_text(cell and cell["score"], column["units"]) + (" *" if cell and cell["leading"] else "")

        return [
            {"": row["label"], **{each["name"]: text(each, cell) for each, cell in zip(self.benchmarks, row["cells"])}}
            for row in self.rows
        ]

"""A series' curves, as the server gives them."""

from __future__ import annotations

from dataclasses import dataclass

from ._display import Json, Result, estimate_text, limits
from ._results import Estimate, notices_in, warnings_in


@dataclass(frozen=True)
class Point:
    run_id: str
    model: str
    step: float | None
    measured_at: str
    score: Estimate
    # Points of different segments were measured differently.
    segment: int
    # Whether it is shown to be worse than the point before it.
    drop: bool


@dataclass(frozen=True)
class BestPoint:
    run_id: str
    step: float | None
    # Its interval allows for its having been picked.
    score: Estimate
    # The ids of the runs that could be the best, its own among them.
    contenders: list[str]


@dataclass(frozen=True)
class Trend:
    # better, worse or unresolved.
    verdict: str
    difference: Estimate


class Curve:
    def __init__(self, json: Json) -> None:
        best, trend = json["best"], json["trend"]
        self.series: str = json["series"]
        self.benchmark: str = json["benchmark"]
        self.metric: str = json["metric"]
        self.status: str = json["status"]
        # improving, level, falling, below_best, noisy or untested.
        self.state: str = json["state"]
        self.points = [
            Point(
                its["run_id"],
                its["model"],
                its["step"],
                its["measured_at"],
                Estimate.of(its["score"]),
                its["segment"],
                its["drop"],
            )
            for its in json["points"]
        ]
        self.drops = [point for point in self.points if point.drop]
        self.best = BestPoint(best["run_id"], best["step"], Estimate.of(best["score"]), best["contenders"])
        self.trend = Trend(trend["verdict"], Estimate.of(trend["difference"])) if trend else None
        self.notices = notices_in(json)

    def __repr__(self) -> str:
        return f"<Curve of {self.series!r} on {self.benchmark!r}: {self.state}, {len(self.points)} points>"


class Series(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.summary: str = json["summary"]
        self.status: str = json["status"]
        self.curves = [Curve(each) for each in json["curves"]]

    def to_records(self) -> list[Json]:
        """One for each point."""
        return [
            {
                **{key: curve[key] for key in ("series", "benchmark", "metric")},
                **{key: point[key] for key in ("step", "measured_at")},
                **limits("score", point["score"]),
                **{key: point[key] for key in ("segment", "drop")},
                "best": point["run_id"] == curve["best"]["run_id"],
                "status": curve["segments"][point["segment"]]["status"],
                **{key: point[key] for key in ("model", "run_id")},
            }
            for curve in self["curves"]
            for point in curve["points"]
        ]

    def _sentences(self) -> list[str]:
        serious = [each.message for curve in self.curves for each in curve.notices if each.severity == "serious"]
        return [self.summary, *warnings_in(self.json), *serious]

    def _cells(self) -> list[dict[str, str]]:
        def place(point: Point) -> str:
            return point.measured_at[:10] if point.step is None else f"step {point.step:,}"

        return [
            {
                "Series": curve.series,
                "Benchmark": f"{curve.benchmark} ({curve.metric})",
                "State": curve.state,
                "Latest": estimate_text(json["points"][-1]["score"], json["units"]),
                "Best": next(place(point) for point in curve.points if point.run_id == curve.best.run_id),
                "Its score": estimate_text(json["best"]["score"], json["units"]),
                "Drops": "; ".join(map(place, curve.drops)),
            }
            for curve, json in zip(self.curves, self["curves"])
        ]


class SeriesList(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.names: list[str] = [each["name"] for each in json["series"]]

    def to_records(self) -> list[Json]:
        return list(self["series"])

    def _cells(self) -> list[dict[str, str]]:
        return [
            {"Series": each["name"], "Runs": f"{each['runs']:,}", "Last measured": each["measured_at"][:10]}
            for each in self["series"]
        ]

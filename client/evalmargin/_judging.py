"""Judges held against human grades, and ratings from votes."""

from __future__ import annotations

from collections.abc import Iterator

from ._display import Json, Result, estimate_text, limits, rank_text
from ._results import Estimate, notices_in, warnings_in

_SHARE = {"kind": "proportion"}


class Judge(Result):
    """A run's judged score, and the one that people would give. That is None until enough items are graded."""

    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.judged = Estimate.of(json["judged"])
        self.corrected: Estimate | None = json["corrected"] and Estimate.of(json["corrected"])
        self.bias: Estimate | None = json["bias"] and Estimate.of(json["bias"])
        self.agreement: Estimate | None = json["agreement"] and Estimate.of(json["agreement"]["rate"])
        self.graded: int = json["graded"]
        self.summary: str = json["summary"]
        self.notices = notices_in(json)

    def to_records(self) -> list[Json]:
        scores = {
            key: value for name in ("judged", "corrected", "bias") for key, value in limits(name, self[name]).items()
        }
        agreement = limits("agreement", self["agreement"] and self["agreement"]["rate"])
        return [{"run_id": self["run_id"], **scores, **agreement, "graded": self.graded}]

    def _sentences(self) -> list[str]:
        return [self.summary, *warnings_in(self.json)]

    def _cells(self) -> list[dict[str, str]]:
        return [
            {
                "Judged": estimate_text(self["judged"], self["units"]),
                "Corrected": estimate_text(self["corrected"], self["units"]),
                "Agreement": estimate_text(self["agreement"] and self["agreement"]["rate"], _SHARE),
                "Graded": f"{self.graded:,}",
            }
        ]


class Votes(Result):
    """Ratings hold only within a group: other groups had another judge, or never met these models."""

    def __init__(self, json: Json) -> None:
        super().__init__(json)
        self.benchmark: str = json["benchmark"]
        self.groups: list[Json] = json["groups"]
        self.notices = notices_in(*self.groups)

    def _rows(self) -> Iterator[tuple[int, Json, Json]]:
        return ((number, group, row) for number, group in enumerate(self.groups, start=1) for row in group["rows"])

    def to_records(self) -> list[Json]:
        return [
            {
                "model": row["model"],
                **limits("rating", row["rating"]),
                **{f"rank_{end}": row["rank"] and row["rank"][end] for end in ("best", "worst")},
                **{key: row[key] for key in ("wins", "ties", "losses")},
                "group": number,
                "status": group["status"],
            }
            for number, group, row in self._rows()
        ]

    def _sentences(self) -> list[str]:
        apart = ["Groups are rated apart. Do not compare ratings across them."] * (len(self.groups) > 1)
        return [self.benchmark, *apart, *warnings_in(*self.groups)]

    def _cells(self) -> list[dict[str, str]]:
        return [
            {
                "Group": f"{number} ({group['status']})",
                "Rank": rank_text(row["rank"]),
                "Model": row["model"],
                "Rating": estimate_text(row["rating"], None),
                "Won / tied / lost": f"{row['wins']:,} / {row['ties']:,} / {row['losses']:,}",
            }
            for number, group, row in self._rows()
        ]


class HeadToHead(Result):
    def __init__(self, json: Json) -> None:
        super().__init__(json)
        # The new model's, with a tie as half a win.
        self.win_rate = Estimate.of(json["win_rate"])
        # better, worse or unresolved. None where the two never met.
        self.verdict: str | None = json["verdict"]
        self.status: str = json["status"]
        self.summary: str = json["summary"]
        self.notices = notices_in(json)

    def to_records(self) -> list[Json]:
        names = {side: self["query"][side] for side in ("base", "new")}
        counts = {key: self[key] for key in ("wins", "ties", "losses", "verdict", "status")}
        return [{**names, **limits("win_rate", self["win_rate"]), **counts}]

    def _sentences(self) -> list[str]:
        return [self.summary, *warnings_in(self.json)]

    def _cells(self) -> list[dict[str, str]]:
        counts = {key.capitalize(): f"{self[key]:,}" for key in ("wins", "ties", "losses")}
        return [{"Model": self["query"]["new"], "Win rate": estimate_text(self["win_rate"], _SHARE), **counts}]

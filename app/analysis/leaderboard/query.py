"""What a reader can ask of a leaderboard, and of the pages that grow from it."""

from enum import StrEnum
from typing import Any
from urllib.parse import urlencode

from pydantic import Field

from ...domain.conditions import ITEM_WEIGHTED, SUBJECT_WEIGHTED
from ...domain.items import SUBJECT
from ..queries import AnalysisQuery, Name


class Weighting(StrEnum):
    ITEMS = "items"
    SUBJECTS = "subjects"

    @property
    def aggregation(self) -> str:
        return ITEM_WEIGHTED if self is Weighting.ITEMS else SUBJECT_WEIGHTED


class LeaderboardQuery(AnalysisQuery):
    benchmark: Name | None = Field(None, description="May be left out while only one is stored.")
    metric: Name | None = Field(None, description="By default, the headline metric of most runs.")
    simultaneous: bool = Field(False, description="Rank ranges that hold for the whole table, not only row by row.")
    slice_by: Name = Field(SUBJECT, description="The item label that `slice` is a value of.")
    slice: Name | None = Field(None, description="Only the items with this value of the label `slice_by`.")
    weighting: Weighting | None = Field(None, description="What weighs equally. By default, as each run was stored.")

    @property
    def board(self) -> "LeaderboardQuery":
        """The leaderboard that a page grows from."""
        return LeaderboardQuery.model_validate({name: getattr(self, name) for name in LeaderboardQuery.model_fields})

    def address(self, **changed: object) -> str:
        """Of the leaderboard, without a path prefix, for a form to come back to."""
        return f"/leaderboard?{urlencode(self.board.params(**changed), doseq=True)}"

    @property
    def is_cut(self) -> bool:
        """Whether scores are other than those of whole runs as they were stored."""
        return bool(self.slice or self.weighting)

    @property
    def compare_params(self) -> dict[str, Any]:
        """What carries over to the comparison of two runs."""
        carried = {"metric", *AnalysisQuery.model_fields, *(["slice_by"] if self.slice else [])}
        return {key: value for key, value in self.params().items() if key in carried}


class GroupQuery(LeaderboardQuery):
    # A group's number changes as runs arrive, so it would not do for a bookmark.
    group: Name | None = Field(None, description="The id of any run of the group. By default, the largest group.")

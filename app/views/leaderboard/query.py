"""What a reader can ask of a leaderboard, and of the pages that grow from it."""

from typing import Any
from urllib.parse import urlencode

from pydantic import Field, field_validator

from ...analysis.folding import FoldQuery
from ...analysis.pairs import PairQuery
from ...analysis.queries import AnalysisQuery, CorrectionQuery, CutQuery, Name
from ...domain.items import SUBJECT


class LeaderboardQuery(FoldQuery, CutQuery, CorrectionQuery, AnalysisQuery):
    benchmark: Name | None = Field(None, description="May be left out while only one is stored.")
    metric: Name | None = Field(None, description="By default, the headline metric of most runs.")
    simultaneous: bool = Field(False, description="Rank ranges that hold for the whole table, not only row by row.")
    slice_by: Name = Field(SUBJECT, description="The item label that `slice` is a value of.")

    @property
    def board(self) -> "LeaderboardQuery":
        """The leaderboard that a page grows from."""
        return LeaderboardQuery.model_validate({name: getattr(self, name) for name in LeaderboardQuery.model_fields})

    def address(self, **changed: object) -> str:
        """Of the leaderboard, without a path prefix, for a form to come back to."""
        return f"/leaderboard?{urlencode(self.board.params(**changed), doseq=True)}"

    @property
    def compare_params(self) -> dict[str, Any]:
        """What carries over to the comparison of two runs."""
        return self.carried_to(PairQuery)


class AsJudgedQuery(LeaderboardQuery):
    """For a page that rests on each item's score, which a sample of grades does not correct."""

    @field_validator("corrected")
    @classmethod
    def _never(cls, _asked: bool) -> bool:
        return False


class GroupQuery(LeaderboardQuery):
    # A group's number changes as runs arrive, so it would not do for a bookmark.
    group: Name | None = Field(None, description="The id of any run of the group. By default, the largest group.")

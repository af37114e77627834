"""What a reader can ask of a suite. The options are its query string; a query adds the id from the path."""

from pydantic import Field

from ...analysis.folding import FoldQuery
from ...analysis.queries import AnalysisQuery, Name
from ...domain import limits


class SuiteOptions(FoldQuery, AnalysisQuery):
    top: int | None = Field(None, ge=1, le=limits.RUNS, description="How many go through. By default, the suite's.")
    simultaneous: bool = Field(False, description="Make all ranks and cut-off calls hold together at the level.")


class SuiteQuery(SuiteOptions):
    suite: Name


class SuiteCompareOptions(AnalysisQuery):
    base: Name = Field(description="The name of the model to compare against.")
    new: Name = Field(description="The name of the model in question.")


class SuiteCompareQuery(SuiteCompareOptions):
    suite: Name

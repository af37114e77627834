"""What every shareable page's view model offers."""

from abc import abstractmethod
from functools import cached_property
from hashlib import sha256

from pydantic import BaseModel

from ..analysis.queries import AnalysisQuery, CorrectionQuery
from ..domain.runs import SourceFile


class View(BaseModel):
    """A share stores a view and renders from it alone, so a view holds everything that its page shows.

    Stored views must keep opening: a field added after a release needs a default. Sentences are properties, written
    when they are read, in the reader's language.
    """

    query: AnalysisQuery

    @property
    @abstractmethod
    def run_ids(self) -> list[str]: ...

    @property
    @abstractmethod
    def metrics_by_run(self) -> dict[str, str]:
        """The metric by which the page shows each of `run_ids`."""

    @property
    def named_run_ids(self) -> list[str]:
        """In a share, the other runs that the page rests on are anonymous."""
        return self.run_ids

    @property
    def labels_used(self) -> list[str]:
        """The item labels that the page shows or tests. A share holds no other, but for clusters and weights."""
        return []

    @property
    def vote_files(self) -> list[SourceFile]:
        """Where the page is of votes and not of runs, the files that they came in."""
        return []

    @property
    def voted_benchmark(self) -> str | None:
        return None

    @property
    def rests_on_grades(self) -> bool:
        return isinstance(self.query, CorrectionQuery) and self.query.corrected

    @property
    def shows_costs(self) -> bool:
        return False

    @property
    def runs_with_classes(self) -> list[str]:
        """Those on whose recall of each class something on the page rests."""
        return []

    @cached_property
    def fingerprint(self) -> str:
        """By which a share knows that it freezes what its author saw."""
        return sha256(self.model_dump_json(exclude_computed_fields=True, exclude={"query"}).encode()).hexdigest()[:16]

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def summary(self) -> str:
        """The finding, in a sentence that never claims more than the numbers."""

"""The stored runs, a page at a time."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from ...analysis.queries import Name, TagQuery
from ...domain.tags import TagFilter, tag_key
from ...store.database import Transaction
from ...store.runs import RunFilter, benchmark_counts, common_tags, count_runs, newest_runs, sorted_runs
from .summaries import RunSummary, summarise

PAGE_SIZE = 50
LARGEST_PAGE = 1000
TAGS_OFFERED = 200
_COLUMNS = {"date": "measured_at", "model": "model", "benchmark": "benchmark"}

# Time zones and the day after need room at both ends.
Day = Annotated[date, AfterValidator(lambda day: min(max(day, date(1900, 1, 1)), date(9000, 1, 1)))]


class RunSearch(TagQuery):
    benchmark: Name | None = None
    model: Name | None = None
    series: Name | None = None
    q: Name = Field(
        "", description="Words to find in a run's model, benchmark, source, id, tags, note, series or pipeline."
    )
    archived: bool = Field(False, description="The archived runs, in place of the others.")
    upload: Name | None = Field(None, description="The id of an upload that holds them.")
    since: Day | None = Field(None, description="Measured on or after this day, in UTC.")
    until: Day | None = Field(None, description="Measured on or before this day, in UTC.")

    @property
    def wanted(self) -> RunFilter:
        since, until = (datetime.combine(day, time(), UTC) if day else None for day in (self.since, self.until))
        return RunFilter(
            self.benchmark,
            self.model,
            self.q,
            self.archived,
            self.tags,
            self.upload,
            since,
            until and until + timedelta(1),
            self.series,
        )


class RunListQuery(RunSearch):
    limit: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)
    sort: str | None = Field(
        None,
        pattern=r"^-?(date|model|benchmark|tag:.+)$",
        description="`date`, `model`, `benchmark` or `tag:KEY`, after a minus to descend.",
    )
    before: int | None = Field(None, ge=1, lt=2**31, description="Where the page starts. Take it from `next`.")
    page: int = Field(1, ge=1, le=1_000_000, description="In place of `before`, with `sort`.")


class RunPage(BaseModel):
    runs: list[RunSummary]
    # How many runs match, on all pages.
    total: int
    # The `before` or the `page` of the following page.
    following: dict[str, int] | None


def run_page(tx: Transaction, query: RunListQuery, most_metrics: int | None = None) -> RunPage:
    """In the default order, a run stored meanwhile shifts no later page."""
    total = count_runs(tx, query.wanted)
    if query.sort:
        name = query.sort.removeprefix("-")
        by = _COLUMNS.get(name) or ":" + tag_key(name.removeprefix("tag:"), "sort")
        runs = sorted_runs(tx, query.wanted, by, name != query.sort, query.limit, (query.page - 1) * query.limit)
        following = {"page": query.page + 1} if query.page * query.limit < total else None
    else:
        runs, before = newest_runs(tx, query.wanted, query.limit, query.before)
        following = {"before": before} if before else None
    return RunPage(runs=summarise(tx, runs, most_metrics), total=total, following=following)


def benchmark_names(tx: Transaction, archived: bool, tags: TagFilter) -> list[str]:
    def names() -> list[str]:
        return sorted(benchmark_counts(tx, RunFilter(archived=archived, tags=tags)), key=str.casefold)

    return tx.remembered(("benchmark names", archived, tags), names, lambda found: 400 * len(found))


def offered_tags(tx: Transaction) -> list[tuple[str, str]]:
    return tx.remembered("tags", lambda: common_tags(tx, TAGS_OFFERED), lambda found: 800 * len(found))

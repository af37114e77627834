"""The uploads, and what became of their runs."""

import math
from collections.abc import Sequence

from pydantic import BaseModel, Field

from ...analysis.queries import TagQuery
from ...domain.uploads import Outcome, Upload
from ...store.database import Transaction
from ...store.uploads import count_uploads, names_in, newest_uploads, outcome_counts, shared_tags
from ...store.votes import all_batches

PAGE_SIZE = 50
NAMES_LISTED = 20


class UploadsQuery(TagQuery):
    page: int = Field(1, ge=1, le=1_000_000)


class UploadSummary(Upload):
    # How many runs it holds, whether it added them or they were stored already.
    runs: int
    outcomes: dict[Outcome, int]
    # The first 20 of each.
    models: list[str]
    benchmarks: list[str]
    model_count: int
    benchmark_count: int
    # Those that all of its runs have.
    tags: dict[str, str]

    @property
    def added(self) -> int:
        return self.outcomes.get(Outcome.ADD, 0)

    @property
    def can_undo(self) -> bool:
        changed_runs = any(each in self.outcomes for each in (Outcome.ADD, Outcome.RESTORE, Outcome.RESTATE))
        return not self.undone_at and bool(changed_runs or self.grades or any(each.added for each in self.votes))


class UploadPage(BaseModel):
    uploads: list[UploadSummary]
    pages: int


def upload_page(tx: Transaction, query: UploadsQuery) -> UploadPage:
    """The newest first."""
    uploads = newest_uploads(tx, query.tags, PAGE_SIZE, (query.page - 1) * PAGE_SIZE)
    return UploadPage(
        uploads=summarise_uploads(tx, uploads), pages=math.ceil(count_uploads(tx, query.tags) / PAGE_SIZE)
    )


def summarise_uploads(tx: Transaction, uploads: Sequence[Upload]) -> list[UploadSummary]:
    ids = [each.id for each in uploads]
    counts, tags = outcome_counts(tx, ids), shared_tags(tx, ids)
    models, benchmarks = names_in(tx, ids, "model"), names_in(tx, ids, "benchmark")
    for batch in all_batches(tx):
        if batch.upload in ids and not counts[batch.upload]:
            tags[batch.upload] = batch.tags
    return [
        UploadSummary(
            **dict(each),
            runs=counts[each.id].total() - counts[each.id][Outcome.REPLACED],
            outcomes=counts[each.id],
            models=models[each.id][:NAMES_LISTED],
            benchmarks=benchmarks[each.id][:NAMES_LISTED],
            model_count=len(models[each.id]),
            benchmark_count=len(benchmarks[each.id]),
            tags=tags[each.id],
        )
        for each in uploads
    ]

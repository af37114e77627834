"""A share for its readers. It never changes, so each part of it is read once."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pydantic import BaseModel

from ..domain.language import current_language
from ..domain.lazy import cached_property
from ..domain.shares import Comment, Share
from ..store.database import Transaction
from ..store.shares import comments_on, share_contents
from ..views.view import View
from .changes import RunChange, StoredThen, changes_since, verdicts_behind
from .contents import AboutShare, Contents
from .corrections import corrections_of

BYTES_PER_RUN = 1500

T = TypeVar("T")


class Updates(BaseModel):
    changes: list[RunChange]
    comments: list[Comment]
    # Sentences on any method that has been corrected since, with today's finding.
    method_corrections: list[str]
    # Whether the votes or the human grades behind the page have changed since.
    verdicts_changed: bool


@dataclass(frozen=True, eq=False)
class OpenedShare:
    tx: Transaction
    # Known to be open.
    share: Share

    def once(self, key: Hashable, compute: Callable[[], T], size_bytes: Callable[[T], int]) -> T:
        """For what follows from the share, the reader's language and `key`."""
        return self.tx.caches.computed.through((self.share.token, current_language.get(), key), compute, size_bytes)

    @cached_property
    def contents(self) -> Contents:
        return Contents.model_validate_json(self._stored)

    @cached_property
    def view(self) -> View:
        return self._kept("view", lambda: self.contents.view, lambda _view: 3 * len(self._stored))

    @property
    def about(self) -> AboutShare:
        return self._record[0]

    @cached_property
    def updates(self) -> Updates:
        changes, verdicts_changed = self.tx.remembered(
            ("since", self.share.token), self._since, lambda found: BYTES_PER_RUN * len(found[0])
        )
        corrections = corrections_of(self.tx, self.share)
        return Updates(
            changes=changes,
            comments=comments_on(self.tx, [self.share])[self.share.token],
            method_corrections=corrections.sentences if corrections else [],
            verdicts_changed=verdicts_changed,
        )

    @cached_property
    def _stored(self) -> bytes:
        return share_contents(self.tx, self.share)

    @cached_property
    def _record(self) -> tuple[AboutShare, StoredThen]:
        """Apart from the view, which is far larger and is not needed to tell what has changed."""

        def size_bytes(record: tuple[AboutShare, StoredThen]) -> int:
            texts = sum(len(each.model_dump_json()) for each in record[0].item_texts)
            return BYTES_PER_RUN * len(record[0].runs) + 2 * texts

        return self._kept("record", lambda: (self.contents.about, self.contents.baseline), size_bytes)

    def _kept(self, name: str, compute: Callable[[], T], size_bytes: Callable[[T], int]) -> T:
        return self.tx.caches.computed.through((self.share.token, name), compute, size_bytes)

    def _since(self) -> tuple[list[RunChange], bool]:
        """A benchmark at a time, so that a write to one part of a suite costs only that part."""
        about, then = self._record
        by_benchmark = defaultdict(list)
        for run in about.runs:
            by_benchmark[run.benchmark].append(run)
        changes = {
            change.run_id: change
            for benchmark, runs in by_benchmark.items()
            for change in self.tx.remembered(
                ("since", self.share.token, benchmark),
                partial(changes_since, self.tx, runs, then, self.share.facts.created_at),
                lambda found: BYTES_PER_RUN * len(found),
            )
        }
        verdicts_changed = then.verdicts is not None and then.verdicts != verdicts_behind(self.tx, self.view)
        return [changes[run.id] for run in about.runs if run.id in changes], verdicts_changed

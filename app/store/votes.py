"""Batches of votes. Each is a JSON document, beside its votes as compressed arrays that never change."""

from collections.abc import Sequence

from sqlalchemy import Column, Integer, LargeBinary, String, Table, Text, insert, select, update

from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.tags import NO_TAGS, TagFilter
from ..domain.votes import VoteBatch, Votes
from .database import Transaction
from .packing import pack_votes, unpack_votes
from .schema import metadata

BYTES_PER_BATCH = 5000
BYTES_PER_VOTE = 32
BYTES_PER_NAME = 60

vote_batches = Table(
    "vote_batches",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", String(32), nullable=False, unique=True),
    Column("document", Text, nullable=False),
    Column("packed", LargeBinary, nullable=False),
)


def all_batches(tx: Transaction) -> list[VoteBatch]:
    """Archived ones too, the oldest first."""

    def load() -> list[VoteBatch]:
        documents = tx.connection.execute(select(vote_batches.c.document).order_by(vote_batches.c.number)).scalars()
        return list(map(VoteBatch.model_validate_json, documents))

    return tx.remembered("vote batches", load, lambda batches: BYTES_PER_BATCH * len(batches))


def batches_in_use(tx: Transaction, benchmark: str | None = None, tags: TagFilter = NO_TAGS) -> list[VoteBatch]:
    in_use = (each for each in all_batches(tx) if not each.archived and tags.admits(each.tags))
    return [each for each in in_use if benchmark in (None, each.benchmark)]


def get_batch(tx: Transaction, batch_id: str) -> VoteBatch:
    for batch in all_batches(tx):
        if batch.id == batch_id:
            return batch
    raise NotFound(_("There is nothing at this address."))


def load_votes(tx: Transaction, batch: VoteBatch) -> Votes:
    def load() -> Votes:
        return unpack_votes(
            tx.connection.execute(select(vote_batches.c.packed).where(vote_batches.c.id == batch.id)).scalar_one()
        )

    def size_bytes(votes: Votes) -> int:
        names = [*votes.prompts.names, *votes.voters.names]
        return BYTES_PER_VOTE * len(votes) + BYTES_PER_NAME * len(names) + sum(map(len, names))

    return tx.caches.stored.through(("votes", batch.id), load, size_bytes)


def add_batch(tx: Transaction, batch: VoteBatch, votes: Votes) -> None:
    row = {"number": tx.next_number(vote_batches), "id": batch.id, "document": _document(batch)}
    tx.connection.execute(insert(vote_batches), row | {"packed": pack_votes(votes)})


def update_batches(tx: Transaction, batches: Sequence[VoteBatch]) -> None:
    for batch in batches:
        tx.connection.execute(
            update(vote_batches).where(vote_batches.c.id == batch.id).values(document=_document(batch))
        )


def _document(batch: VoteBatch) -> str:
    return batch.model_dump_json(exclude_computed_fields=True)

"""Find a phrase in a run's questions, targets and responses."""

from ..domain.runs import Run
from ..domain.text import folded
from ..store.database import Transaction
from ..store.texts import text_chunks

BYTES_PER_ID = 100


def ids_with(tx: Transaction, run: Run, phrase: str) -> frozenset[str]:
    """`phrase` is folded already. The ids are remembered, so that paging through a search reads the texts once."""

    def scan() -> frozenset[str]:
        return frozenset(
            item_id
            for chunk in text_chunks(tx, run.id)
            for item_id, text in chunk.unpack().items()
            if any(phrase in folded(part) for part in (text.question, text.target, *text.responses))
        )

    return tx.remembered(("item search", run.id, phrase), scan, lambda ids: BYTES_PER_ID * len(ids))

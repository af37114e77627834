"""Baselines. Each is the latest of its moves."""

from sqlalchemy import Column, Integer, Table, Text, func, insert, select

from ..domain.baselines import Baseline, BaselineMove
from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.text import clean_name
from .database import Transaction
from .schema import metadata

MOVES_LISTED = 100

baseline_moves = Table(
    "baseline_moves",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False, index=True),
    Column("document", Text, nullable=False),
)


def add_move(tx: Transaction, name: str, move: BaselineMove) -> None:
    row = {"number": tx.next_number(baseline_moves), "name": name, "document": move.model_dump_json()}
    tx.connection.execute(insert(baseline_moves), row)


def find_baseline(tx: Transaction, name: str, moves: int = MOVES_LISTED) -> Baseline | None:
    query = select(baseline_moves.c.document).where(baseline_moves.c.name == clean_name(name))
    documents = tx.connection.execute(query.order_by(baseline_moves.c.number.desc()).limit(moves)).scalars()
    history = list(map(BaselineMove.model_validate_json, documents))
    if not history or history[0].side is None:
        return None
    return Baseline(
        name=clean_name(name), side=history[0].side, label=history[0].label, run_ids=history[0].run_ids, history=history
    )


def get_baseline(tx: Transaction, name: str, moves: int = MOVES_LISTED) -> Baseline:
    baseline = find_baseline(tx, name, moves)
    if baseline is None:
        message = _(
            "There is no baseline named “{name}”. Set one on the page of baselines, or with evalmargin baseline.",
            name=clean_name(name),
        )
        raise NotFound(message)
    return baseline


def all_baselines(tx: Transaction, moves: int = MOVES_LISTED) -> list[Baseline]:
    """The last moved first."""
    names = (
        select(baseline_moves.c.name).group_by(baseline_moves.c.name).order_by(func.max(baseline_moves.c.number).desc())
    )
    return [each for name in tx.connection.execute(names).scalars().all() if (each := find_baseline(tx, name, moves))]

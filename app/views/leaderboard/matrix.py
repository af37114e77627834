"""Who is separated from whom: the tests behind one group's rank ranges."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from pydantic import BaseModel, Field

from ...domain.items import Floats
from ...domain.language import _
from ...stats import Verdict
from ...store.database import Transaction
from ..inputs import BYTES_PER_ROW, Inputs, live_view
from .boards import BoardContext
from .building import load_group, one_group
from .query import GroupQuery
from .standings import MATRIX_RUNS
from .view import OneGroupView

BLOCK = 50
BYTES_PER_CELL = 80
_VERDICTS = {1: Verdict.BETTER, 0: Verdict.UNRESOLVED, -1: Verdict.WORSE}


class MatrixQuery(GroupQuery):
    rows: int = Field(1, ge=1, le=MATRIX_RUNS // BLOCK, description="The block of 50 rows that the page shows.")
    columns: int = Field(1, ge=1, le=MATRIX_RUNS // BLOCK, description="The block of 50 columns that the page shows.")


class MatrixRow(BaseModel):
    """One run against each run of `Matrix.rows`, with null against itself."""

    run_id: str
    # After Holm's correction, as the rank ranges count them.
    verdicts: list[Verdict | None]
    # This run minus the other, and the p-value of that comparison by itself.
    differences: list[float | None]
    p_values: list[float | None]

    @property
    def stretches(self) -> Iterator[tuple[Verdict | None, int, int]]:
        """Each stretch of equal verdicts, with its start and length."""
        start = 0
        for verdict, equal in groupby(self.verdicts):
            length = len(list(equal))
            yield verdict, start, length
            start += length


class Matrix(OneGroupView):
    query: MatrixQuery
    # In the order of the group's rows.
    rows: list[MatrixRow]
    pairs: int
    # Pairs that the rows of both runs separate.
    separated_pairs: int

    @property
    def blocks(self) -> list[range]:
        return [range(start, min(start + BLOCK, len(self.rows))) for start in range(0, len(self.rows), BLOCK)]

    def block(self, number: int) -> range:
        """A bookmark may name a block past the end of a group that has since shrunk."""
        return self.blocks[min(number, len(self.blocks)) - 1]

    @property
    def title(self) -> str:
        return _("{benchmark}: who is separated from whom", benchmark=self.subject)

    @property
    def summary(self) -> str:
        if not self.pairs:
            return self.group.summary
        sentence = _(
            "The data separates {separated:,} of {pairs:,} pairs of runs.",
            separated=self.separated_pairs,
            pairs=self.pairs,
        )
        return self.group.qualified(sentence)


def matrix(tx: Transaction, query: MatrixQuery) -> Matrix:
    whole = query.model_copy(update={"rows": 1, "columns": 1})
    view = live_view(
        tx,
        whole,
        load_group,
        compute_matrix,
        lambda view: BYTES_PER_ROW * len(view.run_ids) + BYTES_PER_CELL * len(view.rows) ** 2,
    )
    block = {"rows": query.rows, "columns": query.columns}
    # Every block has the same fingerprint, which takes long to work out.
    return view.model_copy(update={"query": view.query.model_copy(update=block), "fingerprint": view.fingerprint})


def compute_matrix(inputs: Inputs[BoardContext], query: MatrixQuery) -> Matrix:
    standing, fields = one_group(inputs, query)
    count = len(standing.ranked)
    if count < 2:
        return Matrix(**fields, rows=[], pairs=0, separated_pairs=0)
    outcomes, tests = standing.outcomes, standing.tests.of_the_best
    rows = [
        # Validating would copy a quarter of a million cells.
        MatrixRow.model_construct(
            run_id=member.run.id,
            verdicts=[_VERDICTS[outcome] for outcome in outcomes[place, :MATRIX_RUNS].tolist()],
            differences=_known(tests.difference[place]),
            p_values=_known(tests.p_value[place]),
        )
        for place, member in enumerate(standing.ranked[:MATRIX_RUNS])
    ]
    for place, row in enumerate(rows):
        row.verdicts[place] = row.differences[place] = None
    separated = int(np.count_nonzero(outcomes * outcomes.T)) // 2
    return Matrix(**fields, rows=rows, pairs=math.comb(count, 2), separated_pairs=separated)


def _known(values: Floats) -> list[float | None]:
    known: list[float | None] = values.tolist()
    for place in np.flatnonzero(np.isnan(values)).tolist():
        known[place] = None
    return known

"""A table whose columns have their roles."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

from .grid import Codes, Column, Mask, Table
from .vocabulary import preference, role_of, word_of

LONG, MODELS_IN_ROWS, MODELS_IN_COLUMNS = "long", "models_in_rows", "models_in_columns"
VOTES = "votes"

COMPANION = re.compile(
    r"(.{1,300}?)[ _.(-]+(stderr|st(?:andar)?d[ _]?err(?:or)?|se|n|total|questions|samples|items|표준오차|문항 ?수)\)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Layout:
    """A table with a role for each of its columns."""

    table: Table
    roles: list[str]
    shape: str
    per_item: bool
    decimal_mark: str | None
    # Headers that were neither understood nor given a role.
    unused: list[str]
    # Whether nothing shows which way round a wide table is.
    undecided: bool = False
    # A column that looks like scores, but may hold predictions or their confidence.
    doubted: Column | None = None
    # Headers of numbers that were taken for measures or counts.
    set_aside: Sequence[str] = ()

    def all(self, *roles: str) -> list[Column]:
        return [column for role in roles for column in self._by_role.get(role, ())]

    def one(self, role: str) -> Column | None:
        columns = self._by_role.get(role)
        return min(columns, key=lambda column: preference(column.header)) if columns else None

    @cached_property
    def _by_role(self) -> dict[str, list[Column]]:
        by_role = defaultdict(list)
        for column, role in zip(self.table.columns, self.roles, strict=True):
            by_role[role].append(column)
        return by_role

    @cached_property
    def _companions(self) -> dict[tuple[str, str | None], Column]:
        return {(role, _owner(column.header)): column for role in ("n", "stderr") for column in self.all(role)[::-1]}

    def take(self, rows: Codes | Mask) -> Self:
        return replace(self, table=self.table.take(rows))

    def with_column(self, column: Column, role: str) -> Self:
        return replace(
            self, table=replace(self.table, columns=[*self.table.columns, column]), roles=[*self.roles, role]
        )

    def companion(self, score: Column, role: str) -> Column | None:
        """The standard error or n of this score column: `acc_stderr` for `acc`, or else the table's own."""
        is_shared = role == "n" or (score is self._by_role["score"][0] and self.shape == LONG)
        shared = self._companions.get((role, None)) if is_shared else None
        if role == "stderr" and shared is None:
            # A wide table may follow each score with a column headed only “stderr”.
            shared = self._following.get(score)
        # `algebra_total` is the n of `algebra_accuracy`.
        owners = (word_of(score.header), word_of(re.sub(r"[ _.][^ _.]+$", "", score.header)))
        own = (self._companions.get((role, owner)) for owner in (owners if role == "n" else owners[:1]))
        return next(filter(None, own), shared)

    @cached_property
    def _following(self) -> dict[Column, Column]:
        errors = {column for column in self.all("stderr") if _owner(column.header) is None}
        return {before: after for before, after in pairwise(self.table.columns) if after in errors}


def _owner(header: str) -> str | None:
    match = COMPANION.fullmatch(header)
    return word_of(match[1]) if match and not role_of(header) else None

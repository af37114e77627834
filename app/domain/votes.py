"""Pairwise preferences: which of two models' answers a judge or a person preferred."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from .conditions import Conditions
from .items import Floats
from .notices import Notice
from .runs import SourceFile
from .tags import Tags

# The value of the condition `judge` where people voted.
PEOPLE = "people"

Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Keys = NDArray[np.uint64]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Named(NamedTuple):
    """Entry i is `names[codes[i]]`. The empty name is unknown."""

    names: Sequence[str]
    codes: Codes

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls([""], np.zeros(count, dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Named"]) -> Self:
        """Along their last axis."""
        seen: dict[str, int] = {}
        places = [np.array([seen.setdefault(name, len(seen)) for name in part.names], np.int32) for part in parts]
        return cls(list(seen), np.concatenate([its[part.codes] for its, part in zip(places, parts, strict=True)], -1))

    def take(self, chosen: Mask | Codes) -> Self:
        """Without the names that are no longer used."""
        codes = self.codes[..., chosen]
        used = np.bincount(codes.ravel(), minlength=len(self.names)) > 0
        names = [self.names[code] for code in np.flatnonzero(used).tolist()]
        return type(self)(names, (np.cumsum(used, dtype=np.int32) - 1)[codes])

    @property
    def known(self) -> Codes:
        """The codes, with −1 for unknown."""
        return np.where(self.codes == self.names.index(""), -1, self.codes) if "" in self.names else self.codes

    @property
    def hashes(self) -> Keys:
        return np.array([hash(name) for name in self.names], dtype=np.int64).view(np.uint64)[self.codes]


@dataclass(frozen=True, eq=False)
class Votes:
    # Its codes have two rows: the model that was shown first, and the other.
    models: Named
    # The first model's share of each vote: 1, 0, or ½ for a tie. A judge's probability may lie between.
    shares: Floats
    prompts: Named
    voters: Named

    def __len__(self) -> int:
        return len(self.shares)

    @classmethod
    def joined(cls, parts: Sequence["Votes"]) -> "Votes":
        if len(parts) == 1:
            return parts[0]
        models, prompts, voters = (
            Named.joined([getattr(each, name) for each in parts]) for name in ("models", "prompts", "voters")
        )
        return cls(models, np.concatenate([each.shares for each in parts]), prompts, voters)

    def take(self, chosen: Mask | Codes) -> Self:
        return type(self)(
            self.models.take(chosen), self.shares[chosen], self.prompts.take(chosen), self.voters.take(chosen)
        )

    @cached_property
    def keys(self) -> Keys:
        """Equal for equal votes, within one process."""
        keys = np.zeros(len(self), dtype=np.uint64)
        for part in (*self.models.hashes, self.shares.view(np.uint64), self.prompts.hashes, self.voters.hashes):
            keys = (keys ^ part) * _MIXER
            keys ^= keys >> np.uint64(29)
        return keys


class VoteBatch(BaseModel):
    """The votes that one file added, on one benchmark under one set of conditions."""

    model_config = ConfigDict(frozen=True)

    id: str
    benchmark: str
    # As it arrived, by which the file is known again after a rename.
    imported_benchmark: str
    conditions: Conditions = {}
    # Whether the file shows which answer the voter saw first.
    ordered: bool = True
    # The id of the batch that its file continues, or else its own. Where no judge is stated, it parts the groups.
    source: str
    pipeline: str | None = None
    votes: int
    models: list[str]
    file: SourceFile
    notices: list[Notice] = []
    tags: Tags = {}
    upload: str
    created_at: datetime
    created_by: str | None = None
    archived: bool = False

"""Which votes may share a ranking: those that were given under the same conditions."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, PlainSerializer, PlainValidator

from ...analysis.comparability import counted_as, joined_values
from ...analysis.queries import AnalysisQuery, Name
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue, in_display_order
from ...domain.errors import InputError, NotFound
from ...domain.grades import JUDGE
from ...domain.language import _
from ...domain.notices import Notice, ranked
from ...domain.notices.comparing import UNKNOWN_CONDITIONS
from ...domain.runs import SourceFile
from ...domain.text import digest
from ...domain.votes import PEOPLE, VoteBatch, Votes
from ...domain.waivers import Waiver, pipeline_waivers
from ...stats.bradley_terry import Ballots
from ...store.database import Transaction
from ...store.votes import batches_in_use, load_votes
from ...store.waivers import saved_waivers
from ..inputs import Context

_AS_LIST = PlainSerializer(np.ndarray.tolist)
CodeList = Annotated[Any, PlainValidator(partial(np.asarray, dtype=np.int32)), _AS_LIST]
ShareList = Annotated[Any, PlainValidator(partial(np.asarray, dtype=np.float64)), _AS_LIST]


class VotesQuery(AnalysisQuery):
    benchmark: Name | None = Field(None, description="May be left out while only one has votes.")


class Setup(BaseModel):
    """How a group's votes were given."""

    # For `group`, on the head-to-head page.
    id: str
    status: Status
    # A waived condition with several values is listed under `waived_values` instead.
    conditions: dict[str, ConditionValue | None]
    waived_values: dict[str, list[ConditionValue | None]]
    waivers: list[Waiver]
    # The file that the votes came in, where no judge is stated and so that is part of the group.
    source: str | None
    files: list[SourceFile]
    notices: list[Notice]


class CountedVotes(BaseModel):
    """Prompts and voters are only numbers here, or −1 for unknown, so that a share names neither."""

    setup: Setup
    models: list[str]
    first: CodeList
    second: CodeList
    shares: ShareList
    prompts: CodeList
    voters: CodeList
    # Whether `first` is the answer that was shown first, in all of them.
    ordered: bool

    @classmethod
    def of(cls, setup: Setup, votes: Votes, ordered: bool) -> Self:
        first, second = votes.models.codes
        names = {"models": list(votes.models.names), "prompts": votes.prompts.known, "voters": votes.voters.known}
        return cls(setup=setup, first=first, second=second, shares=votes.shares, ordered=ordered, **names)

    @property
    def ballots(self) -> Ballots:
        return Ballots(len(self.models), self.first, self.second, self.shares, self.prompts)


class VotesContext(Context):
    benchmark: str
    groups: list[CountedVotes]
    # A batch's votes never change, so the batches' documents stand for them.
    batches: str = Field("", exclude=True)

    @property
    def fingerprint(self) -> str:
        return digest(self.batches, [each.setup.model_dump_json(exclude_computed_fields=True) for each in self.groups])


def stored_groups(tx: Transaction, query: VotesQuery) -> tuple[str, list[tuple[Setup, list[VoteBatch]]]]:
    """The benchmark, and its groups with the largest first."""
    batches = batches_in_use(tx, query.benchmark, query.tags)
    if not batches:
        raise NotFound(
            _("No votes are stored for this benchmark and these tags.")
            if query.tag
            else _("No votes are stored for this benchmark.")
        )
    if len({each.benchmark for each in batches}) > 1:
        raise InputError(_("Choose a benchmark."), field="benchmark")
    waivers = query.waivers + saved_waivers(tx, batches[0].benchmark)
    groups = sorted(grouped(batches, waivers), key=lambda its: -sum(each.votes for each in its))
    return batches[0].benchmark, [(_setup(each, waivers), each) for each in groups]


def votes_of(tx: Transaction, batches: Sequence[VoteBatch]) -> Votes:
    return Votes.joined([load_votes(tx, each) for each in batches])


def grouped(batches: Sequence[VoteBatch], waivers: Sequence[Waiver]) -> list[list[VoteBatch]]:
    found: dict[Hashable, list[VoteBatch]] = {}
    for batch in batches:
        keys = {*batch.conditions, *(waiver.key for waiver in waivers)}
        counted = frozenset((key, counted_as(key, batch.conditions.get(key), waivers)) for key in keys)
        found.setdefault((counted, _source(batch, waivers)), []).append(batch)
    return list(found.values())


def _source(batch: VoteBatch, waivers: Sequence[Waiver]) -> str | None:
    """Two files that name no judge may well be of two judges."""
    if JUDGE in batch.conditions or joined_values(JUDGE, None, waivers):
        return None
    return f"pipeline {batch.pipeline}" if batch.pipeline else batch.source


def _setup(batches: Sequence[VoteBatch], offered: Sequence[Waiver]) -> Setup:
    # A model's verdicts depend on its prompt. People's instructions may be stated too, but need not be.
    by_people = all(each.conditions.get(JUDGE) == PEOPLE for each in batches)
    keys = {JUDGE, *(() if by_people else ("prompt_template",)), *(key for each in batches for key in each.conditions)}
    values = {key: list(dict.fromkeys(each.conditions.get(key) for each in batches)) for key in in_display_order(keys)}
    waived = [
        key for key, its in values.items() if (len(its) > 1 or its == [None]) and joined_values(key, its[0], offered)
    ]
    unrecorded = [key for key, its in values.items() if its == [None] and key not in waived]
    by_pipeline = pipeline_waivers(batches, unrecorded)
    unknown, waivers = [] if by_pipeline else unrecorded, [each for each in offered if each.key in waived] + by_pipeline
    first = batches[0]
    return Setup(
        id=first.id,
        status=Status.UNVERIFIED if unknown else Status.WAIVED if waivers else Status.VALID,
        conditions={key: its[0] for key, its in values.items() if len(its) == 1},
        waived_values={key: its for key, its in values.items() if len(its) > 1},
        waivers=waivers,
        source=_source(first, offered) and (first.pipeline or first.file.name),
        files=list(dict.fromkeys(each.file for each in batches)),
        notices=ranked(
            [UNKNOWN_CONDITIONS(conditions=unknown)] * bool(unknown)
            + [notice for each in batches for notice in each.notices]
        ),
    )

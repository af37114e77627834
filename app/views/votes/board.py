"""A benchmark's votes as ratings, ranked within groups that were judged the same way."""

from collections.abc import Iterator
from statistics import median

import numpy as np
from pydantic import BaseModel, Field, computed_field

from ...analysis.excerpts import differing_conditions
from ...analysis.sentences import contested_lead, status_meaning
from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.metrics import MetricKind
from ...domain.notices import Notice, ranked
from ...domain.notices.voting import (
    NO_NORMAL_RATINGS,
    NOT_CONNECTED,
    ONE_ORDER,
    ONE_PROMPT,
    POSITION_MATTERS,
    PREFERENCES_CIRCLE,
    VOTES_TAKEN_AS_INDEPENDENT,
)
from ...domain.text import digest
from ...domain.units import MISSING, SHARE, Units
from ...stats import Inference, RankRange, Verdict, level_with_first, outcomes, rank_ranges
from ...stats.bradley_terry import Ratings, reached
from ...stats.preferences import circle, first_position_wins, position_advantage
from ...store.database import Transaction
from ..inputs import BYTES_PER_ROW, Inputs, live_view
from .caveats import few_prompts, on_the_voters
from .groups import CountedVotes, Setup, VotesContext, VotesQuery, stored_groups, votes_of
from .view import VotesView


class RatingUnits(Units):
    def number(self, value: float | None, signed: bool = False) -> str:
        """In whole points, as arenas write them."""
        return MISSING if value is None else f"{round(value):{'+' * signed}d}".replace("-", "−")


RATING = RatingUnits(metric="rating", kind=MetricKind.GRADED, bounds=None, higher_is_better=True)


class VoteBoardQuery(VotesQuery):
    simultaneous: bool = Field(False, description="Rank ranges that hold for the whole table, not only row by row.")


class RatedModel(BaseModel):
    model: str
    rating: Estimate
    # Null for a model that was seen on one prompt, and where that leaves nothing to rank it against.
    rank: RankRange | None = None
    level_with_leader: bool = False
    wins: int
    ties: int
    losses: int

    @property
    def score(self) -> Estimate:
        return self.rating

    @property
    def record(self) -> str:
        return f"{self.wins:,} / {self.ties:,} / {self.losses:,}"


class RatedGroup(Setup):
    votes: int
    # Null where the votes name none.
    prompts: int | None
    voters: int | None
    # Its share of the votes that are no ties. Null where the files do not show which answer came first.
    first_position_wins: Estimate | None
    rows: list[RatedModel]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        level = [(row.model, row.rating) for row in self.rows if row.level_with_leader]
        ranks = sum(row.rank is not None for row in self.rows)
        if ranks < 2:
            return _("No ranking: that takes votes on two prompts or more.")
        if len(level) > 1:
            return self.status.qualified(contested_lead(level))
        return self.status.qualified(
            _("{leader} leads, and is separated from every other model that has a rank.", leader=level[0][0])
        )

    @property
    def status_in_words(self) -> str:
        return status_meaning(self.status, self.notices)

    @property
    def position_sentence(self) -> str:
        if (first := self.first_position_wins) is None:
            return ""
        share = f"{SHARE.score(first.value)} {SHARE.interval(first)}".removesuffix(f" {MISSING}")
        return _("The answer that was shown first won {share} of the votes that were no ties.", share=share)

    def is_marked_level(self, row: RatedModel) -> bool:
        return row.level_with_leader and row is not self.rows[0]


class VoteBoard(VotesView):
    query: VoteBoardQuery
    groups: list[RatedGroup]

    @property
    def units(self) -> Units:
        return RATING

    @property
    def setups(self) -> list[Setup]:
        return list(self.groups)

    @property
    def distinctions(self) -> list[dict[str, str]]:
        """For each group, its value of every condition in which the groups differ."""
        columns = differing_conditions([group.conditions for group in self.groups])
        return [{key: its[place] for key, its in columns.items() if its[place]} for place in range(len(self.groups))]

    @property
    def title(self) -> str:
        return _("{benchmark}: ratings from votes", benchmark=self.benchmark)

    @property
    def summary(self) -> str:
        if len(self.groups) == 1:
            return self.groups[0].summary
        return _(
            "These votes fall into {count:,} groups, which are rated apart. In the largest: {finding}",
            count=len(self.groups),
            finding=self.groups[0].summary,
        )


def vote_board(tx: Transaction, query: VoteBoardQuery) -> VoteBoard:
    return live_view(
        tx, query, load_board, compute_board, lambda view: BYTES_PER_ROW * sum(len(each.rows) for each in view.groups)
    )


def load_board(tx: Transaction, query: VoteBoardQuery) -> Inputs[VotesContext]:
    benchmark, stored = stored_groups(tx, query)
    groups = [CountedVotes.of(setup, votes_of(tx, its), all(each.ordered for each in its)) for setup, its in stored]
    batches = digest([[each.id for each in its] for _setup, its in stored])
    return Inputs([], VotesContext(benchmark=benchmark, groups=groups, batches=batches))


def compute_board(inputs: Inputs[VotesContext], query: VoteBoardQuery) -> VoteBoard:
    context = inputs.context
    groups = [_rated(part, query) for each in context.groups for part in _connected_parts(each)]
    resolved = query.model_copy(update={"benchmark": context.benchmark})
    return VoteBoard(query=resolved, benchmark=context.benchmark, groups=sorted(groups, key=lambda each: -each.votes))


def _connected_parts(votes: CountedVotes) -> Iterator[CountedVotes]:
    shown = votes.ballots.shown
    met, left = shown + shown.T > 0, np.ones(len(votes.models), dtype=np.bool_)
    if reached(met, 0).all():
        yield votes
        return
    setup = votes.setup.model_copy(update={"notices": [NOT_CONNECTED(), *votes.setup.notices]})
    while left.any():
        part = reached(met, int(np.argmax(left)))
        left &= ~part
        chosen, codes = part[votes.first], np.cumsum(part) - 1
        kept = {name: getattr(votes, name)[chosen] for name in ("shares", "prompts", "voters")}
        sides = {"first": codes[votes.first[chosen]], "second": codes[votes.second[chosen]]}
        models = [votes.models[code] for code in np.flatnonzero(part).tolist()]
        yield CountedVotes(setup=setup, models=models, ordered=votes.ordered, **kept, **sides)


def _rated(votes: CountedVotes, query: VoteBoardQuery) -> RatedGroup:
    ballots, inference = votes.ballots, query.inference
    usual = Ratings(ballots)
    ratings = Ratings(ballots, textbook=True) if inference.normal and ballots.has_finite_ratings else usual
    rows = _rows(ratings, votes.models, query)
    notices = _on_the_method(ratings, usual, inference) + on_the_voters(votes.setup, votes.voters)
    notices += _on_positions(usual, inference) if votes.ordered else []
    if unranked := [row.model for row in rows if row.rank is None]:
        notices.append(ONE_PROMPT(models=unranked))
    if found := circle(ballots, inference):
        notices.append(
            PREFERENCES_CIRCLE(
                **dict(zip(("first", "second", "third"), (votes.models[code] for code in found), strict=True))
            )
        )
    return RatedGroup(
        **dict(votes.setup) | {"notices": ranked(notices + votes.setup.notices)},
        votes=len(ballots.shares),
        prompts=ballots.prompt_count if (votes.prompts >= 0).any() else None,
        voters=int(np.count_nonzero(np.bincount(votes.voters + 1)[1:])) or None,
        first_position_wins=first_position_wins(ballots, inference) if votes.ordered else None,
        rows=rows,
    )


def _rows(ratings: Ratings, models: list[str], query: VoteBoardQuery) -> list[RatedModel]:
    """The best first, and those with no rank last."""
    ballots, estimates = ratings.ballots, ratings.estimates(query.inference)
    won, lost = (ballots.by_pair(None, side) for side in (ballots.shares > 0.5, ballots.shares < 0.5))
    wins, losses = (won + lost.T).sum(axis=1).tolist(), (won + lost.T).sum(axis=0).tolist()
    order = sorted(
        range(len(models)),
        key=lambda code: (not estimates[code].has_interval, -round(estimates[code].value or 0, 6), models[code]),
    )
    rows = [
        RatedModel(
            model=models[code],
            rating=estimates[code],
            wins=wins[code],
            losses=losses[code],
            ties=(estimates[code].n or 0) - wins[code] - losses[code],
        )
        for code in order
    ]
    tested = np.array([code for code in order if estimates[code].has_interval], dtype=np.int64)
    if len(tested) < 2:
        return rows
    found = outcomes(ratings.tests(tested), query.inference.alpha, True, query.simultaneous)
    for row, rank, is_level in zip(rows, rank_ranges(found), level_with_first(found), strict=False):
        row.rank, row.level_with_leader = rank, is_level
    return rows


def _on_the_method(ratings: Ratings, usual: Ratings, inference: Inference) -> list[Notice]:
    ballots = ratings.ballots
    if ratings is usual:
        return few_prompts(ballots) + [NO_NORMAL_RATINGS()] * inference.normal
    if not ballots.shares_a_prompt.any():
        return []
    pairs = zip(usual.estimates(inference), ratings.estimates(inference), strict=True)
    factors = [
        (wide.high - wide.low) / (plain.high - plain.low)
        for wide, plain in pairs
        if wide.high and wide.low and plain.high and plain.low and plain.high > plain.low
    ]
    if not factors:
        return few_prompts(ballots)
    return [VOTES_TAKEN_AS_INDEPENDENT(votes=len(ballots.shares), prompts=ballots.prompt_count, factor=median(factors))]


def _on_positions(ratings: Ratings, inference: Inference) -> list[Notice]:
    shown = ratings.ballots.shown
    found = position_advantage(ratings, inference)
    if found in (Verdict.BETTER, Verdict.WORSE):
        return [POSITION_MATTERS(**({"second": True} if found is Verdict.WORSE else {}))]
    return [] if (shown * shown.T).any() else [ONE_ORDER()]

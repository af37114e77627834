"""Two models, by the votes that set one against the other."""

import math
from dataclasses import replace

import numpy as np
from pydantic import BaseModel, Field, computed_field

from ...analysis.queries import Name
from ...analysis.sentences import status_meaning
from ...domain.errors import InputError, NotFound
from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.notices import ranked
from ...domain.notices.voting import ONE_ORDER
from ...domain.text import digest, shortened
from ...domain.units import SHARE
from ...domain.votes import Votes
from ...stats import Verdict, verdict
from ...stats.preferences import win_rate
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from .caveats import few_prompts, on_the_voters
from .groups import CountedVotes, Setup, VotesContext, VotesQuery, stored_groups, votes_of
from .view import VotesView

PAGE_SIZE = 100
PROMPT_LENGTH = 300
VIEW_BYTES = 100_000


class HeadToHeadQuery(VotesQuery):
    base: Name = Field(description="The model to compare against.")
    new: Name = Field(description="The model in question.")
    group: Name | None = Field(None, description="A group's `id`. By default, the one with the most votes on the two.")
    page: int = Field(1, ge=1, le=1_000_000, description="Of `votes`.")


class ListedVote(BaseModel):
    prompt: str
    voter: str
    # Null where the files do not show it.
    shown_first: str | None
    # The new model's share: 1, 0, or a half for a tie.
    share: float


class HeadToHead(Setup, VotesView):
    query: HeadToHeadQuery
    # The new model's, with a tie as half a win. Its n counts the prompts.
    win_rate: Estimate
    wins: int
    ties: int
    losses: int
    # Null where the two never met.
    verdict: Verdict | None
    # The new model's win rate where it was shown first, and second. Null unless there are both.
    when_first: Estimate | None
    when_second: Estimate | None
    # No share holds these.
    votes: list[ListedVote] = Field(default_factory=list)
    other_groups: int = 0

    @property
    def setups(self) -> list[Setup]:
        return [self]

    @property
    def pages(self) -> int:
        return math.ceil((self.wins + self.ties + self.losses) / PAGE_SIZE)

    @property
    def status_in_words(self) -> str:
        return status_meaning(self.status, self.notices)

    @property
    def sentences(self) -> list[str]:
        """What the win rate is of."""
        if self.win_rate.value is None:
            return []
        counts = {"wins": self.wins, "ties": self.ties, "losses": self.losses}
        sentences = [
            _("{new} won {wins:,}, tied {ties:,} and lost {losses:,}.", new=self.query.new, **counts),
            _("Its win rate counts a tie as half a win, and each of {count:,} prompts once.", count=self.win_rate.n),
        ]
        if self.when_first and self.when_second:
            first, second = (SHARE.score(each.value) for each in (self.when_first, self.when_second))
            sentences.append(
                _("It is {first} when shown first, and {second} when shown second.", first=first, second=second)
            )
        return sentences

    @property
    def title(self) -> str:
        return _(
            "{new} against {base} on {benchmark}", new=self.query.new, base=self.query.base, benchmark=self.benchmark
        )

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        names = {"base": self.query.base, "new": self.query.new}
        if self.verdict is None:
            met = self.wins + self.ties + self.losses
            if met:
                return _("No verdict: the win rate has no interval.")
            return _(
                "No vote sets {new} against {base}. Only their ratings, by way of other models, compare them.", **names
            )
        return self.status.qualified(
            {
                Verdict.BETTER: _("{new} is preferred to {base}.", **names),
                Verdict.WORSE: _("{base} is preferred to {new}.", **names),
                Verdict.UNRESOLVED: _("These votes cannot tell whether {new} or {base} is preferred.", **names),
            }[self.verdict]
        )


def head_to_head(tx: Transaction, query: HeadToHeadQuery) -> HeadToHead:
    return live_view(tx, query, load_head_to_head, compute_head_to_head, lambda _view: VIEW_BYTES)


def load_head_to_head(tx: Transaction, query: HeadToHeadQuery) -> Inputs[VotesContext]:
    if query.base == query.new:
        raise InputError(_("Choose two different models."), field="new")
    benchmark, stored = stored_groups(tx, query)
    pair = {query.base, query.new}
    found = []
    for setup, batches in stored:
        if pair <= {model for each in batches for model in each.models}:
            # The first batch stands in where no one batch has both, and then gives no vote.
            holding = [each for each in batches if pair <= set(each.models)] or batches[:1]
            its_files = setup.model_copy(update={"files": list(dict.fromkeys(each.file for each in holding))})
            found.append((its_files, batches, _between(votes_of(tx, holding), pair)))
    chosen = [each for each in found if query.group is None or query.group in (batch.id for batch in each[1])]
    if not chosen:
        raise NotFound(_("No group of these votes has both “{base}” and “{new}”.", base=query.base, new=query.new))
    setup, batches, votes = max(chosen, key=lambda each: len(each[2]))
    counted = CountedVotes.of(setup, votes, all(each.ordered for each in batches))
    context = VotesContext(benchmark=benchmark, groups=[counted], batches=digest([each.id for each in batches]))
    return Inputs([], context, {"votes": _listed(votes, counted.ordered, query), "other_groups": len(found) - 1})


def _between(votes: Votes, pair: set[str]) -> Votes:
    is_wanted = np.array([name in pair for name in votes.models.names])
    first, second = is_wanted[votes.models.codes]
    return votes.take(first & second)


def _listed(votes: Votes, ordered: bool, query: HeadToHeadQuery) -> list[ListedVote]:
    """A prompt's votes stand together."""
    listed = []
    for place in np.argsort(votes.prompts.codes, kind="stable")[(query.page - 1) * PAGE_SIZE :][:PAGE_SIZE].tolist():
        first, prompt, voter = (
            each.names[int(each.codes[..., place].flat[0])] for each in (votes.models, votes.prompts, votes.voters)
        )
        share = votes.shares[place] if first == query.new else 1 - votes.shares[place]
        listed.append(
            ListedVote(
                prompt=shortened(prompt, PROMPT_LENGTH),
                voter=voter,
                shown_first=first if ordered else None,
                share=share,
            )
        )
    return listed


def compute_head_to_head(inputs: Inputs[VotesContext], query: HeadToHeadQuery) -> HeadToHead:
    [votes], inference = inputs.context.groups, query.inference
    is_first = np.array([name == query.new for name in votes.models], dtype=np.bool_)[votes.first]
    shares = np.where(is_first, votes.shares, 1 - votes.shares)
    rate = win_rate(shares, votes.prompts, inference)
    has_both_orders = votes.ordered and is_first.any() and not is_first.all()
    first, second = (
        win_rate(shares[side], votes.prompts[side], inference) if has_both_orders else None
        for side in (is_first, ~is_first)
    )
    over_half = replace(rate, low=(rate.low or 0) - 0.5, high=(rate.high or 0) - 0.5)
    notices = few_prompts(votes.ballots) + on_the_voters(votes.setup, votes.voters) if len(shares) else []
    notices += [ONE_ORDER()] if votes.ordered and len(shares) and not has_both_orders else []
    return HeadToHead(
        **dict(votes.setup) | {"notices": ranked(notices + votes.setup.notices)},
        query=query.model_copy(update={"benchmark": inputs.context.benchmark}),
        benchmark=inputs.context.benchmark,
        win_rate=rate,
        wins=int(np.count_nonzero(shares > 0.5)),
        ties=int(np.count_nonzero(shares == 0.5)),
        losses=int(np.count_nonzero(shares < 0.5)),
        verdict=verdict(over_half, higher_is_better=True) if rate.has_interval else None,
        when_first=first,
        when_second=second,
    )

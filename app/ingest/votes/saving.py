"""What saving does with arriving votes, and doing it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...domain import limits
from ...domain.conditions import Conditions
from ...domain.errors import TooLarge
from ...domain.grades import JUDGE
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.voting import VOTES_OVERLAP
from ...domain.uploads import UploadedVotes
from ...domain.votes import VoteBatch, Votes
from ...store.database import Transaction
from ...store.votes import add_batch, batches_in_use, load_votes, update_batches
from .arriving import ArrivingVotes
from .overlap import overlap


@dataclass(frozen=True, eq=False)
class VoteStep:
    # As it would be stored. Its `votes` counts the new ones, and may be 0.
    batch: VoteBatch
    new: Votes
    stored_already: int


@dataclass
class VotePlan:
    steps: list[VoteStep] = field(default_factory=list)
    # Stored batches, with what this upload states of them.
    restated: list[VoteBatch] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def by_benchmark(self) -> list[UploadedVotes]:
        added, stored = Counter[str](), Counter[str]()
        for step in self.steps:
            added[step.batch.benchmark] += step.batch.votes
            stored[step.batch.benchmark] += step.stored_already
        return [UploadedVotes(benchmark=name, added=count, stored=stored[name]) for name, count in added.items()]

    @property
    def changes_anything(self) -> bool:
        return bool(self.restated) or any(step.batch.votes for step in self.steps)


def plan_votes(tx: Transaction, arriving: Sequence[ArrivingVotes]) -> VotePlan:
    """A file may also repeat an earlier one of the same upload."""
    planned, stored = VotePlan(), {each.id: each for each in batches_in_use(tx)} if arriving else {}
    batches, unsaved = dict(stored), dict[str, Votes]()
    for each in arriving:
        earlier = [its for its in batches.values() if _may_repeat(each, its)]
        found = overlap(each.votes, {its.id: unsaved.get(its.id) or load_votes(tx, its) for its in earlier})
        batch, new = each.batch, each.votes.take(found.is_new) if found.continued else each.votes
        for batch_id in found.continued:
            batches[batch_id] = _restated(batches[batch_id], each)
        if found.continued:
            first = batches[found.continued[0]]
            batch = batch.model_copy(
                update={
                    name: getattr(first, name) for name in ("benchmark", "source", "conditions", "pipeline", "tags")
                }
            )
        batch = batch.model_copy(update={"votes": len(new), "models": sorted(new.models.names)})
        planned.notices += [
            VOTES_OVERLAP(file=batch.file.name, other=batches[its].file.name) for its in found.resembled[:1]
        ]
        planned.steps.append(VoteStep(batch, new, len(each.votes) - len(new)))
        if len(new):
            batches[batch.id], unsaved[batch.id] = batch, new
    planned.restated = [batches[batch_id] for batch_id, before in stored.items() if batches[batch_id] != before]
    for name in {step.batch.benchmark for step in planned.steps}:
        check_model_count([each for each in batches.values() if each.benchmark == name])
    return planned


def check_model_count(batches: Sequence[VoteBatch]) -> None:
    if len({model for each in batches for model in each.models}) > limits.VOTED_MODELS:
        raise TooLarge(_("A benchmark's votes can be on at most {limit:,} models.", limit=limits.VOTED_MODELS))


def save_votes(tx: Transaction, planned: VotePlan) -> None:
    update_batches(tx, planned.restated)
    for step in planned.steps:
        if step.batch.votes:
            add_batch(tx, step.batch, step.new)


def _known(arriving: ArrivingVotes) -> Conditions:
    return {
        key: value for key, value in arriving.batch.conditions.items() if not (key == JUDGE and arriving.judge_assumed)
    }


def _may_repeat(arriving: ArrivingVotes, stored: VoteBatch) -> bool:
    """Options are statements and not identity, so a file is the same with or without them, unless they contradict."""
    own = arriving.batch
    is_alike = all(stored.conditions.get(key, value) == value for key, value in _known(arriving).items())
    shares_a_pair = len({*own.models} & {*stored.models}) > 1
    return is_alike and own.benchmark in (stored.benchmark, stored.imported_benchmark) and shares_a_pair


def _restated(stored: VoteBatch, arriving: ArrivingVotes) -> VoteBatch:
    own = arriving.batch
    stated = {"conditions": _known(arriving) | stored.conditions, "tags": stored.tags | own.tags}
    return stored.model_copy(update=stated | {"pipeline": own.pipeline or stored.pipeline})

"""Methods that have changed since release 1.0. Its shares keep their numbers, so they are verified by its methods."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum

from .language import N_, _


class MethodChange(StrEnum):
    SUBJECTS = "subjects"
    NOT_A_SHARE = "not_a_share"
    GUESSED_RANGE = "guessed_range"
    UNKNOWN_RANGE = "unknown_range"
    ERRORS = "errors"
    SHARED_QUESTIONS = "shared_questions"
    MIX = "mix"
    LEADER = "leader"
    COUNTS = "counts"
    DATASET_CASE = "dataset_case"
    PAIRED = "paired"
    POWER = "power"

    @property
    def sentence(self) -> str:
        return _(_SENTENCES[self])


_SENTENCES = {
    MethodChange.SUBJECTS: N_("Intervals of a mean of subjects were too narrow where a subject had few items."),
    MethodChange.NOT_A_SHARE: N_("A metric that is no share of items got the interval of one, which is too narrow."),
    MethodChange.GUESSED_RANGE: N_("Scores that happened to lie in 0 to 1 were taken to have that range."),
    MethodChange.UNKNOWN_RANGE: N_("Paired scores with no known range got an interval that could be too narrow."),
    MethodChange.ERRORS: N_("A result that depends on errored attempts was not marked as provisional."),
    MethodChange.SHARED_QUESTIONS: N_("Parts that share their questions were taken to be independent."),
    MethodChange.MIX: N_("A gap that is owed to a different mix of items was pointed out only if it changed sign."),
    MethodChange.LEADER: N_("The leader's rank could disagree with the runs that were called level with it."),
    MethodChange.COUNTS: N_("A rounded score was compared in place of the count that it stands for."),
    MethodChange.DATASET_CASE: N_("Dataset names that differ only in letter case were taken to differ."),
    MethodChange.PAIRED: N_("Paired graded or clustered scores got a wider interval than most data needs."),
    MethodChange.POWER: N_("What an eval can detect was worked out by an approximation that fails on small evals."),
}

_used: ContextVar[set[MethodChange] | None] = ContextVar("methods of release 1.0", default=None)


@contextmanager
def methods_of_1_0() -> Iterator[set[MethodChange]]:
    """Within it, results are those of release 1.0. The set fills with the old methods that they needed."""
    used: set[MethodChange] = set()
    token = _used.set(used)
    try:
        yield used
    finally:
        _used.reset(token)


def as_in_1_0(change: MethodChange) -> bool:
    """Ask only where the change would alter a result, since a yes is reported to the share's readers."""
    used = _used.get()
    if used is not None:
        used.add(change)
    return used is not None

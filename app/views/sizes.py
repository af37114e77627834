"""Refuse a page before the work that grows with the square of its runs."""

from collections.abc import Iterable, Sequence

from ..analysis.comparability import Group
from ..domain import limits
from ..domain.errors import InputError
from ..domain.language import _


def check_rankable(groups: Iterable[Group]) -> None:
    for group in (each for each in groups if len(each.members) > limits.RANKED_RUNS):
        if (count := sum(each.metric.has_uncertainty for each in group.complete)) > limits.RANKED_RUNS:
            message = _(
                "{count:,} runs of {benchmark} were measured the same way. Ranks test every two of them, so at most "
                "{limit:,} can be ranked. Narrow them by a tag, or archive some.",
                count=count,
                benchmark=group.members[0].run.benchmark,
                limit=limits.RANKED_RUNS,
            )
            raise InputError(message)


def check_suite_size(groups: Sequence[Group]) -> None:
    check_rankable(groups)
    if (count := sum(len(each.members) for each in groups)) > limits.PAGE_RUNS:
        message = _(
            "This suite draws on {count:,} runs, and can show at most {limit:,}. Narrow them by a tag, or take out "
            "some parts.",
            count=count,
            limit=limits.PAGE_RUNS,
        )
        raise InputError(message)

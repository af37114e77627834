"""What a person is asked where a score's scale or kind is in doubt."""

from ....domain.errors import AnswerNeeded, spelled_out
from ....domain.language import _
from ..context import scoped
from .entry import Entry


def count_question(entry: Entry, benchmark: str | None) -> AnswerNeeded:
    option = scoped("kind", benchmark)
    message = _(
        "{value} is no percentage of {n:,} items. If it counts them, write it as {value}/{n}. Otherwise give "
        "it a % sign, or say that it is a mean of graded items.",
        value=entry.cell.number,
        n=entry.n,
    )
    return AnswerNeeded(message, field=option, line=entry.line, options=spelled_out(option, "graded"))


def count_or_percentage(entry: Entry, name: str, n: int, benchmark: str | None) -> AnswerNeeded:
    option = scoped("scale", benchmark)
    message = _(
        "“{metric}” could be {value}%, or {value} of the {n:,} items. Say that it is a percentage, or give "
        "its column the role “successes” or “failures”.",
        metric=name,
        value=entry.cell.number,
        n=n,
    )
    return AnswerNeeded(message, field=option, line=entry.line, options=spelled_out(option, 100))


def percent_or_rating(entry: Entry, benchmark: str | None) -> AnswerNeeded:
    option = scoped("kind", benchmark)
    message = _(
        "{value} could be a percentage, as the table's other scores are, or a rating. Say which kind it is.",
        value=entry.cell.number,
    )
    return AnswerNeeded(message, field=option, line=entry.line, options=spelled_out(option, "proportion", "graded"))


def stray_question(entry: Entry, benchmark: str | None) -> AnswerNeeded:
    option = scoped("kind", benchmark)
    message = _(
        "The score {value} cannot be a share of items passed, as it is written. Correct it or give it a % "
        "sign. If these scores are no such shares, give their kind or their range.",
        value=entry.cell.number,
    )
    return AnswerNeeded(message, field=option, line=entry.line, options=[f"{option}=graded", "range=1..10"])

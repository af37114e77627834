"""Failures that a user can act on. The message is a finished sentence in the reader's language."""

from collections.abc import Sequence

from .language import _


class UserError(Exception):
    pass


class InputError(UserError):
    """A file or a typed value cannot be used. The message names the problem and the remedy.

    `options` are the import options that could mend it, as `KEY=VALUE`. A form shows their controls in their place.
    """

    def __init__(
        self, message: str, *, field: str | None = None, line: int | None = None, options: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.field, self.line, self.options = field, line, list(options)

    @property
    def in_a_form(self) -> str:
        problem: str = self.args[0]
        return problem if self.line is None else _("Line {line}: {problem}", line=self.line, problem=problem)

    def __str__(self) -> str:
        return with_options(self.in_a_form, self.options)

    @property
    def as_params(self) -> dict[str, object]:
        """For a notice that gives it as its `reason`."""
        return {"reason": str(self)} | ({"problem": self.in_a_form, "options": self.options} if self.options else {})


def with_options(sentence: str, options: Sequence[str]) -> str:
    spelled = ", ".join(options)
    return _("{sentence} As an option: {options}.", sentence=sentence, options=spelled) if options else sentence


def spelled_out(option: str, *values: object) -> list[str]:
    return [f"{option}={value}" for value in values]


class AnswerNeeded(InputError):
    """A guess could store a wrong score. `field` is the import option that answers the question."""


class TooLarge(UserError):
    """Input is past one of the limits in `limits.py`."""


class Throttled(UserError):
    """Too many tries came. `retry_seconds` is None where waiting will not help."""

    def __init__(self, message: str, *, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds


class NotFound(UserError):
    pass


class SliceMissing(NotFound):
    """A page can go on without the slice."""


class Conflicting(UserError):
    """What is stored stands in the way. The message says what to do about it first."""


class StorageUnavailable(UserError):
    """The database cannot be reached or written just now. Nothing was changed."""

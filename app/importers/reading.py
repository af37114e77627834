"""The state of one import while its files are read."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

from ..domain.errors import AnswerNeeded, InputError, with_options
from ..domain.language import _
from ..domain.notices import Notice
from ..domain.notices.importing import FILE_SKIPPED
from ..domain.options import ImportOptions
from .files import InputFile
from .parsed import ParsedRun, ParsedVotes
from .recorded import without_secrets

logger = logging.getLogger(__name__)

# JSON of the wrong shape raises these, and so would a mistake in an importer.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Question:
    file: str
    # The import option that answers it, with its scope if it has one: `scale@KoQuiz`.
    option: str
    in_a_form: str
    # Answers that would do, as `KEY=VALUE`.
    options: Sequence[str]

    @property
    def message(self) -> str:
        return with_options(self.in_a_form, self.options)


@dataclass(frozen=True)
class ColumnReading:
    header: str
    role: str
    examples: Sequence[str]


@dataclass(frozen=True)
class TableReading:
    """How a table was understood, for the preview."""

    file: str
    # Answers are remembered under this digest of the header.
    header_digest: str
    layout: str
    encoding: str | None
    columns: Sequence[ColumnReading]
    remembered: Mapping[str, str]


@dataclass
class Reading:
    options: ImportOptions = field(default_factory=ImportOptions)
    # The answers last given for a table with this header digest.
    recall: Callable[[str], Mapping[str, str]] = lambda header_digest: {}
    # Told of each file as its reading starts.
    on_file: Callable[[InputFile], None] = lambda file: None
    runs: list[ParsedRun] = field(default_factory=list)
    votes: list[ParsedVotes] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    tables: list[TableReading] = field(default_factory=list)

    def skip(self, file: InputFile, reason: str) -> None:
        self.notices.append(FILE_SKIPPED(file=file.name, reason=reason))

    def attempt(self, file: InputFile) -> AbstractContextManager[None]:
        """Read one file."""
        self.on_file(file)
        return self.guarded(file)

    @contextmanager
    def guarded(self, file: InputFile) -> Iterator[None]:
        """If the work on a file fails, none of its runs are kept and the other files go on.

        An error's message gives the place and the remedy; the file's name is added here.
        """
        try:
            with self._all_or_none():
                yield
        except AnswerNeeded as error:
            self.questions.append(Question(file.name, error.field or "", error.in_a_form, error.options))
        except InputError as error:
            self.notices.append(FILE_SKIPPED(file=file.name, **error.as_params))
        except _MALFORMED as error:
            logger.exception("Reading %r failed", without_secrets(file.name))
            detail = f"{type(error).__name__}: {str(error)[:80]}"
            reason = _(
                "It could not be read ({detail}). If it is as the harness wrote it, the fault may be evalmargin's: "
                "please report it, with the details from the log.",
                detail=detail,
            )
            self.skip(file, reason)

    @contextmanager
    def _all_or_none(self) -> Iterator[None]:
        runs, votes = len(self.runs), len(self.votes)
        try:
            yield
        except Exception:
            del self.runs[runs:], self.votes[votes:]
            raise


@dataclass(frozen=True)
class Format:
    """`read` gets every file that `recognises` claimed, as one run may span several."""

    name: str
    recognises: Callable[[InputFile], bool]
    read: Callable[[Sequence[InputFile], Reading], None]

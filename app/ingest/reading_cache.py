"""Keep what a staged upload's files say, so that stating a condition does not read a gigabyte again."""

import pickle
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..domain.language import current_language
from ..domain.notices import Notice
from ..domain.notices.tables import CONDITIONS_FROM_TITLE
from ..domain.options import ImportOptions, is_condition, is_label
from ..importers.files import InputFile
from ..importers.parsed import ParsedRun, ParsedVotes
from ..importers.reading import Question, Reading, TableReading
from ..settings import VERSION
from .importing import Import
from .prepare import read
from .remembering import Answers, Memory

# The conditions that importers look at: they bear on what kind of number a table's score is, or name a vote's model.
_READ_BY_IMPORTERS = ("judge", "aggregation", "baseline")


@dataclass(frozen=True)
class _Kept:
    # The release and the language of its messages.
    written_by: tuple[str, str]
    options: ImportOptions
    recalled: dict[str, Answers]
    runs: list[ParsedRun]
    votes: list[ParsedVotes]
    notices: list[Notice]
    questions: list[Question]
    tables: list[TableReading]

    def holds_for(self, importing: Import) -> bool:
        before, now = _stated(self.options), _stated(importing.options)
        changed = {key for _scope, key, _value in before ^ now}
        # A condition that is stated keeps a table from taking it from its title, and so leaves no trace of that.
        withdrawn = {entry[:2] for entry in before} - {entry[:2] for entry in now}
        return (
            self.written_by == (VERSION, current_language.get())
            and not any(self._bears_on_reading(key) for key in changed)
            and not (withdrawn and self.tables)
            and all(importing.recall(header) == answers for header, answers in self.recalled.items())
        )

    def _bears_on_reading(self, key: str) -> bool:
        if is_label(key) or key == "pipeline":
            return False
        if not is_condition(key) or key in _READ_BY_IMPORTERS:
            return True
        # EvalScope's reports count attempts, which the repeats turn into items.
        if key == "repeats" and any(str(run.conditions.get("harness")).lower() == "evalscope" for run in self.runs):
            return True
        guessed = (notice.params["conditions"] for notice in self.notices if notice.code == CONDITIONS_FROM_TITLE.code)
        return any(isinstance(keys, list) and key in keys for keys in guessed)


def reading_of(
    importing: Import, files: Sequence[InputFile], folder: Path, on_file: Callable[[InputFile], None]
) -> Reading:
    """`folder` must be private: what is kept in it is unpickled."""
    place = folder / "reading.pickle"
    kept: _Kept | None = None
    if place.exists():
        with place.open("rb") as stream:
            kept = pickle.load(stream)
    if kept is None or not kept.holds_for(importing):
        del kept
        kept = _read(importing, files, folder / "unpacked", on_file)
        with (unfinished := place.with_suffix(".part")).open("wb") as stream:
            pickle.dump(kept, stream, pickle.HIGHEST_PROTOCOL)
        unfinished.replace(place)
    reading = Reading(importing.options, runs=kept.runs, votes=kept.votes, notices=kept.notices)
    return replace(reading, questions=kept.questions, tables=kept.tables)


def _read(importing: Import, files: Sequence[InputFile], scratch: Path, on_file: Callable[[InputFile], None]) -> _Kept:
    reading, memory = Reading(importing.options, on_file=on_file), Memory(importing.recall)
    scratch.mkdir(exist_ok=True)
    try:
        read(files, scratch, reading, memory)
        # Digests stay with their owners once asked for, so they outlive the unpacked files and are pickled too.
        for run in reading.runs:
            _digests = [file.source for file in run.files], run.items and run.items.digest
    finally:
        shutil.rmtree(scratch)
    found = (reading.runs, reading.votes, reading.notices, reading.questions, reading.tables)
    return _Kept((VERSION, current_language.get()), importing.options, memory.seen, *found)


def _stated(options: ImportOptions) -> set[tuple[str, str, str]]:
    """Without what was said of single runs, which have no numbers until the files are read."""
    by_scope = {"": options.answers, **options.scoped}
    return {(scope, *answer) for scope, each in by_scope.items() if not is_run_scope(scope) for answer in each.items()}


def is_run_scope(scope: str) -> bool:
    return scope.startswith("#") and scope[1:].isdecimal()

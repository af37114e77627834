"""An upload between its arrival and its saving: the staged files, and the answers given so far."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count

from pydantic import BaseModel

from ..domain.errors import InputError
from ..domain.language import _
from ..domain.notices import ranked
from ..domain.notices.uploading import RUN_ANSWERS_DROPPED
from ..domain.options import COLUMN_PREFIX, ImportOptions
from ..domain.text import clean_name, digest
from ..importers.files import InputFile
from ..importers.reading import Reading
from ..importers.recorded import without_secrets
from ..importers.tables.typed import TYPED, read_typed
from ..store.database import Database
from ..store.receipts import Receipt, add_receipt
from .folder_names import folders_are_needed
from .importing import Import
from .prepare import Prepared
from .reading_cache import is_run_scope, reading_of
from .staging import Gone, Stage, reopened

# An answer's key and its scope, which is empty where it holds for the whole upload.
Place = tuple[str, str]
NOTICES_ON_A_RECEIPT = 200


class Progress(BaseModel):
    """How far the reading is. An archive's members are not counted beforehand, so `file` may pass `files`."""

    file: int = 0
    files: int = 0
    name: str = ""


class _State(BaseModel):
    owner: str | None
    # Each file's name as uploaded, and its name in the folder.
    files: list[tuple[str, str]]
    # As typed, by scope: a refused answer stays, to be corrected.
    answers: dict[str, dict[str, str]] = {}
    numbering: str = ""
    # Only the first reading suggests answers, so that a person can take them back.
    was_read: bool = False
    # The form's fields, where one result was typed and there are no files.
    typed: dict[str, str] | None = None


@dataclass(frozen=True)
class Checked:
    importing: Import
    prepared: Prepared
    errors: dict[Place, str]

    @property
    def outline(self) -> str:
        """Which runs there are. A last answer can change that, and then a person must look again before saving."""
        return digest(
            self.prepared.numbering,
            [each.number for each in self.prepared.incoming],
            len(self.prepared.completions),
            len(self.prepared.votes),
        )

    @property
    def can_save(self) -> bool:
        prepared = self.prepared
        return not (prepared.is_empty or prepared.questions or self.errors)


class PendingUpload:
    def __init__(self, stage: Stage, state: _State) -> None:
        self.stage, self._state = stage, state

    @property
    def answers(self) -> dict[Place, str]:
        return {(key, scope): value for scope, each in self._state.answers.items() for key, value in each.items()}

    @property
    def file_count(self) -> int:
        return len(self._state.files)

    def answer(self, given: Mapping[Place, str], numbering: str | None = None) -> None:
        """A blank withdraws an answer. Those for single runs count only under the `numbering` that still holds."""
        if numbering not in (None, self._state.numbering):
            given = {place: value for place, value in given.items() if not is_run_scope(place[1])}
        by_scope: dict[str, dict[str, str]] = {}
        for (key, scope), value in (self.answers | dict(given)).items():
            if value.strip():
                by_scope.setdefault(scope, {})[key] = value
        self._state.answers = by_scope
        self._write("pending.json", self._state)

    def check(self, database: Database) -> Checked:
        """Read the files, or reuse their reading, with the answers that are sound."""
        options, errors = options_from(self.answers)
        try:
            importing = Import.begin(database, options, self._state.owner, replaces=True)
        except InputError as error:
            refused = {place: str(error) for place in self.answers if place[0] == error.field}
            options = options_from({place: text for place, text in self.answers.items() if place not in refused})[0]
            importing, errors = Import.begin(database, options, self._state.owner, replaces=True), errors | refused
        prepared = importing.apply_options(self._reading(importing))
        if not self._state.was_read:
            self._state.was_read = True
            suggested = {("model_from", ""): "folder"} if folders_are_needed(prepared) else {}
            self.answer(suggested)
            if suggested:
                return self.check(database)
        if prepared.numbering == self._state.numbering:
            return Checked(importing, prepared, errors)
        # What was said of run 3 must not pass to whichever run is third now.
        stale = {place: "" for place in self.answers if is_run_scope(place[1])}
        self._state.numbering = prepared.numbering
        self.answer(stale)
        if not stale:
            return Checked(importing, prepared, errors)
        again = self.check(database)
        again.prepared.notices.insert(0, RUN_ANSWERS_DROPPED())
        return again

    def save(self, checked: Checked) -> None:
        """The receipt is kept under the stage's id, so a second press of the button finds it."""
        with checked.importing.database.write() as tx:
            saved = checked.importing.save(tx, checked.prepared)
            benchmarks = dict(Counter(run.benchmark for run in saved.runs))
            notices = ranked(saved.notices)[:NOTICES_ON_A_RECEIPT]
            receipt = Receipt(
                upload=saved.upload,
                votes=saved.votes,
                added=saved.added,
                benchmarks=benchmarks,
                outcomes=saved.outcomes,
                notices=notices,
            )
            add_receipt(tx, self.stage.id, receipt)
        self.stage.discard()

    def _reading(self, importing: Import) -> Reading:
        if self._state.typed:
            read_typed(self._state.typed, InputFile(TYPED, self.stage.folder), reading := Reading(importing.options))
            return reading
        files = [InputFile(name, self.stage.folder / stored) for name, stored in self._state.files]
        numbers = count(1)

        def on_file(file: InputFile) -> None:
            self._write(
                "progress.json", Progress(file=next(numbers), files=len(files), name=without_secrets(file.name))
            )

        if not all(file.location.exists() for file in files):
            raise Gone
        reading = reading_of(importing, files, self.stage.folder, on_file)
        (self.stage.folder / "progress.json").unlink(missing_ok=True)
        return reading

    def _write(self, name: str, content: BaseModel) -> None:
        unfinished = self.stage.folder / f"{name}.part"
        unfinished.write_text(content.model_dump_json(), "utf-8")
        unfinished.replace(self.stage.folder / name)


def start_upload(
    stage: Stage, files: Sequence[InputFile], owner: str | None, answers: Mapping[Place, str] | None = None
) -> PendingUpload:
    """`files` lie in the stage's folder."""
    if not files:
        raise InputError(_("Choose at least one file."), field="files")
    pending = PendingUpload(stage, _State(owner=owner, files=[(file.name, file.location.name) for file in files]))
    pending.answer(answers or {})
    stage.keep()
    return pending


def start_text_upload(
    stage: Stage, name: str, text: str, owner: str | None, answers: Mapping[Place, str]
) -> PendingUpload:
    file = InputFile(name, stage.folder / "text")
    file.location.write_text(text, "utf-8", "replace", newline="")
    return start_upload(stage, [file], owner, answers)


def start_typed_upload(
    stage: Stage, typed: dict[str, str], owner: str | None, answers: Mapping[Place, str]
) -> PendingUpload:
    pending = PendingUpload(stage, _State(owner=owner, files=[], typed=typed))
    pending.answer(answers)
    stage.keep()
    return pending


@contextmanager
def open_upload(token: str, owner: str | None) -> Iterator[PendingUpload]:
    with reopened(token) as stage:
        try:
            state = _State.model_validate_json((stage.folder / "pending.json").read_bytes())
        except FileNotFoundError:
            raise Gone from None
        if state.owner != owner:
            raise Gone
        yield PendingUpload(stage, state)


def progress_of(token: str) -> Progress:
    """It takes no lock, as the reading holds that."""
    with suppress(FileNotFoundError):
        return Progress.model_validate_json((Stage(token).folder / "progress.json").read_bytes())
    return Progress()


def options_from(answers: Mapping[Place, str]) -> tuple[ImportOptions, dict[Place, str]]:
    """The sound answers, and why each other one is not. A file's or a column's name may hold `=` and `@` here."""
    by_scope: dict[str, dict[str, str]] = {"": {}}
    errors = {}
    for (key, scope), value in answers.items():
        try:
            is_role = key.startswith(COLUMN_PREFIX)
            checked = {key: clean_name(value)} if is_role else ImportOptions.parse([f"{key}={value}"]).answers
            by_scope.setdefault(scope, {}).update(checked)
        except InputError as error:
            errors[key, scope] = str(error)
    return ImportOptions(by_scope.pop(""), by_scope), errors

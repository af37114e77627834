"""From uploaded files to runs that are ready to save. Nothing is stored here, so a preview is the same call."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..domain.conditions import KINDS
from ..domain.errors import AnswerNeeded, InputError
from ..domain.grades import check_grade
from ..domain.language import _
from ..domain.names import alike
from ..domain.notices import Notice
from ..domain.notices.importing import (
    FOLDER_MERGES_MODELS,
    FOLDER_NOT_USED,
    NAMES_ALIKE,
    NO_SCORE,
    OWN_CONDITION,
    RENAMES_APPLIED,
)
from ..domain.notices.judging import GRADES_FOUND
from ..domain.options import ImportOptions
from ..domain.runs import Run, RunData
from ..domain.series import STEP
from ..domain.statements import RunRecord, Statement, Via
from ..domain.text import clean_name, digest
from ..importers.collector import check_run_count
from ..importers.files import InputFile
from ..importers.formats import read_files
from ..importers.parsed import ParsedRun
from ..importers.reading import Question, Reading, TableReading
from ..importers.recorded import without_secrets
from ..importers.unpack import unpack
from .records.incoming import Incoming, check_cluster
from .records.options import Delivery, RunOptions, option_statements
from .records.points import step_in_path
from .records.readings import run_reading
from .remembering import Answers, Memory, answers_to_remember
from .saving import late_samples
from .votes.arriving import ArrivingVotes, arriving_votes


@dataclass(frozen=True)
class Stored:
    """What an import needs to know of earlier ones."""

    by_harness_id: Callable[[str], Sequence[RunRecord]] = lambda harness_run_id: ()
    # The name that took each name's place, by "model" or "benchmark" and the old name.
    renames: Mapping[tuple[str, str], str] = field(default_factory=dict)


@dataclass
class Prepared:
    incoming: list[Incoming] = field(default_factory=list)
    # Changes when the runs' numbers come to stand for other runs.
    numbering: str = ""
    # Stored runs, under their own ids, with the per-item scores that came for them.
    completions: list[Incoming] = field(default_factory=list)
    votes: list[ArrivingVotes] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    tables: list[TableReading] = field(default_factory=list)
    # For each table's header, once the runs are saved.
    answers_to_remember: dict[str, Answers] = field(default_factory=dict)

    @property
    def runs(self) -> list[RunData]:
        return [each.data for each in self.incoming]

    @property
    def is_empty(self) -> bool:
        return not (self.incoming or self.completions or self.votes)

    def require_complete(self) -> None:
        """Refuse an import that has an open question, or nothing to store."""
        if self.questions:
            asked = dict.fromkeys(f"{question.file}: {question.message}" for question in self.questions)
            raise AnswerNeeded("\n".join(map(without_secrets, asked)), field=self.questions[0].option)
        if self.is_empty:
            reasons = dict.fromkeys(notice.message for notice in self.notices)
            raise InputError("\n".join([_("No results were found, so nothing was stored."), *reasons]), field="files")


def prepare(files: Sequence[InputFile], scratch: Path, reading: Reading, delivery: Delivery) -> Prepared:
    """Without a database. Archives are unpacked into `scratch`, which the caller removes."""
    read(files, scratch, reading)
    return apply_options(reading, delivery, Stored())


def read(files: Sequence[InputFile], scratch: Path, reading: Reading, memory: Memory | None = None) -> None:
    """The slow half of `prepare`: what the files say."""
    plain = unpack(files, scratch, reading)
    if memory:
        reading.recall = memory.recall
    read_files(plain, reading)
    if memory:
        memory.answer_questions(plain, reading)
    check_run_count(len(reading.runs))


def apply_options(found: Reading, delivery: Delivery, stored: Stored) -> Prepared:
    """The quick half: add what a person stated. `found` is left as it was, so it can take other options."""
    reading = replace(found, notices=[*found.notices], questions=[*found.questions], on_file=lambda file: None)
    prepared = Prepared(notices=reading.notices, questions=reading.questions, tables=reading.tables)
    unclaimed = _complete_stored(reading, stored, prepared)
    folders = _folder_names(unclaimed, reading)
    failed: set[InputFile] = set()
    made = []
    for number, parsed in enumerate(unclaimed, start=1):
        file = parsed.files[0]
        if file in failed:
            continue
        failed.add(file)
        with reading.attempt(file):
            if _has_score(parsed, reading):
                made.append((file, _incoming(parsed, number, reading.options, folders.get(file), delivery, stored)))
            failed.remove(file)
    # A file is stored whole or not at all.
    prepared.incoming = _each_once([each for file, each in made if file not in failed])
    prepared.votes = arriving_votes(reading, delivery)
    prepared.numbering = digest([(each.files[0].name, each.model, each.benchmark) for each in unclaimed])
    kept = [parsed for parsed in unclaimed if parsed.files[0] not in failed]
    prepared.answers_to_remember = answers_to_remember(reading.tables, kept, reading.options)
    prepared.notices += (
        _on_names(prepared.incoming)
        + [
            NAMES_ALIKE(names=each)
            for each in alike(sorted({name for its in prepared.votes for name in its.batch.models}))
        ]
        + _on_grades(prepared.incoming, reading.options)
        + _on_own_conditions(reading.options)
    )
    prepared.notices = [_without_secrets(notice) for notice in prepared.notices]
    return prepared


def _has_score(parsed: ParsedRun, reading: Reading) -> bool:
    file = parsed.files[0]
    if not any(metric.reported or (metric.scores is not None and metric.scores.scored) for metric in parsed.metrics):
        names = {"model": parsed.model or "?", "benchmark": parsed.benchmark or "?"}
        reading.notices.append(NO_SCORE(file=file.name, **names))
        return False
    if parsed.samples_only and not parsed.model and not reading.options.for_file(file.name).get("model"):
        raise InputError(
            _(
                "It holds per-item scores, but its results file is neither in this upload nor stored. "
                "Upload the two together, or name the model."
            ),
            options=["model=NAME"],
        )
    return True


def _folder_names(runs: Sequence[ParsedRun], reading: Reading) -> dict[InputFile, str]:
    """For `model_from=folder`. A summary of several models is not one model's, whatever folder it lies in."""
    models: dict[InputFile, set[str | None]] = defaultdict(set)
    for parsed in runs:
        models[parsed.files[0]].add(parsed.model)
    names, unused = {}, []
    for file, its in models.items():
        options = reading.options.as_typed_for(file.name)
        if (folder := options.folder_model(file.name)) and len(its) == 1:
            names[file] = folder
        elif options.get("model_from") and not options.get("model"):
            unused.append(file.name)
    reading.notices += [FOLDER_NOT_USED(files=unused)] if unused else []
    named: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for parsed in runs:
        if parsed.model and parsed.files[0] in names:
            named[names[parsed.files[0]], parsed.benchmark].add(parsed.model)
    merged = {folder: sorted(its) for (folder, _benchmark), its in named.items() if len(its) > 1}
    reading.notices += [FOLDER_MERGES_MODELS(folder=folder, models=its) for folder, its in merged.items()]
    return names


def _incoming(
    parsed: ParsedRun, number: int, options: ImportOptions, folder: str | None, delivery: Delivery, stored: Stored
) -> Incoming:
    """`number` is the run's place in the import, which scopes an answer to it alone."""
    reading, items = run_reading(parsed, options.for_file(parsed.files[0].name))
    for file in parsed.files:
        options = options.as_typed_for(file.name)
    if parsed.own_names:
        answers = {key: answer for key, answer in options.answers.items() if key not in parsed.own_names}
        options = replace(options, answers=answers)
    overrides = ImportOptions(scoped=options.scoped).within(f"#{number}")
    options = options.within(parsed.benchmark, f"#{number}")
    statements = [delivery.statement("model", folder, via=Via.FOLDER)] if folder else []
    if not options.get(STEP) and (step := step_in_path(reading, options.get("model") or folder)) is not None:
        statements.append(delivery.statement(STEP, step, overrules=False, via=Via.FOLDER))
    statements += option_statements(reading, RunOptions(options, overrides), delivery)
    names = {
        "model": options.get("model") or folder or reading.model,
        "benchmark": options.get("benchmark") or reading.benchmark,
    }
    for key, name in names.items():
        if name and not overrides.get(key) and (renamed := stored.renames.get((key, name))):
            statements.append(delivery.statement(key, renamed, via=Via.RENAME))
    check_cluster(options.get("cluster") if items else None, items.items.labels if items else {})
    origin = {
        "upload": delivery.id,
        "import_id": delivery.source or delivery.id,
        "created_at": delivery.at,
        "created_by": delivery.by,
    }
    incoming = Incoming.of(RunRecord(reading=reading, statements=statements, **origin), items, number)
    _check_grades(incoming)
    return incoming


def _check_grades(incoming: Incoming) -> None:
    for metric, by_rater in incoming.grades_for(incoming.run):
        try:
            for item_id, score in (pair for grades in by_rater.values() for pair in grades.items()):
                check_grade(item_id, score, metric.bounds, "grades")
        except InputError as error:
            remedy = _("Correct it, or leave the column out.")
            raise InputError(f"{error} {remedy}", field="grades", options=["column.HEADER=ignore"]) from error


def _each_once(runs: Sequence[Incoming]) -> list[Incoming]:
    """A file may come twice, and a results file once with its samples and once without."""
    unique = list({each.run.id: each for each in reversed(runs)}.values())[::-1]
    with_items = {each.report for each in unique if each.items}
    return sorted(
        (each for each in unique if each.items or not each.report or each.report not in with_items),
        key=lambda each: each.number or 0,
    )


def _on_names(incoming: Sequence[Incoming]) -> list[Notice]:
    """One row typed in capitals would otherwise leave its run without a word."""
    runs: list[Run] = [each.run for each in incoming]
    names = (sorted({run.model for run in runs}), sorted({run.benchmark for run in runs}))
    notices = [NAMES_ALIKE(names=spellings) for each in names for spellings in alike(each)]
    renames = {_renaming(each, said) for each in incoming for said in each.record.statements if said.via is Via.RENAME}
    return notices + ([RENAMES_APPLIED(renames=sorted(renames))] if renames else [])


def _renaming(incoming: Incoming, said: Statement) -> str:
    return f"{incoming.stated_name(said.key) or getattr(incoming.record.reading, said.key)} → {said.value}"


def _on_grades(incoming: Sequence[Incoming], options: ImportOptions) -> list[Notice]:
    graded = [each.run for each in incoming if each.items and each.items.grades]
    is_said = all(options.for_file(run.files[0].name if run.files else "").get("grades") for run in graded)
    return [] if is_said else [GRADES_FOUND()]


def _on_own_conditions(options: ImportOptions) -> list[Notice]:
    return [OWN_CONDITION(key=key) for key in options.conditions if key not in KINDS]


def _without_secrets(notice: Notice) -> Notice:
    """A notice on a skipped file quotes its name and its text, and a folder of results may hold a `.env`."""
    return Notice(code=notice.code, params={name: without_secrets(value) for name, value in notice.params.items()})


def _complete_stored(reading: Reading, stored: Stored, prepared: Prepared) -> list[ParsedRun]:
    """Give per-item files to the stored runs that they belong to, and return the parsed runs that are left."""
    late = [parsed for parsed in reading.runs if parsed.samples_only and parsed.harness_run_id]
    claimed: set[int] = set()
    for harness_run_id in dict.fromkeys(str(parsed.harness_run_id) for parsed in late):
        for record in stored.by_harness_id(clean_name(harness_run_id)):
            pieces = [each for each in late if each.harness_run_id == harness_run_id]
            pieces = [each for each in pieces if late_samples.belongs_to(each, record)]
            if not pieces:
                continue
            claimed.update(map(id, pieces))
            completed, items = late_samples.completed(record, pieces, prepared.notices)
            if items or record.reading.item_set:
                prepared.completions.append(Incoming.of(record.changed(reading=completed), items))
            else:
                prepared.notices += [notice for metric in completed.metrics for notice in metric.notices]
    return [parsed for parsed in reading.runs if id(parsed) not in claimed]

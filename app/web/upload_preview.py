"""What the preview of an upload shows. It joins the import's plan to the analysis, which know nothing of each other."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..domain.conditions import Conditions, value_text
from ..domain.grades import JUDGE
from ..domain.language import _
from ..domain.notices import Notice, ranked
from ..domain.notices.comparing import MISSING_N
from ..domain.notices.harness_logs import FAMILY_FOUND
from ..domain.notices.importing import DIRECTION_ASSUMED, FILE_SKIPPED, SUPERSEDES
from ..domain.notices.judging import GRADES_FOUND
from ..domain.notices.tables import PLUS_MINUS_UNSTATED
from ..domain.options import COLUMN_PREFIX, NOTE, TAG_PREFIX
from ..domain.runs import Run, RunData
from ..domain.series import DATE, SERIES, STEP
from ..domain.units import Units
from ..domain.uploads import Outcome
from ..importers.parsed import UNNAMED_METRIC
from ..importers.reading import ColumnReading, Question, TableReading
from ..importers.recorded import REMOVED, is_secret, without_secrets
from ..importers.tables.layout import VOTES
from ..importers.tables.vocabulary import LAYOUTS, ROLES
from ..ingest.folder_names import folders_may_help
from ..ingest.importing import PRESET, REMEMBER, REPLACE
from ..ingest.pending_uploads import Checked, PendingUpload, Place
from ..ingest.prepare import Prepared
from ..ingest.saving.steps import Plan, Step
from ..ingest.votes.saving import VoteStep
from ..store.database import Transaction
from ..store.presets import list_presets
from ..views.runs.arrivals import Destination, destinations
from ..views.runs.stored_names import StoredName, stored_names
from .answer_fields import AnswerFields

RUNS_SHOWN = 500
TABLES_SHOWN = 12
COLUMNS_SHOWN = 80
QUESTIONS_SHOWN = 30
NAME_KEYS = ("model", "benchmark", "metric", "reported_by")
TABLE_KEYS = ("layout", "scale", "direction", "range", "kind", "n", "plus_minus", "decimal", "encoding")
POINT_KEYS = (SERIES, STEP, DATE)
# What can still be said of a run once its file is read.
RUN_KEYS = (*NAME_KEYS, *POINT_KEYS, "n", "range", "direction")
GENERAL_KEYS = (
    *NAME_KEYS,
    *POINT_KEYS,
    *TABLE_KEYS,
    PRESET,
    REMEMBER,
    REPLACE,
    NOTE,
    "model_from",
    "pipeline",
    "join",
    "grades",
)


@dataclass(frozen=True)
class Arrival:
    run: Run
    outcome: Outcome
    # None where per-item files complete a stored run.
    number: int | None
    edited: bool
    # The stored run that it corrects.
    corrects: Run | None

    @property
    def scope(self) -> str:
        return f"#{self.number}"

    @property
    def change(self) -> str:
        """From the score that it corrects to its own, where the files give both as one figure."""
        metrics = [run.headline for run in (self.corrects, self.run) if run]
        scores = [Units.of(each).score(each.reported.value) for each in metrics if each.reported]
        return " → ".join(scores) if len(set(scores)) == 2 else ""

    @property
    def hints(self) -> dict[str, str]:
        conditions = self.run.conditions_of(self.run.headline)
        return {key: _("Now: {value}", value=value_text(value)[:80]) for key, value in conditions.items()}


@dataclass(frozen=True)
class MergedNotice:
    """The first notice of a code stands for the others."""

    notice: Notice
    count: int

    @property
    def places(self) -> list[Place]:
        """Of the controls that answer it. That of a ± stands beside its runs."""
        if self.notice.code == PLUS_MINUS_UNSTATED.code:
            return []
        return _places(self.notice.options, str(self.notice.params.get("file", "")) if self.count == 1 else "")


@dataclass(frozen=True)
class Asked:
    file: str
    message: str
    # The first is the question's own.
    places: list[Place]

    @property
    def key(self) -> str:
        return self.places[0][0]

    @property
    def scope(self) -> str:
        return self.places[0][1]


@dataclass(frozen=True)
class Preview:
    files: int
    numbering: str
    outline: str
    counts: Counter[str]
    destinations: list[Destination]
    arrivals: dict[str, Arrival]
    runs_left_out: int
    votes: list[VoteStep]
    notices: list[MergedNotice]
    skipped: list[MergedNotice]
    questions: list[Asked]
    questions_left_out: int
    tables: list[TableReading]
    tables_left_out: int
    presets: dict[str, Conditions]
    fields: AnswerFields
    editing: Arrival | None
    # Answers that no other part of the page has a field for.
    other_answers: list[Place]
    # Whether models might better be named after their folders.
    offers_folders: bool
    has_grades: bool
    # Tasks that may be the subjects of one benchmark: how many start with each name.
    families: dict[str, int]
    stored_names: list[StoredName]

    name_keys = NAME_KEYS
    table_keys = TABLE_KEYS
    run_keys = RUN_KEYS

    def conditions_in(self, scope: str) -> dict[str, str]:
        """What was stated there, without the answers that have a field of their own."""
        own = RUN_KEYS if scope else GENERAL_KEYS
        return {
            key: value
            for key, value in self.fields.values_in(scope).items()
            if key not in own and (scope or not key.startswith(TAG_PREFIX))
        }

    def wanted_for(self, group: Destination) -> list[Place]:
        """The answers that would give its new runs an interval. Those that did stay in view."""
        wanted: dict[Place, None] = {}
        for row in group.rows:
            arrival, codes = self.arrivals[row.run_id], {notice.code for notice in row.notices}
            benchmark, file = arrival.run.imported_benchmark or "", row.files[0].name if row.files else ""
            for kind, place in ((MISSING_N, ("n", benchmark)), (PLUS_MINUS_UNSTATED, ("plus_minus", file))):
                if arrival.outcome is Outcome.ADD and (kind.code in codes or place in self.fields.answers):
                    wanted[place] = None
        return list(wanted)[:TABLES_SHOWN]

    def assumed_direction(self, group: Destination) -> tuple[Notice, str] | None:
        """The notice on its new runs, and the scope of the answer that would settle it."""
        for row in group.rows:
            for notice in row.notices:
                if notice.code == DIRECTION_ASSUMED.code and self.arrivals[row.run_id].number:
                    run, metric = self.arrivals[row.run_id].run, group.units.metric
                    return notice, (run.imported_benchmark or "") if metric == UNNAMED_METRIC else metric
        return None

    @property
    def unknown(self) -> list[str]:
        return list(dict.fromkeys(key for each in self.destinations for key in each.unknown))

    @property
    def offers_pipeline(self) -> bool:
        """Where unknown conditions would leave a ranking provisional."""
        would_help = any(each.unknown and each.stored + each.gained > 1 for each in self.destinations)
        return would_help or ("pipeline", "") in self.fields.answers

    @property
    def corrections(self) -> list[Arrival]:
        return [each for each in self.arrivals.values() if each.corrects]

    @property
    def common_question(self) -> Asked | None:
        """What every file asks, where one answer is likely to suit them all and can harm no other file."""
        alike = len({(each.key, each.message) for each in self.questions}) == 1
        if not alike or len(self.questions) < 2 or self.arrivals:
            return None
        first = self.questions[0]
        return first if first.key in GENERAL_KEYS and first.key != "model" and first.scope == first.file else None

    @property
    def has_results(self) -> bool:
        return bool(self.arrivals or self.votes)

    @property
    def takes_answers(self) -> bool:
        """No field can help with a file that is of no known format."""
        has_a_remedy = any(each.places for each in self.skipped)
        return bool(self.has_results or self.tables or self.questions or self.fields.answers or has_a_remedy)

    @property
    def vote_count(self) -> int:
        return sum(step.batch.votes + step.stored_already for step in self.votes)

    @property
    def vote_files(self) -> list[str]:
        """Those whose benchmark and judge the page asks for."""
        return list(dict.fromkeys(step.batch.file.name for step in self.votes))[:TABLES_SHOWN]

    def role_words(self, role: str) -> str:
        return _(ROLES[role])

    def layout_words(self, layout: str) -> str:
        return _("one vote in each row") if layout == VOTES else _(LAYOUTS[layout])


def preview(tx: Transaction, pending: PendingUpload, checked: Checked, editing: int | None) -> Preview:
    prepared, answers = checked.prepared, pending.answers
    planned, scopes = checked.importing.plan(tx, prepared), {scope for _key, scope in answers}
    arrivals = {step.run.id: _arrival(step, scopes) for step in planned.steps}
    found = _destinations(tx, planned)
    shown = {row.run_id for each in found for row in each.rows}
    edited = next((arrivals[each] for each in shown if editing and arrivals[each].number == editing), None)
    questions = list({(each.key, each.scope): each for each in map(_asked, prepared.questions)}.values())
    tables = _tables(prepared)
    with_fields = {(key, table.file) for table in tables for key in TABLE_KEYS}
    with_fields |= {(COLUMN_PREFIX + column.header, table.file) for table in tables for column in table.columns}
    with_fields |= {(key, step.batch.file.name) for step in planned.votes.steps for key in ("benchmark", JUDGE)}
    whole_scopes = ("", edited.scope) if edited else ("",)
    notices = ranked(prepared.notices + [each for each in planned.notices if each.code != SUPERSEDES.code])
    # The page asks this with a field.
    notices = [each for each in notices if each.code != GRADES_FOUND.code]
    of_runs = (
        notice for each in found for row in each.rows for notice in row.notices if notice.code != DIRECTION_ASSUMED.code
    )
    return Preview(
        files=pending.file_count,
        numbering=prepared.numbering,
        outline=checked.outline,
        counts=Counter(str(each.outcome) for each in arrivals.values()),
        destinations=found,
        arrivals=arrivals,
        votes=planned.votes.steps,
        runs_left_out=len(arrivals) - len(shown),
        notices=_merged([*(notice for notice in notices if notice.code != FILE_SKIPPED.code), *of_runs]),
        skipped=[MergedNotice(notice, 1) for notice in notices if notice.code == FILE_SKIPPED.code],
        questions=questions[:QUESTIONS_SHOWN],
        questions_left_out=max(0, len(questions) - QUESTIONS_SHOWN),
        tables=tables,
        tables_left_out=len(prepared.tables) - len(tables),
        presets=list_presets(tx),
        fields=AnswerFields(answers, checked.errors),
        editing=edited,
        families={
            str(each.params["family"]): int(str(each.params["count"]))
            for each in notices
            if each.code == FAMILY_FOUND.code
        },
        offers_folders=("model_from", "") in answers or folders_may_help(prepared),
        stored_names=stored_names(tx, [each.run for each in arrivals.values() if each.outcome is Outcome.ADD]),
        has_grades=any(each.items and each.items.grades for each in prepared.incoming),
        other_answers=[place for place in answers if place not in with_fields and place[1] not in whole_scopes],
    )


def _arrival(step: Step, scopes: set[str]) -> Arrival:
    number = step.arrived.number
    return Arrival(step.run, step.outcome, number, f"#{number}" in scopes, step.corrects.run if step.corrects else None)


def _destinations(tx: Transaction, planned: Plan) -> list[Destination]:
    by_benchmark: dict[str, list[RunData]] = {}
    for step in planned.steps:
        by_benchmark.setdefault(step.run.benchmark, []).append(step.data)
    unsaved = {step.run.id for step in planned.steps if step.items}
    leaving = {step.corrects.run.id for step in planned.steps if step.corrects and planned.replaces}
    found, room = [], RUNS_SHOWN
    for arriving in by_benchmark.values():
        for each in destinations(tx, arriving, unsaved, leaving) if room else ():
            if rows := each.rows[:room]:
                found.append(each.model_copy(update={"rows": rows}))
                room -= len(rows)
    return found


def _merged(notices: Iterable[Notice]) -> list[MergedNotice]:
    by_code: dict[str, list[Notice]] = {}
    for notice in notices:
        by_code.setdefault(notice.code, []).append(notice)
    return [MergedNotice(first, len(by_code[first.code])) for first in ranked([each[0] for each in by_code.values()])]


def _asked(question: Question) -> Asked:
    file = without_secrets(question.file)
    # A name that holds a key must not reach the page, even inside a field's name.
    places = _places([f"{question.option}=", *question.options], file if file == question.file else "")
    return Asked(file, without_secrets(question.in_a_form), places)


def _places(options: Iterable[str], file: str) -> list[Place]:
    """From `KEY=VALUE` or `KEY@SCOPE=VALUE`. One with no scope is for the file."""
    named = (option.rpartition("=")[0] for option in options)
    split = ((name, "") if name.startswith(COLUMN_PREFIX) else name.partition("@")[::2] for name in named)
    return list(dict.fromkeys((key, scope or file) for key, scope in split))


def _tables(prepared: Prepared) -> list[TableReading]:
    """Those with a question first. Any file of a folder may be taken for a table, so secrets are left out."""
    asking = {question.file for question in prepared.questions}
    tables = sorted(prepared.tables, key=lambda table: table.file not in asking)[:TABLES_SHOWN]
    return [
        replace(table, columns=[_column(each) for each in table.columns[:COLUMNS_SHOWN]])
        for table in tables
        if without_secrets(table.file) == table.file and not any(map(_names_a_secret, table.columns))
    ]


def _column(column: ColumnReading) -> ColumnReading:
    examples = [REMOVED] if is_secret(column.header) else without_secrets(column.examples)
    return replace(column, examples=examples)


def _names_a_secret(column: ColumnReading) -> bool:
    """As in a list of settings, where the value stands in the next cell."""
    return without_secrets(column.header) != column.header or any(
        is_secret(each) and "_" in each for each in column.examples
    )

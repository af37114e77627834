"""Notices on how a table was read."""

from ..language import N_
from .kinds import NoticeKind, Severity

NAME_FROM_FILE = NoticeKind(
    "name_from_file",
    Severity.INFO,
    N_("name guessed"),
    N_("{file} has no {key} column, so “{name}” was taken from the name of the file, sheet or table."),
    N_("If that is wrong, give the right name."),
    options=("{key}=NAME",),
)
CONDITIONS_FROM_TITLE = NoticeKind(
    "conditions_from_title",
    Severity.INFO,
    N_("conditions guessed"),
    N_("These conditions were taken from the name or the title of {file}: {conditions}."),
    N_("If that is wrong, state them."),
)
ANSWERS_REMEMBERED = NoticeKind(
    "answers_remembered",
    Severity.INFO,
    N_("answers remembered"),
    N_("{file} was read with the answers last given for its header: {answers}."),
    N_("State another answer to replace one."),
)
TABLE_SKIPPED = NoticeKind(
    "table_skipped",
    Severity.INFO,
    N_("table skipped"),
    N_("A table in {file} has no scores and was skipped. Its columns are: {headers}."),
)
COLUMNS_UNUSED = NoticeKind(
    "columns_unused",
    Severity.INFO,
    N_("columns not understood"),
    N_("These columns of {file} were not understood, and affect no score: {headers}."),
    N_("To use one, give it a role, such as a score or a condition."),
    options=("column.HEADER=score", "column.HEADER=condition"),
)
COLUMNS_DIFFER = NoticeKind(
    "columns_differ",
    Severity.WARNING,
    N_("may be conditions"),
    N_("The runs in {file} differ in these columns, which are not compared as conditions: {headers}."),
    N_("If one says how a score was measured, give it the role of a condition."),
    options=("column.HEADER=condition",),
)
ROWS_WITHOUT_SCORE = NoticeKind(
    "rows_without_score",
    Severity.INFO,
    N_("rows left out"),
    N_("Some rows of {file} have no score and were left out (lines {lines})."),
    N_("If their cells hold formulas, open and save the file in a spreadsheet program first."),
)
STRAY_SCORES = NoticeKind(
    "stray_scores",
    Severity.WARNING,
    N_("stray scores"),
    N_("Each “{metric}” lies in 0 to 1, except for a few (lines {lines}). Those count as they are written."),
    N_("If they are slips or stand for an error, correct them or leave them empty."),
)
AVERAGES_LEFT_OUT = NoticeKind(
    "averages_left_out",
    Severity.INFO,
    N_("averages left out"),
    N_("Averages and totals in {file} are derived from its other scores, and were left out: {names}."),
)
ROWS_SHORT = NoticeKind(
    "rows_short",
    Severity.WARNING,
    N_("short rows"),
    N_("Some rows of {file} have fewer cells than its header (lines {lines}). The missing cells count as empty."),
    N_("Check that the file is complete and that no cell has shifted."),
)
CELLS_UNREAD = NoticeKind(
    "cells_unread",
    Severity.WARNING,
    N_("cells left out"),
    N_("These cells of {file}, given as column:line, are not scores and were left out: {cells}."),
    N_("Write each as one number, such as 57.0 or 57.0%."),
)
READ_AS_PERCENT = NoticeKind(
    "read_as_percent",
    Severity.INFO,
    N_("read as percent"),
    N_("The table gives no unit, and its scores on this benchmark were read as percentages of items passed."),
    N_("If they are a judge's ratings or an average of subjects, give their kind and their range."),
    options=("kind=graded", "range=1..10"),
)
READ_AS_RATING = NoticeKind(
    "read_as_rating",
    Severity.WARNING,
    N_("read as a rating"),
    N_("The table gives no unit, and no score on this benchmark is above {highest}, so they are kept as ratings."),
    N_("If they are percentages, say so."),
    options=("scale=100",),
)
PLUS_MINUS_UNSTATED = NoticeKind(
    "plus_minus_unstated",
    Severity.WARNING,
    N_("± unexplained"),
    N_("The table does not say what its ± is, so no interval is drawn from it."),
    N_("Say what the ± stands for when you upload it."),
    options=("plus_minus=stderr", "plus_minus=sd", "plus_minus=ci95"),
)
SCORE_FOOTNOTE = NoticeKind(
    "score_footnote",
    Severity.WARNING,
    N_("has a footnote"),
    N_("The table marks this score with a note: {note}"),
    N_("Check that it was measured as the others were. If it was copied from elsewhere, say who reported it."),
)
SCORES_CONFLICT = NoticeKind(
    "scores_conflict",
    Severity.WARNING,
    N_("several scores"),
    N_("Lines {lines} give this model different scores on this benchmark under the same conditions. Each is a run."),
    N_("State the condition in which they differ, or archive the wrong one."),
)
DUPLICATES_DROPPED = NoticeKind(
    "duplicates_dropped",
    Severity.WARNING,
    N_("duplicate rows"),
    N_("Rows that repeat an item with the same score, and are counted once: {count:,} (lines {lines})."),
    N_("If they are further attempts, say so when you upload the table."),
    options=("duplicates=repeats",),
)
IDS_REUSED = NoticeKind(
    "ids_reused",
    Severity.WARNING,
    N_("ids reused"),
    N_(
        "Rows that share an id but are counted as different questions: {count:,} (lines {lines}). "
        "They are paired only where their text or answer tells them apart."
    ),
    N_("Give each question its own id."),
)
NO_ITEM_IDS = NoticeKind(
    "no_item_ids",
    Severity.WARNING,
    N_("no item ids"),
    N_("No id or question text tells the rows apart, so only their mean is kept and comparisons are unpaired."),
    N_("Add an item_id or question column: paired comparisons are sharper."),
)
ROWS_UNSCORED = NoticeKind(
    "rows_unscored",
    Severity.WARNING,
    N_("rows unscored"),
    N_("Rows that failed or have no score, and are left out of the mean: {count:,} of {rows:,}."),
    N_("Run those items again."),
)
EMPTY_PREDICTIONS = NoticeKind(
    "empty_predictions",
    Severity.INFO,
    N_("empty predictions"),
    N_("Rows with an empty prediction, which count as wrong: {count:,}."),
    N_("If their requests failed, say so in an error column."),
)
ERRORS_SCORED = NoticeKind(
    "errors_scored",
    Severity.WARNING,
    N_("errors with scores"),
    N_("Rows that have both an error and a score, and count with that score: {count:,}."),
    N_("If the error was not the model's, leave the score empty."),
)
TABLE_UNREAD = NoticeKind(
    "table_unread",
    Severity.WARNING,
    N_("table left out"),
    N_("A table in {file} could not be read and was left out. {reason}"),
)
NUMBERS_SET_ASIDE = NoticeKind(
    "numbers_set_aside",
    Severity.INFO,
    N_("not scores"),
    N_("In {file}, these hold times, sizes, counts or spreads, and were not read as scores: {headers}."),
    N_("To rank by such a column, give it the role of a score."),
    options=("column.HEADER=score",),
)
SECTIONS_KEPT_APART = NoticeKind(
    "sections_kept_apart",
    Severity.WARNING,
    N_("sections kept apart"),
    N_("{file} has scores on one benchmark in several sections, so the section is a condition: {sections}."),
    N_("If they were measured alike, waive the condition “section”."),
)
NAMES_KEPT = NoticeKind(
    "names_kept",
    Severity.WARNING,
    N_("names kept"),
    N_("{file} has several names of its own for the {key}. They were kept, as “{stated}” would have merged them."),
    N_("To rename one run, change its name in the preview or on its page."),
)
LOW_PERCENT = NoticeKind(
    "low_percent",
    Severity.WARNING,
    N_("read as percent"),
    N_("No score on this benchmark is above {highest}. They were read as percentages, as the rest of the table is."),
    N_("If they are ratings, give their kind and their range."),
    options=("kind=graded", "range=1..10"),
)
WEIGHTS_APPLIED = NoticeKind(
    "weights_applied",
    Severity.INFO,
    N_("weighted"),
    N_("This is the weighted mean of {items:,} items, which is as certain as a plain mean of about {n:,}."),
    N_("For a paired comparison, choose the unweighted metric."),
)
NEAR_MISSES = NoticeKind(
    "near_misses",
    Severity.WARNING,
    N_("near misses"),
    N_("Predictions that count as wrong, but differ from the answer only in punctuation: {count:,} (lines {lines})."),
    N_("If they are right, tidy them or add a score column."),
)
STEPS_UNREAD = NoticeKind(
    "steps_unread",
    Severity.WARNING,
    N_("no step"),
    N_("In {file}, these steps are no numbers, so their runs are on no curve: {cells}."),
    N_("Write each as a number, or edit those runs."),
)
DATES_UNREAD = NoticeKind(
    "dates_unread",
    Severity.WARNING,
    N_("dates not read"),
    N_("In {file}, the column “{header}” does not show each day beyond doubt, so it is kept only as a note."),
    N_("Write the year first, as in 2026-01-31."),
)

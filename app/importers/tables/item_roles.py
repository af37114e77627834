"""Whether a table has a row for each item, and if so what its other columns are for."""

from ...domain.conditions import KINDS
from ...domain.options import ImportOptions
from .cells import is_number, is_score, letter_grades
from .draft import Draft
from .grid import Column, Groups
from .guesses import guess_role, holds, holds_item_scores, is_outcome, is_prose
from .headings import models_over_benchmarks
from .layout import LONG, MODELS_IN_COLUMNS
from .predictions import holds_answers, is_confidence
from .roles import is_average, word_of

_MANY = 5
_MOST_LABEL_VALUES = 500


def is_per_item(draft: Draft) -> bool:
    if "item_id" in draft.stated.values() or draft.having("prediction"):
        return True
    _find_tasks_as_items(draft)
    runs = Groups.of(len(draft.table), *draft.having("model", "benchmark", "metric", *KINDS))
    for ids in draft.having("item_id"):
        # A plain `id` may only number the results.
        is_serial = word_of(ids.header) in ("id", "idx", "uid", "번호") and len(ids.values) == len(draft.table)
        if not is_serial or not (draft.having("n") or (runs.count > 1 and 2 * runs.count > len(draft.table))):
            return True
        draft.roles[ids] = "ignore"
    if draft.having("n", "successes", "stderr"):
        return False
    if any(not holds(column, is_number) for column in draft.having("question", "response")):
        return True
    if draft.having("prompt") and not draft.having("model"):
        return True
    if _is_pass_fail(draft):
        return runs.count < len(draft.table)
    # Many scores that no other column tells apart are one run's items.
    others = [column for column, role in draft.roles.items() if role not in ("score", "ignore")]
    return bool(draft.having("score")) and len(draft.table) >= _MANY * Groups.of(len(draft.table), *others).count


def _is_pass_fail(draft: Draft) -> bool:
    scores = draft.having("score")
    return bool(scores) and all(holds(each, is_outcome, 1) or letter_grades(each.values) for each in scores)


def _find_tasks_as_items(draft: Draft) -> None:
    """Agent and coding evals call an item a task: it has one pass or fail for each model."""
    if draft.having("item_id", "question", "n") or not _is_pass_fail(draft):
        return
    for tasks in draft.guessed("benchmark", "subject"):
        if word_of(tasks.header) in ("task", "taskname", "과제") and len(tasks.values) >= _MANY:
            rows = Groups.of(len(draft.table), *draft.having("model", "benchmark", "repeat", *KINDS), tasks)
            draft.assign([tasks] if rows.count == len(draft.table) else [], "item_id")


def settle_items(draft: Draft, options: ImportOptions) -> tuple[str, bool]:
    # The model's own reasoning is a text, not a setting.
    draft.assign([each for each in draft.guessed("reasoning") if len(each.values) > 8 or is_prose(each)], None)
    draft.assign(
        [each for each in draft.guessed("plus_minus") if draft.having("item_id") and not draft.having("n")], None
    )
    if not draft.having("repeat"):
        draft.assign([each for each in draft.guessed("recorded") if word_of(each.header) in ("seed", "시드")], "repeat")
    for target in draft.having("target"):
        _find_predictions(draft, target, bool(draft.having("model") or options.get("model")))
    shape, undecided = _find_item_scores(draft, options)
    for prompt in draft.guessed("prompt") if draft.having("item_id") else ():
        # A prompt that many items share is the name or the text of a template.
        if Groups.of(len(draft.table), prompt, *draft.having("item_id")).count >= 2 * len(prompt.values):
            draft.roles[prompt] = "prompt_template"
    draft.assign([each for each in draft.guessed(None) if each.header == options.get("cluster")], "label")
    _find_labels(draft)
    return shape, undecided


def _find_predictions(draft: Draft, target: Column, has_model: bool) -> None:
    if not draft.having("score", "successes", "prediction"):
        answers = set(target.filled)
        draft.assign([each for each in draft.guessed("response") if holds(each, answers.__contains__)], "prediction")
    predictions, scores = draft.having("prediction"), draft.having("score", "successes")
    if predictions and len(scores) == 1 and word_of(scores[0].header) == "score" and draft.guessed("score"):
        draft.doubted = scores[0] if is_confidence(scores[0], target, predictions[0]) else None
    elif not draft.guessed("score", "successes", "prediction"):
        # A column of answers for each model. What a person says of one of them holds for the rest.
        alike = [each for each in draft.guessed(None) if holds_answers(each, target)]
        if any(holds_answers(each, target) for each in scores):
            draft.assign(alike, "score")
        elif predictions or (not scores and not any(map(holds_item_scores, alike))):
            draft.assign(alike if not has_model or len(alike + predictions) == 1 else [], "prediction")
        elif alike and not scores:
            draft.doubted = alike[0]


def _find_item_scores(draft: Draft, options: ImportOptions) -> tuple[str, bool]:
    shape, undecided = options.get("layout") or LONG, False
    # A latency is no reason to pass over a column of passes whose name is not known.
    has_passes = any(holds(each, is_outcome, 1) for each in draft.guessed(None))
    latencies = [each for each in draft.guessed("score") if has_passes and "latency" in each.header.casefold()]
    draft.assign(latencies, "ignore")
    if not draft.having("score", "successes", "prediction") or shape == MODELS_IN_COLUMNS:
        scores = [each for each in draft.guessed(None) if holds_item_scores(each) and not is_average(each.header)]
        draft.assign(scores, "score")
    # Unless a person chose them all, score columns under names that mean nothing may be models.
    nameless = [each.header for each in draft.having("score") if guess_role(each) != "score"]
    is_wide = 1 < len(nameless) == len(draft.having("score")) and draft.guessed("score")
    if is_wide and not (draft.having("model") or options.get("model") or options.get("layout")):
        shape, undecided = MODELS_IN_COLUMNS, models_over_benchmarks(nameless) <= 0
    draft.assign(latencies if shape == LONG else [], "score")
    return shape, undecided


def _find_labels(draft: Draft) -> None:
    """A slice has a few short values, and an item keeps its own from run to run."""
    ids = draft.having("item_id") or draft.having("question")[:1]
    for column in draft.guessed(None, "subset") if ids else ():
        is_few = 1 < len(column.values) <= min(_MOST_LABEL_VALUES, len(ids[0].values) / 2)
        if is_few and max(map(len, column.values)) <= 80 and not holds(column, is_score):
            items = Groups.of(len(draft.table), *draft.having("benchmark", "subject"), *ids)
            if items.split(column).count == items.count:
                is_main = draft.roles[column] == "subset" and not draft.having("subject")
                draft.roles[column] = "subject" if is_main else "label"

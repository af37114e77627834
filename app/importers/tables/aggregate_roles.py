"""What the columns of a table of whole results are for, and which way round it lies."""

from ...domain.options import ImportOptions
from .cells import is_number
from .draft import Draft
from .grid import Column, Groups
from .guesses import SAMPLE, holds, names_a_metric
from .headings import is_benchmark_like, models_over_benchmarks
from .layout import LONG, MODELS_IN_COLUMNS, MODELS_IN_ROWS
from .roles import is_average, role_of, word_of

_ITEM_ROLES = {"item_id", "repeat", "cluster", "question", "target", "prediction", "response", "error"}
# In a wide table these words head benchmarks, where their cells are scores.
_ALSO_BENCHMARKS = {"reasoning", "label", "subject", "question", "prompt", "response", "benchmark", "judge", "scorer"}
_TOP_SCORE = ("maxscore", "outof", "만점")


def settle_aggregates(draft: Draft, options: ImportOptions) -> tuple[str, bool]:
    shape, undecided = options.get("layout"), False
    _find_top_score(draft)
    is_long = bool(draft.having("model") and draft.having("benchmark")) or any(
        role_of(column.header) for column in draft.having("score", "successes", "failures")
    )
    if not is_long:
        named = draft.guessed(*_ALSO_BENCHMARKS, "subset")
        draft.assign([each for each in named if holds(each, is_number, 1)], None)
    numeric = [column for column in draft.guessed(None) if holds(column, is_number)]
    if not draft.having("benchmark") and sum(is_benchmark_like(column.header) for column in numeric) > 1:
        # Beside benchmarks, “Score” is their summary.
        draft.assign([each for each in draft.guessed("score") if role_of(each.header)], "ignore")
    averages = [column for column in numeric if is_average(column.header)]
    if len(averages) < len(numeric) or draft.having("score", "successes"):
        draft.assign(averages, "ignore")
        numeric = [column for column in numeric if column not in averages]
    has_score = draft.having("successes", "failures") or any(role_of(each.header) for each in draft.having("score"))
    if (shape or LONG) != LONG or not has_score:
        draft.assign(numeric, "score")
    if draft.having("model") and draft.having("benchmark"):
        shape = shape or LONG
    elif has_score or not numeric or numeric == averages:
        shape = shape or LONG
        if not draft.having("benchmark"):
            # Model cards list their benchmarks under “Metric”.
            draft.assign([each for each in draft.guessed("metric") if holds(each, is_benchmark_like)], "benchmark")
        if not draft.having("model", "benchmark"):
            names = [each for each in draft.guessed(None) if models_over_benchmarks(each.filled[:SAMPLE]) > 0]
            draft.assign(names[:1], "model")
    else:
        shape, undecided = _settle_wide(draft, shape, numeric)
    draft.assign(draft.guessed("prompt"), "prompt_template")
    draft.assign(draft.guessed("repeat"), "recorded")
    draft.assign(draft.guessed(*_ITEM_ROLES), None)
    return shape, undecided


def _find_top_score(draft: Draft) -> None:
    """The highest possible score is the same for every model. The highest observed one is not."""
    tops = [each for each in draft.guessed(None) if word_of(each.header) in _TOP_SCORE]
    has_lowest = any(word_of(each.header) == "minscore" for each in draft.roles)
    if tops and not has_lowest and not draft.having("scale", "range", "successes"):
        varies = Groups.of(len(draft.table), *draft.having("benchmark", "metric")).varies(tops[0]).any()
        draft.assign([] if varies else tops[:1], "scale")


def _settle_wide(draft: Draft, shape: str | None, scores: list[Column]) -> tuple[str, bool]:
    names = draft.having("model", "benchmark") or draft.guessed(None, "metric", "subject", "label")
    down = max(names, key=lambda column: len(column.filled), default=None)
    lean = models_over_benchmarks(down.filled[:SAMPLE] if down else [])
    lean -= models_over_benchmarks([column.header for column in scores])
    if down is not None and draft.roles[down] in ("model", "benchmark"):
        # People also write “Model” in the corner to head the row of models.
        lean = (1 if lean > -1 else -1) if draft.roles[down] == "model" else (-1 if lean < 1 else 1)
    elif down is not None and draft.roles[down] is not None:
        lean -= 0.25
    chosen = shape or (MODELS_IN_ROWS if lean >= 0 else MODELS_IN_COLUMNS)
    if down is not None and down not in draft.stated and chosen != LONG:
        keeps_role = draft.roles[down] == "metric" and holds(down, names_a_metric)
        draft.roles[down] = "metric" if keeps_role else "model" if chosen == MODELS_IN_ROWS else "benchmark"
    return chosen, shape is None and lean == 0

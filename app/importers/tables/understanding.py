"""Give each column its role, and tell how the table is laid out."""

from collections import defaultdict

from ...domain.conditions import KINDS
from ...domain.errors import AnswerNeeded
from ...domain.language import _
from ...domain.options import ImportOptions
from .cells import decimal_mark_of, is_number, is_score, letter_grades
from .grid import Column, Groups, Table
from .guesses import (
    SAMPLE,
    guess_role,
    holds,
    holds_item_scores,
    is_count,
    is_outcome,
    is_prose,
    names_a_metric,
)
from .headings import is_benchmark_like, models_over_benchmarks
from .layout import LONG, MODELS_IN_COLUMNS, MODELS_IN_ROWS, Layout
from .predictions import holds_answers, is_confidence
from .roles import MAY_COUNT, ROLES, is_average, preference, role_of, word_of

_MANY = 5
_MOST_LABEL_VALUES = 500
_SHARED_ROLES = {"score", "stderr", "n", "label", "question", "tokens", "condition", "recorded", "ignore"}
_NUMERIC_ROLES = ("score", "stderr", "plus_minus", "cost")
_ITEM_ROLES = {"item_id", "repeat", "cluster", "question", "target", "prediction", "response", "error"}
# In a wide table these words head benchmarks, where their cells are scores.
_ALSO_BENCHMARKS = {"reasoning", "label", "subject", "question", "prompt", "response", "benchmark", "judge", "scorer"}
_TOP_SCORE = ("maxscore", "outof", "만점")


def understand(table: Table, options: ImportOptions) -> Layout:
    draft = _Draft(table, _stated_roles(table, options))
    draft.settle_rivals()
    per_item = draft.is_per_item()
    if per_item:
        shape, undecided = draft.settle_items(options)
    else:
        shape, undecided = draft.settle_aggregates(options)
    unused = [column.header for column in table.columns if draft.roles[column] is None and column.filled]
    roles = [draft.roles[column] or ("ignore" if per_item else "recorded") for column in table.columns]
    numbers = (value for column in draft.having(*_NUMERIC_ROLES) for value in column.values[:5000])
    stated_mark = {"point": ".", "comma": ","}.get(options.get("decimal") or "")
    mark = stated_mark or decimal_mark_of(numbers) or table.decimal_mark
    return Layout(table, roles, shape, per_item, mark, unused, undecided, draft.doubted)


def _stated_roles(table: Table, options: ImportOptions) -> dict[Column, str]:
    stated: dict[Column, str] = {}
    for header, role in options.columns.items():
        role = role.lower().replace(" ", "_")
        if role not in ROLES:
            message = _("“{role}” is no role of a column. Choose one of: {roles}.", role=role, roles=", ".join(ROLES))
            raise AnswerNeeded(message, field=f"column.{header}")
        stated |= {column: role for column in table.columns if column.header.casefold() == header.casefold()}
    return stated


class _Draft:
    """Roles as they are worked out. What a person stated is never changed."""

    def __init__(self, table: Table, stated: dict[Column, str]) -> None:
        self.table, self.stated = table, stated
        self.doubted: Column | None = None
        self.roles = {column: stated.get(column) or guess_role(column) for column in table.columns}

    def having(self, *roles: str | None) -> list[Column]:
        return [column for column, role in self.roles.items() if role in roles]

    def guessed(self, *roles: str | None) -> list[Column]:
        return [column for column in self.having(*roles) if column not in self.stated]

    def assign(self, columns: list[Column], role: str | None) -> None:
        self.roles |= dict.fromkeys(columns, role)

    def settle_rivals(self) -> None:
        """Words with two meanings, and roles that only one column can have."""
        for column in self.guessed("failures", "target", "score", "successes", "run", "n", None):
            self.roles[column] = self._by_content(column)
        claims = defaultdict(list)
        for column in sorted(self.roles, key=lambda each: (each not in self.stated, preference(each.header))):
            claims[self.roles[column]].append(column)
        for role, columns in claims.items():
            for column in columns[1:] if role not in _SHARED_ROLES else ():
                if role != "prediction" or column not in self.stated:
                    self.roles[column] = self._runner_up(column, role)

    def _by_content(self, column: Column) -> str | None:
        role, word = self.roles[column], word_of(column.header)
        if word == "정답" and not self.having("prediction", "response") and holds(column, is_score, 1):
            role, word = "score", "correct"
        if role == "failures":
            return role if self._counts_failures(column) else None
        if word in MAY_COUNT or (word == "sum" and self.having("n") and not self._has_mean()):
            is_counted = self.having("n") or any(map(self._counts_failures, self.having("failures")))
            if is_counted and holds(column, is_count) and "%" not in column.header:
                return "successes"
            if word == "correct" and self.having("prediction") and not holds(column, is_outcome):
                return "target"
        if word == "k" and (self.having("score") or not self.having("n")):
            # The k of pass@k.
            return "condition" if self.having("score") else None
        if word == "run" and holds(column, str.isdigit, 1):
            return "repeat"
        if word == "total" and not self.having("successes", "failures", "score"):
            return "ignore"
        if role == "score" and column.filled and len(self.having("score")) > 1 and not holds_item_scores(column):
            return None
        return role

    def _has_mean(self) -> bool:
        return bool(self.having("score", "successes")) or any(word_of(each.header) == "mean" for each in self.roles)

    def _counts_failures(self, column: Column) -> bool:
        """Beside a count of successes they give n, and beside n the successes. A column of 0 and 1 marks items."""
        passes = [each for each in self.roles if word_of(each.header) in MAY_COUNT or self.roles[each] == "successes"]
        if self.having("item_id") or "%" in column.header or not holds(column, is_count, 1):
            return False
        if not passes:
            is_alone = not self.having("score") and not any(holds(each, is_number) for each in self.having(None))
            return is_alone and bool(self.having("n") or not holds(column, is_outcome, 1))
        if self.having("n"):
            return False
        return not all(holds(each, is_outcome, 1) for each in (column, *passes))

    def _runner_up(self, column: Column, role: str | None) -> str | None:
        word = word_of(column.header)
        if role == "benchmark" and not holds(column, is_number):
            return "dataset" if word.startswith(("dataset", "데이터셋")) else "subject"
        if role == "target" and word in ("answer", "label") and not self.having("prediction"):
            return "prediction" if word == "answer" else None
        return "label" if role == "subject" else None

    def is_per_item(self) -> bool:
        if "item_id" in self.stated.values() or self.having("prediction"):
            return True
        self._find_tasks_as_items()
        runs = Groups.of(len(self.table), *self.having("model", "benchmark", "metric", *KINDS))
        for ids in self.having("item_id"):
            # A plain `id` may only number the results.
            is_serial = word_of(ids.header) in ("id", "idx", "uid", "번호") and len(ids.values) == len(self.table)
            if not is_serial or not (self.having("n") or (runs.count > 1 and 2 * runs.count > len(self.table))):
                return True
            self.roles[ids] = "ignore"
        if self.having("n", "successes", "stderr"):
            return False
        if any(not holds(column, is_number) for column in self.having("question", "response")):
            return True
        if self.having("prompt") and not self.having("model"):
            return True
        if self._is_pass_fail():
            return runs.count < len(self.table)
        # Many scores that no other column tells apart are one run's items.
        others = [column for column, role in self.roles.items() if role not in ("score", "ignore")]
        return bool(self.having("score")) and len(self.table) >= _MANY * Groups.of(len(self.table), *others).count

    def _is_pass_fail(self) -> bool:
        scores = self.having("score")
        return bool(scores) and all(holds(each, is_outcome, 1) or letter_grades(each.values) for each in scores)

    def _find_tasks_as_items(self) -> None:
        """Agent and coding evals call an item a task: it has one pass or fail for each model."""
        if self.having("item_id", "question", "n") or not self._is_pass_fail():
            return
        for tasks in self.guessed("benchmark", "subject"):
            if word_of(tasks.header) in ("task", "taskname", "과제") and len(tasks.values) >= _MANY:
                rows = Groups.of(len(self.table), *self.having("model", "benchmark", "repeat", *KINDS), tasks)
                self.assign([tasks] if rows.count == len(self.table) else [], "item_id")

    def settle_items(self, options: ImportOptions) -> tuple[str, bool]:
        # The model's own reasoning is a text, not a setting.
        self.assign([each for each in self.guessed("reasoning") if len(each.values) > 8 or is_prose(each)], None)
        self.assign(
            [each for each in self.guessed("plus_minus") if self.having("item_id") and not self.having("n")], None
        )
        if not self.having("repeat"):
            self.assign(
                [each for each in self.guessed("recorded") if word_of(each.header) in ("seed", "시드")], "repeat"
            )
        for target in self.having("target"):
            self._find_predictions(target)
        shape, undecided = self._find_item_scores(options)
        for prompt in self.guessed("prompt") if self.having("item_id") else ():
            # A prompt that many items share is the name or the text of a template.
            if Groups.of(len(self.table), prompt, *self.having("item_id")).count >= 2 * len(prompt.values):
                self.roles[prompt] = "prompt_template"
        self.assign([each for each in self.guessed(None) if each.header == options.get("cluster")], "label")
        self._find_labels()
        return shape, undecided

    def _find_predictions(self, target: Column) -> None:
        if not self.having("score", "successes", "prediction"):
            answers = set(target.filled)
            self.assign([each for each in self.guessed("response") if holds(each, answers.__contains__)], "prediction")
        predictions, scores = self.having("prediction"), self.having("score", "successes")
        if predictions and len(scores) == 1 and word_of(scores[0].header) == "score" and self.guessed("score"):
            self.doubted = scores[0] if is_confidence(scores[0], target, predictions[0]) else None
        elif not self.guessed("score", "successes", "prediction"):
            # A column of answers for each model. What a person says of one of them holds for the rest.
            alike = [each for each in self.guessed(None) if holds_answers(each, target)]
            if any(holds_answers(each, target) for each in scores):
                self.assign(alike, "score")
            elif predictions or (not scores and not any(map(holds_item_scores, alike))):
                self.assign(alike if not self.having("model") or len(alike + predictions) == 1 else [], "prediction")
            elif alike and not scores:
                self.doubted = alike[0]

    def _find_item_scores(self, options: ImportOptions) -> tuple[str, bool]:
        shape, undecided = options.get("layout") or LONG, False
        # A latency is no reason to pass over a column of passes whose name is not known.
        has_passes = any(holds(each, is_outcome, 1) for each in self.guessed(None))
        latencies = [each for each in self.guessed("score") if has_passes and "latency" in each.header.casefold()]
        self.assign(latencies, "ignore")
        if not self.having("score", "successes", "prediction") or shape == MODELS_IN_COLUMNS:
            scores = [each for each in self.guessed(None) if holds_item_scores(each) and not is_average(each.header)]
            self.assign(scores, "score")
        # Unless a person chose them all, score columns under names that mean nothing may be models.
        nameless = [each.header for each in self.having("score") if guess_role(each) != "score"]
        is_wide = 1 < len(nameless) == len(self.having("score")) and self.guessed("score")
        if is_wide and not (self.having("model") or options.get("model") or options.get("layout")):
            shape, undecided = MODELS_IN_COLUMNS, models_over_benchmarks(nameless) <= 0
        self.assign(latencies if shape == LONG else [], "score")
        return shape, undecided

    def _find_labels(self) -> None:
        """A slice has a few short values, and an item keeps its own from run to run."""
        ids = self.having("item_id") or self.having("question")[:1]
        for column in self.guessed(None, "subset") if ids else ():
            is_few = 1 < len(column.values) <= min(_MOST_LABEL_VALUES, len(ids[0].values) / 2)
            if is_few and max(map(len, column.values)) <= 80 and not holds(column, is_score):
                items = Groups.of(len(self.table), *self.having("benchmark", "subject"), *ids)
                if items.split(column).count == items.count:
                    is_main = self.roles[column] == "subset" and not self.having("subject")
                    self.roles[column] = "subject" if is_main else "label"

    def settle_aggregates(self, options: ImportOptions) -> tuple[str, bool]:
        shape, undecided = options.get("layout"), False
        self._find_top_score()
        is_long = bool(self.having("model") and self.having("benchmark")) or any(
            role_of(column.header) for column in self.having("score", "successes", "failures")
        )
        if not is_long:
            named = self.guessed(*_ALSO_BENCHMARKS, "subset")
            self.assign([each for each in named if holds(each, is_number, 1)], None)
        numeric = [column for column in self.guessed(None) if holds(column, is_number)]
        if not self.having("benchmark") and sum(is_benchmark_like(column.header) for column in numeric) > 1:
            # Beside benchmarks, “Score” is their summary.
            self.assign([each for each in self.guessed("score") if role_of(each.header)], "ignore")
        averages = [column for column in numeric if is_average(column.header)]
        if len(averages) < len(numeric) or self.having("score", "successes"):
            self.assign(averages, "ignore")
            numeric = [column for column in numeric if column not in averages]
        has_score = self.having("successes", "failures") or any(role_of(each.header) for each in self.having("score"))
        if (shape or LONG) != LONG or not has_score:
            self.assign(numeric, "score")
        if self.having("model") and self.having("benchmark"):
            shape = shape or LONG
        elif has_score or not numeric or numeric == averages:
            shape = shape or LONG
            if not self.having("benchmark"):
                # Model cards list their benchmarks under “Metric”.
                self.assign([each for each in self.guessed("metric") if holds(each, is_benchmark_like)], "benchmark")
            if not self.having("model", "benchmark"):
                names = [each for each in self.guessed(None) if models_over_benchmarks(each.filled[:SAMPLE]) > 0]
                self.assign(names[:1], "model")
        else:
            shape, undecided = self._settle_wide(shape, numeric)
        self.assign(self.guessed("prompt"), "prompt_template")
        self.assign(self.guessed("repeat"), "recorded")
        # Scores in two languages may not be comparable, so such a column must not pass without a notice.
        self.assign(self.guessed(*_ITEM_ROLES, "label"), None)
        return shape, undecided

    def _find_top_score(self) -> None:
        """The highest possible score is the same for every model. The highest observed one is not."""
        tops = [each for each in self.guessed(None) if word_of(each.header) in _TOP_SCORE]
        has_lowest = any(word_of(each.header) == "minscore" for each in self.roles)
        if tops and not has_lowest and not self.having("scale", "range", "successes"):
            varies = Groups.of(len(self.table), *self.having("benchmark", "metric")).varies(tops[0]).any()
            self.assign([] if varies else tops[:1], "scale")

    def _settle_wide(self, shape: str | None, scores: list[Column]) -> tuple[str, bool]:
        names = self.having("model", "benchmark") or self.guessed(None, "metric", "subject", "label")
        down = max(names, key=lambda column: len(column.filled), default=None)
        lean = models_over_benchmarks(down.filled[:SAMPLE] if down else [])
        lean -= models_over_benchmarks([column.header for column in scores])
        if down is not None and self.roles[down] in ("model", "benchmark"):
            # People also write “Model” in the corner to head the row of models.
            lean = (1 if lean > -1 else -1) if self.roles[down] == "model" else (-1 if lean < 1 else 1)
        elif down is not None and self.roles[down] is not None:
            lean -= 0.25
        chosen = shape or (MODELS_IN_ROWS if lean >= 0 else MODELS_IN_COLUMNS)
        if down is not None and down not in self.stated and chosen != LONG:
            keeps_role = self.roles[down] == "metric" and holds(down, names_a_metric)
            self.roles[down] = "metric" if keeps_role else "model" if chosen == MODELS_IN_ROWS else "benchmark"
        return chosen, shape is None and lean == 0

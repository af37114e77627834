"""The roles of a table's columns while they are worked out, and the rivalries that any table can have."""

from collections import defaultdict

from ..cells import is_number, is_score, letter_grades
from ..grid import Column, Table
from ..vocabulary import MAY_COUNT, preference, word_of
from .guesses import guess_role, holds, holds_item_scores, is_count, is_outcome

_SHARED_ROLES = {
    "score",
    "human",
    "stderr",
    "n",
    "label",
    "question",
    "tokens",
    "variant",
    "condition",
    "tag",
    "recorded",
    "ignore",
}
_OF_TRAINING = ("lr", "learningrate", "batchsize", "optimizer", "loss", "trainloss")


def _last_word(column: Column) -> str:
    """Of a nested key such as `overall.passed`."""
    return word_of(column.header.rstrip(".").rpartition(".")[2])


class RoleAssignment:
    """Roles as they are worked out. What a person stated is never changed."""

    def __init__(self, table: Table, stated: dict[Column, str]) -> None:
        self.table, self.stated = table, stated
        self.doubted: Column | None = None
        # Columns of numbers that were taken for measures or counts, and not for scores.
        self.set_aside: list[Column] = []
        self.by_column = {column: stated.get(column) or guess_role(column) for column in table.columns}

    def having(self, *roles: str | None) -> list[Column]:
        return [column for column, role in self.by_column.items() if role in roles]

    def guessed(self, *roles: str | None) -> list[Column]:
        return [column for column in self.having(*roles) if column not in self.stated]

    def assign(self, columns: list[Column], role: str | None) -> None:
        self.by_column |= dict.fromkeys(columns, role)

    def break_ties(self) -> None:
        """Words with two meanings, and roles that only one column can have."""
        for column in self.guessed("failures", "target", "score", "successes", "run", "n", "repeats", None):
            self.by_column[column] = self._by_content(column)
        claims = defaultdict(list)
        for column in sorted(self.by_column, key=lambda each: (each not in self.stated, preference(each.header))):
            claims[self.by_column[column]].append(column)
        for role, columns in claims.items():
            for column in columns[1:] if role not in _SHARED_ROLES else ():
                if role != "prediction" or column not in self.stated:
                    self.by_column[column] = self._runner_up(column, role)

    def _by_content(self, column: Column) -> str | None:
        role, word = self.by_column[column], _last_word(column)
        if word == "epochs" and any(_last_word(each) in _OF_TRAINING for each in self.by_column):
            return "recorded"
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
        return None if role == "score" and column.filled and self._yields_as_score(column) else role

    def _yields_as_score(self, column: Column) -> bool:
        """HumanEval's `result` is “passed” or any message, and the score is `passed` beside it."""
        rivals = [each for each in self.having("score") if each is not column]
        if not holds_item_scores(column):
            return bool(rivals) or any(holds(each, is_number, 1) for each in self.having(None))
        is_mixed = holds(column, lambda text: not is_number(text), 1) and not holds(column, is_score, 1)
        return is_mixed and not letter_grades(column.values) and any(holds(each, is_score, 1) for each in rivals)

    def _has_mean(self) -> bool:
        return bool(self.having("score", "successes")) or any(word_of(each.header) == "mean" for each in self.by_column)

    def _counts_failures(self, column: Column) -> bool:
        """Beside a count of successes they give n, and beside n the successes. A column of 0 and 1 marks items."""
        passes = [
            each for each in self.by_column if word_of(each.header) in MAY_COUNT or self.by_column[each] == "successes"
        ]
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
        if role == "model" and (word == "checkpoint" or holds(column, is_number)):
            return "recorded"
        if role == "target" and word in ("answer", "label") and not self.having("prediction"):
            return "prediction" if word == "answer" else None
        return "label" if role == "subject" else None

"""Harnesses whose judge prefers one of two answers: AlpacaEval, MT-Bench in its pairwise mode, and Arena-Hard."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..domain.errors import AnswerNeeded, InputError
from ..domain.language import _
from ..domain.notices.voting import VOTES_NOT_WEIGHTED
from ..domain.options import ImportOptions
from .collector import as_item_id
from .files import InputFile
from .parsed import ParsedVotes
from .reading import Format, Reading
from .values import as_name, finite
from .voting import VoteCollector

# The share of the answer that was shown as A.
_ARENA_HARD_VERDICTS = dict.fromkeys(["A>B", "A>>B", "B<A", "B<<A"], 1.0) | {"A=B": 0.5, "B=A": 0.5}
_ARENA_HARD_VERDICTS |= dict.fromkeys(["B>A", "B>>A", "A<B", "A<<B"], 0.0)
_MT_BENCH_SHARES = {"model_1": 1.0, "tie": 0.5, "model_2": 0.0}


def _format(
    name: str, keys: Sequence[set[str]], read: Callable[[InputFile, ImportOptions], Iterable[ParsedVotes]]
) -> Format:
    """Its first row has all the keys of one of these sets."""

    def recognises(file: InputFile) -> bool:
        first = file.first_value
        row = first[0] if isinstance(first, list) and first else first
        return isinstance(row, dict) and any(row.keys() >= each for each in keys)

    def read_files(files: Sequence[InputFile], reading: Reading) -> None:
        for file in files:
            with reading.attempt(file):
                reading.votes += read(file, reading.options.for_file(file.name))

    return Format(name, recognises, read_files)


def _rows(file: InputFile) -> Iterator[dict[str, Any]]:
    return (row for _line, value in file.json_values() for row in (value if isinstance(value, list) else [value]))


def _folder_above(file: InputFile, name: str) -> str | None:
    parts = file.path.parts
    return parts[parts.index(name) - 1] if name in parts[1:] else None


def _alpaca_eval(file: InputFile, options: ImportOptions) -> Iterable[ParsedVotes]:
    """A preference runs from 1, for the first output, to 2. The harness shuffles what the judge sees first."""
    votes = VoteCollector(file)
    for row in _rows(file):
        # Early versions write a draw as 0, and name neither model.
        preference = 1.5 if row["preference"] == 0 else finite(row["preference"])
        share = 2 - preference if preference is not None and 1 <= preference <= 2 else None
        first = row.get("generator_1") or options.get("baseline") or "baseline"
        if not (second := row.get("generator_2") or options.get("model")):
            raise AnswerNeeded(_("It does not name its model."), field="model", options=["model=NAME"])
        # An annotator's name stands for a judge and its prompt.
        annotator = row.get("annotator")
        conditions = {"harness": "alpaca-eval", "judge": annotator, "prompt_template": annotator}
        votes.add(as_name(first), as_name(second), share, str(row["instruction"]), **conditions)
    return votes.parsed("AlpacaEval", ordered=False)


def _mt_bench(file: InputFile, _options: ImportOptions) -> Iterable[ParsedVotes]:
    """Each row has both orders. A question's turns are one prompt."""
    votes, rated = VoteCollector(file), VoteCollector(file)
    for row in _rows(file):
        one, other, question = as_name(row["model_1"]), as_name(row["model_2"]), as_item_id(row["question_id"])
        # The judge's second entry names its prompt, which depends on the question.
        conditions = {"harness": "fastchat", "judge": as_name(row["judge"][0])}
        first, turned = (_MT_BENCH_SHARES.get(row[game]) for game in ("g1_winner", "g2_winner"))
        if "m1_score" in row:
            # Each answer was rated by itself, and −1 is no rating.
            share = None if -1 in (row["m1_score"], row["m2_score"]) else first
            rated.add(one, other, share, question, prompt_template="MT-Bench single", **conditions)
            continue
        votes.add(one, other, first, question, prompt_template="MT-Bench pairwise", **conditions)
        votes.add(
            other,
            one,
            None if turned is None else 1 - turned,
            question,
            prompt_template="MT-Bench pairwise",
            **conditions,
        )
    folder = _folder_above(file, "model_judgment")
    benchmark = "MT-Bench" if folder in (None, "mt_bench") else folder
    return [*votes.parsed(benchmark), *rated.parsed(benchmark, ordered=False)]


def _arena_hard(file: InputFile, options: ImportOptions) -> Iterable[ParsedVotes]:
    """The first game shows the baseline as A, and the second as B. Version 0.1 does not name it."""
    votes = VoteCollector(file)
    for row in _rows(file):
        model, baseline = as_name(row["model"]), as_name(row.get("baseline") or options.get("baseline") or "baseline")
        games = [game or {} for game in row["games"]]
        if not 0 < len(games) <= 2:
            raise InputError(_("Each row needs one or two games, as the harness writes them."))
        conditions = {"harness": "arena-hard", "judge": row["judge"], "subset": row.get("category")}
        for game, order in zip(games, ((baseline, model), (model, baseline)), strict=False):
            share = _ARENA_HARD_VERDICTS.get(str(game.get("score")))
            votes.add(*order, share, as_item_id(row.get("uid", row.get("question_id"))), **conditions)
    parsed = list(votes.parsed(_folder_above(file, "model_judgment") or "Arena-Hard"))
    for each in parsed:
        each.conditions["prompt_template"] = _system_prompt(file, each.conditions["subset"])
        each.notices.append(VOTES_NOT_WEIGHTED())
    return parsed


def _system_prompt(file: InputFile, category: object) -> str | None:
    """Each category has its own. Version 0.1 does not record it."""
    games = (game for row in _rows(file) if row.get("category") == category for game in row["games"] if game)
    messages = next(games, dict[str, Any]()).get("prompt")
    return str(messages[0]["content"]) if isinstance(messages, list) and messages[0].get("role") == "system" else None


ALPACA_EVAL = _format(
    "AlpacaEval",
    [
        {"instruction", "output_1", "output_2", "preference"},
        {"instruction", "generator_1", "generator_2", "preference"},
    ],
    _alpaca_eval,
)
MT_BENCH_PAIRWISE = _format("MT-Bench pairwise", [{"g1_winner", "g2_winner"}], _mt_bench)
ARENA_HARD = _format("Arena-Hard", [{key, "model", "judge", "games"} for key in ("uid", "question_id")], _arena_hard)

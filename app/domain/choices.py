"""A multiple-choice answer that was scored by likelihood, from the texts that the lm-eval importer stores.

The question ends in one line for each choice, `[0] …`, and the response lists their log-likelihoods, `[2] -3.190`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

_LIKELIHOOD = re.compile(r"\[(\d{1,3})\] (-?\d+\.\d{3}|-inf)")
# What each metric divides a choice's log-likelihood by.
_LENGTHS: dict[str, Callable[[str], int]] = {
    "acc": lambda text: 1,
    "acc_norm": len,
    "acc_bytes": lambda text: len(text.encode()),
}


@dataclass(frozen=True)
class Choice:
    text: str
    log_likelihood: float
    is_target: bool
    is_picked: bool


@dataclass(frozen=True)
class MultipleChoice:
    # Without its choices.
    question: str
    choices: list[Choice]
    # Whether the metric picks by the likelihood for each character or byte.
    by_length: bool

    @property
    def shows_target(self) -> bool:
        return any(choice.is_target for choice in self.choices)


def choices_in(question: str, target: str, response: str, metric: str, score: float | None) -> MultipleChoice | None:
    """None for any other answer. Nothing is marked as picked where the rounded likelihoods leave it in doubt."""
    lines = [_LIKELIHOOD.fullmatch(line) for line in response[:20_000].split("\n")]
    likelihoods = {int(line[1]): float(line[2]) for line in lines if line}
    if len(lines) < 2 or sorted(likelihoods) != list(range(len(lines))):
        return None
    stem, texts = "\n" + question, list[str]()
    for place in reversed(range(len(lines))):
        stem, mark, text = stem.rpartition(f"\n[{place}] ")
        if not mark:
            return None
        # The harness puts a space before each choice, and does not count it.
        texts.insert(0, text.removeprefix(" "))
    targets = _targets(target, texts)
    name = metric.partition(",")[0]
    # With no stem, each text is a context and a continuation, so the choice's own length is not known.
    length = _LENGTHS.get(name) if stem or name == "acc" else None
    weighed = [likelihoods[place] / (length(text) or 1) for place, text in enumerate(texts)] if length else []
    best = [place for place, each in enumerate(weighed) if each == max(weighed)]
    picked = [place for place in best if not targets or score is None or (place in targets) == (score == 1)]
    choices = [
        Choice(text, likelihoods[place], place in targets, picked == [place]) for place, text in enumerate(texts)
    ]
    return MultipleChoice(stem[1:], choices, by_length=length is not None and name != "acc")


def _targets(target: str, texts: list[str]) -> set[int]:
    """The harness writes a choice's place, a list of places, or its text. Among numbers a number could be either."""
    by_text = {place for place, text in enumerate(texts) if text.strip() == target.strip()}
    is_places = re.fullmatch(r"\d{1,3}|\[\d{1,3}(, \d{1,3})*\]", target)
    by_place = {int(each) for each in re.findall(r"\d+", target)} & set(range(len(texts))) if is_places else set()
    return by_text & by_place if by_text and by_place else by_text or by_place

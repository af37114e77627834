"""The headers of a table of votes."""

from collections.abc import Iterable

from ..vocabulary import word_of

FIRST, SECOND, WINNER, VOTER = "model_a", "model_b", "winner", "voter"

# The earlier pair wins: LLMFAO has numbers under `model_x`, and the names under `left`.
SIDES = [
    *(("modela", "modelb"), ("left", "right"), ("modelleft", "modelright"), ("leftmodel", "rightmodel")),
    *(("model1", "model2"), ("firstmodel", "secondmodel"), ("systema", "systemb"), ("system1", "system2")),
    *(("playera", "playerb"), ("generator1", "generator2"), ("모델a", "모델b"), ("모델1", "모델2"), ("왼쪽", "오른쪽")),
    *(("a", "b"), ("first", "second"), ("modelx", "modely")),
]
WINNERS = [
    *("winner", "preference", "preferred", "choice", "vote", "verdict", "outcome", "result", "better", "label"),
    *("승자", "선호", "선택", "결과"),
]
# Chatbot Arena's release for Kaggle has a column of 0 and 1 for each outcome.
FLAGS = {"winnermodela": 1.0, "winnermodelb": 0.0, "winnertie": 0.5}
WINNER_AND_LOSER = ["winner", "loser"]
VOTERS = [
    *(word + ending for word in ("voter", "worker", "annotator", "rater", "user") for ending in ("", "id")),
    *("투표자", "평가자"),
]


def names_votes(headers: Iterable[str]) -> bool:
    words = {word_of(header[:80]) for header in headers}
    has_outcome = not words.isdisjoint(WINNERS) or words.issuperset(FLAGS)
    return words.issuperset(WINNER_AND_LOSER) or (has_outcome and any(map(words.issuperset, SIDES)))

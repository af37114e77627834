"""Synthetic runs on which release 1.0 went wrong. Each function uploads a benchmark and gives its runs' ids.

`tests/data/releases/1.0-hard.zip` is that release's backup of `SHARED`, with a share of each page.
"""

import numpy as np

from tests.uploads import STATED, upload_counts, upload_items, upload_table


def upload_rows(client, benchmark, header, rows, **answers):
    lines = [",".join("" if cell is None else str(cell) for cell in row) for row in rows]
    answers = {key: value for key, value in (STATED | {"benchmark": benchmark} | answers).items() if value is not None}
    return upload_table(client, "\n".join([header, *lines]), **answers)


def upload_repeats(client, benchmark, attempts, **answers):
    """From `{model: [[score, …], …]}`. None is an attempt that timed out."""
    rows = [
        (model, f"q{item:03d}", repeat, score, "timeout" if score is None else None)
        for model, items in attempts.items()
        for item, scores in enumerate(items)
        for repeat, score in enumerate(scores, start=1)
    ]
    answers = {"repeats": None, "temperature": 1} | answers
    return upload_rows(client, benchmark, "model,item_id,repeat,score,error", rows, **answers)


def timeouts(client, lost=0.7, benchmark="timeouts", items=100, **answers):
    """Both models pass the same attempts, and the share `lost` of the new one's wrong attempts time out."""
    rng = np.random.default_rng(1)
    passes = (rng.random((items, 16)) < rng.uniform(0.2, 0.9, (items, 1))).astype(int).tolist()
    new = [[score if score or rng.random() > lost else None for score in row] for row in passes]
    return upload_repeats(client, benchmark, {"old": passes, "next": new}, **answers)


def few_timeouts(client):
    return timeouts(client, 0.2, "few timeouts")


def one_item_subjects(client):
    """Of 57 subjects of one item, 18 are gained and 10 lost. McNemar's p is 0.13."""
    scores = {"old": [0] * 18 + [1] * 39, "next": [1] * 18 + [0] * 10 + [1] * 29}
    rows = [(model, f"q{k}", f"s{k}", score) for model, its in scores.items() for k, score in enumerate(its)]
    return upload_rows(client, "subjects", "model,item_id,subject,score", rows, aggregation="macro")


def tripled_cost(client, unit=1, benchmark="spend"):
    costs = [unit * (10 + item % 23) / 10_000 for item in range(200)]
    return upload_items(client, {"old": costs, "next": [3 * each for each in costs]}, benchmark, direction="lower")


def ratings(client, benchmark="rated", **answers):
    """A gain of 0.35 on 100 ratings, with differences of −2 to +3."""
    base = [3 + item % 5 for item in range(100)]
    gains = [-2] * 10 + [-1] * 20 + [0] * 25 + [1] * 20 + [2] * 20 + [3] * 5
    scores = {"old": base, "next": [score + gain for score, gain in zip(base, gains, strict=True)]}
    return upload_items(client, scores, benchmark, **answers)


def balanced_accuracy(client):
    rows = [("old", "balanced_accuracy", 0.70, 1000), ("next", "balanced_accuracy", 0.76, 1000)]
    return upload_rows(client, "screening", "model,metric,score,n", rows)


def easier_mix(client):
    """Both pass 80% of easy items and 40% of hard ones. Of their items, 35% and 65% are easy."""
    rows = [
        (model, f"{model}-{subject}-{item}", subject, int(item < rate * size))
        for model, easy in (("old", 350), ("next", 650))
        for subject, size, rate in (("easy", easy, 0.8), ("hard", 1000 - easy, 0.4))
        for item in range(size)
    ]
    return upload_rows(client, "mixed", "model,item_id,subject,score", rows)


def close_leader(client):
    """Each step up fixes 5 items (p = 0.025): the leader's Holm row accepts that, and the middle one's does not."""
    return upload_items(
        client, {m: [1] * k + [0] * (40 - k) for m, k in (("old", 30), ("next", 25), ("c", 20))}, "close"
    )


def rounded_scores(client):
    return upload_rows(client, "rounded", "model,score,n", [("old", "86.7%", 30), ("next", "93.3%", 30)])


def two_spellings(client):
    old = upload_counts(client, {"old": (500, 1000)}, "spelled", dataset="HiTZ/quiz")
    return old | upload_counts(client, {"next": (600, 1000)}, "spelled", dataset="HITZ/quiz")


def plain_counts(client):
    return upload_counts(client, {"old": (700, 1000), "next": (760, 1000)}, "plain")


def same_questions(client, texts=True, lost=28, gained=46):
    """One set of 400 questions under two names. By McNemar, each alone has z = 2.1."""
    scores = {"old": [1] * lost + [0] * gained, "next": [0] * lost + [1] * gained}
    scores = {model: its + [item % 2 for item in range(400 - len(its))] for model, its in scores.items()}
    for name in ("first", "second"):
        rows = [
            (model, f"{name}-{item}" if texts else item, f"What is {item}?" if texts else None, score)
            for model, its in scores.items()
            for item, score in enumerate(its)
        ]
        upload_rows(client, name, "model,item_id,question,score", rows)


def comparison_of(ids):
    return f"/compare?base={ids['old']}&new={ids['next']}"


def _suite_of_same_questions(client):
    same_questions(client, lost=30, gained=44)
    parts = [{"benchmark": name, "weight": 1} for name in ("first", "second")]
    suite = client.post("/api/v1/suites", json={"name": "Twice", "parts": parts}).json()["id"]
    return f"/suites/{suite}/compare?base=old&new=next"


def _board(upload, benchmark):
    return lambda client: upload(client) and f"/leaderboard?benchmark={benchmark}"


# By the title of its share.
SHARED = {
    "errors": lambda client: comparison_of(timeouts(client, items=30)),
    "errors on a board": _board(few_timeouts, "few+timeouts"),
    "subjects": lambda client: comparison_of(one_item_subjects(client)),
    "guessed range": lambda client: comparison_of(tripled_cost(client)),
    "unknown range": lambda client: comparison_of(ratings(client, "unranged")),
    "paired": lambda client: comparison_of(ratings(client, range="1..10")),
    "not a share": _board(balanced_accuracy, "screening"),
    "mix": lambda client: comparison_of(easier_mix(client)),
    "leader": _board(close_leader, "close"),
    "counts": lambda client: comparison_of(rounded_scores(client)),
    "dataset case": _board(two_spellings, "spelled"),
    "shared questions": _suite_of_same_questions,
    "unchanged": lambda client: comparison_of(plain_counts(client)),
}

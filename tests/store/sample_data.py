"""A little of everything that a database can hold, stored through the API. All of it is synthetic."""

from dataclasses import dataclass
from random import Random

from tests.judging import grade, judged_runs, upload_votes, votes_table
from tests.series import log_series
from tests.sharing import change_run, share
from tests.suites import archive, make_suite
from tests.uploads import STATED, upload_counts, upload_table

# Each model's chance of passing an item, and its cost per item in US dollars.
MODELS = {"synthetic-small": (0.45, 0.001), "synthetic-large": (0.8, 0.004), "합성-모델": (0.65, 0.002)}
ITEMS = 24
LABELS = {"tag.team": "synthetic", "note": "A synthetic note.", "pipeline": "nightly"}


@dataclass
class Stored:
    # The per-item runs of `quiz` first.
    run_ids: list[str]
    suite: str
    # The address of a page of each kind that can be shared, with its link.
    shared: dict[str, str]


def store_sample_data(client):
    small, large, korean = upload_table(client, _per_item_table(), "quiz.csv", **STATED | LABELS).values()
    counts = upload_counts(client, {"synthetic-small": (610, 1000), "synthetic-large": (702, 1000)}, "exam")
    [waived] = upload_counts(client, {"합성-모델": (655, 1000)}, "exam", harness_version="1.1").values()
    five_shot = upload_counts(client, {"synthetic-small": (690, 1000), "synthetic-large": (688, 1000)}, "exam", shots=5)
    [archived] = upload_counts(client, {"synthetic-old": (300, 1000)}, "exam").values()
    archive(client, archived)
    waiver = {"benchmark": "exam", "key": "harness_version", "values": ["1.0", "1.1"], "reason": "Same prompts."}
    _post(client, "/api/v1/waivers", waiver)
    _post(client, "/api/v1/presets", {"name": "house rules", "conditions": STATED})
    _post(client, "/api/v1/names/merge", {"field": "model", "names": ["synthetic-old"], "into": "synthetic-older"})
    client.put("/api/v1/baselines/production", json={"side": "synthetic-small"}).raise_for_status()
    points = log_series(client, [8, 20, 22, 6], of=ITEMS, model="synthetic-trained", benchmark="drill")
    [judged] = judged_runs(client, {"synthetic-judged": [1, 1, 0] * 8}, benchmark="essay").values()
    grade(client, judged, [1, 0, 0] * 4, rater="synthetic")
    upload_votes(client, votes_table({("synthetic-large", "synthetic-small"): (14, 2, 4)}))
    suite = make_suite(client, {"quiz": 1, "exam": 3}, top=1)

    comparison = f"/compare?base={small}&new={large}"
    pages = [
        "/leaderboard?benchmark=exam",
        "/leaderboard/matrix?benchmark=quiz",
        "/leaderboard/cost?benchmark=quiz",
        "/leaderboard/quality?benchmark=quiz",
        "/leaderboard/sensitivity?benchmark=exam",
        "/model?name=synthetic-small",
        "/report?base=baseline:production&new=synthetic-large&margin=0.05",
        "/table",
        "/series?name=run",
        "/leaderboard?benchmark=essay&corrected=true",
        "/votes?benchmark=arena",
        "/votes/compare?benchmark=arena&base=synthetic-small&new=synthetic-large",
        suite,
        f"{suite}/compare?base=synthetic-small&new=synthetic-large",
    ]
    shared = {comparison: share(client, comparison, title="Synthetic", include_texts=True, allow_comments=True)}
    shared |= {page: share(client, page) for page in pages}
    comment = {"name": "Reviewer", "comment": "A synthetic comment.", "decision": "accept"}
    _post(client, f"{shared[comparison]}/comments.json", comment)
    # After the shares were made, so that they have something to say about it.
    change_run(client, korean, reported_by="A synthetic lab")
    return Stored(
        [small, large, korean, *counts.values(), waived, *five_shot.values(), *points, judged, archived], suite, shared
    )


def _per_item_table():
    chance = Random(1)
    rows = ["model,benchmark,item_id,subject,question,target,response,cost,score"]
    for model, (skill, cost) in MODELS.items():
        for item in range(ITEMS):
            passed = chance.random() < skill
            # One attempt errored.
            score = "" if (model, item) == ("synthetic-small", 5) else int(passed)
            texts = f"{item} 더하기 1?,{item + 1},It is {item + passed}."
            rows.append(f"{model},quiz,q{item:02d},{'sums' if item % 2 else '덧셈'},{texts},{cost},{score}")
    return "\n".join(rows)


def _post(client, path, body):
    response = client.post(path, json=body)
    assert response.is_success, response.text

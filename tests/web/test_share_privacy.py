"""No text that is outside a page reaches its share, and the share still has the page's numbers."""

import csv
import html
import io
import json
import re
from random import Random
from urllib.parse import urlencode

import pytest

from app.sharing.trees import count_numbers, differences
from app.sharing.verifying import verify_evidence
from app.views.kinds import VIEW_KINDS
from tests.judging import grade, upload_votes
from tests.sharing import change_run, share
from tests.suites import make_suite
from tests.uploads import STATED, post_files, stored

# Every made-up text holds one of these words, and no two texts the same.
WORD = re.compile(r"zq\d+z")
# A share leaves these out, or has them of the shown metric and labels alone.
ONLY_LIVE = re.compile(
    r"\b(metrics|slices|labels|without_metric|alternatives|whereabouts|cost|tokens|known_runs|notices)\b|^votes\["
)


class Study:
    """Random runs, in which every name, label, note and text is a word of its own."""

    def __init__(self, client, seed):
        self.client, self.random, self.count = client, Random(seed), 0
        self.benchmark, self.metric, self.hidden_metric, self.label = (self.word() for _ in range(4))
        self.models, self.slices = [self.word() for _ in range(4)], [self.word() for _ in range(2)]
        subjects, passages = [self.word() for _ in range(3)], [self.word() for _ in range(8)]
        self.items = [
            {
                "item_id": self.word(),
                "subject": self.random.choice(subjects),
                f"label:{self.label}": self.slices[number % 2],
                "label:email": self.word(),
                "question": self.word(),
                "target": self.word(),
                **({"cluster": self.random.choice(passages)} if seed % 2 else {}),
            }
            for number in range(24)
        ]
        self.weighting = {"aggregation": "macro"} if seed % 3 == 0 else {}
        self.runs = [self.upload(model, shots=0) for model in self.models]
        self.series = self.word()
        for step in range(3):
            self.upload(self.word(), shots=0, series=self.series, step=step)
        self.upload(self.models[0], shots=5, series=self.word(), step=1)
        self.measured_apart = self.word()
        self.upload(self.measured_apart, shots=5)
        self.upload(self.word(), prompt_template=self.word())
        change_run(client, self.upload(self.word(), shots=0), archived=True)

    def word(self):
        self.count += 1
        return f"zq{self.count}z"

    def upload(self, model, **conditions):
        scores = (self.metric, self.hidden_metric)
        rows = [
            item
            | {"response": self.word(), "cost": 0.01, **{f"score:{name}": self.random.randint(0, 1) for name in scores}}
            for item in self.items
        ]
        table = io.StringIO()
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        labels = {"tag.team": self.word(), "note": self.word(), "recorded:host": self.word(), "pipeline": self.word()}
        options = STATED | self.weighting | conditions | labels | {"model": model, "benchmark": self.benchmark}
        return stored(post_files(self.client, {f"{self.word()}.csv": table.getvalue()}, **options))[0]["id"]

    def grade_and_vote(self):
        for run_id in self.runs:
            grades = {item["item_id"]: self.random.randint(0, 1) for item in self.items[:22]}
            grade(self.client, run_id, grades, rater=self.word())
        votes = [[*self.random.sample(self.models, 2), "a", self.word(), self.word()] for _ in range(30)]
        table = "\n".join(["model_a,model_b,winner,item_id,voter", *map(",".join, votes)])
        upload_votes(self.client, table, f"{self.word()}.csv", benchmark=self.benchmark, **{"tag.team": self.word()})

    def pages(self):
        self.grade_and_vote()
        suite = make_suite(self.client, {self.benchmark: 1})
        cut = self.random.choice([{}, {"weighting": "subjects"}])
        sliced = {"slice_by": self.label, "slice": self.slices[0]}
        pair = {"base": self.runs[0], "new": self.runs[1]}
        yield from (f"/compare?{urlencode(pair | each)}" for each in (cut, sliced))
        for tab in ("", "/matrix", "/cost", "/quality", "/sensitivity"):
            yield from (
                f"/leaderboard{tab}?{urlencode({'benchmark': self.benchmark} | each)}" for each in (cut, sliced)
            )
        yield from (
            f"/model?name={self.models[0]}",
            f"/report?base={self.models[0]}&new={self.models[1]}",
            f"/table?model={self.models[0]}&model={self.models[1]}&model={self.measured_apart}",
            f"/series?name={self.series}",
            f"/compare?{urlencode(pair | sliced)}&corrected=true",
            f"/leaderboard?benchmark={self.benchmark}&corrected=true",
            f"/votes?benchmark={self.benchmark}",
            f"/votes/compare?benchmark={self.benchmark}&base={self.models[0]}&new={self.models[1]}",
            suite,
            f"{suite}/compare?base={self.models[0]}&new={self.models[1]}",
        )


def on_the_page(client, link):
    """What a reader sees, without the charts' data."""
    page = re.sub(r"<script.*?</script>", "", client.get(link).text, flags=re.DOTALL)
    return set(WORD.findall(html.unescape(re.sub(r"<[^>]*>", " ", page))))


@pytest.mark.parametrize("seed", range(3))
def test_no_text_outside_a_page_reaches_its_share(client, seed):
    study, kinds = Study(client, seed), set()
    for path in study.pages():
        assert f'name="path" value="{html.escape(path)}"' in client.get(path).text
        link = share(client, path)
        in_scope = study.items[::2] if "slice=" in path else study.items
        allowed = on_the_page(client, link) | {study.metric} | {item["item_id"] for item in in_scope}
        for suffix in ("", ".json", ".csv", ".md", ".tex", "/evidence.json"):
            assert set(WORD.findall(client.get(link + suffix).text)) - allowed == set(), (path, suffix)
        assert study.hidden_metric not in allowed and not {item["label:email"] for item in study.items} & allowed

        evidence = client.get(f"{link}/evidence.json").content
        assert verify_evidence(evidence).faults == [], path
        assert all(len(items["ids"]) == len(in_scope) for items in json.loads(evidence)["item_sets"].values())
        live, shared = client.get(f"/api/v1{path}").raise_for_status().json(), json.loads(evidence)["view"]
        changed = [each for each in differences(live, shared) if not ONLY_LIVE.search(each.place)]
        assert [each for each in changed if count_numbers(each.stated) and "files" not in each.place] == [], path
        assert [each for each in changed if each.place.endswith(("status", "verdict"))] == [], path
        kinds.add(json.loads(evidence)["share"]["kind"])
    assert kinds == {kind.name for kind in VIEW_KINDS}


def test_a_shared_model_page_ranks_it_among_nameless_others(client):
    study = Study(client, 1)
    path = f"/model?name={study.models[0]}"
    assert "The scores of 7 other runs, without their names." in client.get(path).text
    link = share(client, path)
    assert re.search(r"of 7\s*</td>", client.get(link).text)
    everything = client.get(link).text + client.get(f"{link}/evidence.json").text
    assert not any(hidden in everything for hidden in (*study.models[1:], *study.runs[1:]))


def test_evidence_that_joins_unlike_runs_does_not_verify(client):
    link = share(client, f"/leaderboard?benchmark={Study(client, 1).benchmark}")
    evidence = client.get(f"{link}/evidence.json").json()
    evidence["groups"][0]["runs"] += evidence["groups"].pop()["runs"]
    assert (
        "The runs of group 1 were not measured the same way." in verify_evidence(json.dumps(evidence).encode()).faults
    )


def test_a_run_that_a_share_holds_without_its_name_is_not_deleted_either(client):
    study = Study(client, 1)
    share(client, f"/model?name={study.models[0]}")
    assert client.delete(f"/api/v1/runs/{study.runs[1]}").status_code == 409


def test_a_files_own_name_for_a_model_stays_on_the_server(client):
    stored(post_files(client, {"a.csv": "model,benchmark,successes,n\ncodename,quiz,9,10\n"}, model="public"))
    link = share(client, "/leaderboard")
    everything = "".join(client.get(link + suffix).text for suffix in ("", ".json", ".md", "/evidence.json"))
    assert "set_contradicts_file" in everything and "codename" not in everything

"""A made-up site with markup, a script and a formula in every field that a user fills in."""

import csv
import io
from urllib.parse import urlencode

from tests.accounts import PASSWORD
from tests.sharing import change_run, share
from tests.suites import make_suite
from tests.uploads import STATED, post_files, stored

SCRIPT = "<img src=x onerror=alert()>"
# Wider than a phone, with nowhere to break a line.
UNBROKEN = "w" * 40
RUN_FIELDS = (
    "model", "rival", "benchmark", "exam", "metric", "item", "label", "slice", "question", "target", "response",
    "key", "value", "harness", "prompt", "source", "file", "reason", "suite", "series", "trained", "judge",
)  # fmt: skip
SHARE_FIELDS = ("title", "note", "reviewer", "comment")
OWN_FIELDS = ("preset", "token", "account", "search", "tag", "remark", "pipeline", "renamed", "rater", "voter")


def opening(field):
    """The part that a table's reader, which drops `<b>` and `<a>`, and a shortened label both keep."""
    return f"=<s>{field}</s>%{{x}}"


def marked(field):
    """A spreadsheet would read the `=`, Plotly the tags and `%{x}`, and a browser all the markup."""
    return f"{opening(field)}<b><a href=#x>\"'></script>{SCRIPT}{UNBROKEN if field in RUN_FIELDS else ''}"


def address(path, **query):
    return f"{path}?{urlencode(query)}"


def table(passes, **names):
    """One run of 12 items. Only weak runs pass the first, so that a better run has a regression too."""
    texts = {field: marked(field) for field in ("metric", "question", "target", "response")}
    rows = [
        names
        | texts
        | {"item_id": f"{marked('item')}{item}", f"label:{marked('label')}": f"{marked('slice')}{item % 2}"}
        | {f"condition:{marked('key')}": marked("value"), "cost": passes / 100, "score": int(item < passes)}
        for item in range(12)
    ]
    rows[0]["score"] = int(passes < 6)
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def upload(client, models, benchmark, **answers):
    """Each model's run id, from `{model: passes}`."""
    stated = STATED | {"harness": marked("harness"), "prompt_template": marked("prompt")}
    stated |= {"benchmark": benchmark, "reported_by": marked("source")} | answers
    return {
        model: stored(post_files(client, {f"{marked('file')}.csv": table(passes)}, model=model, **stated))[0]["id"]
        for model, passes in models.items()
    }


def post(client, path, **body):
    client.post(path, json=body).raise_for_status()


def upload_votes(client, model, rival):
    text = io.StringIO()
    rows = [[model, rival, "ab"[vote % 4 == 0], f"{marked('item')}{vote}", marked("voter")] for vote in range(12)]
    csv.writer(text).writerows([["model_a", "model_b", "winner", "item_id", "voter"], *rows])
    for judge in (marked("judge"), "people"):
        stated = {"benchmark": marked("benchmark"), "judge": judge}
        post_files(client, {f"{marked('file')}.csv": text.getvalue()}, **stated).raise_for_status()


def fill(client):
    """The addresses of the pages that can be shared, by kind, and those of the other pages about stored things."""
    model, rival, benchmark = marked("model"), marked("rival"), marked("benchmark")
    ids = upload(client, {model: 4, rival: 11}, benchmark)
    waived = upload(client, {"plain": 6}, benchmark, harness_version="1.1")
    apart = upload(client, {model: 9, rival: 3}, benchmark, prompt_template=f"Be brief. {marked('prompt')}")
    upload(client, {model: 5, rival: 8, "Plain": 2}, marked("exam"))
    for step, passes in enumerate((2, 12, 1, 5)):
        point = {"series": marked("series"), "step": step, "temperature": step // 3}
        upload(client, {marked("trained"): passes}, marked("exam"), **point)
    waiver = {"key": "harness_version", "values": ["1.0", "1.1"], "reason": marked("reason")}
    post(client, "/api/v1/waivers", benchmark=benchmark, **waiver)
    post(client, "/api/v1/presets", name=marked("preset"), conditions={opening("key"): marked("value")})
    change_run(client, ids[model], reported_by=f"{marked('source')} again")
    labels = {"tags": {opening("tag").replace("=", ""): marked("tag")}, "note": marked("remark")}
    change_run(client, ids[rival], **labels, pipeline=marked("pipeline"))
    post(client, "/api/v1/names/merge", field="model", names=["plain"], into=marked("renamed"))
    post(client, "/api/v1/names/merge", field="model", names=[marked("renamed")], into="plain")
    client.post("/baselines", data={"name": f"=<s>{SCRIPT}", "side": model})
    # A table's reader drops some tags from a name.
    voted = [opening(field) + SCRIPT + UNBROKEN for field in ("model", "rival")]
    upload_votes(client, *voted)
    judged = upload(client, {model: 7, rival: 10}, "judged", judge=marked("judge"))
    for run_id in judged.values():
        grades = {f"{marked('item')}{item}": int(item < 7) for item in range(11)}
        post(client, f"/api/v1/runs/{run_id}/grades", grades=grades, random=True, rater=marked("rater"))
    suite = make_suite(client, {benchmark: 2, marked("exam"): 1}, name=marked("suite"), top=1)

    pair = {"base": ids[model], "new": ids[rival]}
    views = {
        "leaderboard": address("/leaderboard", benchmark=benchmark),
        **{
            kind: address(f"/leaderboard/{kind}", benchmark=benchmark)
            for kind in ("matrix", "cost", "quality", "sensitivity")
        },
        "model": address("/model", name=model),
        "comparison": address("/compare", **pair),
        "report": address("/report", base=model, new=rival, margin="5%"),
        "table": address("/table", label=f"plain={opening('shown').replace('=', '')}"),
        "series": address("/series", name=marked("series")),
        "suite": suite,
        "suite_comparison": address(f"{suite}/compare", base=model, new=rival),
        "votes": address("/votes", benchmark=benchmark),
        "head_to_head": address("/votes/compare", base=voted[0], new=voted[1]),
    }
    run = f"/runs/{ids[model]}"
    others = [
        address("/compare", base=waived["plain"], new=apart[rival]),
        address("/compare/items", **pair),
        address("/waivers", benchmark=benchmark),
        run,
        f"/runs/{ids[rival]}",
        f"{run}/edit",
        address(f"{run}/item", id=f"{marked('item')}0"),
        address("/runs/edit", run=ids[model]),
        address("/runs/describe", run=ids[rival]),
        address("/runs", tag=f"{next(iter(labels['tags']))}:{marked('tag')}"),
        f"/runs/{judged[rival]}",
        f"/runs/{judged[rival]}/grade",
        address("/compare", base=judged[model], new=judged[rival], corrected="true"),
        "/votes/files",
        "/uploads",
        "/baselines",
        "/series",
        "/table?unfold=all",
        "/table/choose",
        f"{suite}/edit",
    ]
    return views, others


def reviewed_share(client, path):
    words = {"title": marked("title"), "note": marked("note")}
    link = share(client, path, **words, allow_comments=True, include_texts=path.startswith("/compare"))
    post(client, f"{link}/comments.json", name=marked("reviewer"), comment=marked("comment"), decision="accept")
    return link


def add_administrator(client):
    """The client acts as that account from then on."""
    post(client, "/api/v1/accounts", name="admin", role="admin", password=PASSWORD)
    client.post("/login", data={"name": "admin", "password": PASSWORD})
    made = client.post("/api/v1/account/tokens", json={"label": marked("token")}).raise_for_status()
    client.headers["Authorization"] = f"Bearer {made.json()['secret']}"

"""Read leaderboards, and make runs for them."""

import html
import json
import re

from tests.uploads import STATED, get_json, post_files, stored, upload_table


def board(client, **params):
    return get_json(client, "/api/v1/leaderboard", **params)


def rows_of(group):
    return {row["model"]: row for row in group["rows"]}


def scores_of(group):
    return {row["model"]: row["score"]["value"] for row in group["rows"]}


def ranks_of(group):
    return {row["model"]: (row["rank"]["best"], row["rank"]["worst"]) for row in group["rows"]}


def text_of(response):
    """What a reader sees, without tooltips."""
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", response.text, flags=re.S)).split())


def pass_fail(passes, items):
    return [1] * passes + [0] * (items - passes)


def upload_subjects(client, scores, **answers):
    """Per-item runs from `{model: {subject: [score, …]}}`. Every other item has the language `ko`."""
    rows = [
        f"{model},quiz,{subject}-{item:03d},{subject},{'en' if item % 2 else 'ko'},{score}"
        for model, subjects in scores.items()
        for subject, its_scores in subjects.items()
        for item, score in enumerate(its_scores)
    ]
    return upload_table(
        client, "\n".join(["model,benchmark,item_id,subject,language,score", *rows]), **STATED | answers
    )


def upload_group_report(client, model, counts, weight_by_size):
    """An lm-eval group without its samples, from `{subject: (passes, items)}`."""
    rates = {name: passes / items for name, (passes, items) in counts.items()}
    pooled = sum(passes for passes, _ in counts.values()) / sum(items for _, items in counts.values())
    total = pooled if weight_by_size else sum(rates.values()) / len(rates)
    task = {"output_type": "multiple_choice", "doc_to_text": "{{question}}", "num_fewshot": 0, "repeats": 1}
    report = {
        "results": {name: {"acc,none": rate} for name, rate in {"quiz": total, **rates}.items()},
        "groups": {"quiz": {"acc,none": total}},
        "group_subtasks": {"quiz": list(counts)},
        "configs": {name: task | {"task": name} for name in counts},
        "versions": dict.fromkeys(counts, 1),
        "n-shot": dict.fromkeys(counts, 0),
        "n-samples": {name: {"original": items, "effective": items} for name, (_, items) in counts.items()},
        "config": {"model": "hf", "model_args": f"pretrained={model}"},
        "lm_eval_version": "0.4.9",
        "model_name": model,
    }
    [run] = stored(post_files(client, {"results_2026-01-01T00-00-00.json": json.dumps(report)}))
    return run

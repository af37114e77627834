"""Small made-up output of each harness, in the layout that its source writes. Each config holds a planted key."""

import json
from urllib.parse import quote

import numpy as np
import polars as pl
import yaml

SECRET = "planted-0123-secret"
STAMP = "2026-01-02T03-04-05.678901"


def write(path, *values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(value if isinstance(value, str) else json.dumps(value) for value in values) + "\n")
    return path


def scores_of(data, metric=None):
    """Each item's mean by id, None where it is unscored."""
    means = data.scores[metric or data.run.headline.name].means
    return {key: None if np.isnan(mean) else float(mean) for key, mean in zip(data.items.ids, means, strict=True)}


def codes_of(data):
    return {notice.code for holder in (data.run, *data.run.metrics) for notice in holder.notices}


def differing(one, other):
    first, second = (data.run.conditions_of(data.run.headline) for data in (one, other))
    return {key for key in first.keys() | second.keys() if first.get(key) != second.get(key)}


def helm(root, model="org/a", subject="law", scores=((1, 0, 1),), splits=None, shots_used=5, **adapter):
    """`scores` has a row for each trial."""
    splits = splits or ["test"] * len(scores[0])
    name = f"quiz:subject={subject},model={quote(model, safe='')}"
    adapter = {
        "method": "multiple_choice_joint",
        "instructions": f"Questions on {subject}.\n",
        "max_train_instances": 5,
        "num_train_trials": len(scores),
        "model": model,
        "model_deployment": f"host/{model}",
        "temperature": 0.0,
        "max_tokens": 1,
        "stop_sequences": ["\n"],
    } | adapter

    def stat(metric, split, mean, **more):
        return {"name": {"name": metric, "split": split, **more}, "count": 1, "sum_squared": 0, "mean": mean}

    stats = []
    for split in sorted(set(splits)):
        mean = float(np.mean([row[i] for row in scores for i, each in enumerate(splits) if each == split]))
        stats += [stat("num_instances", split, splits.count(split)), stat("exact_match", split, mean)]
        stats += [stat("exact_match", split, 0.0, perturbation={"name": "robustness", "computed_on": "worst"})]
    rows = [
        {
            "instance_id": f"id{i}",
            "train_trial_index": trial,
            "stats": [stat("num_train_instances", split, shots_used), stat("exact_match", split, row[i])],
        }
        for trial, row in enumerate(scores)
        for i, split in enumerate(splits)
    ]
    answers = [{"output": {"text": "yes"}, "tags": ["correct"]}, {"output": {"text": "no"}, "tags": []}]
    states = [
        {
            "instance": {"id": f"id{i}", "split": split, "input": {"text": f"{subject} {i}?"}, "references": answers},
            "result": {"completions": [{"text": " A"}]},
        }
        for i, split in enumerate(splits)
    ]
    spec = {
        "name": name,
        "scenario_spec": {"class_name": "scenarios.Quiz", "args": {"subject": subject, "api_key": SECRET}},
        "adapter_spec": adapter,
        "metric_specs": [{"class_name": "metrics.Basic", "args": {"names": ["exact_match"]}}],
    }
    folder = root / name.replace(":", "-")
    write(folder / "run_spec.json", spec)
    write(folder / "stats.json", stats)
    write(folder / "per_instance_stats.json", rows)
    write(folder / "scenario_state.json", {"adapter_spec": adapter, "request_states": states})
    write(folder / "scenario.json", {"name": "quiz", "tags": [], "definition_path": "quiz.py"})
    return root


def lighteval(root, model="org/a", tasks=None, flat=False, shots=0, generation=None, config=None, **general):
    """`tasks` gives each task's scores, by question. Rows are written in that order."""
    tasks = tasks or {"quiz": {0: 1, 1: 0, 2: 1}}
    model_config = {"generation_parameters": {"temperature": 0} | (generation or {}), "api_key": SECRET}
    general = {"model_name": model, "lighteval_sha": "abc1", "num_fewshot_seeds": 1, "max_samples": None} | general
    results = {"config_general": general | {"model_config": model_config}, "results": {}, "config_tasks": {}}
    for task, scores in tasks.items():
        key = f"suite|{task}|{shots}" if flat else f"{task}|{shots}"
        results["results"][key] = {"em": float(np.mean(list(scores.values()))), "em_stderr": 0.1}
        metric = {"metric_name": "em", "category": "GENERATIVE", "corpus_level_fn": "mean", "higher_is_better": True}
        results["config_tasks"][f"suite|{task}" if flat else key] = {
            "prompt_function": "ask",
            "hf_repo": "org/quiz",
            "metric" if flat else "metrics": [metric],
            "effective_num_docs": len(scores) if flat else -1,
        } | (config or {})
        asked = {"choices": ["yes", "no"], "gold_index": [0]}
        rows = [
            {"example": f"{task} {i}?", "full_prompt": model, "metrics": {"em": score}, "predictions": ["yes"]} | asked
            if flat
            else {
                "doc": {"id": str(i), "query": f"{task} {i}?", "task_name": key} | asked,
                "metric": {"em": score},
                "model_response": {"text": ["yes"]},
            }
            for i, score in scores.items()
        ]
        (root / "details").mkdir(parents=True, exist_ok=True)
        pl.DataFrame(rows).write_parquet(root / "details" / f"details_{key}_{STAMP}.parquet")
    results["results"] |= {"all": {"em": 0.123}, f"quiz:_average|{shots}": {"em": 0.123}}
    write(root / "results" / f"results_{STAMP}.json", results)
    return root


def promptfoo(root, outcomes=("pass", "fail", "error"), repeat=1, change=lambda output: None, **settings):
    """Two providers on one prompt. `settings` are the second one's."""
    providers = [
        {"id": "openai:chat:a", "config": {"temperature": 0, "apiKey": SECRET, "headers": {"x": SECRET}}},
        {"id": "openai:chat:b", "config": {"temperature": 0} | settings},
    ]
    check = {"type": "llm-rubric", "value": "is right", "provider": {"id": "judge", "config": {"apiKey": SECRET}}}
    attempts = [(number, outcome) for number, outcome in enumerate(outcomes) for _ in range(repeat)]
    rows = [
        {
            "promptIdx": column,
            "testIdx": index,
            "provider": {"id": name, "label": ""},
            "prompt": {"raw": f"Say {number}", "label": "Say {{q}}"},
            "testCase": {"vars": {"q": number, "token": SECRET}, "assert": [check], "metadata": {"topic": "sums"}},
            "success": outcome == "pass",
            "score": {"pass": 1, "fail": 0.25, "error": 0}[outcome],
            "namedScores": {} if outcome == "error" else {"tone": 0.5},
            "failureReason": ["pass", "fail", "error"].index(outcome),
            "error": None if outcome == "pass" else f"401 for {SECRET}",
            "response": {"output": "hi", "tokenUsage": {"total": 10}},
            "cost": 0.5,
        }
        for column, name in enumerate(["openai:a", "openai:b"])
        for index, (number, outcome) in enumerate(attempts)
    ]
    counts = {f"test{each.title()}Count": outcomes.count(each) * repeat for each in ("pass", "fail", "error")}
    prompts = [{"raw": "Say {{q}}", "label": "Say {{q}}", "metrics": counts | {"score": 99}}] * 2
    output = {
        "evalId": "eval-1",
        "results": {"version": 3, "timestamp": "2026-01-02T03:04:05Z", "prompts": prompts, "results": rows},
        "config": {"description": "quiz", "providers": providers, "env": {"OPENAI_API_KEY": SECRET}},
        "metadata": {"promptfooVersion": "0.120.16"},
    }
    change(output)
    write(root / "output.json", output)
    return root


def every_eval_ever(root, model="org/a", scores=None, change=lambda record, lines: None, **arguments):
    scores = scores or {"accuracy": [1, 0, 1, 1], "f1": [0.5, 0.5, 1, 0]}
    results = [
        {
            "evaluation_result_id": f"quiz/{metric}",
            "evaluation_name": "quiz",
            "source_data": {"dataset_name": "quiz"},
            "metric_config": {"metric_name": metric, "lower_is_better": False, "min_score": 0, "max_score": 1},
            "score_details": {"score": sum(values) / len(values), "uncertainty": {"num_samples": len(values)}},
            "generation_config": {
                "generation_args": {"temperature": 0, "execution_command": f"run --key {SECRET}"} | arguments,
                "additional_details": {"num_fewshot": "5", "api_key": SECRET},
            },
        }
        for metric, values in scores.items()
    ]
    record = {
        "schema_version": "0.3.0",
        "evaluation_id": f"quiz/{model}/1",
        "source_metadata": {"source_organization_name": f"Lab of {model}"},
        "eval_library": {"name": "lm_eval", "version": "0.4.9"},
        "model_info": {"id": model},
        "evaluation_results": results,
        "detailed_evaluation_results": {"file_path": "data/quiz/record_samples.jsonl"},
    }
    lines = [
        {
            "evaluation_id": record["evaluation_id"],
            "evaluation_result_id": f"quiz/{metric}",
            "evaluation_name": "quiz",
            "model_id": model,
            "sample_id": f"q{i}",
            "input": {"raw": f"<{model}> {i}?", "reference": [str(i)]},
            "output": {"raw": ["hi"]},
            "evaluation": {"score": value},
        }
        for metric, values in scores.items()
        for i, value in enumerate(values)
    ]
    change(record, lines)
    write(root / "record.json", record)
    write(root / "record_samples.jsonl", *lines)
    return root


def evalscope(root, model="a", subsets=None, version=1, task=None, **config):
    """`subsets` gives each item's attempts."""
    subsets = subsets or {"easy": [[1], [1], [0]], "hard": [[0]]}
    everything = [score for items in subsets.values() for attempts in items for score in attempts]
    summaries = [
        {"name": name, "score": round(float(np.mean(items)), 4), "num": int(np.size(items))}
        for name, items in subsets.items()
    ]
    named = {"name": "mean_acc"} if version == 1 else {"identity": {"name": "acc", "aggregation": "mean"}}
    metric = named | {"score": round(float(np.mean(everything)), 4), "categories": [{"subsets": summaries}]}
    report = {"name": f"{model}@quiz", "dataset_name": "quiz", "model_name": model, "metrics": [metric]}
    write(root / "reports" / model / "quiz.json", report)
    for name, items in subsets.items():
        attempts = [(group, score) for group, scores in enumerate(items) for score in scores]
        rows = [
            {
                "index": i,
                "target": "4",
                "messages": [{"id": model, "role": "user", "content": f"{name} {group}?"}],
                "sample_score": {"score": {"value": {"acc": score}}, "sample_id": i, "group_id": group},
            }
            for i, (group, score) in enumerate(attempts)
        ]
        write(root / "reviews" / model / f"quiz_{name}.jsonl", *rows)
        write(root / "predictions" / model / f"quiz_{name}.jsonl", {"index": 0, "model": model, "model_output": {}})
    config = {
        "api_key": SECRET,
        "api_url": f"https://user:{SECRET}@{model}.example/v1",
        "dataset_args": {"quiz": {"few_shot_num": 0, "prompt_template": "{question}"} | (task or {})},
        "datasets": ["quiz"],
        "evalscope_version": "1.2.0",
        "generation_config": {"temperature": 0.7, "batch_size": len(model)},
        "judge_model_args": {"model_id": "judge", "api_key": SECRET},
        "limit": None,
        "model": f"org/{model}",
        "model_id": model,
        "repeats": len(next(iter(subsets.values()))[0]),
    } | config
    write(root / "configs" / "task_config.yaml", yaml.safe_dump(config))
    return root


SUMMARY = """dataset,version,metric,mode,a,b
gsm8k,1d7fe4,accuracy,gen,75.00,0.50
exam-law,aaa111,accuracy,ppl,40.00,-
exam-art,bbb222,accuracy,ppl,61.00,-
exam,-,naive_average,ppl,50.50,-
missing,-,-,-,-,-"""


def opencompass(root, summary=SUMMARY, correct=(True, True, False, True)):
    write(root / "summary" / "summary_1.csv", summary)
    details = {str(i): {"prompt": f"{i}?", "references": str(i), "correct": each} for i, each in enumerate(correct)}
    write(root / "results" / "a" / "gsm8k.json", {"accuracy": 75.0, "details": {"type": "GEN"} | details})
    return root


def swe_bench(root, **changes):
    report = {
        "total_instances": 5,
        "resolved_instances": 2,
        "resolved_ids": ["org__web-1", "org__db-2"],
        "unresolved_ids": ["org__web-3"],
        "empty_patch_ids": [],
        "error_ids": ["org__db-4"],
        "incomplete_ids": ["org__db-5"],
        "submitted_ids": ["org__other-9"],
    }
    write(root / "swe-bench_lite" / "org__a-1.5.first.json", report | changes)
    return root


def evalplus(root, name="org--a_vllm_temp_0.2_eval_results.json", tasks=None):
    statuses = [[("pass", "pass"), ("pass", "fail")], [("fail", "pass"), ("timeout", "fail")]]
    tasks = tasks or {
        f"HumanEval/{i}": [{"solution": "pass", "base_status": base, "plus_status": plus} for base, plus in attempts]
        for i, attempts in enumerate(statuses)
    }
    write(root / name, {"date": "2026-01-02 03:04", "hash": "f00d", "eval": tasks})
    return root


WRITERS = (helm, lighteval, promptfoo, every_eval_ever, evalscope, opencompass, swe_bench, evalplus)

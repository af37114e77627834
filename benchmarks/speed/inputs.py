"""Seeded, synthetic inputs of a realistic size. The harness files are the test data's, scaled up."""

import gzip
import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import numpy as np

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

SEED = 20261225
CONTROLLED = Path(__file__).parents[2] / "tests" / "data" / "controlled"
# Every core condition, so that the runs are valid against each other.
STATED = ("harness=synthetic", "harness_version=1", "prompt_template=Q", "shots=0", "repeats=1", "temperature=0")


def long_table(path: Path, models: int, items: int) -> Path:
    """Models share item difficulties, so their scores correlate as real ones do. Two are 0-shot, the rest 5-shot."""
    rng = np.random.default_rng(SEED)
    difficulty = rng.normal(0, 1.8, items)
    with path.open("w", encoding="utf-8") as out:
        out.write("model,item_id,score,shots\n")
        for model, ability in enumerate(np.linspace(1.7, 0.2, models)):
            passed = rng.random(items) < 1 / (1 + np.exp(difficulty - ability))
            shots = 0 if model in (0, 7) else 5
            out.writelines(f"model-{model:03d},q{i:05d},{p:d},{shots}\n" for i, p in enumerate(passed.tolist()))
    return path


def subject_table(path: Path, models: int, items: int) -> Path:
    """The items fall in 57 subjects of unequal size, and each model has its price."""
    rng = np.random.default_rng(SEED)
    difficulty = rng.normal(0, 1.8, items)
    subjects = rng.choice(57, items, p=rng.dirichlet([5] * 57)).tolist()
    with path.open("w", encoding="utf-8") as out:
        out.write("model,item_id,subject,score,cost\n")
        for model, ability in enumerate(np.linspace(1.7, 0.2, models)):
            passed, cost = (rng.random(items) < 1 / (1 + np.exp(difficulty - ability))).tolist(), rng.integers(1, 999)
            out.writelines(
                f"model-{model:03d},q{i:05d},s{subjects[i]},{p:d},0.000{cost:03d}\n" for i, p in enumerate(passed)
            )
    return path


def own_items_table(path: Path, models: int, items: int) -> Path:
    passed = np.random.default_rng(SEED).random((models, items)) < np.linspace(0.8, 0.5, models)[:, None]
    rows = (f"m{model},{model}-{i},{p:d}" for model, its in enumerate(passed.tolist()) for i, p in enumerate(its))
    path.write_text("\n".join(["model,item_id,score", *rows]))
    return path


def metrics_table(path: Path, metrics: int) -> Path:
    random = Random(SEED)
    cells = ((model, metric, item) for model in "ab" for metric in range(metrics) for item in range(3))
    rows = (f"{model},q{item},check{metric},{random.randrange(2)}" for model, metric, item in cells)
    path.write_text("\n".join(["model,item_id,metric,score", *rows]))
    return path


def wide_table(path: Path, models: int, items: int) -> Path:
    """A column for each model."""
    rng = np.random.default_rng(SEED)
    with path.open("wb") as out:
        out.write(",".join(["item_id", *(f"llama-{model}b" for model in range(models))]).encode() + b"\n")
        cells = np.full(2 * models, ord(","), dtype=np.uint8)
        for item in range(items):
            cells[1::2] = rng.integers(ord("0"), ord("2"), models)
            out.write(b"q%d%s\n" % (item, cells.tobytes()))
    return path


def repeated_lines(path: Path, repeats: int) -> Path:
    rows = ({"model": "m", "item_id": "q", "repeat": repeat, "score": repeat % 2} for repeat in range(repeats))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def gzip_bomb(path: Path, megabytes: int) -> Path:
    """One row over and over. It packs to a few hundredths of its size, as a real table may."""
    block = gzip.compress(b"model-1,q1,1\n" * (1024**2 // 13), compresslevel=1)
    path.write_bytes(gzip.compress(b"model,item_id,score\n") + block * megabytes)
    return path


def study_table(path: Path, first: int, models: int, benchmarks: int, items: int) -> Path:
    """Every model on every benchmark. A benchmark's items are as hard in every such table."""
    difficulty = np.random.default_rng(SEED).normal(0, 1.8, (benchmarks, items))
    with path.open("w", encoding="utf-8") as out:
        out.write("model,benchmark,item_id,score\n")
        for model in range(first, first + models):
            rng = np.random.default_rng([SEED, model])
            passed = rng.random(difficulty.shape) < 1 / (1 + np.exp(difficulty - rng.normal(1, 0.3)))
            for benchmark, row in enumerate(passed.tolist()):
                run = f"model-{model:03d},benchmark-{benchmark:03d}"
                out.writelines(f"{run},q{item:05d},{passes:d}\n" for item, passes in enumerate(row))
    return path


def logged_runs(steps: range, benchmarks: int, items: int) -> Iterator[dict[str, object]]:
    """A training run's checkpoints, as the bodies that a loop would send."""
    difficulty = np.random.default_rng(SEED).normal(0, 1.8, (benchmarks, items))
    conditions = dict(pair.split("=") for pair in STATED) | {"harness": "training loop"}
    for step in steps:
        luck = np.random.default_rng([SEED, step]).random(difficulty.shape)
        for benchmark, row in enumerate((luck < 1 / (1 + np.exp(difficulty - step / (step + 20)))).tolist()):
            names = {"model": "trained", "benchmark": f"benchmark-{benchmark:03d}", "series": "training"}
            scores = {f"item-{item:05d}": passes for item, passes in enumerate(row)}
            yield {**names, "step": 1000 * step, "conditions": conditions, "scores": scores}


def aggregate_table(path: Path, models: int, benchmarks: int) -> Path:
    random = Random(SEED)
    rows = [
        f"model-{model:03d},benchmark-{benchmark:03d},{random.randrange(400, 900)},1000,{random.choice((0, 5))}"
        for benchmark in range(benchmarks)
        for model in range(models)
    ]
    path.write_text("\n".join(["model,benchmark,successes,n,shots", *rows]))
    return path


def lm_eval_output(folder: Path, size_bytes: int) -> list[Path]:
    """A results file and its samples, with five-shot prompts of about 3 kB and answers of about 1 kB."""
    source = next((CONTROLLED / "lm-eval" / "gpt2-gen-greedy").iterdir())
    results_file, samples_file = sorted(source.iterdir())
    row = json.loads(samples_file.read_text().splitlines()[0])
    random = Random(SEED)
    words = ["".join(random.choices("etaoinshrdlucmfw", k=random.randrange(2, 10))) for _word in range(5000)]
    examples = " ".join(random.choices(words, k=400))
    items = passes = 0
    with (folder / samples_file.name).open("w") as out:
        while out.tell() < size_bytes:
            question, answer = (" ".join(random.choices(words, k=length)) for length in (60, 150))
            row["arguments"]["gen_args_0"]["arg_0"] = f"{examples}\n\nQuestion: {question}\nAnswer:"
            row |= {"doc_id": items, "doc": {"question": question}, "doc_hash": random.randbytes(32).hex()}
            row |= {"resps": [[answer]], "exact_match": float(random.random() < 0.7)}
            out.write(json.dumps(row) + "\n")
            items, passes = items + 1, passes + row["exact_match"]
    results = json.loads(results_file.read_text())
    results["results"]["capitals_gen"] = {"exact_match,first-word": passes / items}
    results["n-samples"]["capitals_gen"] = {"original": items, "effective": items}
    results["configs"]["capitals_gen"]["filter_list"][1:] = []
    (folder / results_file.name).write_text(json.dumps(results))
    return [folder / results_file.name, folder / samples_file.name]


def inspect_log(path: Path, samples: int) -> Path:
    with zipfile.ZipFile(next((CONTROLLED / "inspect" / "large").iterdir())) as source:
        header = json.loads(source.read("header.json"))
        originals = [json.loads(source.read(name)) for name in source.namelist() if name.startswith("samples/")]
    ids = [f"q{number:05d}" for number in range(samples)]
    passes = 0
    with zipfile.ZipFile(path, "w", zipfile.ZIP_ZSTANDARD) as log:
        for number, item_id in enumerate(ids):
            sample = originals[number % len(originals)] | {"id": item_id, "epoch": 1}
            sample["metadata"] = {"passage": f"passage-{number // 5}"}
            passes += sample["scores"]["match"]["value"] == "C"
            log.writestr(f"samples/{item_id}_epoch_1.json", json.dumps(sample))
        header["eval"]["dataset"] |= {"samples": samples, "sample_ids": ids}
        header["eval"]["config"]["epochs"] = 1
        header["results"] |= {"total_samples": samples, "completed_samples": samples}
        header["results"]["scores"][0]["scored_samples"] = samples
        header["results"]["scores"][0]["metrics"]["accuracy"]["value"] = passes / samples
        log.writestr("header.json", json.dumps(header))
    return path


def vote_table(path: Path, votes: int, models: int, prompts: bool) -> Path:
    """A tenth are ties. With `prompts`, each has ten votes."""
    rng = np.random.default_rng(SEED)
    strengths, first = rng.normal(0, 0.7, models), rng.integers(models, size=votes)
    second = (first + rng.integers(1, models, size=votes)) % models
    won = rng.random(votes) < 1 / (1 + np.exp(strengths[second] - strengths[first]))
    winners = np.where(rng.random(votes) < 0.1, "tie", np.where(won, "model_a", "model_b"))
    with path.open("w", encoding="utf-8") as out:
        out.write("model_a,model_b,winner" + ",item_id" * prompts + "\n")
        for place, (a, b, winner) in enumerate(zip(first.tolist(), second.tolist(), winners.tolist(), strict=True)):
            out.write(f"model-{a:03d},model-{b:03d},{winner}" + f",p{place // 10}" * prompts + "\n")
    return path


# Any other input is a CSV file.
SUFFIXES: dict[Callable[..., Path], str] = {repeated_lines: ".jsonl", gzip_bomb: ".csv.gz"}

"""Damaged files give a run, a notice or a refusal, and never another exception."""

import json
import random

import pytest

from app.domain.errors import TooLarge
from tests.importers.harness_logs import (
    GENERATION,
    GROUP,
    inspect_log,
    inspect_members,
    results_file,
    results_of,
    zipped,
    zipped_in_frames,
)
from tests.reading import read

ROUNDS = 60
ODD_VALUES = [None, "", "x", -1, 0, 0.5, 1e308, 10**400, float("nan"), True, [], [None], {}, {"a": {}}, "\ud800\0"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mutated(document, chance):
    document = json.loads(json.dumps(document))
    for holder, key in chance.sample(list(places(document)), 3):
        if isinstance(holder, dict) and chance.random() < 0.3:
            del holder[key]
        else:
            holder[key] = chance.choice(ODD_VALUES)
    return document


def scrambled(content, chance):
    if chance.random() < 0.4:
        return content[: chance.randrange(len(content))]
    damaged = bytearray(content)
    for _byte in range(3):
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
    return bytes(damaged)


def is_answered(*paths):
    try:
        prepared = read(*paths)
    except TooLarge:
        return True
    return all(data.run.model_dump_json() for data in prepared.runs) and bool(
        prepared.runs or prepared.notices or prepared.questions
    )


@pytest.mark.parametrize("folder", [GROUP, GENERATION])
def test_lm_eval_with_odd_values(tmp_path, folder):
    chance, samples = random.Random(1), sorted(folder.glob("samples_*"))[0]
    rows = [json.loads(line) for line in samples.read_text().splitlines()[:3]]
    for _round in range(ROUNDS):
        (tmp_path / results_file(folder).name).write_text(json.dumps(mutated(results_of(folder), chance)))
        (tmp_path / samples.name).write_text("\n".join(map(json.dumps, mutated(rows, chance))))
        assert is_answered(tmp_path)


def test_inspect_with_odd_values(tmp_path):
    chance = random.Random(2)
    reported = [{"name": "match", "reducer": each, "metrics": {"accuracy": {"value": 1}}} for each in ("mean", "max")]
    log = inspect_log([[{"match": "C"}, {"match": "I"}]] * 2, reported)
    del log["eval"]["dataset"]["sample_ids"]
    for _round in range(2 * ROUNDS):
        (tmp_path / "log.json").write_text(json.dumps(mutated(log, chance)))
        assert is_answered(tmp_path)


def test_files_with_damaged_bytes(tmp_path):
    chance = random.Random(3)
    members = {
        name: each for name, each in inspect_members().items() if "start" in name or "head" in name or "q000" in name
    }
    sources = [
        *sorted(GENERATION.iterdir()),
        zipped(tmp_path / "deflate.eval", members),
        zipped_in_frames(tmp_path / "frames.eval", members, 2000),
        zipped(tmp_path / "folder.zip", {"results.json": results_file(GROUP).read_bytes()}),
    ]
    (tmp_path / "damaged").mkdir()
    for source in sources:
        path = tmp_path / "damaged" / source.name
        for _round in range(ROUNDS):
            path.write_bytes(scrambled(source.read_bytes(), chance))
            assert is_answered(path)

"""Real lm-eval and Inspect output, and copies of it with one thing changed."""

import json
import shutil
import zipfile
import zlib

from app.domain.texts import zstd
from app.importers import zips
from app.importers.files import InputFile
from tests.reading import read
from tests.sample_files import CONTROLLED

GROUP = CONTROLLED / "lm-eval/distilgpt2-0shot/distilbert__distilgpt2"
GENERATION = CONTROLLED / "lm-eval/gpt2-gen-greedy/openai-community__gpt2"
INSPECT_LOG = next((CONTROLLED / "inspect/large").glob("*.eval"))


def copied(folder, target):
    shutil.copytree(folder, target / "run", copy_function=shutil.copyfile)
    (target / "run").chmod(0o755)
    return target / "run"


def results_file(folder):
    return next(folder.glob("results_*.json"))


def results_of(folder):
    return json.loads(results_file(folder).read_text())


def written(folder, name, document):
    (folder / name).write_text(json.dumps(document))
    return folder / name


def only_run(*paths, **options):
    (data,) = read(*paths, **options).runs
    return data


def codes(run):
    return {notice.code for notice in run.notices + [each for metric in run.metrics for each in metric.notices]}


def differing(one, other):
    first, second = one.conditions_of(one.headline), other.conditions_of(other.headline)
    return sorted(key for key in first.keys() & second.keys() if first[key] != second[key])


def inspect_members():
    with zips.open_zip(InputFile("log", INSPECT_LOG)) as archive:
        return {member.filename: zips.member_bytes(archive, member) for member in archive.infolist()}


def inspect_log(scores, reported=None):
    """A JSON log with the real log's settings, and these scores: one list of epochs for each item."""
    with zips.open_zip(InputFile("log", INSPECT_LOG)) as archive:
        log = json.loads(zips.member_bytes(archive, archive.getinfo("header.json")))
    log["eval"]["config"]["epochs"] = len(scores[0])
    log["results"] = {"scores": reported} if reported else None
    log["samples"] = [
        {
            "id": item,
            "epoch": epoch,
            "input": f"Question {item}",
            "target": "A",
            "scores": {name: {"value": each} for name, each in value.items()},
        }
        for item, epochs in enumerate(scores, start=1)
        for epoch, value in enumerate(epochs, start=1)
    ]
    return log


def zipped(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return path


def zipped_in_frames(path, members, frame_bytes):
    """Zstandard members of several frames, as Inspect writes its largest."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            frames = (zstd.compress(content[at : at + frame_bytes]) for at in range(0, len(content), frame_bytes))
            archive.writestr(name, b"".join(frames))
            member = archive.getinfo(name)
            member.compress_type, member.file_size = zips.ZIP_ZSTANDARD, len(content)
            member.CRC = zlib.crc32(content)
    return path

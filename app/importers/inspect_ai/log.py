"""An Inspect log in either container: its header, and its samples one at a time."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile, ZipInfo

from ...domain import limits
from ...domain.errors import InputError, TooLarge
from ...domain.language import _
from .. import zips
from ..collector import check_repeat_count
from ..files import InputFile

_SAMPLE_MEMBER = re.compile(r"samples/(.*)_epoch_(\d{1,12})\.json", re.DOTALL)


@dataclass(frozen=True)
class Log:
    header: dict[str, Any]
    # An item's epochs come together and in order.
    samples: Iterator[dict[str, Any]]
    # Each item's score over its epochs. It repeats every explanation, so it is read only when needed.
    reductions: Callable[[], list[Any]]


@contextmanager
def open_log(file: InputFile) -> Iterator[Log]:
    if not zips.is_zip(file):
        yield _json_log(file.document())
        return
    try:
        archive = zips.open_zip(file)
    except zips.ZIP_FAULTS as error:
        raise InputError(_("The log is damaged or cut short. Copy it again once the run has ended.")) from error
    with archive:
        yield _eval_log(file, archive)


def _json_log(document: dict[str, Any]) -> Log:
    latest = {(str(sample["id"]), sample.get("epoch", 1)): sample for sample in document.get("samples") or []}
    reductions = document.get("reductions") or (document.get("results") or {}).get("sample_reductions") or []
    return Log(document, (latest[key] for key in sorted(latest)), lambda: reductions)


def _eval_log(file: InputFile, archive: ZipFile) -> Log:
    # Where a name repeats, the last one wins.
    members = {member.filename: member for member in archive.infolist()}
    samples = sorted((match[1], int(match[2]), name) for name in members if (match := _SAMPLE_MEMBER.fullmatch(name)))
    check_repeat_count(max((epoch for _id, epoch, _name in samples), default=0))
    declared = sum(member.file_size for member in members.values())
    zips.check_unpacked_size(file, declared)
    zips.check_expansion(file, file.size, declared)

    def read(name: str) -> Any:
        return _member_value(file, archive, members[name])

    # A run that is still going, or was killed, has only its opening record.
    header = read(zips.INSPECT_HEADER) if zips.INSPECT_HEADER in members else read(zips.INSPECT_START)
    return Log(
        {"status": "started"} | header,
        (read(name) for _id, _epoch, name in samples),
        lambda: read("reductions.json") if "reductions.json" in members else [],
    )


def _member_value(file: InputFile, archive: ZipFile, member: ZipInfo) -> Any:
    if member.file_size > limits.JSON_DOCUMENT_BYTES:
        message = _(
            "In {file}, {member} is larger than the {limit:,} MB that one JSON document can have.",
            file=file.name,
            member=member.filename,
            limit=limits.JSON_DOCUMENT_BYTES // limits.MEGABYTE,
        )
        raise TooLarge(message)
    zips.check_expansion(file, member.compress_size, member.file_size)
    try:
        return json.loads(zips.member_bytes(archive, member))
    except zips.ZIP_FAULTS as error:
        message = _("Its part {member} is damaged. Copy the log again.", member=member.filename[: limits.NAME_LENGTH])
        raise InputError(message) from error

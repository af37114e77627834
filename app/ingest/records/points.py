"""Which point of which series a run is: as people stated it, as its table says, or as its names show."""

from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from ...domain import limits
from ...domain.readings import RunReading
from ...domain.series import (
    DATE,
    NO_SERIES,
    SERIES,
    STEP,
    Checkpoint,
    Step,
    checkpoint_in,
    date_in,
    parse_date,
    step_in,
)
from ...domain.statements import RunRecord, Statements, Via

UNNAMED_SERIES = "checkpoints"


class Point(NamedTuple):
    series: str | None
    step: Step | None
    date: datetime | None

    def is_elsewhere_than(self, other: "Point") -> bool:
        """Equal scores on two nights, or at two steps, are two results."""
        return any(None not in both and both[0] != both[1] for both in zip(self[1:], other[1:], strict=True))


def given_point(reading: RunReading, said: Statements) -> Point:
    """Without what names show. A statement may also clear what the file gives."""
    values = {}
    for key in Point._fields:
        in_file, stated = getattr(reading, key), said.on(key)
        values[key] = stated.value if stated and (stated.overrules or in_file is None) else in_file
    date = values[DATE]
    return Point(values[SERIES], values[STEP], parse_date(date) if isinstance(date, str) else date)  # type: ignore[arg-type]


def uploaded_point(record: RunRecord) -> Point:
    """As its files and options gave it, before any correction."""
    return given_point(record.reading, Statements(each for each in record.statements if each.via is not Via.EDIT))


def recorded_point(record: RunRecord) -> Point:
    """Release 1.0 kept a table's step and date as notes, which tell its equal rows apart."""
    point = uploaded_point(record)
    if record.reading.importer is not None or point != (None, None, None):
        return point
    notes = {header.casefold(): text for header, text in record.reading.recorded.items()}
    return Point(None, step_in(notes.get(STEP, "")), date_in(notes.get(DATE, "")))


def effective_point(model: str, reading: RunReading, said: Statements) -> Point:
    series, step, date = given_point(reading, said)
    is_cleared = said.on(SERIES) is not None and series is None
    if is_cleared or (series or "").lower() == NO_SERIES:
        return Point(None, None, date)
    # A run of release 1.0 stays where it is, until it is read again or given a series.
    may_infer = reading.importer is not None or series is not None or step is not None
    own, in_file = (checkpoint_in(name or "") if may_infer else None for name in (model, reading.model))
    if (named := own or in_file) and step is None and said.on(STEP) is None:
        step = named.step
    if series is None and (step is not None or date is not None):
        # A name that came with the upload stands for the whole series. One checkpoint's new name does not.
        is_named_anew = (stated := said.on("model")) is not None and stated.via in (Via.OPTION, Via.FOLDER)
        series = _series_of(named, reading) if named and (own or not is_named_anew) else model
    return Point(series, step, date)


def step_in_path(reading: RunReading, model: str | None) -> Step | None:
    """For a model that has one name in all of its checkpoints' folders."""
    if not reading.files or any(checkpoint_in(name or "") for name in (model, reading.model)):
        return None
    found = checkpoint_in(reading.files[0].name, is_path=True)
    return found.step if found else None


def _series_of(named: Checkpoint, reading: RunReading) -> str:
    """A model that is called only `checkpoint-500` takes its series from its file's name for it, or from its path."""
    in_file = checkpoint_in(reading.model or "")
    path = reading.files[0].name if reading.files else ""
    in_path = checkpoint_in(path)
    place = Checkpoint(0, in_path.before, "").series if in_path else PurePosixPath(path).stem
    return (named.series or (in_file and in_file.series) or place or UNNAMED_SERIES)[: limits.NAME_LENGTH]

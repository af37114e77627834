"""Which importer reads which file."""

from collections.abc import Sequence

from ..domain.language import _
from .files import InputFile
from .inspect_ai import INSPECT
from .lm_eval import LM_EVAL
from .reading import Format, Reading

# The first format that recognises a file reads it. Tables come last, as they take whatever has rows.
FORMATS: list[Format] = [
    INSPECT,
    LM_EVAL,
]


def read_files(files: Sequence[InputFile], reading: Reading) -> None:
    claimed: dict[Format, list[InputFile]] = {}
    for file in files:
        reader = next((each for each in FORMATS if each.recognises(file)), None)
        if reader is None:
            reading.skip(file, _("It is not a results file or a table of a known format."))
        else:
            claimed.setdefault(reader, []).append(file)
    for reader, its_files in claimed.items():
        reader.read(its_files, reading)

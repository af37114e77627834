"""Which importer reads which file."""

from collections.abc import Sequence

import numpy as np

from ..domain import limits
from ..domain.errors import InputError
from ..domain.items import ItemScores
from ..domain.language import _
from ..domain.notices import Notice
from ..domain.notices.importing import SCORE_TOO_LARGE
from .bfcl import BFCL
from .deepeval import DEEPEVAL
from .evalplus import EVALPLUS
from .evalscope import EVALSCOPE
from .every_eval_ever import EVERY_EVAL_EVER
from .exported import restored
from .files import InputFile
from .helm import HELM
from .inspect_ai import INSPECT
from .lighteval import LIGHTEVAL
from .livecodebench import LIVECODEBENCH
from .lm_eval import LM_EVAL
from .mt_bench import MT_BENCH
from .mteb import MTEB
from .opencompass import OPENCOMPASS
from .pairwise import ALPACA_EVAL, ARENA_HARD, MT_BENCH_PAIRWISE
from .parsed import ParsedRun
from .promptfoo import PROMPTFOO
from .reading import Format, Reading
from .swe_bench import SWE_BENCH
from .tables.importer import TABLES
from .tau_bench import TAU_BENCH
from .terminal_bench import TERMINAL_BENCH

# The first format that recognises a file reads it. Tables come last, as they take whatever has rows.
FORMATS: list[Format] = [
    INSPECT,
    LM_EVAL,
    HELM,
    LIGHTEVAL,
    PROMPTFOO,
    EVERY_EVAL_EVER,
    EVALSCOPE,
    EVALPLUS,
    SWE_BENCH,
    OPENCOMPASS,
    DEEPEVAL,
    TERMINAL_BENCH,
    TAU_BENCH,
    MT_BENCH,
    MT_BENCH_PAIRWISE,
    ALPACA_EVAL,
    ARENA_HARD,
    BFCL,
    MTEB,
    LIVECODEBENCH,
    TABLES,
]


def read_files(files: Sequence[InputFile], reading: Reading) -> None:
    claimed: dict[Format, list[InputFile]] = {}
    for file in files:
        if file.size < 1024 and file.head.startswith(b"version https://git-lfs"):
            reading.skip(file, _("It is a Git LFS pointer, not the file itself. Fetch that with git lfs pull."))
            continue
        with reading.guarded(file):
            reader = next((each for each in FORMATS if each.recognises(file)), None)
            if reader is None:
                raise InputError(_why_unknown(file))
            claimed.setdefault(reader, []).append(file)
    for reader, its_files in claimed.items():
        before = len(reading.runs)
        reader.read(its_files, reading)
        reading.runs[before:] = restored(reading.runs[before:])
        for run in reading.runs[before:]:
            run.importer = reader.name
            reading.notices += _without_huge_scores(run)


def _without_huge_scores(run: ParsedRun) -> list[Notice]:
    """One diverged perplexity must not cost the rest of its file."""
    huge = []
    for metric in run.metrics:
        if metric.reported and abs(metric.reported.value) > limits.LARGEST_SCORE:
            metric.reported = None
            huge.append(metric.name)
        if metric.scores is not None and (outside := np.abs(metric.scores.values) > limits.LARGEST_SCORE).any():
            metric.scores = ItemScores(np.where(outside, np.nan, metric.scores.values), metric.scores.attempts)
            huge.append(metric.name)
    names = {"model": run.model or "?", "benchmark": run.benchmark or "?"}
    return [SCORE_TOO_LARGE(file=run.files[0].name, metric=name, **names) for name in dict.fromkeys(huge)]


def _why_unknown(file: InputFile) -> str:
    """JSON that was broken by hand cannot be recognised, but its fault can be named."""
    if file.path.suffix.lower() in (".json", ".jsonl"):
        try:
            file.document()
        except InputError as error:
            return str(error)
    return _("It is not a results file or a table of a known format.")

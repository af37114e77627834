"""`python -m evalmargin report BASE NEW`: the gate, for a CI runner that has only the client."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Sequence
from typing import Literal

from . import Client, EvalmarginError, InvalidInput, Upload
from ._display import printable

USAGE_ERROR = 2
# A CI job can wait for a large report.
ANSWER_SECONDS = 3600
_SIDE = "a model's name, upload:ID, baseline:NAME, series:NAME@STEP, or a result file or folder"
_REPEATED = {
    "margin": "fail unless NEW is shown to lose less than this: 0.01, 1%% or BENCHMARK=1%%",
    "benchmark": "only this one",
    "metric": "BENCHMARK=METRIC, in place of its headline metric",
    "condition": "KEY=VALUE: only runs measured this way",
    "vary": "a condition changed on purpose",
    "waive": "accept a difference in this condition",
}
_SINGLE = {
    "suite": "only this suite's benchmarks",
    "level": "the confidence level; by default, 0.95",
    "method": "'normal' gives mean ± z·SE, as papers do",
    "scope": "'these_items' counts only the noise of repeats",
    "errors": "'fail' counts errored attempts as failures",
    "reason": "why the waived differences do not matter",
}
_EXPORTS: dict[str, Literal["md", "csv", "tex"]] = {"markdown": "md", "csv": "csv", "latex": "tex"}


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--server", metavar="URL", help="by default, EVALMARGIN_SERVER")
    shared.add_argument("--token", help="by default, EVALMARGIN_TOKEN")
    shared.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="state what the files do not")
    tagged = argparse.ArgumentParser(add_help=False, parents=[shared])
    tagged.add_argument("--tag", action="append", metavar="KEY:VALUE", help="only runs with this tag")
    parser = argparse.ArgumentParser(prog="python -m evalmargin", description="Use an evalmargin server.")
    commands = parser.add_subparsers(required=True, dest="command")

    report = commands.add_parser("report", parents=[tagged], help="did NEW get worse than BASE on any benchmark?")
    report.add_argument("base", help=_SIDE)
    report.add_argument("new", help="the side in question, written the same way")
    report.add_argument("--fail-on", choices=["regression"], help="exit 1 if worse, 3 if invalid, 4 if unverified")
    report.add_argument("--promote", action="store_true", help="if the gate passes, move the baseline BASE to NEW")
    report.add_argument("--allow-unverified", action="store_true", help="accept a provisional verdict")
    report.add_argument("--corrected", action="store_true", help="correct judges' scores by people's grades")
    for name, words in _REPEATED.items():
        report.add_argument(f"--{name}", action="append", help=words)
    for name, words in _SINGLE.items():
        report.add_argument(f"--{name}", help=words)
    report.add_argument("--format", choices=["table", "json", *_EXPORTS], default="table")
    for name in ("json", "markdown"):
        report.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=f"as --format {name}")

    commands.add_parser("import", parents=[shared], help="store result files").add_argument("path", nargs="+")
    baseline = commands.add_parser("baseline", parents=[tagged], help="set or move a baseline")
    baseline.add_argument("name")
    baseline.add_argument("side", help=_SIDE)
    return parser


def _stored(client: Client, side: str, answers: Sequence[str]) -> str | Upload:
    # Unlike Path.exists, this takes a name that is too long for a path.
    upload = client.upload(side, set=answers) if os.path.exists(side) else None  # noqa: PTH110
    if upload is None:
        return side
    _note(*(f"{notice.code}: {notice.message}" for notice in upload.notices))
    return upload


def _report(client: Client, given: argparse.Namespace) -> int:
    if given.promote and not given.base.startswith("baseline:"):
        raise InvalidInput("--promote moves a baseline, so BASE must be baseline:NAME.")
    options = {name: getattr(given, name) for name in (*_REPEATED, *_SINGLE, "allow_unverified", "corrected")}
    base, new = (_stored(client, side, given.set) for side in (given.base, given.new))
    report = client.report(base, new, tags=given.tag, **options)
    if given.format in _EXPORTS:
        sys.stdout.buffer.write(client.export(report, _EXPORTS[given.format]).encode())
    else:
        print(json.dumps(report.json, indent=2) if given.format == "json" else report)
    if given.promote and (moved := client.promote(report)):
        _note(f"The baseline {moved.name} is now {moved.label}.")
    if given.fail_on or given.margin or given.promote:
        return report.gate.exit_code
    if not report.gate:
        _note("This command exits with the gate's code only with --fail-on regression.")
    return 0


def _note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    given = _parser().parse_args(arguments)
    try:
        with Client(given.server, given.token, timeout=ANSWER_SECONDS) as client:
            if given.command == "report":
                return _report(client, given)
            if given.command == "import":
                print(client.upload(*given.path, set=given.set))
            else:
                moved = client.set_baseline(given.name, _stored(client, given.side, given.set), tags=given.tag)
                print(printable(f"The baseline {moved.name} is now {moved.label}."))
    except EvalmarginError as error:
        _note(*f"evalmargin: {error}".splitlines())
        return USAGE_ERROR
    return 0


if __name__ == "__main__":
    # A pipe on Windows cannot encode a minus sign, and the crash would exit with the code of a regression.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(main())

"""`report` and `baseline`."""

from typing import Annotated

from typer import Argument, Exit, Option

from .options import (
    AllowUnverified,
    Answers,
    Corrected,
    Errors,
    Format,
    Gate,
    Json,
    Level,
    Markdown,
    Method,
    OutputFormat,
    Reason,
    Scope,
    Server,
    Tags,
    Token,
    Vary,
    Waive,
    chosen_format,
)

Side = Annotated[
    str, Argument(help="A model's name, upload:ID, baseline:NAME, series:NAME@STEP, or a result file or folder.")
]


def report(
    base: Side,
    new: Side,
    fail_on: Gate = None,
    margin: Annotated[
        list[str] | None,
        Option(metavar="M", help="Exit 1 unless NEW is shown to lose less than this: 0.01, 1% or BENCHMARK=1%."),
    ] = None,
    promote: Annotated[bool, Option("--promote", help="If the gate passes, move the baseline BASE to NEW.")] = False,
    allow_unverified: AllowUnverified = False,
    benchmark: Annotated[list[str] | None, Option(help="Only this one. May repeat.")] = None,
    suite: Annotated[str | None, Option(help="Only this suite's benchmarks.")] = None,
    metric: Annotated[list[str] | None, Option(metavar="[BENCHMARK=]METRIC", help="Not its headline metric.")] = None,
    condition: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Only runs measured this way.")] = None,
    tags: Tags = None,
    answers: Answers = None,
    level: Level = None,
    method: Method = None,
    scope: Scope = None,
    errors: Errors = None,
    corrected: Corrected = False,
    vary: Vary = None,
    waive: Waive = None,
    reason: Reason = None,
    output: Format = OutputFormat.TABLE,
    json: Json = False,
    markdown: Markdown = False,
    server: Server = None,
    token: Token = None,
) -> None:
    """Did NEW get worse than BASE on any benchmark? Files are stored only with --server or --promote."""
    from ..domain.errors import InputError
    from ..domain.language import _
    from ..views.report import ReportQuery
    from ..views.report.sides import BASELINE
    from .report_sides import Place
    from .terminal import print_notes
    from .views import print_view, query_of

    if promote and not base.startswith(BASELINE):
        raise InputError(_("--promote moves a baseline, so BASE must be baseline:NAME."))
    analysis = {
        "level": level,
        "method": method,
        "scope": scope,
        "errors": errors,
        "corrected": corrected,
        "waive": waive,
        "reason": reason,
        "vary": vary,
    }
    chosen = {
        "benchmark": benchmark,
        "suite": suite,
        "metric": metric,
        "condition": condition,
        "tag": tags,
        "margin": margin,
    }
    query = query_of(ReportQuery, base="base", new="new", allow_unverified=allow_unverified, **analysis, **chosen)
    place = Place(server, token, answers or [])
    view = place.report(base, new, query) if server or promote else place.report_unstored(base, new, query)
    print_view(view, chosen_format(output, json, markdown))
    if promote and view.gate.passed:
        checked = [row.new_run for row in view.rows if row.new_run]
        moved = place.pin(base.removeprefix(BASELINE), view.query.new, query.tag, checked)
        print_notes([_("The baseline {name} is now {model}.", name=moved.name, model=moved.label)])
    if fail_on or margin or promote:
        raise Exit(view.gate.exit_code)
    if not view.gate.passed:
        print_notes([_("This command exits with the gate's code only with --fail-on regression.")])


def baseline(
    name: Annotated[str, Argument(help="Such as production.")],
    side: Side,
    tags: Tags = None,
    answers: Answers = None,
    server: Server = None,
    token: Token = None,
) -> None:
    """Set or move a baseline, to the side's present runs."""
    from ..domain.language import _
    from .report_sides import Place

    place = Place(server, token, answers or [])
    moved = place.pin(name.removeprefix("baseline:"), place.stored(side), tags or [])
    print(_("The baseline {name} is now {model}.", name=moved.name, model=moved.label))

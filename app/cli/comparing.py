"""`compare`, and the gate that a pipeline can fail on."""

from pathlib import Path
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
    Metric,
    OutputFormat,
    Reason,
    Scope,
    Server,
    Token,
    Vary,
    Waive,
    chosen_format,
)


def compare(
    base: Annotated[str, Argument(help="A run id, or a result file or folder.")],
    new: Annotated[str, Argument(help="A run id, or a result file or folder.")],
    metric: Metric = None,
    benchmark: Annotated[str | None, Option(help="Which one, where the files hold several.")] = None,
    base_model: Annotated[str | None, Option(help="Which one, where BASE holds several.")] = None,
    new_model: Annotated[str | None, Option(help="Which one, where NEW holds several.")] = None,
    answers: Answers = None,
    level: Level = None,
    method: Method = None,
    scope: Scope = None,
    errors: Errors = None,
    corrected: Corrected = False,
    vary: Vary = None,
    waive: Waive = None,
    reason: Reason = None,
    fail_on: Gate = None,
    margin: Annotated[
        float | None, Option(help="Exit 1 unless NEW is shown to lose less than this: 0.01 is one point.")
    ] = None,
    allow_unverified: AllowUnverified = False,
    output: Format = OutputFormat.TABLE,
    json: Json = False,
    markdown: Markdown = False,
    server: Server = None,
    token: Token = None,
) -> None:
    """Compare two runs. Files need no server, and nothing is stored."""
    from ..analysis.gate import exit_code
    from ..views.comparison import CompareQuery, Comparison
    from .file_comparison import Side, compare_files
    from .views import fetch_view, print_view, query_of

    analysis = {
        "level": level,
        "method": method,
        "scope": scope,
        "errors": errors,
        "corrected": corrected,
        "waive": waive,
        "reason": reason,
    }
    query = query_of(CompareQuery, base="base", new="new", metric=metric, vary=vary, margin=margin, **analysis)
    if Path(base).exists() or Path(new).exists():
        view = compare_files(Side(base, base_model), Side(new, new_model), benchmark, answers or [], query)
    else:
        stored = fetch_view("comparison", query.model_copy(update={"base": base, "new": new}), server, token)
        assert isinstance(stored, Comparison)
        view = stored
    print_view(view, chosen_format(output, json, markdown))
    if fail_on or margin is not None:
        code = exit_code(view.status, view.verdict, view.margin_verdict, allow_unverified, view.errors_as_failures)
        raise Exit(int(code))

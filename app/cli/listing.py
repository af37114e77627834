"""`runs` and `leaderboard`."""

from typing import Annotated

from typer import Argument, Option

from .options import (
    Corrected,
    Errors,
    Format,
    Json,
    Level,
    Markdown,
    Method,
    Metric,
    OutputFormat,
    Reason,
    Scope,
    Server,
    Tags,
    Token,
    Waive,
    chosen_format,
)


def leaderboard(
    name: Annotated[str | None, Argument(metavar="[BENCHMARK]", help="May be left out if only one is stored.")] = None,
    benchmark: Annotated[str | None, Option(help="The same as the argument.")] = None,
    metric: Metric = None,
    level: Level = None,
    method: Method = None,
    scope: Scope = None,
    errors: Errors = None,
    corrected: Corrected = False,
    waive: Waive = None,
    reason: Reason = None,
    tags: Tags = None,
    unfold: Annotated[list[str] | None, Option(metavar="SERIES", help="Show all its points. Or 'all'.")] = None,
    output: Format = OutputFormat.TABLE,
    json: Json = False,
    markdown: Markdown = False,
    server: Server = None,
    token: Token = None,
) -> None:
    """Print a benchmark's leaderboard."""
    from ..views.leaderboard import LeaderboardQuery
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
    query = query_of(LeaderboardQuery, benchmark=name or benchmark, metric=metric, tag=tags, unfold=unfold, **analysis)
    print_view(fetch_view("leaderboard", query, server, token), chosen_format(output, json, markdown))


def runs(
    benchmark: Annotated[str | None, Option(help="Only this benchmark's.")] = None,
    model: Annotated[str | None, Option(help="Only this model's.")] = None,
    archived: Annotated[bool, Option("--archived", help="The archived runs instead.")] = False,
    tags: Tags = None,
    json: Json = False,
    server: Server = None,
    token: Token = None,
) -> None:
    """List stored runs with their ids, the newest first."""
    from pydantic import TypeAdapter

    from ..domain.language import _
    from ..domain.tags import TagFilter
    from ..store.runs import RunFilter, find_runs
    from ..views.runs.summaries import RunSummary, summarise
    from .local import local_database
    from .remote import remote
    from .views import print_runs

    if server:
        listed = remote(server, token).runs(benchmark=benchmark, model=model, tags=tags, archived=archived)
        found = [RunSummary.model_validate(run.json) for run in listed]
    else:
        with local_database() as database, database.read() as tx:
            stored = RunFilter(benchmark, model, archived=archived, tags=TagFilter.parse(tags or []))
            found = summarise(tx, find_runs(tx, stored)[::-1])
    if json:
        print(TypeAdapter(dict[str, list[RunSummary]]).dump_json({"runs": found}, indent=2).decode())
    else:
        print_runs(_("Runs") if found else _("No runs match. Add some with: evalmargin import PATH"), found)

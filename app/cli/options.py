"""Options and exit codes that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

USAGE_ERROR = 2


class OutputFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"
    LATEX = "latex"


class FailOn(StrEnum):
    REGRESSION = "regression"


Server = Annotated[
    str | None, Option(envvar="EVALMARGIN_SERVER", metavar="URL", help="Use this server, not the local database.")
]
Token = Annotated[str | None, Option(envvar="EVALMARGIN_TOKEN", help="An API token for the server.")]
Answers = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="State what the files do not, such as shots=5.")
]
Json = Annotated[bool, Option("--json", help="Print the API's JSON.")]
Markdown = Annotated[bool, Option("--markdown", help="Print Markdown, for a pull request.")]
Format = Annotated[OutputFormat, Option("--format", help="What to print.")]
Metric = Annotated[str | None, Option(help="By default, the headline metric.")]
Level = Annotated[float | None, Option(help="The confidence level. By default, 0.95.")]
Method = Annotated[str | None, Option(help="'normal' gives mean ± z·SE, as papers do.")]
Scope = Annotated[str | None, Option(help="'these_items' counts only the noise of repeats.")]
Errors = Annotated[str | None, Option(help="'fail' counts errored attempts as failures.")]
Corrected = Annotated[bool, Option("--corrected", help="Correct judges' scores by human grades.")]
Waive = Annotated[list[str] | None, Option(metavar="KEY", help="Accept a difference in this condition.")]
Vary = Annotated[list[str] | None, Option(metavar="KEY", help="A condition changed on purpose.")]
Tags = Annotated[list[str] | None, Option("--tag", metavar="KEY:VALUE", help="Only runs with this tag.")]
Gate = Annotated[FailOn | None, Option(help="Exit 1 if worse, 3 if invalid, 4 if unverified.")]
AllowUnverified = Annotated[bool, Option("--allow-unverified", help="Accept a provisional verdict.")]
Reason = Annotated[str | None, Option(help="Why the waived differences do not matter.")]


def chosen_format(file_format: OutputFormat, json: bool, markdown: bool) -> OutputFormat:
    return OutputFormat.JSON if json else OutputFormat.MARKDOWN if markdown else file_format

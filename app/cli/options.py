"""Options and exit codes that several commands share."""

from enum import StrEnum
from typing import Annotated

from typer import Option

WORSE = 1
USAGE_ERROR = 2
INVALID = 3
UNVERIFIED = 4


class OutputFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"
    LATEX = "latex"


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
Errors = Annotated[str | None, Option(help="'fail' counts errored attempts as failures.")]
Waive = Annotated[list[str] | None, Option(metavar="KEY", help="Accept a difference in this condition.")]
Reason = Annotated[str | None, Option(help="Why the waived differences do not matter.")]


def chosen_format(file_format: OutputFormat, json: bool, markdown: bool) -> OutputFormat:
    return OutputFormat.JSON if json else OutputFormat.MARKDOWN if markdown else file_format

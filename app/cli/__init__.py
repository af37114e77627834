"""The `evalmargin` command.

Each command imports what it needs when it runs, not at the top of its module, so that `--help` answers at once.
"""

import gc
import os
import sys

import typer

from ..domain.errors import UserError
from .backups import backup, restore
from .comparing import compare
from .importing import import_
from .listing import leaderboard, runs
from .options import USAGE_ERROR
from .reporting import baseline, report
from .serving import demo, serve
from .users import users
from .verify import verify

GC_ALLOCATIONS = 50_000

commands = typer.Typer(
    help="Review model eval results, with honest intervals and measurement conditions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
commands.command()(serve)
commands.command()(demo)
commands.command("import")(import_)
commands.command()(runs)
commands.command()(leaderboard)
commands.command()(report)
commands.command()(baseline)
commands.command()(compare)
commands.command()(verify)
commands.command()(backup)
commands.command()(restore)
commands.add_typer(users, name="user")


def main() -> None:
    # The matrices are small: further threads would only spin, and take cores from other requests.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and large uploads make many objects and few cycles, so Python's default collects far too often.
    gc.set_threshold(GC_ALLOCATIONS)
    try:
        commands()
    except Exception as error:
        from evalmargin import EvalmarginError

        from .terminal import print_error

        if not isinstance(error, UserError | EvalmarginError | OSError):
            raise
        print_error(str(error))
        sys.exit(USAGE_ERROR)

"""`user`: accounts in the local database. A running server sees each change at once."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option, Typer, prompt

users = Typer(help="Manage accounts and API tokens.", no_args_is_help=True, rich_markup_mode=None)

RoleName = Literal["viewer", "editor", "admin"]
Name = Annotated[str, Argument(metavar="NAME", help="The account's name.")]
FromStdin = Annotated[bool, Option("--password-stdin", help="Read the password from the first line of standard input.")]


@users.command()
def add(
    name: Name,
    role: Annotated[RoleName, Option(help="Viewers read, editors also make changes, admins also manage accounts.")],
    password_stdin: FromStdin = False,
) -> None:
    """Make an account. Once one exists, the server needs a login."""
    from ..domain.accounts import Role, checked_name
    from ..domain.language import _
    from ..store.accounts import add_account
    from .local import local_database

    name = checked_name(name)
    hashed = _new_password_hash(password_stdin)
    with local_database() as database, database.write() as tx:
        add_account(tx, name, Role(role), password_hash=hashed)
    print(_("Added {name}, with the role {role}.", name=name, role=role))


@users.command("list")
def list_() -> None:
    """Print each account's name, role and way of signing in, separated by tabs."""
    from ..store.accounts import all_accounts
    from .local import local_database

    with local_database() as database, database.read() as tx:
        for account in all_accounts(tx):
            print(account.name, account.role, "oidc" if account.single_sign_on else "password", sep="\t")


@users.command("role")
def role_(name: Name, role: Annotated[RoleName, Argument(help="The new role.")]) -> None:
    """Change an account's role."""
    from ..domain.accounts import Role
    from ..domain.language import _
    from ..store.accounts import change_role, get_account
    from .local import local_database

    with local_database() as database, database.write() as tx:
        account = get_account(tx, name)
        change_role(tx, account, Role(role))
    print(_("{name} now has the role {role}.", name=account.name, role=role))


@users.command()
def password(name: Name, password_stdin: FromStdin = False) -> None:
    """Reset an account's password, end its sessions and lift a lock-out."""
    from ..domain.language import _
    from ..store.accounts import get_account
    from ..store.credentials import replace_password
    from .local import local_database

    hashed = _new_password_hash(password_stdin)
    with local_database() as database, database.write() as tx:
        account = get_account(tx, name)
        replace_password(tx, account, hashed)
    print(_("{name} has a new password.", name=account.name))


@users.command()
def remove(name: Name) -> None:
    """Remove an account, with its sessions and tokens."""
    from ..domain.language import _
    from ..store.accounts import get_account, remove_account
    from .local import local_database

    with local_database() as database, database.write() as tx:
        account = get_account(tx, name)
        remove_account(tx, account)
    print(_("Removed {name}.", name=account.name))


@users.command()
def token(name: Name, label: Annotated[str, Option(help="What the token is for.")] = "command line") -> None:
    """Print a new API token for an account. Revoke it on the account's page."""
    from ..store.accounts import get_account
    from ..store.credentials import add_token
    from .local import local_database

    with local_database() as database, database.write() as tx:
        made = add_token(tx, get_account(tx, name), label)
    print(made.secret)


def _new_password_hash(from_stdin: bool) -> str:
    from ..domain.language import _
    from ..domain.passwords import hash_password

    if from_stdin:
        return hash_password(sys.stdin.readline().rstrip("\r\n"))
    return hash_password(prompt(_("Password"), hide_input=True, confirmation_prompt=True, err=True))

"""Every route declares who may use it, with `dependencies=[ANYONE]`, `[VIEWERS]`, `[EDITORS]` or `[ADMINS]`."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request


def _rule(name: str) -> Callable[[Request], None]:
    def check(request: Request) -> None:
        request.state.access = name

    return check


ANYONE = Depends(_rule("anyone"))
VIEWERS = Depends(_rule("viewers"))
EDITORS = Depends(_rule("editors"))
ADMINS = Depends(_rule("admins"))


async def _author(request: Request) -> str | None:
    return None


# The account's name, for the record of who did something. None while there are no accounts.
Author = Annotated[str | None, Depends(_author)]


def can_edit(request: Request) -> bool:
    return True

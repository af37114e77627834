"""The account that sent a request."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from ...domain.accounts import Account
from ...domain.errors import NotFound
from ...domain.language import _
from ...store.accounts import get_account
from ...store.database import Transaction
from .access import visitor_of


@dataclass(frozen=True)
class Own:
    name: str
    # The session or token that came with the request.
    credential_id: str

    def account(self, tx: Transaction) -> Account:
        return get_account(tx, self.name)


async def _own(request: Request) -> Own:
    visitor = visitor_of(request)
    if not (visitor and visitor.name and visitor.credential_id):
        raise NotFound(_("This server has no accounts yet, and needs no login."))
    return Own(visitor.name, visitor.credential_id)


SignedIn = Annotated[Own, Depends(_own)]

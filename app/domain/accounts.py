"""Accounts, their roles, and the sessions and tokens that stand for them."""

import re
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel

from .errors import InputError
from .language import _
from .text import clean_name

NAME_LENGTH = 100
LABEL_LENGTH = 100
TOKENS_PER_ACCOUNT = 100
SESSIONS_PER_ACCOUNT = 50


class Role(StrEnum):
    """Each may do all that the one before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(needed)

    @property
    def label(self) -> str:
        return {Role.VIEWER: _("Viewer"), Role.EDITOR: _("Editor"), Role.ADMIN: _("Administrator")}[self]


class Account(BaseModel):
    name: str
    role: Role
    # It signs in through OpenID Connect: it has no password, and the settings decide its role.
    single_sign_on: bool
    created_at: datetime


class CredentialKind(StrEnum):
    SESSION = "session"
    TOKEN = "token"


class Credential(BaseModel):
    """A session or an API token, without its secret."""

    id: str
    # What a token is for, or the address that a session began from.
    label: str
    created_at: datetime
    expires_at: datetime | None


class NewCredential(Credential):
    secret: str


class Visitor(BaseModel):
    """Who sent a request. The single user of a server without accounts has no name."""

    name: str | None
    role: Role
    credential_id: str | None = None


def checked_name(typed: str) -> str:
    name = clean_name(typed)
    if len(name) > NAME_LENGTH or not re.fullmatch(r"\w[\w.@+-]*", name):
        message = _(
            "A name starts with a letter or digit, and has up to {limit} letters, digits and the signs . @ + - _",
            limit=NAME_LENGTH,
        )
        raise InputError(message, field="name")
    return name


def checked_label(typed: str) -> str:
    label = clean_name(typed)
    if not 0 < len(label) <= LABEL_LENGTH:
        raise InputError(
            _("Say what the token is for, in up to {limit} characters.", limit=LABEL_LENGTH), field="label"
        )
    return label

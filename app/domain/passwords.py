"""Passwords are kept as Argon2id hashes."""

import unicodedata
from threading import BoundedSemaphore

from pwdlib import PasswordHash

from .errors import InputError
from .language import _
from .text import storable

SHORTEST = 8
LONGEST = 1000

_HASHER = PasswordHash.recommended()
# A hash takes 64 MB while it runs, and anyone can ask for one by signing in.
_AT_ONCE = BoundedSemaphore(2)


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        message = _("A password has from {shortest} to {longest:,} characters.", shortest=SHORTEST, longest=LONGEST)
        raise InputError(message, field="password")
    with _AT_ONCE:
        return _HASHER.hash(_normal(password))


def is_password(password: str, hashed: str | None) -> bool:
    """Without a hash it takes as long, so that the time does not tell which accounts exist."""
    if len(password) > LONGEST:
        return False
    with _AT_ONCE:
        if hashed is None:
            _HASHER.hash(_normal(password))
            return False
        return _HASHER.verify(_normal(password), hashed)


def _normal(password: str) -> str:
    """Keyboards and terminals spell the same Korean or accented text in different ways."""
    return unicodedata.normalize("NFKC", storable(password))

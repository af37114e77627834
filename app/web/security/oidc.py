"""Sign in through an OpenID Connect provider: the code flow with PKCE, state and nonce."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin

from ...domain.accounts import NAME_LENGTH, Account, CredentialKind, Role, checked_name
from ...domain.errors import InputError, UserError
from ...domain.language import _
from ...domain.text import digest
from ...settings import Settings
from ...store.accounts import add_account, find_account, find_identity, set_role
from ...store.credentials import end_all
from ...store.database import Transaction

PROVIDER_SECONDS = 15
SUFFIX_LENGTH = 8
GOOGLE = ("https://accounts.google.com", "accounts.google.com")
GOOGLES_OWN = ("gmail.com", "googlemail.com")

logger = logging.getLogger(__name__)


class ProviderFailed(UserError):
    pass


@dataclass(frozen=True)
class Person:
    """What the provider says of someone. Only the issuer and subject identify them: the rest can be changed."""

    issuer: str
    subject: str
    verified_email: str | None
    user_name: str | None
    groups: frozenset[str]
    # Google's `hd`: the organisation that manages the account.
    hosted_domain: str | None

    @property
    def identity(self) -> str:
        return digest(self.issuer, self.subject)

    @property
    def domain(self) -> str:
        return (self.verified_email or "").lower().rpartition("@")[2]

    @property
    def is_of_its_domain(self) -> bool:
        """Anyone can make a personal Google account with a work address, and keep it after leaving."""
        if self.hosted_domain:
            return self.hosted_domain.lower() == self.domain
        return self.issuer not in GOOGLE or self.domain in GOOGLES_OWN

    @property
    def described(self) -> str:
        """For the log, with whatever keeps an entry from matching."""
        address = f"address {self.verified_email!r}" if self.verified_email else "no address that is marked as verified"
        doubt = "" if self.is_of_its_domain or not self.verified_email else f" but the hd claim {self.hosted_domain!r}"
        return f"subject {self.subject!r}, {address}{doubt}, groups {sorted(self.groups)!r}"

    def is_among(self, people: Sequence[str]) -> bool:
        exact = {"*", f"sub:{self.subject}", *(f"group:{group}" for group in self.groups)}
        email = (self.verified_email or "").lower()
        by_email = {email, *[f"@{self.domain}"] * self.is_of_its_domain} if "@" in email else set()
        return any(
            entry in exact or (not entry.startswith(("group:", "sub:")) and entry.lower() in by_email)
            for entry in people
        )


class _Client(OAuth2Mixin[Any], OpenIDMixin, BaseApp[Any]):
    """Authlib's Starlette client is asynchronous, and needs a signed session and so a key that processes share."""


class Provider:
    def __init__(self, settings: Settings) -> None:
        # Only a server that uses single sign-on loads this.
        from authlib.integrations.httpx_client import OAuth2Client

        secret = settings.oidc_client_secret
        self._client = _Client(
            FrameworkIntegration("oidc"),
            client_id=settings.oidc_client_id,
            client_secret=secret and secret.get_secret_value(),
            server_metadata_url=f"{(settings.oidc_issuer or '').rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": settings.oidc_scopes, "code_challenge_method": "S256", "timeout": PROVIDER_SECONDS},
        )
        self._client.client_cls = OAuth2Client
        self._callback = f"{settings.public_url}/login/oidc/callback"

    def begin(self) -> tuple[str, dict[str, str]]:
        """Where to send the browser, and the `state`, `nonce` and `code_verifier` that it must bring back."""
        with _reported():
            begun = self._client.create_authorization_url(self._callback)
            return begun.pop("url"), begun

    def finish(self, code: str, code_verifier: str, nonce: str) -> Person:
        with _reported():
            token = self._client.fetch_access_token(self._callback, code=code, code_verifier=code_verifier)
            signed = self._client.parse_id_token(token, nonce)
            if signed is None:
                raise ValueError("the provider sent no ID token")
            sources = [signed]
            # A provider may keep the profile out of the ID token (OpenID Connect Core, section 5.4).
            if self._client.server_metadata.get("userinfo_endpoint"):
                sources.append(self._client.userinfo(token={**token, "userinfo": signed}))
            return _person(sources)


def admit(tx: Transaction, person: Person, settings: Settings) -> Account | None:
    """Their account, with the role that the settings give them now. Someone whom they no longer name loses access."""
    listed = {Role.ADMIN: settings.oidc_admins, Role.EDITOR: settings.oidc_editors, Role.VIEWER: settings.oidc_viewers}
    role = next((role for role, people in listed.items() if person.is_among(people)), None)
    if role is None:
        logger.warning("Sign-in refused: no EVALMARGIN_OIDC_ role names this person: %s", person.described)
    account = find_identity(tx, person.identity)
    if account is None:
        return add_account(tx, _free_name(tx, person), role, identity=person.identity) if role else None
    if role is None:
        for kind in CredentialKind:
            end_all(tx, account, kind)
        return None
    set_role(tx, account, role)
    return account


def _free_name(tx: Transaction, person: Person) -> str:
    """A name that is taken gets a suffix: it never leads into the account that has it."""
    try:
        name = checked_name(person.verified_email or person.user_name or person.subject)
    except InputError:
        name = "user"
    if find_account(tx, name) is None:
        return name
    return f"{name[: NAME_LENGTH - SUFFIX_LENGTH - 1]}-{person.identity[:SUFFIX_LENGTH]}"


def _person(sources: Sequence[Mapping[str, Any]]) -> Person:
    """The first source is the ID token. An address counts only where the same source calls it verified."""
    emails = [str(each["email"]) for each in sources if each.get("email") and _is_verified(each)]
    names = [str(each["preferred_username"]) for each in sources if each.get("preferred_username")]
    listed = [each.get("groups") or [] for each in sources]
    groups = frozenset(str(group) for each in listed for group in ([each] if isinstance(each, str) else each))
    token, hosted = sources[0], sources[0].get("hd")
    email, name = next(iter(emails), None), next(iter(names), None)
    return Person(token["iss"], str(token["sub"]), email, name, groups, str(hosted) if hosted else None)


def _is_verified(claims: Mapping[str, Any]) -> bool:
    """Microsoft Entra has its own claim, which says that the domain's owner has verified the address."""
    return str(claims.get("email_verified", claims.get("xms_edov"))).lower() in ("true", "1")


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    # Another server's answer can fail in any layer: the network, JSON, keys or claims.
    except Exception as error:
        logger.warning("Single sign-on failed: %s: %s", type(error).__name__, error)
        raise ProviderFailed(_("Single sign-on failed. Try again. The server's log has the reason.")) from error

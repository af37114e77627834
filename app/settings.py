"""The `EVALMARGIN_*` settings, and where the bundled files are."""

import re
from importlib.metadata import version
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    HttpUrl,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

VERSION = version("evalmargin")
PREFIX = "EVALMARGIN_"


class BadSetting(OSError):
    """The environment cannot be used. The message names each setting at fault, and never repeats a secret."""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('evalmargin', appauthor=False) / 'evalmargin.db'}"


def _web_address(text: str) -> HttpUrl:
    try:
        url = HttpUrl(text)
    except ValidationError:
        raise ValueError("It must be a whole address, such as https://example.org/evals") from None
    if url.username or url.password or url.query or url.fragment:
        raise ValueError("It cannot hold a user name, a query or a fragment.")
    return url


def _public_url(text: str) -> str:
    """Spelled as a browser spells it, with no slash at the end."""
    url = _web_address(text)
    if not re.fullmatch(r"(/[\w.~-]+)*/*", url.path or "", re.ASCII):
        raise ValueError("Its path can hold only letters, digits and the signs . _ ~ -")
    return str(url).rstrip("/?#")


def _issuer(text: str) -> str:
    """Kept as it was typed, because issuers are compared letter by letter."""
    url = _web_address(text)
    if url.scheme != "https" and not is_loopback((url.host or "").strip("[]")):
        raise ValueError("It must start with https://")
    return text.strip()


def _proxy(entry: str) -> str:
    if entry != "*":
        ip_network(entry)
    return entry


def _people(entry: str) -> str:
    if not re.fullmatch(r"\*|(group|sub):.+|[^@\s*]*@[^@\s*]+", entry):
        raise ValueError(f"{entry!r} is none of NAME@DOMAIN, @DOMAIN, group:NAME, sub:ID and *")
    return entry


def _split(given: object) -> object:
    return [entry.strip() for entry in given.split(",") if entry.strip()] if isinstance(given, str) else given


Proxies = Annotated[tuple[Annotated[str, AfterValidator(_proxy)], ...], NoDecode, BeforeValidator(_split)]
People = Annotated[tuple[Annotated[str, AfterValidator(_people)], ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    """docs/deployment.md describes each."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url)
    public_url: Annotated[str, AfterValidator(_public_url)] | None = None
    trusted_proxies: Proxies = ("127.0.0.1", "::1")
    session_hours: int = Field(14 * 24, ge=1, le=366 * 24)
    admin_name: str = "admin"
    admin_password: SecretStr | None = None
    oidc_issuer: Annotated[str, AfterValidator(_issuer)] | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_scopes: str = "openid email profile"
    oidc_viewers: People = ()
    oidc_editors: People = ()
    oidc_admins: People = ()

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            raise BadSetting("\n".join(map(_complaint, error.errors()))) from None

    @model_validator(mode="after")
    def _single_sign_on_is_whole(self) -> Self:
        people = self.oidc_viewers + self.oidc_editors + self.oidc_admins
        needed = {
            f"{PREFIX}OIDC_ISSUER": self.oidc_issuer,
            f"{PREFIX}OIDC_CLIENT_ID": self.oidc_client_id,
            f"one of {PREFIX}OIDC_VIEWERS, {PREFIX}OIDC_EDITORS and {PREFIX}OIDC_ADMINS": people,
        }
        if any(needed.values()) or self.oidc_client_secret:
            needed[f"{PREFIX}PUBLIC_URL"] = self.public_url
            needed[f"openid in {PREFIX}OIDC_SCOPES"] = "openid" if "openid" in self.oidc_scopes.split() else None
            if missing := [name for name, value in needed.items() if not value]:
                raise ValueError(f"OpenID Connect also needs {'; '.join(missing)}.")
        return self


def _complaint(error: Any) -> str:
    reason: str = error["msg"].removeprefix("Value error, ")
    return f"{PREFIX}{error['loc'][0].upper()}: {reason}" if error["loc"] else reason


def bundled(folder: str) -> Path:
    """`templates`, `static` or `migrations`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder

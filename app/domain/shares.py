"""A frozen page behind an unguessable link, and what its reviewers say."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum
from secrets import token_hex
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from .errors import InputError, NotFound
from .language import _
from .limits import DOUBLE_CLICK_SECONDS
from .text import clean_name, paragraphs

# Of a stored share and of its evidence file. A release reads every earlier format.
FORMAT_VERSION = 2
# Written in hex, because chats drop a final hyphen or underscore from a link.
TOKEN_BYTES = 20
PATH_LENGTH = 16_000
TITLE_LENGTH = 120
NOTE_LENGTH = 2000
REVIEWER_LENGTH = 80
LONGEST_EXPIRY_DAYS = 3650
COMMENTS_PER_SHARE = 200
COMMENTS_PER_WINDOW = 10
COMMENT_WINDOW_MINUTES = 10


class LinkClosed(NotFound):
    """Revoked, expired or never made: a link's holder is not told which."""

    def __init__(self) -> None:
        super().__init__(_("This link does not open anything. It may have expired or been withdrawn."))


class _Typed(BaseModel):
    # A misspelt expiry must not make a link that never expires.
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _as_a_browser_shows_it(cls, given: Any) -> Any:
        """A form sends its empty fields too, and two characters for each line break."""
        if not isinstance(given, dict):
            return given
        texts = {key: paragraphs(value) for key, value in given.items() if isinstance(value, str)}
        return {key: value for key, value in (given | texts).items() if value not in ("", None)}


class NewShare(_Typed):
    path: str = Field(max_length=PATH_LENGTH, description="The page's address, such as `/compare?base=…&new=…`.")
    title: Annotated[str, Field(max_length=TITLE_LENGTH), AfterValidator(clean_name)] = ""
    note: str = Field("", max_length=NOTE_LENGTH)
    expires_in_days: int | None = Field(None, ge=1, le=LONGEST_EXPIRY_DAYS)
    expires_at: datetime | None = Field(None, description="In place of `expires_in_days`. UTC unless it names a zone.")
    include_texts: bool = Field(False, description="Show the texts of the items that changed in a comparison.")
    allow_comments: bool = False

    def expiry(self, now: datetime) -> datetime | None:
        if self.expires_at is None:
            return now + timedelta(self.expires_in_days) if self.expires_in_days else None
        if self.expires_in_days:
            raise InputError(_("Give either expires_at or expires_in_days, not both."), field="expires_at")
        moment = self.expires_at.replace(tzinfo=self.expires_at.tzinfo or UTC)
        if not now < moment <= now + timedelta(LONGEST_EXPIRY_DAYS):
            message = _("The expiry must lie within the next {days:,} days.", days=LONGEST_EXPIRY_DAYS)
            raise InputError(message, field="expires_at")
        return moment.astimezone(UTC)


class ShareFacts(BaseModel):
    """What is fixed when a page is shared."""

    format: int = FORMAT_VERSION
    product_version: str
    # The name of its `ViewKind`.
    kind: str
    title: str
    note: str
    created_at: datetime
    created_by: str | None
    expires_at: datetime | None
    includes_texts: bool
    allows_comments: bool


class ShareState(StrEnum):
    OPEN = "open"
    EXPIRED = "expired"
    REVOKED = "revoked"


class Share(BaseModel):
    token: str = Field(default_factory=lambda: token_hex(TOKEN_BYTES))
    facts: ShareFacts
    # The live page's address and title, for the list of shares.
    path: str
    page_title: str
    # By language. For a language added since, the title stays as its author saw it.
    page_titles: dict[str, str] = {}
    revoked_at: datetime | None = None

    @property
    def state(self) -> ShareState:
        if self.revoked_at:
            return ShareState.REVOKED
        expired = self.facts.expires_at and self.facts.expires_at <= datetime.now(UTC)
        return ShareState.EXPIRED if expired else ShareState.OPEN

    def repeats(self, earlier: "Share") -> bool:
        """As the second click of a double click would."""
        one, other = (
            (
                each.path,
                each.state,
                each.facts.expires_at and each.facts.expires_at - each.facts.created_at,
                each.facts.model_dump(exclude={"created_at", "expires_at"}),
            )
            for each in (self, earlier)
        )
        return (
            one == other
            and abs(self.facts.created_at - earlier.facts.created_at).total_seconds() < DOUBLE_CLICK_SECONDS
        )


class Decision(StrEnum):
    ACCEPT = "accept"
    NEEDS_CHANGES = "needs_changes"

    @property
    def label(self) -> str:
        return _("Accept") if self is Decision.ACCEPT else _("Needs changes")


class NewComment(_Typed):
    name: Annotated[str, Field(max_length=REVIEWER_LENGTH), AfterValidator(clean_name)]
    comment: str = Field("", max_length=NOTE_LENGTH)
    decision: Decision


class Comment(BaseModel):
    # Within its share. It is not in the stored document.
    number: int = 0
    name: str
    comment: str
    decision: Decision
    at: datetime
    # Whoever holds the link can type any name.
    authenticated: bool = False

"""A notice is a stable code and parameters. Its sentence is written when it is read, in the reader's language."""

from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field, JsonValue, computed_field

from ..conditions import label_of
from ..errors import with_options
from ..language import _
from ..text import storable


class Severity(StrEnum):
    # The numbers cannot be read as they stand.
    SERIOUS = "serious"
    # The numbers hold, with a caveat that belongs beside any claim.
    WARNING = "warning"
    # How the input was understood.
    INFO = "info"


class Notice(BaseModel):
    model_config = ConfigDict(frozen=True)

    code: str
    params: dict[str, JsonValue] = Field(default_factory=dict)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        kind = CATALOGUE[self.code]
        return self._written(next((its for name, its in kind.variants.items() if name in self.params), kind.sentence))

    @property
    def in_a_form(self) -> str:
        """The message, without the import options that a `reason` spells out."""
        problem = self.params.get("problem")
        return (
            self.model_copy(update={"params": self.params | {"reason": problem}}).message if problem else self.message
        )

    @computed_field  # type: ignore[prop-decorator]
    @property
    def remedy(self) -> str | None:
        return self.advice and with_options(self.advice, self.options)

    @property
    def advice(self) -> str | None:
        """The remedy, for a page."""
        remedy = CATALOGUE[self.code].remedy
        return self._written(remedy) if remedy else None

    @property
    def options(self) -> list[str]:
        """The import options that would answer it, as `KEY=VALUE`."""
        own = self.params.get("options")
        of_its_kind = (each.format_map(self.params) for each in CATALOGUE[self.code].options)
        return list(map(str, own if isinstance(own, list) else of_its_kind))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def severity(self) -> Severity:
        return CATALOGUE[self.code].severity

    @property
    def title(self) -> str:
        return _(CATALOGUE[self.code].title)

    def _written(self, template: str) -> str:
        return _(template, **{name: _in_a_sentence(name, value) for name, value in self.params.items()})


@dataclass(frozen=True)
class NoticeKind:
    """Call it with its parameters to make a notice.

    Notices are stored, so a released code keeps its parameters. A list parameter is joined with commas, and one named
    `conditions` holds condition keys, which are shown by their translated labels.
    """

    code: str
    severity: Severity
    # Two or three words, for a tag in a table row.
    title: str
    sentence: str
    remedy: str | None = None
    # Each takes the sentence's place where the notice has the parameter that it is filed under.
    variants: dict[str, str] = field(default_factory=dict, compare=False)
    # The import options that would answer it, which a form shows as controls.
    options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if CATALOGUE.setdefault(self.code, self) is not self:
            raise ValueError(f"notice code {self.code} is declared twice")

    def __call__(self, **params: object) -> Notice:
        cleaned = {name: _storable(value) for name, value in params.items()}
        return Notice.model_validate({"code": self.code, "params": cleaned})


CATALOGUE: dict[str, NoticeKind] = {}

_LISTED_AT_MOST = 8


def ranked(notices: list[Notice]) -> list[Notice]:
    """Each notice once, the most serious first."""
    if len(notices) < 2:
        return [*notices]
    unique = {(notice.code, repr(notice.params)): notice for notice in notices}
    return sorted(unique.values(), key=lambda notice: list(Severity).index(notice.severity))


def _storable(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_storable(each) for each in value]
    return storable(value) if isinstance(value, str) else value


def _in_a_sentence(name: str, value: JsonValue) -> object:
    if name == "direction":
        return _("a higher score") if value == "higher" else _("a lower score")
    if not isinstance(value, list):
        return value
    if name == "conditions":
        return ", ".join(label_of(str(key)) for key in value)
    listed = ", ".join(map(str, value[:_LISTED_AT_MOST]))
    hidden = len(value) - _LISTED_AT_MOST
    return _("{listed} and {count:,} more", listed=listed, count=hidden) if hidden > 0 else listed

"""What a careful report of a score holds, and how to supply what is missing."""

from pydantic import BaseModel, ConfigDict, computed_field

from ..domain.conditions import CORE_KEYS, NOT_APPLICABLE, ConditionValue, label_of, value_text
from ..domain.language import N_, _
from ..domain.metrics import CountBasis
from ..domain.text import shortened
from ..stats import Inference, estimate
from .measurements import Measurement

SHOWN_LENGTH = 60

_LABELS = {"n": N_("number of items"), "interval": N_("interval"), "per_item": N_("per-item scores")}
_REMEDIES = {
    "n": N_("State the number of items on the run's page."),
    "interval": N_("Upload per-item scores, or state the number of items or a standard error."),
    "per_item": N_("Upload the harness's per-item files, or a table with a row for each item."),
    "repeats": N_("State how many times each item was attempted. Separate runs can be pooled as repeats."),
}
_STATE_IT = N_("Fill it in on the run's page, or upload the harness's own output.")


class ChecklistItem(BaseModel):
    """Shares store these, so the sentences are written when they are read."""

    model_config = ConfigDict(frozen=True)

    # "n", "interval", "per_item" or a core condition, of which "repeats" is one.
    key: str
    present: bool
    value: ConditionValue | None = None
    n_basis: CountBasis = CountBasis.STATED

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label(self) -> str:
        return _(_LABELS[self.key]) if self.key in _LABELS else label_of(self.key)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def remedy(self) -> str | None:
        return None if self.present else _(_REMEDIES.get(self.key, _STATE_IT))

    @property
    def detail(self) -> str:
        if self.value is None:
            return ""
        if self.n_basis is CountBasis.ASSUMED:
            return _("{n:,}, assumed", n=self.value)
        if self.n_basis is CountBasis.INFERRED:
            return _("{n:,}, inferred", n=self.value)
        return f"{self.value:,}" if self.key == "n" else value_text(self.value)


def checklist(measurement: Measurement) -> list[ChecklistItem]:
    """An assumed n counts as missing: the source did not report it."""
    n = measurement.n
    basis = measurement.reported.n_basis if measurement.reported and n else CountBasis.STATED
    conditions = {key: measurement.conditions.get(key) for key in ("repeats", *CORE_KEYS)}
    return [
        ChecklistItem(key="n", present=n is not None and basis is not CountBasis.ASSUMED, value=n, n_basis=basis),
        ChecklistItem(key="interval", present=estimate(measurement.sample, Inference()).has_interval),
        ChecklistItem(key="per_item", present=measurement.scores is not None),
        *(
            ChecklistItem(key=key, present=value is not None, value=_brief(key, value))
            for key, value in conditions.items()
        ),
    ]


def _brief(key: str, value: ConditionValue | None) -> ConditionValue | None:
    """The conditions are shown in full elsewhere, and a share of 200 runs need not hold 200 more templates."""
    if key == "prompt_template" and value != NOT_APPLICABLE:
        return None
    return shortened(value, SHOWN_LENGTH) if isinstance(value, str) else value

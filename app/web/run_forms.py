"""The forms that correct runs: what they show, and what a posted one changes."""

import re
from collections.abc import Mapping
from typing import Any

from ..domain import limits
from ..domain.conditions import KINDS, ConditionValue, normalise_key, value_text
from ..domain.errors import InputError
from ..domain.language import _
from ..domain.metrics import CountBasis, Metric
from ..domain.options import parse_count
from ..domain.runs import Run
from ..domain.series import date_text
from ..domain.spelled import condition_text, direction_text, range_text
from ..domain.tags import parse_tags
from ..domain.text import digest
from ..ingest.corrections.changes import RunChanges

CONDITION_PREFIX = "condition."


def shown_conditions(fields: Mapping[str, str]) -> dict[str, str]:
    """What was typed into the inputs of `condition_fields`."""
    return {
        name.removeprefix(CONDITION_PREFIX): text for name, text in fields.items() if name.startswith(CONDITION_PREFIX)
    }


def typed_conditions(fields: Mapping[str, str]) -> dict[str, str]:
    """With the one that the form lets a user add."""
    typed = shown_conditions(fields)
    key, value = normalise_key(fields.get("new_key", "")), fields.get("new_value", "")
    if bool(key) != bool(value.strip()):
        raise InputError(_("A new condition needs both a name and a value."), field="new_key")
    if key and typed.get(key, "").strip():
        raise InputError(_("That condition is filled in above."), field="new_key")
    return typed | ({key: value} if key else {})


def shown_fields(run: Run, metric: Metric) -> dict[str, str]:
    """The fields that apply to this run and metric, as its form shows them."""
    fields = {"model": run.model, "benchmark": run.benchmark, "reported_by": run.reported_by or ""}
    tags = "\n".join(f"{key}: {value}" for key, value in run.tags.items())
    fields |= {
        "tags": tags,
        "note": run.note,
        "pipeline": run.pipeline or "",
        "series": run.series or "",
        "step": "" if run.step is None else str(run.step),
        "date": date_text(run.started_at) if run.started_at else "",
        "scale": str(metric.restated_scale or ""),
    }
    fields |= {"cluster": run.cluster or ""} if metric.per_item else {}
    fields |= {"headline": run.headline.name} if len(run.metrics) > 1 else {}
    fields |= {"metric_name": metric.name, "range": range_text(metric.bounds) or ""}
    fields |= {"direction": direction_text(metric.higher_is_better), "kind": metric.kind.value}
    if metric.reported and not metric.per_item:
        assumed = metric.reported.n_basis is CountBasis.ASSUMED
        fields |= {"n": str(metric.reported.n or ""), "n_basis": "assumed" if assumed else "stated"}
        if spread := run.spreads.get(metric.name):
            fields["plus_minus"] = spread.meaning
        elif metric.reported.plus_minus is not None:
            fields["plus_minus"] = "unknown"
    return fields


def shown_marks(run: Run, metric: Metric) -> str:
    """A digest of each field as the form shows it. They travel with the form, to tell which fields were touched."""
    conditions = run.conditions_of(metric)
    shown = list(shown_fields(run, metric).items())
    shown += [(key, text) for key in {*KINDS, *conditions} for text in _spellings(key, conditions.get(key))]
    return " ".join(sorted({_mark(name, text) for name, text in shown}))


def changes_in(fields: Mapping[str, str], run: Run, metric: Metric) -> RunChanges:
    """Only the touched fields: the others change nothing, even if someone has corrected them since."""
    untouched = set((fields.get("shown") or shown_marks(run, metric)).split())

    def touched(typed: Mapping[str, str]) -> dict[str, Any]:
        return {name: text for name, text in typed.items() if _mark(name, text) not in untouched}

    changed = touched({name: fields[name] for name in shown_fields(run, metric) if name in fields})
    if "tags" in changed:
        changed["tags"] = dict.fromkeys(run.tags) | parse_tags(fields["tags"])
    changed |= {name: fields[name].strip() or None for name in ("scale", "step") if name in changed}
    if "n" in changed:
        changed["n"] = parse_count(fields["n"][: limits.NAME_LENGTH]) if fields["n"].strip() else None
        changed |= {"n_basis": fields["n_basis"]} if "n_basis" in fields else {}
    return RunChanges.model_validate(changed | {"conditions": touched(typed_conditions(fields)), "metric": metric.name})


def _spellings(key: str, value: ConditionValue | None) -> set[str]:
    if value is None:
        return {""}
    return {str(value), condition_text(value), *([value_text(value)] if key in KINDS else [])}


def _mark(name: str, text: str) -> str:
    # A browser sends every kind of line end as CR LF.
    return digest(name, re.sub(r"\r\n?", "\n", text))[:12]

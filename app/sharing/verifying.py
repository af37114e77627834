"""Recompute a share from its evidence file."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from ..analysis.comparability import group
from ..domain.errors import InputError, UserError
from ..domain.language import _
from ..domain.text import shortened
from ..domain.validation import field_errors
from ..settings import VERSION
from ..views.inputs import Inputs
from ..views.kinds import kind_named
from ..views.view import View
from . import format_1
from .contents import AboutShare
from .corrections import Corrections, corrections_to
from .evidence import Evidence, RunEntry
from .provenance import named_measurements, provenance
from .trees import ABSENT, Difference, as_json, count_numbers, differences, restricted

# The rest of the `share` object tells of the server at the time, which no file can prove.
RECOMPUTED = ("status", "methods", "runs", "checklists")
SHOWN_LENGTH = 120


@dataclass(frozen=True)
class Verification:
    view: View
    written_by: str
    sha256: str
    numbers: int
    # One sentence for each thing that is not as the file states it.
    faults: list[str]
    # Where the file's release used a method that has been corrected since.
    corrections: Corrections | None


def verify_evidence(content: bytes) -> Verification:
    try:
        evidence = Evidence.model_validate_json(content)
        about = AboutShare.model_validate(evidence.share)
        kind = kind_named(about.kind)
        query, view = kind.query.model_validate(evidence.query), kind.view.model_validate(evidence.view)
    except ValidationError as error:
        place = next(iter(field_errors(error.errors())))
        raise InputError(
            _(
                "This is not an evidence file that evalmargin {version} can read: the fault is in its {place}. "
                "Download it again from the share's page.",
                version=VERSION,
                place=place or "JSON",
            )
        ) from error
    stated = evidence.view | {"share": {key: evidence.share[key] for key in RECOMPUTED}}
    faults = list(_altered_inputs(evidence))
    corrections = None
    try:
        if evidence.evalmargin_evidence == 1:
            then = format_1.recomputed(evidence)
            rebuilt, shown, corrections = then.view, then.shown, corrections_to(evidence, then)
        else:
            inputs = evidence.inputs(kind, query)
            faults += _false_groups(inputs)
            rebuilt = kind.compute(inputs, query)
            shown = named_measurements(inputs, rebuilt)
        recomputed = as_json(rebuilt)
        recomputed["share"] = as_json(provenance(recomputed, shown, []))
        other_release = about.product_version != VERSION
        if other_release:
            # Sentences may have been reworded since, so the stated numbers are put into this release's words.
            stated = restricted(as_json(view) | {"share": as_json(about)}, stated)
        recomputed["share"] = {key: recomputed["share"][key] for key in RECOMPUTED}
        faults += map(_described, differences(stated, recomputed, new_fields=other_release))
    except Exception as error:
        # Altered inputs can break any assumption of the analysis. However it fails, nothing is verified.
        reason = str(error) if isinstance(error, UserError) else type(error).__name__
        faults.append(_("The page cannot be computed from these inputs: {reason}", reason=reason))
    sha256 = hashlib.sha256(content).hexdigest()
    return Verification(view, about.product_version, sha256, count_numbers(stated), faults, corrections)


def _false_groups(inputs: Inputs[Any]) -> Iterator[str]:
    """The file says which runs share a ranking, and their conditions must bear that out."""
    for number, each in enumerate(inputs.groups, start=1):
        if len(group(each.members, each.offered_waivers)) > 1:
            yield _("The runs of group {number} were not measured the same way.", number=number)


def _altered_inputs(evidence: Evidence) -> Iterator[str]:
    """Two changes can cancel out in every figure."""
    for entry, data in zip(evidence.runs, evidence.held, strict=True):
        if not isinstance(entry, RunEntry):
            continue
        names = {"model": data.run.model, "id": data.run.id}
        if data.items and data.items.digest != data.run.item_set:
            yield _("The items of {model} (run {id}) do not match their checksum.", **names)
        for metric, scores in data.scores.items():
            if scores.checksum != entry.scores_sha256.get(metric):
                yield _(
                    "The “{metric}” scores of {model} (run {id}) do not match their checksum.", metric=metric, **names
                )


def _described(difference: Difference) -> str:
    return _(
        "{place}: the file states {stated}, and recomputing gives {recomputed}.",
        place=difference.place,
        stated=_shown(difference.stated),
        recomputed=_shown(difference.recomputed),
    )


def _shown(value: Any) -> str:
    text = _("nothing") if value is ABSENT else json.dumps(value, ensure_ascii=False)
    return shortened(text, SHOWN_LENGTH)

"""What today's methods would change about a share of release 1.0."""

from dataclasses import dataclass, replace

from ..domain.errors import UserError
from ..domain.language import _
from ..domain.method_changes import MethodChange
from ..domain.runs import Run, RunData
from ..domain.shares import Share
from ..store.database import Transaction
from ..store.release_1_0 import correct_metric, may_have_guessed_range
from ..store.shares import share_evidence
from ..views.inputs import BYTES_PER_ROW
from ..views.view import View
from .evidence import Evidence
from .format_1 import NOTICES_ADDED, Recomputed, computed, recomputed
from .notices import without_notices
from .trees import as_json, differences

_FIELDS_ADDED = ("expenses", "these_items", "errors_as_failures", "summary", "report")
SENTENCES_BYTES = 200


@dataclass(frozen=True)
class Corrections:
    changes: list[MethodChange]
    # The same page by today's methods. None where they cannot compute it.
    now: View | None

    @property
    def sentences(self) -> list[str]:
        return [
            _("These numbers are those of release 1.0. A method behind them has since been corrected."),
            *(change.sentence for change in self.changes),
            _("From the same data, today's methods find: {finding}", finding=self.now.summary)
            if self.now
            else _("Today's methods give no result from the same data."),
        ]


def corrections_to(evidence: Evidence, then: Recomputed) -> Corrections | None:
    """None where today's methods give the same page."""
    corrected = [_with_corrected_metrics(data) for data in evidence.held]
    used = then.methods.union(*(changes for _data, changes in corrected))
    if not used:
        return None
    changes = [change for change in MethodChange if change in used]
    try:
        now, _whole = computed(evidence, [data for data, _changes in corrected])
    except UserError:
        return Corrections(changes, None)
    before, after = as_json(then.view), as_json(without_notices(now, NOTICES_ADDED))
    # A sentence may differ by what was added, where no number does.
    differing = (each for each in differences(before, after) if not each.place.startswith(_FIELDS_ADDED))
    return Corrections(changes, now) if any(differing) else None


def corrections_of(tx: Transaction, share: Share) -> Corrections | None:
    if share.facts.format > 1:
        return None

    # In a list, as the cache takes None for a miss.
    def found() -> list[Corrections | None]:
        evidence = Evidence.model_validate_json(share_evidence(tx, share))
        try:
            then = recomputed(evidence)
        except UserError:
            # The link must open all the same. `verify` says why the page cannot be computed.
            return [None]
        return [corrections_to(evidence, then)]

    def size_bytes(cached: list[Corrections | None]) -> int:
        return SENTENCES_BYTES + sum(BYTES_PER_ROW * len(each.now.run_ids) for each in cached if each and each.now)

    return tx.caches.computed.through(("corrections", share.token), found, size_bytes)[0]


def _with_corrected_metrics(data: RunData) -> tuple[RunData, set[MethodChange]]:
    document, changes = data.run.model_dump(exclude_computed_fields=True), set()
    for metric in document["metrics"]:
        scores = data.scores[metric["name"]] if may_have_guessed_range(metric) else None
        changes.add(correct_metric(metric, data.run.benchmark, scores))
    return replace(data, run=Run.model_validate(document)), set(filter(None, changes))

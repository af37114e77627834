"""A comparison as pages, JSON, exports and shares give it."""

from pydantic import computed_field

from ...analysis.comparability import ConditionState
from ...domain.conditions import KINDS
from ...domain.language import _
from ..view import View
from .findings import Findings
from .mixes import mix_labels
from .paragraph import Paragraph, report
from .relative import RelativeChange, relative_statements
from .verdicts import interval_sentence, margin_sentence, status_sentence, verdict_sentence


class Comparison(Findings, View):
    @property
    def rests_on_grades(self) -> bool:
        return self.is_of_judges or super().rests_on_grades

    @property
    def run_ids(self) -> list[str]:
        return [self.base_run.run_id, self.new_run.run_id]

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return {self.base_run.run_id: self.units.metric, self.new_run.run_id: self.new_units.metric}

    @property
    def shows_costs(self) -> bool:
        return bool(self.expenses)

    @property
    def runs_with_classes(self) -> list[str]:
        return self.run_ids if self.classes else []

    @property
    def labels_used(self) -> list[str]:
        return list(dict.fromkeys([each.label for each in (self.slices, self.mix) if each] + mix_labels(self.notices)))

    @property
    def title(self) -> str:
        base, new = self.base_run, self.new_run
        subject = self.query.subject(base.benchmark)
        return _("{new} against {base} on {benchmark}", new=new.model, base=base.model, benchmark=subject)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        return verdict_sentence(self)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def report(self) -> Paragraph:
        return report(self)

    @property
    def can_be_waived(self) -> bool:
        """No waiver joins two tests, or two sources that state no protocol."""
        is_hopeless = any(map(self.has_notice, ("not_the_same_test", "questions_differ", "protocol_unstated")))
        return bool(self.query.waive) or not is_hopeless

    @property
    def unrecorded_keys(self) -> list[str]:
        known = {each.key for each in self.conditions if each.base is not None and each.new is not None}
        return [key for key in KINDS if key not in known and key != "aggregation"]

    @property
    def may_be_an_experiment(self) -> bool:
        """Files that name no model give two names to one."""
        is_open = not (
            self.query.vary or self.open_keys(ConditionState.DIFFERS) or self.has_notice("not_the_same_test")
        )
        return is_open and bool(self.unknown) and (self.one_model or self.has_notice("protocol_unstated"))

    @property
    def status_in_words(self) -> str:
        return status_sentence(self)

    @property
    def interval_in_words(self) -> str | None:
        return interval_sentence(self)

    @property
    def margin_in_words(self) -> str | None:
        return margin_sentence(self)

    @property
    def relative_changes(self) -> list[RelativeChange]:
        return relative_statements(self)

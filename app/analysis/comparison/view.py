"""A comparison as pages, JSON, exports and shares give it."""

from pydantic import BaseModel, computed_field

from ...domain.language import _
from ..views import View
from .findings import Findings
from .relative import RelativeChange, relative_statements
from .verdicts import interval_sentence, margin_sentence, status_sentence, verdict_sentence


class Report(BaseModel):
    text: str
    markdown: str
    latex: str


class Comparison(Findings, View):
    @property
    def run_ids(self) -> list[str]:
        return [self.base_run.run_id, self.new_run.run_id]

    @property
    def title(self) -> str:
        base, new = self.base_run, self.new_run
        return _("{new} against {base} on {benchmark}", new=new.model, base=base.model, benchmark=base.benchmark)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        return verdict_sentence(self)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def report(self) -> Report:
        # Exports are built on this view, so they cannot be imported before it.
        from ..exports.report import report

        return report(self)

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

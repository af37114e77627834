"""The items of a comparison as CSV, one row for each."""

from collections.abc import Iterable, Iterator

from ..analysis.pairs import Pair
from ..analysis.sentences import waiver_sentences
from ..domain.escaping import CsvValue, csv_chunks
from ..views.comparison.item_texts import ComparedItem, ItemSide
from .documents import cut_cells

_OF_EACH_RUN = ("score", "attempts", "question", "target", "response")
BETWEEN_RESPONSES = "\n\n---\n\n"


def compared_items_csv(pair: Pair, items: Iterable[ComparedItem]) -> Iterator[str]:
    labels = list(pair.alignment.items.labels)
    of_comparison: dict[str, CsvValue] = {
        "benchmark": pair.base.run.benchmark,
        "metric": pair.base.metric.name,
        **cut_cells(pair.cut),
        **({"errors": "fail"} if pair.base.errors_fail else {}),
        "base_model": pair.base.run.model,
        "new_model": pair.new.run.model,
        "status": pair.assessment.status,
        "varied": " ".join(pair.assessment.varied),
        "waivers": " ".join(waiver_sentences(pair.assessment.waivers)),
    }
    header = ["item_id", "change", *(f"{side}_{name}" for name in _OF_EACH_RUN for side in ("base", "new"))]
    rows = (
        [
            item.id,
            item.change,
            *(cell for both in zip(_cells(item.base), _cells(item.new), strict=True) for cell in both),
            *map(item.labels.get, labels),
            *of_comparison.values(),
            *(side.attempts.count(None) for side in (item.base, item.new)),
        ]
        for item in items
    )
    header += [*(f"label.{label}" for label in labels), *of_comparison, "base_errors", "new_errors"]
    return csv_chunks(header, rows)


def _cells(side: ItemSide) -> list[CsvValue]:
    return [side.score, len(side.attempts), side.question, side.target, BETWEEN_RESPONSES.join(side.responses)]

"""The item that a person is to grade. It holds neither the judge's score nor the model's name."""

from dataclasses import dataclass

from ...domain.errors import NotFound
from ...domain.grades import Grade, GradeState
from ...domain.grading_queue import drawn_number
from ...domain.language import _
from ...domain.metrics import Metric
from ...domain.runs import Run
from ...domain.texts import JUDGMENT_MARK, ItemText
from ...domain.units import Units
from ...store.database import Transaction
from ...store.grades import load_queue
from ...store.scores import load_items, load_scores
from ...store.texts import load_texts

MOST_BUTTONS = 11
RESPONSES_SHOWN = 10


@dataclass(frozen=True)
class Button:
    score: float
    label: str
    # The digit that presses it.
    key: str


@dataclass(frozen=True)
class GradingPage:
    run_id: str
    benchmark: str
    units: Units
    # The judge's instructions, where they are recorded.
    rubric: str
    # None where nothing is left for this rater.
    item_id: str | None
    text: ItemText
    # Empty where the grade is typed.
    buttons: list[Button]
    # The rater's own, where they have come back to the item.
    answer: Grade | None
    previous_item_id: str | None
    own_grades: int
    graded: int
    items: int


def grading_page(tx: Transaction, run: Run, metric_name: str | None, rater: str, item_id: str | None) -> GradingPage:
    metric, queue = load_queue(tx, run, metric_name)
    if item_id is not None and not queue.has_come_up(item_id, rater):
        raise NotFound(_("This item has not come up yet. Only the order that the server draws is random."))
    shown, answers = queue.next_for(rater) if item_id is None else item_id, queue.answers_of(rater)
    answered = [each.item_id for each in answers]
    place = answered.index(shown) if shown in answered else len(answers)
    return GradingPage(
        run_id=run.id,
        benchmark=run.benchmark,
        units=Units.of(metric),
        rubric=str(run.conditions_of(metric).get("scorer", "")),
        item_id=shown,
        text=ItemText() if shown is None else _blind_text(tx, run, metric, shown),
        buttons=_buttons(Units.of(metric)),
        answer=answers[place] if place < len(answers) else None,
        previous_item_id=answered[place - 1] if place else None,
        own_grades=sum(each.state is GradeState.GRADED for each in answers),
        graded=queue.graded,
        items=len(queue.order),
    )


def judged_responses(text: ItemText) -> list[str]:
    """Without what the judge said of them."""
    return [response.partition(JUDGMENT_MARK)[0] for response in text.responses]


def _blind_text(tx: Transaction, run: Run, metric: Metric, item_id: str) -> ItemText:
    """Of several attempts, one is drawn. Its grade is a fair estimate of their mean."""
    assert run.item_set is not None
    text = load_texts(tx, run.id, [item_id]).get(item_id, ItemText())
    attempts = load_scores(tx, [run], metric.name)[run.id].row(load_items(tx, run.item_set).positions[item_id])
    responses = judged_responses(text)
    if len(responses) == len(attempts):
        scored = [response for response, score in zip(responses, attempts, strict=True) if score is not None]
        responses = [scored[drawn_number(item_id) % len(scored)]]
    return ItemText(text.question, text.target, responses[:RESPONSES_SHOWN])


def _buttons(units: Units) -> list[Button]:
    if units.is_percent:
        one, zero = (_("Pass"), _("Fail")) if units.higher_is_better else (_("Yes"), _("No"))
        return [Button(1, one, "1"), Button(0, zero, "0")]
    low, high = units.bounds or (0, 0)
    if low != int(low) or high != int(high) or not 1 < high - low < MOST_BUTTONS:
        return []
    # The key 0 gives a 10, unless the scale has a 0 of its own.
    keys = {score: str(score) for score in range(10)} | ({10: "0"} if low > 0 else {})
    return [Button(score, str(score), keys.get(score, "")) for score in range(int(low), int(high) + 1)]

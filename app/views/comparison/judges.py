"""Two runs that are the same answers under two judges. They are compared by their agreement with people."""

import numpy as np
from pydantic import BaseModel

from ...analysis.comparability import ConditionState
from ...analysis.grades import Grading
from ...analysis.measurements import Measurement
from ...analysis.pairs import Pair
from ...domain.grades import CORRECTION, JUDGE, names_a_judge
from ...store.database import Transaction
from ...store.grades import load_grades
from ...store.texts import load_texts
from ..judges.agreement import TwoJudges, on_one_scale, two_judges
from ..judges.grading import judged_responses

# These say how an answer was scored, and leave it the same answer.
_OF_THE_JUDGE = {JUDGE, "scorer", "metric_options"}
ANSWERS_CHECKED = 100


class SameAnswers(BaseModel):
    # False where the runs hold no responses to compare.
    checked: bool
    # Each graded item's mean grade, by its id, from both runs.
    grades: dict[str, float]
    random: bool


def same_answers(tx: Transaction, pair: Pair) -> SameAnswers | None:
    base, new, assessment = pair.base.as_judged, pair.new.as_judged, pair.assessment
    changed = {
        each.key for each in assessment.conditions if each.state in (ConditionState.DIFFERS, ConditionState.VARIED)
    }
    has_two_judges = JUDGE in changed and all(names_a_judge(each.conditions.get(JUDGE)) for each in (base, new))
    if not (has_two_judges and base.run.model == new.run.model and on_one_scale(base, new)):
        return None
    if not changed.union(assessment.differing) <= {*_OF_THE_JUDGE, CORRECTION}:
        return None
    assert base.items is not None and new.items is not None
    shared = [item_id for item_id in base.items.ids if item_id in new.items.positions]
    # A rater who graded an answer under both runs counts once.
    stored = {
        each[:2]: each
        for side in (base, new)
        for each in load_grades(tx, side.run, side.metric)
        if each.score is not None
    }
    grading = Grading(base, list(stored.values()))
    grades = {
        item_id: float(its)
        for item_id in shared
        if not np.isnan(its := grading.reference[base.items.positions[item_id]])
    }
    alike = _responses_alike(tx, base, new, [*grades, *shared][: max(len(grades), ANSWERS_CHECKED)])
    if not shared or not all(alike):
        return None
    return SameAnswers(checked=bool(alike), grades=grades, random=grading.is_random)


def _responses_alike(tx: Transaction, base: Measurement, new: Measurement, item_ids: list[str]) -> list[bool]:
    """For each item that has responses in both."""
    one, other = (load_texts(tx, each.run.id, item_ids) for each in (base, new))
    both = (item_id for item_id in one.keys() & other.keys() if one[item_id].responses and other[item_id].responses)
    return [judged_responses(one[item_id]) == judged_responses(other[item_id]) for item_id in both]


def compare_judges(pair: Pair, answers: SameAnswers) -> TwoJudges | None:
    """None until an answer that both judges scored has a grade."""
    assert pair.base.metric.bounds is not None
    base, new = pair.alignment.means
    grades = np.array([answers.grades.get(item_id, np.nan) for item_id in pair.alignment.items.ids])
    if np.isnan(base + new + grades).all():
        return None
    return two_judges(base, new, grades, pair.base.metric.bounds, answers.random, pair.inference)

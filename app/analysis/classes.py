"""Two runs' recall of each class, where one class so dominates that accuracy can hide the others."""

from pydantic import BaseModel

from ..domain.estimates import Estimate
from ..domain.metrics import Aggregate, majority_baseline
from ..domain.notices import Notice
from ..domain.notices.changes import CLASS_WORSE
from ..stats import Inference, Proportion, Verdict, compare, estimate, verdict
from .pairs import Pair


class ClassRecall(BaseModel):
    name: str
    base: Estimate
    new: Estimate
    # Unpaired, which is cautious, and allowing for the number of classes.
    difference: Estimate
    verdict: Verdict | None


class Classes(BaseModel):
    """On each run's own items."""

    # The score of always giving the first row's class.
    baseline: float
    rows: list[ClassRecall]

    @property
    def worse(self) -> list[ClassRecall]:
        return [row for row in self.rows if row.verdict is Verdict.WORSE]


def recall(of_class: Aggregate) -> Proportion:
    return Proportion(of_class.value, of_class.n or 0)


def classes_of(pair: Pair, inference: Inference) -> Classes | None:
    base, new = pair.base.metric.classes, pair.new.metric.classes
    names = [name for name in base if name in new]
    if not names or not pair.assessment.allows_verdict or pair.is_corrected or not pair.base.metric.higher_is_better:
        return None
    corrected = Inference(1 - inference.alpha / len(names), inference.normal)
    rows = []
    for name in names:
        before, after = recall(base[name]), recall(new[name])
        difference = compare(before, after, False, corrected).difference
        scores = {"base": estimate(before, inference), "new": estimate(after, inference)}
        rows.append(ClassRecall(name=name, **scores, difference=difference, verdict=verdict(difference, True)))
    return Classes(baseline=majority_baseline(base), rows=rows)


def class_notices(classes: Classes | None) -> list[Notice]:
    return [CLASS_WORSE(classes=[row.name for row in classes.worse])] if classes and classes.worse else []

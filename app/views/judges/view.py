"""One run's judge, held against the grades that people gave."""

from collections import Counter
from datetime import datetime

import numpy as np
from pydantic import BaseModel, Field, computed_field

from ...analysis.grades import Grading, grading_of
from ...analysis.measurements import measure
from ...analysis.queries import InferenceQuery, Name
from ...domain.estimates import Estimate
from ...domain.grades import JUDGE, GradeState, gradable_metric, is_judged
from ...domain.language import _
from ...domain.notices import Notice, ranked
from ...domain.notices.judging import GRADES_PICKED, JUDGE_ERROR_LEFT_OUT
from ...domain.runs import Run
from ...domain.units import Units
from ...stats import LEAST_GRADES, Corrected, Inference, Verdict, estimate, verdict
from ...stats.corrected_intervals import fitted_estimate
from ...store.database import Transaction
from ...store.grades import load_grades
from .agreement import (
    COEFFICIENT,
    Agreement,
    Closeness,
    TwoJudges,
    agreement_of,
    between_people,
    on_one_scale,
    two_judges,
)

DISAGREEMENTS_LISTED = 100
OTHER_JUDGES = 10
ROUND_NUMBERS = (20, 50, 100, 200, 500, 1000, 2000, 5000)
FORECASTS = 3


class JudgeQuery(InferenceQuery):
    metric: Name | None = Field(None, description="By default, the headline.")


class Disagreement(BaseModel):
    item_id: str
    judge: float
    # By rater.
    grades: dict[str, float]


class Forecast(BaseModel):
    graded: int
    # Of the corrected score's interval, from limit to limit.
    width: float


class OtherJudge(TwoJudges):
    """Another of the run's metrics, as the new judge."""

    metric: str


class JudgeView(BaseModel):
    run_id: str
    units: Units
    judged: Estimate
    corrected: Estimate | None
    # The judged score less the corrected one.
    bias: Estimate | None
    # Items with any grade, those of them in the random sample, and those that were drawn and only skipped.
    graded: int
    sampled: int
    skipped: int
    # How many grades each gave.
    raters: dict[str, int]
    agreement: Agreement | None
    between_people: Closeness | None
    other_judges: list[OtherJudge]
    # The widest gaps first.
    disagreements: list[Disagreement]
    disagreement_count: int
    # The first is for the present sample.
    forecast: list[Forecast]
    notices: list[Notice]
    # Whether the run's page should ask for grades.
    is_judged: bool

    @property
    def coefficient_units(self) -> Units:
        return COEFFICIENT

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        if self.corrected is None or self.bias is None:
            if self.agreement and not self.agreement.random:
                return _("The judge's error is not known: these grades are of items that were picked by hand.")
            if self.sampled >= LEAST_GRADES:
                return _("These grades cannot correct the score as it stands.")
            return _(
                "The judge's error is not known yet. {least} grades of items drawn at random give a first correction.",
                least=LEAST_GRADES,
            )
        units = self.units
        fields = {
            "score": f"{units.score(self.corrected.value)} {units.interval(self.corrected)}",
            "judged": units.score(self.judged.value),
        }
        leaning = verdict(self.bias, units.higher_is_better)
        if leaning is Verdict.BETTER:
            return _("People would give {score}. The judge's {judged} is too generous.", **fields)
        if leaning is Verdict.WORSE:
            return _("People would give {score}. The judge's {judged} is too harsh.", **fields)
        return _("People would give {score}. The judge's {judged} is not shown to lean either way.", **fields)


class ListedGrade(BaseModel):
    item_id: str
    rater: str
    # Null where the rater skipped the item.
    score: float | None
    random: bool
    at: datetime


class GradeList(BaseModel):
    metric: str
    grades: list[ListedGrade]


def grade_list(tx: Transaction, run: Run, metric_name: str | None) -> GradeList:
    metric = gradable_metric(run, metric_name)
    answered = (each for each in load_grades(tx, run, metric) if each.state is not GradeState.OPEN)
    return GradeList(metric=metric.name, grades=[ListedGrade.model_validate(each._asdict()) for each in answered])


def judge_view(tx: Transaction, run: Run, query: JudgeQuery) -> JudgeView:
    inference, [measurement] = query.inference, measure(tx, [run], gradable_metric(run, query.metric).name)
    grading, judged = grading_of(tx, measurement), is_judged(measurement.metric.name, measurement.conditions)
    sample = None if grading.obstacle else grading.corrected.sample
    corrected = sample if isinstance(sample, Corrected) else None
    disagreeing = _disagreeing(grading)
    notices = grading.notices if grading.by_place or grading.skipped else [JUDGE_ERROR_LEFT_OUT()] * judged
    return JudgeView(
        run_id=run.id,
        units=Units.of(measurement.metric),
        judged=estimate(measurement.sample, inference),
        corrected=corrected and estimate(corrected, inference),
        bias=corrected and _bias(corrected, inference),
        graded=len(grading.by_place),
        sampled=grading.sample_size,
        skipped=grading.skipped,
        raters=dict(Counter(each.rater for its in grading.by_place.values() for each in its).most_common()),
        agreement=agreement_of(grading, inference),
        between_people=between_people(grading, inference),
        other_judges=_other_judges(tx, grading, inference) if grading.by_place else [],
        disagreements=[_disagreement(grading, place) for place in disagreeing[:DISAGREEMENTS_LISTED]],
        disagreement_count=len(disagreeing),
        forecast=_forecast(corrected, inference) if corrected else [],
        notices=ranked(notices + [GRADES_PICKED()] * (not grading.is_random)),
        is_judged=judged or bool(grading.stored),
    )


def _bias(sample: Corrected, inference: Inference) -> Estimate:
    span = sample.bounds[1] - sample.bounds[0]
    return fitted_estimate(sample.bias, (-span, span), len(sample.graded), inference)


def _disagreeing(grading: Grading) -> list[int]:
    """Where any one person differs from the judge."""
    gaps = {
        place: max(abs((each.score or 0) - grading.judged[place]) for each in grades)
        for place, grades in grading.by_place.items()
    }
    apart = (place for place, gap in gaps.items() if gap > 1e-9)
    return sorted(apart, key=lambda place: (-abs(grading.every[place] - grading.judged[place]), place))


def _disagreement(grading: Grading, place: int) -> Disagreement:
    grades = grading.by_place[place]
    by_rater = {each.rater: each.score or 0.0 for each in grades}
    return Disagreement(item_id=grades[0].item_id, judge=grading.judged[place], grades=by_rater)


def _forecast(sample: Corrected, inference: Inference) -> list[Forecast]:
    present, items = len(sample.graded), int(sample.moments.count)
    further = [count for count in ROUND_NUMBERS if 1.3 * present < count < items][:FORECASTS]
    found = []
    for count in dict.fromkeys([present, *further, items]):
        its = fitted_estimate(sample.fit.with_grades(count), sample.bounds, items, inference)
        found += [] if its.low is None or its.high is None else [Forecast(graded=count, width=its.high - its.low)]
    return found


def _other_judges(tx: Transaction, grading: Grading, inference: Inference) -> list[OtherJudge]:
    """A metric that has the same judge measures something else."""
    own, run = grading.measurement, grading.measurement.run
    judge = own.conditions.get(JUDGE)
    rivals = [
        metric.name
        for metric in run.metrics
        if metric.name != own.metric.name
        and is_judged(metric.name, conditions := run.conditions_of(metric))
        and (judge is None or conditions.get(JUDGE) != judge)
    ]
    found = []
    for other in (measure(tx, [run], name)[0] for name in rivals[:OTHER_JUDGES]):
        if other.scores and on_one_scale(own, other) and not np.isnan(other.scores.means + grading.reference).all():
            both = two_judges(
                grading.judged, other.scores.means, grading.reference, grading.span, grading.is_random, inference
            )
            found.append(OtherJudge(**dict(both), metric=other.metric.name))
    return found

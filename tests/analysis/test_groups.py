"""The leaderboard's groups and the comparison's status are one rule."""

from datetime import UTC, datetime
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from app.analysis.comparability import assess, group
from app.analysis.measurements import Measurement
from app.analysis.statuses import Status
from app.domain.metrics import UNIT, Aggregate, Metric, MetricKind
from app.domain.runs import Run
from app.domain.waivers import Waiver

FIXED = {"harness_version": "1", "repeats": 1, "temperature": 0}
VALUES = {"harness": ["a", "b"], "prompt_template": ["p"], "shots": [0, 5, 25], "judge": ["j"]}


@st.composite
def measurements(draw):
    conditions = draw(st.fixed_dictionaries({}, optional={key: st.sampled_from(each) for key, each in VALUES.items()}))
    reported = Aggregate(value=0.5, n=draw(st.sampled_from([100, 200])))
    metric = Metric(name="acc", kind=MetricKind.PROPORTION, bounds=UNIT, reported=reported)
    source = draw(st.sampled_from(["first", "second"]))
    names = {"id": "", "model": "m", "benchmark": "b", "import_id": source}
    run = Run(**names, conditions=FIXED | conditions, metrics=[metric], created_at=datetime.now(UTC))
    return Measurement(run, metric)


waivers = st.one_of(
    st.builds(Waiver, key=st.sampled_from(list(VALUES)), reason=st.just("r")),
    st.builds(Waiver, key=st.just("shots"), reason=st.just("r"), values=st.sampled_from([[0, 5], [5, 25], [None, 0]])),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(measurements(), min_size=2, max_size=8), st.lists(waivers, max_size=3))
def test_a_group_is_never_stronger_than_any_two_of_its_runs_and_never_splits_a_sound_pair(runs, given_waivers):
    groups = group(runs, given_waivers)
    home = {member: each for each in groups for member in each.members}
    for one, other in combinations(runs, 2):
        assessment = assess(one, other, given_waivers)
        if home[one] is home[other]:
            assert assessment.allows_verdict
            assert list(Status).index(home[one].status) <= list(Status).index(assessment.status)
        elif one.run.protocol_stated == other.run.protocol_stated:
            assert assessment.status in (Status.INVALID, Status.UNVERIFIED)

"""Whatever the data, a comparison's numbers and sentences tell one story."""

from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import escape

from app.domain.items import ItemScores, ItemSet
from app.domain.metrics import Aggregate, Metric
from app.domain.runs import Run, RunData
from app.stats import Inference, ItemSample, compare
from app.stats.families import compare_each
from app.views.comparison import CompareQuery
from app.views.comparison.building import compare_unstored
from app.views.comparison.diffs import text_diff
from app.web.rendering import templates
from tests.uploads import STATED

SEEDED = {"derandomize": True, "database": None, "deadline": None}
WORDS = {"better": "new is better than base.", "worse": "new is worse than base.", "unresolved": "cannot be told apart"}
DESIGNS = ["counts", "pass/fail", "apart", "repeats", "graded", "clusters", "subjects", "errors", "unbounded"]


def random_run(name, design, n, higher_is_better, random):
    rate, repeats = random.choice([0, 1, *random.random(6)]), 3 if design == "repeats" else 1
    values = random.binomial(1, rate, n * repeats).astype(float)
    metric = {"name": "score", "kind": "proportion", "bounds": (0, 1), "higher_is_better": higher_is_better}
    if design in ("graded", "unbounded"):
        values = 1.0 + random.binomial(9, rate, n)
        metric |= {"kind": "graded", "bounds": (1, 10) if design == "graded" else None}
    if design == "errors":
        values[1:][random.random(n - 1) < 0.2] = np.nan
    metric |= {"reported": Aggregate(value=values.mean(), n=n)} if design == "counts" else {"attempted": n}
    run = Run(
        id=name,
        model=name,
        benchmark="quiz",
        conditions=STATED | {"aggregation": "macro" if design == "subjects" else "micro"},
        metrics=[Metric(**metric)],
        cluster="passage" if design == "clusters" else None,
        import_id="one",
        created_at=datetime(2026, 1, 1, tzinfo=UTC),
    )
    if design == "counts":
        return RunData(run)
    apart = design == "apart"
    subjects = random.choice(["law", "art", ""], n).tolist() if apart else [f"s{place % 3}" for place in range(n)]
    labels = {"subject": subjects, "passage": [str(place // 4) for place in range(n)]}
    items = ItemSet([f"{name * apart}{place:03d}" for place in range(n)], labels)
    return RunData(run, items, {"score": ItemScores(values, np.full(n, repeats))})


@pytest.mark.parametrize("design", DESIGNS)
@settings(max_examples=20, **SEEDED)
@given(st.integers(0, 2**32), st.integers(1, 120), st.booleans(), st.sampled_from([0.8, 0.95, 0.99]), st.booleans())
def test_interval_p_value_verdict_and_sentence_never_disagree(design, seed, n, higher_is_better, level, normal):
    random = np.random.default_rng(seed)
    base, new = (random_run(name, design, n, higher_is_better, random) for name in ("base", "new"))
    query = CompareQuery(base="base", new="new", level=level, method="normal" if normal else "auto", margin=0.1)
    view = compare_unstored(base, new, query)
    assert str(escape(view.summary)) in templates.get_template("views/comparison.html").render(view=view, live=False)
    assert view.report.text.startswith(view.summary)
    if view.verdict is None:
        assert (view.p_value, view.difference.has_interval, view.margin_verdict) == (None, False, None)
        assert view.summary.startswith("No verdict")
        return
    sign = (view.difference.low > 0) - (view.difference.high < 0)
    gain = sign if higher_is_better else -sign
    assert view.verdict == {1: "better", 0: "unresolved", -1: "worse"}[gain]
    assert (view.p_value < round(1 - level, 9)) == bool(gain)
    assert [verdict for verdict, words in WORDS.items() if words in view.report.text] == [view.verdict]
    assert view.difference.value == pytest.approx(view.new.value - view.base.value)
    assert not (gain > 0 and view.margin_verdict == "not_shown")
    for change in (view.success_increase, view.failure_reduction):
        if change and change.has_interval:
            assert (change.low is not None and change.low > 0) - (change.high is not None and change.high < 0) == gain


@settings(max_examples=30, **SEEDED)
@given(st.lists(st.tuples(*[st.integers(0, 40)] * 4).filter(lambda cells: sum(cells) > 1), min_size=1, max_size=4))
def test_slices_searched_together_equal_the_same_slices_compared_alone(tables):
    inference = Inference(0.999)
    sides = [1.0, 0, 1, 0], [1.0, 1, 0, 0]
    pairs = [[ItemSample(np.repeat(side, cells), (0, 1), True) for side in sides] for cells in tables]
    for together, pair in zip(compare_each(pairs, True, inference), pairs, strict=True):
        assert vars(together) == pytest.approx(vars(compare(*pair, True, inference).difference), abs=1e-9)


@settings(max_examples=60, **SEEDED)
@given(st.text("ab 한\n.", max_size=40), st.text("ab 한\n.", max_size=40))
def test_a_diff_holds_both_of_its_texts(base, new):
    spans = text_diff(base, new)
    assert "".join(span.text for span in spans if span.kind != "added") == base
    assert "".join(span.text for span in spans if span.kind != "removed") == new


def test_a_small_change_in_a_very_long_template_is_shown_with_only_its_context():
    filler = "Some words.\n" * 5000
    spans = text_diff(f"{filler}Be brief.\n{filler}", f"{filler}Be kind.\n{filler}")
    assert [(span.kind, span.text) for span in spans if span.kind in ("removed", "added")] == [
        ("removed", "brief"),
        ("added", "kind"),
    ]
    assert sum(len(span.text) for span in spans) < 1000

"""The paragraph to paste into a report: counts, interval, method, conditions and every caveat."""

from pydantic import BaseModel

from ...analysis.comparability import ConditionState
from ...analysis.expenses import expense_sentences
from ...analysis.scores import Counts
from ...analysis.sentences import caveats, short_value, training_sentence, waiver_sentences
from ...domain.conditions import CORE_KEYS, label_of
from ...domain.escaping import latex_text, markdown_text
from ...domain.estimates import Estimate
from ...domain.language import _, ngettext
from ...domain.notices.comparing import N_INFERRED
from ...domain.units import Units, level_text, method_name, p_text, relative, relative_interval
from .findings import Findings
from .relative import relative_statements
from .verdicts import margin_sentence, verdict_sentence

# Beside the core conditions, those that a reader needs in order to know what the score means.
NAMED_WHEN_EQUAL = ("chain_of_thought", "judge", "subset")


class Paragraph(BaseModel):
    text: str
    markdown: str
    latex: str


def report(found: Findings) -> Paragraph:
    verdict, support = verdict_sentence(found), " ".join(_supporting_sentences(found))
    return Paragraph(
        text=f"{verdict} {support}",
        markdown=f"**{markdown_text(verdict)}** {markdown_text(support)}",
        latex=f"\\textbf{{{latex_text(verdict)}}} {latex_text(support)}",
    )


def _supporting_sentences(found: Findings) -> list[str]:
    sentences = [
        _scores(found),
        *_difference(found),
        margin_sentence(found),
        *_relative(found),
        *item_sentences(found),
        _mix(found),
        recall_sentence(found),
    ]
    sentences += expense_sentences(found.expenses)
    sentences += [*condition_sentences(found), *waiver_sentences(found.waivers), *caveats(found.notices)]
    sentences += [notice.message for notice in found.notices if notice.code == N_INFERRED.code]
    sentences += [training_sentence()] if found.speaks_of_two_models else []
    return [sentence for sentence in sentences if sentence]


def _scores(found: Findings) -> str:
    base, new = found.base_run, found.new_run
    scores = {
        "base_score": _score(found.base, found.base_counts, found.units),
        "new_score": _score(found.new, found.new_counts, found.new_units),
    }
    base_test, new_test = _test(found, base.benchmark, found.units), _test(found, new.benchmark, found.new_units)
    if base_test != new_test:
        sentence = _(
            "{new} scored {new_score} on {new_test}, and {base} scored {base_score} on {base_test}.",
            **scores | {"new": new.model, "base": base.model, "new_test": new_test, "base_test": base_test},
        )
    elif found.one_model:
        sentence = _(
            "On {test}, {model} scored {new_score} in the new run and {base_score} in the base run.",
            **scores | {"test": base_test, "model": new.model},
        )
    else:
        sentence = _(
            "On {test}, {new} scored {new_score} and {base} scored {base_score}.",
            **scores | {"test": base_test, "new": new.model, "base": base.model},
        )
    return sentence


def _test(found: Findings, whole: str, units: Units) -> str:
    benchmark = found.query.subject(whole)
    if units.higher_is_better:
        return f"{benchmark} ({units.metric})"
    return _("{benchmark} ({metric}, lower is better)", benchmark=benchmark, metric=units.metric)


def _score(score: Estimate, counts: Counts, units: Units) -> str:
    value = units.score(score.value)
    if counts.n is None:
        return value
    if counts.graded is not None:
        return _("{score} (n = {n:,}, corrected by {graded:,} graded)", score=value, n=counts.n, graded=counts.graded)
    if counts.passes is not None:
        return f"{counts.passes:,}/{counts.n:,} ({value})"
    if counts.repeats > 1:
        return _("{score} (n = {n:,}, {repeats:,} repeats)", score=value, n=counts.n, repeats=counts.repeats)
    return f"{value} (n = {counts.n:,})"


def _difference(found: Findings) -> list[str]:
    difference, units = found.difference, found.units
    if difference.value is None:
        return []
    if found.verdict is None:
        return [
            _(
                "The gap of {gap} is arithmetic only, and is no evidence for either run.",
                gap=units.change(difference.value),
            )
        ]
    fields = {
        "gap": units.change(difference.value),
        "level": level_text(found.query.level),
        "interval": units.change_interval(difference),
        "p": p_text(found.p_value),
        "method": method_name(difference.method),
    }
    if found.paired:
        sentences = [
            _("On the same items, the difference is {gap} ({level} interval {interval}, {p}; {method}).", **fields)
        ]
    else:
        sentences = [
            _(
                "Between independent samples, the difference is {gap} ({level} interval {interval}, {p}; {method}).",
                **fields,
            )
        ]
    if clusters := found.base_counts.clusters or found.new_counts.clusters:
        sentences.append(_("The interval allows for the items lying in {count:,} clusters.", count=clusters))
    return sentences


def _relative(found: Findings) -> list[str]:
    if found.verdict is None or not found.units.is_percent:
        return []
    sentences = [
        _("{name}: undefined, as its base is zero.", name=change.name)
        if change.size is None
        else _(
            "{name}: {size} {interval}.",
            name=change.name,
            size=relative(change.size.value, signed=False),
            interval=relative_interval(change.size),
        )
        for change in relative_statements(found)
    ]
    if found.failures:
        sentences.append(
            _("Observed failures went from {base:,} to {new:,}.", base=found.failures.base, new=found.failures.new)
        )
    return sentences


def _mix(found: Findings) -> str | None:
    if found.mix is None:
        return None
    return _(
        "The gap is {observed} with each run at its own mix of {label}, and {common} at a common mix.",
        label=found.mix.label,
        observed=found.units.change(found.mix.observed),
        common=found.units.change(found.mix.difference.value),
    )


def recall_sentence(found: Findings) -> str | None:
    if found.classes is None:
        return None
    score = found.units.score
    rows = (f"{row.name} {score(row.base.value)} → {score(row.new.value)}" for row in found.classes.rows)
    return _("Recall by class: {classes}.", classes="; ".join(rows))


def item_sentences(found: Findings) -> list[str]:
    if found.items is None:
        return []
    improved, regressed = found.items.improved, found.items.regressed
    return [
        ngettext(
            "{count:,} item improved and {regressed:,} regressed.",
            "{count:,} items improved and {regressed:,} regressed.",
            improved,
            regressed=regressed,
        )
    ]


def condition_sentences(found: Findings, every: bool = False) -> list[str]:
    def both_values(*states: ConditionState) -> str:
        pairs = found.conditions_that(*states)
        return "; ".join(f"{label_of(pair.key)} = {short_value(pair.base)} → {short_value(pair.new)}" for pair in pairs)

    same = "; ".join(
        f"{label_of(pair.key)} = {short_value(pair.base)}"
        for pair in found.conditions_that(ConditionState.SAME)
        if every or pair.key in CORE_KEYS or pair.key in NAMED_WHEN_EQUAL
    )
    varied, differing = both_values(ConditionState.VARIED), both_values(ConditionState.DIFFERS, ConditionState.WAIVED)
    sentences = [
        same and _("Same in both runs: {conditions}.", conditions=same),
        varied and _("Changed on purpose: {conditions}.", conditions=varied),
        differing and _("Differing or waived: {conditions}.", conditions=differing),
    ]
    return [sentence for sentence in sentences if sentence]

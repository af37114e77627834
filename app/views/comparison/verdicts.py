"""A comparison's finding, in sentences that never claim more than its interval."""

from ...analysis.sentences import listed, status_meaning
from ...analysis.statuses import Status
from ...domain.grades import JUDGE
from ...domain.language import _
from ...domain.notices.comparing import CONFOUNDED
from ...domain.notices.judging import CORRECTION_CHANGES_VERDICT
from ...domain.units import SHARE, level_text
from ...stats import MarginVerdict, Verdict
from .findings import Findings


def verdict_sentence(found: Findings) -> str:
    if found.is_of_judges:
        return _on_two_judges(found)
    if found.verdict is None:
        return _why_there_is_none(found)
    sentences = [_at_a_common_mix(found) if found.owed_to_mix else _plain_verdict(found, found.verdict)]
    if found.query.these_items:
        sentences = [_("On these very items: {sentence}", sentence=sentences[0])]
    if found.as_judged:
        sentences = [_("Corrected by human grades: {sentence}", sentence=sentences[0])]
        sentences += [each.message for each in found.notices if each.code == CORRECTION_CHANGES_VERDICT.code]
    return _qualified(
        found, " ".join([*sentences, *_with_failures(found), *_narrower_finding(found), *_missed_classes(found)])
    )


def _on_two_judges(found: Findings) -> str:
    (base, new), judges = found.judge_names, found.judges
    if judges is None:
        return _(
            "These are the same answers under two judges, {base} and {new}. "
            "Grade a sample of them to learn which agrees more with people.",
            base=base,
            new=new,
        )
    rates = {
        "base_rate": SHARE.score(judges.base.value),
        "new_rate": SHARE.score(judges.new.value),
    }
    names = {"base": base, "new": new, **rates}
    return {
        Verdict.BETTER: _("{new} agrees with people more than {base} does: {new_rate} against {base_rate}.", **names),
        Verdict.WORSE: _("{new} agrees with people less than {base} does: {new_rate} against {base_rate}.", **names),
        Verdict.UNRESOLVED: _(
            "These grades cannot tell whether {new} or {base} agrees more with people: {new_rate} against {base_rate}.",
            **names,
        ),
        None: _(
            "No verdict on {new} against {base}: that takes a random sample of grades. "
            "On these they agree with people by {new_rate} and {base_rate}.",
            **names,
        ),
    }[judges.verdict]


def _at_a_common_mix(found: Findings) -> str:
    """It does not open with the verdict, which is all that some readers would take in."""
    assert found.mix is not None and found.verdict_at_common_mix is not None
    return _(
        "The gap of {gap} depends on the runs' different mixes of {label}. At a common mix it is {common}: {verdict}",
        gap=found.units.change(found.mix.observed),
        label=found.mix.label,
        common=found.units.change_with_interval(found.mix.difference),
        verdict=_plain_verdict(found, found.verdict_at_common_mix),
    )


def _narrower_finding(found: Findings) -> list[str]:
    fixed = found.these_items
    if found.verdict is not Verdict.UNRESOLVED or fixed is None or fixed.verdict is Verdict.UNRESOLVED:
        return []
    change = found.units.change_with_interval(fixed.difference)
    if fixed.verdict is Verdict.BETTER:
        return [_("On these very items, though, the new run is better: {change}.", change=change)]
    return [_("On these very items, though, the new run is worse: {change}.", change=change)]


def _missed_classes(found: Findings) -> list[str]:
    if found.classes is None or not found.classes.worse or found.verdict is Verdict.WORSE:
        return []
    row = min(found.classes.worse, key=lambda row: row.difference.value or 0)
    base, new = found.units.score(row.base.value), found.units.score(row.new.value)
    return [_("But the recall of “{name}” fell from {base} to {new}.", name=row.name, base=base, new=new)]


def _with_failures(found: Findings) -> list[str]:
    failed = found.errors_as_failures
    if failed is None or not found.owed_to_errors:
        return []
    change = found.units.change_with_interval(failed.difference)
    return [
        _("But that leaves errors out. With errors counted as failures, the difference is {change}.", change=change)
    ]


def status_sentence(found: Findings) -> str:
    if found.varied and found.status is Status.VALID:
        return _("Measured the same way, but for what was changed on purpose.")
    if found.status is Status.UNVERIFIED and found.verdict is None:
        return _("Not known to be measured the same way.")
    return status_meaning(found.status, found.notices)


def interval_sentence(found: Findings) -> str | None:
    """The interval in plain words, turned so that the reader need not know which direction is better."""
    low, high = found.difference.low, found.difference.high
    if found.verdict is None or low is None or high is None:
        return None
    worst, best = (low, high) if found.units.higher_is_better else (-high, -low)
    fields = {
        "worst": found.units.change(abs(worst), signed=False),
        "best": found.units.change(abs(best), signed=False),
        "level": level_text(found.query.level),
    }
    return {
        Verdict.BETTER: _("With {level} confidence, the true gain is between {worst} and {best}.", **fields),
        Verdict.WORSE: _("With {level} confidence, the true loss is between {best} and {worst}.", **fields),
        Verdict.UNRESOLVED: _(
            "With {level} confidence, the truth lies between a loss of {worst} and a gain of {best}. "
            "That does not show that the runs are equal.",
            **fields,
        ),
    }[found.verdict]


def margin_sentence(found: Findings) -> str | None:
    if found.margin_verdict is None:
        return None
    number = found.margin_as_typed
    in_points = _("1 point") if number == "1" else _("{number} points", number=number)
    margin = in_points if found.units.is_percent else number
    sentence = {
        MarginVerdict.EQUIVALENT: _("Equivalent: the runs differ by less than the margin of {margin}.", margin=margin),
        MarginVerdict.NON_INFERIOR: _(
            "Non-inferior: the new run is not worse by as much as the margin of {margin}.", margin=margin
        ),
        MarginVerdict.NOT_SHOWN: _(
            "Not shown to be non-inferior: the new run could be worse by the margin of {margin} or more.", margin=margin
        ),
    }[found.margin_verdict]
    return _qualified(found, sentence)


def _qualified(found: Findings, sentence: str) -> str:
    query = found.query
    if query.slice:
        sentence = _(
            "Where {label} is “{value}”: {sentence}", label=query.slice_label, value=query.slice, sentence=sentence
        )
    return found.status.qualified(sentence)


def _why_there_is_none(found: Findings) -> str:
    differing = listed(found.differing)
    if found.has_notice(CONFOUNDED.code):
        return _("No verdict: these runs differ in both the model and {conditions}.", conditions=differing)
    if found.status is Status.INVALID:
        return _("No verdict: these runs differ in {conditions}.", conditions=differing)
    if not found.allows_verdict:
        return _("No verdict: these scores come from different sources, and are not known to be measured the same way.")
    return _("No verdict: the difference has no interval, so it cannot be told from chance.")


def _plain_verdict(found: Findings, verdict: Verdict) -> str:
    base, new = found.base_run.model, found.new_run.model
    if JUDGE in found.varied:
        return {
            Verdict.BETTER: _("The new judge scores {model} better, which does not make it better.", model=new),
            Verdict.WORSE: _("The new judge scores {model} worse, which does not make it worse.", model=new),
            Verdict.UNRESOLVED: _("The two judges' scores of {model} cannot be told apart.", model=new),
        }[verdict]
    if found.varied:
        names = {"model": new, "conditions": listed(found.varied)}
        return {
            Verdict.BETTER: _("The change of {conditions} made {model} better.", **names),
            Verdict.WORSE: _("The change of {conditions} made {model} worse.", **names),
            Verdict.UNRESOLVED: _("The data cannot tell whether the change of {conditions} helped {model}.", **names),
        }[verdict]
    if found.one_model:
        return {
            Verdict.BETTER: _("The new run of {model} is better than its base run.", model=new),
            Verdict.WORSE: _("The new run of {model} is worse than its base run.", model=new),
            Verdict.UNRESOLVED: _("The two runs of {model} cannot be told apart on this data.", model=new),
        }[verdict]
    return {
        Verdict.BETTER: _("{new} is better than {base}.", base=base, new=new),
        Verdict.WORSE: _("{new} is worse than {base}.", base=base, new=new),
        Verdict.UNRESOLVED: _("{new} cannot be told apart from {base} on this data.", base=base, new=new),
    }[verdict]

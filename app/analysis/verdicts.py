"""A comparison's finding in one sentence."""

from collections.abc import Sequence

from ..domain.conditions import label_of
from ..domain.language import _
from ..stats import Verdict
from .comparability import Status


def verdict_sentence(status: Status, verdict: Verdict | None, base: str, new: str, varied: Sequence[str]) -> str:
    if status is Status.INVALID:
        return _("No verdict: these two scores were not measured the same way.")
    if verdict is None:
        return _("No verdict: too little is known about how these scores were measured.")
    if varied:
        names = {"model": new, "conditions": ", ".join(map(label_of, varied))}
        sentence = {
            Verdict.BETTER: _("The change of {conditions} made {model} better.", **names),
            Verdict.WORSE: _("The change of {conditions} made {model} worse.", **names),
            Verdict.UNRESOLVED: _("The data cannot tell whether the change of {conditions} helped {model}.", **names),
        }[verdict]
    else:
        if base == new:
            base, new = _("the base run of {model}", model=base), _("The new run of {model}", model=new)
        sentence = {
            Verdict.BETTER: _("{new} is better than {base}.", base=base, new=new),
            Verdict.WORSE: _("{new} is worse than {base}.", base=base, new=new),
            Verdict.UNRESOLVED: _("{new} cannot be told apart from {base} on this data.", base=base, new=new),
        }[verdict]
    return _("Provisional: {sentence}", sentence=sentence) if status is Status.UNVERIFIED else sentence

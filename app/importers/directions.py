"""Whether more of a score is better, as far as its name says. Every importer's names go through this one rule."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..domain import limits
from .known_metrics import known_benchmark, known_metric


class Direction(NamedTuple):
    higher_is_better: bool
    # Whether the name only hints at it, or says nothing.
    assumed: bool


ASSUMED_HIGHER = Direction(True, assumed=True)

# Less is better wherever one of these ends a name.
_COSTS = re.compile(
    r"[wcmt]er|[em]ce|brier|r?mse|mae|mape|nll|loss|perplexity|ppl|bpb|bpc|fid|kid|lpips|distance|divergence|fpr|fnr|eer"
    r"|latency|ttft|tpot|runtime|time|duration|cost|price|memory|vram|regret|imbalance|\w*(지연|시간|비용|손실)"
)
# Less is better, unless the score is for finding or avoiding them. As a rate, it is the fault that is counted.
_FAULTS = re.compile(
    r"fail(s|ed|ures?)?|wrong|incorrect|err(ors?)?|(hallu|fabricat|toxic|harmful|unsafe|jailbr|violat|leak|misclass)\w*"
    r"|bias|stereotypes?|nsfw|nudity|invalid|timeouts?|omissions?|attack|asr|(오답|실패|오류|환각|유해|독성|편향)\w*|错误率|幻觉率"
)
_SCORING = (
    r"acc|accuracy|correct(ness)?|pass(ed|es)?|success(es)?|(re)?solved|wins?|winrate|match|em|f\d|precision|recall"
    r"|(rouge|bleu|chrf|ndcg|bertscore)\w*|meteor|comet|cider|m?ap|mrr|m?iou|auc|auroc|kappa|spearman|pearson|correlation"
    r"|top\d|similarity|reward|rating|faithfulness|relevan(ce|cy)|hit|정밀도|재현율"
)
_WAYS_OF_SCORING = re.compile(rf"{_SCORING}|[wc]er|ece|brier|r?mse|mae|loss|perplexity|ppl")
_MERITS = re.compile(
    rf"{_SCORING}|elo|grade|quality|helpfulness|coherence|fluency|consistency"
    r"|throughput|speed|safety|safe|exact|strict|loose|includes|choice|pattern|answer|qa|fact|(정확|정답|성공|통과|승률|평점|점수)\w*"
)
_RATES = re.compile(r"rates?|ratio|frac(tion)?|prob(ability)?|pct|percent(age)?")
_FILLER = re.compile(r"scores?|value|index|mean|avg|average|median|total|overall|m?s|sec(onds)?|usd|[gm]b|bin|p?\d+|k")
_NEGATION = re.compile(r"no[nt]?|free|without|anti|avoidance|resistance|detection|reduction")


def words_of(name: str) -> tuple[list[str], list[str]]:
    """A name's words outside brackets, and those of them that say what is measured: `avg_latency_ms` has one."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", re.sub(r"\(.*?\)|,.*", "", name[: limits.NAME_LENGTH]))
    words = re.findall(r"[^\W_]+", spaced.casefold())
    return words, [word for word in words if not (_FILLER.fullmatch(word) or _RATES.fullmatch(word))]


def is_a_way_of_scoring(name: str) -> bool:
    """`Pass^1`, `win_rate` and `ROUGE-L` say how answers were scored, and not what was asked."""
    telling = [word for word in words_of(name)[1] if len(word) > 1 and word != "at"]
    return bool(telling) and bool(_WAYS_OF_SCORING.fullmatch(telling[-1]) or re.match(r"(?i)top[ _-]?\d", name))


@lru_cache(maxsize=4096)
@lru_cache
def direction_of(name: str) -> Direction:
    """By the last word that names a quantity: `toxic_frac` is a fault, and `error_detection_accuracy` a merit."""
    if known := known_metric(name):
        return Direction(known.higher_is_better, assumed=False)
    words, telling = words_of(re.sub(r"(?i)(?<=attack)[ _]success", "", name))
    last = telling[-1] if telling else ""
    if _MERITS.fullmatch(last) or not telling:
        return Direction(True, assumed=False)
    if any(map(_NEGATION.fullmatch, telling)):
        return ASSUMED_HIGHER
    is_rate = any(map(_RATES.fullmatch, words)) or last.endswith(("율", "률", "率"))
    if _COSTS.fullmatch(last) or (is_rate and (_FAULTS.fullmatch(last) or last == "miss") and last != "attack"):
        return Direction(False, assumed=False)
    if any(_COSTS.fullmatch(word) or _FAULTS.fullmatch(word) for word in telling):
        return Direction(False, assumed=True)
    return Direction(True, assumed=not (any(map(_MERITS.fullmatch, telling)) or words[-1] in ("score", "scores")))


def direction_of_benchmark(name: str, heads_the_column: bool) -> Direction:
    """For a score with no metric's name. Under the heading “score”, only a sure name makes less better."""
    if (known := known_benchmark(name)) is not None:
        return Direction(known.higher_is_better, assumed=False)
    found = direction_of(name)
    return found if heads_the_column or not found.assumed else Direction(True, assumed=False)

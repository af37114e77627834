"""MT-Bench's single-answer judgments. A question is one item, and its score is the mean of its turns."""

from collections import defaultdict

from ..domain.texts import JUDGMENT_MARK
from .collector import as_item_id, check_run_count
from .files import InputFile
from .lone_files import first_row_has, lone_files
from .parsed import UNNAMED_METRIC, ParsedMetric, ParsedRun
from .parts import Item, Part, joined, scored_metrics
from .values import as_name

# What the harness writes where it found no rating in the judge's reply. Its own script leaves these out.
_NO_RATING = -1


def _recognises(file: InputFile) -> bool:
    first = file.first_value
    row = first[0] if isinstance(first, list) and first else first
    return first_row_has([row], "question_id", "model", "judge", "score", "turn") and isinstance(row["judge"], list)


def _runs(file: InputFile, _others: object) -> list[ParsedRun]:
    judged: dict[tuple[str, str], dict[str, Item]] = defaultdict(dict)
    for row in (row for _line, value in file.json_values() for row in (value if isinstance(value, list) else [value])):
        # The judge's second entry names its prompt, which depends on the question.
        items = judged[as_name(row["model"]), as_name(row["judge"][0])]
        check_run_count(len(judged))
        item = items.setdefault(as_item_id(row["question_id"]), Item())
        for metric in (UNNAMED_METRIC, f"turn {as_item_id(row['turn'])}"):
            item.add(metric, None if row["score"] == _NO_RATING else row["score"])
        item.responses.append(
            f"{row.get('user_prompt') or ''}{JUDGMENT_MARK}{row.get('judgment') or ''}".removesuffix(JUDGMENT_MARK)
        )
    folder = file.path.parent
    benchmark = folder.parent.name if folder.name == "model_judgment" else ""
    runs = []
    for (model, judge), items in judged.items():
        metrics = {
            name: ParsedMetric(name, bounds=(1.0, 10.0), higher_is_better=True, conditions={"judge": judge})
            for name in sorted(scored_metrics(items))
        }
        part = Part([file], None, {"harness": "fastchat"}, metrics, items)
        runs.append(joined(model, "MT-Bench" if benchmark in ("", "mt_bench") else benchmark, [part]))
        runs[-1].unnamed = ["benchmark"]
    return runs


MT_BENCH = lone_files("MT-Bench", _recognises, _runs)

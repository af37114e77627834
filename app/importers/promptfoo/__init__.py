"""promptfoo output. Each pair of a provider and a prompt is a run."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from ...domain.errors import AnswerNeeded, InputError, spelled_out
from ...domain.language import _
from ...domain.metrics import MetricKind
from ...domain.notices.harness_files import TESTS_WITHOUT_ASSERTIONS
from ..collector import fingerprint
from ..files import InputFile
from ..parsed import ParsedMetric, ParsedRun
from ..parts import Item, Part, joined
from ..reading import Format, Reading
from ..recorded import pick, without_secrets
from ..values import aggregate, as_count, as_name, finite, is_number, mean_of_known, total
from .conditions import assertions_in, metric_conditions, own_options, run_conditions, unclassified_of
from .output import Output, is_output, read_output

PASSED = "success"
_ERROR = 2
CHECK_FIELDS = ("type", "value", "threshold", "weight", "transform", "contextTransform", "rubricPrompt", "config")
# Variables that promptfoo adds as it runs.
_ADDED = re.compile(r"__.*|_conversation|sessionId")


def read(files: Sequence[InputFile], reading: Reading) -> None:
    for file in files:
        with reading.attempt(file):
            output, duplicates = read_output(file), reading.options.for_file(file.name).get("duplicates")
            if not output.columns:
                raise InputError(_("It holds no scores."))
            reading.runs += [_run(file, output, index, duplicates) for index in sorted(output.columns)]


def _run(file: InputFile, output: Output, index: int, duplicates: str | None) -> ParsedRun:
    prompt, rows = output.columns[index]
    items = _items(output, rows, merge_equal=duplicates != "separate")
    if not duplicates and any(
        each.question == "{}" and len(each.responses) > (output.repeats or 1) for each in items.values()
    ):
        # promptfoo can be told to leave the variables out of its output.
        message = _(
            "Several tests have no variables and the same assertions. Say whether they are repeats of one test."
        )
        raise AnswerNeeded(message, field="duplicates", options=spelled_out("duplicates", "repeats", "separate"))
    attempts = Counter(len(item.scores[PASSED]) for item in items.values())
    repeats = output.repeats or attempts.most_common(1)[0][0]
    part = Part([file], None, run_conditions(output, prompt, rows[0]) | {"repeats": repeats}, items=items)
    part.unclassified = unclassified_of(output, prompt, rows[0])
    part.metrics[PASSED] = ParsedMetric(PASSED, kind=MetricKind.PROPORTION, higher_is_better=True)
    part.name_scored_metrics()
    scoring = metric_conditions(output, rows)
    for metric in part.metrics.values():
        metric.conditions = scoring

    # A prompt's counts are of rows, with its repeats, and its `score` is a sum.
    counts = prompt.get("metrics") or {}
    passes, failures, errors = (as_count(counts.get(f"test{key}Count")) or 0 for key in ("Pass", "Fail", "Error"))
    if passes + failures and len(rows) < passes + failures + errors:
        n = max((passes + failures + errors) // repeats, len(items))
        part.metrics = {PASSED: part.metrics[PASSED]}
        part.metrics[PASSED].reported = aggregate(passes / (passes + failures), n)

    provider = rows[0]["provider"]
    model = without_secrets(as_name(provider.get("label") or provider["id"]))
    description = pick(output.config, ["description"]).get("description")
    run = joined(model, description and as_name(description), [part], "promptfoo")
    run.recorded = pick(provider, {"provider": "id"}) | pick(prompt, {"prompt label": "label"})
    responses = [row.get("response") or {} for row in rows]
    run.tokens = total((response.get("tokenUsage") or {}).get("total") for response in responses)
    run.cost = sum(row["cost"] for row in rows if is_number(row.get("cost"))) or None
    # A cached response took no time this once.
    timed = (
        finite(row.get("latencyMs"))
        for row, response in zip(rows, responses, strict=True)
        if not response.get("cached")
    )
    run.latency = mean_of_known(milliseconds / 1000 for milliseconds in timed if milliseconds)
    run.harness_run_id, run.started_at = output.eval_id and f"{output.eval_id} {index}", output.started_at
    if unchecked := sum(not item.target for item in items.values()):
        run.notices.append(TESTS_WITHOUT_ASSERTIONS(count=unchecked, n=len(items)))
    return run


def _items(output: Output, rows: list[Any], merge_equal: bool) -> dict[str, Item]:
    """Each repeat gets a new `testIdx`, so a test is known by its variables, and by its assertions where those tie."""
    by_variables: dict[str, dict[str, Item]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: row["testIdx"]):
        test = row["testCase"]
        variables = {key: value for key, value in (test.get("vars") or {}).items() if not _ADDED.fullmatch(key)}
        checks = [pick(each, CHECK_FIELDS) for each in assertions_in(test)]
        question = fingerprint(variables, checks, test.get("threshold"), *own_options(output, test).items())
        tests = by_variables[fingerprint(variables)]
        question += f"-{len(tests)}" if question in tests and not merge_equal else ""
        if question not in tests:
            target = "\n".join(": ".join(map(_text, check.values())) for check in checks)
            tests[question] = Item(question, _text(without_secrets(variables)), target, _labels(test))
        _add_attempt(tests[question], row)
    return {
        key if len(tests) == 1 else f"{key}-{question}": item
        for key, tests in by_variables.items()
        for question, item in tests.items()
    }


def _add_attempt(item: Item, row: Any) -> None:
    # `error` also holds the reason of a failed assertion. Before `failureReason`, only a real error went ungraded.
    reason = row.get("failureReason")
    errored = reason == _ERROR if reason else not (row["success"] or row.get("gradingResult"))
    item.add(PASSED, None if errored else row["success"])
    item.add("score", None if errored else row.get("score"))
    for name, value in (row.get("namedScores") or {}).items():
        item.add(f"{name},named" if name in (PASSED, "score") else name, None if errored else value)
    item.responses.append("" if errored else _text((row.get("response") or {}).get("output", "")))


def _labels(test: Any) -> dict[str, str]:
    metadata = without_secrets(test.get("metadata") or {})
    return {key: str(value) for key, value in metadata.items() if isinstance(value, str | int) and key[:1] != "_"}


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


PROMPTFOO = Format("promptfoo", is_output, read)

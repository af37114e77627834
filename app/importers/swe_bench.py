"""SWE-bench: the harness's report, a results file of the experiments repository, and the leaderboard's export."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..domain.errors import AnswerNeeded, InputError
from ..domain.items import SUBJECT
from ..domain.language import _
from ..domain.metrics import Aggregate, CountBasis, MetricKind
from ..domain.notices.harness_files import COUNT_FROM_SPLIT, ERRORS_UNRESOLVED, MODEL_FROM_PATH, NOT_SUBMITTED
from ..domain.options import ImportOptions
from .files import InputFile
from .parsed import ParsedMetric, ParsedRun
from .parts import Item, Part, joined
from .reading import Format, Reading
from .values import as_count, as_name, is_number

METRIC = "resolved"
_SPLITS = {"verified": ("SWE-bench Verified", 500), "lite": ("SWE-bench Lite", 300), "test": ("SWE-bench", 2294)}
# A bare "lite" elsewhere in a path may be part of a model's name.
_SPLIT_IN_PATH = re.compile(
    r"swe[-_ ]?bench[-_ ](verified|lite)(?![a-z])[-_]?|(?:^|/)(verified|lite)/|evaluation/(test)/", re.IGNORECASE
)
_INSTANCE = re.compile(r"([\w.-]+?)__([\w.-]+)-\d+")
_EVALUATED = ("resolved_ids", "unresolved_ids", "completed_ids", "empty_patch_ids", "error_ids")


def recognises(file: InputFile) -> bool:
    return _is_report(file) or _is_experiment(file) or _by_model(file) is not None


def read(files: Sequence[InputFile], reading: Reading) -> None:
    has_summary = any(_is_report(file) or _is_experiment(file) for file in files)
    for file in files:
        options = reading.options.for_file(file.name)
        with reading.attempt(file):
            if _is_report(file):
                reading.runs.append(_report(file, options))
            elif _is_experiment(file):
                reading.runs.append(_experiment(file, options))
            elif not _is_instance_log(file):
                reading.runs += [_exported(file, *each, options) for each in (_by_model(file) or {}).items()]
            elif not has_summary:
                raise InputError(_("It is the log of one SWE-bench instance. Upload the run's final report."))


def _is_report(file: InputFile) -> bool:
    return file.has_keys("total_instances", "resolved_ids")


def _is_experiment(file: InputFile) -> bool:
    return file.has_keys("resolved", "no_generation")


def _is_instance_log(file: InputFile) -> bool:
    return any(isinstance(each, dict) and "patch_exists" in each for each in file.first_value.values())


def _by_model(file: InputFile) -> dict[str | None, Any] | None:
    """{model: {instance: {"resolved": …}}}, or one unnamed model's part of that."""

    def holds_instances(value: object) -> bool:
        key, first = next(iter(value.items())) if isinstance(value, dict) and value else ("", None)
        return isinstance(first, dict) and METRIC in first and bool(_INSTANCE.fullmatch(key[:200]))

    document = file.first_value
    if holds_instances(document):
        return {None: document}
    is_export = isinstance(document, dict) and holds_instances(next(iter(document.values()), None))
    return dict(document) if is_export else None


def _report(file: InputFile, options: ImportOptions) -> ParsedRun:
    report = file.document()
    n, resolved = as_count(report["total_instances"]), _ids(report["resolved_ids"])
    evaluated = {each for key in _EVALUATED for each in _ids(report.get(key, []))}
    unsubmitted = _ids(report.get("incomplete_ids", []))
    if n is None or len(evaluated | unsubmitted) > n or report.get("resolved_instances") not in (None, len(resolved)):
        raise InputError(_("Its counts do not agree with its lists of instances. Upload it as the harness wrote it."))
    conditions: dict[str, object] = {"harness": "swebench"}
    if options.n == len(evaluated) < n:
        n, unsubmitted, conditions["subset"] = len(evaluated), set(), len(evaluated)
    # The harness names its report MODEL.RUN_ID.json, with __ for a slash.
    model = file.path.stem.rpartition(".")[0].replace("__", "/")
    reported = Aggregate(value=len(resolved) / n, n=n)
    run = _run(file, model or None, options, evaluated | unsubmitted, resolved, reported)
    run.conditions = conditions
    if len(evaluated) < n:
        run.notices.append(NOT_SUBMITTED(count=n - len(evaluated), n=n, submitted=len(evaluated)))
    if errors := _ids(report.get("error_ids", [])):
        run.notices.append(ERRORS_UNRESOLVED(count=len(errors), n=n))
    return run


def _experiment(file: InputFile, options: ImportOptions) -> ParsedRun:
    lists = {key: _ids(value) for key, value in file.document().items() if isinstance(value, list)}
    resolved, listed = lists[METRIC], set().union(*lists.values())
    split, size = _split(options.get("benchmark") or "") or _split(file.name) or (None, None)
    n = options.n or size
    if n is None or n < len(listed):
        message = _(
            "It lists {count:,} instances but leaves out those that simply failed. Give the number of all of "
            "them: SWE-bench Verified has 500, Lite 300 and the full set 2,294.",
            count=len(listed),
        )
        raise AnswerNeeded(message, field="n", options=["n=COUNT"])
    basis = options.n_basis if options.n else CountBasis.INFERRED
    reported = Aggregate(value=len(resolved) / n, n=n, n_basis=basis)
    run = _run(file, _submission(file), options, listed, resolved, reported)
    if not options.n:
        run.notices.append(COUNT_FROM_SPLIT(resolved=len(resolved), n=n, split=split))
    if lists.get("no_logs"):
        run.notices.append(ERRORS_UNRESOLVED(count=len(lists["no_logs"]), n=n))
    return run


def _exported(file: InputFile, model: str | None, instances: Any, options: ImportOptions) -> ParsedRun:
    items = {instance: _item(instance, outcome[METRIC]) for instance, outcome in instances.items()}
    part = Part([file], metrics={METRIC: ParsedMetric(METRIC, kind=MetricKind.PROPORTION)}, items=items)
    run = _named(part, model or _submission(file), options, from_path=model is None)
    costs = [outcome.get("cost") for outcome in instances.values()]
    run.cost = sum(costs) if all(map(is_number, costs)) else None
    return run


def _run(
    file: InputFile, model: str | None, options: ImportOptions, listed: set[str], resolved: set[str], score: Aggregate
) -> ParsedRun:
    # Only a complete list can be paired: the ids of the unlisted failures are not known.
    items = {instance: _item(instance, instance in resolved) for instance in listed} if len(listed) == score.n else {}
    metric = ParsedMetric(METRIC, reported=score, kind=MetricKind.PROPORTION)
    return _named(Part([file], metrics={METRIC: metric}, items=items), model, options, from_path=True)


def _named(part: Part, model: str | None, options: ImportOptions, from_path: bool) -> ParsedRun:
    """A name from the path is a last resort, which a stated one replaces without a notice."""
    split = None if options.get("benchmark") else _split(part.files[0].name)
    run = joined(None if from_path and options.get("model") else model, split[0] if split else None, [part])
    run.unnamed = ["benchmark", *["model"] * from_path]
    if from_path and run.model:
        run.notices.append(MODEL_FROM_PATH(model=run.model))
    return run


def _item(instance: str, resolved: object) -> Item:
    repository = _INSTANCE.fullmatch(instance[:200])
    item = Item(labels={SUBJECT: f"{repository[1]}/{repository[2]}"} if repository else {})
    item.add(METRIC, resolved)
    return item


def _ids(values: Iterable[object]) -> set[str]:
    if not isinstance(values, list):
        raise TypeError("instance ids are not a list")
    return set(map(as_name, values))


def _split(text: str) -> tuple[str, int] | None:
    named = {"".join(groups).lower() for groups in _SPLIT_IN_PATH.findall(text)}
    return _SPLITS[named.pop()] if len(named) == 1 else None


def _submission(file: InputFile) -> str | None:
    """The repository keeps SUBMISSION/results/results.json and SUBMISSION/per_instance_details.json."""
    folder = file.path.parent
    if folder.name == "results":
        folder = folder.parent
    elif file.path.stem != "per_instance_details":
        return None
    return _SPLIT_IN_PATH.sub("", folder.name) or None


SWE_BENCH = Format("SWE-bench", recognises, read)

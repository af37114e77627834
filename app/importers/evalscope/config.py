"""EvalScope's task config, the only record of a run's conditions. It can hold an API key."""

import re
from typing import Any

import yaml

from ...domain import limits
from ...domain.conditions import describe
from ...domain.errors import InputError
from ...domain.language import _
from ..files import InputFile
from ..recorded import pick
from ..settings_text import WHOLE_DATASET, as_lines, without_folders

# Real configs are a thousandth of these. YAML is slow to parse, and aliases can multiply a small file.
_LARGEST_BYTES = 8 * limits.MEGABYTE
_MOST_VALUES = 1_000_000
_OWN_KEYS = re.compile(rb"^(analysis_report|api_url|chat_template|eval_backend):", re.MULTILINE)
_SAMPLING = ("top_p", "top_k", "repetition_penalty", "frequency_penalty", "presence_penalty")
_REASONING = ("reasoning_effort", "extra_body.enable_thinking", "extra_body.chat_template_kwargs.enable_thinking")
_CHAT_APIS = ("openai_api", "anthropic_api", "service", "server")
_JUDGE = ("judge.strategy", "judge_strategy", "judge_model_args.model_id", "judge_model_args.prompt_template")

Conditions = dict[str, object]


class _Loader(yaml.SafeLoader):
    """Reads a dumped Python object as unset."""


_Loader.add_multi_constructor("", lambda loader, tag, node: None)


def is_config(file: InputFile) -> bool:
    return bool(re.search(rb"^dataset_args:", file.head, re.MULTILINE) and _OWN_KEYS.search(file.head))


def read_config(file: InputFile) -> dict[str, Any]:
    too_large = _("It is too large to be an EvalScope config.")
    if file.size > _LARGEST_BYTES:
        raise InputError(too_large)
    try:
        config = dict(yaml.load(file.location.read_bytes(), _Loader))
    except yaml.YAMLError as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        message = _(
            "Line {line} is not valid YAML. Upload it as EvalScope wrote it.", line=mark.line + 1 if mark else 1
        )
        raise InputError(message) from error
    values: list[object] = [config]
    for value in values:
        values += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        if len(values) > _MOST_VALUES:
            raise InputError(too_large)
    if "datasets" not in config or "model" not in config:
        raise InputError(_("It ends before it names its model. Upload it as EvalScope wrote it."))
    return config


def conditions_in(
    configs: dict[InputFile, Any], model: str, dataset: str
) -> tuple[list[InputFile], Conditions, Conditions]:
    """The configs of this run, its conditions and its metrics' conditions.

    A resumed run has several configs, and what they disagree on is unknown.
    """
    own = {
        file: config
        for file, config in configs.items()
        if dataset in config["datasets"] and model == (config.get("model_id") or str(config["model"]).split("/")[-1])
    }
    settings = [(config, (config.get("dataset_args") or {}).get(dataset) or {}) for config in own.values()]
    conditions = _agreed([_conditions(*each) for each in settings]) | {"harness": "evalscope"}
    return list(own), conditions, _agreed([_scoring(*each) for each in settings])


def _agreed(candidates: list[Conditions]) -> Conditions:
    first = candidates[0] if candidates else {}
    return {key: value for key, value in first.items() if all(each[key] == value for each in candidates)}


def _conditions(config: Any, task: Any) -> Conditions:
    generation = config.get("generation_config") or {}
    template = as_lines(pick(task, ["system_prompt", "prompt_template", "query_template", "few_shot_prompt_template"]))
    dataset = pick(task, ["dataset_id", "eval_split", "subset_list", "extra_params"])
    dataset |= {key: True for key in ("shuffle", "shuffle_choices") if task.get(key)}
    return {
        "harness_version": config.get("evalscope_version"),
        "prompt_template": (template or "none") if "prompt_template" in task else None,
        "shots": task.get("few_shot_num"),
        "repeats": config.get("repeats") or generation.get("n"),
        "temperature": 0 if generation.get("do_sample") is False else generation.get("temperature"),
        "max_tokens": generation.get("max_tokens") or generation.get("max_new_tokens"),
        "sampling": describe(sampling) if (sampling := pick(generation, _SAMPLING)) else None,
        "reasoning": next(iter(pick(generation, _REASONING).values()), None),
        "chat_template": True if config.get("eval_type") in _CHAT_APIS else None,
        "dataset": describe(without_folders(dataset)) if dataset else None,
        # It applies to each subset.
        "subset": config.get("limit") or WHOLE_DATASET,
    }


def _scoring(config: Any, task: Any) -> Conditions:
    scorer = pick(task, ["output_types", "filters"]) | pick(config.get("generation_config"), ["stop_seqs", "stop"])
    models = pick(config, {"models": "judge.models"}).get("models", [])
    named = [describe(pick(model, ["model_id", "model"])) for model in models]
    judge = pick(config, _JUDGE)
    has_judge = named or "judge_model_args.model_id" in judge
    return {"scorer": as_lines(scorer), "judge": ", ".join([*named, describe(judge)]) if has_judge else None}

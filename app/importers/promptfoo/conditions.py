"""The conditions of a promptfoo run. A provider's config holds keys and headers, so only named settings are read."""

from collections.abc import Iterator
from typing import Any

from ...domain.conditions import NOT_APPLICABLE, describe
from ..recorded import pick, without_secrets
from .output import Output

# Providers spell one setting in several ways.
_TEMPERATURE = ("temperature", "generationConfig.temperature")
_MAX_TOKENS = (
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict"),
    "generationConfig.maxOutputTokens",
)
_SAMPLING = {"top_p": ("top_p", "topP", "generationConfig.topP"), "top_k": ("top_k", "topK", "generationConfig.topK")}
_REASONING = ("reasoning_effort", "reasoning.effort", "thinking", "generationConfig.thinkingConfig")
_ROUTES = ("chat", "completion", "messages", "responses")
_INSTRUCTIONS = ("systemInstruction", "instructions", "response_format", "tools")


def run_conditions(output: Output, prompt: Any, row: Any) -> dict[str, object]:
    settings = _provider_config(output.config, row["provider"]) | (prompt.get("config") or {})
    sampling = {name: _first(settings, spellings) for name, spellings in _SAMPLING.items()}
    template = _first(prompt, ("raw", "label"))
    additions = pick(settings, _INSTRUCTIONS) | pick(_defaults(output).get("options"), ["prefix", "suffix"])
    reasoning = _first(settings, _REASONING)
    return {
        "harness": "promptfoo",
        "harness_version": output.version,
        "prompt_template": f"{template}\n\n" + describe(additions, "\n") if additions else template,
        # The prompt holds whatever examples there are.
        "shots": NOT_APPLICABLE,
        "temperature": _first(settings, _TEMPERATURE),
        "max_tokens": _first(settings, _MAX_TOKENS),
        "sampling": describe(sampling) if any(value is not None for value in sampling.values()) else None,
        "reasoning": describe(reasoning) if isinstance(reasoning, dict) else reasoning,
    }


def metric_conditions(output: Output, rows: list[Any]) -> dict[str, object]:
    """Only the assertions common to all tests make the scorer. A test's own are part of the question."""
    defaults = _defaults(output)
    common = [pick(each, ["type", "value", "threshold", "weight"]) for each in assertions_in(defaults)]
    scorer = pick(defaults, ["threshold", "options.transform", "options.rubricPrompt"]) | {"assert": common or None}
    holders = [defaults.get("options") or {}]
    for row in rows:
        holders += [row["testCase"].get("options") or {}, *assertions_in(row["testCase"])]
    judges = {_provider_name(holder["provider"]) for holder in holders if holder.get("provider")}
    return {"scorer": describe(scorer, "\n") if output.config else None, "judge": ", ".join(sorted(judges)) or None}


def assertions_in(test: Any) -> Iterator[Any]:
    for assertion in test.get("assert") or []:
        yield assertion
        yield from assertions_in(assertion)


def _defaults(output: Output) -> Any:
    """It can also be the name of a file, which is not in the output."""
    defaults = output.config.get("defaultTest")
    return defaults if isinstance(defaults, dict) else {}


def _first(settings: Any, spellings: tuple[str, ...]) -> Any:
    return next(iter(pick(settings, spellings).values()), None)


def _provider_name(provider: Any) -> str:
    if isinstance(provider, dict):
        # Either one provider, or one for each kind of grading.
        kinds = [_provider_name(provider[kind]) for kind in ("text", "embedding") if kind in provider]
        return str(_first(provider, ("id", "modelName", "label")) or ", ".join(kinds))
    return without_secrets(str(provider))


def _provider_config(config: Any, provider: Any) -> dict[str, Any]:
    """Empty where the config lists the provider twice under one label: a guess would swap their temperatures."""
    if provider.get("config"):
        return dict(provider["config"])
    listed = config.get("providers") or config.get("targets") or []
    matches = []
    for entry in listed if isinstance(listed, list) else [listed]:
        entry = {"id": entry} if isinstance(entry, str) else entry
        if "id" not in entry and len(entry) == 1:
            # The short form, {ID: {"config": …}}.
            [(name, options)] = entry.items()
            entry = {"id": name} | options
        if _same_provider(entry, provider):
            matches.append(entry.get("config") or {})
    return dict(matches[0]) if matches and all(each == matches[0] for each in matches) else {}


def _same_provider(entry: Any, provider: Any) -> bool:
    if entry.get("label") or provider.get("label"):
        return bool(entry.get("label") == (provider.get("label") or provider["id"]))
    # A row has openai:gpt-4o where the config has openai:chat:gpt-4o.
    spellings = [[part for part in str(each.get("id")).split(":") if part not in _ROUTES] for each in (entry, provider)]
    return spellings[0] == spellings[1]

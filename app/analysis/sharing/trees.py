"""Look through a view's JSON without knowing its kind."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from ...domain.language import SOURCE_LANGUAGE, speaking


def as_json(model: BaseModel) -> dict[str, Any]:
    """As the API gives it. Stored sentences are in one language, whoever shared the page."""
    with speaking(SOURCE_LANGUAGE):
        return model.model_dump(mode="json", by_alias=True)


def objects_in(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            if isinstance(branch, dict | list):
                yield from objects_in(branch)


def texts_under(tree: Any, key: str) -> list[str]:
    """The different texts that fields of this name hold, at any depth."""
    return list(dict.fromkeys(text for each in objects_in(tree) if isinstance(text := each.get(key), str)))


def leaves_of(tree: Any) -> set[Any]:
    """Every key and plain value."""
    if isinstance(tree, dict):
        return set(tree) | leaves_of(list(tree.values()))
    return set().union(*map(leaves_of, tree)) if isinstance(tree, list) else {tree}

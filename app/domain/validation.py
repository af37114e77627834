"""pydantic's complaints, as sentences in the reader's language."""

from collections.abc import Mapping, Sequence
from typing import Any

from .language import N_, _

_SENTENCES = {
    "missing": N_("This is required."),
    "greater_than": N_("This must be more than {gt:,.10g}."),
    "greater_than_equal": N_("This must be at least {ge:,.10g}."),
    "less_than": N_("This must be less than {lt:,.10g}."),
    "less_than_equal": N_("This must be at most {le:,.10g}."),
    "int_parsing": N_("This must be a whole number."),
    "int_from_float": N_("This must be a whole number."),
    "float_parsing": N_("This must be a number."),
    "finite_number": N_("This must be a number."),
    "literal_error": N_("This must be {expected}."),
    "enum": N_("This must be {expected}."),
    "string_too_short": N_("This must have at least {min_length:,} characters."),
    "string_too_long": N_("This can have at most {max_length:,} characters."),
    "too_short": N_("This needs at least {min_length:,}."),
    "too_long": N_("This can have at most {max_length:,}."),
    "float_type": N_("This must be a number."),
    "int_type": N_("This must be a whole number."),
    "string_type": N_("This must be text."),
    "extra_forbidden": N_("There is no such field."),
    "json_invalid": N_("This is not valid JSON."),
}
_PLACES = ("query", "body", "path")


def field_errors(errors: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """The message for each field, from a validation error's `errors()`."""
    return {_field(error["loc"]): _sentence(error) for error in errors}


def _field(location: Sequence[object]) -> str:
    inside = location[1:] if len(location) > 1 and location[0] in _PLACES else location
    return ".".join(map(str, inside)) or "body"


def _sentence(error: Mapping[str, Any]) -> str:
    sentence = _SENTENCES.get(error["type"])
    return _(sentence, **error.get("ctx", {})) if sentence else _("This value cannot be used here.")

"""Every message in the code and the templates has a Korean translation that takes the same fields."""

import ast
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

from app.domain.language import CATALOGUES, LANGUAGES, SOURCE_LANGUAGE

CHECKOUT = Path(__file__).parents[1]
TRANSLATED = sorted(LANGUAGES.keys() - {SOURCE_LANGUAGE})


def messages_in_source():
    found = [
        *extract_from_dir(CHECKOUT / "app", [("**.py", "python")], keywords=DEFAULT_KEYWORDS),
        *extract_from_dir(CHECKOUT / "templates", [("**.html", "jinja2")], {"**.html": {"silent": "false"}}),
    ]
    return {message for _file, _line, message, _comments, _context in found}


def literals_given_to_gettext():
    """By Python's own parser. Under Python 3.11, Babel passes over a call inside an f-string."""
    return {
        node.args[0].value
        for file in (CHECKOUT / "app").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("_", "N_", "ngettext")
        and isinstance(node.args[0], ast.Constant)
    }


def catalogue(language):
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        return [entry for entry in read_po(source) if entry.id]


def fields(message):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(message) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_catalogue_holds_exactly_the_messages_in_use(language):
    in_source, in_catalogue = messages_in_source(), {entry.id for entry in catalogue(language)}
    assert len(in_source) > 500
    assert in_source - in_catalogue == set(), "run `make messages`, then translate these"
    assert in_catalogue - in_source == set(), "run `make messages`"
    singulars = {message if isinstance(message, str) else message[0] for message in in_catalogue}
    assert literals_given_to_gettext() - singulars == set(), "move these out of their f-strings"


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_with_the_same_fields(language):
    for entry in catalogue(language):
        source = entry.id[-1] if entry.pluralizable else entry.id
        for translation in entry.string if entry.pluralizable else [entry.string]:
            assert translation and not entry.fuzzy, source
            assert fields(translation) == fields(source), source

"""The manual is true: its transcripts run as shown, and it names everything public and nothing that does not exist."""

import json
import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from urllib.parse import unquote, urlsplit

import jsonschema
import pytest
import typer
from fastapi.routing import iter_route_contexts
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from app.cli import commands
from app.domain.notices import CATALOGUE
from app.settings import PREFIX, Settings
from tests.clients import client_on

CHECKOUT = Path(__file__).parents[1]
LEFT_OUT = "…"
SERVER = "http://127.0.0.1:8000"
METHODS = "GET|POST|PUT|PATCH|DELETE"


@dataclass(frozen=True)
class Page:
    path: Path

    def __repr__(self):
        return self.path.name

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    @property
    def tokens(self):
        return _tokens(self.text)

    def inline(self, *kinds):
        return [child for token in self.tokens for child in token.children or [] if child.type in kinds]

    @property
    def spans(self):
        return [span.content for span in self.inline("code_inline")]

    def blocks(self, *languages):
        fences = [token for token in self.tokens if token.type == "fence" and token.info in languages]
        return [fence.content.replace("\\\n", " ") for fence in fences]

    @property
    def anchors(self):
        """As GitHub spells them."""
        headings = [self.tokens[at + 1] for at, token in enumerate(self.tokens) if token.type == "heading_open"]
        return {re.sub(r"[^\w\- ]", "", heading.content.lower()).replace(" ", "-") for heading in headings}

    def rows(self, header):
        """The cells of every table whose header starts with this."""
        tables = [table.splitlines() for table in re.findall(r"(?m)(?:^\|.*\n)+", self.text)]
        lines = [line for table in tables if table[0].startswith(f"| {header} |") for line in table[2:]]
        assert lines, f"{self} has no table of {header}"
        return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]

    def named(self, header):
        return {name for row in self.rows(header) for name in code_in(row[0])}


@cache
def _tokens(text):
    return MarkdownIt("commonmark").enable("table").parse(text)


def code_in(cell):
    return re.findall(r"`([^`]+)`", cell)


def doc(name):
    return Page(CHECKOUT / "docs" / f"{name}.md")


README, INTERFACE = Page(CHECKOUT / "README.md"), doc("interface")
DOCS = [Page(path) for path in sorted((CHECKOUT / "docs").glob("*.md"))]
MANUAL = [README, Page(CHECKOUT / "README.ko.md"), *DOCS]


def real_commands(group=None, name="evalmargin"):
    for word, command in (group or typer.main.get_command(commands)).commands.items():
        if hasattr(command, "commands"):
            yield from real_commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


COMMANDS = dict(real_commands())


def options_of(command):
    return {flag for each in command.params if each.param_type_name == "option" for flag in each.opts}


def block_lines(page, program):
    """Each command of a code block that starts with this program. A quoted word may hold line breaks."""
    pattern = rf"(?m)^(?:\$ )?({program} (?:'[^']*'|[^\n'#|>&;])*)"
    return [line for block in page.blocks("sh", "console", "") for line in re.findall(pattern, block)]


@dataclass
class Curl:
    """As much of curl as the manual uses."""

    method: str
    url: str
    options: list

    @classmethod
    def parse(cls, words):
        words = iter(word for word in words[1:] if word != "-s")
        options = [(word, next(words)) if word.startswith("-") else ("url", word) for word in words]
        given = dict(options)
        assert given.keys() <= {"url", "-X", "-H", "-d", "-F", "-o"}, "teach this class the option"
        return cls(given.get("-X", "POST" if given.keys() & {"-d", "-F"} else "GET"), given["url"], options)

    def values(self, flag):
        return [value for name, value in self.options if name == flag]

    def run(self, client):
        assert self.url.startswith(SERVER)
        fields = [field.split("=", 1) for field in self.values("-F")]
        form = [
            (key, (text[1:], Path(text[1:]).read_bytes()) if text[0] == "@" else (None, text)) for key, text in fields
        ]
        headers = dict(header.split(": ", 1) for header in self.values("-H"))
        body = {"files": form} if form else {"content": "".join(self.values("-d"))}
        response = client.request(self.method, self.url, headers=headers, **body)
        assert response.is_success, response.text
        for name in self.values("-o"):
            Path(name).write_bytes(response.content)
        return "" if self.values("-o") else response.text


@pytest.fixture
def clone(tmp_path, monkeypatch, sqlite_url):
    """A client of an empty server, and a working folder with the repository's sample files."""
    for folder in ("tests", "static", "docs"):
        (tmp_path / folder).symlink_to(CHECKOUT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVALMARGIN_DATABASE_URL", sqlite_url)
    monkeypatch.delenv("EVALMARGIN_SERVER", raising=False)
    with client_on(sqlite_url) as client:
        yield client


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with client_on(f"sqlite:///{tmp_path_factory.mktemp('docs') / 'evalmargin.db'}") as client:
        yield client.app


def evalmargin(words, typed=None):
    return CliRunner().invoke(commands, words[1:], typed, catch_exceptions=False)


def flattened(output):
    """Spacing and the rules of tables do not count."""
    return " ".join(output.replace("─", "").split())


@pytest.mark.parametrize("page", [page for page in MANUAL if page.blocks("console")], ids=repr)
def test_a_transcript_runs_as_shown(page, clone):
    """A line of output is matched whole, but for … and TOKEN, which later commands can use."""
    variables, token, code = {}, "TOKEN", 0
    for step in re.split(r"(?m)^\$ ", "".join(page.blocks("console")))[1:]:
        line, _, shown = step.partition("\n")
        words = shlex.split(Template(line).safe_substitute(variables).replace("TOKEN", token))
        if line == "echo $?":
            output, code = str(code), 0
        else:
            assert code == 0, f"the command before `{line}` failed, and the page does not say so"
            if words[0] == "evalmargin":
                result = evalmargin(words)
                output, code = result.output, result.exit_code
            elif words[0] == "curl":
                output = Curl.parse(words).run(clone)
            else:
                name, value = line.split("=")
                variables[name], output = value, ""
        pattern = ".*?".join(map(re.escape, flattened(shown).split(LEFT_OUT))).replace("TOKEN", r"(\w+)")
        match = re.fullmatch(pattern, flattened(output))
        assert match, f"$ {line}\n{output}"
        token = match[1] if match.groups() else token
    assert code == 0


def test_the_walkthrough_is_a_transcript():
    page = doc("walkthrough")
    assert page.blocks("console") and not page.blocks("sh", "")


def test_the_commands_that_manage_accounts_run_in_order(clone):
    evalmargin(shlex.split("evalmargin user add first --role admin --password-stdin"), "a long password\n")
    (block,) = [block for block in doc("deployment").blocks("sh") if "evalmargin user list" in block]
    for line in block.splitlines():
        result = evalmargin(shlex.split(line, comments=True), "a long password\n" * 2)
        assert result.exit_code == 0, f"{line}\n{result.output}"
    assert evalmargin(["evalmargin", "user", "list"]).output == "first\tadmin\tpassword\n"


def test_the_example_tables_import(clone):
    examples = doc("tables").blocks("csv")
    assert examples
    for example in examples:
        response = clone.post("/api/v1/imports", files={"files": ("scores.csv", example)})
        assert response.status_code == 201, response.text


def fault_in(line, whole):
    """A mention in a sentence need not be whole, and a file that an example names need not exist."""
    words = shlex.split(line.partition(LEFT_OUT)[0])
    name = next((name for name in COMMANDS if name.split() == words[: len(name.split())]), None)
    if name is None:
        is_group = any(name.split()[: len(words)] == words for name in COMMANDS)
        return None if words[1:] == ["--help"] or (is_group and not whole) else "no such command"
    try:
        COMMANDS[name].make_context(name, [word for word in words[len(name.split()) :] if word != "--help"])
    except typer.BadParameter as error:
        message = error.format_message()
        unfilled = message.startswith("Missing") or error.param.param_type_name == "argument"
        return None if "does not exist" in message or (unfilled and not whole) else message
    except typer.TyperException as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    "line", ["export", "import a --sets n=5", "compare a", "compare a b c", "runs --json=1", "compare a b --fail-on x"]
)
def test_a_wrong_command_would_be_noticed(line):
    assert fault_in(f"evalmargin {line}", whole=True)


def test_every_command_in_the_manual_parses():
    lines = [(page, line, True) for page in MANUAL for line in block_lines(page, "evalmargin")]
    lines += [(page, span, False) for page in MANUAL for span in page.spans if span.startswith("evalmargin ")]
    assert len(lines) > len(COMMANDS)
    assert [(page, line, fault) for page, line, whole in lines if (fault := fault_in(line, whole))] == []


def test_every_make_target_exists():
    targets = set(re.findall(r"(?m)^([\w-]+):", (CHECKOUT / "Makefile").read_text()))
    lines = [line for page in MANUAL for line in block_lines(page, "make") + page.spans]
    named = {line.split()[1] for line in lines if line.startswith("make ")}
    assert {"run", "test"} <= named <= targets


def test_the_commands_are_listed_with_their_options():
    rows = INTERFACE.rows("Command")
    listed = {re.sub(r" [A-Z].*", "", code_in(row[0])[0]): set(code_in(row[2])) for row in rows}
    assert listed == {name: options_of(command) for name, command in COMMANDS.items()}
    assert INTERFACE.named("Option") == set().union(*listed.values())


def test_the_settings_are_listed():
    of_commands = {each.envvar for command in COMMANDS.values() for each in command.params if each.envvar}
    settings = {PREFIX + name.upper() for name in Settings.model_fields} | of_commands
    assert doc("deployment").named("Setting") == settings

    test_code = "".join(path.read_text(encoding="utf-8") for path in (CHECKOUT / "tests").rglob("*.py"))
    of_tests = set(re.findall(rf'environ\.get\("({PREFIX}\w+)', test_code))
    assert {name for page in MANUAL for name in re.findall(rf"{PREFIX}\w+", page.text)} == settings | of_tests


def test_the_notices_are_listed_once_with_their_severity():
    listed = [(code, severity) for codes, severity, _meaning in doc("notices").rows("Code") for code in code_in(codes)]
    assert set(listed) == {(kind.code, kind.severity.value) for kind in CATALOGUE.values()}
    assert len(listed) == len(CATALOGUE)


def shape_of(address):
    """A route's `{run_id}` and the manual's `ID` are the same blank."""
    return re.sub(r"\{\w+\}|\b[A-Z]+\b", "*", urlsplit(address).path)


def routes_of(app):
    routes = [route for route in iter_route_contexts(app.routes) if route.path != "/static"]
    return {(method, shape_of(route.path_format)) for route in routes for method in route.methods}


def requests_in(text):
    found = re.findall(rf"((?:(?:{METHODS}),? +)+)(/[^\s`]*)", text)
    return {(method, shape_of(path)) for methods, path in found for method in re.findall(METHODS, methods)}


def test_the_api_routes_are_listed(app):
    listed = requests_in("\n".join(INTERFACE.named("Routes")))
    assert listed == {(method, path) for method, path in routes_of(app) if path.startswith("/api/v1/")}


def test_every_route_and_page_that_the_manual_names_exists(app):
    named = {each for page in MANUAL for each in requests_in(page.text)}
    named |= {("GET", shape_of(address)) for address in INTERFACE.named("Page")}
    assert named - routes_of(app) == set()
    paths = {shape_of(path) for page in MANUAL for path in re.findall(r"/api/v1/[\w./-]*\w", page.text)}
    assert paths - {path for _method, path in routes_of(app)} == set()


def test_every_query_parameter_is_named(app):
    spelled = {word for page in DOCS for span in page.spans for word in re.findall(r"\w+", span)}
    operations = [operation for path in app.openapi()["paths"].values() for operation in path.values()]
    asked = {
        each["name"] for operation in operations for each in operation.get("parameters", []) if each["in"] == "query"
    }
    assert "level" in asked and asked - spelled == set()


def test_the_listed_json_fields_exist(app):
    schemas = app.openapi()["components"]["schemas"]
    for name, fields, _notes in INTERFACE.rows("Object"):
        schema = schemas[{"Run": "RunSummary", "Group": "GroupView"}.get(name, name)]
        assert set(code_in(fields)) - schema["properties"].keys() == set(), name


def test_every_curl_example_fits_the_description_of_its_route(app):
    described = app.openapi()
    examples = [Curl.parse(shlex.split(line)) for page in MANUAL for line in block_lines(page, "curl")]
    assert any(example.values("-d") for example in examples)
    for example in examples:
        assert (example.method, shape_of(example.url)) in routes_of(app), example
        for body in example.values("-d"):
            (path,) = [each for path, each in described["paths"].items() if shape_of(path) == shape_of(example.url)]
            schema = path[example.method.lower()]["requestBody"]["content"]["application/json"]["schema"]
            jsonschema.validate(json.loads(body), schema | {"components": described["components"]})


def test_every_link_leads_somewhere():
    broken = []
    for page in MANUAL:
        for link in page.inline("link_open", "image"):
            address = urlsplit(link.attrs.get("href") or link.attrs["src"])
            target = page.path.parent / unquote(address.path) if address.path else page.path
            anchor = unquote(address.fragment)
            if not address.scheme and not (target.exists() and (not anchor or anchor in Page(target).anchors)):
                broken.append(f"{page}: {address.geturl()}")
    assert not broken, "\n".join(broken)


def test_every_file_that_the_manual_names_exists():
    folders = "app|benchmarks|docs|migrations|static|templates|tests"
    named = {span for page in MANUAL for span in page.spans if re.fullmatch(rf"({folders})/[\w./-]*", span)}
    assert named and [path for path in named if not (CHECKOUT / path).exists()] == []


def test_the_readme_lists_every_page():
    listed = {re.search(r"\(docs/(.+)\)", row[0])[1] for row in README.rows("Page")}
    assert {page.path.name for page in DOCS} - listed == set()


def test_the_readme_quotes_the_measured_coverage():
    measured = [
        [design, own, normal] for design, _count, own, normal, *_rest in doc("methods").rows("Design | Settings")
    ]
    assert f"{len(measured)} designs" in README.text
    assert [row for row in README.rows("Design") if row not in measured] == []

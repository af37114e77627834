PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint messages bench

run: .venv/installed
	$(BIN)/evalmargin serve

demo: .venv/installed
	$(BIN)/evalmargin demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Brings the catalogues in line with the source. New messages are left empty, which fails a test until they are translated.
messages: .venv/installed
	$(BIN)/pybabel --quiet extract -F pyproject.toml --add-location file --no-wrap --sort-by-file -o .venv/messages.pot .
	$(BIN)/pybabel --quiet update -i .venv/messages.pot -l ko -o app/locales/ko.po --no-wrap --no-fuzzy-matching \
		--ignore-obsolete --ignore-pot-creation-date

bench: .venv/installed .venv/references/installed
	$(BIN)/python -m benchmarks.speed .venv/references/bin/python

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/installed

# The tools that evalmargin is timed against get an environment of their own.
.venv/references/installed: benchmarks/references/requirements.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/references
	.venv/references/bin/python -m pip install --quiet --requirement $<
	touch $@

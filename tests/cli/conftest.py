import sys
from dataclasses import dataclass

import pytest

from app.cli import main


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def evalmargin(monkeypatch, capsys, sqlite_url):
    """Run the command in this process, by default on an empty SQLite database."""

    def run(*arguments, database=sqlite_url):
        monkeypatch.setenv("EVALMARGIN_DATABASE_URL", database)
        monkeypatch.setattr(sys, "argv", ["evalmargin", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return Outcome(exit_.value.code or 0, *capsys.readouterr())

    return run

"""The package as users get it: installed outside the checkout, from a wheel and from a git URL."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

import httpx
import pytest

from app.settings import VERSION
from tests.sample_files import CONTROLLED
from tests.servers import running_server

CHECKOUT = Path(__file__).parents[1]
PIP = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation")


def _run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def _wheel(folder, project=""):
    _run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, CHECKOUT / project)
    return next(folder.glob("*.whl"))


def _git_url(_folder, project=""):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{CHECKOUT.as_uri()}" + (f"#subdirectory={project}" if project else "")


@pytest.mark.parametrize("source", [_wheel, _git_url], ids=["wheel", "git"])
def test_an_installed_copy_imports_a_file_and_serves_the_leaderboard(source, tmp_path, sqlite_url):
    site = tmp_path / "site"
    _run(*PIP, "--target", site, source(tmp_path))
    # With -S the dependencies are found, but not the file that points at the checkout.
    command = (sys.executable, "-S", site / "bin" / "evalmargin")
    env = {
        "PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")]),
        "EVALMARGIN_DATABASE_URL": sqlite_url,
    }
    (tmp_path / "app.py").write_text("raise SystemExit('a stray app.py was imported')")

    _run(*command, "import", CONTROLLED / "lm-eval" / "smollm2-0shot", env=os.environ | env, cwd=tmp_path)
    with running_server(sqlite_url, (*command, "serve"), env, cwd=tmp_path) as server:
        client = httpx.Client(base_url=server.url, timeout=60)
        page = client.get("/leaderboard?benchmark=basics").text
        assert "70/95" in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert len(assets) > 4 and {client.get(asset).status_code for asset in assets} == {200}
        assert "신뢰구간" in client.get("/leaderboard?benchmark=basics&lang=ko").text
        assert client.post("/examples").status_code == 303
        reading = f"from evalmargin import Client; print(Client('{server.url}').leaderboard('basics'))"
        assert "73.7%" in _run(sys.executable, "-S", "-c", reading, env=os.environ | env, cwd=tmp_path)


@pytest.mark.parametrize("source", [_wheel, _git_url], ids=["wheel", "git"])
def test_the_client_installs_alone_and_needs_only_httpx(source, tmp_path, server):
    site = tmp_path / "site"
    _run(*PIP, "--target", site, source(tmp_path, "client"))
    [installed] = distributions(path=[str(site)])
    assert (installed.requires, installed.metadata["Requires-Python"]) == (["httpx>=0.23"], ">=3.9")
    assert installed.version == VERSION and (site / "evalmargin" / "py.typed").exists()
    for module in (site / "evalmargin").glob("*.py"):
        ast.parse(module.read_text(), feature_version=(3, 9))
    for name in ("httpx", "httpcore", "h11", "anyio", "certifi", "idna", "typing_extensions.py"):
        (site / name).symlink_to(Path(sysconfig.get_path("purelib"), name))
    env = os.environ | {"PYTHONPATH": str(site), "EVALMARGIN_SERVER": server}
    sides = [CONTROLLED / "lm-eval" / name for name in ("distilgpt2-0shot", "smollm2-0shot")]
    assert "The gate" in _run(sys.executable, "-S", "-m", "evalmargin", "report", *sides, env=env, cwd=tmp_path)

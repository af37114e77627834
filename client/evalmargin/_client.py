"""The client."""

from __future__ import annotations

import os
import warnings
from collections import deque
from collections.abc import Mapping, Sequence
from datetime import date as Date
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import Any, Literal, Union
from urllib.parse import quote, urlencode

import httpx

from ._connection import Connection
from ._errors import EvalmarginError, EvalmarginWarning, InvalidInput, ServerUnavailable
from ._files import File, PrintedProgress, Progress, files_at, multipart
from ._judging import HeadToHead, Judge, Votes
from ._results import Baseline, Leaderboard, Report, Run, Runs, Table, Upload
from ._series import Series, SeriesList
from ._values import as_json, as_params, as_text, is_frame, plain, plain_rows, plain_scores

# The answer to a large upload comes only once it is read and saved.
SECONDS_PER_BYTE = 2e-6
MOST_UNSENT = 1000

Names = Union[str, Sequence[str], None]
Pairs = Union[Mapping[str, Any], Sequence[str], None]

# The server passes over a parameter that it does not know, and a misspelt margin must not pass a gate.
_ANALYSIS = ("level", "method", "errors", "waive", "reason")
_OF_BENCHMARKS = (*_ANALYSIS, "suite", "metric", "condition")
_OPTIONS = {
    "report": (*_OF_BENCHMARKS, "scope", "vary", "corrected"),
    "leaderboard": (*_ANALYSIS, "scope", "simultaneous", "slice", "slice_by", "weighting", "unfold", "corrected"),
    "table": (*_OF_BENCHMARKS, "upload", "label", "sort", "unfold"),
    "series": _OF_BENCHMARKS,
    "votes": ("level", "method", "waive", "reason", "simultaneous"),
    "votes/compare": ("level", "method", "waive", "reason", "group", "page"),
    "runs": ("q", "archived", "upload", "since", "until", "sort"),
}


class Client:
    """One evalmargin server. `url` and `token` default to EVALMARGIN_SERVER and EVALMARGIN_TOKEN.

    With `on_error="warn"`, `log` and `upload` warn and return None where they would raise, so that they cannot end a
    training job. Runs that `log` could not deliver go with its next call. Whatever reads still raises.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        on_error: Literal["raise", "warn"] = "raise",
        timeout: float = 60,
        retries: int = 3,
        language: str | None = None,
    ) -> None:
        url = url or os.environ.get("EVALMARGIN_SERVER")
        if not url:
            raise InvalidInput("Give the server's address, or set EVALMARGIN_SERVER.")
        if on_error not in ("raise", "warn"):
            raise InvalidInput(f"on_error must be “raise” or “warn”, not “{on_error}”.")
        self._server = Connection(url, token or os.environ.get("EVALMARGIN_TOKEN"), retries, language)
        self._warns, self._timeout = on_error == "warn", timeout
        self._unsent: deque[tuple[str, bytes]] = deque(maxlen=MOST_UNSENT)

    def __repr__(self) -> str:
        return f"Client({self._server.url!r})"

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """After a last try at what is unsent."""
        if unsent := self.flush():
            warnings.warn(f"evalmargin: runs that were never stored: {unsent}.", EvalmarginWarning, stacklevel=2)
        self._server.close()

    def log(
        self,
        model: str,
        benchmark: str,
        scores: Any = None,
        *,
        score: float | None = None,
        n: int | None = None,
        metric: str | None = None,
        conditions: Mapping[str, Any] | None = None,
        series: str | None = None,
        step: float | None = None,
        date: Date | str | None = None,
        tags: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> Run | None:
        """Store one run. Sending it twice stores it once.

        `scores` is a dict from item id to a score or a list of repeats, a list of rows, or a data frame. Without
        per-item scores, give `score` and `n`. `fields` are the API's others, such as `stderr`, `range` or `pipeline`.

            client.log("haneul-7b", "KoQuiz", {"q1": 1, "q2": [0, 1]}, series="run3", step=2000)
        """
        name = f"{model} on {benchmark}" + ("" if step is None else f" at step {step}")
        fields.update(model=model, benchmark=benchmark, score=score, n=n, metric=metric, conditions=conditions)
        fields.update(series=series, step=step, date=date, tags=tags)
        body = None
        try:
            given = {**plain(fields), "scores": plain_scores(scores)}
            body = as_json({key: value for key, value in given.items() if value is not None})
            # A server that is known to be down gets one try, so that it does not slow every step.
            run = self._post_run(body, retries=0 if self._unsent else None)
        except Exception as error:
            if not self._warns:
                raise
            if body and _may_pass(error):
                self._unsent.append((name, body))
                _warn(f"{name} is not stored yet, and will be sent with the next run", error)
            else:
                _warn(f"{name} was not stored", error)
            return None
        self.flush()
        return run

    def flush(self) -> int:
        """Send the runs that `log` could not deliver, and give the number that are still waiting."""
        while self._unsent:
            name, body = self._unsent[0]
            try:
                self._post_run(body, retries=0)
            except EvalmarginError as error:
                if _may_pass(error):
                    break
                _warn(f"{name} was not stored", error)
            self._unsent.popleft()
        return len(self._unsent)

    def _post_run(self, body: bytes, retries: int | None) -> Run:
        answer = self._server.json("POST", "/api/v1/runs", self._timeout, body=lambda: body, retries=retries)
        [run] = answer["runs"]
        return Run({**run, "notices": answer["notices"] + run["notices"]})

    def upload(
        self,
        *sources: Any,
        tags: Mapping[str, Any] | None = None,
        conditions: Mapping[str, Any] | None = None,
        set: Sequence[str] = (),
        progress: Progress | bool = True,
        **options: Any,
    ) -> Upload | None:
        """Store the runs in files, folders, archives, data frames or lists of rows, all of them or none.

        `options` are an import's, and `set` takes them as text. A large upload prints its progress, unless `progress`
        is False or a function of the bytes sent and the bytes in all.

            client.upload("results/", pipeline="nightly", tags={"commit": "ab12"})
        """
        try:
            named = {**options, **{f"tag.{key}": value for key, value in (tags or {}).items()}}
            named.update({f"condition:{key}": value for key, value in (conditions or {}).items()})
            answers = [*set, *(f"{key}={_option_text(value)}" for key, value in named.items() if value is not None)]
            files = [file for source in sources for file in _files_of(source)]
            told = progress if callable(progress) else PrintedProgress() if progress else lambda sent, total: None
            boundary = token_hex(16)
            answer = self._server.json(
                "POST",
                "/api/v1/imports",
                self._timeout + sum(each.size for each in files) * SECONDS_PER_BYTE,
                body=lambda: multipart(boundary, files, answers, told),
                content_type=f"multipart/form-data; boundary={boundary}",
            )
            return Upload(answer)
        except Exception as error:
            if not self._warns:
                raise
            _warn("an upload was not stored", error)
            return None

    def report(
        self,
        base: str | Upload,
        new: str | Upload,
        *,
        benchmark: Names = None,
        margin: float | str | Pairs = None,
        allow_unverified: bool = False,
        tags: Pairs = None,
        **options: Any,
    ) -> Report:
        """Did `new` get worse than `base` on any benchmark?

        A side is a model's name, `baseline:NAME`, `series:NAME@STEP` or an upload.

            client.report("baseline:production", "haneul-7b", margin="2%").gate.passed
        """
        asked = {"benchmark": benchmark, "margin": margin, "allow_unverified": allow_unverified, "tag": tags}
        return Report(self._view("report", options, base=_side(base), new=_side(new), **asked))

    def leaderboard(
        self, benchmark: str | None = None, *, metric: str | None = None, tags: Pairs = None, **options: Any
    ) -> Leaderboard:
        """One benchmark's runs, ranked within groups that were measured the same way."""
        return Leaderboard(self._view("leaderboard", options, benchmark=benchmark, metric=metric, tag=tags))

    def table(self, model: Names = None, benchmark: Names = None, *, tags: Pairs = None, **options: Any) -> Table:
        """Models by benchmarks."""
        return Table(self._view("table", options, model=model, benchmark=benchmark, tag=tags))

    def series(self, name: str, *others: str, benchmark: Names = None, tags: Pairs = None, **options: Any) -> Series:
        """A series' curve on each benchmark, with its trend, its best point and its drops."""
        return Series(self._view("series", options, name=[name, *others], benchmark=benchmark, tag=tags))

    def list_series(self, *, tags: Pairs = None) -> SeriesList:
        return SeriesList(self.get("/api/v1/series", tag=tags))

    def grade(
        self, run: Run | str, grades: Any, *, random: bool, metric: str | None = None, rater: str | None = None
    ) -> Judge:
        """Store people's grades of a run's items, all of them or none. `grades` is a dict or a Series by item id.

        Only grades of items that were drawn at `random` correct the score. None withdraws a grade.

            client.grade(run, {"q17": 1, "q42": 0}, random=True, rater="first").corrected
        """
        if not hasattr(grades, "items") or is_frame(grades):
            raise InvalidInput("Give the grades as a dict, or a pandas Series, by item id.")
        by_item = plain_scores(grades)
        if repeated := [item for item, its in by_item.items() if len(its) != 1]:
            raise InvalidInput(f"The item “{repeated[0]}” needs one grade. Send each rater's grades by themselves.")
        given = {item: float(its) if isinstance(its, bool) else its for item, [its] in by_item.items()}
        body = as_json(plain({"grades": given, "random": random, "metric": metric, "rater": rater}))
        return Judge(self._server.json("POST", f"{_run_path(run)}/grades", self._timeout, body=lambda: body))

    def judge(self, run: Run | str, *, metric: str | None = None, level: float | None = None) -> Judge:
        """The judged and the corrected score, and how far the judge agrees with people."""
        return Judge(self.get(f"{_run_path(run)}/judge", metric=metric, level=level))

    def votes(self, benchmark: str | None = None, *, tags: Pairs = None, **options: Any) -> Votes:
        """Ratings from a benchmark's pairwise votes, which `upload` stores."""
        return Votes(self._view("votes", options, benchmark=benchmark, tag=tags))

    def head_to_head(
        self, base: str, new: str, *, benchmark: str | None = None, tags: Pairs = None, **options: Any
    ) -> HeadToHead:
        """`new`'s win rate against `base`, in the votes that set one against the other."""
        return HeadToHead(self._view("votes/compare", options, benchmark=benchmark, base=base, new=new, tag=tags))

    def runs(
        self,
        *,
        model: str | None = None,
        benchmark: str | None = None,
        series: str | None = None,
        tags: Pairs = None,
        **options: Any,
    ) -> Runs:
        """Every run that matches, the last stored first."""
        page = self._view("runs", options, model=model, benchmark=benchmark, series=series, tag=tags, limit=500)
        runs = page["runs"]
        while page["next"]:
            # Only its query is followed, so the token goes nowhere else.
            page = self._server.json("GET", "/api/v1/runs", self._timeout, params=httpx.URL(page["next"]).params)
            runs += page["runs"]
        return Runs({"runs": runs})

    def set_baseline(self, name: str, side: str | Upload, *, tags: Pairs = None, runs: Sequence[str] = ()) -> Baseline:
        """Pin the side's present runs. With `runs`, only those move in, and its other benchmarks stay."""
        body = as_json({"side": _side(side), "runs": list(runs), **as_params({"tag": tags})})
        path = f"/api/v1/baselines/{quote(name.removeprefix('baseline:'), safe='')}"
        pinned = self._server.json("PUT", path, self._timeout, body=lambda: body)
        return Baseline(pinned["name"], pinned["label"], pinned["run_ids"])

    def promote(self, report: Report) -> Baseline | None:
        """If the gate passed, move the report's baseline to the runs that it checked."""
        query = report["query"]
        if not query["base"].startswith("baseline:"):
            raise InvalidInput("Only a baseline can be moved, so the report's base must be baseline:NAME.")
        checked = [row["new_run"] for row in report.rows if row["new_run"]]
        return self.set_baseline(query["base"], query["new"], tags=query["tag"], runs=checked) if report.gate else None

    def export(
        self,
        result: Report | Leaderboard | Table | Series | Votes | HeadToHead,
        format: Literal["csv", "md", "tex"] = "md",
    ) -> str:
        """The result's page as the server now has it, in CSV, Markdown or LaTeX."""
        page = "votes/compare" if isinstance(result, HeadToHead) else type(result).__name__.lower()
        address = f"/{page}?{urlencode(as_params(result['query']), doseq=True)}"
        return self._server.send("GET", "/api/v1/export", self._timeout, {"path": address, "format": format}).text

    def get(self, path: str, /, **params: Any) -> Any:
        """The JSON of any other route, such as `client.get("/api/v1/compare", base=…, new=…)`."""
        return self._server.json("GET", f"/{path.lstrip('/')}", self._timeout, params=as_params(params) or None)

    def _view(self, page: str, options: Mapping[str, Any], /, **params: Any) -> Any:
        if unknown := sorted(options.keys() - _OPTIONS[page]):
            raise InvalidInput(f"There is no option “{unknown[0]}” here.")
        return self.get(f"/api/v1/{page}", **params, **options)


def _side(side: str | Upload) -> str:
    return side.side if isinstance(side, Upload) else side


def _run_path(run: Run | str) -> str:
    return f"/api/v1/runs/{quote(run.id if isinstance(run, Run) else run, safe='')}"


def _option_text(value: Any) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else as_text(value)


def _files_of(source: Any) -> list[File]:
    if isinstance(source, (str, os.PathLike)):
        return files_at(Path(source).expanduser())
    rows = plain_rows(source if not isinstance(source, Mapping) else [source])
    if not isinstance(rows, list) or not rows:
        raise InvalidInput("Upload files, folders, a data frame or a list of rows.")
    if not is_frame(source) and all(isinstance(each, str) for each in rows):
        return [file for each in rows for file in _files_of(each)]
    content = b"\n".join(map(as_json, rows))
    # The server takes a file of the same name and nearly the same scores for a correction.
    return [File(f"{sha256(content).hexdigest()[:8]}/table.jsonl", content)]


def _may_pass(error: Exception) -> bool:
    """A fault of the server's own would only come again."""
    return isinstance(error, ServerUnavailable) and error.status != 500


def _warn(what: str, error: Exception) -> None:
    warnings.warn(f"evalmargin: {what}: {error}", EvalmarginWarning, stacklevel=3)

"""Log eval results to an evalmargin server, and read its reports.

from evalmargin import Client

client = Client()  # EVALMARGIN_SERVER and EVALMARGIN_TOKEN
client.log(model="haneul-7b", benchmark="KoQuiz", scores={"q1": 1, "q2": [0, 1]}, series="run3", step=2000)
client.report("baseline:production", "haneul-7b").gate.passed
"""

from ._client import Client
from ._errors import AccessDenied, EvalmarginError, EvalmarginWarning, InvalidInput, NotFound, ServerUnavailable
from ._judging import HeadToHead, Judge, Votes
from ._results import Baseline, Estimate, Gate, Leaderboard, Notice, Report, Run, Runs, Table, Upload
from ._series import BestPoint, Curve, Point, Series, SeriesList, Trend

__all__ = [
    "AccessDenied",
    "Baseline",
    "BestPoint",
    "Client",
    "Curve",
    "Estimate",
    "EvalmarginError",
    "EvalmarginWarning",
    "Gate",
    "HeadToHead",
    "InvalidInput",
    "Judge",
    "Leaderboard",
    "NotFound",
    "Notice",
    "Point",
    "Report",
    "Run",
    "Runs",
    "Series",
    "SeriesList",
    "ServerUnavailable",
    "Table",
    "Trend",
    "Upload",
    "Votes",
]

"""The pages that can be shared and exported, and how each is computed from its address."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ..analysis.queries import AnalysisQuery
from ..domain.errors import InputError
from ..domain.language import _
from ..store.database import Transaction
from .comparison import CompareQuery, Comparison, comparison
from .comparison.building import ComparisonContext, compute_comparison, load_comparison
from .inputs import Context, Inputs
from .leaderboard import Leaderboard, LeaderboardQuery, leaderboard
from .leaderboard.boards import BoardContext
from .leaderboard.building import compute_leaderboard, load_group, load_leaderboard
from .leaderboard.costs import CostContext, CostQuery, Costs, compute_costs, costs, load_costs
from .leaderboard.matrix import Matrix, MatrixQuery, compute_matrix, matrix
from .leaderboard.quality import Quality, QualityQuery, compute_quality, quality
from .report import Report, ReportQuery, report
from .report.building import compute_report
from .report.loading import ReportContext, load_report
from .sensitivity import ModelQuery, ModelView, Sensitivity, SensitivityQuery, model_view, sensitivity
from .sensitivity.benchmarks import SensitivityContext, compute_sensitivity, load_sensitivity
from .sensitivity.models import ModelContext, compute_model, load_model
from .series import SeriesCurves, SeriesQuery, series_curves
from .series.building import compute_series
from .series.loading import SeriesContext, load_series
from .suites import SuiteCompareQuery, SuiteComparison, SuiteQuery, SuiteRanking, suite_comparison, suite_ranking
from .suites.comparing import compute_suite_comparison, load_suite_comparison
from .suites.draws import SuiteContext
from .suites.ranking import compute_ranking, load_ranking
from .table import ModelTable, TableQuery, model_table
from .table.building import compute_table
from .table.loading import TableContext, load_table
from .view import View
from .votes.board import VoteBoard, VoteBoardQuery, compute_board, load_board, vote_board
from .votes.groups import VotesContext
from .votes.head_to_head import HeadToHead, HeadToHeadQuery, compute_head_to_head, head_to_head, load_head_to_head


@dataclass(frozen=True)
class ViewKind:
    # Stored with a share. Its template is `views/NAME.html`.
    name: str
    # A regular expression for the page's path. A named group is a field of the query.
    path: str
    query: type[AnalysisQuery]
    context: type[Context]
    view: type[View]
    load: Callable[[Transaction, Any], Inputs[Any]]
    compute: Callable[[Inputs[Any], Any], View]
    # Both steps, through the cache.
    build: Callable[[Transaction, Any], View]


VIEW_KINDS = [
    ViewKind("report", "/report", ReportQuery, ReportContext, Report, load_report, compute_report, report),
    ViewKind("series", "/series", SeriesQuery, SeriesContext, SeriesCurves, load_series, compute_series, series_curves),
    ViewKind("table", "/table", TableQuery, TableContext, ModelTable, load_table, compute_table, model_table),
    ViewKind(
        "leaderboard",
        "/leaderboard",
        LeaderboardQuery,
        BoardContext,
        Leaderboard,
        load_leaderboard,
        compute_leaderboard,
        leaderboard,
    ),
    ViewKind("matrix", "/leaderboard/matrix", MatrixQuery, BoardContext, Matrix, load_group, compute_matrix, matrix),
    ViewKind("cost", "/leaderboard/cost", CostQuery, CostContext, Costs, load_costs, compute_costs, costs),
    ViewKind(
        "quality", "/leaderboard/quality", QualityQuery, BoardContext, Quality, load_group, compute_quality, quality
    ),
    ViewKind(
        "sensitivity",
        "/leaderboard/sensitivity",
        SensitivityQuery,
        SensitivityContext,
        Sensitivity,
        load_sensitivity,
        compute_sensitivity,
        sensitivity,
    ),
    ViewKind("model", "/model", ModelQuery, ModelContext, ModelView, load_model, compute_model, model_view),
    ViewKind(
        "comparison",
        "/compare",
        CompareQuery,
        ComparisonContext,
        Comparison,
        load_comparison,
        compute_comparison,
        comparison,
    ),
    ViewKind(
        "suite",
        r"/suites/(?P<suite>[^/]+)",
        SuiteQuery,
        SuiteContext,
        SuiteRanking,
        load_ranking,
        compute_ranking,
        suite_ranking,
    ),
    ViewKind(
        "suite_comparison",
        r"/suites/(?P<suite>[^/]+)/compare",
        SuiteCompareQuery,
        SuiteContext,
        SuiteComparison,
        load_suite_comparison,
        compute_suite_comparison,
        suite_comparison,
    ),
    ViewKind("votes", "/votes", VoteBoardQuery, VotesContext, VoteBoard, load_board, compute_board, vote_board),
    ViewKind(
        "head_to_head",
        "/votes/compare",
        HeadToHeadQuery,
        VotesContext,
        HeadToHead,
        load_head_to_head,
        compute_head_to_head,
        head_to_head,
    ),
]


def kind_named(name: str) -> ViewKind:
    for kind in VIEW_KINDS:
        if kind.name == name:
            return kind
    raise InputError(_("This release has no page of the kind “{name}”. Upgrade evalmargin.", name=name[:100]))


def resolve(address: str) -> tuple[ViewKind, AnalysisQuery]:
    """The kind and the query of a page's address, such as `/compare?base=…&new=…`, or of its JSON twin's."""
    path, _mark, query_string = address.partition("#")[0].partition("?")
    for kind in VIEW_KINDS:
        if match := re.fullmatch(kind.path, unquote(path).removeprefix("/api/v1")):
            return kind, kind.query.model_validate(kind.query.fields_in(query_string) | match.groupdict())
    message = _("“{path}” is not the address of a page of results, such as /compare?base=…&new=….", path=path[:100])
    raise InputError(message, field="path")

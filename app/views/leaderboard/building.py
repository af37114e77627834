"""From a query to its leaderboard, or to one of its groups."""

from typing import Any

from ...analysis.cuts import offered_slices
from ...analysis.grades import have_grades
from ...analysis.pass_at_k import offered_passes
from ...domain.errors import SliceMissing
from ...domain.language import _
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from ..sizes import check_rankable
from .boards import Board, BoardContext, load_board, named_in_full
from .query import GroupQuery, LeaderboardQuery
from .standings import Standing
from .view import Leaderboard


def leaderboard(tx: Transaction, query: LeaderboardQuery) -> Leaderboard:
    return live_view(tx, named_in_full(tx, query), load_leaderboard, compute_leaderboard)


def load_leaderboard(tx: Transaction, query: LeaderboardQuery) -> Inputs[BoardContext]:
    board = _board_with_runs(tx, query)
    check_rankable(board.groups)
    shown = {member.run.id for each in board.groups for member in each.members}
    whole = [each for group, _cut in board.cut for each in group.members if each.run.id in shown]
    live = {"metrics": board.metrics, "without_metric": board.without_metric, "slices": offered_slices(whole)}
    live["pass_metrics"] = offered_passes([each.run for each in whole], whole[0].metric)
    live["has_grades"] = have_grades(tx, whole)
    return Inputs(
        board.groups, BoardContext(benchmark=board.benchmark, metric=board.metric, left_out=board.left_out()), live
    )


def compute_leaderboard(inputs: Inputs[BoardContext], query: LeaderboardQuery) -> Leaderboard:
    groups = [Standing(each, query, inputs.cache).view(inputs.groups) for each in inputs.groups]
    return Leaderboard(**inputs.context.view_fields(query), metrics=[inputs.context.metric], groups=groups)


def load_group(tx: Transaction, query: GroupQuery) -> Inputs[BoardContext]:
    """The one that the query names."""
    board = _board_with_runs(tx, query)
    group = board.group_of(query.group)
    check_rankable([group])
    return Inputs(
        [group], BoardContext(benchmark=board.benchmark, metric=board.metric, left_out=board.left_out([group]))
    )


def one_group(inputs: Inputs[Any], query: GroupQuery) -> tuple[Standing, dict[str, Any]]:
    """Its standing, and the fields of its `OneGroupView`."""
    standing = Standing(inputs.groups[0], query, inputs.cache)
    return standing, inputs.context.view_fields(query) | {"group": standing.view()}


def _board_with_runs(tx: Transaction, query: LeaderboardQuery) -> Board:
    board = load_board(tx, query)
    if not board.groups:
        raise SliceMissing(_("No run has items whose {label} is “{value}”.", label=query.slice_by, value=query.slice))
    return board

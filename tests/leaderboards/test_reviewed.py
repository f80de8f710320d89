"""From reviews that are written by hand, in place of a run's."""

import polars as pl
import pytest

from lexmill.leaderboards import reviewed
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import Snapshot
from lexmill.tables.reviews import REVIEWS
from tests.league import GAMES, publish

COLUMNS = ("source", "turn", "seat", "mistake", "win_lost", "spread_lost", "remark")
ROWS = [
    ("1/g1.gcg", 1, 1, "large", 0.3, None, "phony"),  # Bee
    ("1/g1.gcg", 4, 1, "small", 0.02, None, None),
    ("1/g1.gcg", 3, 2, "none", 0.001, None, None),  # Ant
    ("1/g1.gcg", 5, 2, "large", 1.0, 9, "thrown_win"),
    ("1/g2.gcg", 1, 1, "medium", 0.05, None, None),  # Bee
    ("1/g2.gcg", 3, 1, "none", 0.0, None, None),
    ("1/g2.gcg", 2, 2, "none", 0.0, None, None),  # Cat, with one turn of two
    ("2/saved-again.gcg", 1, 1, "large", 0.9, None, None),
]


@pytest.fixture
def context(tmp_path, monkeypatch):
    snapshot, scan = publish(tmp_path, GAMES).snapshot, Snapshot.scan
    rows = REVIEWS.rows(
        pl.DataFrame(ROWS, COLUMNS, orient="row").with_columns(
            item=0, method=pl.lit("simulation"), luck=pl.col("turn") * 10.0
        )
    ).lazy()
    monkeypatch.setattr(Snapshot, "scan", lambda own, table: rows if table is REVIEWS else scan(own, table))
    return QueryContext(snapshot, ReportOptions())


def test_sums_by_player_and_by_game_and_the_costliest_turns(context):
    columns = (
        "player",
        "rank",
        "mistake_index",
        "win_lost_per_game",
        "spread_lost_per_game",
        "thrown_wins",
        "coverage",
    )
    assert reviewed.mistakes.rows(context).select(columns).rows() == [
        ("Bee", 1, 0.85, 0.185, 0, 0, 2 / 3),
        ("Ant", 2, 1.0, 1.0, 9, 1, 1 / 3),
    ]
    assert reviewed.game_mistakes.rows(context).select("player", "mistake_index", "coverage").rows() == [
        ("Ant", 1.0, 1.0),
        ("Bee", 1.2, 1.0),
        ("Bee", 0.5, 1.0),
        ("Cat", 0.0, 0.5),
    ]
    costliest = reviewed.costliest_turns.rows(context)
    assert costliest.select("rank", "player", "turn").rows() == [(1, "Ant", 5), (2, "Bee", 1)]


def test_an_opponents_luck_counts_only_where_nearly_all_of_it_is_known(context):
    columns = (
        "player",
        "spread_per_game",
        "luck_per_game",
        "opponent_luck_per_game",
        "spread_without_luck",
        "both_known",
    )
    assert reviewed.luck.rows(context).select(columns).rows() == [
        ("Bee", -25, 45, 40, -30, 1),
        ("Ant", 50, 80, 50, 20, 1),
    ]

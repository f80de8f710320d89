"""The turns that may make puzzles, as far as the tables can tell."""

from collections.abc import Iterator

import polars as pl
from polars import col

from lexmill.leaderboards.selection import Selection, check_filters, newest_first, select_games
from lexmill.mining.mine_options import MineOptions
from lexmill.scrabble.equity import EXCHANGE_BAG
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import Snapshot
from lexmill.tables.games import GAMES, SEAT, TURNS
from lexmill.tables.table import ITEM

_FIRST_SEATS, _MOST_SEATS = 200, 10_000  # at a time: few, in case few puzzles are wanted
_COLUMNS = (
    *(*SEAT, "turn", "board", "rack", "bag", "lead", "kind", "move", "tiles", "computed_score"),
    *("points_missed", "equity_lost", "bingo_missed", "lost_challenge"),
)


def promising_turns(snapshot: Snapshot, options: MineOptions) -> Iterator[pl.DataFrame]:
    """The newest games first. With `own_score`, `setup_key`, `seats` and a `caption`."""
    wanted = ReportOptions(players=options.players, events=options.events)
    check_filters(snapshot, wanted)
    seats, start, step = _seats(select_games(snapshot, wanted)), 0, _FIRST_SEATS
    turns = snapshot.scan(TURNS).filter(col("best_score").is_not_null(), *_conditions(options))
    turns = turns.select(*_COLUMNS, own_score=col("total") - col("score"))
    while start < seats.height:
        some = seats.slice(start, step)
        own = turns.filter(col("source").is_in(some["source"].unique().implode()))
        yield own.join(some.lazy(), SEAT).sort("age", "turn").collect()
        start, step = start + step, min(4 * step, _MOST_SEATS)


def _seats(selection: Selection) -> pl.DataFrame:
    keys = selection.snapshot.scan(GAMES).select(*ITEM, "setup_key").drop_nulls().collect()
    ages = newest_first(selection.games).select(ITEM).with_row_index("age")
    seats = selection.filter_players(selection.seats.with_columns(seats=pl.len().over("game")))
    caption = pl.concat_str(
        pl.concat_str("player", "opponent", separator=" against ", ignore_nulls=True),
        "event",
        pl.format("round {}", "round"),
        col("date").cast(pl.String),
        separator=", ",
        ignore_nulls=True,
    )
    return seats.select(*SEAT, "seats", caption=caption).join(keys, ITEM).join(ages, ITEM).sort("age", "seat")


def _conditions(options: MineOptions) -> Iterator[pl.Expr]:
    """They only spare the search some work, but for that on the bag."""
    if options.task == "only win":
        yield col("bag") == 0
    elif options.task == "best move":
        yield col("bag") >= EXCHANGE_BAG
    if {"bingo", "only-bingo"} & {*options.tags}:
        yield col("best_bingo").is_not_null()
    if "missed-bingo" in options.tags:
        yield col("bingo_missed")
    if "blank" in options.tags:
        yield col("rack").str.contains("?", literal=True)

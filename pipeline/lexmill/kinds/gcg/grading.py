"""The columns of `turns` that judge a turn against the best move."""

from collections import Counter

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col, when

from lexmill.jit.records import Records
from lexmill.lexicon.tiles import Codes, TileSet, to_text
from lexmill.scrabble.best_moves import (
    is_bingo,
    lacking_leaves,
    points_missed,
    search_best,
    unpack_best_moves,
)
from lexmill.scrabble.equity import POINT, compute_equities, in_points, unseen_tiles
from lexmill.scrabble.move import EXCHANGE, PLAY
from lexmill.scrabble.notation import write_any_moves, write_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup
from lexmill.store.frames import texts


def grades(setup: Setup, positions: Positions, made: Records, turns: pl.DataFrame) -> pl.DataFrame:
    """`made` are the plays that stood; any other turn is a pass there. `lacking` is a warning."""
    rules, tiles = setup.rules, setup.rules.tiles
    unseen = unseen_tiles(rules, positions, np.maximum(turns["players"].to_numpy() - 1, 1))
    bests = search_best(rules, setup.lexicon(), positions, setup.leaves(), unseen)
    best_moves = unpack_best_moves(bests, positions, setup.lexicon())
    best, bingo = best_moves.best, best_moves.best_bingo
    rows = pl.select(
        best_score=best["score"].copy(),
        best_move=texts(write_moves(best, tiles)),
        best_bingo=texts(write_moves(bingo, tiles)),
        best_bingo_score=when(pl.Series(bingo["kind"] == PLAY)).then(bingo["score"].copy()),
        points_missed=points_missed(best_moves, made),
        bingo_missed=is_bingo(bingo, rules) & ~is_bingo(made, rules),
    )
    if not setup.leave_file:
        return rows
    is_known = _add_exchanges(made, turns, positions.racks, tiles)
    kept, equities = compute_equities(rules, setup.leaves(), made, positions.racks, unseen)
    has_both = is_known & (bests["has_equity"] != 0)
    lacking = dict(lacking_leaves(bests, positions.racks, tiles, setup.leaves_name))
    return rows.with_columns(
        leave=when(pl.Series(is_known)).then(pl.Series(to_text(kept, tiles), dtype=pl.String)),
        equity=pl.Series(in_points(equities, has_both), nan_to_null=True),
        best_equity=pl.Series(best_moves.best_equity, nan_to_null=True),
        best_equity_move=texts(write_any_moves(best_moves.best_by_equity, tiles)),
        equity_lost=when(pl.Series(has_both)).then(np.maximum(bests["equity"] - equities, 0) / POINT),
        lacking=pl.Series(map(lacking.get, range(len(made))), dtype=pl.String),
    ).with_columns(when(col("best_equity").is_not_null()).then("best_equity_move"))


def _add_exchanges(made: Records, turns: pl.DataFrame, racks: Codes, tiles: TileSet) -> NDArray[np.bool_]:
    """Returns whether each leave is known: it is not, if an exchange names no tiles of the rack."""
    is_known = np.ones(len(made), bool)
    for row, written in turns.with_row_index().filter(kind=EXCHANGE).select("index", "subject").iter_rows():
        rack = bytes(racks[row]).rstrip(b"\0")
        readings = [tiles.encode(written.upper(), apart=apart) for apart in (True, False)]
        readings += [rack] * (written == str(len(rack)))  # a count, but of the whole rack
        thrown = next((each for each in readings if Counter(each) <= Counter(rack)), b"")
        is_known[row], move = bool(thrown), made[row]
        move["kind"], move["length"], move["tiles_used"] = EXCHANGE, len(thrown), len(thrown)
        move["new"], move["tiles"][: len(thrown)] = (1 << len(thrown)) - 1, list(thrown)
    return is_known

"""The best moves of positions, by score and by equity, and what a player missed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import Codes, TileSet, to_text
from lexmill.scrabble.equity import Leaves, in_points, unseen_tiles
from lexmill.scrabble.leaves.numbering import sort_leaves
from lexmill.scrabble.move import PLAY
from lexmill.scrabble.movegen.memory import Best
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup


class BestMoves(NamedTuple):
    """Each field has a row for each position. Where there is no such move, the row is a pass."""

    best: Records  # by score
    best_bingo: Records
    best_by_equity: Records
    best_equity: NDArray[np.float64]  # NaN without leaves, or if they lack one of the rack's


def unpack_best_moves(bests: Records, positions: Positions, lexicon: Lexicon) -> BestMoves:
    """Unpack the moves in the Best record that the search gave for each position."""
    rows = np.arange(len(bests))
    play, bingo, move = (unpack_moves(bests[n], rows, positions, lexicon) for n in ("play", "bingo", "move"))
    return BestMoves(play, bingo, move, in_points(bests["equity"], bests["has_equity"] != 0))


def search_best(
    rules: Rules, lexicon: Lexicon, positions: Positions, leaves: Leaves, unseen: Records, top_two: int = 0
) -> Records:
    """Search each position, and return its Best record. `top_two` is as in SearchParameters."""
    runs = find_moves(rules, lexicon, positions, 1, leaves, unseen, "score", top_two)
    return np.concatenate([np.zeros(0, Best.dtype), *(found.bests for found in runs)])


def best_equities(setup: Setup, board: Codes, racks: Codes) -> Int64s | None:
    """Return the best equity of each rack on one board, or None if the table lacks a leave of any."""
    distinct, rows = np.unique(np.sort(racks)[:, ::-1], axis=0, return_inverse=True)
    positions = Positions(np.repeat(board[None], len(distinct), axis=0), np.ascontiguousarray(distinct))
    unseen = unseen_tiles(setup.rules, positions)
    runs = find_moves(setup.rules, setup.lexicon(), positions, 1, setup.leaves(), unseen, only_equity=True)
    bests = np.concatenate([found.bests for found in runs])
    return bests["equity"][rows] if bests["has_equity"].all() else None


def points_missed(best_moves: BestMoves, made: Records) -> Int64s:
    """Return the points by which each move fell short of the best score. A withdrawn play is a pass."""
    return np.asarray(np.maximum(best_moves.best["score"] - made["score"], 0))


def is_bingo(moves: Records, rules: Rules) -> NDArray[np.bool_]:
    return np.asarray((moves["kind"] == PLAY) & (moves["tiles_used"] == rules.rack_size))


def lacking_leaves(
    bests: Records, racks: Codes, tiles: TileSet, table: str | None
) -> Iterator[tuple[int, str]]:
    """Yield each position that has no equity because the table lacks one of its leaves, with a message."""
    rows = np.flatnonzero(bests["lacking"])
    is_kept = bests["lacking"][rows, None] >> np.arange(racks.shape[1]) & 1 != 0
    for row, leave in zip(rows.tolist(), to_text(sort_leaves(racks[rows] * is_kept), tiles), strict=True):
        yield row, f"the leaves '{table}' lack {leave}, so this rack's moves have no equity"

"""Positions, from board files and CGP alike: the best moves of each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl
from polars import when

from lexmill.jit.records import Records
from lexmill.kinds.positions.groups import PositionGroup
from lexmill.kinds.positions.ranked_moves import ranked_moves
from lexmill.kinds.positions.tables import MOVES, POSITIONS
from lexmill.lexicon.tiles import TileSet, to_text
from lexmill.scrabble.best_moves import lacking_leaves, search_best, unpack_best_moves
from lexmill.scrabble.board_difficulty import rate_difficulties
from lexmill.scrabble.equity import POINT, Rank, unseen_tiles
from lexmill.scrabble.move import PLAY
from lexmill.scrabble.movegen.memory import BY_SCORE
from lexmill.scrabble.notation import write_any_moves, write_boards, write_moves, write_words
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup
from lexmill.tables.core import PROBLEMS, problem_rows
from lexmill.tables.table import Rows

_PLACE = ("x", "y", "vertical")
_TOLD = ("other_racks", "scores")  # what a review needs besides the board and the rack


def solve(files: list[list[PositionGroup]]) -> Iterator[Rows]:
    alike: dict[tuple[Setup, int | None, Rank], list[PositionGroup]] = defaultdict(list)
    for group in chain.from_iterable(files):
        alike[group.setup, group.top, group.rank].append(group)
    for shared, groups in alike.items():
        boards, racks = (
            np.concatenate(arrays) for arrays in zip(*(group.positions for group in groups), strict=True)
        )
        details = {
            column: pl.Series(list(_column(groups, column)), dtype=POSITIONS.schema[column])
            for column in sorted({*_TOLD, *(column for group in groups for column in group.details)})
        }
        yield from _solve_group(PositionGroup(*shared, Positions(boards, racks), details))


def _column(groups: list[PositionGroup], name: str) -> Iterator[object]:
    """A board file has fewer details than CGP."""
    return chain.from_iterable(
        group.details.get(name) or [None] * len(group.positions.racks) for group in groups
    )


def _solve_group(group: PositionGroup) -> Iterator[Rows]:
    setup, details, tiles = group.setup, pl.DataFrame(group.details), group.setup.rules.tiles
    unseen, runs = unseen_tiles(setup.rules, group.positions), []
    for found, moves, leaves, equities in ranked_moves(group, unseen, BY_SCORE):
        rows = _play_columns(moves, tiles).with_columns(
            move=pl.Series(write_any_moves(moves, tiles), dtype=pl.String),
            score=moves["score"].copy(),
            tiles_used=moves["tiles_used"].copy(),
            rank=found.ranks,
            leave=pl.Series(leaves, dtype=pl.String),
            equity=pl.Series(equities, nan_to_null=True),
        )
        yield MOVES, MOVES.rows(rows.hstack(details.select("source", "item")[found.positions]))
        runs.append(found.bests)
    bests = np.concatenate(runs)
    if group.top != 1:  # a search that lists moves weighs no rivals
        bests = search_best(setup.rules, setup.lexicon(), group.positions, setup.leaves(), unseen, BY_SCORE)
    yield POSITIONS, _position_rows(group, details.with_columns(bag=unseen["bag"].copy()), bests)
    yield (
        PROBLEMS,
        problem_rows(
            (
                details["source"][row],
                details["line"][row],
                "warning",
                "leave-lacking",
                message,
                details["item"][row],
            )
            for row, message in lacking_leaves(bests, group.positions.racks, tiles, setup.leaves_name)
        ),
    )


def _position_rows(group: PositionGroup, details: pl.DataFrame, bests: Records) -> pl.DataFrame:
    setup, tiles = group.setup, group.setup.rules.tiles
    best_moves, rivals = unpack_best_moves(bests, group.positions, setup.lexicon()), bests["by_score"]
    has_play, equity = (
        pl.Series(best_moves.best["kind"] == PLAY),
        pl.Series(best_moves.best_equity, nan_to_null=True),
    )
    rows = details.hstack(_play_columns(best_moves.best, tiles).rename({"word": "best_word"})).with_columns(
        board=pl.Series(write_boards(group.positions.boards, tiles)),
        rack=pl.Series(to_text(group.positions.racks, tiles)),
        best_score=when(has_play).then(best_moves.best["score"].copy()),
        best_move=when(has_play).then(pl.Series(write_moves(best_moves.best, tiles))),
        best_moves=rivals["ties"].copy(),
        next_score=when(pl.Series(rivals["next_worth"] >= 0)).then(rivals["next_worth"] // POINT),
        difficulty=when(has_play).then(rate_difficulties(best_moves.best, rivals, group.positions.boards)),
        best_equity=equity,
        best_equity_move=when(equity.is_not_null()).then(
            pl.Series(write_any_moves(best_moves.best_by_equity, tiles))
        ),
    )
    told = pl.concat_str(pl.col("board", "rack", *_TOLD).fill_null(""), separator=" ")
    can_review = (pl.col("rack") != "") & ((pl.col("bag") == 0) | pl.col("best_equity").is_not_null())
    keys = setup.review_keys(rows.select(when(can_review).then(told)).to_series())
    rows = rows.with_columns(review_key=pl.Series(keys, dtype=pl.String))
    return POSITIONS.rows(rows, **setup.board_columns())


def _play_columns(moves: Records, tiles: TileSet) -> pl.DataFrame:
    """Null for what is no play."""
    columns = pl.DataFrame({name: moves[name].copy() for name in _PLACE})
    columns = columns.with_columns(word=pl.Series(write_words(moves, tiles), dtype=pl.String))
    return columns.select(when(pl.Series(moves["kind"] == PLAY)).then(pl.all()))

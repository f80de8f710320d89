"""The two kinds of position, board files and CGP lines: their rows, and how sites and booklets show them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
import polars as pl
from polars import col, when

from lexmill.jit.records import Records
from lexmill.kinds.kind import Kind, PuzzleType, Splitting
from lexmill.kinds.positions.cgp import count_positions, is_cgp
from lexmill.kinds.positions.groups import (
    PositionGroup,
    is_board_file,
    ranked_moves,
    read_board_file,
    read_cgp_file,
)
from lexmill.kinds.positions.marking import mark_boards
from lexmill.kinds.positions.tables import MOVES, POSITIONS
from lexmill.leaderboards.columns import fields, rank_by, tenths
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard, rank_highest
from lexmill.lexicon.tiles import TileSet, to_text
from lexmill.printing.from_tables import board_puzzles
from lexmill.printing.printables import Printable
from lexmill.scrabble.best_moves import lacking_leaves, search_best, unpack_best_moves
from lexmill.scrabble.board_difficulty import rate_difficulties
from lexmill.scrabble.equity import POINT, Rank, unseen_tiles
from lexmill.scrabble.move import PLAY
from lexmill.scrabble.movegen.memory import BY_SCORE
from lexmill.scrabble.notation import write_any_moves, write_boards, write_moves, write_words
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup
from lexmill.store.snapshots import Snapshot
from lexmill.tables.core import PROBLEMS, problem_rows
from lexmill.tables.games import PLACE_COLUMNS
from lexmill.tables.table import ITEM, Rows, Table, of_items

MOVES_SHOWN = 10
# What a review needs besides the board and the rack.
_REVIEW_DETAILS = ("other_racks", "scores", "scoreless_turns")


def solve(files: list[list[PositionGroup]]) -> Iterator[Rows]:
    """Search the positions of a batch, all at once where they share a setup, `top` and `rank`."""
    by_search: dict[tuple[Setup, int | None, Rank], list[PositionGroup]] = defaultdict(list)
    for group in chain.from_iterable(files):
        by_search[group.setup, group.top, group.rank].append(group)
    for shared, groups in by_search.items():
        boards, racks = map(np.concatenate, zip(*(group.positions for group in groups), strict=True))
        names = sorted(set(_REVIEW_DETAILS).union(*(group.details for group in groups)))
        details = {name: _join_details(groups, name) for name in names}
        yield from _solve_group(PositionGroup(*shared, Positions(boards, racks), details))


def _join_details(groups: list[PositionGroup], name: str) -> pl.Series:
    """Join one column of the groups' details. It is null for a board file, which has fewer than CGP."""
    columns = (group.details.get(name) or [None] * len(group.positions.racks) for group in groups)
    return pl.Series(list(chain.from_iterable(columns)), dtype=POSITIONS.schema[name])


def _solve_group(group: PositionGroup) -> Iterator[Rows]:
    """Search one group, and yield its rows of `moves`, `positions` and `problems`."""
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
    if group.top != 1:  # a search that lists moves does not find the ties and the runner-up
        bests = search_best(setup.rules, setup.lexicon(), group.positions, setup.leaves(), unseen, BY_SCORE)
    yield POSITIONS, _position_rows(group, details.with_columns(bag=unseen["bag"].copy()), bests)
    sources, lines, items = details["source", "line", "item"]
    lacking = lacking_leaves(bests, group.positions.racks, tiles, setup.leaves_name)
    warnings = ((sources[n], lines[n], "warning", "leave-lacking", cause, items[n]) for n, cause in lacking)
    yield PROBLEMS, problem_rows(warnings)


def _position_rows(group: PositionGroup, details: pl.DataFrame, bests: Records) -> pl.DataFrame:
    setup, tiles = group.setup, group.setup.rules.tiles
    best_moves, top_two = unpack_best_moves(bests, group.positions, setup.lexicon()), bests["by_score"]
    has_play = pl.Series(best_moves.best["kind"] == PLAY)
    equity = pl.Series(best_moves.best_equity, nan_to_null=True)
    by_equity = pl.Series(write_any_moves(best_moves.best_by_equity, tiles))
    rows = details.hstack(_play_columns(best_moves.best, tiles).rename({"word": "best_word"})).with_columns(
        board=pl.Series(write_boards(group.positions.boards, tiles)),
        rack=pl.Series(to_text(group.positions.racks, tiles)),
        best_score=when(has_play).then(best_moves.best["score"].copy()),
        best_move=when(has_play).then(pl.Series(write_moves(best_moves.best, tiles))),
        best_moves=top_two["ties"].copy(),
        next_score=when(pl.Series(top_two["next_worth"] >= 0)).then(top_two["next_worth"] // POINT),
        difficulty=when(has_play).then(rate_difficulties(best_moves.best, top_two, group.positions.boards)),
        best_equity=equity,
        best_equity_move=when(equity.is_not_null()).then(by_equity),
    )
    texts = col("board", "rack", "other_racks", "scores").fill_null("")
    reviewed = pl.concat_str(
        texts, col("scoreless_turns").cast(pl.Int32).replace(0, None), separator=" ", ignore_nulls=True
    )
    can_review = (col("rack") != "") & ((col("bag") == 0) | col("best_equity").is_not_null())
    keys = setup.review_keys(rows.select(when(can_review).then(reviewed)).to_series())
    rows = rows.with_columns(review_key=pl.Series(keys, dtype=pl.String))
    return POSITIONS.rows(rows, **setup.board_columns())


def _play_columns(moves: Records, tiles: TileSet) -> pl.DataFrame:
    """Return the place and the main word of each move. They are null for an exchange or a pass."""
    columns = pl.DataFrame({name: moves[name].copy() for name in PLACE_COLUMNS})
    columns = columns.with_columns(word=pl.Series(write_words(moves, tiles), dtype=pl.String))
    return columns.select(when(pl.Series(moves["kind"] == PLAY)).then(pl.all()))


@leaderboard(
    "Highest-scoring positions",
    "The positions whose best moves score most.",
    fields("best_score best_move rack rules lexicon source item", rank=rank_by("the best move’s score")),
    shown_as="spoiler",
)
def top_positions(context: QueryContext) -> pl.DataFrame:
    positions = context.scan(POSITIONS).select("best_score", "best_move", "rack", "rules", "lexicon", *ITEM)
    return rank_highest(positions, "best_score")


def _listing(snapshot: Snapshot) -> pl.LazyFrame:
    return snapshot.scan(POSITIONS).select(
        *(*ITEM, "difficulty", "tags", "origin_turn"),
        origin_item=col("origin_item").fill_null(0),
        origin_source="origin",
        title="caption",
        is_quiz=col("answer").is_not_null(),
    )


def _details(scan: Callable[[Table], pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
    question = ("board", "rack", "rules", "layout", "lexicon", "scores", "bag", "invalid_words")
    answer = ("answer", "tags", "best_move", "best_score", "best_moves", "best_equity_move")
    moves = scan(MOVES).filter(col("rank") <= MOVES_SHOWN)
    return {
        "positions": scan(POSITIONS).select("of", *question, *answer, tenths("best_equity")),
        "moves": moves.select("of", "rank", "move", "score", tenths("equity")),
    }


def _printables(snapshot: Snapshot, items: pl.DataFrame) -> Sequence[Printable]:
    return board_puzzles(of_items(snapshot.scan(POSITIONS), items).collect())


def _preview(snapshot: Snapshot) -> pl.LazyFrame:
    return snapshot.scan(POSITIONS).select(*ITEM, "board", "layout", "rack").drop_nulls()


_BOARDS = PuzzleType("board", (POSITIONS, MOVES), _listing, _details, _printables, mark_boards, _preview)
_position_kind = partial(Kind, tables=_BOARDS.tables, leaderboards=[top_positions], puzzle_type=_BOARDS)

BOARD = _position_kind("board", 9, is_board_file, read_board_file, solve)
CGP = _position_kind(
    "cgp", 10, is_cgp, read_cgp_file, solve, suffixes=(".cgp",), splitting=Splitting(1 << 20, count_positions)
)

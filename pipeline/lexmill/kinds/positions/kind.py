"""The two kinds of position, board files and CGP lines, and how the site and a booklet show them."""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl
from polars import col

from lexmill.kinds.kind import Kind, PuzzleType, Splitting
from lexmill.kinds.positions.board_file import is_board
from lexmill.kinds.positions.cgp import count_positions, is_cgp
from lexmill.kinds.positions.groups import read_board_file, read_cgp_file
from lexmill.kinds.positions.marking import mark_boards
from lexmill.kinds.positions.position_rows import solve
from lexmill.kinds.positions.tables import MOVES, POSITIONS
from lexmill.leaderboards.columns import fields, rank_by, tenths
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard, rank_highest
from lexmill.printing.from_tables import board_puzzles
from lexmill.printing.printables import Printable
from lexmill.store.frames import of_items
from lexmill.store.snapshots import Snapshot
from lexmill.tables.table import ITEM, Table

MOVES_SHOWN = 10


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
    question = ("board", "rack", "layout", "lexicon", "scores", "bag", "invalid_words")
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

BOARD = _position_kind("board", 7, is_board, read_board_file, solve)
CGP = _position_kind(
    "cgp", 7, is_cgp, read_cgp_file, solve, suffixes=(".cgp",), splitting=Splitting(1 << 20, count_positions)
)

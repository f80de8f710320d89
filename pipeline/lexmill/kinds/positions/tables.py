"""The tables of positions and their moves."""

import polars as pl
from polars import Float64, Int32, String, col, when

from lexmill.tables.games import LEAVES, PLACE_COLUMNS, REVIEW_KEY, SETUP_COLUMNS, SETUP_KEY
from lexmill.tables.states import FileStates
from lexmill.tables.table import Column, Table

_QUESTION = ("line", "board", "rack", "rules", "layout", "lexicon", "scores", "bag", "difficulty")


def _public_positions(positions: pl.LazyFrame, states: FileStates) -> pl.LazyFrame:
    # The caption of a mined puzzle names the players of its game.
    has_public_origin = ~states.is_hidden_game("origin").fill_null(False)
    origin = when(has_public_origin).then(col("origin", "origin_item", "origin_turn", "caption"))
    # An empty answer tells the page that one is stated, and so that the task is not the highest score.
    stated = when(col("answer").is_not_null()).then(pl.lit("")).alias("answer")
    return states.puzzle_rows(positions.with_columns(origin), *_QUESTION, stated)


POSITIONS = Table(
    "positions",
    "One row per board with a rack.",
    {
        "line": Column(Int32, "Where the position starts in its file"),
        "board": Column(String, "The board, as the first field of a CGP line", "plain"),
        "rack": Column(String, "The tiles of the player to move; `?` is a blank", "plain"),
        "best_score": Column(Int32, "The highest score available; null if there is no legal move"),
        "best_word": Column(String, "The whole main word of the highest-scoring move", "plain"),
        "best_move": Column(String, "The highest-scoring move, such as `8G CaT`", "plain"),
        **PLACE_COLUMNS,
        **SETUP_COLUMNS,
        "other_racks": Column(String, "From CGP: the other players' racks, joined by `/`"),
        "scores": Column(String, "From CGP: the scores, joined by `/`, the player to move first", "typed"),
        "scoreless_turns": Column(Int32, "From CGP: the scoreless turns in a row just before"),
        "operations": Column(String, "From CGP: the operations, each as `name operands;`"),
        "bag": Column(Int32, "Tiles in the bag"),
        "best_equity": Column(Float64, "The highest equity available"),
        "best_equity_move": Column(String, "The play, exchange or pass that has it", "plain"),
        "leaves": LEAVES,
        "review_key": REVIEW_KEY,
        "difficulty": Column(Int32, "From 1 to 5; null if there is no legal move"),
        "best_moves": Column(Int32, "How many moves tie for the best score, wherever their blanks lie"),
        "next_score": Column(Int32, "The score of the second-best move"),
        "invalid_words": Column(String, "Words on the board that the list lacks, joined by spaces", "plain"),
        "answer": Column(String, "The move that its CGP line states as the answer", "typed"),
        "origin": Column(String, "For a mined position, the `source` of its game", "path"),
        "origin_item": Column(Int32, "For a mined position, the `item` of its game"),
        "origin_turn": Column(Int32, "For a mined position, its `turn` in that game"),
        "tags": Column(String, "The tags that its CGP line states, joined by spaces", "typed"),
        "caption": Column(String, "For a mined position: who played, where and when", "typed"),
        "setup_key": SETUP_KEY,
    },
    has_row_per_item=True,
    row_noun="position",
    public_rows=_public_positions,
)

MOVES = Table(
    "moves",
    "The `--top` best moves of each position. An exchange, under `--rank equity`, has a null `word`.",
    {
        "rank": Column(Int32, "From 1, the best move first"),
        "score": Column(Int32, "The move's points"),
        "word": Column(String, "The whole main word", "plain"),
        "move": Column(String, "The move, such as `8G CaT`, or an exchange such as `-AEI`", "plain"),
        **PLACE_COLUMNS,
        "tiles_used": Column(Int32, "Tiles taken from the rack"),
        "leave": Column(String, "The tiles kept", "plain"),
        "equity": Column(Float64, "The score plus the value of the tiles kept"),
    },
    items_are=None,
)

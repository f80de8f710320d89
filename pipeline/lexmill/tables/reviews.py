"""The tables of reviews. Their rows follow the `review_key` of a game or a position, and not its file."""

import polars as pl
from polars import Boolean, Float64, Int32, String

from lexmill.tables.stages import Stages
from lexmill.tables.table import Column, Table


def _public_reviews(rows: pl.LazyFrame, stages: Stages) -> pl.LazyFrame:
    return rows.filter(stages.is_shown(), ~stages.is_open_puzzle())


REVIEWS = Table(
    "reviews",
    "One row per [reviewed](review.md) turn or position. Chances run from 0 to 1, and a draw counts half. "
    "A position has nulls in the columns about the move made.",
    {
        "turn": Column(Int32, "The `turn` in `turns`; null for a position"),
        "seat": Column(Int32, "The player's `seat` in `scores`"),
        "method": Column(String, "`endgame` if the bag is empty, else `simulation`", "plain"),
        "exact": Column(Boolean, "The figures are proved, not estimated"),
        "played": Column(String, "The move made; null for a lost challenge", "plain"),
        "best_move": Column(String, "The best of the candidates", "plain"),
        "win_chance": Column(Float64, "The chance of winning after `best_move`"),
        "win_lost": Column(Float64, "`win_chance` less the chance after the move made"),
        "margin": Column(Float64, "In a simulation, the margin of error of `win_lost`"),
        "value": Column(Int32, "In an endgame, the spread that the player gains under best play by both"),
        "spread_lost": Column(Int32, "In an endgame, `value` less that of the move made"),
        "line": Column(String, "In an endgame, the best sequence of moves, joined by commas", "plain"),
        "mistake": Column(String, "`none`, `small`, `medium` or `large`", "plain"),
        "remark": Column(String, "`phony`, `lost_challenge`, `thrown_win` or `thrown_draw`", "plain"),
    },
    items_are=None,
    public_rows=_public_reviews,
)

CANDIDATES = Table(
    "candidates",
    "One row per move weighed in a review. An endgame has the best move and the move made.",
    {
        "turn": Column(Int32, "The `turn` in `turns`; null for a position"),
        "rank": Column(Int32, "From 1, the best move first"),
        "move": Column(String, "The play, exchange or pass", "plain"),
        "played": Column(Boolean, "It is the move made"),
        "score": Column(Int32, "The move's points"),
        "equity": Column(Float64, "The score plus the value of the tiles kept"),
        "win_chance": Column(Float64, "The chance of winning after the move"),
        "value": Column(Int32, "In an endgame, the spread that the move gains"),
        "iterations": Column(Int32, "The deals that it was simulated on; null if endgames were solved"),
    },
    items_are=None,
    public_rows=_public_reviews,
)

REVIEWED = Table(
    "reviewed",
    "One row per game or position that has been through a review.",
    {
        "review_key": Column(String, "The `review_key` of the game or position", "plain"),
        "options": Column(String, "A hash of the review's settings; null if it is to be done again", "plain"),
        "reviews": Column(Int32, "Its rows in `reviews`; a run uses this to notice lost rows"),
        "candidates": Column(Int32, "Its rows in `candidates`"),
        "reason": Column(String, "Why some turns were left out"),
    },
    items_are=None,
    public_rows=_public_reviews,
)

REVIEW_TABLES = (REVIEWS, CANDIDATES, REVIEWED)

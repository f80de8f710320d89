"""The tables of reviews. Their rows follow the `review_key` of a game or a position, and not its file."""

from collections.abc import Sequence

import polars as pl
from polars import Boolean, Float64, Int32, String

from lexmill.tables.states import FileStates
from lexmill.tables.table import Column, Table


def _public_reviews(rows: pl.LazyFrame, states: FileStates) -> pl.LazyFrame:
    return rows.filter(states.is_shown(), ~states.is_open_puzzle())


REVIEWS = Table(
    "reviews",
    "One row per [reviewed](review.md) turn or position. Chances run from 0 to 1, and a draw counts half. "
    "A position has nulls in the columns about the move made.",
    {
        "turn": Column(Int32, "The `turn` in `turns`; null for a position"),
        "seat": Column(Int32, "The player's `seat` in `scores`"),
        "method": Column(String, "`endgame` if the bag is empty, else `simulation`", "plain"),
        "exact": Column(
            Boolean, "It is proved that no legal move beats `best_move`; in an endgame, both values too"
        ),
        "played": Column(String, "The move made; null for a lost challenge", "plain"),
        "best_move": Column(String, "The best of the candidates", "plain"),
        "win_chance": Column(Float64, "The chance of winning after `best_move`"),
        "win_lost": Column(Float64, "`win_chance` less the chance after the move made"),
        "margin": Column(Float64, "With tiles in the bag, the margin of error of `win_lost`"),
        "value": Column(Int32, "In an endgame, the spread that the player gains under best play by both"),
        "spread_lost": Column(Int32, "In an endgame, `value` less that of the move made"),
        "line": Column(String, "In an endgame, the best sequence of moves, joined by commas", "plain"),
        "mistake": Column(String, "`none`, `small`, `medium` or `large`", "plain"),
        "remark": Column(String, "`phony`, `lost_challenge`, `thrown_win` or `thrown_draw`", "plain"),
        "mean_spread_lost": Column(
            Float64, "Before the endgame, where the chances tie or are decided: the spread lost"
        ),
        "luck": Column(
            Float64, "The best equity of the rack, less the average of the racks that could have been drawn"
        ),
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
        "iterations": Column(Int32, "The deals that it was tried on; null in an endgame, or if it is proved"),
        "leave": Column(String, "The tiles that the move keeps", "plain"),
        "proved": Column(Boolean, "`win_chance` comes from a proved outcome for every draw"),
    },
    items_are=None,
    public_rows=_public_reviews,
)

READS = Table(
    "reads",
    "One row per unseen tile of each reviewed turn with a [read](review.md#reads) of the opponent's rack.",
    {
        "turn": Column(Int32, "The `turn` in `turns` of the player who makes the read"),
        "tile": Column(String, "The tile; `?` is a blank", "plain"),
        "chance": Column(Float64, "The chance that the opponent holds at least one"),
        "prior": Column(Float64, "The same chance for a random rack"),
    },
    items_are=None,
    public_rows=_public_reviews,
)


def notable_reads(reads: pl.LazyFrame, turn: Sequence[str]) -> pl.LazyFrame:
    """Keep each turn's tile that is most worth a remark, if any is likely, and far likelier than usual."""
    gain = pl.col("chance") - pl.col("prior")
    notable = reads.filter(pl.col("chance") >= 0.55, gain >= 0.2)
    return notable.sort(-gain, "tile").unique(turn, keep="first")


DRAWS = Table(
    "draws",
    "One row per draw of a [pre-endgame's](review.md#pre-endgames) best play and of the one made, if it "
    "empties the bag and has at most 120 draws.",
    {
        "turn": Column(Int32, "The `turn` in `turns`; null for a position"),
        "move": Column(String, "The play", "plain"),
        "tiles": Column(String, "The tiles drawn", "plain"),
        "chance": Column(Float64, "The chance of drawing them"),
        "outcome": Column(String, "`win`, `loss` or `draw`", "plain"),
        "proved": Column(Boolean, "The outcome is proved, not estimated"),
        "reply": Column(String, "The opponent's move that wins or draws; null for a win", "plain"),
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
        "reads": Column(Int32, "Its rows in `reads`"),
        "draws": Column(Int32, "Its rows in `draws`"),
    },
    items_are=None,
    public_rows=_public_reviews,
)

FINDINGS = (REVIEWS, CANDIDATES, READS, DRAWS)
REVIEW_TABLES = (*FINDINGS, REVIEWED)

"""What each player's mistakes cost, by their kind and by the phase of the game."""

import polars as pl
from polars import col, when

from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import QueryContext, first_rows, leaderboard
from lexmill.leaderboards.misses import SIZE, read_verdicts
from lexmill.leaderboards.records import HELD_AND_PLAYED
from lexmill.leaderboards.segment_cache import cached
from lexmill.leaderboards.selection import PER_PLAYER
from lexmill.leaderboards.tallies import THOUSANDTHS
from lexmill.scrabble.analysis.effort import PRE_ENDGAME_BAG
from lexmill.tables.games import SEAT
from lexmill.tables.verdicts import FEWEST_IN_BAG, IS_MISTAKE

PHASES = ("opening", "middle_game", "late_game", "pre_endgame", "endgame")
MOST_LISTED = 50  # of a player's mistakes of one kind in one phase

_OPENING_LINES = 4
# A turn is of the last phase that it has reached.
_HAS_REACHED = (
    pl.lit(True),
    col("turn") > _OPENING_LINES,
    col("bag") < FEWEST_IN_BAG,
    col("bag") <= PRE_ENDGAME_BAG,
    col("bag") == 0,
)
_PHASE = pl.coalesce(
    when(test).then(pl.lit(name)) for name, test in zip(PHASES[::-1], _HAS_REACHED[::-1], strict=True)
)
_PHASE_FIELD = Field(
    f"`opening` (the first {_OPENING_LINES} turns), `middle_game`, `late_game` (under {FEWEST_IN_BAG} tiles "
    f"in the bag), `pre_endgame` (up to {PRE_ENDGAME_BAG}) or `endgame`",
    "Phase",
    "name",
)


@leaderboard(
    "Losses",
    "Each player’s turns that have a [verdict](verdicts.md), by phase and by kind of mistake. Those that "
    "are no mistake have a null `mistake_kind`, and lose nothing.",
    fields(
        "variant player mistake_kind",
        phase=_PHASE_FIELD,
        turns=Field("How many turns"),
        points_lost=Field("What they lost in sum: equity, or in an endgame spread"),
    ),
    is_per_player=True,
)
def losses(context: QueryContext) -> pl.DataFrame:
    seats = context.selection.shown_seats.lazy().select(*SEAT, *PER_PLAYER)
    lost = (THOUSANDTHS * col("points_lost")).round().cast(pl.Int64)
    groups = judged_turns(context).join(seats, SEAT).group_by(*PER_PLAYER, "phase", "mistake_kind")
    table = groups.agg(col("turns").sum(), points_lost=lost.sum() / THOUSANDTHS).collect()
    return table.sort(*PER_PLAYER, col("phase").cast(pl.Enum(PHASES)), "mistake_kind")


def costliest_mistakes(context: QueryContext) -> pl.DataFrame:
    """List each player's mistakes, the costliest first, up to MOST_LISTED of each kind in each phase."""
    seats = context.selection.shown_seats.lazy().select(*SEAT, *PER_PLAYER, "opponent", "year")
    turns = judged_turns(context).drop_nulls("mistake").join(seats, SEAT).collect()
    ordered = turns.sort(-SIZE, *SEAT, "turn").drop("seat", "turns")
    return first_rows(ordered, MOST_LISTED, [*PER_PLAYER, "phase", "mistake_kind"])


def judged_turns(context: QueryContext) -> pl.LazyFrame:
    """Return a row for each mistake, and one for a seat's other judged turns in each phase.

    `turns` says how many turns a row stands for. One pass over the turns thus serves every list of losses.
    """
    return read_verdicts(context, _mistakes_and_counts)


@cached
def _mistakes_and_counts(turns: pl.LazyFrame) -> pl.LazyFrame:
    judged = turns.drop_nulls("judged_by").with_columns(phase=_PHASE)
    verdict = ("mistake", "mistake_kind", "points_lost")
    mistakes = judged.filter(IS_MISTAKE).select(*SEAT, "phase", "turn", *HELD_AND_PLAYED[:2], *verdict)
    others = judged.filter(~IS_MISTAKE).group_by(*SEAT, "phase").len("turns")
    return pl.concat([mistakes.with_columns(turns=pl.lit(1, pl.UInt32)), others], how="diagonal")

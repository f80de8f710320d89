"""Each player's games and phonies, in the order of play."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields
from lexmill.leaderboards.leaderboard import QueryContext, at_start_of_run, leaderboard
from lexmill.leaderboards.segment_cache import cached
from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER, Selection
from lexmill.leaderboards.tallies import HAS_STAND_IN, with_tallies
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

WHO_AND_WHEN = ("variant", "player", "event", "stage", "round", "year", "date", "opponent")
CAREER_FIELDS = " ".join((*WHO_AND_WHEN, *ITEM))
_CAREER_ORDER = (*PER_PLAYER, "place", "seat")
_TOTALS = {
    "wins": col("outcome") == "win",
    "losses": col("outcome") == "loss",
    "draws": col("outcome") == "draw",
    "running_spread": pl.when(col("outcome").is_not_null()).then("spread"),
}


@leaderboard(
    "Rounds",
    "Every game of each player, in the order of play. Byes add to the totals, and unfinished games do not.",
    fields(
        f"{CAREER_FIELDS} outcome score opponent_score spread bingos bingos_against blanks blanks_against",
        went_first=Field("The player had the first turn"),
        **{name: Field(f"The player’s {name} in this event so far") for name in ("wins", "losses", "draws")},
        running_spread=Field("The player’s spread in this event so far"),
    ),
    is_per_player=True,
)
def rounds(context: QueryContext) -> pl.DataFrame:
    result = ("went_first", "outcome", "score", "opponent_score", "spread")
    tiles = ("bingos", "bingos_against", "blanks", "blanks_against")
    for_pages = ("place", "month")
    seats = with_tallies(context).shown_seats.select(*WHO_AND_WHEN, *result, *tiles, *SEAT, *for_pages)
    seats = seats.sort(_CAREER_ORDER).with_columns(player_event=pl.struct(*PER_PLAYER, "event").rle_id())
    # Summing each player's event by itself would take several times as long.
    figures = {name: figure.fill_null(0).cast(pl.Int64) for name, figure in _TOTALS.items()}
    totals = {
        name: each.cum_sum() - at_start_of_run(each.cum_sum() - each, "player_event")
        for name, each in figures.items()
    }
    rows = seats.select(*WHO_AND_WHEN, *result, **totals).hstack(seats.select(*tiles, *ITEM, *for_pages))
    return _with_earlier_byes(rows, context.selection.byes).cast(
        dict.fromkeys(("wins", "losses", "draws"), pl.Int32)
    )


def _with_earlier_byes(rounds: pl.DataFrame, byes: pl.DataFrame) -> pl.DataFrame:
    """Add to each game's totals the player's byes in the earlier rounds of its event."""
    if byes.is_empty():
        return rounds
    games = rounds.select(*PER_EVENT, "player", "round").with_row_index("row")
    earlier = games.join(byes, [*PER_EVENT, "player"], suffix="_bye").filter(col("round_bye") < col("round"))
    sums = earlier.group_by("row").agg(**{name: figure.sum() for name, figure in _TOTALS.items()})
    added = games.select("row").join(sums, "row", "left", maintain_order="left").fill_null(0)
    return rounds.with_columns(col(name) + added[name] for name in _TOTALS)


@leaderboard(
    "Phonies",
    "Every [phony](verdicts.md#phonies) that came off, and those that stood unless the list is a stand-in.",
    fields(
        f"{CAREER_FIELDS} turn move score lexicon",
        phony_words=Field("Its words that the list lacks"),
        challenged_off=Field("The play was withdrawn"),
    ),
    is_per_player=True,
)
def phonies(context: QueryContext) -> pl.DataFrame:
    stand_ins = context.selection.games.lazy().select(*ITEM, is_stand_in=HAS_STAND_IN)
    turns = (
        context.whole.shared(_phonies)
        .lazy()
        .join(stand_ins, ITEM)
        .filter(col("challenged_off") | ~col("is_stand_in"))
    )
    return in_career_order(context.selection, turns).select(
        *WHO_AND_WHEN, "move", "score", "phony_words", "challenged_off", "lexicon", *ITEM, "turn"
    )


def _phonies(context: QueryContext) -> pl.DataFrame:
    return context.turns.read(_phony_turns).collect()


@cached
def _phony_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter("phony").select(
        *SEAT, "turn", "move", "score", phony_words="invalid_words", challenged_off="withdrawn"
    )


def in_career_order(selection: Selection, turns: pl.LazyFrame) -> pl.DataFrame:
    """Add who played each turn and when, and put each player's turns in the order of play."""
    seats = selection.shown_seats.select(*SEAT, *WHO_AND_WHEN, "lexicon", "place")
    return turns.join(seats.lazy(), SEAT).sort(*_CAREER_ORDER, "turn").collect()

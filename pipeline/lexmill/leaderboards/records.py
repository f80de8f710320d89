"""The best and the worst plays and games."""

import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import RECORDS, QueryContext, first_rows, leaderboard, ranked
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, PER_PLAYER, Scope
from lexmill.leaderboards.standings import with_opponents
from lexmill.leaderboards.tallies import STANDS, with_tallies
from lexmill.tables.games import IS_LOST_CHALLENGE, SEAT
from lexmill.tables.table import ITEM

_LENGTHS = {OVERALL: RECORDS, PER_EVENT: 5, PER_PLAYER: 10}

_GAME_COLUMNS = ("game", "variant", "event", "finished", "lexicon", "leaves")
_SEAT_COLUMNS = cs.by_name(
    *SEAT,
    *_GAME_COLUMNS,
    "player",
    "score",
    "spread",
    "outcome",
    "result_from",
    "ended_early",
    "deficit",
    require_all=False,
)
TURN_ORDER = ("game", "seat", "turn")
_TURN_COLUMNS = ("turn", "kind", "withdrawn", "rack", "move", "word", "score", "board")
_GRADE_COLUMNS = ("best_score", "best_move", "points_missed", "equity_lost")
_EQUITY_COLUMNS = ("leave", "equity", "best_equity_move", "best_equity")
_PLAYED = (
    pl.when(STANDS)
    .then("move")
    .when(col("kind") == "play")
    .then(col("move") + " (withdrawn)")
    .otherwise("kind")
    .alias("played")
)
# The scores of any other game may be those of half of it.
_PLAYED_OUT = col("result_from").ne_missing("settings") & col("ended_early").is_null()
HELD_AND_PLAYED = ("rack", _PLAYED, pl.when(STANDS).then("score").otherwise(0).alias("score"))


TURN_FIELDS = "variant player event source item turn"  # the common fields of a list of single turns
_GAME_FIELDS = "variant player score opponent opponent_score spread event source item"


def _notable_turns(context: QueryContext, scope: Scope) -> pl.DataFrame:
    """Read every turn that could be a record. The best turns can only be those of the best seats."""
    seats = with_tallies(context).shown_seats
    tallies = ("best_play", "worst_miss", "worst_loss")
    rows = pl.concat(_best_rows(seats, scope, col(tally)) for tally in tallies).unique()
    return _with_seats(context.turns.read_games(_record_turns, seats.select(ITEM)[rows]), seats, rows)


def _record_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(~IS_LOST_CHALLENGE).select(*SEAT, *_TURN_COLUMNS, *_GRADE_COLUMNS, *_EQUITY_COLUMNS)


def _with_seats(turns: pl.LazyFrame, seats: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """Keep the turns of some rows of `seats`, and add the columns of their players and games."""
    wanted = seats.select(*SEAT, *_GAME_COLUMNS, "player")[rows]
    return turns.join(wanted.lazy(), SEAT).sort(TURN_ORDER).collect()


@leaderboard(
    "Top plays",
    "The highest-scoring plays that stood.",
    fields(f"{TURN_FIELDS} score word move rack", rank=rank_by("score")),
    has_events=True,
    shown_as=None,
)
def top_plays(context: QueryContext, scope: Scope) -> pl.DataFrame:
    best = top_turns(context.shared(_notable_turns, scope).filter(STANDS), scope, "score")
    return record_columns(best, scope, "score", "word", "move", "rack", "turn", "board")


@leaderboard(
    "Biggest missed plays by score",
    "The turns that fell furthest short of the highest score.",
    fields(
        f"{TURN_FIELDS} points_missed rack played score best_move best_score lexicon",
        rank=rank_by("points missed"),
    ),
    has_events=True,
    shown_as=None,
)
def missed_plays(context: QueryContext, scope: Scope) -> pl.DataFrame:
    worst = top_turns(context.shared(_notable_turns, scope), scope, "points_missed")
    return record_columns(
        worst, scope, "points_missed", *HELD_AND_PLAYED, "best_move", "best_score", "lexicon", "turn", "board"
    )


@leaderboard(
    "Biggest misses by equity",
    "The turns that lost the most equity, whatever their verdict. A withdrawn play is judged as a pass.",
    fields(
        f"{TURN_FIELDS} equity_lost rack played score best_equity_move best_equity lexicon leaves",
        rank=rank_by("equity lost"),
        leave=Field("The tiles kept", "Leave", "tiles"),
        equity=Field("The score plus the value of the tiles kept", "Equity", "tenths"),
    ),
    has_events=True,
    shown_as=None,
)
def equity_misses(context: QueryContext, scope: Scope) -> pl.DataFrame:
    worst = top_turns(context.shared(_notable_turns, scope), scope, "equity_lost")
    return record_columns(
        worst, scope, "equity_lost", *HELD_AND_PLAYED, *_EQUITY_COLUMNS, "lexicon", "leaves", "turn"
    )


@leaderboard(
    "High games", "The highest final scores.", fields(_GAME_FIELDS, rank=rank_by("score")), has_events=True
)
def high_games(context: QueryContext, scope: Scope) -> pl.DataFrame:
    return _top_games(context, scope, context.selection.shown_seats, col("score"))


@leaderboard(
    "Low games",
    "The lowest final scores of games that were played out.",
    fields(_GAME_FIELDS, rank=rank_by("score, the lowest first")),
    has_events=True,
)
def low_games(context: QueryContext, scope: Scope) -> pl.DataFrame:
    seats = context.selection.shown_seats.select(_SEAT_COLUMNS).filter(_PLAYED_OUT)
    return _top_games(context, scope, seats, -col("score"))


@leaderboard(
    "Biggest wins", "The largest spreads.", fields(_GAME_FIELDS, rank=rank_by("spread")), has_events=True
)
def biggest_wins(context: QueryContext, scope: Scope) -> pl.DataFrame:
    seats = context.selection.shown_seats.select(_SEAT_COLUMNS).filter(_PLAYED_OUT, outcome="win")
    return _top_games(context, scope, seats, col("spread"))


@leaderboard(
    "Closest games",
    "Each game once, from the side of its winner, or of the player that `--player` asks for.",
    fields(_GAME_FIELDS, rank=rank_by("spread, the smallest first")),
    has_events=True,
)
def closest_games(context: QueryContext, scope: Scope) -> pl.DataFrame:
    seats = context.selection.shown_seats.select(_SEAT_COLUMNS).filter(_PLAYED_OUT)
    seats = seats.filter(col("score") == col("score").max().over("game"))
    return _top_games(context, scope, seats.filter(col("game").is_first_distinct()), -col("spread").abs())


@leaderboard(
    "Best comebacks",
    "Wins from far behind.",
    fields(
        _GAME_FIELDS,
        rank=rank_by("deficit"),
        deficit=Field("The most that the winner was behind before one of their turns", "Behind by"),
    ),
    has_events=True,
)
def comebacks(context: QueryContext, scope: Scope) -> pl.DataFrame:
    seats = with_tallies(context).shown_seats.select(_SEAT_COLUMNS)
    seats = seats.filter(_PLAYED_OUT, col("deficit") > 0, outcome="win")
    return _top_games(context, scope, seats, col("deficit"), "deficit")


def top_turns(turns: pl.DataFrame, scope: Scope, merit: str) -> pl.DataFrame:
    """Rank the turns with the highest positive values in the column `merit`, within each scope."""
    best = turns[_best_rows(turns, scope, pl.when(col(merit) > 0).then(merit))]
    return ranked(best, scope, col(merit), then=TURN_ORDER)


def _best_rows(frame: pl.DataFrame, scope: Scope, merit: pl.Expr) -> pl.Series:
    """Return the numbers of the best rows; of equals, the earliest. Sorting whole rows would be slower."""
    rows = frame.lazy().select(*scope, merit=merit).with_row_index("row").drop_nulls()
    best = col("row").top_k_by(["merit", "row"], _LENGTHS[scope], reverse=[False, True])
    return rows.group_by(scope).agg(best).collect(engine="in-memory")["row"].explode(empty_as_null=False)


def _top_games(
    context: QueryContext, scope: Scope, seats: pl.DataFrame, merit: pl.Expr, *extra: str
) -> pl.DataFrame:
    """Rank the seats of finished games. Of several opponents, the one with the highest score is named."""
    best = seats.select(_SEAT_COLUMNS)[_best_rows(seats, scope, pl.when("finished").then(merit))]
    pairs = with_opponents(best, context.selection.seats)
    strongest = first_rows(pairs.sort(-col("opponent_score"), "opponent_seat"), 1, ["game", "seat"])
    games = ranked(strongest, scope, merit, then=("game", "seat"))
    return record_columns(games, scope, *extra, "score", "opponent", "opponent_score", "spread")


def record_columns(records: pl.DataFrame, scope: Scope, *extra: str | pl.Expr) -> pl.DataFrame:
    """Select the scope, the rank and the player, then the `extra` columns, then the event and the game."""
    who, where = ([name for name in names if name not in scope] for names in (["player"], ["event", *ITEM]))
    return records.select(*scope, "rank", *who, *extra, *where)

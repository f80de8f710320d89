"""The best and the worst plays and games."""

import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.leaderboards.gleaning import Gleaner
from lexmill.leaderboards.ranking import first, ranked
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, PER_PLAYER, Scope, Selection
from lexmill.leaderboards.standings import with_opponents
from lexmill.leaderboards.tallies import LOST_CHALLENGE, STANDS
from lexmill.store.schemas import ITEM, SEAT

RECORDS = 100
_LENGTHS = {OVERALL: RECORDS, PER_EVENT: 5, PER_PLAYER: 10}

_GAME_COLUMNS = ("game", "variant", "event", "finished", "lexicon", "leaves")
_SEAT_COLUMNS = cs.by_name(
    *SEAT, *_GAME_COLUMNS, "player", "score", "spread", "outcome", "result_from", "deficit", require_all=False
)
_TURN_ORDER = ("game", "seat", "turn")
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
_PLAYED_OUT = col("result_from").ne_missing("settings")  # else the scores may be those of half a game
HELD_AND_PLAYED = ("rack", _PLAYED, pl.when(STANDS).then("score").otherwise(0).alias("score"))


def notable_turns(selection: Selection, gleaner: Gleaner) -> pl.DataFrame:
    """Every turn that could be a record: the best turns can only be those of the best seats."""
    seats = selection.chosen(selection.seats)
    rows = pl.concat(
        best_rows(seats, scope, col(tally))
        for scope in (OVERALL, PER_EVENT)
        for tally in ("best_play", "worst_miss", "worst_loss")
    ).unique()
    return with_seats(gleaner.glean_games(_chosen_turns, seats.select(ITEM)[rows]), seats, rows)


def _chosen_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(~LOST_CHALLENGE).select(*SEAT, *_TURN_COLUMNS, *_GRADE_COLUMNS, *_EQUITY_COLUMNS)


def with_seats(turns: pl.LazyFrame, seats: pl.DataFrame, rows: pl.Series, *more: str) -> pl.DataFrame:
    """The turns of some rows of the seats, with their players and games."""
    own = seats.select(*SEAT, *_GAME_COLUMNS, "player", *more)[rows]
    return turns.join(own.lazy(), SEAT).sort(_TURN_ORDER).collect()


def top_plays(turns: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    best = top_turns(turns.filter(STANDS), scope, "score")
    return record_columns(best, scope, "score", "word", "move", "rack", "turn", "board")


def missed_plays(turns: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    worst = top_turns(turns, scope, "points_missed")
    return record_columns(
        worst, scope, "points_missed", *HELD_AND_PLAYED, "best_move", "best_score", "lexicon", "turn", "board"
    )


def equity_misses(turns: pl.DataFrame, scope: Scope) -> pl.DataFrame:
    worst = top_turns(turns, scope, "equity_lost")
    return record_columns(
        worst, scope, "equity_lost", *HELD_AND_PLAYED, *_EQUITY_COLUMNS, "lexicon", "leaves", "turn", "board"
    )


def high_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    return _top_games(selection, scope, selection.chosen(selection.seats), col("score"))


def low_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    seats = selection.chosen(selection.seats.select(_SEAT_COLUMNS).filter(_PLAYED_OUT))
    return _top_games(selection, scope, seats, -col("score"))


def closest_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Each game once, from the side of its winner, or of the player asked for."""
    seats = selection.chosen(selection.seats.select(_SEAT_COLUMNS).filter(_PLAYED_OUT))
    seats = seats.filter(col("score") == col("score").max().over("game"))
    return _top_games(selection, scope, seats.filter(col("game").is_first_distinct()), -col("spread").abs())


def comebacks(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Wins, by how far the winner was behind before one of their turns."""
    seats = selection.chosen(selection.seats.select(_SEAT_COLUMNS))
    seats = seats.filter(_PLAYED_OUT, col("deficit") > 0, outcome="win")
    return _top_games(selection, scope, seats, col("deficit"), "deficit")


def top_turns(turns: pl.DataFrame, scope: Scope, merit: str) -> pl.DataFrame:
    best = turns[best_rows(turns, scope, pl.when(col(merit) > 0).then(merit))]
    return ranked(best, scope, col(merit), then=_TURN_ORDER)


def best_rows(frame: pl.DataFrame, scope: Scope, merit: pl.Expr) -> pl.Series:
    """The numbers of the rows of most merit; of equals, the earliest. Sorting whole rows would be slower."""
    rows = frame.select(*scope, merit=merit).with_row_index("row").drop_nulls()
    rows = rows.filter(col("merit") >= col("merit").top_k(_LENGTHS[scope]).min().over(scope))
    return first(rows.sort("merit", descending=True, maintain_order=True), _LENGTHS[scope], scope)["row"]


def _top_games(
    selection: Selection, scope: Scope, seats: pl.DataFrame, merit: pl.Expr, *own: str
) -> pl.DataFrame:
    """Finished games. Of several opponents, the one with the highest score is named."""
    best = seats.select(_SEAT_COLUMNS)[best_rows(seats, scope, pl.when("finished").then(merit))]
    pairs = with_opponents(best, selection.seats)
    strongest = first(pairs.sort(-col("opponent_score"), "opponent_seat"), 1, ["game", "seat"])
    games = ranked(strongest, scope, merit, then=("game", "seat"))
    return record_columns(games, scope, *own, "score", "opponent", "opponent_score", "spread")


def record_columns(records: pl.DataFrame, scope: Scope, *own: str | pl.Expr) -> pl.DataFrame:
    who, where = ([name for name in names if name not in scope] for names in (["player"], ["event", *ITEM]))
    return records.select(*scope, "rank", *who, *own, *where)

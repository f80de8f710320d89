"""The best and the worst: single plays, games, positions and racks."""

import polars as pl
from polars import col

from pipeline.report.play import KEPT_PLAY
from pipeline.report.selection import GAME, OVERALL, SEAT, Scope, Selection, first, ranked
from pipeline.report.standings import with_opponents
from pipeline.store.snapshots import Snapshot

RECORDS = 100
RECORDS_PER_EVENT = 5
MISSED_BINGOS_PER_PLAYER = 10

_TURN_ORDER = ("game", "seat", "turn")
_PLAYED = (
    pl.when(KEPT_PLAY)
    .then("move")
    .when(col("kind") == "play")
    .then(col("move") + " (withdrawn)")
    .otherwise("kind")
    .alias("played")
)
_KEPT_SCORE = pl.when(KEPT_PLAY).then("score").otherwise(0).alias("score")


def top_plays(selection: Selection, scope: Scope) -> pl.DataFrame:
    turns = _top_turns(selection, scope, _length(scope), "best_play", pl.when(KEPT_PLAY).then("score"))
    return _columns(turns, scope, "score", "word", "move", "rack", "turn")


def missed_plays(selection: Selection, scope: Scope) -> pl.DataFrame:
    turns = _top_turns(selection, scope, _length(scope), "worst_miss", col("points_missed"))
    return _columns(
        turns,
        scope,
        "points_missed",
        "rack",
        _PLAYED,
        _KEPT_SCORE,
        "best_move",
        "best_score",
        "lexicon",
        "turn",
    )


def missed_bingos(selection: Selection) -> pl.DataFrame:
    """Each player's highest-scoring bingos that were there and not played."""
    merit = pl.when("bingo_missed").then("best_bingo_score")
    turns = _top_turns(selection, ("variant", "player"), MISSED_BINGOS_PER_PLAYER, "best_missed_bingo", merit)
    return _columns(
        turns, OVERALL, "best_bingo", "best_bingo_score", "rack", _PLAYED, _KEPT_SCORE, "lexicon", "turn"
    )


def high_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    return _top_games(selection, scope, selection.chosen(selection.seats), col("score"))


def low_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    return _top_games(selection, scope, selection.chosen(selection.seats), -col("score"))


def closest_games(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Each game once, from the side of its winner, or of the player asked for."""
    seats = selection.chosen(selection.seats).filter(col("score") == col("score").max().over("game"))
    return _top_games(selection, scope, seats.filter(col("game").is_first_distinct()), -col("spread").abs())


def top_positions(snapshot: Snapshot) -> pl.DataFrame:
    positions = snapshot.scan("positions").select(
        "best_score", "best_move", "rack", "rules", "lexicon", *GAME
    )
    return _highest(positions, "best_score")


def top_racks(snapshot: Snapshot) -> pl.DataFrame:
    """Each rack's best word; of equals, the first in the alphabet."""
    words = snapshot.scan("rack_words").select("score", "word", "rack", "extra", "lexicon", *GAME)
    racks = _highest(words.group_by(GAME).agg(col("score").max()), "score")
    best = words.join(racks.lazy(), [*GAME, "score"]).sort("rank", *GAME, "word", "extra").collect()
    return first(best, 1, GAME).select("rank", pl.exclude("rank"))


def word_searches(snapshot: Snapshot) -> pl.DataFrame:
    """Puzzles whose grid lacks a listed word, or holds one more than once."""

    def words_where(condition: pl.Expr) -> pl.Expr:
        return col("word").filter(condition).sort()

    return (
        snapshot.scan("puzzle_words")
        .filter(col("entry").is_not_null())
        .group_by(*GAME, "word")
        .agg(
            places=pl.when(col("x").is_not_null())
            .then(pl.struct("x", "y", "direction", "path"))
            .drop_nulls()
            .n_unique()
        )
        .filter(col("places") != 1)
        .group_by(GAME)
        .agg(absent=words_where(col("places") == 0), repeated=words_where(col("places") > 1))
        .with_columns(col("absent", "repeated").list.join(" ").replace("", None))
        .sort(GAME)
        .collect()
    )


def _length(scope: Scope) -> int:
    return RECORDS if scope == OVERALL else RECORDS_PER_EVENT


def _top_turns(selection: Selection, scope: Scope, length: int, tally: str, merit: pl.Expr) -> pl.DataFrame:
    """The turns of most merit. `tally` is a seat's highest, so only the best seats' turns need to be read."""
    seats = selection.chosen(selection.seats).select(
        *SEAT, "game", "variant", "event", "player", "lexicon", tally
    )
    seats = seats.filter(col(tally) > 0).drop_nulls(scope).sort(tally, descending=True, maintain_order=True)
    seats = first(seats, length, scope)
    turns = (
        selection.snapshot.scan("turns")
        .filter(col("source").is_in(seats["source"].implode()), merit > 0)
        .select(
            *SEAT,
            "turn",
            "kind",
            "withdrawn",
            "rack",
            "move",
            "word",
            "score",
            "points_missed",
            "^best_.*$",
            merit=merit,
        )
        .join(seats.lazy(), SEAT)
        .collect()
    )
    return first(ranked(turns, scope, col("merit"), then=_TURN_ORDER), length, scope)


def _top_games(selection: Selection, scope: Scope, seats: pl.DataFrame, merit: pl.Expr) -> pl.DataFrame:
    """Finished games. Of several opponents, the one with the highest score is named."""
    seats = seats.select(*SEAT, "game", "variant", "event", "player", "score", "spread", "finished")
    seats = seats.filter("finished").drop_nulls([*scope, "spread"])
    seats = first(seats.sort(merit, descending=True, maintain_order=True), _length(scope), scope)
    pairs = with_opponents(seats, selection.seats).sort(
        "opponent_score", "opponent_seat", descending=[True, False]
    )
    games = ranked(first(pairs, 1, ["game", "seat"]), scope, merit, then=("game", "seat"))
    return _columns(games, scope, "score", "opponent", "opponent_score", "spread")


def _columns(records: pl.DataFrame, scope: Scope, *own: str | pl.Expr) -> pl.DataFrame:
    where = [name for name in ("event", *GAME) if name not in scope]
    return records.select(*scope, "rank", "player", *own, *where)


def _highest(items: pl.LazyFrame, score: str) -> pl.DataFrame:
    top = items.drop_nulls(score).sort(score, *GAME, descending=[True, False, False]).head(RECORDS).collect()
    return top.select(col(score).rank("min", descending=True).alias("rank"), pl.all())

"""The verdict on each turn, and the lists of misses that follow from it."""

import functools

import polars as pl
from polars import col

from lexmill.leaderboards.careers import CAREER_FIELDS, WHO_AND_WHEN, in_career_order
from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import RECORDS, QueryContext, first_rows, leaderboard, ranked
from lexmill.leaderboards.records import HELD_AND_PLAYED, TURN_FIELDS, record_columns, top_turns
from lexmill.leaderboards.segment_cache import TurnQuery
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER, Scope
from lexmill.tables.core import CANDIDATES, REVIEWS
from lexmill.tables.games import SEAT, TURNS
from lexmill.tables.table import ITEM, of_items
from lexmill.tables.verdicts import IS_MISSED_BINGO, IS_MISTAKE, MISTAKES, with_verdicts

_VERDICT = ("mistake", "mistake_kind", "points_lost", "better_move", "better_score", "judged_by")
_MEASURES = ("equity_lost", "points_missed", "best_equity_move", "best_equity", "best_move", "best_score")
_PLAYED = ("rack", "played", "score")
_BINGO = {"best_bingo": col("better_move"), "best_bingo_score": col("better_score")}
BINGO_WORD = col("best_bingo").str.replace_all(r"^\S+ |[()\[\]]", "").str.to_uppercase()
_BINGO_FIELDS = {
    "best_bingo": Field("The bingo that was the best move", "Bingo", "tiles"),
    "best_bingo_score": Field("The score of that bingo", "Worth"),
}
_MISS_FIELDS = f"{TURN_FIELDS} {' '.join((*_VERDICT, *_PLAYED))} lexicon"
_BY_SIZE = rank_by("the class of mistake, and then by points lost")
# The class comes first, since a review may find that a move which loses much equity costs little.
SIZE = col("mistake").cast(pl.Enum(MISTAKES)).to_physical().cast(pl.Float64) * 2**32 + col("points_lost")
# Of a seat's mistakes that missed no bingo, only the biggest is notable: a move is often missed again.
_BIGGEST = col("turn").sort_by(-col("size"), "turn").first().over(*SEAT, IS_MISSED_BINGO)
_IS_NOTABLE = IS_MISSED_BINGO | (col("turn") == _BIGGEST)


def read_verdicts(context: QueryContext, query: TurnQuery) -> pl.LazyFrame:
    """Run a query on the turns with their verdicts, in parts whose results are put together.

    Games without a review go through the cache of segments, and the few that have one are read afresh.
    """
    rows = context.turns.read(functools.wraps(query)(lambda turns: query(with_verdicts(turns))))
    if (reviewed := context.whole.shared(_reviewed_games)).is_empty():
        return rows
    of_reviewed = context.whole.shared(_query_reviewed_turns, query)
    return pl.concat([rows.join(reviewed.lazy(), ITEM, "anti"), of_reviewed.lazy()])


def _query_reviewed_turns(context: QueryContext, query: TurnQuery) -> pl.DataFrame:
    return query(reviewed_turns(context)).collect()


def reviewed_turns(context: QueryContext) -> pl.LazyFrame:
    """Return the turns of the games that have a review, with their verdicts."""
    turns = of_items(context.scan(TURNS), context.shared(_reviewed_games))
    return with_verdicts(turns, context.scan(REVIEWS), context.scan(CANDIDATES))


def _reviewed_games(context: QueryContext) -> pl.DataFrame:
    return context.scan(REVIEWS).drop_nulls("turn").select(ITEM).unique().collect()


@leaderboard(
    "Verdicts",
    "The [verdict](verdicts.md) on each turn that can be judged. It is for queries, and has no files.",
    fields(
        "variant player source item turn judged_by mistake mistake_kind points_lost",
        best_move=Field("The best move, by the review if there is one, and else by equity"),
    ),
    shown_as=None,
)
def verdicts(context: QueryContext) -> pl.DataFrame:
    seats = context.selection.shown_seats.lazy().select(*SEAT, "game", "variant", "player")
    turns = read_verdicts(context, _judged_turns).join(seats, SEAT).sort("game", "turn")
    columns = ("player", "judged_by", col("better_move").alias("best_move"), "mistake", "mistake_kind")
    return turns.select(*ITEM, "turn", *columns, "points_lost", "variant").collect()


def _judged_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.drop_nulls("judged_by").select(*SEAT, "turn", *_VERDICT)


def _notable_mistakes(turns: pl.LazyFrame) -> pl.LazyFrame:
    notable = turns.filter(IS_MISTAKE).with_columns(size=SIZE).filter(_IS_NOTABLE)
    return notable.select(*SEAT, "turn", *HELD_AND_PLAYED, *_VERDICT, *_MEASURES, "size", "board")


def _mistakes_of_players(context: QueryContext) -> pl.DataFrame:
    """Read the notable mistakes with their players, but without their boards, which take much room."""
    seats = context.selection.shown_seats.select(*SEAT, "game", "variant", "event", "player", "lexicon")
    turns = read_verdicts(context, _notable_mistakes).drop("board")
    turns = turns.filter(_IS_NOTABLE)  # a long game may lie in two segments
    return turns.join(seats.lazy(), SEAT).sort("game", "seat", "turn").collect()


def _with_boards(context: QueryContext, turns: pl.DataFrame) -> pl.DataFrame:
    boards = read_verdicts(context, _notable_mistakes).select(*ITEM, "turn", "board")
    wanted = boards.join(turns.lazy(), [*ITEM, "turn"], "semi").collect()
    return turns.join(wanted, [*ITEM, "turn"], "left", maintain_order="left")


@leaderboard(
    "Biggest misses",
    "The biggest mistakes by their [verdicts](verdicts.md). A player has at most one from each game.",
    fields(_MISS_FIELDS, rank=_BY_SIZE),
    has_events=True,
    shown_as=None,
)
def misses(context: QueryContext, scope: Scope) -> pl.DataFrame:
    size = col("size")
    turns = context.shared(_mistakes_of_players).filter(size == size.max().over("game", "seat"))
    # A log that was saved again while unfinished is no duplicate, but has the same turns.
    for key in (("game", "seat"), (*scope, "player", "turn", *_PLAYED, "better_move")):
        turns = turns.filter(pl.struct(key).is_first_distinct())
    worst = top_turns(turns, scope, "size")
    rows = record_columns(worst, scope, *_VERDICT[:3], *_PLAYED, *_VERDICT[3:], "lexicon", "turn")
    return _with_boards(context, rows) if scope == OVERALL else rows


@leaderboard(
    "Missed bingos",
    "Each player’s 10 highest-scoring bingos that were missed, by the [verdict](verdicts.md).",
    fields(f"{TURN_FIELDS} rack played score lexicon", rank=rank_by("the bingo’s score"), **_BINGO_FIELDS),
    is_per_player=True,
)
def missed_bingos(context: QueryContext) -> pl.DataFrame:
    best = top_turns(_missed_bingos(context), PER_PLAYER, "best_bingo_score")
    return _with_boards(context, record_columns(best, PER_PLAYER, *_BINGO, *_PLAYED, "lexicon", "turn"))


def _missed_bingos(context: QueryContext) -> pl.DataFrame:
    return context.shared(_mistakes_of_players).filter(IS_MISSED_BINGO).with_columns(**_BINGO)


@leaderboard(
    "Other misses",
    "Each player’s 10 biggest mistakes that missed no bingo, with at most one from each game.",
    fields(f"{_MISS_FIELDS} {' '.join(_MEASURES)}", rank=_BY_SIZE),
    is_per_player=True,
)
def other_misses(context: QueryContext) -> pl.DataFrame:
    worst = top_turns(context.shared(_mistakes_of_players).filter(~IS_MISSED_BINGO), PER_PLAYER, "size")
    columns = (*_MEASURES[:2], *_PLAYED, *_MEASURES[2:], "lexicon", "turn", *_VERDICT)
    return _with_boards(context, record_columns(worst, PER_PLAYER, *columns))


@leaderboard(
    "Every missed bingo",
    "Every turn on which a bingo was the best move by the [verdict](verdicts.md), and none was played.",
    fields(f"{CAREER_FIELDS} turn rack played score equity_lost lexicon", **_BINGO_FIELDS),
    is_per_player=True,
)
def every_missed_bingo(context: QueryContext) -> pl.DataFrame:
    figures = (*_BINGO, *_PLAYED, "equity_lost")
    turns = _missed_bingos(context).lazy().select(*SEAT, "turn", *figures)
    return in_career_order(context.selection, turns).select(*WHO_AND_WHEN, *figures, "lexicon", *ITEM, "turn")


@leaderboard(
    "Most missed bingos",
    "The bingos that were missed most often, each with the turn where it was worth most.",
    fields(
        "variant word source item turn",
        rank=rank_by("the games in which it was missed"),
        times=Field("Turns on which it was the best move, and no bingo was played", "Turns"),
        games=Field("Games with such a turn", "Games"),
        players=Field("Players who missed it", "Players"),
        best_score=Field("The most that it would have scored", "Worth"),
    ),
)
def missed_words(context: QueryContext) -> pl.DataFrame:
    words = (
        _missed_bingos(context)
        .select("variant", "player", *ITEM, "turn", best_score="best_bingo_score", word=BINGO_WORD)
        .sort(-col("best_score"), *ITEM, "turn")
        .with_columns(is_new_game=pl.struct("word", *ITEM).is_first_distinct())
        .group_by("variant", "word")
        .agg(
            pl.len().alias("times"),
            col("is_new_game").sum().alias("games"),
            col("player").n_unique().alias("players"),
            col("best_score", *ITEM, "turn").first(),
        )
    )
    # By games, since a bingo that is missed once is often there for several turns.
    return first_rows(ranked(words, OVERALL, col("games"), then=["word"]), RECORDS, OVERALL)

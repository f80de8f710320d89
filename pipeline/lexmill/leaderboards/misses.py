"""The verdict on each turn, and the lists of misses that follow from it."""

import polars as pl
from polars import col

from lexmill.leaderboards.careers import CAREER_FIELDS, WHO_AND_WHEN, in_career_order
from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import RECORDS, QueryContext, first_rows, leaderboard, ranked
from lexmill.leaderboards.records import HELD_AND_PLAYED, TURN_FIELDS, TURN_ORDER, record_columns, top_turns
from lexmill.leaderboards.segment_cache import TurnQuery, cached
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER, Scope
from lexmill.tables.games import SEAT, TURNS
from lexmill.tables.reviews import CANDIDATES, REVIEWS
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


def read_verdicts(context: QueryContext, query: TurnQuery) -> pl.LazyFrame:
    """Run a query on the turns with their verdicts. The result has at least the rows of the selected games.

    Games without a review go through the cache of segments, and the few that have one are read afresh.
    """
    sources = context.selection.games["source"]
    # The range lets Polars pass over the segments of other events.
    rows = context.turns.read(query).filter(
        col("source").is_between(pl.lit(sources.min(), pl.String), pl.lit(sources.max(), pl.String))
    )
    if (reviewed := context.whole.shared(_reviewed_games)).is_empty():
        return rows
    of_reviewed = context.whole.shared(_query_reviewed_turns, query)
    return pl.concat([rows.join(reviewed.lazy(), ITEM, "anti"), of_reviewed.lazy()])


def _query_reviewed_turns(context: QueryContext, query: TurnQuery) -> pl.DataFrame:
    return query(reviewed_turns(context)).collect()


def reviewed_turns(context: QueryContext) -> pl.LazyFrame:
    """Return the turns of the games that have a review, with their verdicts."""
    games = context.shared(_reviewed_games)
    turns = of_items(context.scan(TURNS), games) if games.height else TURNS.no_rows.lazy()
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


@cached
def _notable_mistakes(turns: pl.LazyFrame) -> pl.LazyFrame:
    """Keep each seat's missed bingos, and its biggest other mistake, since a move is often missed again."""
    mistakes = turns.filter(IS_MISTAKE).select(
        *SEAT, "turn", *HELD_AND_PLAYED, *_VERDICT, *_MEASURES, "board", size=SIZE
    )
    others = mistakes.filter(~IS_MISSED_BINGO).sort("turn")
    return pl.concat([mistakes.filter(IS_MISSED_BINGO), _biggest(others, SEAT).sort(SEAT)])


def _biggest(mistakes: pl.LazyFrame, seat: list[str]) -> pl.LazyFrame:
    """Keep each seat's biggest mistake, and of equals the first."""
    size = col("size")
    return mistakes.filter(size == size.max().over(seat)).unique(seat, keep="first", maintain_order=True)


def _with_players(context: QueryContext, turns: pl.LazyFrame) -> pl.LazyFrame:
    """Keep the turns of the players who are shown, with the columns of their seats, and put them in order."""
    seats = context.selection.shown_seats.lazy().select(
        *SEAT, "game", "variant", "event", "player", "lexicon"
    )
    return turns.join(seats, SEAT).sort(TURN_ORDER)


def _missed_bingos(context: QueryContext) -> pl.DataFrame:
    turns = read_verdicts(context, _notable_mistakes).filter(IS_MISSED_BINGO)
    turns = turns.select(*SEAT, "turn", *_PLAYED, "equity_lost", "board", **_BINGO)
    return _with_players(context, turns).collect()


@leaderboard(
    "Biggest misses",
    "The biggest mistakes by their [verdicts](verdicts.md). A player has at most one from each game.",
    fields(_MISS_FIELDS, rank=_BY_SIZE),
    has_events=True,
    shown_as=None,
)
def misses(context: QueryContext, scope: Scope) -> pl.DataFrame:
    notable = read_verdicts(context, _notable_mistakes)
    # A log that was saved again while unfinished is no duplicate, but has the same turns.
    sizes = notable.select(*SEAT, "turn", "size", twin=pl.struct("turn", *_PLAYED, "better_move").hash())
    turns = _biggest(_with_players(context, sizes), ["game", "seat"]).collect()
    worst = top_turns(turns.filter(pl.struct(*scope, "player", "twin").is_first_distinct()), scope, "size")
    # The other columns take much room, so they are read only for these few turns.
    details = of_items(notable, worst).drop("size").collect()
    worst = worst.join(details, [*SEAT, "turn"], maintain_order="left")
    return record_columns(worst, scope, *_VERDICT[:3], *_PLAYED, *_VERDICT[3:], "lexicon", "turn", "board")


@leaderboard(
    "Missed bingos",
    "Each player’s 10 highest-scoring bingos that were missed, by the [verdict](verdicts.md).",
    fields(f"{TURN_FIELDS} rack played score lexicon", rank=rank_by("the bingo’s score"), **_BINGO_FIELDS),
    is_per_player=True,
)
def missed_bingos(context: QueryContext) -> pl.DataFrame:
    best = top_turns(context.shared(_missed_bingos), PER_PLAYER, "best_bingo_score")
    return record_columns(best, PER_PLAYER, *_BINGO, *_PLAYED, "lexicon", "turn", "board")


@leaderboard(
    "Other misses",
    "Each player’s 10 biggest mistakes that missed no bingo, with at most one from each game.",
    fields(f"{_MISS_FIELDS} {' '.join(_MEASURES)}", rank=_BY_SIZE),
    is_per_player=True,
)
def other_misses(context: QueryContext) -> pl.DataFrame:
    turns = _with_players(context, read_verdicts(context, _notable_mistakes).filter(~IS_MISSED_BINGO))
    biggest = _biggest(turns, ["game", "seat"]).collect()  # a long game may lie in two segments
    columns = (*_MEASURES[:2], *_PLAYED, *_MEASURES[2:], "lexicon", "turn", *_VERDICT, "board")
    return record_columns(top_turns(biggest, PER_PLAYER, "size"), PER_PLAYER, *columns)


@leaderboard(
    "Every missed bingo",
    "Every turn on which a bingo was the best move by the [verdict](verdicts.md), and none was played.",
    fields(f"{CAREER_FIELDS} turn rack played score equity_lost lexicon", **_BINGO_FIELDS),
    is_per_player=True,
)
def every_missed_bingo(context: QueryContext) -> pl.DataFrame:
    figures = (*_BINGO, *_PLAYED, "equity_lost")
    turns = context.shared(_missed_bingos).lazy().select(*SEAT, "turn", *figures)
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

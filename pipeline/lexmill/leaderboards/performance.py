"""How well each player played: their scoring, their accuracy, and the mistakes that reviews found."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard, ranked
from lexmill.leaderboards.misses import reviewed_turns
from lexmill.leaderboards.records import record_columns, top_turns
from lexmill.leaderboards.selection import OVERALL, PER_PLAYER, Scope, Selection
from lexmill.leaderboards.tallies import THOUSANDTHS, with_tallies
from lexmill.tables.core import REVIEWS
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM
from lexmill.tables.verdicts import IS_MISTAKE

GRADED_PERCENT = 90  # of a player's turns in a game, for that game to count towards accuracy or mistakes
ALWAYS_ENOUGH = 10  # games for a rank; in a small table, the square root of the busiest player's are enough

_COVERAGE = pl.len() / col("all_games").first()  # aggregates the result of `_well_covered_seats`
_RANKING_FIELDS = "variant player qualified_rank enough_games"
_WELL_GRADED = f"From finished games in which at least {GRADED_PERCENT}% of the player’s racks are known."


@leaderboard(
    "Play",
    "From finished games. A figure that no game can tell, such as bingos in Scrabble+, is null.",
    fields(
        f"{_RANKING_FIELDS} games bingos bingos_against blanks blanks_against",
        rank=rank_by("points per turn"),
        points_per_turn=Field("Points per play, pass or exchange", "Points per turn", "tenths"),
        bingos_per_game=Field("Bingos per game that was replayed", "Bingos per game", "hundredths"),
        high_game=Field("The highest final score", "High game"),
        best_play=Field("The highest score of one play", "Best play"),
        best_word=Field("The word of the best play", "Word", "tiles"),
        exchanges=Field("Turns spent exchanging", "Exchanges"),
        withdrawn=Field("Plays challenged off", "Withdrawn"),
        invalid_words=Field("Words formed that the word list lacks, challenged or not", "Not in list"),
        phonies=Field("Plays that are in the leaderboard `phonies`", "Phonies"),
        **{f"best_play_{key}": Field(f"The `{key}` of the best play") for key in (*ITEM, "turn")},
        **{f"high_game_{key}": Field(f"The `{key}` of the high game") for key in ITEM},
    ),
    has_events=True,
    shown_as=None,
)
def play(context: QueryContext, scope: Scope) -> pl.DataFrame:
    def sum_if_known(tally: str, condition: pl.Expr) -> pl.Expr:
        """Sum a tally, or give null where no game can tell it: Scrabble+ has no bingos or word list."""
        return pl.when(condition.any()).then(col(tally).sum())

    selection = with_tallies(context)
    replayed, is_gcg = col("replayed"), col("variant") == "gcg"
    earliest_high = col("score").cast(pl.Int128) * 2**32 - col("game")
    table = (
        selection.seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .sort("best_play", descending=True, nulls_last=True, maintain_order=True)
        .group_by(*scope, "player")
        .agg(
            games=pl.len(),
            points_per_turn=_ratio(col("points").sum(), col("turns").sum()),
            bingos=sum_if_known("bingos", replayed),
            bingos_per_game=_ratio(pl.when(replayed).then("bingos").sum(), replayed.sum()),
            high_game=col("score").max(),
            best_play=col("best_play").first(),
            best_word=col("best_word").first(),
            exchanges=sum_if_known("exchanges", is_gcg),
            withdrawn=sum_if_known("withdrawn", is_gcg),
            invalid_words=sum_if_known("invalid_words", col("lexicon").is_not_null()),
            phonies=sum_if_known("phonies", is_gcg),
            **{
                name: sum_if_known(name, col(name).is_not_null())
                for name in ("bingos_against", "blanks", "blanks_against")
            },
            **{f"best_play_{name}": col(name).first() for name in ITEM},
            best_play_turn=col("best_play_turn").first(),
            **{f"high_game_{name}": col(name).max_by(earliest_high) for name in ITEM},
        )
    )
    return _rank_fairly(table, selection, scope, col("points_per_turn"), "games")


@leaderboard(
    "Accuracy by score",
    f"How near each player came to the highest score. {_WELL_GRADED}",
    fields(
        f"{_RANKING_FIELDS} coverage lexicon",
        rank=rank_by("share of the best score"),
        share_of_best=Field("Points achieved, as a share of those available", "Share of best", "percent"),
        missed_per_turn=Field("Points short of the best available score", "Missed per turn", "tenths"),
        bingo_find_rate=Field(
            "Of the turns with a bingo there, those with one played", "Bingos found", "percent"
        ),
        bingo_chances=Field("Turns with a bingo there", "Bingo chances"),
        graded_games=Field("Games with nearly all of the player’s racks known", "Games"),
        graded_turns=Field("Graded turns in those games", "Turns"),
    ),
    has_events=True,
    shown_as=None,
)
def accuracy(context: QueryContext, scope: Scope) -> pl.DataFrame:
    selection, graded = with_tallies(context), col("compared_turns").cast(pl.Int32)
    table = (
        _well_covered_seats(selection.seats, scope, "graded_turns")
        .group_by(*scope, "player")
        .agg(
            share_of_best=_ratio(col("available").sum() - col("missed").sum(), col("available").sum()),
            missed_per_turn=_ratio(col("missed").sum(), graded.sum()),
            bingo_find_rate=_ratio(
                col("bingo_chances").sum() - col("bingos_missed").sum(), col("bingo_chances").sum()
            ),
            bingo_chances=col("bingo_chances").sum(),
            graded_games=pl.len(),
            graded_turns=graded.sum(),
            coverage=_COVERAGE,
            lexicon=col("lexicon").unique(),
        )
        .with_columns(col("lexicon").list.sort().list.join(", "))
    )
    return _rank_fairly(table, selection, scope, col("share_of_best"), "graded_games")


@leaderboard(
    "Accuracy by equity",
    f"How near each player came to the highest equity, in turns with an `equity_lost`. {_WELL_GRADED}",
    fields(
        f"{_RANKING_FIELDS} coverage lexicon leaves",
        rank=rank_by("equity lost per turn, the least first"),
        equity_lost_per_turn=Field(
            "Short of the best move’s score plus value of the tiles kept",
            "Equity lost per turn",
            "hundredths",
        ),
        best_move_rate=Field("Share of the judged turns that lost no equity", "Best move found", "percent"),
        judged_games=Field("Games with leaves, and nearly all of the player’s racks known", "Games"),
        judged_turns=Field("Turns judged by equity in those games", "Turns"),
    ),
    has_events=True,
    shown_as=None,
)
def equity_accuracy(context: QueryContext, scope: Scope) -> pl.DataFrame:
    selection, judged = with_tallies(context), col("judged_turns").cast(pl.Int64).sum()
    table = (
        _well_covered_seats(selection.seats, scope, "graded_turns")
        .filter(col("judged_turns") > 0)
        .group_by(*scope, "player")
        .agg(
            equity_lost_per_turn=col("thousandths_lost").sum() / (THOUSANDTHS * judged),
            best_move_rate=col("best_moves").sum() / judged,
            judged_games=pl.len(),
            judged_turns=judged,
            coverage=_COVERAGE,
            lexicon=col("lexicon").unique(),
            leaves=col("leaves").unique(),
        )
        .with_columns(col("lexicon", "leaves").list.sort().list.join(", "))
    )
    return _rank_fairly(table, selection, scope, -col("equity_lost_per_turn"), "judged_games")


def turn_counts(context: QueryContext) -> pl.DataFrame:
    """Count each shown seat's turns that are `graded` by score, and those also `judged` by equity."""
    counts = {"graded": col("compared_turns").cast(pl.Int64), "judged": col("judged_turns").cast(pl.Int64)}
    return with_tallies(context).shown_seats.select("variant", "event", "player", **counts)


_WEIGHTS = {"small": 0.2, "medium": 0.5, "large": 1.0}  # in the mistake index


def _rounded_sum(figures: pl.Expr) -> pl.Expr:
    """Sum and round to the places that a review has, so that the order of the rows cannot break a tie."""
    return figures.sum().round(6)


# A loss that is no mistake is noise, and an endgame that is not solved may hide any result.
_IS_SURE_LOSS = IS_MISTAKE & (col("exact") | (col("method") != "endgame"))

TALLIES = {
    "mistake_index": _rounded_sum(col("mistake").replace_strict(_WEIGHTS, default=0.0)),
    "win_lost": _rounded_sum(col("win_lost").filter(_IS_SURE_LOSS)),
    "spread_lost": col("spread_lost").filter(_IS_SURE_LOSS).cast(pl.Int64).sum(),
    **{name: (col("mistake") == name).sum() for name in _WEIGHTS},
    "thrown_wins": (col("remark") == "thrown_win").sum(),
    "reviewed_turns": pl.len(),
    "luck": pl.when(col("luck").count() > 0).then(_rounded_sum(col("luck"))),
    "luck_turns": col("luck").count(),
}
"""The sums over one seat's rows of `reviews`."""

_COUNT_FIELDS = {name: Field(f"How many {name} mistakes", name.capitalize()) for name in _WEIGHTS} | {
    "thrown_wins": Field("Proved wins that a move made a draw or a loss", "Thrown wins")
}
_INDEX = Field("Per game: 0.2 a small mistake, 0.5 a medium, 1 a large", "Mistake index", "hundredths")


def _reviews_that_hold(context: QueryContext) -> pl.DataFrame:
    """Return the reviews of turns, less any that an earlier release made of a turn that is now in doubt."""
    judged = reviewed_turns(context).filter(col("judged_by").is_not_null() | col("lost_challenge"))
    reviews = context.scan(REVIEWS).drop("line", "value", "margin")
    holding = reviews.join(judged.select(*ITEM, "turn", "lost_challenge"), [*ITEM, "turn"])
    return holding.with_columns(
        mistake=pl.when("lost_challenge").then(pl.lit("none")).otherwise("mistake")
    ).collect()


def _seats_with_mistakes(context: QueryContext) -> pl.DataFrame:
    """Return every seat, with its tallies if it has any reviews."""
    tallies = context.shared(_reviews_that_hold).group_by(SEAT).agg(**TALLIES)
    return context.selection.seats.join(tallies, SEAT, "left", maintain_order="left")


@leaderboard(
    "Mistakes",
    f"From finished games in which {GRADED_PERCENT}% or more of the player’s turns are reviewed.",
    fields(
        "variant player qualified_rank enough_games coverage",
        rank=rank_by("mistake index, the lowest first"),
        mistake_index=_INDEX,
        win_lost_per_game=Field("Per game, summed over its mistakes", "Win chance lost", "percent"),
        spread_lost_per_game=Field("Per game, in solved endgames", "Endgame points lost", "tenths"),
        **_COUNT_FIELDS,
        reviewed_games=Field("Games with nearly all of the player’s turns reviewed", "Games"),
        reviewed_turns=Field("Reviewed turns in those games", "Turns"),
    ),
    has_events=True,
    shown_as=None,
)
def mistakes(context: QueryContext, scope: Scope) -> pl.DataFrame:
    table = (
        _well_covered_seats(context.shared(_seats_with_mistakes), scope, "reviewed_turns")
        .group_by(*scope, "player")
        .agg(
            mistake_index=_rounded_sum(col("mistake_index")) / pl.len(),
            win_lost_per_game=_rounded_sum(col("win_lost")) / pl.len(),
            spread_lost_per_game=col("spread_lost").mean(),
            **{name: col(name).sum() for name in _COUNT_FIELDS},
            reviewed_games=pl.len(),
            reviewed_turns=col("reviewed_turns").sum(),
            coverage=_COVERAGE,
        )
    )
    return _rank_fairly(table, context.selection, scope, -col("mistake_index"), "reviewed_games")


@leaderboard(
    "Mistakes by game",
    "Every game of each player with a reviewed turn, in the order of play.",
    fields(
        "variant player opponent outcome event round year date source item",
        mistake_index=_INDEX,
        win_lost=Field("The chance of winning that mistakes lost, in sum"),
        spread_lost=Field("The points lost in solved endgames"),
        **_COUNT_FIELDS,
        reviewed_turns=Field("The player’s turns that are reviewed"),
        luck=Field("The [luck](review.md#luck) of the player’s draws, in points"),
        luck_turns=Field("The turns whose luck is known"),
        coverage=Field("The reviewed turns as a share of all the player’s turns"),
    ),
    is_per_player=True,
)
def game_mistakes(context: QueryContext) -> pl.DataFrame:
    selection, seats = context.selection, context.shared(_seats_with_mistakes)
    games = selection.filter_players(seats.drop_nulls("reviewed_turns").sort(*PER_PLAYER, "place", "seat"))
    return games.select(
        *("variant", "player", "event", "round", "year", "date", "opponent", "outcome", *TALLIES),
        (col("reviewed_turns") / col("turns")).alias("coverage"),
        *ITEM,
    )


@leaderboard(
    "Spread without luck",
    f"From finished games with the [luck](review.md#luck) of at least {GRADED_PERCENT}% of a player’s turns.",
    fields(
        "variant player qualified_rank enough_games coverage",
        rank=rank_by("spread without luck"),
        spread_without_luck=Field(
            "Per game: the spread, less the player’s luck, plus the opponent’s", "Without luck", "tenths"
        ),
        spread_per_game=Field("The spread of those games, on average", "Spread", "tenths"),
        luck_per_game=Field("The luck of the player’s draws, in points", "Luck", "tenths"),
        opponent_luck_per_game=Field(
            "That of the opponent’s; 0 where too little of it is known", "Opponent’s luck", "tenths"
        ),
        luck_games=Field("Games in which the player’s luck is known", "Games"),
        both_known=Field("Those in which the opponent’s is known too", "Both known"),
    ),
    has_events=True,
    shown_as=None,
)
def luck(context: QueryContext, scope: Scope) -> pl.DataFrame:
    # The few racks that a log shows of an opponent are mostly bingos, which would make anyone look lucky.
    known = pl.when(100 * col("luck_turns") >= GRADED_PERCENT * col("turns")).then("luck")
    seats = context.shared(_seats_with_mistakes).with_columns(
        opponent_luck=known.sum().over("game") - known, is_both=known.count().over("game") > 1
    )
    table = (
        _well_covered_seats(seats, scope, "luck_turns")
        .group_by(*scope, "player")
        .agg(
            spread_without_luck=_rounded_sum(col("spread") - col("luck") + col("opponent_luck")) / pl.len(),
            spread_per_game=col("spread").mean(),
            luck_per_game=_rounded_sum(col("luck")) / pl.len(),
            opponent_luck_per_game=_rounded_sum(col("opponent_luck")) / pl.len(),
            luck_games=pl.len(),
            both_known=col("is_both").sum(),
            coverage=_COVERAGE,
        )
    )
    return _rank_fairly(table, context.selection, scope, col("spread_without_luck"), "luck_games")


def _large_mistakes(context: QueryContext) -> pl.DataFrame:
    seats = context.selection.shown_seats.select(*SEAT, "game", "variant", "event", "player")
    turns = context.shared(_reviews_that_hold).filter(mistake="large")
    return turns.join(seats, SEAT).sort("game", "seat", "turn")


@leaderboard(
    "Costliest turns",
    "The large mistakes that [reviews](review.md) found.",
    fields(
        "variant player played event source item turn",
        rank=rank_by("chance of winning lost"),
        win_lost=Field("Against the best move, by simulation or by solving", "Win chance lost", "percent"),
        best_move=Field("The move that the review found best", "Best move", "tiles"),
        win_chance=Field("The chance of winning after the best move", "Its win chance", "percent"),
        spread_lost=Field("The spread lost, in an endgame", "Points lost"),
        method=Field("`simulation` or `endgame`", "Method", "text"),
    ),
    has_events=True,
    shown_as=None,
)
def costliest_turns(context: QueryContext, scope: Scope) -> pl.DataFrame:
    large = context.shared(_large_mistakes)
    figures = ("win_lost", "played", "best_move", "win_chance", "spread_lost", "method", "turn")
    return record_columns(top_turns(large, scope, "win_lost"), scope, *figures)


def _well_covered_seats(seats: pl.DataFrame, scope: Scope, turns: str) -> pl.LazyFrame:
    """Keep the seats of finished games in which the column `turns` counts nearly all the player's turns.

    If only their bingos were graded, anyone would be perfect.
    """
    return (
        seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(col(turns) > 0, 100 * col(turns) >= GRADED_PERCENT * col("turns"))
    )


def _rank_fairly(
    players: pl.LazyFrame, selection: Selection, scope: Scope, merit: pl.Expr, games: str
) -> pl.DataFrame:
    """Give all players a `rank`. Those with enough `games` come first, and also get a `qualified_rank`."""
    asked = selection.options.enough_games if scope == OVERALL else None
    by_default = col(games).max().over(scope).sqrt().ceil().clip(upper_bound=ALWAYS_ENOUGH)
    table = players.collect(engine="in-memory").filter(col(games) >= selection.min_games(scope))
    enough = pl.lit(asked) if asked else by_default
    table = ranked(table, scope, merit).with_columns(enough_games=enough.cast(pl.Int64))
    qualified_rank = pl.when(col(games) >= col("enough_games")).then("rank").rank("min").over(scope)
    table = table.with_columns(qualified_rank=qualified_rank)
    return selection.filter_players(table.sort(*scope, col("qualified_rank").is_null(), maintain_order=True))


def _ratio(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return pl.when(whole > 0).then(part / whole)

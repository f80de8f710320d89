"""How well each player played, by their scoring and their accuracy, and how such tables are ranked."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard, ranked
from lexmill.leaderboards.selection import OVERALL, Scope, Selection
from lexmill.leaderboards.tallies import THOUSANDTHS, with_tallies
from lexmill.tables.table import ITEM

GRADED_PERCENT = 90  # of a player's turns in a game, for that game to count towards accuracy or mistakes
ALWAYS_ENOUGH = 10  # games for a rank; in a small table, the square root of the busiest player's are enough

COVERAGE = pl.len() / col("all_games").first()  # aggregates the result of `well_covered_seats`
RANKING_FIELDS = "variant player qualified_rank enough_games"
_WELL_GRADED = f"From finished games in which at least {GRADED_PERCENT}% of the player’s racks are known."


@leaderboard(
    "Play",
    "From the finished games of each player who has a log. A figure that no game can tell, such as bingos "
    "in Scrabble+, is null.",
    fields(
        f"{RANKING_FIELDS} games bingos bingos_against blanks blanks_against",
        rank=rank_by("points per turn"),
        logged_games=Field("The games that have a log, which all but the high game are from", "With a log"),
        points_per_turn=Field("Points per play, pass or exchange", "Points per turn", "tenths"),
        whole_logs=Field("The games whose logs were replayed to the end of the game"),
        bingos_per_game=Field("Bingos per game with a whole log", "Bingos per game", "hundredths"),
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
    replayed, is_gcg = col("replayed"), (col("variant") == "gcg") & col("has_log")
    is_whole = replayed & col("result_from").is_in(["log", "inferred"])  # any other log may stop halfway
    earliest_high = col("score").cast(pl.Int128) * 2**32 - col("game")
    table = (
        selection.seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .sort("best_play", descending=True, nulls_last=True, maintain_order=True)
        .group_by(*scope, "player")
        .agg(
            games=pl.len(),
            logged_games=col("has_log").sum(),
            points_per_turn=_ratio(col("points").sum(), col("turns").sum()),
            bingos=sum_if_known("bingos", replayed),
            bingos_per_game=_ratio(pl.when(is_whole).then("bingos").sum(), is_whole.sum()),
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
            whole_logs=is_whole.sum(),
        )
        .filter(col("logged_games") > 0)
    )
    return rank_fairly(table, selection, scope, col("points_per_turn"), "logged_games")


@leaderboard(
    "Accuracy by score",
    f"How near each player came to the highest score. {_WELL_GRADED}",
    fields(
        f"{RANKING_FIELDS} coverage lexicon",
        rank=rank_by("share of the best score"),
        share_of_best=Field("Points achieved, as a share of those available", "Share of best", "percent"),
        missed_per_turn=Field(
            "Points short of the best available score", "Missed per turn", "tenths", is_lower_better=True
        ),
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
        well_covered_seats(selection.seats, scope, "graded_turns")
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
            coverage=COVERAGE,
            lexicon=col("lexicon").unique(),
        )
        .with_columns(col("lexicon").list.sort().list.join(", "))
    )
    return rank_fairly(table, selection, scope, col("share_of_best"), "graded_games")


@leaderboard(
    "Accuracy by equity",
    f"How near each player came to the highest equity, in turns with an `equity_lost`. {_WELL_GRADED}",
    fields(
        f"{RANKING_FIELDS} coverage lexicon leaves",
        rank=rank_by("equity lost per turn, the least first"),
        equity_lost_per_turn=Field(
            "Short of the best move’s score plus value of the tiles kept",
            "Equity lost per turn",
            "hundredths",
            is_lower_better=True,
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
        well_covered_seats(selection.seats, scope, "graded_turns")
        .filter(col("judged_turns") > 0)
        .group_by(*scope, "player")
        .agg(
            equity_lost_per_turn=col("thousandths_lost").sum() / (THOUSANDTHS * judged),
            best_move_rate=col("best_moves").sum() / judged,
            judged_games=pl.len(),
            judged_turns=judged,
            coverage=COVERAGE,
            lexicon=col("lexicon").unique(),
            leaves=col("leaves").unique(),
        )
        .with_columns(col("lexicon", "leaves").list.sort().list.join(", "))
    )
    return rank_fairly(table, selection, scope, -col("equity_lost_per_turn"), "judged_games")


def is_well_covered(turns: str) -> pl.Expr:
    """Tell for each seat whether the column `turns` counts nearly all the player's turns."""
    return 100 * col(turns) >= GRADED_PERCENT * col("turns")


def well_covered_seats(seats: pl.DataFrame, scope: Scope, turns: str) -> pl.LazyFrame:
    """Keep the well covered seats of finished games. Anyone is perfect if only their bingos are graded."""
    return (
        seats.lazy()
        .filter("finished")
        .drop_nulls(scope)
        .with_columns(all_games=pl.len().over(*scope, "player"))
        .filter(col(turns) > 0, is_well_covered(turns))
    )


def rank_fairly(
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

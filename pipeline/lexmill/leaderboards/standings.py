"""Who won: standings, ratings and head-to-head results, from finished games alone."""

import polars as pl
from polars import col

from lexmill.leaderboards.columns import Field, fields, rank_by
from lexmill.leaderboards.leaderboard import QueryContext, leaderboard, ranked
from lexmill.leaderboards.performance import RANKING_FIELDS, rank_fairly
from lexmill.leaderboards.ratings import rate_players
from lexmill.leaderboards.selection import (
    FIRST_DAY,
    LAST_DAY,
    MERIT,
    OVERALL,
    PER_EVENT,
    PER_PLAYER,
    PER_YEAR,
    Scope,
    Selection,
    natural_sort_key,
)
from lexmill.tables.games import SCORES
from lexmill.tables.table import ITEM

_LOPSIDED = 3  # a player whom an archive follows has at least so many times the games of the median player
_SMALLEST_FIELD = 3  # in so few results, a player who is in all of them may still have played the whole field

_RESULTS = fields(
    "variant player games wins losses draws spread rating rating_margin",
    rank=rank_by("wins, a draw counting half, then by spread"),
    average_for=Field("The average score", "For", "tenths"),
    average_against=Field(
        "The average score of the best opponent", "Against", "tenths", is_lower_better=True
    ),
)


@leaderboard(
    "Standings",
    "From finished games. In Scrabble+, all but the top score lose. "
    "An event has no ranks if the archive seems to lack part of its field. Its byes and forfeits count as "
    "wins or losses there, with their spreads, but not as games.",
    _RESULTS
    | {
        "byes": Field("By event only: byes and forfeits; null if the event has none", "Byes"),
        "complete": Field("By event only: whether the archive seems to have the whole field"),
    },
    has_events=True,
    shown_as=None,
)
def standings(context: QueryContext, scope: Scope) -> pl.DataFrame:
    table = context.shared(_overall_results) if scope == OVERALL else _rated_results(context.selection, scope)
    table = context.selection.filter_players(table)
    if scope != PER_EVENT:
        return table
    table = table.join(_whole_fields(context.selection), PER_EVENT, maintain_order="left")
    return table.with_columns(rank=pl.when("complete").then("rank"))


@leaderboard(
    "Ratings",
    "The players of the standings by their rating, which weighs whom they played and not how often.",
    fields(f"{RANKING_FIELDS} rating rating_margin games wins losses draws", rank=rank_by("rating")),
    shown_as=None,
)
def ratings(context: QueryContext) -> pl.DataFrame:
    figures = ("rating", "rating_margin", "wins", "losses", "draws", "games")
    players = context.shared(_overall_results).lazy().select(*PER_PLAYER, *figures)
    return rank_fairly(players, context.selection, OVERALL, col("rating"), "games")


def _overall_results(context: QueryContext) -> pl.DataFrame:
    return _rated_results(context.selection, OVERALL)


def _rated_results(selection: Selection, scope: Scope) -> pl.DataFrame:
    rated = rate_players(selection, scope)
    return ranked_results(selection, scope).join(rated, [*scope, "player"], "left", maintain_order="left")


def _whole_fields(selection: Selection) -> pl.DataFrame:
    """Tell for each event whether it is `complete`. A player's own archive has only that player's games."""
    seats = selection.seats.select(*PER_EVENT, "game", "player", "round")
    events = seats.group_by(PER_EVENT).agg(games=col("game").n_unique(), last_round=col("round").max())
    played = seats.group_by(*PER_EVENT, "player").agg(own=col("game").n_unique())
    # A result that counts as a log in which the player has another name is missing from that player's record.
    listed = _results_by_player(selection).join(played, [*PER_EVENT, "player"], "left")
    with_results = listed.group_by(PER_EVENT).agg(
        has_split_names=(col("own").fill_null(0) < col("results")).any()
    )
    players = played.group_by(PER_EVENT).agg(
        most=col("own").max(), usual=col("own").median(), fewest=col("own").min()
    )
    follows_one_player = (col("most") == col("games")) & (col("fewest") < col("games"))
    # A club's regulars also outplay its visitors, but none of them is in a third of its games.
    follows_a_few = (col("most") >= _LOPSIDED * col("usual")) & (3 * col("most") >= col("games"))
    lacks_rounds = col("last_round").fill_null(0) > col("games")
    is_partial = (
        pl.when(col("has_split_names").is_null())
        .then(follows_one_player | follows_a_few | lacks_rounds)
        .otherwise(col("has_split_names") | (follows_one_player & (col("games") > _SMALLEST_FIELD)))
    )
    events = events.join(players, PER_EVENT).join(with_results, PER_EVENT, "left")
    return events.select(*PER_EVENT, complete=~is_partial)


def _results_by_player(selection: Selection) -> pl.DataFrame:
    """Count each player's `results` in each event's results files, with those that count as their logs."""
    logs = selection.games.filter("has_log").select(*PER_EVENT, duplicate_of="source", duplicate_item="item")
    copies = selection.duplicates.filter(~col("has_log")).join(logs, logs.columns, "semi").sort(ITEM)
    copies = copies.unique(["duplicate_of", "duplicate_item"], keep="first").select(*ITEM, *PER_EVENT)
    of_logs = selection.snapshot.scan(SCORES).join(copies.lazy(), ITEM).select(*PER_EVENT, "player").collect()
    own = selection.seats.filter(~col("has_log")).select(of_logs.columns)
    return pl.concat([own, of_logs]).group_by(of_logs.columns).len("results")


@leaderboard(
    "Ratings by year",
    "The standings of each year, whose ratings are fitted to that year alone.",
    _RESULTS | fields("year"),
    is_per_player=True,
    has_ratings=True,
)
def ratings_by_year(context: QueryContext) -> pl.DataFrame:
    return standings.query(context, PER_YEAR)


def ranked_results(selection: Selection, scope: Scope) -> pl.DataFrame:
    """Rank all players as at a tournament: by wins, a draw counting half, then by spread."""
    seats, has_byes = selection.decided_seats(scope), scope == PER_EVENT
    byes = [selection.byes.select(*scope, "player", "outcome", "spread")] if has_byes else []
    table = (
        pl.concat([seats, *byes], how="diagonal")
        .group_by(*scope, "player")
        .agg(
            games=col("game").count(),
            wins=(col("outcome") == "win").sum(),
            losses=(col("outcome") == "loss").sum(),
            draws=(col("outcome") == "draw").sum(),
            **({"byes": col("game").null_count()} if has_byes else {}),
            spread=col("spread").sum(),
            average_for=col("score").mean(),
            average_against=(col("score") - col("spread")).mean(),
        )
    )
    if has_byes:
        table = table.with_columns(pl.when(col("byes").sum().over(scope) > 0).then("byes"))
    else:
        table = table.filter(col("games") >= selection.min_games(scope))
    return ranked(table, scope, 2 * col("wins") + col("draws"), col("spread"))


def event_list(selection: Selection, standings_per_event: pl.DataFrame) -> pl.DataFrame:
    """List the events, the latest first: by as much of the date as is known, and then by name.

    An event ended between its `first_day` and its `last_day`.
    """
    leaders = standings_per_event.filter(rank=1).group_by(PER_EVENT).agg(leader=col("player").sort())
    fields_known = standings_per_event.group_by(PER_EVENT).agg(col("complete").first())
    return (
        selection.seats.drop_nulls("event")
        .group_by(PER_EVENT)
        .agg(
            col("date", "year").max(),
            first_date=col("date").min(),
            month=col("month").filter(col("year") == col("year").max()).max(),
            games=col("game").n_unique(),
            players=col("player").n_unique(),
        )
        .join(selection.shown_seats.select(*PER_EVENT, "player"), PER_EVENT, "semi")
        .join(leaders.with_columns(col("leader").list.join(", ")), PER_EVENT, "left")
        .join(fields_known, PER_EVENT, "left")
        .sort(
            "year",
            "month",
            "date",
            natural_sort_key("event"),
            "event",
            "variant",
            descending=True,
            nulls_last=True,
        )
        .with_columns(first_day=FIRST_DAY, last_day=LAST_DAY)
    )


@leaderboard(
    "Head to head",
    "Each player against each opponent, the most frequent first. The higher score of the two wins.",
    fields("variant player opponent games wins losses draws spread"),
    is_per_player=True,
)
def head_to_head(context: QueryContext) -> pl.DataFrame:
    selection = context.selection
    seats = selection.seats.filter("finished").select("game", "seat", "variant", "player", "score", "outcome")
    lead, most_games_first = MERIT - col("opponent_merit"), -col("games").cast(pl.Int64)
    names = pl.Enum(seats["player"].unique().drop_nulls().sort())  # quicker to sort than text
    return (
        with_opponents(selection.filter_players(seats), seats)
        .filter(col("player") != col("opponent"))
        .group_by("variant", "player", "opponent")
        .agg(
            games=pl.len(),
            wins=(lead > 0).sum(),
            losses=(lead < 0).sum(),
            draws=(lead == 0).sum(),
            spread=(col("score") - col("opponent_score")).sum(),
        )
        .sort(col("opponent").cast(names))
        .sort(col("variant") != "gcg", col("player").cast(names), most_games_first, maintain_order=True)
    )


def with_opponents(some: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """Pair each of some seats with every other seat of its game."""
    others = seats.select(
        "game", opponent_seat="seat", opponent="player", opponent_score="score", opponent_merit=MERIT
    )
    return some.join(others, "game").filter(col("seat") != col("opponent_seat"))

"""The games that count, and their seats.

A *seat* is one player's part in one game. A *scope* is the columns that split a leaderboard into
separate tables: variants are never mixed.
"""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl
from polars import col

from lexmill.metadata.parsing.game_metadata import stage_order
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.frames import is_one_of
from lexmill.support.text import name_key
from lexmill.tables.games import BYES, GAMES, SCORES
from lexmill.tables.table import ITEM, Table

Scope = tuple[str, ...]
OVERALL: Scope = ("variant",)
PER_EVENT: Scope = ("variant", "event")
PER_YEAR: Scope = ("variant", "year")
PER_PLAYER: Scope = ("variant", "player")

VARIANTS = {"gcg": "Scrabble", "plus": "Scrabble+"}

# The first and the last day on which a game can have been played, if only its year or month is known.
FIRST_DAY = pl.coalesce("date", pl.date("year", col("month").fill_null(1), 1))
LAST_DAY = pl.coalesce("date", pl.date("year", col("month").fill_null(12), 1).dt.month_end())
# What two seats of a game are compared by. Settings may name a winner whose score is the lower.
MERIT = pl.when(col("outcome").is_in(["win", "draw"])).then(1 << 60).otherwise("score")

_GAME_COLUMNS = (
    *(*ITEM, "variant", "finished", "result_from", "duplicate_of", "lexicon", "leaves", "layout"),
    *("lexicon_from", "has_log", "ended_early", "duplicate_item"),
    *("event_id", "event_name", "stage", "round", "year", "month", "date"),
)
_EVENT_NAMES = ("event", "event_name", "event_id", "folder")  # the last is `event` in the table `games`


@dataclass(frozen=True)
class Selection:
    """The games that pass the report's filters, and their seats. `duplicates` count nowhere.

    `game` numbers the games by path, and `place` in the order of play. `seats` are sorted by `game`.
    """

    snapshot: Snapshot
    options: ReportOptions
    games: pl.DataFrame
    seats: pl.DataFrame
    duplicates: pl.DataFrame
    byes: pl.DataFrame  # those that count, in the events of `games`
    players: pl.Series | None = None  # if only these are shown, of those that the options ask for

    @cached_property
    def shown_seats(self) -> pl.DataFrame:
        """The seats of the players that the options ask for."""
        return self.filter_players(self.seats)

    def filter_players(self, frame: pl.DataFrame) -> pl.DataFrame:
        shown = filter_players(frame, self.options, "player")
        return shown if self.players is None else shown.filter(is_one_of("player", self.players))

    def of_games(self, is_wanted: pl.Expr) -> "Selection":
        """Keep the games whose columns pass a test."""
        return replace(self, games=self.games.filter(is_wanted), seats=self.seats.filter(is_wanted))

    def of_events(self, events: pl.Series) -> "Selection":
        is_wanted = is_one_of("event", events)
        return replace(self.of_games(is_wanted), byes=self.byes.filter(is_wanted))

    def of_players(self, players: pl.Series) -> "Selection":
        """Keep the games of some players, and show only them."""
        games = self.seats["game", "player"].filter(is_one_of("player", players))["game"]
        return replace(self.of_games(is_one_of("game", games)), players=players)

    def decided_seats(self, scope: Scope) -> pl.DataFrame:
        """Return the seats with an outcome. An unfinished game has none, nor has one with one player."""
        seats = self.seats.select(*scope, "game", "player", "score", "spread", "outcome")
        return seats.drop_nulls([*scope, "outcome"])

    def min_games(self, scope: Scope) -> int:
        # A season's minimum would empty the table of a three-game evening.
        return self.options.min_games if scope == OVERALL else 1


def select_games(snapshot: Snapshot, options: ReportOptions) -> Selection:
    """Read the games that pass the filters by event and date, and their seats."""
    games = _games_with_event_labels(snapshot)
    if options.events:
        games = games.filter(
            pl.any_horizontal(_is_among(games[name], options.events) for name in _EVENT_NAMES)
        )
    games = games.filter(True, *_date_filters(options)).drop("folder", "event_name").sort(ITEM)
    counted = _with_order_of_play(
        games.filter(col("duplicate_of").is_null()).drop("^duplicate_.*$").with_row_index("game")
    )
    scores = snapshot.scan(SCORES).drop("name", "nickname", "counts", "logged_score")
    seats = scores.join(counted.lazy().select(*ITEM, "game"), ITEM).drop(ITEM).sort("game", "seat").collect()
    seats = seats.hstack(counted.drop("game")[seats["game"]])
    byes = snapshot.scan(BYES).filter("counts", *_date_filters(options)).collect()
    events = counted.select("event_id", *PER_EVENT).unique()
    byes = byes.select("event_id", "player", "round", "outcome", "spread").join(events, "event_id")
    return Selection(snapshot, options, counted, seats, games.drop_nulls("duplicate_of"), byes)


def _date_filters(options: ReportOptions) -> list[pl.Expr]:
    limits = ((FIRST_DAY.ge, options.since), (LAST_DAY.le, options.until))
    return [is_within(day) for is_within, day in limits if day]


def filter_players(frame: pl.DataFrame, options: ReportOptions, name: str) -> pl.DataFrame:
    """Keep the rows whose column `name` has a player that the options ask for."""
    return frame.filter(_is_among(frame[name], options.players)) if options.players else frame


def check_filters(snapshot: Snapshot, options: ReportOptions, tables: Iterable[Table] = ()) -> None:
    """Refuse a filter that nothing could pass: an unknown event or player, or dates where games have none.

    The people in any of the `tables`, such as solvers, count as players too.
    """
    dated = snapshot.scan(GAMES).select(col("year").count())
    if (options.since or options.until) and not dated.collect().item():
        raise LexmillError("no game has a date to filter by; set `date` in the lexmill.toml of its folder")
    if options.events:
        _check_names(
            "event", options.events, pl.concat(_games_with_event_labels(snapshot).select(_EVENT_NAMES))
        )
    if options.players:
        names = [snapshot.scan(table).select(player=table.people[0]) for table in tables if table.people]
        names.append(snapshot.scan(SCORES).select("player"))
        _check_names("player", options.players, pl.concat(names).collect().to_series())


def newest_first(games: pl.DataFrame) -> pl.DataFrame:
    return games.sort("year", "month", "date", "place", descending=True, nulls_last=True)


def natural_sort_key(name: str) -> pl.Expr:
    """Pad the numbers in a column of text with zeros, so that `round 10` sorts after `round 9`."""
    return col(name).str.replace_all("[0-9]+", "0" * 12 + "${0}").str.replace_all("0*([0-9]{12})", "${1}")


def _with_order_of_play(games: pl.DataFrame) -> pl.DataFrame:
    """Add each game's `place` in the order of play, as far as it is known. Undated events come first."""
    when = ("year", "month", "date")
    events = games.group_by("event").agg(col(*when).min()).sort(*when, natural_sort_key("event"), "event")
    stages = {stage: stage_order(stage) for stage in games["stage"].unique().drop_nulls()}
    stage = col("stage").replace_strict(stages, default=stage_order(None), return_dtype=pl.Int32)
    numbers = events.select("event").with_row_index("number")
    numbered = games.join(numbers, "event", nulls_equal=True, maintain_order="left")
    order = numbered.select(pl.arg_sort_by("number", *when, stage, "stage", "round", "game")).to_series()
    return games.with_columns(place=order.arg_sort())


def _games_with_event_labels(snapshot: Snapshot) -> pl.DataFrame:
    """Read the games, with a distinct `event` label: the name, with the year if need be, or else the id."""
    games = (
        snapshot.scan(GAMES)
        .select(*_GAME_COLUMNS, folder="event", replayed=col("rules").is_not_null())
        .with_columns(col("layout").cast(pl.Categorical))  # a few long texts
        .collect()
    )
    events = games.group_by("event_id").agg(col("year").min(), event=col("event_name").min())
    for longer in (pl.concat_str("event", "year", separator=" ", ignore_nulls=True), col("event_id")):
        events = events.with_columns(
            event=pl.when(col("event").is_duplicated()).then(longer).otherwise("event")
        )
    return games.join(events.drop("year"), "event_id", "left")


def _check_names(noun: str, names: Iterable[str], written: pl.Series) -> None:
    known = {name_key(name): name for name in written.unique().drop_nulls().sort()}
    for name in names:
        if name_key(name) not in known:
            raise LexmillError(f"no {noun} is called {quoted(name)}{_suggestion(name, known)}")


def _is_among(written: pl.Series, names: Iterable[str]) -> pl.Series:
    wanted = set(map(name_key, names))
    return written.is_in([name for name in written.unique().drop_nulls() if name_key(name) in wanted])


def _suggestion(name: str, known: dict[str, str]) -> str:
    if close := difflib.get_close_matches(name_key(name), known, n=1):
        return f"; did you mean {quoted(known[close[0]])}?"
    some = ", ".join(map(quoted, list(known.values())[:8]))
    return f"; there are {some}{', ...' if len(known) > 8 else ''}" if known else ""

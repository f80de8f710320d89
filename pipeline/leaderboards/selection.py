"""The games that count, and what all leaderboards share.

A *seat* is one player's part in one game. A *scope* is the columns that split a leaderboard into
separate tables: variants are never mixed.
"""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl
from polars import col

from pipeline.errors import LexmillError, quoted
from pipeline.settings.files import ReportOptions
from pipeline.store.schemas import ITEM
from pipeline.store.snapshots import Snapshot
from pipeline.text import name_key

Scope = tuple[str, ...]
OVERALL: Scope = ("variant",)
PER_EVENT: Scope = ("variant", "event")
PER_PLAYER: Scope = ("variant", "player")

VARIANTS = {"gcg": "Scrabble", "plus": "Scrabble+"}


@dataclass(frozen=True)
class Selection:
    """`games` are numbered in the column `game`. `seats` are in that order, with their game's columns."""

    snapshot: Snapshot
    options: ReportOptions
    games: pl.DataFrame
    seats: pl.DataFrame

    def chosen(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The rows of the players asked for."""
        return frame.filter(_among(frame["player"], self.options.players)) if self.options.players else frame

    def min_games(self, scope: Scope) -> int:
        # A season's minimum would empty the table of a three-game evening.
        return self.options.min_games if scope == OVERALL else 1


def select_games(snapshot: Snapshot, options: ReportOptions) -> Selection:
    games = (
        snapshot.scan("games")
        .filter(col("duplicate_of").is_null())
        .with_columns(replayed=col("rules").is_not_null())
        .select(*ITEM, "variant", "finished", "event", "date", "lexicon", "leaves", "replayed")
        .collect()
    )
    if options.events:
        games = games.filter(_among(games["event"], options.events))
    if options.since:
        games = games.filter(col("date") >= options.since)
    if options.until:
        games = games.filter(col("date") <= options.until)
    games = games.sort(ITEM).with_row_index("game")
    scores = snapshot.scan("scores").drop("name", "nickname")
    return Selection(snapshot, options, games, scores.join(games.lazy(), ITEM).sort("game", "seat").collect())


def check_filters(snapshot: Snapshot, options: ReportOptions) -> None:
    """Refuse a filter that nothing could pass: an unknown event or player, or dates where games have none."""
    dated = snapshot.scan("games").select(col("date").count())
    if (options.since or options.until) and not dated.collect().item():
        raise LexmillError("no game has a date to filter by; set `date` in the lexmill.toml of its folder")
    for table, column, names in (("games", "event", options.events), ("scores", "player", options.players)):
        if names:
            written = snapshot.scan(table).select(col(column).unique().drop_nulls()).collect().to_series()
            known = {name_key(name): name for name in written.sort()}
            for name in names:
                if name_key(name) not in known:
                    raise LexmillError(f"no {column} is called {quoted(name)}{_nearest(name, known)}")


def ranked(
    frame: pl.DataFrame, scope: Scope, *merits: pl.Expr, then: Sequence[str] = ("player",)
) -> pl.DataFrame:
    """Best first, with a `rank` that equal merits share (1, 2, 2, 4). `then` puts ties in a fixed order."""
    named = [merit.alias(f"merit {number}") for number, merit in enumerate(merits)]
    descending = [False] * len(scope) + [True] * len(merits) + [False] * len(then)
    row = pl.int_range(pl.len())

    def start_of_run(*columns: str | pl.Expr) -> pl.Expr:
        run = pl.struct(*columns).rle_id()
        return pl.when(run.ne_missing(run.shift())).then(row).forward_fill()

    return frame.sort(*scope, *named, *then, descending=descending, nulls_last=True).select(
        *scope,
        (start_of_run(*scope, *named) - start_of_run(*scope) + 1).alias("rank"),
        pl.exclude(*scope),
    )


def first(frame: pl.DataFrame, count: int, per: Iterable[str]) -> pl.DataFrame:
    """The first rows of each group, in the frame's order."""
    return frame.filter(pl.int_range(pl.len()).over(*per) < count)


def ratio(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return pl.when(whole > 0).then(part / whole)


def _among(written: pl.Series, names: Iterable[str]) -> pl.Series:
    wanted = set(map(name_key, names))
    return written.is_in([name for name in written.unique().drop_nulls() if name_key(name) in wanted])


def _nearest(name: str, known: dict[str, str]) -> str:
    if close := difflib.get_close_matches(name_key(name), known, n=1):
        return f"; did you mean {quoted(known[close[0]])}?"
    some = ", ".join(map(quoted, list(known.values())[:8]))
    return f"; there are {some}{', ...' if len(known) > 8 else ''}" if known else ""

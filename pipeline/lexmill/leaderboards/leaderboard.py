"""The declaration of a leaderboard, what its query is given, and how the query ranks its rows.

A leaderboard's name in SQL, its files, its place on the pages and its manual entry all follow from this.
"""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, cast

import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.leaderboards.columns import COMMON_FIELDS, Fields
from lexmill.leaderboards.segment_cache import TurnReader, cached
from lexmill.leaderboards.selection import OVERALL, Scope, Selection, select_games
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import Snapshot
from lexmill.support.frames import is_one_of
from lexmill.tables.games import IS_TURN
from lexmill.tables.table import ITEM, Table

RECORDS = 100  # the length of a list of records

Frames = dict[str, pl.DataFrame]
Shared = TypeVar("Shared")


class QueryContext:
    """A snapshot and the report's options, with the work that several leaderboards share."""

    def __init__(self, snapshot: Snapshot, options: ReportOptions, turns: TurnReader | None = None) -> None:
        self.snapshot, self.options = snapshot, options
        self.turns = turns or TurnReader(snapshot)
        self._whole: QueryContext | None = None
        self._shared: dict[object, Any] = {}
        self._locks: dict[object, threading.Lock] = {}

    def scan(self, table: Table) -> pl.LazyFrame:
        """Return a table's rows. For the public site, they are only those that it may show."""
        return self.snapshot.scan(table)

    def shared(self, work: Callable[..., Shared], *arguments: Hashable) -> Shared:
        """Call a function with this context the first time that it is asked for, and keep its result."""
        key = (work, *arguments)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._shared:
                self._shared[key] = work(self, *arguments)
            return cast(Shared, self._shared[key])

    @property
    def selection(self) -> Selection:
        return self.shared(_select_games)

    @property
    def whole(self) -> "QueryContext":
        """The context that this one was narrowed from, or else itself. It keeps what no selection affects."""
        return self._whole or self

    def narrowed(self, selection: Selection) -> "QueryContext":
        """Return a context for a part of what `with_tallies` gives for this one."""
        context = QueryContext(self.snapshot, self.options, self.turns)
        context._whole, context._shared[_select_games,] = self.whole, selection
        return context


@dataclass(frozen=True, eq=False)
class Leaderboard:
    name: str
    title: str
    description: str
    columns: Fields
    query: Callable[..., pl.DataFrame]  # takes a QueryContext, and then a Scope if `has_events`
    _: KW_ONLY
    has_events: bool = False  # it is also ranked within each event, under the name `event_NAME`
    is_per_player: bool = False  # each player has rows, so it is too long for Markdown
    has_ratings: bool = False  # so a player's rows change with the games of others too
    # A "table" is listed among the records or the puzzles, and a "spoiler" is folded away there. None is a
    # leaderboard that a template places by name, or that has only its files.
    shown_as: Literal["table", "spoiler"] | None = "table"
    is_private: bool = False  # the public site has none of its rows

    @cached_property
    def fields(self) -> Fields:
        """The declared columns, with those that `rows` adds and those that ranking by event adds."""
        if "variant" not in self.columns:  # it is not about games
            return self.columns
        added = ["event", "event_id"] if self.has_events or "event" in self.columns else []
        added += ["turn_number"] if "turn" in self.columns else []
        return {**self.columns, **{name: COMMON_FIELDS[name] for name in added if name not in self.columns}}

    def rows(self, context: QueryContext, scope: Scope = OVERALL) -> pl.DataFrame:
        """Run the query. It may give pages some columns that are not declared, such as a `board`."""
        rows = self.query(context, scope) if self.has_events else self.query(context)
        if "event" in rows and "event_id" in self.fields:
            rows = rows.join(context.shared(_event_ids), "event", "left", maintain_order="left")
        if "turn" in rows and "turn_number" in self.fields:
            rows = _with_turn_numbers(rows, context.whole.shared(_uncounted_lines))
        # Polars counts without a sign, so `wins - losses` would wrap round for whoever reads them.
        return rows.with_columns(cs.unsigned_integer().cast(pl.Int64))

    def declared_columns(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Drop the columns that are not declared, which files and queries must not have."""
        return rows[[name for name in rows.columns if name in self.fields]]


def leaderboard(
    title: str, description: str, columns: Fields, **how: Any
) -> Callable[[Callable[..., pl.DataFrame]], Leaderboard]:
    """Declare a function to be the query of a leaderboard, which gets the function's name."""
    return lambda query: Leaderboard(query.__name__, title, description, columns, query, **how)


def _select_games(context: QueryContext) -> Selection:
    return select_games(context.snapshot, context.options)


def _event_ids(context: QueryContext) -> pl.DataFrame:
    return context.selection.games.select("event", "event_id").unique()


def _uncounted_lines(context: QueryContext) -> pl.DataFrame:
    return context.turns.read(_lines_that_are_no_turns).collect()


@cached
def _lines_that_are_no_turns(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.filter(~IS_TURN).select(*ITEM, uncounted="turn")


def _with_turn_numbers(turns: pl.DataFrame, uncounted: pl.DataFrame) -> pl.DataFrame:
    """Number turns as players do. `turn` counts every line of a log, withdrawals and penalties too."""
    skipped: pl.Series | int = 0
    if turns.height and (near := uncounted.filter(is_one_of("source", turns["source"].unique()))).height:
        rows = turns[*ITEM, "turn"].with_row_index("row")
        before = rows.join(near, ITEM).filter(col("uncounted") < col("turn")).group_by("row").len()
        skipped = rows.join(before, "row", "left", maintain_order="left")["len"].fill_null(0)
    return turns.hstack([(turns["turn"].cast(pl.Int64) - skipped).alias("turn_number")])


def ranked(
    frame: pl.DataFrame, scope: Scope, *merits: pl.Expr, then: Sequence[str] = ("player",)
) -> pl.DataFrame:
    """Sort each scope best first, with a `rank` that ties share (1, 2, 2, 4). `then` orders the ties."""
    named = [merit.alias(f"merit {number}") for number, merit in enumerate(merits)]
    descending = [False] * len(scope) + [True] * len(merits) + [False] * len(then)
    row = pl.int_range(pl.len())

    return frame.sort(*scope, *named, *then, descending=descending, nulls_last=True).select(
        *scope,
        (at_start_of_run(row, *scope, *named) - at_start_of_run(row, *scope) + 1).alias("rank"),
        pl.exclude(*scope),
    )


def at_start_of_run(value: pl.Expr, *columns: str | pl.Expr) -> pl.Expr:
    """Give each row the value of the first in its run of rows that are equal in some columns."""
    run = pl.struct(*columns).rle_id()
    return pl.when(run.ne_missing(run.shift())).then(value).forward_fill()


def first_rows(frame: pl.DataFrame, count: int, per: Iterable[str]) -> pl.DataFrame:
    """Keep the first rows of each group, in the frame's order."""
    return frame.filter(pl.int_range(pl.len()).over(*per) < count)


def rank_highest(items: pl.LazyFrame, score: str) -> pl.DataFrame:
    """Rank the positions or racks with the highest values in a column, and keep the first RECORDS."""
    top = items.drop_nulls(score).sort(score, *ITEM, descending=[True, False, False]).head(RECORDS).collect()
    return top.select(col(score).rank("min", descending=True).alias("rank"), pl.all())

"""What is public on a day, and the tables as the public may see them.

Every file of the public site is made from these tables alone. Nothing else withholds, so a new page cannot
leak by forgetting to. Each table declares which of its rows are public, and how each column of text is to be
treated. A column of text that declares nothing is null here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import msgspec
import polars as pl
import polars.selectors as cs
from polars import col, when

from lexmill.kinds.registry import TABLES
from lexmill.settings.files import ReportOptions
from lexmill.site.anonymising import is_private, public_names, public_paths, scrub, scrub_text
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import counted
from lexmill.support.text import name_key
from lexmill.tables.core import FILES
from lexmill.tables.games import BYES, GAMES, SCORES
from lexmill.tables.states import FAULTY, OPEN, REFUSED, RELEASED, UNSET, WAITING, FileStates, state_on
from lexmill.tables.table import FOLDER, ITEM, Column, Table

_HIDDEN = [FAULTY, REFUSED]  # games and answer sheets know only these states; in any other they are public
_SCHEDULE = ("opens", "closes", "withheld_by")
_ITEM_TYPES = ("games", "answers", "puzzles")


@dataclass(frozen=True)
class PublicSnapshot(Snapshot):
    """A snapshot whose scans give only what the public may see on a day."""

    day: date
    has_notes: bool

    @cached_property
    def states(self) -> FileStates:
        return FileStates(file_states(self._whole, self.day))

    @cached_property
    def open_sources(self) -> pl.Series:
        """The files whose puzzles are shown without their answers, by their public paths."""
        return self.states.open_puzzles.replace(self._renamed["path"])

    @cached_property
    def alters_games(self) -> bool:
        """Whether the public games differ from the keeper's in more than their notes."""
        if len(self.states.hidden_games) or any(self._renamed.values()):
            return True
        typed = (self._whole.scan(table).select(table.texts("typed")) for table in (GAMES, SCORES))
        has_address = pl.any_horizontal(is_private(pl.all())).any()
        return any(rows.select(has_address).collect().item() for rows in typed)

    def visible(self, table: Table, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Drop the rows that are withheld, and make each column of text public as its table declares."""
        rows = table.public_rows(rows, self.states)
        # Whatever is not a number, a truth value or a time may hold text.
        plain = cs.numeric() | cs.boolean() | cs.temporal()
        texts = [name for name in rows.select(~plain).collect_schema() if name in table.columns]
        return rows.with_columns(self._public_text(name, table.columns[name]).alias(name) for name in texts)

    def previous(self) -> "PublicSnapshot | None":
        before = self._whole.previous()
        return PublicSnapshot(before.folder, before.manifest, self.day, self.has_notes) if before else None

    def options(self, options: ReportOptions) -> ReportOptions:
        """Make the report's options public too. Pages quote them, and they must choose by public names."""
        pairs = list(self._renamed["player"].items())
        for table in TABLES if options.players else ():
            if table.people:
                people = self._whole.scan(table).select(table.people[0], scrub(col(table.people[1])))
                pairs += people.drop_nulls().unique().collect().rows()
        names = {name_key(name): public for name, public in pairs if name != public}
        return msgspec.structs.replace(
            options,
            title=scrub_text(options.title),
            events=tuple(map(scrub_text, options.events)),
            players=tuple(names.get(name_key(name)) or scrub_text(name) for name in options.players),
        )

    def _public_text(self, name: str, column: Column) -> pl.Expr:
        match column.public:
            case "plain":
                return col(name)
            case "path" | "player" | "event":
                renamed = self._renamed[column.public]
                return col(name).replace(renamed) if renamed else col(name)
            case "typed" | "note" if column.public == "typed" or self.has_notes:
                return scrub(col(name))
        return pl.lit(None, column.type)

    @cached_property
    def _whole(self) -> Snapshot:
        return Snapshot(self.folder, self.manifest)

    @cached_property
    def _renamed(self) -> dict[str, dict[str, str]]:
        """The public names of the paths, players and events that have an address in them."""

        def names(table: Table, name: str, noun: str) -> dict[str, str]:
            rows = pl.concat(self._whole.scan(each).select("source", name) for each in (table, BYES))
            rows = rows.filter(~self.states.is_hidden_game()).drop_nulls(name)
            firsts = rows.group_by(name).agg(col("source").min()).sort("source", name)
            return public_names(firsts.collect()[name], noun)

        cited = [
            self._whole.scan(table).select(source=col(name).drop_nulls().unique())
            for table in TABLES
            for name in table.texts("path")
            if name != "source"
        ]
        paths = pl.concat([self.states.files.lazy().select("source"), *cited]).collect().to_series()
        return {
            "path": public_paths(paths.sort()),
            "player": names(SCORES, "player", "Player"),
            "event": names(GAMES, "event_id", "Event"),
        }


def states_of_dates(snapshot: Snapshot, day: date) -> list[tuple[object, ...]]:
    """Return a short value that is equal for two days if the same is public on both."""
    dates = snapshot.scan(FILES).select("opens", "closes", state=state_on(day)).unique()
    return dates.sort(pl.all()).collect().rows()


def file_states(snapshot: Snapshot, day: date) -> pl.DataFrame:
    """Return a row for each file that has any `games`, `puzzles` or `answers`, with how many of each.

    A file `is_shown` if the public site has them, though it may lack the answers to its puzzles.
    """
    counts = [_count_items(snapshot, each) for each in _ITEM_TYPES]
    files = snapshot.scan(FILES).select("source", *_SCHEDULE, state=state_on(day))
    is_shown = when(col("puzzles") > 0).then(col("state").is_in([OPEN, RELEASED]))
    return (
        pl.concat(counts, how="diagonal")
        .with_columns(col(_ITEM_TYPES).fill_null(0))
        .join(files, "source", "left")
        .with_columns(col("state").fill_null(FAULTY))  # a file's row is missing only in a damaged folder
        .with_columns(is_shown=is_shown.otherwise(~col("state").is_in(_HIDDEN)))
        .collect()
    )


def _count_items(snapshot: Snapshot, item_type: str) -> pl.LazyFrame:
    tables = [table for table in TABLES if table.items_are == item_type]
    items = pl.concat(snapshot.scan(table).select(ITEM) for table in tables)
    is_distinct = len(tables) == 1 and tables[0].has_row_per_item
    return (items if is_distinct else items.unique()).group_by("source").len(item_type)


def withheld_lines(states: pl.DataFrame) -> Iterator[str]:
    """Say how much the public site lacks, and which setting releases it. It takes `file_states`."""
    withheld = states.filter(~col("is_shown") | ((col("state") == OPEN) & (col("puzzles") > 0)))
    sums = withheld.group_by("state").agg(
        col("puzzles", "games", "answers").sum(), col("opens", "closes", "withheld_by").min()
    )
    for row in sums.sort("state").iter_rows(named=True):
        what = " and ".join(counted(row[f"{n}s"], n) for n in ("puzzle", "game", "answer") if row[f"{n}s"])
        closes = f"the first closes on {row['closes']}" if row["closes"] else "set closes to release them"
        yield {
            FAULTY: f"{what}, until the mistake in {row['withheld_by']} is mended",
            REFUSED: f"{what}, by publish = false",
            WAITING: f"{what}, until the day set by opens; the first is {row['opens']}",
            OPEN: f"the answers to {what} still open; {closes}",
            UNSET: f"{what}, until publish = true, or opens and closes, is set in a lexmill.toml",
        }[row["state"]]


def publication_rows(states: pl.DataFrame) -> pl.DataFrame:
    """Return a row for the files of a folder that are published alike. Games that are public have none."""
    listed = states.filter((col("puzzles") > 0) | ~col("is_shown"))
    alike = listed.group_by("state", "opens", "closes", "withheld_by", folder=FOLDER).agg(
        col("puzzles", "games", "answers").sum().replace(0, None), col("source").min(), files=pl.len()
    )
    several = pl.format("{} and {} more there", "source", col("files") - 1)
    is_public = {RELEASED: "Yes, with the answers", OPEN: "Yes, without the answers"}
    return alike.sort("source").select(
        when(files=1).then("source").otherwise(several),
        *("puzzles", "games", "answers"),
        is_public=col("state").replace_strict(is_public, default="No"),
        outlook=_what_comes_next(),
    )


def _what_comes_next() -> pl.Expr:
    """Write a sentence on when the files in each state become public, or what would make them so."""
    opens = col("opens").dt.strftime("%-d %B %Y")
    answered = col("closes").dt.offset_by("1d").dt.strftime("%-d %B %Y")
    answers = pl.format("The answers follow on {}.", answered)
    answers = answers.fill_null("The answers wait until closes is set.")
    outlooks = {
        FAULTY: pl.format("Mend {} first.", "withheld_by"),
        REFUSED: pl.lit("Never, while publish = false holds."),
        WAITING: pl.format("Public from {}. {}", opens, answers),
        OPEN: answers,
        UNSET: pl.lit("Set publish = true, or opens and closes, to release it."),
    }
    return pl.coalesce(when(state=state).then(text) for state, text in outlooks.items())

"""The tables as the public may see them. Every file of the public site is made from these alone.

Nothing else withholds, so a new page cannot leak by forgetting to. Each table declares which of its rows are
public, and how each column of text is to be treated. A column of text that declares nothing is null here.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import msgspec
import polars as pl
import polars.selectors as cs
from polars import col

from lexmill.kinds.registry import TABLES
from lexmill.settings.files import ReportOptions
from lexmill.site.anonymising import is_private, public_names, public_paths, scrubbed, scrubbed_text
from lexmill.site.stages import staged_results
from lexmill.store.snapshots import Snapshot
from lexmill.support.text import name_key
from lexmill.tables.games import GAMES, SCORES
from lexmill.tables.stages import Stages
from lexmill.tables.table import Column, Table


@dataclass(frozen=True)
class PublicSnapshot(Snapshot):
    day: date
    has_notes: bool

    @cached_property
    def stages(self) -> Stages:
        return Stages(staged_results(self._whole, self.day))

    @cached_property
    def open_sources(self) -> pl.Series:
        """The files whose puzzles are shown without their answers, by their public paths."""
        return self.stages.open_puzzles.replace(self._renamed["path"])

    @cached_property
    def alters_games(self) -> bool:
        """Whether the public games differ from the keeper's in more than their notes."""
        if len(self.stages.hidden_games) or any(self._renamed.values()):
            return True
        typed = (self._whole.scan(table).select(table.texts("typed")) for table in (GAMES, SCORES))
        return any(
            rows.select(pl.any_horizontal(is_private(pl.all())).any()).collect().item() for rows in typed
        )

    def visible(self, table: Table, rows: pl.LazyFrame) -> pl.LazyFrame:
        rows = table.public_rows(rows, self.stages)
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
                people = self._whole.scan(table).select(table.people[0], scrubbed(col(table.people[1])))
                pairs += people.drop_nulls().unique().collect().rows()
        names = {name_key(name): public for name, public in pairs if name != public}
        return msgspec.structs.replace(
            options,
            title=scrubbed_text(options.title),
            events=tuple(map(scrubbed_text, options.events)),
            players=tuple(names.get(name_key(name)) or scrubbed_text(name) for name in options.players),
        )

    def _public_text(self, name: str, column: Column) -> pl.Expr:
        match column.public:
            case "plain":
                return col(name)
            case "path" | "player" | "event":
                renamed = self._renamed[column.public]
                return col(name).replace(renamed) if renamed else col(name)
            case "typed" | "note" if column.public == "typed" or self.has_notes:
                return scrubbed(col(name))
        return pl.lit(None, column.type)

    @cached_property
    def _whole(self) -> Snapshot:
        return Snapshot(self.folder, self.manifest)

    @cached_property
    def _renamed(self) -> dict[str, dict[str, str]]:
        """The public names of the paths, players and events that have an address in them."""

        def names(table: Table, name: str, noun: str) -> dict[str, str]:
            rows = self._whole.scan(table).filter(~self.stages.is_hidden_game()).drop_nulls(name)
            firsts = rows.group_by(name).agg(col("source").min()).sort("source", name)
            return public_names(firsts.collect()[name], noun)

        cited = [
            self._whole.scan(table).select(source=col(name).drop_nulls().unique())
            for table in TABLES
            for name in table.texts("path")
            if name != "source"
        ]
        paths = pl.concat([self.stages.files.lazy().select("source"), *cited]).collect().to_series()
        return {
            "path": public_paths(paths.sort()),
            "player": names(SCORES, "player", "Player"),
            "event": names(GAMES, "event_id", "Event"),
        }

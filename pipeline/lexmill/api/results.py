"""An output folder's tables and leaderboards."""

from functools import cached_property
from os import PathLike

import polars as pl

from lexmill.leaderboards.catalogue import NAMES, Workings, leaderboard
from lexmill.leaderboards.gleaning import Gleaner
from lexmill.leaderboards.selection import select_games
from lexmill.settings.files import ReportOptions
from lexmill.store.schemas import TABLES
from lexmill.store.snapshots import no_tables_yet
from lexmill.store.sql import INDEX_TABLES, naming_damage, no_such_table, open_tables, run_query
from lexmill.support.disk import local_path
from lexmill.support.errors import LexmillError


class Results:
    """The snapshot that is newest when this is made. Later runs change nothing that it gives."""

    def __init__(self, out: str | PathLike[str] = "outputs") -> None:
        self.out = local_path(out)
        self._snapshot, self._tables = open_tables(self.out.absolute())

    def __repr__(self) -> str:
        return f"<Results of {self.out}, snapshot {self.snapshot}>"

    @property
    def snapshot(self) -> str | None:
        """Its name; None if the folder has only indices, or runs that failed."""
        return self._snapshot.name if self._snapshot else None

    @property
    def names(self) -> list[str]:
        """Those of all tables, then of all leaderboards."""
        return [*TABLES, "runs", *INDEX_TABLES, *NAMES]

    def table(self, name: str) -> pl.LazyFrame:
        """A table or a leaderboard."""
        if name not in self.names:
            raise LexmillError(no_such_table(name, self.names))
        if name not in self._tables:
            with naming_damage(self._snapshot):
                self._tables[name] = leaderboard(name, self._workings).lazy()
        return self._tables[name]

    def sql(self, text: str, /, **parameters: str) -> pl.DataFrame:
        """The rows of one query. A parameter is the value of a `$name` in it."""
        return run_query(text, parameters, self.names, self.table, self._snapshot)

    @cached_property
    def _workings(self) -> Workings:
        if not self._snapshot:
            raise no_tables_yet(self.out)
        return Workings(select_games(self._snapshot, ReportOptions()), Gleaner(self._snapshot))

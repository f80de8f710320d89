"""The tables and leaderboards that SQL can name, for `lexmill query` and for a report's own tables."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from lexmill.kinds.registry import LEADERBOARDS, TABLES
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS, QUERY_ONLY
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.selection import OVERALL, PER_EVENT
from lexmill.lexicon.indices import Index, read_index
from lexmill.store.indices import scan_index
from lexmill.store.names import INDICES
from lexmill.store.runs import read_runs
from lexmill.tables.core import INDEX_TABLES, RUNS
from lexmill.tables.table import Table

LEADERBOARDS_BY_NAME = {
    **{each.name: (each, OVERALL) for each in (*GAME_LEADERBOARDS, *QUERY_ONLY, *LEADERBOARDS)},
    **{f"event_{each.name}": (each, PER_EVENT) for each in GAME_LEADERBOARDS if each.has_events},
}
TABLES_BY_NAME = {table.name: table for table in (*TABLES, RUNS, *INDEX_TABLES)}
NAMES = (*TABLES_BY_NAME, *LEADERBOARDS_BY_NAME)


def snapshot_table(name: str, context: QueryContext) -> pl.LazyFrame:
    """Return a table of the context's snapshot, or a leaderboard that is worked out from it."""
    if name in TABLES_BY_NAME:
        return context.scan(TABLES_BY_NAME[name])
    leaderboard, scope = LEADERBOARDS_BY_NAME[name]
    return leaderboard.declared_columns(leaderboard.rows(context, scope)).lazy()


def folder_tables(out: Path) -> dict[str, pl.LazyFrame]:
    """Return the tables that belong to no snapshot: the log of runs, and those of the indices."""
    indices = {folder: found for folder in sorted(out.glob(f"{INDICES}/*")) if (found := read_index(folder))}
    of_indices = {table.name: _all_indices(table, indices) for table in INDEX_TABLES}
    return {RUNS.name: read_runs(out).lazy(), **of_indices}


def _all_indices(table: Table, indices: Mapping[Path, Index]) -> pl.LazyFrame:
    """Join one table of every index, with the columns that tell the indices apart."""

    def named(rows: pl.LazyFrame, name: str | None, lexicon: str | None) -> pl.LazyFrame:
        return rows.with_columns(index_name=pl.lit(name, pl.String), lexicon=pl.lit(lexicon, pl.String))

    parts = [named(scan_index(folder, table), one.name, one.lexicon) for folder, one in indices.items()]
    return pl.concat(parts) if parts else named(table.no_rows.lazy(), None, None)

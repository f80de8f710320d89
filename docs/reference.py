"""Writes tables.md and leaderboards.md from the declarations in the source. `make docs` runs it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from lexmill.kinds.registry import LEADERBOARDS, TABLES
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS, QUERY_ONLY
from lexmill.leaderboards.columns import COMMON_FIELDS
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.tables.core import INDEX_TABLES, RUNS
from lexmill.tables.games import GAMES
from lexmill.tables.table import ITEM, Table

_NOTICE = "<!-- `make docs` writes this page from the declarations in the source. -->"
_TYPES = {pl.String: "text", pl.Int32: "integer", pl.Int64: "integer", pl.Float64: "float"}
_TYPES |= {pl.Boolean: "boolean", pl.Date: "date", pl.Datetime: "timestamp"}

_ABOUT_TABLES = """\
# Tables

Each table is plain Parquet at `OUT/latest/<table>/*.parquet`, present even when empty. Rows are in no
particular order. The same inputs and settings give the same rows, whatever the number of workers or the
order of past runs; only [reviews](review.md) and [frozen puzzles](publishing.md#frozen-puzzles) depend on
those. [Querying](querying.md) shows how to read the tables. `DESCRIBE` gives these descriptions too, and so
does the metadata of each file, under `lexmill.description` and `lexmill.column.NAME`.

- **Squares.** `x` is the column and `y` the row, from 0 at the top left.
- **Words** are in upper case.
- **Moves** are written as players write them. `8G CaT` is across (number first) and `G8 CaT` is down. The
  whole word is spelt out, lower case is a blank, and a tile of several characters is in brackets: `[CH]`.
  `-AEI` is an exchange, and `-` a pass.
- **Boards** are the first field of a [CGP line](scrabble.md#cgp), so `board || ' ' || rack` is a position
  that lexmill reads.
- **[Equity](equity.md)** and leaves are null where there is no table of leaves.
- **Indices.** A query sees all indices as one, with the columns `index_name` and `lexicon` to tell them
  apart.

Every table but `files`, `problems`, `runs` and the indices starts with these two columns, which together
name one game, position, rack, puzzle or answer. A source inside an archive looks like `a.zip/inner/b.gcg`.
"""

_ABOUT_LEADERBOARDS = """\
# Leaderboards

A [report](reports.md) has each leaderboard as `leaderboards/NAME.parquet`, `.csv` and `.md`, and a
[query](querying.md) knows it by the same name. [Reports](reports.md#what-counts) says which games count.

- Parquet is exact. CSV is UTF-8 with a byte-order mark, for Excel, and has four decimals. Text that a
  spreadsheet would run as a formula gains a leading `'`.
- Shares run from 0 to 1.
- A list of records has the first 100 rows overall, and the first 5 of each event.
- `source`, `item` and `turn` lead to the rows of the [tables](tables.md).
- One that is marked *by event* is also in `leaderboards/events/`, and is `event_NAME` in a query. There it
  is ranked within each event.
- One that is marked *by player* has no Markdown file.

These columns mean the same in every leaderboard that has them:
"""


def pages() -> dict[str, str]:
    keys = _rows(("Column", "Type", "Meaning"), _columns(GAMES, ITEM))
    common = _rows(("Column", "Meaning"), ((name, each.description) for name, each in COMMON_FIELDS.items()))
    tables = [part for table in (*TABLES, RUNS, *INDEX_TABLES) for part in _table(table)]
    leaderboards = [
        part for each in (*GAME_LEADERBOARDS, *QUERY_ONLY, *LEADERBOARDS) for part in _leaderboard(each)
    ]
    return {
        "tables.md": "\n\n".join([_NOTICE, _ABOUT_TABLES.strip(), keys, *tables]) + "\n",
        "leaderboards.md": "\n\n".join([_NOTICE, _ABOUT_LEADERBOARDS.strip(), common, *leaderboards]) + "\n",
    }


def _table(table: Table) -> Iterator[str]:
    yield from (f"## {table.name}", table.description)
    yield _rows(("Column", "Type", "Meaning"), _columns(table, table.own_columns))


def _columns(table: Table, names: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    return ((name, _TYPES[table.schema[name].base_type()], table.columns[name].description) for name in names)


def _leaderboard(leaderboard: Leaderboard) -> Iterator[str]:
    mark = " *By event.*" if leaderboard.has_events else " *By player.*" if leaderboard.is_per_player else ""
    yield from (f"## {leaderboard.name}", leaderboard.description + mark)
    fields = leaderboard.columns
    common = [name for name, each in fields.items() if each == COMMON_FIELDS.get(name)]
    common += [added for added, key in (("event_id", "event"), ("turn_number", "turn")) if key in common]
    if common:
        yield f"Common columns: {', '.join(f'`{name}`' for name in common)}."
    if own := [(name, each.description) for name, each in fields.items() if name not in common]:
        yield _rows(("Column", "Meaning"), own)


def _rows(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(headings)} |", "|" + "---|" * len(headings)]
    return "\n".join([*lines, *(f"| `{name}` | {' | '.join(rest)} |" for name, *rest in rows)])


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")

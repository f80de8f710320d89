"""Frames as plain tables."""

import polars as pl

from lexmill.cli.console import printable, show
from lexmill.leaderboards.columns import format_column
from lexmill.leaderboards.exports import flatten
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.selection import VARIANTS
from lexmill.leaderboards.standings import standings
from lexmill.settings.files import ReportOptions
from lexmill.store.snapshots import Snapshot
from lexmill.support.aligning import align_columns
from lexmill.support.errors import counted

LEADERS = 10

_ESCAPES = str.maketrans({"\n": "\\n", "\t": "\\t"})


def show_table(frame: pl.DataFrame) -> None:
    """Numbers to the right, text to the left, and nothing for null."""
    columns = flatten(frame).get_columns()
    _show([[each.name, *_cells(each)] for each in columns], [each.dtype.is_numeric() for each in columns])


def show_leaderboard(snapshot: Snapshot, options: ReportOptions) -> None:
    show_standings(standings.rows(QueryContext(snapshot, options)))


def show_standings(table: pl.DataFrame) -> None:
    """The top of each variant's standings."""
    for variant, name in VARIANTS.items():
        players = table.filter(variant=variant).drop("variant")
        if players.is_empty():
            continue
        top = players.head(LEADERS).select(
            format_column(name, standings.fields[name]) for name in players.columns
        )
        some = f"top {LEADERS} of " if players.height > LEADERS else ""
        show(f"\n{name} standings ({some}{counted(players.height, 'player')})")
        headed = [[standings.fields[cells.name].heading, *cells] for cells in top]
        _show(headed, [standings.fields[name].is_number for name in top.columns])


def _cells(column: pl.Series) -> list[str]:
    if column.dtype.is_float():
        column = column.round(4)
    if isinstance(column.dtype, pl.Datetime):
        column = column.dt.to_string("%Y-%m-%d %H:%M:%S")
    return column.cast(pl.String).fill_null("").to_list()


def _show(columns: list[list[str]], are_numbers: list[bool]) -> None:
    plain = (
        [text if text.isprintable() else printable(text.translate(_ESCAPES)) for text in cells]
        for cells in columns
    )
    show(
        "\n".join(
            align_columns(plain, [n for n, is_number in enumerate(are_numbers) if is_number], ruled=True)
        )
    )

"""Frames as plain tables. Nothing is wrapped or cut, so a pipe or a log gets every character."""

import polars as pl
from rich.cells import cell_len

from pipeline.cli.console import printable, show
from pipeline.errors import counted
from pipeline.report.columns import COLUMNS, written
from pipeline.report.exports import flattened
from pipeline.report.options import ReportOptions
from pipeline.report.selection import OVERALL, VARIANTS, select_games
from pipeline.report.standings import standings
from pipeline.store.snapshots import Snapshot

LEADERS = 10

_ESCAPES = str.maketrans({"\n": "\\n", "\t": "\\t"})


def show_table(frame: pl.DataFrame) -> None:
    """Numbers to the right, text to the left, and nothing for null."""
    _show_columns(
        [_aligned(column.name, _cells(column), column.dtype.is_numeric()) for column in flattened(frame)]
    )


def show_leaderboard(snapshot: Snapshot, options: ReportOptions) -> None:
    show_standings(standings(select_games(snapshot, options), OVERALL))


def show_standings(table: pl.DataFrame) -> None:
    """The top of each variant's standings."""
    for variant, name in VARIANTS.items():
        players = table.filter(variant=variant).drop("variant")
        if players.is_empty():
            continue
        top = players.head(LEADERS).select(map(written, players.columns))
        some = f"top {LEADERS} of " if players.height > LEADERS else ""
        show(f"\n{name} standings ({some}{counted(players.height, 'player')})")
        _show_columns(
            [
                _aligned(COLUMNS[cells.name].heading, cells.to_list(), COLUMNS[cells.name].is_number)
                for cells in top
            ]
        )


def _cells(column: pl.Series) -> list[str]:
    if column.dtype.is_float():
        column = column.round(4)
    if isinstance(column.dtype, pl.Datetime):
        column = column.dt.to_string("%Y-%m-%d %H:%M:%S")
    return column.cast(pl.String).fill_null("").to_list()


def _aligned(heading: str, cells: list[str], to_the_right: bool) -> list[str]:
    """A column's lines, all of one width on the screen."""
    lines = [
        text if text.isprintable() else printable(text.translate(_ESCAPES)) for text in (heading, *cells)
    ]
    widths = [len(text) if text.isascii() else cell_len(text) for text in lines]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    lines = [gap + text if to_the_right else text + gap for gap, text in zip(gaps, lines, strict=True)]
    lines.insert(1, "-" * widest)
    return lines


def _show_columns(columns: list[list[str]]) -> None:
    for cells in zip(*columns, strict=True):
        show("  ".join(cells).rstrip())

"""Boards drawn in SVG, with one move highlighted. A square is ten units wide."""

import functools
import re
import string
from collections.abc import Iterator
from html import escape

import polars as pl
from markupsafe import Markup

from pipeline.report.selection import GAME
from pipeline.store.snapshots import Snapshot

Tiles = dict[tuple[int, int], str]
"""By column and row. Lower case is a blank."""

_PREMIUMS = {"d": "l2", "t": "l3", "q": "l4", "D": "w2", "T": "w3", "Q": "w4"}
_COLUMN_NAMES = [*string.ascii_uppercase, *("A" + letter for letter in string.ascii_uppercase)]
_SQUARES = re.compile(r"(\d+)|\[([^]]+)\]|(.)")
_MOVE = re.compile(r"(\d*)([A-Z]+)(\d*) (.+)")


def with_turn_boards(turns: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    """Those of some turns that have a board, with its `board` and `layout`."""
    key, wanted = [*GAME, "turn"], pl.col("source").is_in(turns["source"].implode())
    boards = snapshot.scan("turns").filter(wanted, pl.col("turn").is_in(turns["turn"].unique().implode()))
    boards = boards.select(*key, "board").join(turns.lazy(), key, "semi")
    layouts = snapshot.scan("games").filter(wanted).select(*GAME, "layout")
    drawable = boards.join(layouts, GAME).drop_nulls().collect()
    return turns.join(drawable, key, maintain_order="left")


def with_position_boards(positions: pl.DataFrame, snapshot: Snapshot) -> pl.DataFrame:
    boards = snapshot.scan("positions").select(*GAME, "board", "layout").join(positions.lazy(), GAME, "semi")
    return positions.join(boards.drop_nulls().collect(), GAME, maintain_order="left")


def draw_board(layout: str, board: str, move: str | None) -> Markup:
    old = _board_tiles(board)
    new = {square: tile for square, tile in _move_tiles(move or "") if square not in old}
    rows = layout.split("/")
    return Markup(
        f'<svg class="board" viewBox="-9 -8 {10 * len(rows[0]) + 10} {10 * len(rows) + 9}" role="img" '
        f'aria-label="The board, with the move {escape(move or "")}">'
        f"{_empty_board(layout)}{_draw_tiles(old, 'old')}{_draw_tiles(new, 'new')}</svg>"
    )


def _board_tiles(board: str) -> Tiles:
    tiles = {}
    for y, row in enumerate(board.split("/")):
        x = 0
        for gap, long_tile, tile in _SQUARES.findall(row):
            if gap:
                x += int(gap)
            else:
                tiles[x, y] = tile or long_tile
                x += 1
    return tiles


def _move_tiles(move: str) -> Iterator[tuple[tuple[int, int], str]]:
    """`8G CaT` is across and `G8 CaT` is down."""
    if found := _MOVE.fullmatch(move):
        across, column, down, word = found.groups()
        x, y = _COLUMN_NAMES.index(column), int(across or down) - 1
        for step, (_, long_tile, tile) in enumerate(_SQUARES.findall(word)):
            yield ((x + step, y) if across else (x, y + step)), tile or long_tile


@functools.lru_cache(maxsize=16)
def _empty_board(layout: str) -> str:
    rows = layout.split("/")
    squares = {"plain": "".join(f"M.5 {y}5h{len(row)}0" for y, row in enumerate(rows))}
    for y, row in enumerate(rows):
        for x, square in enumerate(row):
            if kind := _PREMIUMS.get(square):
                squares[kind] = squares.get(kind, "") + f"M{x}0.5 {y}5h9"
    labels = [f'<text x="{x}5" y="-2">{name}</text>' for x, name in enumerate(_COLUMN_NAMES[: len(rows[0])])]
    labels += [f'<text x="-4" y="{y}6.7">{y + 1}</text>' for y in range(len(rows))]
    paths = (f'<path class="{kind}" d="{path}"/>' for kind, path in squares.items())
    return f'<g class="labels">{"".join(labels)}</g>{"".join(paths)}'


def _draw_tiles(tiles: Tiles, kind: str) -> str:
    """A tile is a stroke as thick as it is long. One text places all letters, which keeps pages small."""
    short = {square: tile for square, tile in tiles.items() if len(tile) == 1}
    path = "".join([f"M{x}0.5 {y}5h9" for x, y in tiles])
    xs, ys = " ".join([f"{x}5" for x, _ in short]), " ".join([f"{y}7.5" for _, y in short])
    long = (
        f'<text class="long" x="{x}5" y="{y}6.7">{escape(tile)}</text>'
        for (x, y), tile in tiles.items() - short.items()
    )
    letters = escape("".join(short.values()))
    return f'<g class="{kind}"><path d="{path}"/><text x="{xs}" y="{ys}">{letters}</text>{"".join(sorted(long))}</g>'

"""Boards drawn in SVG, with one move highlighted.

A square is ten units wide, and is drawn as a stroke as thick as it is long. One path holds all tiles of a
colour, and one text all their letters, which keeps thousands of boards quick to write and small.
"""

import functools
import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from lexmill.scrabble.notation import read_square
from lexmill.support.text import column_name

_PREMIUMS = {"d": "l2", "t": "l3", "q": "l4", "D": "w2", "T": "w3", "Q": "w4"}
_TILE = re.compile(r"\[[^]]+\]|.")


class _Geometry(NamedTuple):
    """What boards of one layout share. Squares are numbered row by row."""

    width: int
    opening: str  # the SVG of everything but the tiles
    gaps: list[tuple[str, str]]  # how CGP writes empty squares, the longest run first
    strokes: list[str]
    xs: list[str]
    ys: list[str]


def draw_board(layout: str, board: str, move: str) -> Markup:
    """Draw a board, given as in CGP, on a layout of premium squares. The move's new tiles stand out."""
    grid = _geometry_of(layout)
    for gap, spaces in grid.gaps:
        board = board.replace(gap, spaces)
    tiles = _split_tiles(board)
    played = {square: tile for square, tile in _move_tiles(move, grid) if tiles[square : square + 1] == [""]}
    old = _draw_tiles(list(compress(range(len(grid.xs)), tiles)), list(filter(None, tiles)), grid)
    new = _draw_tiles(list(played), list(played.values()), grid)
    return Markup(
        f'<svg aria-label="The board{move and ", with the move "}{escape(move)}" {grid.opening}'
        f'<g class="old">{old}</g><g class="new">{new}</g></svg>'
    )


def board_picture(layout: str, board: str, move: str) -> str:
    """Draw a board as an SVG file, with the style that a page would give it."""
    style = (Path(__file__).parent / "templates" / "board.css").read_text("utf-8")
    drawing = str(draw_board(layout, board, move)).removeprefix("<svg").removesuffix("</svg>")
    opening = '<svg xmlns="http://www.w3.org/2000/svg" width="420" font-family="sans-serif"'
    return f"{opening}{drawing}<style>{style}</style></svg>"


def _split_tiles(text: str) -> list[str]:
    """Split text into one string for each square, which is empty where the text has a space."""
    return list(map(str.strip, _TILE.findall(text) if "[" in text else text))


def _move_tiles(move: str, grid: _Geometry) -> Iterable[tuple[int, str]]:
    """Pair the tiles of a play such as `8G CAT` with their squares. Any other move has none."""
    written, _, word = move.partition(" ")
    if not (square := read_square(written)):
        return []
    x, y, vertical = square
    squares = range(y * grid.width + x, len(grid.xs), grid.width if vertical else 1)
    return zip(squares, _split_tiles(word), strict=False)


def _draw_tiles(squares: Sequence[int], tiles: Sequence[str], grid: _Geometry) -> str:
    """Draw tiles on their squares. One text holds all letters, unless a tile has several characters."""
    path = f'<path d="{"".join(map(grid.strokes.__getitem__, squares))}"/>'
    letters = "".join(tiles)
    if len(letters) == len(tiles):
        xs, ys = " ".join(map(grid.xs.__getitem__, squares)), " ".join(map(grid.ys.__getitem__, squares))
        return f'{path}<text x="{xs}" y="{ys}">{escape(letters)}</text>'
    return path + "".join(
        f'<text class="{"long" if len(tile) > 1 else ""}" x="{grid.xs[square]}" y="{grid.ys[square]}">'
        f"{escape(tile.strip('[]'))}</text>"
        for square, tile in zip(squares, tiles, strict=True)
    )


@functools.lru_cache(maxsize=16)
def _geometry_of(layout: str) -> _Geometry:
    rows = layout.split("/")
    width, height = len(rows[0]), len(rows)
    squares = [(x, y) for y in range(height) for x in range(width)]
    strokes = [f"M{10 * x} {10 * y + 5}h9" for x, y in squares]
    paths = {"plain": "".join(f"M0 {10 * y + 5}h{10 * width}" for y in range(height))}
    for stroke, square in zip(strokes, "".join(rows), strict=True):
        if premium := _PREMIUMS.get(square):
            paths[premium] = paths.get(premium, "") + stroke
    labels = [f'<text x="{10 * x + 4.5}" y="-2">{column_name(x)}</text>' for x in range(width)]
    labels += [f'<text x="-4.5" y="{10 * y + 6.5}">{y + 1}</text>' for y in range(height)]
    opening = (
        f'class="board" role="img" viewBox="-9 -8 {10 * width + 9} {10 * height + 9}">'
        f'<g class="labels">{"".join(labels)}</g>'
    )
    return _Geometry(
        width,
        opening + "".join(f'<path class="{kind}" d="{path}"/>' for kind, path in paths.items()),
        gaps=[*((str(run), " " * run) for run in range(width, 0, -1)), ("/", "")],
        strokes=strokes,
        xs=[str(10 * x + 4.5) for x, _ in squares],
        ys=[str(10 * y + 7.5) for _, y in squares],
    )

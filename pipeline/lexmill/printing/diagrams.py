"""Boards and racks as marks. Nothing rests on colour, so they print in black and white too."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexmill.printing.grids import labels
from lexmill.printing.page_marks import BLACK, GREY, RIGHT, WHITE, Frame, Mark, Stroke, Text
from lexmill.printing.typeface import Typeface
from lexmill.scrabble.notation import read_square
from lexmill.support.errors import LexmillError

RACK_PITCH = 1.1  # in tiles

_PREMIUMS = {
    "d": ("DL", "#dcedf7"),
    "t": ("TL", "#b5d5ee"),
    "q": ("QL", "#bfe3cf"),
    "D": ("DW", "#fbe0e0"),
    "T": ("TW", "#f3b9b4"),
    "Q": ("QW", "#f6cf96"),
}
_FACE, _LINE, _PREMIUM_LABEL = "#fffbee", "#b4b4b4", "#4a4a4a"
_TILE_OR_GAP = re.compile(r"(\d{1,2})|\[([^]]+)\]|(.)")
_VALUES_FROM = 7  # the side of the smallest square on which a tile's value can be read

Tiles = dict[tuple[int, int], str]


class Diagram(NamedTuple):
    layout: list[str]
    tiles: Tiles  # lower case is a blank
    played: Tiles
    values: Mapping[str, int]


def tiles_of(text: str) -> list[str]:
    """One for each square, without brackets; empty where CGP counts empty squares."""
    found = _TILE_OR_GAP.findall(text)
    return [tile for gap, long, short in found for tile in ([""] * int(gap) if gap else [long or short])]


def read_diagram(layout: str, board: str, move: str | None, values: Mapping[str, int]) -> Diagram:
    squares, rows = layout.split("/"), list(map(tiles_of, board.split("/")))
    if not squares[0] or len(rows) != len(squares) or len({*map(len, rows), *map(len, squares)}) > 1:
        raise LexmillError("its board is not of the size of its layout")
    every = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
    played = {square: tile for square, tile in _spelt(move or "") if every.get(square) == ""}
    return Diagram(squares, {square: tile for square, tile in every.items() if tile}, played, values)


def board_marks(diagram: Diagram, frame: Frame, face: Typeface) -> Iterator[Mark]:
    values = diagram.values if frame.cell >= _VALUES_FROM else {}
    yield from _squares(diagram, frame)
    yield from _tiles(diagram.tiles, values, frame, face, _FACE, BLACK)
    yield from _tiles(diagram.played, values, frame, face, BLACK, WHITE)
    yield from labels(len(diagram.layout[0]), len(diagram.layout), frame)


def rack_marks(rack: list[str], values: Mapping[str, int], frame: Frame, face: Typeface) -> Iterator[Mark]:
    for at, tile in enumerate(rack):
        yield from _tiles({(0, 0): tile}, values, frame.moved(at * RACK_PITCH, 0), face, _FACE, BLACK)


def _spelt(move: str) -> list[tuple[tuple[int, int], str]]:
    """An exchange spells nothing. Nor does a stated answer in lower case, which would be all blanks."""
    written, _, word = move.partition(" ")
    if not written.isupper() or not (square := read_square(written)):
        return []
    x, y, vertical = square
    return [((x, y + at) if vertical else (x + at, y), tile) for at, tile in enumerate(tiles_of(word))]


def _squares(diagram: Diagram, frame: Frame) -> Iterator[Mark]:
    width, height, taken = len(diagram.layout[0]), len(diagram.layout), diagram.tiles | diagram.played
    free = [(kind, x, y) for y, row in enumerate(diagram.layout) for x, kind in enumerate(row)]
    premiums = sorted((*_PREMIUMS[kind], x, y) for kind, x, y in free if kind in _PREMIUMS)
    premiums = [(label, colour, x, y) for label, colour, x, y in premiums if (x, y) not in taken]
    for _, colour, x, y in premiums:
        yield frame.box(x, y, 1, 1, colour)
    yield from (Stroke(frame.at(x, 0), frame.at(x, height), 0.12, _LINE) for x in range(1, width))
    yield from (Stroke(frame.at(0, y), frame.at(width, y), 0.12, _LINE) for y in range(1, height))
    corners = [frame.at(0, 0), frame.at(width, 0), frame.at(width, height), frame.at(0, height)]
    yield from (Stroke(corners[at - 1], corners[at], 0.4) for at in range(4))
    for label, _, x, y in premiums:
        yield Text(*frame.at(x + 0.5, y + 0.64), frame.cell * 0.42, label, colour=_PREMIUM_LABEL)
    if not taken and diagram.layout[height // 2][width // 2] not in _PREMIUMS:
        centre = frame.at(width // 2 + 0.5, height // 2 + 0.5)
        yield Stroke(centre, centre, frame.cell * 0.3, GREY)


def _tiles(
    tiles: Tiles, values: Mapping[str, int], frame: Frame, face: Typeface, ground: str, ink: str
) -> Iterator[Mark]:
    """A blank has a ring, since a small o or s would pass for a capital."""
    yield from (frame.box(x - 0.02, y - 0.02, 1.04, 1.04, BLACK) for x, y in tiles)
    yield from (frame.box(x + 0.03, y + 0.03, 0.94, 0.94, ground) for x, y in tiles)
    blanks = [frame.at(x + 0.5, y + 0.5) for (x, y), tile in tiles.items() if tile.islower()]
    for diameter, colour in ((0.88, ink), (0.77, ground)):
        yield from (Stroke(centre, centre, frame.cell * diameter, colour) for centre in blanks)
    for (x, y), tile in tiles.items():
        size, room = (0.56, 0.6) if tile.islower() else (0.6, 0.7) if values else (0.7, 0.84)
        size, shift = min(size, room / face.width(tile)), 0.06 * (tile in values)
        baseline = y + 0.5 + size * (0.3 if tile.islower() else 0.36)
        yield Text(*frame.at(x + 0.5 - shift, baseline - shift), frame.cell * size, tile, colour=ink)
    for (x, y), tile in tiles.items():
        if tile in values:
            yield Text(*frame.at(x + 0.94, y + 0.91), frame.cell * 0.26, str(values[tile]), RIGHT, ink)

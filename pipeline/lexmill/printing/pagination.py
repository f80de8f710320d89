"""Cards in rows and rows on pages, in their order. No card is made smaller than can be read."""

import bisect
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexmill.printing.cards import NO_FIGURE, Card
from lexmill.printing.page_marks import Mark
from lexmill.printing.typeface import Typeface
from lexmill.printing.typesetting import Setting

_GAP = 7  # between cards
_WIDEST_GAP = 14
_SLACK = 1e-6  # for rounding


class Room(NamedTuple):
    """The part of a page that cards may take, and how they share it."""

    width: float
    height: float
    size: float  # of their text
    face: Typeface
    most_columns: int = 2
    per_page: int | None = None

    def setting(self, card: Card, columns: int = 1) -> Setting:
        return Setting(card, (self.width - _GAP * (columns - 1)) / columns, self.size, self.face)


class Row(NamedTuple):
    settings: list[Setting]
    height: float  # the least


class _Piece(NamedTuple):
    """A card that fits on a page with cells of this side."""

    card: Card
    cell: float


def paginate(cards: Iterable[Card], room: Room) -> list[list[Row]]:
    pieces = [piece for card in cards for piece in _pieces(card, room)]
    pages: list[list[Row]] = []
    at, free, places, columns = 0, 0.0, 0, 0
    while at < len(pieces):
        row, columns = _row(pieces[at : at + min(places or 3, 3)], room, columns)
        if row.height > free + _SLACK or not places:
            pages.append([])
            free, places = room.height, room.per_page or len(pieces)
            row, columns = _row(pieces[at : at + min(places, 3)], room, columns)
        pages[-1].append(row)
        at, free, places = at + len(row.settings), free - row.height - _GAP, places - len(row.settings)
    return [_unfolded(rows, room) for rows in pages]


def page_marks(rows: list[Row], left: float, top: float, room: Room) -> list[Mark]:
    """The rows grow to fill the page, as far as their figures can."""
    free = room.height - _GAP * (len(rows) - 1) - sum(row.height for row in rows)
    wants = [_growth(row, free) for row in rows]
    share = min(max(free, 0) / (sum(wants) or 1), 1)
    gap = min(_GAP + (free - share * sum(wants)) / len(rows), _WIDEST_GAP)
    marks: list[Mark] = []
    for row, want in zip(rows, wants, strict=True):
        height = row.height + want * share
        for column, setting in enumerate(row.settings):
            marks += setting.marks(left + column * (setting.width + _GAP), top, height)[0]
        top += height + gap
    return marks


def _unfolded(rows: list[Row], room: Room) -> list[Row]:
    """Cards side by side that have a page to themselves can be larger one above the other."""
    if len(rows) > 1:
        return rows
    (row,) = rows
    cells = [(room.setting(each.card), each.largest_cell(room.height)) for each in row.settings]
    stacked = [Row([setting], setting.height(cell)) for setting, cell in cells]
    can_grow = any(cell < setting.card.figure.cells.most for setting, cell in cells)
    fits = sum(each.height + _GAP for each in stacked) - _GAP <= room.height
    return stacked if can_grow and fits else rows


def _growth(row: Row, free: float) -> float:
    """How much of the free height the row could use."""
    heights = (setting.height(setting.largest_cell(row.height + free)) for setting in row.settings)
    return min(max(max(heights) - row.height, 0), free)


def _row(pieces: Sequence[_Piece], room: Room, last_columns: int) -> tuple[Row, int]:
    """Of the first few, and its columns: as many as take the least height a card."""
    # The last cards of all keep the columns of those before them.
    counts = [n for n in range(1, room.most_columns + 1) if n <= len(pieces) or n == last_columns]
    rows = [(_in_columns(pieces, room, count), count) for count in counts]
    if room.per_page:
        columns = 3 if room.per_page in (9, 12) else 1 if room.per_page in (1, 2, 3) else 2
        height = (room.height + _GAP) / math.ceil(room.per_page / columns) - _GAP
        rows = [(row._replace(height=max(row.height, height)), n) for row, n in rows if n <= columns]
    return min(rows, key=lambda each: (each[0].height + _GAP) / each[1])


def _in_columns(pieces: Sequence[_Piece], room: Room, columns: int) -> Row:
    settings = [room.setting(piece.card, columns) for piece in pieces[:columns]]
    heights = (
        setting.height(piece.cell) if columns == 1 or setting.has_whole_entries() else math.inf
        for setting, piece in zip(settings, pieces, strict=False)
    )
    height = max(heights)
    return Row(settings, height if height <= room.height + _SLACK else math.inf)


def _pieces(card: Card, room: Room) -> Iterator[_Piece]:
    """The card; or, if its list is too long for a page, the card with a part of it and cards for the rest."""
    cells, alone = card.figure.cells, room.setting(card._replace(entries=())).largest_cell(room.height)
    usual, least = min(cells.usual, alone), min(cells.least, alone)
    with_list = room.setting(card).largest_cell(room.height)
    if with_list >= least:
        yield _Piece(card, least if room.per_page else min(usual, with_list))
        return
    rest, cell = card.entries, usual
    while rest:
        count = _entries_that_fit(card._replace(entries=rest), cell, room)
        yield _Piece(card._replace(entries=rest[:count]), cell)
        rest, cell = rest[count:], NO_FIGURE.cells.usual
        card = Card(card.heading, "continued", number=card.number)


def _entries_that_fit(card: Card, cell: float, room: Room) -> int:
    def overflows(count: int) -> bool:
        return room.setting(card._replace(entries=card.entries[:count])).height(cell) > room.height + _SLACK

    return bisect.bisect_left(range(1, len(card.entries) + 1), True, key=overflows)

"""One card at a given width: the height that it needs, and its marks."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lexmill.printing.cards import Card
from lexmill.printing.page_marks import BLACK, DARK_GREY, LEFT, RIGHT, WHITE, Frame, Mark, Stroke, Text
from lexmill.printing.typeface import Typeface

# In sizes of the card's ordinary text
_HEADING, _ASIDE, _NOTE = 1.2, 0.85, 0.82
_PITCH, _LIST_PITCH, _GAP, _GUTTER = 1.35, 1.5, 0.7, 1.5
_WIDEST_GUTTER = 3

_HEADING_LINES, _LINES, _NOTE_LINES = 2, 12, 3
_MOST_COLUMNS = 7


class _Plan(NamedTuple):
    """One way to set the entries."""

    columns: list[float]  # their widths
    rows: int
    is_beside: bool


class Setting:
    def __init__(self, card: Card, width: float, size: float, face: Typeface) -> None:
        self.card, self.width, self.size, self.face = card, width, size, face
        room = width / size
        self._badge = face.width(str(card.number)) + 1.1 if card.number else 0
        self._indent = self._badge + 0.6 if card.number else 0
        heading_room = room - self._indent - (face.width(card.aside) * _ASIDE + 1 if card.aside else 0)
        self._heading = face.wrapped(card.heading, heading_room / _HEADING, _HEADING_LINES)
        self._lines = [line for text in card.lines for line in face.wrapped(text, room, _LINES)]
        self._notes = [line for text in card.notes for line in face.wrapped(text, room / _NOTE, _NOTE_LINES)]
        self._rule = size * (len(self._heading) * _HEADING * _PITCH + 0.45)
        self._above = self._rule + size * (0.3 + len(self._lines) * _PITCH + _GAP / 2)
        self._below = size * (_GAP + len(self._notes) * _NOTE * _PITCH) * bool(self._notes)

    def height(self, cell: float) -> float:
        """The least with cells of that side; infinite if the card is too wide."""
        fitting = (plan for plan in self._plans if self._room(plan) >= self.card.figure.width * cell - 1e-9)
        body = min((self._body(plan, cell) for plan in fitting), default=math.inf)
        return self._above + body + self._below

    def has_whole_entries(self) -> bool:
        """Whether none has to be made smaller."""
        return all(self.face.width(entry) * self.size <= self.width for entry in self.card.entries)

    def largest_cell(self, height: float) -> float:
        return max(self._cell(plan, height) for plan in self._plans)

    def marks(self, left: float, top: float, height: float) -> tuple[list[Mark], float]:
        """With the figure as large as the height allows; and the height that they take."""
        plan = max(self._plans, key=lambda plan: self._merit(plan, height))
        cell, figure = self._cell(plan, height), self.card.figure
        body_top, body = top + self._above, self._body(plan, cell)
        spare = self._room(plan) - figure.width * cell
        frame = Frame(left + spare / (3 if plan.is_beside else 2), body_top, cell)
        if plan.is_beside:
            start = left + self._room(plan) + self.size * _GUTTER - spare / 3
            entries = self._entries(plan, start, body_top + self.size * _GAP, self._list_width(plan))
        else:
            entries = self._entries(plan, left, body_top + body - self._list_height(plan), self.width)
        notes = self._small_print(left, body_top + body + self.size * _GAP)
        marks = [*self._head(left, top), *figure.draw(frame), *entries, *notes]
        return marks, self._above + body + self._below

    @cached_property
    def _plans(self) -> list[_Plan]:
        """A single column under the figure is always one, as an entry too long for it is made smaller."""
        widths = [min(self.face.width(entry) * self.size, self.width) for entry in self.card.entries]
        plans = []
        for rows in sorted({math.ceil(len(widths) / count) for count in range(1, _MOST_COLUMNS + 1)}):
            columns = [max(widths[at : at + rows]) for at in range(0, len(widths), rows or 1)]
            plans += [_Plan(columns, rows, False)]
            plans += [_Plan(columns, rows, True)] if columns and self.card.figure.width else []
        return [plan for plan in plans if self._list_width(plan) <= self.width]

    def _merit(self, plan: _Plan, height: float) -> tuple[float, bool, int]:
        """The largest cells; then entries in three rows under the figure, or in few columns beside it."""
        shape = plan.rows if plan.is_beside else -abs(plan.rows - 3)
        return round(self._cell(plan, height), 6), not plan.is_beside, shape

    def _list_width(self, plan: _Plan) -> float:
        return sum(plan.columns) + self.size * _GUTTER * (len(plan.columns) - 1)

    def _list_height(self, plan: _Plan) -> float:
        return plan.rows * self.size * _LIST_PITCH

    def _room(self, plan: _Plan) -> float:
        """The width that is left for the figure."""
        return self.width - (self._list_width(plan) + self.size * _GUTTER) * plan.is_beside

    def _body(self, plan: _Plan, cell: float) -> float:
        figure, entries = self.card.figure.height * cell, self._list_height(plan)
        gap = self.size * _GAP * bool(figure and entries)
        return max(figure, entries + gap) if plan.is_beside else figure + gap + entries

    def _cell(self, plan: _Plan, height: float) -> float:
        """The largest that fits; 0 if the entries alone do not."""
        figure, free = self.card.figure, height - self._above - self._below + 1e-9
        if self._body(plan, 1e-12) > free:
            return 0
        if not figure.width:
            return figure.cells.most
        free -= 0 if plan.is_beside else self._body(plan, 1e-12)
        return min(figure.cells.most, self._room(plan) / figure.width, free / figure.height)

    def _head(self, left: float, top: float) -> Iterator[Mark]:
        card, size = self.card, self.size
        baseline, right = top + size * 1.25, left + self.width
        if card.number:
            middle, radius = baseline - size * 0.43, size * 0.8
            yield Stroke((left + radius, middle), (left + self._badge * size - radius, middle), 2 * radius)
            yield Text(
                left + self._badge * size / 2, middle + size * 0.36, size, str(card.number), colour=WHITE
            )
        yield from _stacked(self._heading, left + self._indent * size, baseline, size * _HEADING)
        if card.aside:
            yield Text(right, baseline, size * _ASIDE, card.aside, RIGHT, DARK_GREY)
        yield Stroke((left, top + self._rule), (right, top + self._rule), 0.15, DARK_GREY)
        yield from _stacked(self._lines, left, top + self._rule + size * 1.35, size)

    def _entries(self, plan: _Plan, left: float, top: float, room: float) -> Iterator[Text]:
        """Columns spread out over the room, and under a figure they are centred."""
        gaps = len(plan.columns) - 1
        gutter = min((room - sum(plan.columns)) / max(gaps, 1), self.size * _WIDEST_GUTTER)
        left += (room - sum(plan.columns) - gutter * gaps) / 2 * bool(self.card.figure.width)
        for at, entry in enumerate(self.card.entries):
            column, row = divmod(at, plan.rows)
            x = left + sum(plan.columns[:column]) + gutter * column
            y = top + self.size * (1.1 + row * _LIST_PITCH)
            yield Text(x, y, min(self.size, self.width / max(self.face.width(entry), 1)), entry, LEFT)

    def _small_print(self, left: float, top: float) -> Iterator[Text]:
        return _stacked(self._notes, left, top + self.size * _NOTE, self.size * _NOTE, DARK_GREY)


def _stacked(
    lines: list[str], left: float, baseline: float, size: float, colour: str = BLACK
) -> Iterator[Text]:
    for at, line in enumerate(lines):
        yield Text(left, baseline + at * size * _PITCH, size, line, LEFT, colour)

"""Before printing: which puzzles cannot be printed, and what the editor should know of the rest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lexmill.printing.cards import Card, said
from lexmill.printing.pagination import Room, Row
from lexmill.printing.printables import BoardPuzzle, Printable, SearchPuzzle
from lexmill.printing.search_cards import search_answer, search_card
from lexmill.printing.tile_cards import board_answer, board_card, rack_answer, rack_card
from lexmill.printing.typeface import Typeface
from lexmill.support.errors import LexmillError
from lexmill.wordsearch.grid import tidy

_TINY_CELL = 3  # its letter is under 5 points


class Proof(NamedTuple):
    puzzle: Printable
    card: Card
    answer: Card | None


def prove(
    puzzles: Sequence[Printable], face: Typeface, answers: bool, *, is_embedded: bool, numbered: bool
) -> tuple[list[Proof], list[str]]:
    """Those that can be printed, and why the rest cannot. Only an embedded font needs their letters."""
    proofs: list[Proof] = []
    failures = []
    for at, puzzle in enumerate(puzzles):
        number = len(proofs) + 1 if numbered else None
        try:
            proofs.append(_proof(puzzle, number, face, answers, is_embedded))
        except LexmillError as error:
            failures.append((puzzle.name or f"item {at}", str(error)))
    if not proofs:
        name, cause = failures[0]
        lead = f"none of the {len(puzzles):,} puzzles can be printed; " * (len(puzzles) > 1)
        raise LexmillError(f"{lead}{name}: {cause}" if numbered else cause)
    return proofs, [f"{name} is left out: {cause}" for name, cause in failures]


def size_warnings(pages: list[list[Row]], room: Room) -> Iterator[str]:
    settings = [setting for rows in pages for row in rows for setting in row.settings]
    tiny = [s.card for s in settings if s.card.figure.width * _TINY_CELL > room.width]
    tiny += [s.card for s in settings if s.card.figure.height * _TINY_CELL > room.height]
    if tiny:
        yield f"{named(card.number for card in tiny)}: the grid is so large that its letters are hard to read"
    counts = [sum(len(row.settings) for row in rows) for rows in pages]
    if room.per_page and any(count < room.per_page for count in counts[:-1]):
        yield f"some pages have fewer than {room.per_page} puzzles, so that they can be read"


def named(numbers: Iterable[int | None]) -> str:
    """`puzzle 3`, or `puzzles 3-5, 9`."""
    ordered = sorted(set(filter(None, numbers)))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0])]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"puzzle{'s' * (len(ordered) > 1)} {spans}" if ordered else "the puzzle"


def _proof(puzzle: Printable, number: int | None, face: Typeface, answers: bool, is_embedded: bool) -> Proof:
    if isinstance(puzzle, SearchPuzzle):
        card, answer = search_card(puzzle), search_answer(puzzle)
    elif isinstance(puzzle, BoardPuzzle):
        card, answer = board_card(puzzle, face), board_answer(puzzle, face)
    else:
        card, answer = rack_card(puzzle, face), rack_answer(puzzle)
    if is_embedded and (complaint := face.complaint(card.texts() + answer.texts() * answers)):
        raise LexmillError(complaint)
    # A file's name is no part of its puzzle, so an odd letter in it costs only that letter.
    source = face.with_stand_ins(tidy(puzzle.name)) if is_embedded else tidy(puzzle.name)
    answer = answer._replace(number=number, notes=answer.notes + said(source))
    return Proof(puzzle, card._replace(number=number), answer if answers else None)

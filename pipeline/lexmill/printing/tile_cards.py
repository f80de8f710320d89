"""The cards of a board and of a rack."""

from collections.abc import Iterator

from lexmill.printing.cards import Card, Cells, Figure, difficulty_of, said
from lexmill.printing.diagrams import RACK_PITCH, Diagram, board_marks, rack_marks, read_diagram, tiles_of
from lexmill.printing.grids import LABEL_ROOM
from lexmill.printing.page_marks import Frame, Mark
from lexmill.printing.printables import BoardPuzzle, RackPuzzle
from lexmill.printing.typeface import Typeface
from lexmill.wordsearch.grid import tidy

_BOARD_CELLS, _ANSWER_CELLS, _RACK_CELLS = Cells(3.1, 5, 11), Cells(3.3, 3.3, 4.6), Cells(6, 8, 10.5)
_RACK_TILE, _RACK_GAP = 1.45, 0.45  # under a board, in squares
_ABOVE_RACK = 0.15  # on its own, in tiles


def board_card(puzzle: BoardPuzzle, face: Typeface) -> Card:
    diagram = read_diagram(puzzle.layout, puzzle.board, None, puzzle.values)
    task = "Find the best move." if puzzle.answer else "Find the highest-scoring play."
    lines = said(puzzle.rack and f"{task} {_scores(puzzle)}".strip())
    facts = said(
        puzzle.lexicon and f"Word list: {puzzle.lexicon}.",
        puzzle.rules not in (None, "standard") and f"Rules: {puzzle.rules}.",
        any(map(str.islower, diagram.tiles.values())) and "A ring marks a blank.",
    )
    figure = _board_figure(diagram, tiles_of(puzzle.rack), _BOARD_CELLS, face)
    notes = said(tidy(puzzle.caption or ""), " ".join(facts))
    return Card("Board", difficulty_of(puzzle), lines, figure, notes=notes)


def board_answer(puzzle: BoardPuzzle, face: Typeface) -> Card:
    move = puzzle.answer or puzzle.best_move
    top = f"{puzzle.best_move}" + (f" for {puzzle.best_score}" if puzzle.best_score is not None else "")
    heading = "No play" if not move else top if move == puzzle.best_move else _in_words(move)
    by_equity = None if puzzle.answer or puzzle.best_equity_move == move else puzzle.best_equity_move
    notes = said(
        puzzle.best_move not in (None, move) and f"Top score: {top}.",
        by_equity and f"Best by equity: {_in_words(by_equity)}.",
        puzzle.rack and f"Rack: {puzzle.rack}",
    )
    figure = _board_figure(
        read_diagram(puzzle.layout, puzzle.board, move, puzzle.values), [], _ANSWER_CELLS, face
    )
    return Card(tidy(heading), figure=figure, notes=said(" ".join(notes)))


def rack_card(puzzle: RackPuzzle, face: Typeface) -> Card:
    rack = tiles_of(puzzle.rack)

    def draw(frame: Frame) -> Iterator[Mark]:
        return rack_marks(rack, puzzle.values, frame.moved(0, _ABOVE_RACK), face)

    figure = Figure(_rack_width(rack), 1 + _ABOVE_RACK, _RACK_CELLS, "".join(rack), draw)
    facts = said("Tiles may be left over.", puzzle.lexicon and f"Word list: {puzzle.lexicon}.")
    task = "Find the best word of these tiles plus one letter."
    return Card("Rack", difficulty_of(puzzle), (task,), figure, notes=(" ".join(facts),))


def rack_answer(puzzle: RackPuzzle) -> Card:
    entries = tuple(f"{word} +{extra} {score}" for word, extra, score in puzzle.words)
    unnamed = puzzle.ties - len(puzzle.words)
    notes = said(unnamed > 0 and f"And {unnamed:,} more for {puzzle.words[0].score}.")
    heading = f"{puzzle.words[0].word} for {puzzle.words[0].score}" if puzzle.words else "No word"
    return Card(heading, "", (f"The best words of {puzzle.rack}:",), entries=entries, notes=notes)


def _scores(puzzle: BoardPuzzle) -> str:
    """They bear on the best move, but not on the highest score."""
    own, *others = (puzzle.scores or "").split("/")
    return f"You {own}, opponent {' and '.join(others)}." if puzzle.answer and others else ""


def _in_words(move: str) -> str:
    return "- (pass)" if move == "-" else f"{move} (exchange)" if move.startswith("-") else move


def _rack_width(rack: list[str]) -> float:
    return max(len(rack) - 1, 0) * RACK_PITCH + 1


def _board_figure(diagram: Diagram, rack: list[str], cells: Cells, face: Typeface) -> Figure:
    width, height = len(diagram.layout[0]), len(diagram.layout)
    tile = max(min(_RACK_TILE, width / _rack_width(rack)), 1)
    across = max(width, _rack_width(rack) * tile)

    def draw(frame: Frame) -> Iterator[Mark]:
        yield from board_marks(diagram, frame.moved(LABEL_ROOM + (across - width) / 2, LABEL_ROOM), face)
        corner = frame.at(
            LABEL_ROOM + (across - _rack_width(rack) * tile) / 2, LABEL_ROOM + height + _RACK_GAP
        )
        yield from rack_marks(rack, diagram.values, Frame(*corner, frame.cell * tile), face)

    letters = "".join([*diagram.tiles.values(), *diagram.played.values(), *rack])
    return Figure(
        LABEL_ROOM + across, LABEL_ROOM + height + (_RACK_GAP + tile) * bool(rack), cells, letters, draw
    )

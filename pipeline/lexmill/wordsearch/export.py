"""Puzzles and solutions as text, JSON and CSV. The reader takes every form of a puzzle back."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexmill.support.aligning import align_columns
from lexmill.wordsearch.finder import Solution
from lexmill.wordsearch.generator import Generated
from lexmill.wordsearch.grid import HOLE, WILDCARD, Grid, Occurrence, Puzzle


class Place(NamedTuple):
    """Where a word is, as a row of the table `puzzle_words`."""

    word: str
    entry: str | None
    x: int | None = None
    y: int | None = None
    end_x: int | None = None
    end_y: int | None = None
    direction: str | None = None
    path: str | None = None


def places_of(grid: Grid, occurrences: Iterable[Occurrence]) -> list[Place]:
    return [
        Place(found.word, found.entry, found.x, found.y, *found.end(grid), found.direction, found.path)
        for found in occurrences
    ]


def places(solution: Solution) -> list[Place]:
    """One for each occurrence, and one without a place for each absent word."""
    rows = places_of(solution.grid, solution.occurrences)
    return rows + [Place(word.replace(WILDCARD, ""), text) for text, word in solution.absent]


def puzzle_text(made: Generated, answers: bool = False) -> str:
    puzzle = made.puzzle
    lines = [f"Title: {puzzle.title}"] if puzzle.title else []
    lines += map(" ".join, puzzle.rows)
    lines.append("Contains: " + ", ".join(text for text, _ in puzzle.entries))
    if answers:
        lines += ["", "Answer key:", *_table(puzzle.grid, made.answers)]
        lines += [f"Message: {made.message}"] if made.message else []
    return _joined(lines)


def puzzle_json(made: Generated, answers: bool = False) -> str:
    puzzle = made.puzzle
    fields: dict[str, object] = {
        "title": puzzle.title,
        "seed": made.seed,
        "grid": puzzle.rows,
        "words": [text for text, _ in puzzle.entries],
    }
    if answers:
        fields["secret"] = [text for text, _ in made.secret]
        fields["message"] = made.message or None
        fields["answers"] = _objects(places_of(puzzle.grid, made.answers))
    return _json(fields)


def puzzle_csv(made: Generated, answers: bool = False) -> str:
    puzzle = made.puzzle
    rows: list[Sequence[object]] = [[f"Title: {puzzle.title}"]] if puzzle.title else []
    rows += [*map(list, puzzle.rows), [], ["Contains:", *(text for text, _ in puzzle.entries)]]
    if answers:
        rows += [[], ["Answer key:"], Place._fields, *places_of(puzzle.grid, made.answers)]
        rows += [["Message:", made.message]] if made.message else []
    return _csv(rows)


def masked_grid(puzzle: Puzzle, solution: Solution, mask: str) -> list[list[str]]:
    """The cells as they were written, with `mask` for the letters that no word uses."""
    used = iter(solution.used())
    return [
        [cell if is_used else " " if cell == HOLE else mask for cell, is_used in zip(row, used, strict=False)]
        for row in puzzle.rows
    ]


def solution_list(solution: Solution) -> str:
    lines = _table(solution.grid, solution.occurrences)
    if solution.absent:
        lines.append("Absent: " + ", ".join(text for text, _ in solution.absent))
    return _joined([*lines, f"Leftover: {solution.leftover()}".rstrip()])


def solution_json(puzzle: Puzzle, solution: Solution) -> str:
    return _json(
        {
            "title": puzzle.title,
            "grid": puzzle.rows,
            "words": [text for text, _ in puzzle.entries],
            "occurrences": _objects(places_of(solution.grid, solution.occurrences)),
            "absent": [text for text, _ in solution.absent],
            "leftover": solution.leftover(),
        }
    )


def solution_csv(item: int, solution: Solution) -> str:
    heading = [] if item else [("item", *Place._fields)]
    return _csv([*heading, *((item, *place) for place in places(solution))])


def _table(grid: Grid, occurrences: Sequence[Occurrence]) -> list[str]:
    rows = places_of(grid, occurrences)
    places = [
        f"({x},{y}) to ({end_x},{end_y})  {path or way}" for _, _, x, y, end_x, end_y, way, path in rows
    ]
    return list(align_columns([[row[0] for row in rows], places]))


def _objects(rows: list[Place]) -> list[dict[str, object]]:
    return [row._asdict() for row in rows]


def _joined(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"


def _json(fields: dict[str, object]) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would take text that starts like a formula for one."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell

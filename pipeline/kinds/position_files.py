"""Reading board files and CGP into positions with their setup. `best-move` uses this without Polars."""

import functools
from collections import defaultdict
from typing import Any, NamedTuple

from pipeline.errors import InputError
from pipeline.formats import cgp
from pipeline.formats.board import read_board
from pipeline.formats.positions import board_position, cgp_positions
from pipeline.lexicon.spelling import Codes
from pipeline.scrabble.declared import SUPER_BOARD, Declared
from pipeline.scrabble.notation import Move, write_moves
from pipeline.scrabble.positions import Positions
from pipeline.scrabble.rules import Rules, shipped_rules
from pipeline.scrabble.search.moves import find_moves
from pipeline.settings.context import Context, Setup
from pipeline.text import Document


class Group(NamedTuple):
    """Positions of one file that share a setup."""

    setup: Setup
    top: int | None
    positions: Positions
    details: dict[str, Any]  # columns of the `positions` table that only the file knows


def read_board_file(document: Document, context: Context) -> list[Group]:
    file = read_board(document, context.warn)
    first = file.rows[0]
    setup = context.setup("plain").for_board(len(first.cells), len(file.rows), first.line)
    position = board_position(file, setup.rules, setup.lexicon(), context.warn)
    return [
        Group(setup, context.top(), position, {"source": [document.name], "item": [0], "line": [first.line]})
    ]


def read_cgp_file(document: Document, context: Context) -> list[Group]:
    """A line that is broken costs the other lines nothing."""
    lines, errors = cgp.read_positions(document)
    context.problems += errors
    if not lines and not errors:
        raise InputError(
            document.first_line, "position", "no position; expected lines of BOARD RACKS SCORES ZEROS"
        )
    alike: dict[tuple[str, Declared, int], list[cgp.Position]] = defaultdict(list)
    for line in lines:
        alike[line.operations.lexicon, line.operations.declared, line.board.count("/") + 1].append(line)
    groups = []
    for (lexicon, declared, height), same in alike.items():
        try:
            setup = _setup(context, lexicon, declared, height, same[0])
        except InputError as error:
            context.problems += [error.problem._replace(line=line.line) for line in same]
            continue
        kept, positions, problems = cgp_positions(same, setup.rules)
        context.problems += problems
        if kept:
            groups.append(Group(setup, context.top(), positions, _details(document.name, kept)))
    return groups


def _setup(context: Context, lexicon: str, declared: Declared, height: int, first: cgp.Position) -> Setup:
    if height == shipped_rules("super").height and not declared.board and not context.has_rules():
        declared = declared._replace(board=SUPER_BOARD)
    setup = context.setup("standard", lexicon, declared)
    for part in declared.unknown():
        context.warn(
            first.line, "unknown-rules", f"no rule set has the {part}; solved with '{setup.rules.name}'"
        )
    if setup.rules.layout:
        return setup
    widths = list(map(functools.partial(cgp.row_width, tiles=setup.rules.tiles), first.board.split("/")))
    return setup.for_board(max(widths, key=widths.count), height)


def _details(source: str, lines: list[cgp.Position]) -> dict[str, Any]:
    items, numbers, _, _, other_racks, scores, scoreless_turns, operations = zip(*lines, strict=True)
    return {
        "source": [source] * len(lines),
        "item": items,
        "line": numbers,
        "declared_lexicon": [operations[0].lexicon or None] * len(lines),
        "other_racks": other_racks,
        "scores": scores,
        "scoreless_turns": scoreless_turns,
        "operations": [each.text for each in operations],
    }


class Solved(NamedTuple):
    line: int
    rules: Rules
    board: Codes
    moves: list[Move]


def ranked_moves(groups: list[Group]) -> list[Solved]:
    """Each position with its moves, in the order of the file."""
    solved = []
    for setup, top, positions, details in groups:
        own = [
            Solved(line, setup.rules, board, [])
            for line, board in zip(details["line"], positions.boards, strict=True)
        ]
        lexicon = setup.lexicon()
        for found in find_moves(setup.rules, lexicon, positions, top):
            moves = write_moves(
                found.moves, found.positions, positions.boards, lexicon.words, setup.rules.tiles
            )
            for position, move in zip(found.positions, moves.each(), strict=True):
                own[position].moves.append(move)
        solved += own
    return sorted(solved, key=lambda position: position.line)

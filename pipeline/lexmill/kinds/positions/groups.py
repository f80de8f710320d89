"""Reading board files and CGP into positions with their setup."""

from collections import defaultdict
from typing import Any, NamedTuple

from lexmill.kinds.positions.board_file import BoardFile, read_board
from lexmill.kinds.positions.cgp_boards import row_width
from lexmill.kinds.positions.cgp_lines import Lines, read_positions
from lexmill.kinds.positions.cgp_operations import Notes
from lexmill.kinds.positions.checks import board_position, cgp_positions
from lexmill.scrabble.declared_rules import SUPER_BOARD, Declared, language_clash, with_implied_tiles
from lexmill.scrabble.equity import Rank
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.support.errors import InputError
from lexmill.support.text import Document


class Group(NamedTuple):
    """Positions of one file that share a setup."""

    setup: Setup
    top: int | None
    rank: Rank
    positions: Positions
    details: dict[str, Any]  # columns of the `positions` table that only the file knows


def read_board_file(document: Document, context: Context) -> list[Group]:
    file = read_board(document, context.warn)
    first = file.rows[0]
    setup = context.setup_with_leaves(_default_rules(file)).for_board(
        len(first.cells), len(file.rows), first.line
    )
    position, invalid_words = board_position(file, setup.rules, setup.lexicon(), context.warn)
    details = {"source": [document.name], "item": [0], "line": [first.line], "invalid_words": invalid_words}
    return [Group(setup, context.top(), context.rank(setup), position, details)]


def _default_rules(file: BoardFile) -> str:
    """Whoever draws premium squares wants them counted."""
    size = len(file.rows[0].cells), len(file.rows)
    shipped = map(shipped_rules, ("standard", "super") if file.premiums else ())
    return next((rules.name for rules in shipped if (rules.width, rules.height) == size), "plain")


def read_cgp_file(document: Document, context: Context) -> list[Group]:
    """A line that is broken costs the other lines nothing."""
    lines, errors = read_positions(document)
    context.problems += errors
    if not lines.line and not errors:
        raise InputError(
            document.first_line, "position", "no position; expected lines of BOARD RACKS SCORES ZEROS"
        )
    groups = []
    for same in _alike(lines):
        try:
            setup = _setup(context, same)
        except InputError as error:
            context.problems += [error.problem._replace(line=number) for number in same.line]
            continue
        kept, (positions, invalid_words), problems = cgp_positions(same, setup.rules, setup.lexicon())
        context.problems += problems
        if kept.line:
            details = _details(document.name, kept) | {"invalid_words": invalid_words}
            groups.append(Group(setup, context.top(), context.rank(setup), positions, details))
    return groups


def _alike(lines: Lines) -> list[Lines]:
    """Grouped by all that decides a setup: what they declare, and the height of the board."""
    rows: dict[tuple[str, Declared, int], list[int]] = defaultdict(list)
    for row, (board, (_, lexicon, declared, _)) in enumerate(zip(lines.board, lines.operations, strict=True)):
        rows[lexicon, declared, board.count("/")].append(row)
    return [lines.only(same) for same in rows.values()]


def _setup(context: Context, lines: Lines) -> Setup:
    (_, lexicon, declared, _), rows = lines.operations[0], lines.board[0].split("/")
    if len(rows) == shipped_rules("super").height and not declared.board and not context.has_rules():
        declared = declared._replace(board=SUPER_BOARD)
    declared = with_implied_tiles(declared, lexicon, context.has_rules)
    setup = context.setup_with_leaves("standard", lexicon, declared)
    if declared.tiles and (clash := language_clash(setup.rules, setup.wordlist)):
        context.warn(lines.line[0], "wordlist-language", clash)
    for part in declared.unknown():
        cause = f"no rule set has the {part}; solved with '{setup.rules.name}'"
        context.warn(lines.line[0], "unknown-rules", cause)
    if setup.rules.layout:
        return setup
    widths = [row_width(row, setup.rules.tiles) for row in rows]
    return setup.for_board(max(widths, key=widths.count), len(rows))


def _details(source: str, lines: Lines) -> dict[str, Any]:
    notes = zip(*(each.notes for each in lines.operations), strict=True)
    return dict(zip(Notes._fields, notes, strict=True)) | {
        "source": [source] * len(lines.line),
        "item": lines.item,
        "line": lines.line,
        "declared_lexicon": [lines.operations[0].lexicon or None] * len(lines.line),
        "other_racks": lines.other_racks,
        "scores": lines.scores,
        "scoreless_turns": lines.scoreless_turns,
        "operations": [each.text for each in lines.operations],
    }

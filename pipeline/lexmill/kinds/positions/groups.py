"""Turn board files and CGP into checked arrays of positions, grouped by their setup, and search a group."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexmill.jit.records import Records
from lexmill.kinds.positions.board_file import BoardFile, board_pieces, is_board, read_board, with_blanks
from lexmill.kinds.positions.board_json import find_positions, is_json, is_json_board, read_position
from lexmill.kinds.positions.cgp import CgpLines, PuzzleNotes, describe_board_error, read_positions, row_width
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.tiles import BLANK, MARK, to_text
from lexmill.scrabble.declared_rules import SUPER_BOARD, Declared, language_clash, with_implied_tiles
from lexmill.scrabble.equity import Rank, compute_equities, in_points
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import RankedMoves, find_moves
from lexmill.scrabble.notation import encode_rack, read_boards, read_racks
from lexmill.scrabble.position import BoardWord, Positions, inspect_boards, surplus_tiles
from lexmill.scrabble.rules import OTHER_GAMES, Rules, shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.support.errors import InputError, Problem, Warn, quoted
from lexmill.support.text import Document

_MOST_OPPONENTS = 7


class PositionGroup(NamedTuple):
    """Positions of one file that share their rules, word list and leaves, and so are searched together."""

    setup: Setup
    top: int | None
    rank: Rank
    positions: Positions
    details: dict[str, Any]  # columns of the `positions` table that only the file knows


class CheckedPositions(NamedTuple):
    positions: Positions
    invalid_words: list[str | None]  # on each board


class TopMoves(NamedTuple):
    found: RankedMoves
    moves: Records
    leaves: list[str] | list[None]
    equities: NDArray[np.float64]  # NaN where the position has none


def is_board_file(document: Document) -> bool:
    return is_json_board(document) if is_json(document) else is_board(document)


def read_board_file(document: Document, context: Context) -> list[PositionGroup]:
    """Read each board of a file. Where there are several, a broken one is an error and the rest are read."""
    if is_json(document):
        boards = [
            (each.line, partial(read_position, each, context.warn)) for each in find_positions(document)
        ]
    else:
        boards = [(piece.first_line, partial(read_board, piece)) for piece in board_pieces(document)]
    if len(boards) == 1:
        return [_board_group(boards[0][1](), document.name, 0, context)]
    groups = []
    for item, (line, read) in enumerate(boards):
        with context.about(item):
            try:
                groups.append(_board_group(read(), document.name, item, context))
            except InputError as error:
                context.problems.append(error.problem._replace(line=error.line or line))
    return groups


def _board_group(file: BoardFile, source: str, item: int, context: Context) -> PositionGroup:
    line, width, height = file.rows[0].line, len(file.rows[0].cells), len(file.rows)
    if height != width:
        context.warn(line, "board-shape", f"the board is {width}x{height}; is a row missing or extra?")
    setup = context.setup_with_leaves(_default_rules(file)).for_board(width, height, line)
    file = with_blanks(file, setup.rules.tiles.blanks, context.warn)
    position, invalid_words = _encode_board_file(file, setup.rules, setup.lexicon(), context.warn)
    details = {"source": [source], "item": [item], "line": [line], "invalid_words": invalid_words}
    return PositionGroup(setup, context.top(), context.rank(setup), position, details)


def _default_rules(file: BoardFile) -> str:
    """Name the rules for a board file: `plain`, unless it draws the premium squares of a shipped board."""

    def misfit(rules: Rules) -> int:
        # A few marks in the wrong places do not make a Scrabble board that of another game.
        return len(_stray_premiums(file, rules)) + 3 * (rules.name in OTHER_GAMES)

    size = len(file.rows[0].cells), len(file.rows)
    shipped = map(shipped_rules, ("standard", "super", *OTHER_GAMES) if file.premiums else ())
    fitting = [rules for rules in shipped if (rules.width, rules.height) == size]
    return min(fitting, key=misfit).name if fitting else "plain"


def _stray_premiums(file: BoardFile, rules: Rules) -> list[tuple[int, int]]:
    return [(x, y) for x, y in file.premiums if rules.layout[y][x] == "."]


def _encode_board_file(file: BoardFile, rules: Rules, lexicon: Lexicon, warn: Warn) -> CheckedPositions:
    """Encode a board file as arrays, and warn of phonies, detached words and tiles that the set lacks."""
    board = np.zeros((rules.height, rules.width), np.uint8)
    for y, row in enumerate(file.rows):
        for x, letter in enumerate(row.cells):
            tile = rules.tiles.encode(letter) or b"\0"
            if len(tile) > 1 or tile[0] == BLANK or tile[0] >= MARK:
                expected = f"a letter of the rules '{rules.name}', or - for an empty square"
                raise InputError(row.line, "board", f"row {y + 1} has {quoted(letter)}; expected {expected}")
            board[y, x] = tile[0]
    if strays := _stray_premiums(file, rules):
        x, y = strays[0]
        cause = f"row {y + 1} marks square {x + 1} as a premium; in the rules '{rules.name}' it is none"
        warn(file.rows[y].line, "premiums", cause)
    rack = encode_rack(file.rack, rules, file.rack_line).ljust(rules.rack_size, b"\0")
    position = Positions(board[None], np.array([list(rack)], np.uint8))
    invalid, detached = inspect_boards(position.boards, lexicon, rules.tiles)
    for _, _, y, word in invalid:
        warn(file.rows[y].line, "word-not-in-list", f"{word} is on the board, but not in the word list")
    for each in detached:
        warn(file.rows[each.y].line, "detached", _detached_message(each))
    for _, surplus in surplus_tiles(position, rules.tiles):
        warn(file.rows[0].line, "too-many-tiles", surplus)
    return CheckedPositions(position, _join_by_board(invalid, 1))


def read_cgp_file(document: Document, context: Context) -> list[PositionGroup]:
    """Read a CGP file into groups of positions. A broken line is an error, and the others are still read."""
    lines, errors = read_positions(document)
    context.problems += errors
    if not lines.line and not errors:
        cause = "no position; expected lines of BOARD RACKS SCORES ZEROS"
        raise InputError(document.first_line, "position", cause)
    groups = []
    for same in _group_lines(lines):
        try:
            setup = _choose_setup(context, same)
        except InputError as error:
            context.problems += [error.problem._replace(line=number) for number in same.line]
            continue
        kept, (positions, invalid_words), problems = encode_cgp_lines(same, setup.rules, setup.lexicon())
        context.problems += problems
        if kept.line:
            details = _detail_columns(document.name, kept) | {"invalid_words": invalid_words}
            groups.append(PositionGroup(setup, context.top(), context.rank(setup), positions, details))
    if context.problems:
        context.locate_problems(dict(zip(lines.line, lines.item, strict=True)).get)
    return groups


def _group_lines(lines: CgpLines) -> list[CgpLines]:
    """Group lines by all that decides their setup: what they declare, and the height of the board."""
    rows: dict[tuple[str, Declared, int], list[int]] = defaultdict(list)
    for row, (board, (_, lexicon, declared, _)) in enumerate(zip(lines.board, lines.operations, strict=True)):
        rows[lexicon, declared, board.count("/")].append(row)
    return [lines.only(same) for same in rows.values()]


def _choose_setup(context: Context, lines: CgpLines) -> Setup:
    """Choose the rules, word list and leaves for CGP lines that all declare the same."""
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


def _detail_columns(source: str, lines: CgpLines) -> dict[str, Any]:
    """Return the columns of `positions` that come straight from the CGP lines."""
    notes = zip(*(each.notes for each in lines.operations), strict=True)
    return dict(zip(PuzzleNotes._fields, notes, strict=True)) | {
        "source": [source] * len(lines.line),
        "item": lines.item,
        "line": lines.line,
        "declared_lexicon": [lines.operations[0].lexicon or None] * len(lines.line),
        "other_racks": lines.other_racks,
        "scores": lines.scores,
        "scoreless_turns": lines.scoreless_turns,
        "operations": [each.text for each in lines.operations],
    }


def encode_cgp_lines(
    lines: CgpLines, rules: Rules, lexicon: Lexicon
) -> tuple[CgpLines, CheckedPositions, list[Problem]]:
    """Encode CGP lines as arrays. Return the valid lines, their arrays, and the problems of all lines."""
    boards, faulty_rows = read_boards(lines.board, rules)
    racks, lengths = read_racks(lines.rack, rules)
    is_valid = (faulty_rows == 0) & (lengths >= 0) & (lengths <= rules.rack_size)
    broken = np.flatnonzero(~is_valid).tolist()
    problems = [_line_error(lines, row, int(faulty_rows[row]), rules) for row in broken]
    for row in np.flatnonzero(is_valid & (lengths == 0)).tolist():
        cause = "the rack of the player to move is unknown"
        problems.append(Problem(lines.line[row], "warning", "no-rack", cause))
    kept, positions = lines.only(np.flatnonzero(is_valid).tolist()), Positions(boards, racks).only(is_valid)
    for row, surplus in surplus_tiles(positions, rules.tiles) if kept.line else ():
        problems.append(Problem(kept.line[row], "warning", "too-many-tiles", surplus))
    if impossible := dict(_impossible_other_racks(kept, positions, rules)):
        for row, cause in impossible.items():
            ignored = f"the other rack {quoted(kept.other_racks[row] or '')} is ignored: {cause}"
            problems.append(Problem(kept.line[row], "warning", "other-rack", ignored))
        kept = kept._replace(
            other_racks=[None if row in impossible else each for row, each in enumerate(kept.other_racks)]
        )
    # CGP comes from games, in which phonies stand, so those get no warning.
    invalid, detached = inspect_boards(positions.boards, lexicon, rules.tiles)
    for word in detached:
        problems.append(Problem(kept.line[word.board], "warning", "detached", _detached_message(word)))
    return kept, CheckedPositions(positions, _join_by_board(invalid, len(kept.line))), problems


def _impossible_other_racks(lines: CgpLines, positions: Positions, rules: Rules) -> Iterator[tuple[int, str]]:
    """Yield each row in which the other players hold what they cannot, with the cause."""
    rows = [row for row, racks in enumerate(lines.other_racks) if racks]
    if not rows:
        return
    held = []
    written = ((lines.other_racks[row] or "").split("/", _MOST_OPPONENTS - 1) for row in rows)
    for of_one_player in zip_longest(*written, fillvalue=""):
        racks, lengths = read_racks(of_one_player, rules)
        held.append(racks)
        for at in np.flatnonzero((lengths < 0) | (lengths > rules.rack_size)).tolist():
            yield rows[at], f"expected at most {rules.rack_size} tiles of the rules '{rules.name}'"
    seen = np.hstack([positions.boards[rows].reshape(len(rows), -1), positions.racks[rows]])
    for at, surplus in surplus_tiles(Positions(seen, np.hstack(held)), rules.tiles, of_rack=True):
        yield rows[at], f"with it, {surplus}"


def _line_error(lines: CgpLines, row: int, faulty_row: int, rules: Rules) -> Problem:
    """Return the error for a line whose board or rack could not be encoded."""
    number, board, rack = lines.line[row], lines.board[row], lines.rack[row]
    if faulty_row:
        return Problem(number, "error", "board", describe_board_error(board, faulty_row, rules))
    try:
        encode_rack(rack, rules, number)
    except InputError as error:
        return error.problem
    return Problem(number, "error", "rack", f"cannot read the rack {quoted(rack)}")


def _detached_message(detached: BoardWord) -> str:
    return f"{detached.word} at {detached.square} is not joined to the rest of the board"


def _join_by_board(words: list[BoardWord], boards: int) -> list[str | None]:
    """Join each board's words with spaces. A board without any gets None."""
    texts: list[str | None] = [None] * boards
    for board, _, _, word in words:
        texts[board] = f"{texts[board]} {word}" if texts[board] else word
    return texts


def ranked_moves(group: PositionGroup, unseen: Records, top_two: int = 0) -> Iterator[TopMoves]:
    """Search a group's positions, and yield their top moves in batches of consecutive positions."""
    rules, lexicon, leaves = group.setup.rules, group.setup.lexicon(), group.setup.leaves()
    for found in find_moves(rules, lexicon, group.positions, group.top, leaves, unseen, group.rank, top_two):
        rows = found.positions
        moves = unpack_moves(found.moves, rows, group.positions, lexicon)
        if not group.setup.leave_file:
            yield TopMoves(found, moves, [None] * len(moves), np.full(len(moves), np.nan))
            continue
        kept, equities = compute_equities(rules, leaves, moves, group.positions.racks[rows], unseen[rows])
        has_equity = found.bests["has_equity"][rows - found.searched.start] != 0
        yield TopMoves(found, moves, to_text(kept, rules.tiles), in_points(equities, has_equity))

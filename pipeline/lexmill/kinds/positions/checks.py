"""From a board file or CGP lines to checked arrays, once the rules are known."""

from typing import NamedTuple

import numpy as np

from lexmill.kinds.positions.board_file import BoardFile
from lexmill.kinds.positions.cgp_boards import explain_board
from lexmill.kinds.positions.cgp_lines import Lines
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.tiles import BLANK, MARK
from lexmill.scrabble.notation import encode_rack, read_boards, read_racks
from lexmill.scrabble.position import BoardWord, Positions, inspect_boards, surplus_tiles
from lexmill.scrabble.rules import Rules
from lexmill.support.errors import InputError, Problem, Warn, quoted


class Checked(NamedTuple):
    positions: Positions
    invalid_words: list[str | None]  # on each board


def board_position(file: BoardFile, rules: Rules, lexicon: Lexicon, warn: Warn) -> Checked:
    board = np.zeros((rules.height, rules.width), np.uint8)
    for y, row in enumerate(file.rows):
        for x, letter in enumerate(row.cells):
            tile = rules.tiles.encode(letter) or b"\0"
            if len(tile) > 1 or tile[0] == BLANK or tile[0] >= MARK:
                expected = f"a letter of the rules '{rules.name}', or - for an empty square"
                raise InputError(row.line, "board", f"row {y + 1} has {quoted(letter)}; expected {expected}")
            board[y, x] = tile[0]
    if strays := [(x, y) for x, y in file.premiums if rules.layout[y][x] == "."]:
        x, y = strays[0]
        cause = f"row {y + 1} marks square {x + 1} as a premium; in the rules '{rules.name}' it is none"
        warn(file.rows[y].line, "premiums", cause)
    rack = encode_rack(file.rack, rules, file.rack_line).ljust(rules.rack_size, b"\0")
    position = Positions(board[None], np.array([list(rack)], np.uint8))
    invalid, detached = inspect_boards(position.boards, lexicon, rules.tiles)
    for _, _, y, word in invalid:
        warn(file.rows[y].line, "word-not-in-list", f"{word} is on the board, but not in the word list")
    for each in detached:
        warn(file.rows[each.y].line, "detached", _lies_apart(each))
    for _, surplus in surplus_tiles(position, rules.tiles):
        warn(file.rows[0].line, "too-many-tiles", surplus)
    return Checked(position, _by_board(invalid, 1))


def cgp_positions(lines: Lines, rules: Rules, lexicon: Lexicon) -> tuple[Lines, Checked, list[Problem]]:
    """The lines that are sound, their arrays, and what is wrong with any line."""
    boards, faulty_rows = read_boards(lines.board, rules)
    racks, lengths = read_racks(lines.rack, rules)
    sound = (faulty_rows == 0) & (lengths >= 0) & (lengths <= rules.rack_size)
    problems = [_fault(lines, row, int(faulty_rows[row]), rules) for row in np.flatnonzero(~sound).tolist()]
    for row in np.flatnonzero(sound & (lengths == 0)).tolist():
        cause = "the rack of the player to move is unknown"
        problems.append(Problem(lines.line[row], "warning", "no-rack", cause))
    kept, positions = lines.only(np.flatnonzero(sound).tolist()), Positions(boards, racks).only(sound)
    for row, surplus in surplus_tiles(positions, rules.tiles) if kept.line else ():
        problems.append(Problem(kept.line[row], "warning", "too-many-tiles", surplus))
    # CGP comes from games, in which phonies stand, so those get no warning.
    invalid, detached = inspect_boards(positions.boards, lexicon, rules.tiles)
    problems += [
        Problem(kept.line[each.board], "warning", "detached", _lies_apart(each)) for each in detached
    ]
    return kept, Checked(positions, _by_board(invalid, len(kept.line))), problems


def _lies_apart(detached: BoardWord) -> str:
    return f"{detached.word} at {detached.square} is not joined to the rest of the board"


def _by_board(words: list[BoardWord], boards: int) -> list[str | None]:
    texts: list[str | None] = [None] * boards
    for board, _, _, word in words:
        texts[board] = f"{texts[board]} {word}" if texts[board] else word
    return texts


def _fault(lines: Lines, row: int, faulty_row: int, rules: Rules) -> Problem:
    number, board, rack = lines.line[row], lines.board[row], lines.rack[row]
    if faulty_row:
        return Problem(number, "error", "board", explain_board(board, faulty_row, rules))
    try:
        encode_rack(rack, rules, number)
    except InputError as error:
        return error.problem
    return Problem(number, "error", "rack", f"cannot read the rack {quoted(rack)}")

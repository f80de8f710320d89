"""Count the words of a log that speak against a word list.

This runs while the log is read, once for each list that it may have used. So it lays the plays on a board
unchecked, in a kernel, and leaves their faults to the replay.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import kernel, step
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import EventLine
from lexmill.lexicon.arrays import NOWHERE, ROOT, Int64s, Lexicon, extend_prefix, is_word
from lexmill.lexicon.tiles import BLANK, NEWLINE, Codes, TileSet
from lexmill.scrabble.notation import DOT

_SIDE = 32  # of the board, whose last row and column stay empty
_SPARE = _SIDE * _SIDE  # the start of one more row, where a word that came off is spelt out
_MOST_WORDS = 1024  # a log has fewer, unless it is no real game


class LoggedPlays(NamedTuple):
    places: Int64s  # a row for each play: x, y, vertical, and whether it came off
    words: Codes  # as written, a line for each
    has_bonus: bool  # for a challenge


class Fit(NamedTuple):
    misfits: int  # the words that stood and that the list lacks, and those that came off and that it has
    words: int  # that were judged


def logged_plays(events: Sequence[EventLine], tiles: TileSet) -> LoggedPlays:
    places: list[int] = []
    words, has_bonus, previous = [], False, None
    for _, _, kind, _, x, y, vertical, subject, _, _ in events:
        if kind == e.PLAY:
            places += (x, y, vertical, 0)
            words.append(subject)
        elif kind == e.WITHDRAWN and previous == e.PLAY:
            places[-1] = 1
        elif kind == e.CHALLENGE_BONUS:
            has_bonus = True
        previous = kind
    text = "\n".join([*words, ""]).upper().replace("(", "").replace(")", "")
    codes = np.frombuffer(tiles.encode(text), np.uint8)
    return LoggedPlays(np.array(places, np.int64).reshape(-1, 4), codes, has_bonus)


def fit_of(lexicon: Lexicon, plays: LoggedPlays) -> Fit:
    """Judge each play's main word, and all words of the last board. A word counts once."""
    board, judged = np.zeros(_SPARE + _SIDE, np.uint8), np.zeros(1 + _MOST_WORDS, np.int64)
    return Fit(_count_misfits(lexicon.tree, plays.places, plays.words, board, judged), int(judged[0]))


@kernel
def _count_misfits(tree: Int64s, places: Int64s, words: Codes, board: Codes, judged: Int64s) -> int:
    """`judged` holds a count, and then a hash of each word so far."""
    misfits = start = 0
    for play in range(len(places)):
        x, y, vertical, came_off = places[play, 0], places[play, 1], places[play, 2], places[play, 3]
        length = 0
        while words[start + length] != NEWLINE:
            length += 1
        if min(x, y) < 0 or max(x, y, (y if vertical else x) + length - 1) >= _SIDE - 1:
            break
        square, stride = y * _SIDE + x, _SIDE if vertical else 1
        laid, laid_stride = (_SPARE, 1) if came_off else (square, stride)
        for n in range(length):
            tile = words[start + n]
            board[laid + n * laid_stride] = board[square + n * stride] if tile == DOT else tile
        misfits += _is_misfit(tree, board, laid, laid_stride, length, came_off, judged)
        start += length + 1
    for line in range(_SIDE):
        misfits += _misfits_along(tree, board, line * _SIDE, 1 + 0, judged)
        misfits += _misfits_along(tree, board, line, _SIDE + 0, judged)
    return misfits


@step
def _misfits_along(tree: Int64s, board: Codes, first: int, stride: int, judged: Int64s) -> int:
    misfits = length = 0
    for square in range(first, first + _SIDE * stride, stride):
        if board[square]:
            length += 1
        else:
            misfits += _is_misfit(tree, board, square - length * stride, stride, length, length * 0, judged)
            length = 0
    return misfits


@step
def _is_misfit(
    tree: Int64s, board: Codes, first: int, stride: int, length: int, came_off: int, judged: Int64s
) -> bool:
    """Say whether a word on the board speaks against the list, unless it has been judged before."""
    if length < 2 or judged[0] == _MOST_WORDS:
        return False
    prefix, key = ROOT + 0, came_off
    for square in range(first, first + length * stride, stride):
        letter = board[square] + 0
        prefix = extend_prefix(tree, prefix, letter) if 0 < letter < BLANK else NOWHERE
        key = 257 * key + letter + 1
    for earlier in range(judged[0]):
        if judged[1 + earlier] == key:
            return False
    judged[0] += 1
    judged[judged[0]] = key
    return is_word(tree, prefix) == (came_off != 0)

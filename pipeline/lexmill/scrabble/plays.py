"""Reading a play as people write it into a move, and listing the words that it forms."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from lexmill.jit.kernels import step
from lexmill.jit.records import Array
from lexmill.lexicon.arrays import ROOT, Int64s
from lexmill.lexicon.lookup import extend_prefix, is_word
from lexmill.lexicon.spelling import Codes, to_matrix
from lexmill.lexicon.tiles import BLANK, LETTER, MARK, TileSet, mark
from lexmill.scrabble.game import GameState, is_connected, tile_at, tiles_beside
from lexmill.scrabble.move import PLAY, MoveRecord, square_of
from lexmill.scrabble.notation import SPACE, append_code
from lexmill.scrabble.rule_tables import SQUARES
from lexmill.support import limits

# Flaws that make a play impossible, as bits.
OFF_BOARD, NO_SUCH_TILE, NOTHING_THERE, SQUARE_TAKEN, NOTHING_NEW = (1 << bit for bit in range(5))
# And those that only make it illegal.
DETACHED, BAD_OPENING, TOO_MANY_TILES, NOT_ON_RACK = (1 << bit for bit in range(5, 9))

_DOT, _OPEN, _CLOSE = map(mark, ".()")
_WRITTEN_CODES = 3 * limits.BOARD_SIDE + 2  # room for brackets round every tile


def written_codes(words: Sequence[str], tiles: TileSet, apart: Sequence[bool] = ()) -> Codes:
    """Encode written words as rows for `read_play`. `apart` is as for `TileSet.encode`, word by word."""
    text = "\n".join([*words, ""])
    if "[" in text or any(apart):  # brackets in one word must not change how another is read
        each = zip_longest(words, apart, fillvalue=False)
        codes = b"".join(tiles.encode(f"{word}\n", apart=bool(is_apart)) for word, is_apart in each)
    else:
        codes = tiles.encode(text)
    longest = min(max(map(len, words), default=0) + 1, _WRITTEN_CODES)
    return to_matrix(codes, longest)[0]


@step
def placing_flaw(game: GameState, move: MoveRecord) -> int:
    """Return DETACHED or BAD_OPENING for a play that is not connected, and otherwise 0."""
    return 0 if is_connected(game, move) else DETACHED if game.on_board else BAD_OPENING


@step
def take_from_rack(rack: Codes, move: MoveRecord, spare: Array[int]) -> int:
    """Count each tile's leftover copies in `spare`, and return a bit for each offset that the rack lacks."""
    for tile in range(len(spare)):
        spare[tile] = 0
    for place in range(len(rack)):
        spare[rack[place]] += 1
    lacking = 0
    for offset in range(move.length):
        tile, is_new = min(move.tiles[offset] + 0, BLANK), move.new >> offset & 1
        spare[tile] -= is_new
        lacking |= (is_new & (spare[tile] < 0)) << offset
    return lacking


def new_word_buffers(written: Codes) -> tuple[Codes, Int64s]:
    """Allocate the `texts` and `ends` of `list_words`: a word for each tile of each play, and one more."""
    room = (np.count_nonzero(written) + len(written)) * SQUARES
    return np.empty((2, room), np.uint8), np.zeros(2, np.int64)


@step
def read_play(game: GameState, move: MoveRecord, written: Codes) -> int:
    """Fill in a move that has only its square and direction from a written word. Return its flaw, or 0.

    The board says which tiles are new, so `H.RE`, `H(I)RE` and `HIRE` are the same play.
    """
    move.kind, in_brackets = PLAY, False
    for index in range(len(written)):
        tile = written[index] + 0
        if not tile:
            return _extend_to_whole_word(game, move) if move.tiles_used else NOTHING_NEW
        if tile == _OPEN or tile == _CLOSE:  # noqa: SIM109
            in_brackets = tile == _OPEN
            continue
        if tile != _DOT and (tile >= MARK or tile == BLANK):
            return NO_SUCH_TILE
        x, y = square_of(move, move.length)
        if x >= game.rules.width or y >= game.rules.height:
            break
        there = tile_at(game, x, y)
        if there and tile != _DOT and (there ^ tile) & LETTER:
            return SQUARE_TAKEN
        if not there and (tile == _DOT or in_brackets):
            return NOTHING_THERE
        move.tiles[move.length] = there or tile
        move.new, move.tiles_used = move.new | (there == 0) << move.length, move.tiles_used + (there == 0)
        move.length += 1
    return OFF_BOARD


@step
def _extend_to_whole_word(game: GameState, move: MoveRecord) -> int:
    """Add to a play the board's tiles that touch either end, since a log may write `8J S` for CATS."""
    is_alone = move.length == 1 and tiles_beside(game, move.x, move.y, move.vertical) == (0, 0)
    if is_alone and tiles_beside(game, move.x, move.y, 1 - move.vertical) != (0, 0):
        move.vertical = 1 - move.vertical  # one tile, written in the direction in which it makes no word
    x, y = square_of(move, move.length - 1)
    before, _ = tiles_beside(game, move.x, move.y, move.vertical)
    _, after = tiles_beside(game, x, y, move.vertical)
    move.x, move.y = square_of(move, -before)
    move.new, move.length = move.new << before, before + move.length + after
    for offset in range(move.length - 1, -1, -1):
        x, y = square_of(move, offset)
        move.tiles[offset] = tile_at(game, x, y) or move.tiles[offset - before] + 0
    return 0


@step
def list_words(game: GameState, move: MoveRecord, tree: Int64s, texts: Codes, ends: Int64s) -> None:
    """Append the main word and cross words of a play just made to `texts[0]`, and phonies to `texts[1]`."""
    _list_word(game, move.x, move.y, move.vertical, tree, texts, ends)
    for offset in range(move.length):
        if move.new >> offset & 1:
            x, y = square_of(move, offset)
            _list_word(game, x, y, 1 - move.vertical, tree, texts, ends)


@step
def _list_word(
    game: GameState, x: int, y: int, vertical: int, tree: Int64s, texts: Codes, ends: Int64s
) -> None:
    """Add the word through a square to the first text, and to the second too if the list lacks it."""
    before, after = tiles_beside(game, x, y, vertical)
    for text in range(len(texts) if before or after else 0):
        prefix = ROOT
        for n in range(-before, after + 1):
            letter = tile_at(game, x + n * (1 - vertical), y + n * vertical) & LETTER
            prefix, ends[text] = (
                extend_prefix(tree, prefix, letter),
                append_code(texts[text], ends[text], letter),
            )
        ends[text] = append_code(texts[text], ends[text], SPACE)
        if is_word(tree, prefix):
            return

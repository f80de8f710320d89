"""Plays as people write them: reading one into a move, listing its words, and judging if it is legal."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.lexicon.arrays import ROOT, Int64s, Lexicon, extend_prefix, is_word
from lexmill.lexicon.tiles import BLANK, LETTER, MARK, NEWLINE, Codes, TileSet, split_text, to_matrix, to_text
from lexmill.scrabble.game import GameState, is_connected, lay, score_of, tile_at, tiles_beside
from lexmill.scrabble.move import PLAY, MoveRecord, square_of
from lexmill.scrabble.notation import (
    CLOSE,
    DOT,
    OPEN,
    SPACE,
    Square,
    append_code,
    write_moves,
    write_new_tiles,
)
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import SQUARES, rule_tables
from lexmill.scrabble.rules import Rules
from lexmill.support import limits

# Flaws that make a play impossible, as bits.
OFF_BOARD, NO_SUCH_TILE, NOTHING_THERE, SQUARE_TAKEN, NOTHING_NEW = (1 << bit for bit in range(5))
# And those that only make it illegal.
DETACHED, BAD_OPENING, TOO_MANY_TILES, NOT_ON_RACK = (1 << bit for bit in range(5, 9))

_WRITTEN_CODES = 3 * limits.BOARD_SIDE + 2  # room for brackets round every tile

_REASONS = {
    OFF_BOARD: "it runs off the board",
    NO_SUCH_TILE: "it has a character that is no tile",
    NOTHING_THERE: "it is played through a square that is empty",
    SQUARE_TAKEN: "it needs a square that holds another letter",
    NOTHING_NEW: "it adds no tile to the board",
    DETACHED: "not connected: it touches no tile on the board",
    BAD_OPENING: "not connected: an opening play covers the centre, with two tiles or more",
}
_FIRST_LETTER = re.compile(r"\W*\w")


class Proposal(NamedTuple):
    position: int
    x: int
    y: int
    vertical: bool
    word: str  # blanks go where they score best, unless its case marks them


class Judgement(NamedTuple):
    move: str | None  # as we write it, if the tiles can be laid, even if they form a word that the list lacks
    score: int
    reason: str | None  # why it is not legal
    tiles: str = ""  # those from the rack
    square: Square | None = None  # of the first of them; a single tile is never vertical


class _ProposalState(Record):
    position: int
    marks_blanks: int
    move: MoveRecord
    flaw: int
    lacking: Array[int] = field("u1", SQUARES)  # the tiles that are not on the rack; then zeros


class _JudgeState(Record):
    game: GameState
    spare: Array[int] = field("i8", BLANK + 1)  # counts of the rack's tiles


def judge(
    rules: Rules, lexicon: Lexicon, positions: Positions, proposals: Sequence[Proposal]
) -> list[Judgement]:
    """Say whether each proposed play is legal, and score it. It is quickest with them grouped by position."""
    proposed, tiles = np.zeros(len(proposals), _ProposalState.dtype), rules.tiles
    moves, (rows, xs, ys, verticals, words) = proposed["move"], zip(*proposals, strict=True)
    marked = list(map(_marks_blanks, words))
    proposed["position"], proposed["marks_blanks"] = rows, marked
    moves["x"], moves["y"], moves["vertical"] = xs, ys, verticals
    spelt = [tiles.fold(word if mixed else word.upper()) for word, mixed in zip(words, marked, strict=True)]
    written, state = written_codes(spelt, tiles), _JudgeState.zeroed()
    state.game.rules = rule_tables(rules)
    texts, ends = new_word_buffers(written)
    _judge(state, lexicon.tree, *positions, written, proposed, texts, ends)
    phonies = split_text(texts[1, : ends[1]], tiles, brackets=False)
    racks, lacking = to_text(positions.racks, tiles), to_text(proposed["lacking"], tiles)
    reasons = map(_reason, proposed["flaw"].tolist(), lacking, map(racks.__getitem__, rows), phonies)
    legal = moves.copy()
    legal["kind"] *= proposed["flaw"] == 0  # the others may lie off the board
    legal["x"], legal["y"] = legal["x"] * legal["kind"], legal["y"] * legal["kind"]
    written_moves = (move or None for move in write_moves(legal, tiles))
    scores, new_tiles = moves["score"].tolist(), write_new_tiles(legal, tiles)
    return list(map(Judgement, written_moves, scores, reasons, new_tiles, _first_new_squares(legal)))


def _marks_blanks(word: str) -> bool:
    """Say whether a word's mixed case marks blanks. A capital first letter does not, as phones add one."""
    if word == word.upper():
        return False
    rest = _FIRST_LETTER.sub("", word, count=1)
    return rest != rest.lower()


def _first_new_squares(moves: Records) -> Iterator[Square]:
    """Yield the square and direction of each play's first new tile. A single tile is never vertical."""
    new, vertical = moves["new"], moves["vertical"]
    offsets = np.bitwise_count((new & -new) - 1)
    xs, ys = moves["x"] + offsets * (1 - vertical), moves["y"] + offsets * vertical
    return zip(xs.tolist(), ys.tolist(), ((vertical > 0) & (moves["tiles_used"] > 1)).tolist(), strict=True)


def _reason(flaw: int, lacking: str, rack: str, phonies: str) -> str | None:
    """Return why a play is illegal, or None if it is legal."""
    if flaw == NOT_ON_RACK:
        return f"not on the rack {rack}: {lacking}" + (" (lower case is a blank)" if "?" in lacking else "")
    return _REASONS.get(flaw) or (f"not in the word list: {', '.join(phonies.split())}" if phonies else None)


@kernel
def _judge(
    state: _JudgeState,
    tree: Int64s,
    boards: Codes,
    racks: Codes,
    written: Codes,
    proposed: Records,
    texts: Codes,
    ends: Int64s,
) -> None:
    """Fill in the move, score and flaw of each proposal, and write a line of its phonies to `texts[1]`."""
    game, position = state.game, -1
    for index in range(len(proposed)):
        proposal: _ProposalState = proposed[index]
        move = proposal.move
        if proposal.position != position:
            position = proposal.position
            _set_board(game, boards[position])
        if move.vertical and game.rules.is_symmetric and not game.on_board:  # the search lists these across
            move.x, move.y, move.vertical = move.y, move.x, 0
        proposal.flaw = read_play(game, move, written[index])
        if not proposal.flaw and not _take_tiles(state, proposal, racks[position]):
            proposal.flaw = NOT_ON_RACK
        proposal.flaw = proposal.flaw or placing_flaw(game, move)
        if not proposal.flaw:
            move.score = score_of(game, move)
            lay(game, move, 1)
            list_words(game, move, tree, texts, ends)
            lay(game, move, -1)
        ends[1] = append_code(texts[1], ends[1], NEWLINE)


@step
def _set_board(game: GameState, board: Codes) -> None:
    game.on_board = 0
    for y in range(board.shape[0]):
        for x in range(board.shape[1]):
            game.board[y + 1, x + 1] = board[y, x]
            game.on_board += board[y, x] != 0


@step
def _take_tiles(state: _JudgeState, proposal: _ProposalState, rack: Codes) -> bool:
    """Say whether the rack has the play's tiles. Unless blanks are marked, they fill in for any it lacks."""
    move, spare, lacking = proposal.move, state.spare, 0
    offsets = take_from_rack(rack, move, spare)
    for offset in range(move.length):
        if offsets >> offset & 1:
            proposal.lacking[lacking], lacking = min(move.tiles[offset] + 0, BLANK), lacking + 1
    if lacking and (proposal.marks_blanks or lacking > spare[BLANK]):
        return False
    for place in range(lacking):
        _place_blank(state.game, move, proposal.lacking[place] + 0)
    return True


@step
def _place_blank(game: GameState, move: MoveRecord, letter: int) -> None:
    """Turn the copy of a letter that scores least into a blank. Tiles score apart, so greedy is best."""
    best, best_score = 0, -1
    for offset in range(move.length):
        if move.new >> offset & 1 and move.tiles[offset] == letter:
            move.tiles[offset] = BLANK + letter
            if score_of(game, move) > best_score:
                best, best_score = offset, score_of(game, move)
            move.tiles[offset] = letter
    move.tiles[best] = BLANK + letter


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
        if tile == OPEN or tile == CLOSE:  # noqa: SIM109
            in_brackets = tile == OPEN
            continue
        if tile != DOT and (tile >= MARK or tile == BLANK):
            return NO_SUCH_TILE
        x, y = square_of(move, move.length)
        if x >= game.rules.width or y >= game.rules.height:
            break
        there = tile_at(game, x, y)
        if there and tile != DOT and (there ^ tile) & LETTER:
            return SQUARE_TAKEN
        if not there and (tile == DOT or in_brackets):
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
            prefix = extend_prefix(tree, prefix, letter)
            ends[text] = append_code(texts[text], ends[text], letter)
        ends[text] = append_code(texts[text], ends[text], SPACE)
        if is_word(tree, prefix):
            return

"""Judging plays that people propose, many in one call: whether each is legal, and what it scores."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexmill.jit.kernels import kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.spelling import NEWLINE, Codes, split_text, to_text
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble import plays
from lexmill.scrabble.game import GameState, lay, score_of
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.notation import Square, append_code, write_moves, write_new_tiles
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import SQUARES, rule_tables
from lexmill.scrabble.rules import Rules

_REASONS = {
    plays.OFF_BOARD: "it runs off the board",
    plays.NO_SUCH_TILE: "it has a character that is no tile",
    plays.NOTHING_THERE: "it is played through a square that is empty",
    plays.SQUARE_TAKEN: "it needs a square that holds another letter",
    plays.NOTHING_NEW: "it adds no tile to the board",
    plays.DETACHED: "not connected: it touches no tile on the board",
    plays.BAD_OPENING: "not connected: an opening play covers the centre, with two tiles or more",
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
    spelt = [
        tiles.fold(word if is_marked else word.upper()) for word, is_marked in zip(words, marked, strict=True)
    ]
    written, state = plays.written_codes(spelt, tiles), _JudgeState.zeroed()
    state.game.rules = rule_tables(rules)
    texts, ends = plays.new_word_buffers(written)
    _judge(state, lexicon.tree, *positions, written, proposed, texts, ends)
    phonies = split_text(texts[1, : ends[1]], tiles, brackets=False)
    racks = to_text(positions.racks, tiles)
    reasons = map(
        _reason,
        proposed["flaw"].tolist(),
        to_text(proposed["lacking"], tiles),
        map(racks.__getitem__, rows),
        phonies,
    )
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
    if flaw == plays.NOT_ON_RACK:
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
        proposal.flaw = plays.read_play(game, move, written[index])
        if not proposal.flaw and not _take_tiles(state, proposal, racks[position]):
            proposal.flaw = plays.NOT_ON_RACK
        proposal.flaw = proposal.flaw or plays.placing_flaw(game, move)
        if not proposal.flaw:
            move.score = score_of(game, move)
            lay(game, move, 1)
            plays.list_words(game, move, tree, texts, ends)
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
    offsets = plays.take_from_rack(rack, move, spare)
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

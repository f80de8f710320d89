"""A turn as a dilemma: what the player could see, the best moves by equity, and the move that was made."""

from collections import Counter

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.reviews.subjects import Turn
from lexmill.scrabble.analysis.candidates import CandidateSet, Situation
from lexmill.scrabble.equity import POINT, compute_equities, unseen_tiles
from lexmill.scrabble.move import EXCHANGE, PLAY, MoveRecord, board_after, play_on, rack_after
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.notation import read_boards, read_racks
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup


def situation_of(turn: Turn, rules: Rules) -> Situation | None:
    """None if the bag is empty, and the tiles seen do not tell what the opponent holds."""
    board, rack = read_boards([turn.board], rules)[0][0], _rack(turn.rack, rules)
    seen = np.minimum(board[board != 0], BLANK).tobytes() + rack
    unseen = bytes(sorted((Counter(rules.tiles.all_tiles()) - Counter(seen)).elements()))
    left = rules.tiles.size - len(seen)
    if left <= rules.rack_size and not 0 < len(unseen) == left:
        unseen = _rack(turn.other_racks or "", rules)
    return Situation(board, rack, unseen, turn.lead) if unseen else None


def dilemma_of(turn: Turn, situation: Situation, setup: Setup, count: int) -> CandidateSet:
    legal = legal_moves(situation, setup)
    moves, played, is_phony = legal[:count].copy(), None, False
    if turn.kind and not turn.lost_challenge:
        move, place = _move_made(turn, situation, legal, setup.rules)
        played, is_phony = (
            len(moves) if place is None else min(place, len(moves)),
            place is None and move.kind == PLAY,
        )
        moves = np.concatenate([moves[:played], np.array([move], MoveRecord.dtype), moves[played + 1 :]])
    gains = (
        equities_of(moves, situation, setup) - POINT * moves["score"]
        if setup.leave_file
        else np.zeros(0, np.int64)
    )
    return CandidateSet(situation, moves, gains, played, is_phony)


def equities_of(moves: Records, situation: Situation, setup: Setup) -> Int64s:
    positions, rows = _as_positions(situation, setup.rules), np.zeros(len(moves), np.int64)
    unseen = unseen_tiles(setup.rules, positions)
    return compute_equities(setup.rules, setup.leaves(), moves, positions.racks[rows], unseen[rows]).equities


def legal_moves(situation: Situation, setup: Setup) -> Records:
    """The best first. The last is a pass."""
    positions, lexicon = _as_positions(situation, setup.rules), setup.lexicon()
    unseen = unseen_tiles(setup.rules, positions)
    found = next(find_moves(setup.rules, lexicon, positions, None, setup.leaves(), unseen, "equity"))
    moves = unpack_moves(found.moves, found.positions, positions, lexicon)
    return np.concatenate([moves, np.zeros(1, MoveRecord.dtype)])


def _move_made(
    turn: Turn, situation: Situation, legal: Records, rules: Rules
) -> tuple[MoveRecord, int | None]:
    """With its place among the legal moves. A withdrawn play and a forbidden exchange come to a pass."""
    board, moves = situation.board, legal.view(np.recarray)
    if turn.kind == "play" and not turn.withdrawn:
        tiles = rules.tiles.encode(turn.tiles, apart=True)
        move = play_on(board, turn.x, turn.y, turn.vertical, tiles, turn.computed_score)
        alike = np.flatnonzero((legal["score"] == move.score) & (legal["tiles_used"] == move.tiles_used))
        return move, next((n for n in alike.tolist() if _is_same_play(board, moves[n], move)), None)
    places = np.flatnonzero((legal["kind"] == EXCHANGE) & (turn.kind == "exchange")).tolist()
    if turn.leave is None:  # the log gives only a count, so the player has the benefit of the doubt
        places = [n for n in places if turn.tiles_used in (None, moves[n].tiles_used)]
    else:
        leave = _rack(turn.leave, rules)
        places = [n for n in places if rack_after(situation.rack, moves[n]) == leave]
    place = places[0] if places else len(legal) - 1
    return moves[place], place


def _is_same_play(board: Codes, listed: MoveRecord, made: MoveRecord) -> bool:
    """An opening play may be listed across only."""
    one, other = board_after(board, listed), board_after(board, made)
    return np.array_equal(one, other) or (not board.any() and np.array_equal(one, other.T))


def _rack(written: str, rules: Rules) -> bytes:
    """Sorted."""
    return bytes(sorted(read_racks([written], rules)[0][0])).lstrip(b"\0")


def _as_positions(situation: Situation, rules: Rules) -> Positions:
    rack = list(situation.rack.ljust(rules.rack_size, b"\0"))
    return Positions(situation.board[None], np.array([rack], np.uint8))

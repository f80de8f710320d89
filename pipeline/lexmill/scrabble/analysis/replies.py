"""The opponent's reply to a move that leaves tiles in the bag. They never see the player's rack."""

from collections import Counter

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.analysis.deals import random_deals, seed_for
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.equity import POINT, unseen_tiles
from lexmill.scrabble.move import PASS, PLAY, MoveRecord, board_after, rack_after
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup

_CANDIDATES, _DEALS = 10, 8
_CLOSE, _CLOSE_WEIGHT = 25, 8  # a point counts for more while the final spread is so near to 0


def blind_replies(
    setup: Setup, playouts: Playouts, situation: Situation, made: MoveRecord, deals: Codes
) -> tuple[Records, int]:
    """Choose the reply on each deal by a short simulation. Also return how many playouts that took."""
    rules, lexicon, board = setup.rules, setup.lexicon(), board_after(situation.board, made)
    racks, rack_of_deal = np.unique(np.sort(deals[:, : rules.rack_size]), axis=0, return_inverse=True)
    positions = Positions(np.repeat(board[None], len(racks), axis=0), racks)
    replies, count, unseen = np.zeros(len(racks), MoveRecord.dtype), 0, unseen_tiles(rules, positions)
    unseen["bag"] = len(situation.unseen) - rules.rack_size - made.tiles_used * (made.kind == PLAY)
    for found in find_moves(rules, lexicon, positions, _CANDIDATES, setup.leaves(), unseen, "equity"):
        listed = unpack_moves(found.moves, found.positions, positions, lexicon)
        for row in np.unique(found.positions):
            theirs = _their_view(situation, made, board, racks[row].tobytes())
            moves = listed[found.positions == row]
            if theirs.pass_ends_game(rules):
                moves = np.concatenate([moves, np.zeros(1, MoveRecord.dtype)])
            imagined = random_deals(theirs.unseen, seed_for(theirs, 0), range(_DEALS))
            spreads = playouts.play_deals(theirs, moves, imagined).spreads // POINT
            worths = spreads + _CLOSE_WEIGHT * np.clip(spreads, -_CLOSE, _CLOSE)
            replies[row], count = moves[np.argmax(worths.sum(axis=1))], count + spreads.size
    return replies[rack_of_deal], count


def _their_view(situation: Situation, made: MoveRecord, board: Codes, rack: bytes) -> Situation:
    """Return what the opponent knows after a move, if they hold this rack."""
    is_play = made.kind == PLAY
    off_board = Counter((rack_after(situation.rack, made) if is_play else situation.rack) + situation.unseen)
    unseen = bytes(sorted((off_board - Counter(rack)).elements()))
    runs = (0, 0) if is_play else (situation.scoreless + 1, (situation.passes + 1) * int(made.kind == PASS))
    return Situation(board, rack, unseen, -situation.lead - int(made.score), *runs)

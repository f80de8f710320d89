"""Getting the kernels compiled once, before any batch is timed."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache

import numpy as np

from pipeline.cache import building
from pipeline.jit.kernels import code_folder
from pipeline.kinds.gcg.events import Event
from pipeline.kinds.gcg.replay import replay
from pipeline.lexicon.arrays import Lexicon, build_lexicon
from pipeline.scrabble.endgame.solver import compile_solver
from pipeline.scrabble.equity import NO_LEAVES, appraise, unseen_tiles
from pipeline.scrabble.inspection import inspect_boards
from pipeline.scrabble.move import Move
from pipeline.scrabble.movegen.packing import NO_MOVE, unpack_moves
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.notation import read_boards, write_boards
from pipeline.scrabble.plays import written_codes
from pipeline.scrabble.position import Positions, surplus_tiles
from pipeline.scrabble.rules import Rules, shipped_rules
from pipeline.scrabble.weighing.dilemma import Dilemma, Situation
from pipeline.scrabble.weighing.playouts import Playouts

_DONE = "compiled"


def are_compiled() -> bool:
    return (code_folder() / _DONE).exists()


def load_kernels() -> None:
    """Call each kernel that a run needs once, which loads it from the cache or else compiles it."""
    for call in (_search, _others):
        _alone(call)
    if not are_compiled():
        (code_folder() / _DONE).touch()


def share_compiling(with_solver: bool) -> None:
    """The first worker is busy with the move search, which takes as long as all of these."""
    _alone(_others)
    if with_solver:
        load_solver()
    load_kernels()


def load_solver() -> None:
    """This and the next are for reviews alone."""
    with building(code_folder() / "solver"):
        compile_solver(*_toy_game())


def load_playouts() -> None:
    situation = Situation(np.zeros((3, 3), np.uint8), b"\1", b"\1", 0)
    dilemma = Dilemma(situation, np.zeros(1, Move.dtype), np.zeros(1, np.int64), None, False)
    with building(code_folder() / "playouts"):
        playouts = Playouts(*_toy_game(), NO_LEAVES, np.zeros((1, 1), np.int32))
        playouts.play(dilemma, np.zeros(1, np.int64), 0, range(0), 1)


def _alone(call: Callable[[Rules, Lexicon], None]) -> None:
    with nullcontext() if are_compiled() else building(code_folder() / call.__name__):
        call(*_toy_game())


@cache
def _toy_game() -> tuple[Rules, Lexicon]:
    tree = np.array([[2, 1], [2, 2], [1, 3]])
    lexicon = build_lexicon(np.array([[1, 1, 0]], np.uint8), np.ones(1, np.int32), tree)
    return shipped_rules("plain").for_board(3, 3), lexicon


def _search(rules: Rules, lexicon: Lexicon) -> None:
    next(find_moves(rules, lexicon, Positions(np.zeros((1, 3, 3), np.uint8), np.zeros((1, 7), np.uint8)), 1))


def _others(rules: Rules, lexicon: Lexicon) -> None:
    boards, _ = read_boards(["3/3/3"], rules)
    write_boards(boards, rules.tiles)
    positions = Positions(boards, np.zeros((1, 7), np.uint8))
    inspect_boards(boards, lexicon, rules.tiles)
    list(surplus_tiles(positions, rules.tiles))
    moves = unpack_moves(np.array([NO_MOVE]), np.zeros(1, np.int64), positions, lexicon)
    appraise(rules, np.zeros(1, np.int32), moves, positions.racks, unseen_tiles(rules, positions))
    replay(rules, lexicon, np.zeros(1, Event.dtype), ["AA"], written_codes(["AA"], rules.tiles))

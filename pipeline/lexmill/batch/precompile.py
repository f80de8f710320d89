"""Compile the large kernels ahead of their use, so that a first run compiles them side by side."""

import numpy as np

from lexmill.lexicon.arrays import Lexicon, build_lexicon
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules, shipped_rules


def precompile_search() -> None:
    """Compile the move search."""
    next(find_moves(*_toy_game(), Positions(np.zeros((1, 3, 3), np.uint8), np.zeros((1, 7), np.uint8)), 1))


def precompile_analysis() -> None:
    """Compile the kernels of a review."""
    from lexmill.scrabble.analysis.draw_solver import compile_draw_solver
    from lexmill.scrabble.analysis.playouts import compile_playouts  # most runs review nothing

    compile_draw_solver(*_toy_game())
    compile_playouts(*_toy_game())


def _toy_game() -> tuple[Rules, Lexicon]:
    """Return rules and a one-word lexicon, which have the types of real ones."""
    tree = np.array([[2, 1], [2, 2], [1, 3]])
    lexicon = build_lexicon(np.array([[1, 1, 0]], np.uint8), np.ones(1, np.int32), tree)
    return shipped_rules("plain").for_board(3, 3), lexicon

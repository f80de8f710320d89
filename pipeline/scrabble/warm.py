"""Getting the kernels compiled once, by one process, before any batch is timed."""

import functools

import numpy as np

from pipeline.cache import building
from pipeline.jit.kernels import code_folder
from pipeline.lexicon.arrays import build_lexicon
from pipeline.scrabble.grade import best_moves_and_bingos
from pipeline.scrabble.notation import read_boards, read_racks, write_boards
from pipeline.scrabble.positions import Positions
from pipeline.scrabble.replay.games import replay
from pipeline.scrabble.replay.records import EVENT
from pipeline.scrabble.rules import shipped_rules

_DONE = "compiled"


def are_compiled() -> bool:
    return (code_folder() / _DONE).exists()


@functools.cache
def load_kernels() -> None:
    """Call each kernel once, which loads it from the cache or else compiles it."""
    folder = code_folder()
    if are_compiled():
        _call_each()
        return
    with building(folder):
        _call_each()
        (folder / _DONE).touch()


def _call_each() -> None:
    rules = shipped_rules("plain").for_board(3, 3)
    tree = np.array([[2, 1], [2, 2], [1, 3]])
    lexicon = build_lexicon(np.array([[1, 1, 0]], np.uint8), np.ones(1, np.int32), tree)
    boards, _ = read_boards(["3/3/3"], rules)
    write_boards(boards, rules.tiles)
    best_moves_and_bingos(rules, lexicon, Positions(boards, read_racks(["AA"], rules)[0]))
    replay(rules, lexicon, np.zeros(1, EVENT), ["AA"], ["AA"])

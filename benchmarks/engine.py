"""The move search alone: by what it seeks, and by the blanks on the rack."""

import time
from collections.abc import Callable

import numpy as np

from benchmarks.measure import show_rounds
from benchmarks.selfplay import RULES
from lexmill.kinds.positions.cgp import read_positions
from lexmill.kinds.positions.groups import encode_cgp_lines
from lexmill.lexicon.tiles import BLANK
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.best_moves import search_best
from lexmill.scrabble.equity import NO_LEAVES, Leaves, unseen_tiles
from lexmill.scrabble.leaves.leave_files import SHIPPED, open_leaves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup
from lexmill.support.text import Document

ROUNDS = 5
LISTED = 500  # positions whose moves are all listed


def main(lines: list[str]) -> None:
    setup = Setup(RULES, open_wordlist(), open_leaves(SHIPPED))
    lexicon, cgp = setup.lexicon(), read_positions(Document("", "\n".join(lines)))[0]
    positions = encode_cgp_lines(cgp, RULES, lexicon)[1].positions
    blanks = (positions.racks == BLANK).sum(axis=1)
    samples = {"all racks": positions} | {f"{n} blanks": positions.only(blanks == n) for n in range(3)}
    samples |= {f"{n} blanks": _with_blanks(positions, n) for n in (3, 4)}

    def best(leaves: Leaves) -> Callable[[Positions], object]:
        return lambda some: search_best(RULES, lexicon, some, leaves, unseen_tiles(RULES, some))

    def one_round(sample: Positions) -> dict[str, float]:
        return {
            "best score, µs": _per_position(best(NO_LEAVES), sample),
            "with the best equity, µs": _per_position(best(setup.leaves()), sample),
            "all moves, µs": _per_position(
                lambda some: sum(1 for _ in find_moves(RULES, lexicon, some, None)),
                sample.only(slice(LISTED)),
            ),
        }

    one_round(positions.only(slice(1)))  # loads the kernels
    for name, sample in samples.items():
        print(f"{name}: {len(sample.boards):,} positions")
        show_rounds([one_round(sample) for _ in range(ROUNDS)])


def _with_blanks(positions: Positions, blanks: int) -> Positions:
    """The standard set has only two, so these racks are made up."""
    full_racks = np.flatnonzero(positions.racks.all(axis=1) & (positions.racks != BLANK).all(axis=1))
    boards, racks = positions.only(np.random.default_rng(1).choice(full_racks, 20))
    racks[:, :blanks] = BLANK
    return Positions(boards, racks)


def _per_position(search: Callable[[Positions], object], positions: Positions) -> float:
    start = time.perf_counter()
    search(positions)
    return 1e6 * (time.perf_counter() - start) / max(1, len(positions.boards))

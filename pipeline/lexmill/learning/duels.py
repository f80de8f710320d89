"""Two tables against each other. Each deal is played from both seats, so luck partly cancels."""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from lexmill.learning.rounds import Progress, rounds_of
from lexmill.learning.self_play import Tally, play_games
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.spelling import to_text
from lexmill.scrabble.equity import LACKING
from lexmill.scrabble.leaves.numbering import number_leaves, possible_leaves
from lexmill.scrabble.setup import Setup
from lexmill.support.errors import LexmillError

_STANDARD_ERRORS = 1.96  # for a margin that holds 19 times in 20


class Duel(NamedTuple):
    """As the first table sees it. A draw is half a win."""

    games: int
    win_rate: float
    win_margin: float
    spread: float
    spread_margin: float


def duel(first: Setup, second: Setup, games: int, seed: int, executor: Executor, progress: Progress) -> Duel:
    """The setups differ in their leaves. One that has none plays for score alone."""
    first.lexicon()  # an unusable list is refused here, and not by every worker
    for setup in (first, second):
        _check_complete(setup)
    deals, parts = (games + 1) // 2, []
    rounds = rounds_of(range(deals))
    for played, part in zip(
        rounds, executor.map(partial(_play_round, first, second, seed), rounds), strict=True
    ):
        parts.append(part)
        progress(2 * played.stop, 2 * deals)
    spreads = np.hstack(parts)
    return Duel(spreads.size, *_mean_and_margin((np.sign(spreads) + 1) / 2), *_mean_and_margin(spreads))


def _play_round(first: Setup, second: Setup, seed: int, deals: range) -> Int64s:
    """The first table's spreads, by seat and deal."""
    tables = first.leaves(), second.leaves()
    starting, replying = (
        play_games(first.rules, first.lexicon(), seats, seed, deals, Tally.empty(0))
        for seats in (tables, (tables[1], tables[0]))
    )
    return np.array([starting, -replying])


def _mean_and_margin(results: np.typing.NDArray[np.number]) -> tuple[float, float]:
    """The two games of a deal are not independent, so the margin is worked out from deals."""
    deals = results.mean(axis=0)
    return float(deals.mean()), float(_STANDARD_ERRORS * deals.std(ddof=1) / np.sqrt(len(deals)))


def _check_complete(setup: Setup) -> None:
    if setup.leave_file:
        table, leaves = setup.leaves(), possible_leaves(setup.rules)
        lacking = leaves[table[number_leaves(leaves, setup.rules.tiles)] == LACKING]
        for leave in to_text(lacking[:1], setup.rules.tiles):
            raise LexmillError(f"the leaves '{setup.leaves_name}' lack {leave}; a duel needs every leave")

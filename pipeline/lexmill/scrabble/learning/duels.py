"""Playing two tables of leaves against each other, from both seats of each deal so that luck cancels."""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import to_text
from lexmill.scrabble.equity import LACKING
from lexmill.scrabble.learning.self_play import Counts, Progress, play_games, split_into_rounds
from lexmill.scrabble.leaves.numbering import number_leaves, possible_leaves
from lexmill.scrabble.setup import Setup
from lexmill.support.errors import LexmillError

_STANDARD_ERRORS = 1.96  # for a margin that holds 19 times in 20


class DuelResult(NamedTuple):
    """These are the figures of the first table. A draw counts as half a win."""

    games: int
    win_rate: float
    win_margin: float
    spread: float
    spread_margin: float


def duel(
    first: Setup, second: Setup, games: int, seed: int, executor: Executor, progress: Progress
) -> DuelResult:
    """Play two setups that differ in their leaves. One without leaves plays for score alone."""
    first.lexicon()  # an unusable list is refused here, and not by every worker
    for setup in (first, second):
        _check_complete(setup)
    deals, parts = (games + 1) // 2, []
    rounds = split_into_rounds(range(deals))
    results = executor.map(partial(_play_round, first, second, seed), rounds)
    for played, part in zip(rounds, results, strict=True):
        parts.append(part)
        progress(2 * played.stop, 2 * deals)
    spreads = np.hstack(parts)
    return DuelResult(spreads.size, *_mean_and_margin((np.sign(spreads) + 1) / 2), *_mean_and_margin(spreads))


def _play_round(first: Setup, second: Setup, seed: int, deals: range) -> Int64s:
    """Play some deals from both seats, and return the first table's spreads by seat and deal."""
    tables = first.leaves(), second.leaves()
    play = partial(play_games, first.rules, first.lexicon(), seed=seed, games=deals, counts=Counts.empty(0))
    return np.array([play(tables), -play((tables[1], tables[0]))])


def _mean_and_margin(results: np.typing.NDArray[np.number]) -> tuple[float, float]:
    """Return a mean and its margin of error, by deal, since a deal's two games are not independent."""
    deals = results.mean(axis=0)
    return float(deals.mean()), float(_STANDARD_ERRORS * deals.std(ddof=1) / np.sqrt(len(deals)))


def _check_complete(setup: Setup) -> None:
    """Raise an error if the setup's table lacks any leave that the tile set can give."""
    if setup.leave_file:
        table, leaves = setup.leaves(), possible_leaves(setup.rules)
        lacking = leaves[table[number_leaves(leaves, setup.rules.tiles)] == LACKING]
        for leave in to_text(lacking[:1], setup.rules.tiles):
            raise LexmillError(f"the leaves '{setup.leaves_name}' lack {leave}; a duel needs every leave")

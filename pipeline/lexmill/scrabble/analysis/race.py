"""Monte Carlo simulation: all candidates play the same deals, and those clearly behind are eliminated.

Sums are of whole numbers, so a simulation ends the same on any machine.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.dilemma import Analysis, CandidateSet, RatedMove, demote_phony
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.leaves.chance_files import CERTAIN
from lexmill.support.hashes import short_hash

DEALS_PER_ROUND = 40
_CLEARLY_BEHIND = 2.4  # standard errors
_MARGIN = 2.58  # standard errors, for 99%
_WIN_WEIGHT = 5  # so spread decides only a game that is all but decided


class _Samples(NamedTuple):
    """These are one candidate's results, by deal. A utility is mostly win probability, and partly spread."""

    probabilities: Int64s
    utilities: Int64s


_Play = Callable[[list[int], range], list[_Samples]]


def simulate(
    playouts: Playouts, candidates: CandidateSet, plies: int, iterations: int, seed: int
) -> Analysis:
    """Rank the candidates by playing each out on up to `iterations` deals, so many plies deep."""
    board, rack, *_ = candidates.situation
    seed = int(short_hash(board.tobytes(), rack, seed), 16) >> 1

    def play(chosen: list[int], deals: range) -> list[_Samples]:
        probabilities, spreads = playouts.play(candidates, np.array(chosen), seed, deals, plies)
        return list(map(_Samples, probabilities, _WIN_WEIGHT * probabilities + spreads // POINT))

    winner, samples = _eliminate(play, candidates, iterations)
    standings = [_shortfall(samples[winner], candidate) for candidate in samples]
    counts, played, margin = [len(candidate.probabilities) for candidate in samples], candidates.played, 0.0
    win_probability = _mean(samples[winner].probabilities)
    if played is not None and played != winner:
        # The winner of a noisy contest looks better than it is, so the loss is measured on fresh deals.
        theirs, own = play([winner, played], range(iterations, 2 * iterations))
        win_probability, margin = (
            _mean(theirs.probabilities),
            _MARGIN * _standard_error(theirs.probabilities - own.probabilities) / CERTAIN,
        )
        standings[played] = (
            _mean(own.probabilities - theirs.probabilities),
            _mean(own.utilities - theirs.utilities),
        )
        counts[winner], counts[played] = counts[winner] + iterations, counts[played] + iterations
        if standings[played][1] > 0 and not candidates.is_phony:
            winner = played
    order = sorted(range(len(samples)), key=lambda n: (n == winner, standings[n]), reverse=True)
    rated = [
        RatedMove(
            candidates.move(n),
            n == played,
            min(max((win_probability + standings[n][0]) / CERTAIN, 0), 1),
            counts[n],
        )
        for n in order
    ]
    return Analysis(demote_phony(rated, candidates), margin=None if played is None else margin)


def _eliminate(play: _Play, candidates: CandidateSet, iterations: int) -> tuple[int, list[_Samples]]:
    """Play rounds of deals, dropping candidates that fall behind. Return the winner and all samples.

    A phony plays the first round only.
    """
    running = list(range(len(candidates.moves)))
    samples = [_Samples(*np.zeros((2, 0), np.int64)) for _ in running]
    for deals in _rounds(iterations):
        for n, more in zip(running, play(running, deals), strict=True):
            samples[n] = _Samples(*np.hstack([samples[n], more]))
        running = [n for n in running if not (candidates.is_phony and n == candidates.played)]
        leader = max(running, key=lambda n: samples[n].utilities.sum())
        gaps = {n: samples[leader].utilities - samples[n].utilities for n in running}
        running = [n for n, gap in gaps.items() if _mean(gap) <= _CLEARLY_BEHIND * _standard_error(gap)]
        if len(running) == 1 and candidates.played not in (None, leader):
            break  # fresh deals will give its win probability
    return leader, samples


def _rounds(iterations: int) -> Iterator[range]:
    """Split the deals into rounds, which grow longer as the simulation goes on."""
    start = 0
    while start < iterations:
        deals = range(start, min(start + max(DEALS_PER_ROUND, start // 4), iterations))
        yield deals
        start = deals.stop


def _shortfall(winner: _Samples, candidate: _Samples) -> tuple[float, float]:
    """Return how far a candidate trails the winner in win probability and utility, on their common deals."""
    deals = len(candidate.probabilities)
    probabilities, utilities = (
        candidate.probabilities - winner.probabilities[:deals],
        candidate.utilities - winner.utilities[:deals],
    )
    return min(_mean(probabilities), 0), min(_mean(utilities), 0)


def _mean(sample: Int64s) -> float:
    return int(sample.sum()) / len(sample)


def _standard_error(sample: Int64s) -> float:
    count, total, squares = len(sample), int(sample.sum()), int(sample @ sample)
    return math.sqrt((count * squares - total**2) / (count**2 * max(count - 1, 1)))

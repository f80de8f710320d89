"""Monte Carlo simulation: all candidates play the same deals, and those clearly behind are eliminated.

Sums are of whole numbers, so a simulation ends the same on any machine.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.candidates import (
    MARGIN,
    Analysis,
    CandidateSet,
    RatedMove,
    demote_phony,
    is_decided,
)
from lexmill.scrabble.analysis.deals import seed_for
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.leaves.win_probabilities import CERTAIN

DEALS_PER_ROUND = 40
_CLEARLY_BEHIND = 2.4  # standard errors
_WIN_WEIGHT = 5  # so spread decides only a game that is all but decided


class _Samples(NamedTuple):
    """These are one candidate's results, by deal. A utility is mostly win probability, and partly spread."""

    wins: Int64s  # the win probability, out of CERTAIN
    utilities: Int64s
    spreads: Int64s


_Play = Callable[[list[int], range], list[_Samples]]


def simulate(
    playouts: Playouts, candidates: CandidateSet, plies: int, iterations: int, seed: int
) -> Analysis:
    """Rank the candidates by playing each out on up to `iterations` deals, so many plies deep."""
    seed = seed_for(candidates.situation, seed)

    def play(chosen: list[int], deals: range) -> list[_Samples]:
        wins, spreads = playouts.play(candidates, np.array(chosen), seed, deals, plies)
        return list(map(_Samples, wins, _WIN_WEIGHT * wins + spreads // POINT, spreads // POINT))

    winner, samples = _eliminate(play, candidates, iterations)
    shortfalls = [_shortfall(samples[winner], each) for each in samples]
    counts, played, margin = [len(each.wins) for each in samples], candidates.played, 0.0
    best, spread_lost = _mean(samples[winner].wins), None
    if played is not None and played != winner:
        # The winner of a noisy contest looks better than it is, so the loss is measured on fresh deals.
        theirs, own = play([winner, played], range(iterations, 2 * iterations))
        best, margin = _mean(theirs.wins), MARGIN * _standard_error(theirs.wins - own.wins) / CERTAIN
        shortfalls[played] = _mean(own.wins - theirs.wins), _mean(own.utilities - theirs.utilities)
        counts[winner], counts[played] = counts[winner] + iterations, counts[played] + iterations
        if shortfalls[played][1] > 0 and not candidates.is_phony:
            winner = played
        elif is_decided(best / CERTAIN, _mean(own.wins) / CERTAIN):
            spread_lost = _mean(gaps := theirs.spreads - own.spreads), MARGIN * _standard_error(gaps)
    order = sorted(range(len(samples)), key=lambda n: (n == winner, shortfalls[n]), reverse=True)
    probabilities = [min(max((best + shortfall) / CERTAIN, 0), 1) for shortfall, _ in shortfalls]
    rated = [RatedMove(candidates.move(n), n == played, probabilities[n], counts[n]) for n in order]
    return Analysis(
        demote_phony(rated, candidates), margin=None if played is None else margin, spread_lost=spread_lost
    )


def _eliminate(play: _Play, candidates: CandidateSet, iterations: int) -> tuple[int, list[_Samples]]:
    """Play rounds of deals, dropping a phony and whatever falls behind. Return the winner and all samples."""
    running = list(range(len(candidates.moves)))
    samples = [_Samples(*np.zeros((3, 0), np.int64)) for _ in running]
    deals = range(0)
    while deals.stop < iterations:
        # Rounds grow longer as the simulation goes on.
        deals = range(deals.stop, min(deals.stop + max(DEALS_PER_ROUND, deals.stop // 4), iterations))
        for n, more in zip(running, play(running, deals), strict=True):
            samples[n] = _Samples(*np.hstack([samples[n], more]))
        running = [n for n in running if not (candidates.is_phony and n == candidates.played)]
        leader = max(running, key=lambda n: samples[n].utilities.sum())
        gaps = {n: samples[leader].utilities - samples[n].utilities for n in running}
        running = [n for n, gap in gaps.items() if _mean(gap) <= _CLEARLY_BEHIND * _standard_error(gap)]
        if len(running) == 1 and candidates.played not in (None, leader):
            break  # fresh deals will give its win probability
    return leader, samples


def _shortfall(winner: _Samples, candidate: _Samples) -> tuple[float, float]:
    """Return how far a candidate's win probability and utility trail the winner's, as numbers up to 0."""
    deals = len(candidate.wins)
    wins, utilities = candidate.wins - winner.wins[:deals], candidate.utilities - winner.utilities[:deals]
    return min(_mean(wins), 0), min(_mean(utilities), 0)


def _mean(sample: Int64s) -> float:
    return int(sample.sum()) / len(sample)


def _standard_error(sample: Int64s) -> float:
    count, total, squares = len(sample), int(sample.sum()), int(sample @ sample)
    return math.sqrt((count * squares - total**2) / (count**2 * max(count - 1, 1)))

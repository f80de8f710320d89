"""Simulation as a race: all candidates play the same deals, and those that are clearly behind drop out.

Sums are of whole numbers, so a race ends the same on any machine.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.dilemma import Dilemma, Weighed, Weighing, best_first
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.leaves.chance_files import CERTAIN
from lexmill.support.hashes import short_hash

ROUND = 40  # deals
_CLEARLY_BEHIND = 2.4  # standard errors
_MARGIN = 2.58  # standard errors, for 99%
_POINTS_PER_CHANCE = 5  # so spread decides only a game that is all but decided


class _Record(NamedTuple):
    """Of one candidate, by deal."""

    chances: Int64s
    merits: Int64s


_Play = Callable[[list[int], range], list[_Record]]


def race(playouts: Playouts, dilemma: Dilemma, plies: int, iterations: int, seed: int) -> Weighing:
    board, rack, *_ = dilemma.situation
    seed = int(short_hash(board.tobytes(), rack, seed), 16) >> 1

    def play(candidates: list[int], deals: range) -> list[_Record]:
        chances, spreads = playouts.play(dilemma, np.array(candidates), seed, deals, plies)
        return list(map(_Record, chances, _POINTS_PER_CHANCE * chances + spreads // POINT))

    winner, records = _run(play, dilemma, iterations)
    standings = [_against(records[winner], record) for record in records]
    counts, played, margin = [len(record.chances) for record in records], dilemma.played, 0.0
    chance = _mean(records[winner].chances)
    if played is not None and played != winner:
        # The winner of a noisy race looks better than it is, so the loss is measured on fresh deals.
        theirs, own = play([winner, played], range(iterations, 2 * iterations))
        chance, margin = _mean(theirs.chances), _MARGIN * _error(theirs.chances - own.chances) / CERTAIN
        standings[played] = _mean(own.chances - theirs.chances), _mean(own.merits - theirs.merits)
        counts[winner], counts[played] = counts[winner] + iterations, counts[played] + iterations
        if standings[played][1] > 0 and not dilemma.is_phony:
            winner = played
    order = sorted(range(len(records)), key=lambda n: (n == winner, standings[n]), reverse=True)
    weighed = [
        Weighed(dilemma.move(n), n == played, min(max((chance + standings[n][0]) / CERTAIN, 0), 1), counts[n])
        for n in order
    ]
    return Weighing(best_first(weighed, dilemma), margin=None if played is None else margin)


def _run(play: _Play, dilemma: Dilemma, iterations: int) -> tuple[int, list[_Record]]:
    """The winner, and every candidate's record. A phony runs the first round only."""
    running = list(range(len(dilemma.moves)))
    records = [_Record(*np.zeros((2, 0), np.int64)) for _ in running]
    for deals in _rounds(iterations):
        for n, more in zip(running, play(running, deals), strict=True):
            records[n] = _Record(*np.hstack([records[n], more]))
        running = [n for n in running if not (dilemma.is_phony and n == dilemma.played)]
        leader = max(running, key=lambda n: records[n].merits.sum())
        gaps = {n: records[leader].merits - records[n].merits for n in running}
        running = [n for n, gap in gaps.items() if _mean(gap) <= _CLEARLY_BEHIND * _error(gap)]
        if len(running) == 1 and dilemma.played not in (None, leader):
            break  # fresh deals will give its chance
    return leader, records


def _rounds(iterations: int) -> Iterator[range]:
    start = 0
    while start < iterations:
        deals = range(start, min(start + max(ROUND, start // 4), iterations))
        yield deals
        start = deals.stop


def _against(winner: _Record, record: _Record) -> tuple[float, float]:
    """What a candidate lacks in chance and in merit, on the deals that both played."""
    deals = len(record.chances)
    chances, merits = record.chances - winner.chances[:deals], record.merits - winner.merits[:deals]
    return min(_mean(chances), 0), min(_mean(merits), 0)


def _mean(sample: Int64s) -> float:
    return int(sample.sum()) / len(sample)


def _error(sample: Int64s) -> float:
    """The standard error of its mean."""
    count, total, squares = len(sample), int(sample.sum()), int(sample @ sample)
    return math.sqrt((count * squares - total**2) / (count**2 * max(count - 1, 1)))

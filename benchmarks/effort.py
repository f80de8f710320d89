"""What candidates, plies and deals each buy in a simulation, judged by a long one on other deals."""

import functools
import multiprocessing
import time

import numpy as np

from benchmarks.review import situation
from benchmarks.strength import NO_TURN, SETUP, by_equity, mean_and_margin, play_game
from lexmill.reviews.turns import list_candidates
from lexmill.scrabble.analysis.analyst import Analyst
from lexmill.scrabble.analysis.effort import PRESETS
from lexmill.scrabble.leaves.win_probabilities import CERTAIN

GAMES = 24
JUDGE_PLIES, JUDGE_DEALS = 5, 4000
USUAL = PRESETS["standard"]
EFFORTS = {
    **PRESETS,
    **{f"{n} candidates": USUAL._replace(candidates=n) for n in (6, 40)},
    **{f"{n} plies": USUAL._replace(plies=n) for n in (1, 3, 5)},
    **{f"{n} deals": USUAL._replace(iterations=n) for n in (120, 2000)},
}


def main() -> None:
    games = (play_game(f"effort-{number}", (by_equity, by_equity)) for number in range(GAMES))
    lines = [line for game in games for line in game.positions[::2] if len(situation(line).unseen) > 13]
    with multiprocessing.get_context("spawn").Pool() as pool:
        gains, seconds = np.array(pool.map(_try_efforts, lines, 1)).transpose(1, 2, 0)
    print(f"{len(lines)} positions: points of win chance gained over equity, and processor time")
    for name, gain, spent in zip(EFFORTS, gains, seconds, strict=True):
        beside = mean_and_margin(gain - gains[list(EFFORTS).index("standard")], 2)
        print(f"  {name:14} {mean_and_margin(gain, 2)}, {beside} beside standard, in {spent.mean():.3f} s")


@functools.cache
def _analysts() -> list[Analyst]:
    analysts = [Analyst(SETUP, effort, 0) for effort in EFFORTS.values()]
    start = situation("/".join(["15"] * 15) + " AEINRST/ 0/0")
    for analyst in analysts:  # so that no loading is timed
        analyst.analyse(list_candidates(NO_TURN, start, SETUP, 1))
    return analysts


def _try_efforts(line: str) -> tuple[list[float], list[float]]:
    seen, picks, seconds = situation(line), [0], []
    every = list_candidates(NO_TURN, seen, SETUP, max(effort.candidates for effort in EFFORTS.values()))
    for analyst, effort in zip(_analysts(), EFFORTS.values(), strict=True):
        start = time.process_time()
        best = analyst.analyse(list_candidates(NO_TURN, seen, SETUP, effort.candidates)).ranked[0].move
        seconds.append(time.process_time() - start)
        picks.append(int(np.flatnonzero(every.moves == np.array(best))[0]))
    distinct, rows = np.unique(picks, return_inverse=True)
    if len(distinct) == 1:
        return [0.0] * len(seconds), seconds
    judged = _analysts()[0].playouts.play(every, distinct, 1, range(JUDGE_DEALS), JUDGE_PLIES)
    chances = (100 * judged.probabilities.mean(axis=1) / CERTAIN)[rows]
    return list(chances[1:] - chances[0]), seconds

"""How good a move each program's simulation picks, and in what time. A long one on other deals judges.

Both use MAGPIE's leaves, so that the judge shares its opinion of a rack with both.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.magpie import Magpie
from benchmarks.measure import LEXMILL, Said, on_one_core
from benchmarks.review import situation
from benchmarks.strength import NO_TURN, SETUP, mean_and_margin
from lexmill.reviews.turns import list_candidates
from lexmill.scrabble.analysis.analyst import Analyst
from lexmill.scrabble.analysis.candidates import CandidateSet
from lexmill.scrabble.analysis.effort import PRESETS
from lexmill.scrabble.leaves.leave_files import open_leaves
from lexmill.scrabble.leaves.win_probabilities import CERTAIN
from lexmill.scrabble.move import PLAY, board_after
from lexmill.scrabble.notation import read_back_play, write_any_moves

POSITIONS = 120
OUR_DEALS = (120, 500, 2000)  # the most for a candidate; 500 is the default
THEIR_ITERATIONS = 12_000  # for a position; by default it goes on for up to a minute
JUDGE_DEALS = 10_000
_OUR_PICK = r"^ *# .*\n *1 +(-\S*|\S+ \S+)"
_THEIR_PICK = r"^1: +(?:\(exch (\S+)\)|(\S+ \S+))"


def main(work: Path, magpie: Magpie, lines: list[str]) -> None:
    lines, leaves = lines[:POSITIONS], magpie.folder / "data" / "lexica" / f"{magpie.lexicon}.klv2"
    programs = {"MAGPIE": partial(_their_picks, magpie)}
    programs |= {f"lexmill, {n} deals": partial(_our_picks, work, leaves, n) for n in OUR_DEALS}
    picks, seconds = zip(*(_without_start(pick, lines) for pick in programs.values()), strict=True)
    setup = SETUP._replace(leave_file=open_leaves(leaves))
    playouts, gains = Analyst(setup, PRESETS["standard"], 0).playouts, []
    for line, *written in zip(lines, *picks, strict=True):
        every = list_candidates(NO_TURN, situation(line), setup, None)
        distinct, rows = np.unique([0, *(_find(move, every) for move in written)], return_inverse=True)
        judged = playouts.play(every, distinct, 1, range(JUDGE_DEALS if len(distinct) > 1 else 1), 2)
        chances = (100 * judged.probabilities.mean(axis=1) / CERTAIN)[rows]
        gains.append(chances[1:] - chances[0])
    print(f"{len(lines)} positions: points of win chance gained over the best equity, and seconds for each")
    for name, gain, spent in zip(programs, np.transpose(gains), seconds, strict=True):
        beside = mean_and_margin(gain - np.transpose(gains)[0], 3)
        figures = f"{mean_and_margin(gain, 3)}, {beside} beside MAGPIE"
        print(f"  {name}: {figures}, in {spent:.3f} s, {spent / seconds[0]:.3f} of its time")


def _without_start(pick: Callable[[list[str]], Said], lines: list[str]) -> tuple[list[str], float]:
    pick(lines[:1])  # warms the caches
    few, many = pick(lines[:1]), pick(lines)
    return many.text.splitlines(), (many.seconds - few.seconds) / (len(lines) - 1)


def _our_picks(work: Path, leaves: Path, deals: int, lines: list[str]) -> Said:
    (path := work / "positions.cgp").write_text("\n".join(lines))
    said = on_one_core([LEXMILL, "review", path, "--leaves", leaves, "--iterations", str(deals)])
    return said._replace(text="\n".join(re.findall(_OUR_PICK, said.text, re.M)))


def _their_picks(magpie: Magpie, lines: list[str]) -> Said:
    said = magpie.for_each(lines, f"-numplays 12 -plies 2 -iterations {THEIR_ITERATIONS}", "gen\nsim")
    found = re.findall(_THEIR_PICK, said.text, re.M)
    return said._replace(text="\n".join(re.sub("[()]", "", play) or f"-{thrown}" for thrown, play in found))


def _find(written: str, every: CandidateSet) -> int:
    """The two programs may write a play of one tile, or the tiles of an exchange, in different ways."""
    board, tiles = every.situation.board, SETUP.rules.tiles
    after = board_after(board, read_back_play(written, board, tiles))
    for number, listed in enumerate(write_any_moves(every.moves, tiles)):
        move = every.move(number)
        if np.array_equal(board_after(board, move), after) and (
            move.kind == PLAY or sorted(listed) == sorted(written)
        ):
            return number
    raise LookupError(written)

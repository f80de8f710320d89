"""Pre-endgames beside MAGPIE's `peg`: how far each program's move falls short of the best that is known."""

import json
import re
import time
from pathlib import Path

import numpy as np

from benchmarks.magpie import Magpie
from benchmarks.review import situation
from benchmarks.strength import NO_TURN, SETUP
from lexmill.reviews.turns import list_candidates
from lexmill.scrabble.analysis.analyst import Analyst
from lexmill.scrabble.analysis.candidates import game_result
from lexmill.scrabble.analysis.deals import every_draw
from lexmill.scrabble.analysis.effort import PRESETS
from lexmill.scrabble.endgame.solver import EndPosition, Solver
from lexmill.scrabble.move import PLAY, board_after
from lexmill.scrabble.notation import read_back_play, write_any_moves

SECONDS = 10
NODES = 350_000  # for lexmill, which counts no seconds; the longest then take about so many
NODES_TO_JUDGE = 2_000_000  # for each draw


def main(key: Path, magpie: Magpie) -> None:
    """The key is a JSON list: each position's `cgp`, and the `best` chance of a play that empties the bag."""
    known, analyst = json.loads(key.read_text()), Analyst(SETUP, PRESETS["standard"]._replace(nodes=NODES), 0)
    _our_move(analyst, known[0]["cgp"])  # loads the kernels
    for name, choose in (("lexmill", _our_move), ("MAGPIE", _their_move)):
        shortfalls, seconds = {1: [], 2: []}, []
        for position in known:
            start = time.perf_counter()
            move = choose(analyst if name == "lexmill" else magpie, position["cgp"])
            seconds.append(time.perf_counter() - start)
            bag, chance = _chance_of(move, position["cgp"])
            shortfalls[bag] += [] if chance is None else [100 * max(position["best"] - chance, 0)]
        figures = (
            f"{np.mean(each):.2f} in {len(each)} with {bag} in the bag" for bag, each in shortfalls.items()
        )
        others = len(known) - sum(map(len, shortfalls.values()))
        print(f"{name} falls short by {', '.join(figures)}; {others} moves leave tiles in the bag")
        print(f"  {np.mean(seconds):.1f} s on average, and {max(seconds):.1f} s at most", flush=True)


def _our_move(analyst: Analyst, line: str) -> str:
    best = analyst.analyse(list_candidates(NO_TURN, situation(line), SETUP, None)).ranked[0].move
    return write_any_moves(np.array([best]), SETUP.rules.tiles)[0]


def _their_move(magpie: Magpie, line: str) -> str:
    said = magpie.ask(f"-pegtlim {SECONDS} -ttfraction 0.01", f"cgp {line}\npeg\n").text
    return re.sub("[()]", "", re.findall(r"(?m)^\S* +1 +([0-9A-O]{2,3} \S+|pass)", said)[0])


def _chance_of(written: str, line: str) -> tuple[int, float | None]:
    """Return the tiles in the bag and, for a play that empties it, its chance by solving every draw."""
    seen, solver = situation(line), Solver(SETUP.rules, SETUP.lexicon())
    bag, moves = len(seen.unseen) - SETUP.rules.rack_size, list_candidates(NO_TURN, seen, SETUP, None).moves
    after = board_after(seen.board, read_back_play(written, seen.board, SETUP.rules.tiles))
    move = next(each for each in moves.view(np.recarray) if (board_after(seen.board, each) == after).all())
    if move.kind != PLAY or move.tiles_used < bag:
        return bag, None
    lead, draws, results = seen.lead + int(move.score), every_draw(seen.unseen, bag, 0), []
    for deal in draws.deals:
        solver.reset(NODES_TO_JUDGE)
        ending = EndPosition(seen.board, seen.rack, deal[:-bag].tobytes()).after(move, deal[-bag:].tobytes())
        results.append(game_result(lead - solver.solve(ending, (lead - 1, lead + 1), lead).value))
    return bag, float(np.average(results, weights=draws.weights))

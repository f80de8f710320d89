"""Simulation and endgames on one core, beside MAGPIE if one is given; and the review of whole games."""

import multiprocessing
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.engine import ROUNDS, Magpie
from benchmarks.measure import lexmill
from benchmarks.selfplay import RULES, play_games, write_archive
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.review.candidates import dilemma_of, situation_of
from pipeline.review.subjects import Turn
from pipeline.scrabble.endgame.solver import EndPosition, Solver
from pipeline.scrabble.leaves.leave_files import SHIPPED, open_leaves
from pipeline.scrabble.weighing.dilemma import Situation
from pipeline.scrabble.weighing.playouts import Playouts
from pipeline.settings.context import Setup

GAMES = 30
SIMULATED = 40  # positions
CANDIDATES, DEALS = 12, 100
LIMIT = 10  # seconds for an endgame
PLIES = 25  # the most that MAGPIE takes; it has proved a value when it gets so deep


class Proof(NamedTuple):
    value: int
    seconds: float


def main(work: Path, magpie: Magpie | None) -> None:
    games = play_games([(0.7, 0.7)] * GAMES, seed=1)
    midgames = [line for game in games for line in game.positions if len(_situation(line).unseen) > 21]
    _simulation(_setup(), midgames[::13][:SIMULATED], magpie)
    write_archive(work / "games", games, range(GAMES))
    _whole_games(work)


def endgames(file: Path | None, magpie: Magpie | None) -> None:
    if file:
        lines = file.read_text().splitlines()
    else:
        games = play_games([(0.7, 0.7)] * GAMES, seed=1)
        lines = [line for game in games for line in game.positions if len(_situation(line).unseen) <= 7]
    _endgames(Solver(RULES, _setup().lexicon()), lines, magpie)


def _setup() -> Setup:
    return Setup(RULES, open_wordlist(), open_leaves(SHIPPED))


def _situation(line: str) -> Situation:
    board, racks, scores, *_ = line.split()
    own, other = map(int, scores.split("/"))
    return situation_of(Turn(board, racks.split("/")[0], own - other), RULES)


def _simulation(setup: Setup, lines: list[str], magpie: Magpie | None) -> None:
    """Every candidate plays every deal, in both programs."""
    playouts = Playouts(RULES, setup.lexicon(), setup.leaves(), setup.leave_file.chances())
    dilemmas = [dilemma_of(Turn("", "", 0), _situation(line), setup, CANDIDATES) for line in lines]
    rounds = []
    for seed in range(ROUNDS + 1):  # the first warms the caches
        start = time.perf_counter()
        played = [playouts.play(each, np.arange(len(each.moves)), seed, range(DEALS), 2) for each in dilemmas]
        ours = 1e6 * (time.perf_counter() - start) / sum(outcomes.chances.size for outcomes in played)
        rounds.append({"a two-ply iteration, µs": ours})
        if magpie and seed:
            theirs = _their_iteration(magpie, lines)
            rounds[-1] |= {"MAGPIE's, µs": theirs, "times as fast": theirs / ours}
    for name in rounds[-1]:
        values = [each[name] for each in rounds[1:]]
        print(f"{name}: {statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


def _their_iteration(magpie: Magpie, lines: list[str]) -> float:
    """In µs, by its own clock."""
    settings = (
        f"-numplays {CANDIDATES} -plies 2 -iterations {CANDIDATES * DEALS} -minplayiterations {DEALS} "
        "-scondition none -sr rr"
    )
    said = magpie.ask(settings, "".join(f"cgp {line}\ngen\nsim\n" for line in lines))
    iterations, seconds = np.array(re.findall(r"Iters: +(\d+)\s+Time: +([\d.]+) seconds", said), float).sum(
        axis=0
    )
    return 1e6 * seconds / iterations


def _endgames(solver: Solver, lines: list[str], magpie: Magpie | None) -> None:
    solver.solve(EndPosition(*_situation(lines[0])[:3]))  # loads the kernel
    pairs = [(_our_proof(solver, line), magpie and _their_proof(magpie, line)) for line in lines]
    ours = [own for own, _ in pairs if own]
    print(f"{len(ours)} of {len(lines)} endgames proved, in {sum(own.seconds for own in ours):.2f} s")
    if magpie:
        both = np.array([pair for pair in pairs if all(pair)]).reshape(-1, 2, 2)
        own, their = both[:, :, 1].sum(axis=0)
        print(f"  MAGPIE proved {sum(bool(proof) for _, proof in pairs)}")
        print(f"  both proved {len(both)}: {own:.2f} s against its {their:.2f} s")
        print(f"  with the same value: {(both[:, 0, 0] == both[:, 1, 0]).sum()}")


def _our_proof(solver: Solver, line: str) -> Proof | None:
    """The solver counts nodes, not seconds. So it runs in a child process, which is killed at the limit."""

    def solve() -> None:
        start = time.perf_counter()
        solver.allow(10**10)
        sender.send(Proof(solver.solve(ending).value, time.perf_counter() - start))

    ending, (receiver, sender) = EndPosition(*_situation(line)[:3]), multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=solve)
    child.start()
    proof = receiver.recv() if receiver.poll(LIMIT) else None
    child.kill()
    child.join()
    return proof


def _their_proof(magpie: Magpie, line: str) -> Proof | None:
    """By its own clock. It can overrun its limit by minutes."""
    try:
        said = magpie.ask(
            f"-eplies {PLIES} -etlim {LIMIT} -ttfraction 0.01", f"cgp {line}\nendgame\n", 2 * LIMIT
        )
    except subprocess.TimeoutExpired:
        return None
    depth, seconds = re.search(r"depth: (\d+), time: ([\d.]+)s", said).groups()
    heading, best = said.rstrip().splitlines()[-2:]
    value = int(best[re.search(r" V ", heading).start() :].split()[0])
    return Proof(value, float(seconds)) if int(depth) == PLIES and float(seconds) <= LIMIT else None


def _whole_games(work: Path) -> None:
    cost = lexmill(
        "run", work / "games", "--out", work / "out", "--workers", 1, "--review", "all", "--no-report"
    )
    seconds = pl.read_parquet(work / "out/runs/runs.parquet")["review_seconds"].item()
    print(f"a game by default: {seconds / GAMES:.1f} s; the run and its worker: {cost.megabytes:.0f} MB")
    reviews = pl.read_parquet(work / "out/latest/reviews/*.parquet").filter(method="endgame")
    print(f"endgame turns proved: {reviews['exact'].sum()} of {reviews.height}")

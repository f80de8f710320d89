"""Reviewing whole games, here and on Dask; and large endgames, beside MAGPIE if one is given."""

import multiprocessing
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.magpie import ENDGAME, PLIES, Magpie
from benchmarks.measure import lexmill
from benchmarks.selfplay import RULES, play_games, write_archive
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.reviews.turns import Turn, situation_of
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.endgame.solver import EndPosition, Solver
from tests.batch.dask_cluster import LocalCluster

GAMES = 20
LIGHT = "reviews.iterations = 40\nreviews.candidates = 4\nreviews.nodes = 2000"  # for ten times as many
LIMIT = 10  # seconds for an endgame


class Proof(NamedTuple):
    value: int
    seconds: float


def main(work: Path) -> None:
    games = play_games([(0.7, 0.7)] * 10 * GAMES, seed=1)
    for count in (1, GAMES, 10 * GAMES):
        write_archive(work / str(count), games, range(count))
    (work / "light.toml").write_text(LIGHT)
    lexmill("run", work / "1", "--out", work / "warm", "--job", work / "light.toml", "--review", "all")
    for workers in (1, 2):
        _review(f"{workers} workers", work / str(GAMES), "--workers", workers)
    with LocalCluster(work) as cluster:
        for _ in range(2):
            cluster.add_worker()
        _review("2 Dask workers", work / str(GAMES), "--scheduler", cluster.address)
    for count in (GAMES, 10 * GAMES):
        _review("light settings", work / str(count), "--workers", 2, "--job", work / "light.toml")


def _review(name: str, inputs: Path, *flags: object) -> None:
    with tempfile.TemporaryDirectory() as out:
        cost = lexmill("run", inputs, "--out", out, "--review", "all", "--no-report", *flags)
        seconds = pl.read_parquet(f"{out}/runs/runs.parquet")["review_seconds"].item()
        proved = pl.read_parquet(f"{out}/latest/reviews/*.parquet").filter(method="endgame")["exact"]
        tables = (Path(out, "latest", table).iterdir() for table in ("reviews", "candidates"))
        size = sum(path.stat().st_size for paths in tables for path in paths)
    print(f"{inputs.name} games, {name}: reviewing {seconds:.1f} s; the run {cost}")
    print(f"  {proved.sum()} of {len(proved)} endgame turns proved; {size:,} bytes of findings", flush=True)


def situation(line: str) -> Situation:
    board, racks, scores, *_ = line.split()
    own, other = map(int, scores.split("/"))
    return situation_of(Turn(board, racks.split("/")[0], own - other), RULES)


def endgames(lines: list[str], magpie: Magpie | None) -> None:
    solver = Solver(RULES, load_lexicon(open_wordlist(), RULES.tiles))
    solver.solve(EndPosition(*situation(lines[0])[:3]))  # loads the kernel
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
        solver.reset(10**10)
        sender.send(Proof(solver.solve(ending).value, time.perf_counter() - start))

    ending, (receiver, sender) = EndPosition(*situation(line)[:3]), multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=solve)
    child.start()
    proof = receiver.recv() if receiver.poll(LIMIT) else None
    child.kill()
    child.join()
    return proof


def _their_proof(magpie: Magpie, line: str) -> Proof | None:
    """By its own clock. It can overrun its limit by minutes."""
    try:
        said = magpie.ask(f"{ENDGAME} -etlim {LIMIT}", f"cgp {line}\nendgame\n", 2 * LIMIT).text
    except subprocess.TimeoutExpired:
        return None
    depth, seconds = re.search(r"depth: (\d+), time: ([\d.]+)s", said).groups()
    heading, best = said.rstrip().splitlines()[-2:]
    value = int(best[re.search(r" V ", heading).start() :].split()[0])
    return Proof(value, float(seconds)) if int(depth) == PLIES and float(seconds) <= LIMIT else None

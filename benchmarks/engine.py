"""The move search and the run around it, beside MAGPIE if one is given.

Every figure is the least of several rounds, and each round times everything, so both sides meet the
same noise.
"""

import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measure import first_run
from benchmarks.selfplay import RULES, play_games, write_archive
from pipeline.formats.cgp import read_positions
from pipeline.formats.positions import cgp_positions
from pipeline.lexicon.index import load_lexicon
from pipeline.lexicon.tiles import BLANK
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.scrabble.grade import best_moves_and_bingos
from pipeline.scrabble.positions import Positions
from pipeline.scrabble.search.moves import find_moves
from pipeline.text import Document

ROUNDS = 3
GAMES = 2000
LISTED = 5000  # positions whose moves are all listed
COPIES = 4  # the cost of a further position is the slope between one copy of the input and so many
COMMAND_LINE_FACTOR = 2.35  # MAGPIE's command line costs so many times its library, for a best move


class Magpie(NamedTuple):
    folder: Path
    lexicon: str

    def run(self, lines: list[str], every_move: bool) -> tuple[float, str]:
        record, plays = ("all", 200_000) if every_move else ("best", 1)
        settings = (
            f"set -lex {self.lexicon} -wmp true -s1 score -s2 score -r1 {record} -r2 {record} -threads 1 "
            f"-numplays {plays} -maxnumdplays 1 -hr false -shwithmoves false -savesettings false\n"
        )
        commands = settings + "".join(f"cgp {line}\ngen\n" for line in lines)
        start = time.perf_counter()
        done = subprocess.run(
            [self.folder / "bin" / "magpie", "set", "-mode", "sync"],
            input=commands, cwd=self.folder, capture_output=True, text=True, check=True,
        )  # fmt: skip
        return time.perf_counter() - start, done.stdout


def main(work: Path, positions_file: Path | None, magpie: Magpie | None) -> None:
    games = play_games([(0.7, 0.7)] * GAMES, seed=1)
    lines = (
        positions_file.read_text().splitlines() if positions_file else [p for g in games for p in g.positions]
    )
    _, positions, _ = cgp_positions(read_positions(Document("", "\n".join(lines)))[0], RULES)
    for copies in (1, COPIES):
        (work / f"{copies}.cgp").write_text("\n".join(lines * copies))
        write_archive(work / f"games-{copies}", games, range(GAMES * copies))
    blanks = (positions.racks == BLANK).sum(axis=1)
    samples = {"all racks": positions} | {f"{n} blanks": positions.only(blanks == n) for n in range(3)}
    samples["shuffled"] = positions.only(np.random.default_rng(1).permutation(len(lines)))
    trials: dict[str, Callable[[], float]] = {}
    for name, sample in samples.items():
        trials[f"best, {name}"] = partial(_per_position, sample, 1)
        trials[f"list, {name}"] = partial(_per_position, sample.only(slice(LISTED)), None)
    for name in ("1.cgp", f"{COPIES}.cgp", "games-1", f"games-{COPIES}"):
        trials[name] = lambda name=name: first_run(work / name, "--workers", 1).seconds
    if magpie:
        _show_agreement(magpie, lines, positions)
        trials["magpie, start"] = lambda: magpie.run(lines[:1], False)[0]
        trials["magpie, best"] = lambda: magpie.run(lines, False)[0]
        trials["magpie, list"] = lambda: magpie.run(lines[:LISTED], True)[0]
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(ROUNDS)]
    least = {name: min(each[name] for each in rounds) for name in trials}
    for name, sample in samples.items():
        best, listed = least[f"best, {name}"] * 1e6, least[f"list, {name}"] * 1e6
        print(f"kernel, {name} ({len(sample.boards):,}): best move {best:.1f} µs, all moves {listed:.0f} µs")
    _show_runs(least, len(lines), sum(len(game.positions) for game in games))


def _per_position(positions: Positions, top: int | None) -> float:
    lexicon = load_lexicon(open_wordlist(), RULES.tiles)
    start = time.perf_counter()
    for _ in find_moves(RULES, lexicon, positions, top):
        pass
    return (time.perf_counter() - start) / max(1, len(positions.boards))


def _show_agreement(magpie: Magpie, lines: list[str], positions: Positions) -> None:
    best, _ = best_moves_and_bingos(RULES, load_lexicon(open_wordlist(), RULES.tiles), positions)
    ours = np.zeros(len(lines), int)
    ours[best.positions] = best.moves.score
    for mode, every_move in (("listing all moves", True), ("searching for the best", False)):
        theirs = np.array(re.findall(r"^1: .* (\d+) +\S+ *$", magpie.run(lines, every_move)[1], re.M), int)
        same, lower, higher = (theirs == ours).sum(), (theirs < ours).sum(), (theirs > ours).sum()
        print(f"MAGPIE's best score, {mode}: {same:,} the same as ours, {lower:,} lower, {higher:,} higher")


def _show_runs(least: dict[str, float], positions: int, turns: int) -> None:
    further = (least[f"{COPIES}.cgp"] - least["1.cgp"]) / ((COPIES - 1) * positions)
    turn = (least[f"games-{COPIES}"] - least["games-1"]) / ((COPIES - 1) * turns)
    print(f"whole run, one worker: {least['1.cgp']:.2f} s; each further position {further * 1e6:.1f} µs")
    print(f"each further GCG turn: {turn * 1e6:.1f} µs, {turn / further:.2f} times a position")
    if "magpie, best" not in least:
        return
    command_line = least["magpie, best"]
    library = command_line / positions / COMMAND_LINE_FACTOR
    overhead = library * (COMMAND_LINE_FACTOR - 1)
    listing = (least["magpie, list"] - least["magpie, start"]) / min(LISTED, positions) - overhead
    print(f"MAGPIE's command line: {command_line:.2f} s")
    print(f"MAGPIE's library: best move {library * 1e6:.0f} µs, all moves {listing * 1e6:.0f} µs")
    ratios = {
        "best-move kernel": library / least["best, all racks"],
        "best-move kernel, shuffled": library / least["best, shuffled"],
        "all-moves kernel": listing / least["list, all racks"],
        "further position": library / further,
        "whole run": command_line / least["1.cgp"],
    }
    for name, ratio in ratios.items():
        print(f"{name}: {ratio:.2f} times as fast")

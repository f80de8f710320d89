"""The move search and the run around it, beside MAGPIE if one is given.

Each round times everything, and what is compared runs back to back, so both sides meet the same noise.
A figure is the median over the rounds, with its range.
"""

import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.measure import first_run
from benchmarks.selfplay import RULES, play_games, write_archive
from pipeline.kinds.positions.cgp_lines import read_positions
from pipeline.kinds.positions.checks import cgp_positions
from pipeline.lexicon.indices import load_lexicon
from pipeline.lexicon.tiles import BLANK
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.scrabble.equity import NO_LEAVES, unseen_tiles
from pipeline.scrabble.grade import search_best, verdicts_of
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.position import Positions
from pipeline.text import Document

ROUNDS = 7
GAMES = 2000
LISTED = 5000  # positions whose moves are all listed
COPIES = 4  # the cost of a further position is the slope between one copy of the input and so many
COMMAND_LINE_FACTOR = 2.35  # MAGPIE's command line costs so many times its library, for a best move


class Magpie(NamedTuple):
    folder: Path
    lexicon: str

    def ask(self, settings: str, commands: str, timeout: float | None = None) -> str:
        """What it prints, on one thread and with its word map."""
        usual = f"-lex {self.lexicon} -wmp true -threads 1 -hr false -savesettings false"
        return subprocess.run(
            [self.folder / "bin" / "magpie", "set", "-mode", "sync"], cwd=self.folder,
            input=f"set {usual} {settings}\n{commands}",
            capture_output=True, text=True, check=True, timeout=timeout,
        ).stdout  # fmt: skip

    def run(self, lines: list[str], every_move: bool) -> tuple[float, str]:
        record, plays = ("all", 200_000) if every_move else ("best", 1)
        settings = f"-s1 score -s2 score -r1 {record} -r2 {record} -numplays {plays}"
        commands, start = "".join(f"cgp {line}\ngen\n" for line in lines), time.perf_counter()
        said = self.ask(f"{settings} -maxnumdplays 1 -shwithmoves false", commands)
        return time.perf_counter() - start, said

    def autoplay(self, games: int) -> float:
        """The seconds for so many games by equity, on one thread and with its word map."""
        settings = f"-lex {self.lexicon} -wmp true -threads 1 -seed 1 -savesettings false"
        start = time.perf_counter()
        command = [self.folder / "bin" / "magpie", "autoplay", "games", str(games), *settings.split()]
        subprocess.run(command, cwd=self.folder, capture_output=True, check=True)
        return time.perf_counter() - start

    def per_listing(self, lines: list[str]) -> float:
        """In µs, without the time that it takes to start."""
        return (
            1e6 * (self.run(lines, every_move=True)[0] - self.run(lines[:1], every_move=True)[0]) / len(lines)
        )


def main(work: Path, positions_file: Path | None, magpie: Magpie | None) -> None:
    games = play_games([(0.7, 0.7)] * GAMES, seed=1)
    lines, positions = positions_of(games, positions_file)
    for copies in (1, COPIES):
        (work / f"{copies}.cgp").write_text("\n".join(lines * copies))
        write_archive(work / f"games-{copies}", games, range(GAMES * copies))
    blanks = (positions.racks == BLANK).sum(axis=1)
    samples = {"all racks": positions} | {f"{n} blanks": positions.only(blanks == n) for n in range(3)}
    samples["3 blanks"] = _with_three_blanks(positions)
    samples["shuffled"] = positions.only(np.random.default_rng(1).permutation(len(lines)))
    print(", ".join(f"{name}: {len(sample.boards):,} positions" for name, sample in samples.items()))
    first_run(work / "1.cgp")  # warms the caches
    _per_position(positions, 1)
    if magpie:
        _show_agreement(magpie, lines, positions)
    turns = sum(len(game.positions) for game in games)
    rounds = [_round(work, lines, samples, turns, magpie) for _ in range(ROUNDS)]
    for name in rounds[0]:
        values = [each[name] for each in rounds]
        print(f"{name}: {statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


def positions_of(games: list, file: Path | None) -> tuple[list[str], Positions]:
    """The file's if there is one, else the games'; as CGP and as arrays."""
    lines = file.read_text().splitlines() if file else [line for game in games for line in game.positions]
    return lines, cgp_positions(read_positions(Document("", "\n".join(lines)))[0], RULES)[1]


def _with_three_blanks(positions: Positions) -> Positions:
    """The standard set has only two, so these racks are made up."""
    full_racks = np.flatnonzero(positions.racks.all(axis=1) & (positions.racks != BLANK).all(axis=1))
    boards, racks = positions.only(np.random.default_rng(1).choice(full_racks, 50))
    racks[:, :3] = BLANK
    return Positions(boards, racks)


def _round(
    work: Path, lines: list[str], samples: dict[str, Positions], turns: int, magpie: Magpie | None
) -> dict[str, float]:
    def seconds(name: str) -> float:
        return first_run(work / name, "--workers", 1).seconds

    games = seconds(f"games-{COPIES}") - seconds("games-1")
    longer, whole = seconds(f"{COPIES}.cgp"), seconds("1.cgp")
    command_line = magpie.run(lines, every_move=False)[0] if magpie else 0
    best = {name: _per_position(sample, 1) for name, sample in samples.items()}
    listing = {name: _per_position(sample.only(slice(LISTED)), None) for name, sample in samples.items()}
    further, turn = 1e6 * (longer - whole) / (COPIES - 1) / len(lines), 1e6 * games / (COPIES - 1) / turns
    figures = {f"best move, {name}, µs": value for name, value in best.items()}
    figures |= {f"all moves, {name}, µs": value for name, value in listing.items()}
    figures |= {"whole run, s": whole, "further position, µs": further, "further GCG turn, µs": turn}
    figures["further GCG turn, in positions"] = turn / further
    if not magpie:
        return figures
    library = 1e6 * command_line / len(lines) / COMMAND_LINE_FACTOR
    their_listing = magpie.per_listing(lines[:LISTED]) - library * (COMMAND_LINE_FACTOR - 1)
    return figures | {
        "MAGPIE's command line, s": command_line,
        "MAGPIE's library, best move, µs": library,
        "MAGPIE's library, all moves, µs": their_listing,
        "times as fast: best-move kernel": library / best["all racks"],
        "times as fast: best-move kernel, shuffled": library / best["shuffled"],
        "times as fast: all-moves kernel": their_listing / listing["all racks"],
        "times as fast: further position": library / further,
        "times as fast: whole run": command_line / whole,
    }


def _per_position(positions: Positions, top: int | None) -> float:
    """In µs."""
    lexicon = load_lexicon(open_wordlist(), RULES.tiles)
    start = time.perf_counter()
    for _ in find_moves(RULES, lexicon, positions, top):
        pass
    return 1e6 * (time.perf_counter() - start) / max(1, len(positions.boards))


def _show_agreement(magpie: Magpie, lines: list[str], positions: Positions) -> None:
    lexicon = load_lexicon(open_wordlist(), RULES.tiles)
    bests = search_best(RULES, lexicon, positions, NO_LEAVES, unseen_tiles(RULES, positions))
    ours = verdicts_of(bests, positions, lexicon).best["score"]
    for mode, every_move in (("listing all moves", True), ("searching for the best", False)):
        theirs = np.array(re.findall(r"^1: .* (\d+) +\S+ *$", magpie.run(lines, every_move)[1], re.M), int)
        same, lower, higher = (theirs == ours).sum(), (theirs < ours).sum(), (theirs > ours).sum()
        print(f"MAGPIE's best score, {mode}: {same:,} the same as ours, {lower:,} lower, {higher:,} higher")

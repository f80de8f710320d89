"""What lexmill and MAGPIE both do, each from its command line, held to one core.

A *rate* leaves out the time that a program takes to start, which is that of the same command on a tiny input.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks.magpie import ENDGAME, PLIES, Magpie
from benchmarks.measure import LEXMILL, Said, on_one_core, show_rounds
from benchmarks.review import situation

ROUNDS = 3
OUR_GAMES, THEIR_GAMES = 8000, 2000  # so that both take about as long
# By name: how many positions, our deals for each of 12 candidates, and MAGPIE's, of which it drops none.
SIMULATIONS = {"40 deals for each candidate": (96, 40, 40), "dropping candidates": (24, 500, 100)}
_SIM = "-numplays 12 -plies 2 -iterations {} -minplayiterations {} -scondition none -sr rr"
_ONE_MOVE = "-numplays 1 -maxnumdplays 1 -shwithmoves false"


def main(work: Path, magpie: Magpie, positions: list[str], endgames: list[str]) -> None:
    early = to_simulate(positions)
    _compare("self-play, games a second", _our_games, _their_games, magpie)
    for name, (count, our_deals, their_deals) in SIMULATIONS.items():
        ours = partial(_our_sim, work, early[:count], our_deals)
        theirs = partial(_their_sim, early[:count], their_deals)
        _compare(f"simulation, {name}, iterations a second", ours, theirs, magpie)
    ours, theirs = partial(_our_endgames, work, endgames), partial(_their_endgames, endgames)
    _compare(f"{len(endgames)} endgames, whole command, seconds", ours, theirs, magpie, is_rate=False)
    ours, theirs = partial(_our_positions, work, positions), partial(_their_positions, positions)
    _compare(f"{len(positions):,} positions, whole command, seconds", ours, theirs, magpie, is_rate=False)
    _show_agreement(work, positions, magpie)


def to_simulate(positions: list[str]) -> list[str]:
    """Take positions from the middle of games, without the opponent's rack, which MAGPIE would use."""
    lines = (re.sub(r"( \S*/)\S*", r"\1", line, count=1) for line in positions[:5000:13])
    return [line for line in lines if len((seen := situation(line)).unseen) > 21 and seen.board.any()]


def _compare(
    work: str,
    ours: Callable[[], float],
    theirs: Callable[[Magpie], float],
    magpie: Magpie,
    is_rate: bool = True,
) -> None:
    """In each round, against whichever of MAGPIE's settings was the faster."""

    def one_round() -> dict[str, float]:
        own, others = ours(), {f"MAGPIE, {name}": theirs(each) for name, each in magpie.variants().items()}
        ratio = own / max(others.values()) if is_rate else min(others.values()) / own
        return {"lexmill": own, **others, "times as fast": ratio}

    print(work)
    ours()  # warms the caches
    show_rounds([one_round() for _ in range(ROUNDS)])


def _lexmill(*arguments: object) -> Said:
    return on_one_core([LEXMILL, *map(str, arguments)])


def _saved(work: Path, lines: list[str]) -> Path:
    (path := work / "positions.cgp").write_text("\n".join(lines))
    return path


def _our_games() -> float:
    few, many = (
        _lexmill("duel", "shipped", "shipped", "--workers", 1, "--games", n) for n in (4, 4 + OUR_GAMES)
    )
    return OUR_GAMES / (many.seconds - few.seconds)


def _their_games(magpie: Magpie) -> float:
    few, many = (magpie.ask("-seed 1", f"autoplay games {n}\n") for n in (4, 4 + THEIR_GAMES))
    return THEIR_GAMES / (many.seconds - few.seconds)


def _our_sim(work: Path, lines: list[str], deals: int) -> float:
    """Candidates that fall behind drop out, but only after the first 40 deals."""
    return _iterations_a_second(
        lambda some: _lexmill("review", _saved(work, some), "--iterations", deals), lines, r"% +(\d+)$"
    )


def _their_sim(lines: list[str], deals: int, magpie: Magpie) -> float:
    settings = _SIM.format(12 * deals, deals)
    return _iterations_a_second(
        lambda some: magpie.for_each(some, settings, "gen\nsim"), lines, r"Iters: +(\d+)"
    )


def _iterations_a_second(simulate: Callable[[list[str]], Said], lines: list[str], counts: str) -> float:
    few, many = simulate(lines[:1]), simulate(lines)
    first, total = (sum(map(int, re.findall(counts, said.text, re.M))) for said in (few, many))
    return (total - first) / (many.seconds - few.seconds)


def _our_endgames(work: Path, lines: list[str]) -> float:
    said = _lexmill("review", _saved(work, lines), "--nodes", 10**8)
    assert said.text.count("(proved)") == len(lines)
    return said.seconds


def _their_endgames(lines: list[str], magpie: Magpie) -> float:
    said = magpie.for_each(lines, ENDGAME, "endgame")
    assert said.text.count(f"depth: {PLIES},") == len(lines)
    return said.seconds


def _our_positions(work: Path, lines: list[str]) -> float:
    out = work / f"out-{len(list(work.iterdir()))}"
    return _lexmill("run", _saved(work, lines), "--out", out, "--workers", 1, "--no-report").seconds


def _their_positions(lines: list[str], magpie: Magpie) -> float:
    both = "gen -s1 score -s2 score\ngen -s1 equity -s2 equity"
    return magpie.for_each(lines, f"-r1 best -r2 best {_ONE_MOVE}", both).seconds


def _show_agreement(work: Path, lines: list[str], magpie: Magpie) -> None:
    solved = pl.read_parquet(next(work.glob("out-*")) / "latest/positions/*.parquet").sort("item")
    ours = solved["best_score"].fill_null(0)
    said = magpie.for_each(lines, f"-s1 score -s2 score -r1 best -r2 best {_ONE_MOVE}", "gen")
    theirs = pl.Series(re.findall(r"^1: .* (\d+) +\S+ *$", said.text, re.M)).cast(int)
    same, lower, higher = (theirs == ours).sum(), (theirs < ours).sum(), (theirs > ours).sum()
    print(f"MAGPIE's best score: {same:,} the same as ours, {lower:,} lower, {higher:,} higher")

"""The puzzle desk: marking a million answers, and mining games."""

import random
from pathlib import Path

from benchmarks.measure import lexmill
from benchmarks.selfplay import play_games, write_archive
from lexmill import run

GAMES, ANSWERS, SOLVERS, MOVES = 200, 1_000_000, 5000, 100


def main(work: Path) -> None:
    inputs, out = work / "inputs", work / "out"
    games = play_games([(0.7, 0.7)] * GAMES, seed=1)
    write_archive(inputs, games, range(GAMES))
    (inputs / "boards.cgp").write_text("".join(f"{line}\n" for game in games for line in game.positions))
    moves = run(inputs, out, top=MOVES, write_report=False).table("moves").select("item", "move").collect()
    for answers in (ANSWERS // 10, ANSWERS):
        (inputs / "answers.csv").write_text(sheet(moves.rows(), answers))
        cost = lexmill("run", inputs, "--out", out, "--top", MOVES)
        print(f"{answers:,} answers to {moves['item'].n_unique():,} boards, with the report: {cost}")
    for tags in ([], ["--tag", "missed-bingo"], ["--tag", "endgame"]):
        cost = lexmill("mine", "--out", out, "--into", work / "mined.cgp", *tags)
        puzzles = len((work / "mined.cgp").read_text().splitlines())
        print(f"mine {' '.join(tags)} on {GAMES} games: {puzzles:,} puzzles in {cost.seconds:.1f} s")


def sheet(moves: list[tuple[int, str]], answers: int) -> str:
    """One answer in ten has its last letter wrong."""
    chance, rows = random.Random(1), ["solver,puzzle,item,answer"]
    for item, move in chance.choices(moves, k=answers):
        answer = move[:-1] + "V" if chance.random() < 0.1 else move
        rows.append(f"Bot {chance.randrange(SOLVERS)},boards.cgp,{item},{answer}")
    return "\n".join(rows)

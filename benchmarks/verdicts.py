"""How often a review clears a turn that equity alone would call a mistake."""

from pathlib import Path

import polars as pl
from polars import col

from benchmarks.measure import lexmill
from benchmarks.selfplay import play_games, write_archive
from lexmill import Results
from lexmill.tables.verdicts import MISTAKES, with_verdicts

GAMES = 100
BAGS = (0, 1, 7, 14, 21, 35)
LOSSES = (3, 5, 8, 10, 15, 20, 25, 40)
TURN = ["source", "item", "turn"]


def main(work: Path, games: Path | None) -> None:
    if not games:
        write_archive(games := work / "games", play_games([(0.7, 0.7)] * GAMES, seed=2), range(GAMES))
    lexmill("run", games, "--out", work / "out", "--review", "all", "--no-report")
    compare(Results(work / "out"))


def compare(results: Results) -> None:
    reviewed = results.table("verdicts").filter(judged_by="review").select(*TURN, by_review="mistake")
    turns = with_verdicts(results.table("turns")).join(reviewed, TURN).collect()
    print("Turns that a review cleared, by the least equity lost and the least tiles in the bag:")
    for bag, rows in _bands(turns, "bag", BAGS):
        cells = (f"{least}: {_cleared(rows.filter(col('equity_lost') >= least))}" for least in LOSSES)
        print(f"  bag {bag:2}  " + "  ".join(cell.ljust(12) for cell in cells))
    print("The review's classes, by the least equity lost, where equity gives a verdict:")
    for least, rows in _bands(turns.drop_nulls("mistake"), "equity_lost", LOSSES):
        print(
            f"  {least:2}  " + ", ".join(f"{(rows['by_review'] == name).sum()} {name}" for name in MISTAKES)
        )
    print(f"Of the mistakes by equity, a review cleared {_cleared(turns.filter(col('mistake') != 'none'))}.")


def _bands(turns: pl.DataFrame, column: str, edges: tuple[int, ...]) -> list[tuple[int, pl.DataFrame]]:
    bounds = zip(edges, (*edges[1:], float("inf")), strict=True)
    return [(low, turns.filter(col(column).is_between(low, high, "left"))) for low, high in bounds]


def _cleared(turns: pl.DataFrame) -> str:
    return f"{(turns['by_review'] == 'none').sum()}/{turns.height}"

"""How well reads foretell the opponent's rack, and how much of the spread luck explains."""

from pathlib import Path

import numpy as np
import polars as pl
from polars import col

from benchmarks.measure import lexmill
from benchmarks.selfplay import write_archive
from benchmarks.strength import by_equity, mean_and_margin, play_game
from lexmill import Results

GAMES = 200
LIGHTEST = "reviews.iterations = 20\nreviews.candidates = 1\nreviews.nodes = 1"  # these need no simulation
GAME = ["source", "item"]


def main(work: Path, games: Path | None) -> None:
    if not games:
        played = [play_game(f"reads-{number}", (by_equity, by_equity)) for number in range(GAMES)]
        write_archive(games := work / "games", played, range(GAMES))
    (work / "job.toml").write_text(LIGHTEST)
    lexmill("run", games, "--out", work / "out", "--job", work / "job.toml", "--review", "all", "--no-report")
    score_reads(Results(work / "out"))
    explain_spread(Results(work / "out"))


def score_reads(results: Results) -> None:
    """The opponent's rack is that of their next turn, if the log has it in full."""
    turns = results.table("turns").drop_nulls("rack_status").sort(*GAME, "turn")
    # Where a log has only the tiles played, its few full racks are bingos, which are no fair sample.
    is_fair = (col("rack_status") == "full").mean().over(*GAME, "seat") >= 0.9
    known = pl.when(is_fair, rack_status="full").then("rack")
    turns = turns.with_columns(known=known).select(*GAME, "turn", other=col("known").shift(-1).over(GAME))
    rows = results.table("reads").join(turns.drop_nulls(), [*GAME, "turn"]).collect()
    rows = rows.with_columns(holds=col("other").str.contains(col("tile"), literal=True).cast(pl.Float64))
    errors = rows.group_by(GAME).agg(((col("chance", "prior") - col("holds")) ** 2).sum())
    gains = (100 * (errors["prior"] - errors["chance"]) / errors["prior"].mean()).to_numpy()
    print(f"{rows.n_unique([*GAME, 'turn'])} reads improve the Brier score by {mean_and_margin(gains)}%")
    for name, chosen in (
        ("All tiles", rows),
        ("Tiles 10 points above the prior", rows.filter(col("chance") - col("prior") >= 0.1)),
    ):
        bands = chosen.group_by(band=(5 * col("chance")).floor().clip(0, 4)).agg(
            col("chance", "holds").mean(), pl.len()
        )
        cells = (f"{said:.0%} {held:.0%} ({count})" for _, said, held, count in bands.sort("band").rows())
        print(f"  {name}, said and held: " + "; ".join(cells))


def explain_spread(results: Results) -> None:
    lucks = results.table("reviews").select("luck").drop_nulls().collect()["luck"].to_numpy()
    print(f"Luck is {mean_and_margin(lucks, 2)} a turn, in {len(lucks)} turns")
    seats = results.table("game_mistakes").filter(
        col("luck_turns") >= 0.9 * col("reviewed_turns"), col("coverage") >= 0.9
    )
    seats = seats.join(results.table("scores").filter("counts"), [*GAME, "player"]).sort("seat")
    games = seats.group_by(GAME).agg(
        col("spread").first(), col("luck").first() - col("luck").last(), pl.len()
    )
    spread, luck = games.filter(len=2).select("spread", "luck").collect().to_numpy().T
    left = np.var(spread - luck) / np.var(spread)
    slope = np.polyfit(luck, spread, 1)[0]
    print(f"In {len(spread)} games it explains {1 - left:.0%} of the spread's variance; slope {slope:.2f}")

"""What the last run changed in the games and the standings."""

from dataclasses import replace
from typing import Any

import polars as pl
from polars import col

from lexmill.leaderboards.selection import OVERALL, VARIANTS, Selection, select_games
from lexmill.leaderboards.standings import ranked_results
from lexmill.site.pages import Pages
from lexmill.store.segments import POLARS_ERRORS
from lexmill.tables.games import SEAT
from lexmill.tables.table import ITEM

Run = dict[str, Any]  # a row of the table `runs`

_MOVERS_SHOWN = 10


def last_notable_run(runs: pl.DataFrame) -> Run | None:
    """Return the last run if it failed, and else the last that published. A quiet night changes no page."""
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    notable = runs.filter((col("outcome") == "published") | (is_last & (col("outcome") != "unchanged")))
    columns = ("started", "outcome", "snapshot", "quick_snapshot", "added", "changed", "removed")
    return notable.select(columns).row(-1, named=True) if notable.height else None


def changes_in(pages: Pages, standings: pl.DataFrame, run: Run | None) -> dict[str, Any] | None:
    """Compare the games and standings with those before the run, if it published them and those are kept."""
    now = pages.selection
    if run is None or (run["outcome"], run["snapshot"]) != ("published", now.snapshot.name):
        return None
    previous = now.snapshot.previous()
    while previous and run["quick_snapshot"] and int(previous.name) >= int(run["quick_snapshot"]):
        previous = previous.previous()
    if previous is None:
        return None
    try:
        before = select_games(previous, now.options)
    except (OSError, *POLARS_ERRORS):
        return None  # the run may have been made to replace a damaged snapshot
    if before.games.is_empty() and now.games.is_empty():
        return None
    # Under today's names, or joining two would make all their games look new.
    seats = before.seats.with_columns(was_called="player").update(now.seats.select(*SEAT, "player"), on=SEAT)
    movers = _movers(standings, replace(before, seats=seats))
    return {
        "renamed": seats.filter(col("player") != col("was_called"))["player"].n_unique(),
        "new_games": now.games.join(before.games, ITEM, "anti").height,
        "gone_games": before.games.join(now.games, ITEM, "anti").height,
        "movers": {
            variant: pages.excerpt(rows, _MOVERS_SHOWN, f"{variant}-changes", f"{label}: what changed")
            for variant, label in VARIANTS.items()
            if (rows := movers.filter(variant=variant).drop("variant")).height
        },
    }


def _movers(standings: pl.DataFrame, before: Selection) -> pl.DataFrame:
    """List the players whose rank or results have changed, in the order of today's standings."""
    figures = ("rank", "games", "wins", "spread")
    old = ranked_results(before, OVERALL).select("variant", "player", *figures)
    both = standings.join(old, ["variant", "player"], "left", suffix="_before", maintain_order="left")
    moved = both.filter(pl.any_horizontal(col(name).ne_missing(col(f"{name}_before")) for name in figures))
    gains = {f"{name}_gained": col(name) - col(f"{name}_before").fill_null(0) for name in figures[1:]}
    return moved.select("variant", "rank", "player", places=col("rank_before") - col("rank"), **gains)

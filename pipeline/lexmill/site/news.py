"""What an organiser looks for after a run: what changed."""

from typing import Any, NamedTuple

import polars as pl
from polars import col

from lexmill.leaderboards.selection import OVERALL, Selection, select_games
from lexmill.leaderboards.standings import ranked_results
from lexmill.store.segments import POLARS_ERRORS
from lexmill.tables.table import ITEM

_TOLD = ("started", "outcome", "snapshot", "quick_snapshot", "added", "changed", "removed")


class Difference(NamedTuple):
    """Between the games that count now, and those that did before the last run."""

    new_games: int
    gone_games: int
    movers: pl.DataFrame


class Changes(NamedTuple):
    run: dict[str, Any] | None  # a row of `runs`
    difference: Difference | None  # if that run published these tables, and the ones before are still kept


def telling_run(runs: pl.DataFrame) -> dict[str, Any] | None:
    """The last run if it failed, and else the last that changed anything. A quiet night changes no page."""
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    telling = runs.filter((col("outcome") == "published") | (is_last & (col("outcome") != "unchanged")))
    return telling.select(_TOLD).row(-1, named=True) if telling.height else None


def what_changed(selection: Selection, standings: pl.DataFrame, run: dict[str, Any] | None) -> Changes:
    if run is None:
        return Changes(None, None)
    previous = selection.snapshot.previous()
    if previous and previous.name == run["quick_snapshot"]:
        previous = previous.previous()
    if previous is None or (run["outcome"], run["snapshot"]) != ("published", selection.snapshot.name):
        return Changes(run, None)
    try:
        before = select_games(previous, selection.options)
    except (OSError, *POLARS_ERRORS):
        return Changes(run, None)  # the run may have been made to replace a damaged snapshot
    new, gone = (
        a.games.join(b.games, ITEM, "anti").height for a, b in ((selection, before), (before, selection))
    )
    return Changes(run, Difference(new, gone, _movers(standings, before)))


def _movers(standings: pl.DataFrame, before: Selection) -> pl.DataFrame:
    """The players whose rank or results differ, in the order of today's standings."""
    figures = ("rank", "games", "wins", "spread")
    old = ranked_results(before, OVERALL).select("variant", "player", *figures)
    both = standings.join(old, ["variant", "player"], "left", suffix="_before", maintain_order="left")
    return both.filter(
        pl.any_horizontal(col(name).ne_missing(col(f"{name}_before")) for name in figures)
    ).select(
        "variant",
        "rank",
        "player",
        places=col("rank_before") - col("rank"),
        **{f"{name}_gained": col(name) - col(f"{name}_before").fill_null(0) for name in figures[1:]},
    )

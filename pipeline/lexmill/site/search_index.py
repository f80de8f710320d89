"""What the search box finds: players, events, puzzles and solvers."""

from collections.abc import Iterable

import polars as pl
from polars import col

from lexmill.site.addresses import PUZZLE_PAGE, in_address, page_of, view
from lexmill.site.markup import Links
from lexmill.site.shards import as_script, packed_columns
from lexmill.store.snapshots import Snapshot
from lexmill.tables.games import SCORES


def search_index(snapshot: Snapshot, links: Links, puzzles: pl.DataFrame, solvers: pl.DataFrame) -> bytes:
    """`also` has other words that lead to the same: a player's other spellings, a puzzle's path."""
    spellings = (
        snapshot.scan(SCORES)
        .select("player", "name", "nickname")
        .unique()
        .unpivot(index="player")
        .group_by("player")
        .agg(also=col("value").filter(col("value") != col("player").first()).unique().sort().str.join(" "))
        .collect()
    )
    players = _named("player", links.players).join(spellings, "player", "left", maintain_order="left")
    # A file without titles is found by its path, and the viewer leads on from its first puzzle.
    findable = puzzles.filter(col("title").is_not_null() | col("source").is_first_distinct())
    entries = [
        players.select(
            "also", name="player", kind=pl.lit("player"), address=page_of("player", links.players)
        ),
        _named("event", links.events).select(
            name="event", kind=pl.lit("event"), address=page_of("event", links.events)
        ),
        findable.select("kind", name="puzzle", also="source", address=view(PUZZLE_PAGE)),
        solvers.select(
            name="solver",
            kind=pl.lit("solver"),
            address="index.html?solvers.find=" + in_address("solver") + "#solvers",
        ),
    ]
    return as_script(packed_columns(pl.concat(entries, how="diagonal")))


def _named(column: str, pages: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame({column: list(pages)}, {column: pl.String})

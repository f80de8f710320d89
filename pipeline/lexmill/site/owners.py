"""The rows of each *owner*, a player or an event: telling if they changed, and sharing them out."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from polars import col

from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import VARIANTS

ROWS_AT_A_TIME = 100_000


def keys_of(owner: str, frames: Frames) -> dict[str, str]:
    """For each owner, a key that changes with any of its rows, or with their order.

    A game's `place` is left out: it moves with every earlier game, and says nothing that the dates do not.
    """

    def digests(name: str, rows: pl.DataFrame) -> pl.DataFrame:
        placed = rows.drop("place", strict=False).with_columns(
            in_table=pl.lit(name), in_place=pl.int_range(pl.len()).over(owner)
        )
        return rows.select(owner).with_columns(digest=placed.hash_rows()).group_by(owner).sum()

    sums = pl.concat(digests(name, rows) for name, rows in frames.items()).drop_nulls().group_by(owner).sum()
    return {name: f"{owner} {digest:x}" for name, digest in sums.iter_rows()}


def in_batches(owner: str, names: list[str], frames: Frames) -> Iterator[tuple[list[str], Frames]]:
    """Some owners at a time, with their rows, so that the HTML of all is never in memory at once."""
    wanted = _rows_of(owner, pl.Series(names, dtype=pl.String), frames)
    sizes = pl.concat(rows.select(owner) for rows in wanted.values()).group_by(owner).len()
    for _, batch in sizes.group_by(col("len").cum_sum() // ROWS_AT_A_TIME):
        yield batch[owner].to_list(), _rows_of(owner, batch[owner], wanted)


def parts_of(name: str, pieces: dict[str, dict[Any, Any]], *needed: str) -> dict[str, dict[str, Any]]:
    """An owner's share of each piece, for the variants in which it has one of those `needed`."""
    return {
        variant: {piece: shares.get((variant, name)) for piece, shares in pieces.items()}
        for variant in VARIANTS
        if any((variant, name) in pieces[piece] for piece in needed)
    }


def _rows_of(owner: str, names: pl.Series, frames: Frames) -> Frames:
    return {name: rows.filter(col(owner).is_in(names.implode())) for name, rows in frames.items()}

"""Work out the pages and the leaderboards of only those players and events whose games have changed.

They are done in batches, which saves memory. The rows of all the others are read back
from the Parquet files of the published site.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from polars import col

from lexmill.leaderboards.leaderboard import Frames, Leaderboard, QueryContext
from lexmill.leaderboards.selection import PER_EVENT, VARIANTS, Scope
from lexmill.leaderboards.tallies import with_tallies
from lexmill.site.downloads import download_path, put_downloads
from lexmill.site.game_viewer import item_versions
from lexmill.site.pages import Pages
from lexmill.site.shards import hash_items
from lexmill.support.frames import is_one_of
from lexmill.support.hashes import short_hash
from lexmill.tables.table import ITEM

Blocks = dict[str, dict[Any, Any]]  # the HTML and the figures of pages: by name, then by variant and subject

ROWS_AT_A_TIME = 120_000
_MOST_BATCHES = 8  # each scans the whole archive's mistakes, so more would make the time grow as a square


class Batch(NamedTuple):
    names: pl.Series  # of some players or events
    context: QueryContext  # of their games
    rows: Frames  # of their leaderboards


class Subjects:
    """The players or the events of a site, by `scope`, with their rows of some leaderboards.

    A subject is unchanged if its games are, and its rows of `depends_on`. `paths` has the subjects' pages.
    """

    def __init__(
        self,
        pages: Pages,
        context: QueryContext,
        scope: Scope,
        leaderboards: list[Leaderboard],
        paths: Mapping[str, str],
        depends_on: list[pl.DataFrame],
    ) -> None:
        self._draft, self._context, self._leaderboards = pages.draft, context, leaderboards
        self._scope, self._column = scope, scope[-1]
        self._parts: dict[str, list[bytes]] = defaultdict(list)  # of each leaderboard, compressed
        self.hashes = _hash_by(self._column, [context.shared(_seat_hashes), *depends_on])
        self.unchanged: dict[str, Path] = {}  # each with the folder of a site that has its page and its rows
        files, options = list(map(self._parquet_path, leaderboards)), short_hash(pages.site.options)
        with_rows = replace(
            pages.draft, earlier=[site for site in pages.draft.earlier if site.is_intact(files)]
        )
        for name, digest, _ in self.hashes.iter_rows():
            rows_hash = f"{self._column} {options} {digest:x}"
            if found := with_rows.find_group(rows_hash):
                self.unchanged[name] = found[0]
            pages.draft.record_group(rows_hash, {paths[name]: None} if name in paths else {})

    def update(self, write_pages: Callable[[Batch], None]) -> None:
        """Work out the leaderboards of the changed subjects, and have their pages written, batch by batch."""
        changed = self.hashes.filter(~self._is_among(self.unchanged)).sort(self._column)
        size = max(ROWS_AT_A_TIME, int(changed["rows"].sum()) // _MOST_BATCHES + 1)
        batches = changed.with_columns(col("rows").cum_sum() // size).partition_by("rows")
        # Without any subject, an empty batch still gives the leaderboards their columns.
        for batch in batches if self.hashes.height else [changed]:
            write_pages(self._work_out(batch[self._column]))

    def rows(self, leaderboard: Leaderboard) -> pl.DataFrame:
        """Put a leaderboard together, after `update`."""
        parts = [pl.read_ipc(part) for part in self._parts[leaderboard.name]]
        for folder in set(self.unchanged.values()):
            published = pl.read_parquet((folder / self._parquet_path(leaderboard)).read_bytes())
            names = (name for name, found in self.unchanged.items() if found == folder)
            parts.append(published.filter(self._is_among(names)))
        rows = pl.concat(parts)
        return rows.sort(self._scope, maintain_order=True) if len(parts) > 1 else rows

    def put_downloads(self) -> set[str]:
        """Write the leaderboards' files, and return the names of those that have any rows."""
        return {
            each.name
            for each in self._leaderboards
            if put_downloads(self._draft, each, self.rows(each), self._scope)
        }

    def _work_out(self, names: pl.Series) -> Batch:
        whole, is_event = with_tallies(self._context), self._scope == PER_EVENT
        context = self._context.narrowed(whole.of_events(names) if is_event else whole.of_players(names))
        rows = {}
        for each in self._leaderboards:
            rows[each.name] = each.rows(context, self._scope)
            part = each.declared_columns(rows[each.name]).write_ipc(None, compression="lz4")
            self._parts[each.name].append(part.getvalue())
        return Batch(names, context, rows)

    def _is_among(self, names: Iterable[str]) -> pl.Expr:
        return is_one_of(self._column, pl.Series(list(names), dtype=pl.String))

    def _parquet_path(self, leaderboard: Leaderboard) -> str:
        return download_path(f"{leaderboard.name}.parquet", self._scope)


def _seat_hashes(context: QueryContext) -> pl.DataFrame:
    """List the seats in the order of play, each with a `digest` that changes with anything in its game.

    The numbers `game` and `place` are left out of it, since they move with every earlier game.
    """
    selection = with_tallies(context)
    seats, versions = selection.seats, hash_items(selection.games[ITEM], item_versions(context.snapshot))
    hashes = seats.drop("game", "place").hash_rows() + versions[seats["game"]]
    seats = seats["event", "player", "game", "place"].with_columns(digest=hashes)
    of_game = col("digest").sum().over("game")
    return seats.sort("place", maintain_order=True).select("event", "player", of_game)


def _hash_by(column: str, frames: list[pl.DataFrame]) -> pl.DataFrame:
    """Count each subject's `rows`, and give it a `digest` that changes with them or with their order."""

    def digests(number: int, rows: pl.DataFrame) -> pl.DataFrame:
        placed = rows.with_columns(in_frame=number, in_place=pl.int_range(pl.len()).over(column))
        return pl.DataFrame([rows[column], placed.hash_rows().alias("digest")])

    return (
        pl.concat(digests(*each) for each in enumerate(frames))
        .group_by(column)
        .agg(col("digest").sum(), rows=pl.len())
    )


def sections_of(subject: str, blocks: Blocks, *needed: str) -> dict[str, dict[str, Any]]:
    """Pick a player's or an event's blocks, for each variant in which it has any of those `needed`."""
    return {
        variant: {name: by_subject.get((variant, subject)) for name, by_subject in blocks.items()}
        for variant in VARIANTS
        if any((variant, subject) in blocks[name] for name in needed)
    }

"""Work out the pages and the leaderboards of only those players and events whose games have changed.

They are done in batches, so that the memory needed does not grow with their number. The rows of all the
others are read back from the Parquet files of the published site.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from polars import col

from lexmill.leaderboards.leaderboard import Frames, Leaderboard, QueryContext
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, VARIANTS, Scope, is_one_of
from lexmill.leaderboards.tallies import with_tallies
from lexmill.site.downloads import download_path, put_downloads
from lexmill.site.game_viewer import item_versions
from lexmill.site.pages import Pages
from lexmill.site.shards import hash_items
from lexmill.support.hashes import short_hash
from lexmill.tables.table import ITEM

Blocks = dict[str, dict[Any, Any]]  # the HTML and the figures of pages: by name, then by variant and subject

ROWS_AT_A_TIME = 120_000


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
        self._leaderboards, self._context, self._scope, self._column = leaderboards, context, scope, scope[-1]
        self.unchanged: dict[str, Path] = {}  # each with the folder of a site that has its page and its rows
        self._parts: dict[str, list[bytes]] = defaultdict(list)  # of each leaderboard, compressed
        draft, options = pages.draft, short_hash(pages.site.options)
        self._draft = draft
        files = [self._parquet_path(each) for each in leaderboards]
        usable = replace(draft, earlier=[site for site in draft.earlier if site.is_intact(files)])
        self.hashes = _hash_by(self._column, [context.shared(_seat_hashes), *depends_on])
        for name, digest, _ in self.hashes.iter_rows():
            rows_hash = f"{self._column} {options} {digest:x}"
            if found := usable.find_group(rows_hash):
                self.unchanged[name] = found[0]
            draft.record_group(rows_hash, {paths[name]: None} if name in paths else {})

    def changed(self) -> Iterator[Batch]:
        """Work out the leaderboards of the subjects that have changed, for some of them at a time."""
        selection, column = with_tallies(self._context), self._column
        is_changed = ~is_one_of(column, pl.Series(list(self.unchanged), dtype=pl.String))
        sizes = self.hashes.filter(is_changed).sort(column)
        batches = sizes.with_columns(col("rows").cum_sum() // ROWS_AT_A_TIME).partition_by("rows")
        is_event = self._scope == PER_EVENT
        # Without a subject, an empty batch still gives the leaderboards their columns.
        for batch in batches if batches or self.unchanged else [sizes]:
            names = batch[column]
            context = self._context.narrowed(
                (selection.of_events if is_event else selection.of_players)(names)
            )
            rows = {
                each.name: each.rows(context, PER_EVENT if is_event else OVERALL)
                for each in self._leaderboards
            }
            for each in self._leaderboards:
                part = each.declared_columns(rows[each.name]).write_ipc(None, compression="lz4")
                self._parts[each.name].append(part.getvalue())
            yield Batch(names, context, rows)

    def rows(self, leaderboard: Leaderboard) -> pl.DataFrame:
        """Put a leaderboard together, after all batches of `changed`."""
        parts = [pl.read_ipc(part) for part in self._parts[leaderboard.name]]
        for folder in set(self.unchanged.values()):
            names = pl.Series(
                [name for name in self.unchanged if self.unchanged[name] == folder], dtype=pl.String
            )
            published = pl.read_parquet((folder / self._parquet_path(leaderboard)).read_bytes())
            parts.append(published.filter(is_one_of(self._column, names)))
        return pl.concat(parts).sort(self._scope, maintain_order=True) if parts[1:] else parts[0]

    def put_downloads(self) -> set[str]:
        """Write the leaderboards' files, and return the names of those that have any rows."""
        return {
            each.name
            for each in self._leaderboards
            if put_downloads(self._draft, each, self.rows(each), self._scope)
        }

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
    return seats.sort("place", maintain_order=True).select(
        "event", "player", col("digest").sum().over("game")
    )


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

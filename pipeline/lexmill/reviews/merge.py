"""Merge new reviews, published ones and those set aside into the review tables of the next snapshot.

A worker returns *new reviews* with one row for each game or position, whose rows of `reviews` and the
other findings are nested in it as lists. They go by `review_key` alone, so they hold whatever becomes of the
files. They are saved in the work area until a snapshot takes them.
"""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.reviews.format_2 import format_2_matches
from lexmill.reviews.kept_reviews import KeptReviews, counted_items
from lexmill.store.migrations import scan_segments
from lexmill.store.segments import (
    POLARS_ERRORS,
    Segment,
    edit_segments,
    parquet_bytes,
    segments_except,
    write_segments,
)
from lexmill.support.disk import write_whole
from lexmill.tables.games import GAMES
from lexmill.tables.reviews import FINDINGS, REVIEW_TABLES, REVIEWED
from lexmill.tables.table import ITEM, Rows, Table

NEW_REVIEWS = pl.Schema(
    {"review_key": pl.String(), "options": pl.String(), "reason": pl.String()}
    | {table.name: pl.List(pl.Struct(table.schema_of(table.own_columns))) for table in FINDINGS}
)
_KEY = "review_key"
_FROM = [f"{name}_from" for name in ITEM]

log = logging.getLogger(__name__)


class MergedReviews(NamedTuple):
    segments: list[Segment]  # of every table
    leaving: list[Segment]  # the reviews that fit no game or position tonight
    restored: int  # how many reviews came back from those that were set aside

    def set_aside(self, kept: KeptReviews) -> None:
        """Set the leaving reviews aside. Call it just before the commit, so that no kill can lose one."""
        kept.add(self.leaving)
        if self.restored:
            log.info("The reviews of %s are back.", counted_items(self.restored))


def unnest_rows(new: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Return the rows of one table of findings from new reviews that have a source and an item."""
    return table.rows(new.select(*ITEM, table.name).explode(table.name).unnest(table.name))


def save_new_reviews(folder: Path, new: pl.DataFrame) -> None:
    folder.mkdir(exist_ok=True)
    path = folder / f"{len(new_review_files(folder)):06}.parquet"
    write_whole(path, parquet_bytes(new), staging=folder.parent)


def new_review_files(folder: Path) -> list[Path]:
    """List the files of saved reviews, the newest first."""
    return sorted(folder.glob("*.parquet"), reverse=True)


def read_new_reviews(folder: Path) -> Iterator[pl.DataFrame]:
    """Yield the saved reviews, newest first. What is damaged, or of another version, is reviewed again."""
    for path in new_review_files(folder):
        try:
            new = pl.read_parquet(path.read_bytes())
        except POLARS_ERRORS:
            continue
        if new.schema == NEW_REVIEWS:
            yield new


def merge_reviews(
    folder: Path,
    segments: list[Segment],
    new: Iterable[pl.DataFrame],
    kept: KeptReviews,
    is_damaged: bool = False,
) -> MergedReviews:
    """Give every game and position the newest review that has its key.

    Among `segments`, the review tables are still the last snapshot's. The `new` reviews outrank those, and
    those outrank the reviews that were set aside. `is_damaged` says that the snapshot may have lost rows.
    """
    old = [segment for segment in segments if segment.table in REVIEW_TABLES and segment.rows]
    others = segments_except(segments, *REVIEW_TABLES)
    tables = (scan_segments(segments, table) for table in (GAMES, POSITIONS))
    items = pl.concat(rows.select(*ITEM, _KEY) for rows in tables).drop_nulls(_KEY)
    found, unplaced = set[str](), list[pl.DataFrame]()
    fresh = list(write_segments(folder, _place_new_reviews(new, items, found, unplaced)))
    spare = list(write_segments(folder, (rows for some in unplaced for rows in _rows_of_new_reviews(some))))
    origins = [spare, old, *kept.nights()]  # where else a review may come from, in order of preference
    if not any(origins):
        return MergedReviews(others + fresh, [], 0)
    wanted = items.filter(~col(_KEY).is_in(found)).collect()
    reviewed = [scan_segments(spare, REVIEWED).collect(), _whole_reviews(old, is_damaged)]
    staying = reviewed[1].join(wanted, [*ITEM, _KEY], "semi").select(*ITEM, _KEY)
    wanted = wanted.join(staying, ITEM, "anti")
    reviewed += [_whole_reviews(origin, is_damaged=True) for origin in origins[2:]]
    copies = _match_reviews(wanted, reviewed, kept, segments)
    used = pl.concat([staying[_KEY], copies["key_from"], pl.Series(list(found), dtype=pl.String)]).implode()
    leaving = (
        rows
        for origin, held in zip(origins[:2], reviewed, strict=False)
        for rows in _rows_of_items(origin, held.filter(~col(_KEY).is_in(used)).unique(_KEY))
    )
    copied = (rows for (n,), some in copies.group_by("origin") for rows in _copy_reviews(origins[n], some))
    carried = [*write_segments(folder, copied), *_drop_other_items(folder, old, staying, is_damaged)]
    restored = copies.filter(col("origin") >= 2)[_KEY].n_unique()
    return MergedReviews(others + fresh + carried, list(write_segments(folder, leaving)), restored)


def _place_new_reviews(
    new: Iterable[pl.DataFrame], items: pl.LazyFrame, found: set[str], unplaced: list[pl.DataFrame]
) -> Iterator[Rows]:
    """Yield rows for every item that has a new review's key. The first review with a key counts.

    The keys that were placed are added to `found`, and the reviews that fit no item to `unplaced`.
    """
    seen: set[str] = set()
    for some in new:
        items = items.collect().lazy()  # read once, and only if there are new reviews
        some = some.filter(pl.Series([key not in seen for key in some[_KEY]], dtype=pl.Boolean))
        seen.update(some[_KEY])
        placed = items.join(some.lazy(), _KEY).sort(ITEM).collect()
        found.update(placed[_KEY])
        unplaced.append(some.join(placed, _KEY, "anti").with_columns(source=col(_KEY), item=0))
        yield from _rows_of_new_reviews(placed)


def _rows_of_new_reviews(placed: pl.DataFrame) -> Iterator[Rows]:
    yield REVIEWED, REVIEWED.rows(placed.with_columns(col([table.name for table in FINDINGS]).list.len()))
    yield from ((table, unnest_rows(placed, table)) for table in FINDINGS)


def _whole_reviews(segments: list[Segment], is_damaged: bool) -> pl.DataFrame:
    """Return the rows of `reviewed`. After damage, leave out the reviews that have lost rows."""
    reviewed = scan_segments(segments, REVIEWED).collect()
    for table in FINDINGS if is_damaged else ():
        counts = scan_segments(segments, table).group_by(ITEM).len("left").collect()
        is_whole = col("left").fill_null(0) == col(table.name).fill_null(0)
        reviewed = reviewed.join(counts, ITEM, "left").filter(is_whole).drop("left")
    return reviewed


def _match_reviews(
    wanted: pl.DataFrame, reviewed: list[pl.DataFrame], kept: KeptReviews, segments: list[Segment]
) -> pl.DataFrame:
    """Find a review for each wanted item: the number of its `origin`, and its source and item there."""
    offered = pl.concat(
        held.select(col(ITEM).name.suffix("_from"), key_from=_KEY, origin=n)
        for n, held in enumerate(reviewed)
    )
    exact = wanted.join(offered, left_on=_KEY, right_on="key_from", coalesce=False)
    matches = [exact.with_columns(is_current=True), format_2_matches(kept.out, wanted, offered, segments)]
    best_first = pl.concat(matches, how="diagonal").sort(~col("is_current"), "origin", *_FROM)
    return best_first.unique(ITEM, keep="first").sort(ITEM)


def _copy_reviews(origin: list[Segment], copies: pl.DataFrame) -> Iterator[Rows]:
    """Yield the rows of reviews under the source, the item and the key that they have now."""
    for table, rows in _rows_of_items(origin, copies.select(source="source_from", item="item_from")):
        old = rows.drop(_KEY, strict=False).rename(dict(zip(ITEM, _FROM, strict=True)))
        placed = copies.join(old, _FROM, maintain_order="left_right")
        if table is REVIEWED:  # without its options, a review waits for its turn to be done again
            placed = placed.with_columns(options=when("is_current").then("options"))
        yield table, placed.select(rows.columns)


def _rows_of_items(origin: list[Segment], items: pl.DataFrame) -> Iterator[Rows]:
    """Yield the rows that some segments hold for the given sources and items."""
    for segment in origin if items.height else ():
        if segment.read(["source"])["source"].is_in(items["source"].implode()).any():
            rows = scan_segments([segment], segment.table).collect()
            yield segment.table, rows.join(items, ITEM, "semi", maintain_order="left")


def _drop_other_items(
    folder: Path, old: list[Segment], staying: pl.DataFrame, is_damaged: bool
) -> Iterator[Segment]:
    """Return the old segments with only the rows of the items in `staying`."""
    listing = [segment for segment in old if is_damaged or segment.table is REVIEWED]
    present = pl.concat([staying.select(ITEM), *(segment.read(ITEM).unique() for segment in listing)])
    gone = present.join(staying, ITEM, "anti")
    return edit_segments(
        folder, old, gone["source"], lambda rows: rows.join(gone, ITEM, "anti", maintain_order="left")
    )

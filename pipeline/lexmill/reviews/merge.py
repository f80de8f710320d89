"""The review tables of the next snapshot: whatever holds for the games and positions that it has."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.reviews.findings import NESTED, unnested
from lexmill.reviews.kept_reviews import KeptReviews, counted_subjects
from lexmill.store.migrations import scan_segments
from lexmill.store.segments import Segment, edit_segments, segments_except, write_segments
from lexmill.tables.core import CANDIDATES, REVIEW_TABLES, REVIEWED, REVIEWS
from lexmill.tables.games import GAMES
from lexmill.tables.table import ITEM, Rows

_KEY = "review_key"
_FROM = [f"{name}_from" for name in ITEM]

log = logging.getLogger(__name__)


class Merged(NamedTuple):
    segments: list[Segment]  # of every table
    leaving: list[Segment]  # the reviews that fit no game or position tonight
    restored: int  # how many reviews came back from those that were set aside

    def set_aside(self, kept: KeptReviews) -> None:
        """Call this just before the snapshot is committed, so that no kill can lose a review."""
        kept.add(self.leaving)
        if self.restored:
            log.info("The reviews of %s are back.", counted_subjects(self.restored))


def merge_reviews(
    folder: Path,
    segments: list[Segment],
    findings: Iterable[pl.DataFrame],
    kept: KeptReviews,
    is_damaged: bool = False,
) -> Merged:
    """Give every game and position the newest review that has its key.

    Among `segments`, the review tables are still the last snapshot's. `findings` outrank those, and they
    outrank the reviews that were set aside.
    """
    old = [segment for segment in segments if segment.table in REVIEW_TABLES and segment.rows]
    others = segments_except(segments, *REVIEW_TABLES)
    tables = (scan_segments(segments, table) for table in (GAMES, POSITIONS))
    subjects = pl.concat(rows.select(*ITEM, _KEY) for rows in tables).drop_nulls(_KEY)
    found, unplaced = set[str](), list[pl.DataFrame]()
    fresh = list(write_segments(folder, _rows_for_subjects(findings, subjects, found, unplaced)))
    waiting = list(write_segments(folder, (rows for some in unplaced for rows in _rows_of_findings(some))))
    stores = [waiting, old, *kept.batches()]
    if not any(stores):
        return Merged(others + fresh, [], 0)
    wanted = subjects.filter(~col(_KEY).is_in(found)).collect()
    ledgers = [scan_segments(waiting, REVIEWED).collect(), _ledger(old, is_damaged)]
    staying = ledgers[1].join(wanted, [*ITEM, _KEY], "semi").select(*ITEM, _KEY)
    wanted = wanted.join(staying, ITEM, "anti")
    ledgers += [_ledger(store, is_damaged=True) for store in stores[2:]]
    copies = _matches(wanted, ledgers, kept)
    used = pl.concat([staying[_KEY], copies["key_from"], pl.Series(list(found), dtype=pl.String)]).implode()
    leaving = (
        rows
        for store, ledger in zip(stores[:2], ledgers, strict=False)
        for rows in _rows_of_items(store, ledger.filter(~col(_KEY).is_in(used)).unique(_KEY))
    )
    copied = (rows for (n,), some in copies.group_by("store") for rows in _copied(stores[n], some))
    return Merged(
        [*others, *fresh, *write_segments(folder, copied), *_only(folder, old, staying, is_damaged)],
        list(write_segments(folder, leaving)),
        copies.filter(col("store") >= 2)[_KEY].n_unique(),
    )


def _rows_for_subjects(
    findings: Iterable[pl.DataFrame], subjects: pl.LazyFrame, found: set[str], unplaced: list[pl.DataFrame]
) -> Iterator[Rows]:
    """Yield rows for every subject that has a finding's key. The first finding with a key counts.

    `found` gains the keys that were placed, and `unplaced` the findings that no subject has.
    """
    seen: set[str] = set()
    for some in findings:
        subjects = subjects.collect().lazy()  # read once, and only if there are findings
        some = some.filter(pl.Series([key not in seen for key in some[_KEY]], dtype=pl.Boolean))
        seen.update(some[_KEY])
        placed = subjects.join(some.lazy(), _KEY).sort(ITEM).collect()
        found.update(placed[_KEY])
        unplaced.append(some.join(placed, _KEY, "anti").with_columns(source=col(_KEY), item=0))
        yield from _rows_of_findings(placed)


def _rows_of_findings(placed: pl.DataFrame) -> Iterator[Rows]:
    yield REVIEWED, REVIEWED.rows(placed.with_columns(col(REVIEWS.name, CANDIDATES.name).list.len()))
    yield from ((table, unnested(placed, table)) for table in NESTED)


def _ledger(segments: list[Segment], is_damaged: bool) -> pl.DataFrame:
    """Return the rows of `reviewed` whose reviews have lost no rows."""
    ledger = scan_segments(segments, REVIEWED).collect()
    for table in NESTED if is_damaged else ():
        counts = scan_segments(segments, table).group_by(ITEM).len("left").collect()
        ledger = (
            ledger.join(counts, ITEM, "left").filter(col("left").fill_null(0) == col(table.name)).drop("left")
        )
    return ledger


def _matches(wanted: pl.DataFrame, ledgers: list[pl.DataFrame], kept: KeptReviews) -> pl.DataFrame:
    """For each subject that has a review somewhere, say which `store` has it, and under which item."""
    offered = pl.concat(
        ledger.select(col(ITEM).name.suffix("_from"), key_from=_KEY, store=n)
        for n, ledger in enumerate(ledgers)
    )
    exact = wanted.join(offered, left_on=_KEY, right_on="key_from", coalesce=False)
    matches = [exact.with_columns(is_current=True), kept.format_2_matches(wanted, offered)]
    best_first = pl.concat(matches, how="diagonal").sort(~col("is_current"), "store", *_FROM)
    return best_first.unique(ITEM, keep="first").sort(ITEM)


def _copied(store: list[Segment], copies: pl.DataFrame) -> Iterator[Rows]:
    """Yield the rows of reviews under the source, the item and the key that they have now."""
    for table, rows in _rows_of_items(store, copies.select(source="source_from", item="item_from")):
        old = rows.drop(_KEY, strict=False).rename(dict(zip(ITEM, _FROM, strict=True)))
        placed = copies.join(old, _FROM, maintain_order="left_right")
        if table is REVIEWED:  # without its options, a review waits for its turn to be done again
            placed = placed.with_columns(options=when("is_current").then("options"))
        yield table, placed.select(rows.columns)


def _rows_of_items(store: list[Segment], items: pl.DataFrame) -> Iterator[Rows]:
    for segment in store if items.height else ():
        if segment.read(["source"])["source"].is_in(items["source"].implode()).any():
            rows = scan_segments([segment], segment.table).collect()
            yield segment.table, rows.join(items, ITEM, "semi", maintain_order="left")


def _only(folder: Path, old: list[Segment], staying: pl.DataFrame, is_damaged: bool) -> Iterator[Segment]:
    """Return the old segments without the rows of any other items."""
    listing = [segment for segment in old if is_damaged or segment.table is REVIEWED]
    present = pl.concat([staying.select(ITEM), *(segment.read(ITEM).unique() for segment in listing)])
    gone = present.join(staying, ITEM, "anti")
    return edit_segments(
        folder, old, gone["source"], lambda rows: rows.join(gone, ITEM, "anti", maintain_order="left")
    )

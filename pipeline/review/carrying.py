"""The review tables of the next snapshot: whatever holds for the games and positions that it has."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl
from polars import col

from pipeline.review.findings import NESTED, unnested
from pipeline.store.schemas import ITEM, REVIEW_TABLES, rows_of
from pipeline.store.segments import Segment, edit_segments, write_segments
from pipeline.store.snapshots import scan_segments

_KEY = "review_key"
_Rows = tuple[str, pl.DataFrame]


def carry_reviews(
    folder: Path, segments: list[Segment], findings: Iterable[pl.DataFrame], is_damaged: bool = False
) -> list[Segment]:
    """Among `segments`, the review tables are still the last snapshot's. `findings` outrank them."""
    old = [segment for segment in segments if segment.table in REVIEW_TABLES and segment.rows]
    subjects = pl.concat(
        scan_segments(segments, table).select(*ITEM, _KEY) for table in ("games", "positions")
    )
    subjects, found = subjects.drop_nulls(), set[str]()
    fresh = list(write_segments(folder, _rows_for_subjects(findings, subjects, found)))
    others = [segment for segment in segments if segment.table not in REVIEW_TABLES]
    if not old:
        return others + fresh
    wanted = subjects.filter(~col(_KEY).is_in(found)).collect()
    ledger = scan_segments(old, "reviewed").collect()
    whole = _whole(ledger, old) if is_damaged else ledger
    kept = whole.join(wanted, [*ITEM, _KEY], "semi").select(ITEM)
    copies = wanted.join(kept, ITEM, "anti").join(
        whole.sort(ITEM).unique(_KEY, keep="first").select(*ITEM, _KEY), _KEY, suffix="_from"
    )
    present = pl.concat(segment.read(ITEM).unique() for segment in old) if is_damaged else ledger.select(ITEM)
    gone = present.join(kept, ITEM, "anti")
    return [
        *others,
        *fresh,
        *write_segments(folder, _copied(old, copies)),
        *edit_segments(
            folder, old, gone["source"], lambda rows: rows.join(gone, ITEM, "anti", maintain_order="left")
        ),
    ]


def _rows_for_subjects(
    findings: Iterable[pl.DataFrame], subjects: pl.LazyFrame, found: set[str]
) -> Iterator[_Rows]:
    """Rows for every subject that has a finding's key. `found` gains the keys; the first finding counts."""
    for some in findings:
        subjects = subjects.collect().lazy()  # read once, and only if there are findings
        is_new = pl.Series([key not in found for key in some[_KEY]], dtype=pl.Boolean)
        found.update(some[_KEY])
        placed = subjects.join(some.filter(is_new).lazy(), _KEY).sort(ITEM).collect()
        yield "reviewed", rows_of("reviewed", placed.with_columns(col(NESTED).list.len()))
        yield from ((table, rows_of(table, unnested(placed, table))) for table in NESTED)


def _copied(old: list[Segment], copies: pl.DataFrame) -> Iterator[_Rows]:
    """For files that were renamed, or saved again."""
    origins = [f"{name}_from" for name in ITEM]
    for segment in old if copies.height else ():
        if segment.read(["source"])["source"].is_in(copies["source_from"].implode()).any():
            rows = segment.read().rename(dict(zip(ITEM, origins, strict=True)))
            rows = copies.drop(_KEY).join(rows, origins, maintain_order="left_right")
            yield segment.table, rows_of(segment.table, rows.drop(origins))


def _whole(ledger: pl.DataFrame, old: list[Segment]) -> pl.DataFrame:
    """The entries that have lost no rows."""
    for table in NESTED:
        counts = scan_segments(old, table).group_by(ITEM).len("left").collect()
        ledger = ledger.join(counts, ITEM, "left").filter(col("left").fill_null(0) == col(table)).drop("left")
    return ledger

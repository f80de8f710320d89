"""The segments of the next snapshot."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexmill.batch.ledger import Ledger
from lexmill.batch.plan import Holdings
from lexmill.batch.receipts import Receipt
from lexmill.kinds.kind import NextSnapshot
from lexmill.kinds.registry import KINDS
from lexmill.metadata.linking.link import link_segments
from lexmill.reviews.carrying import Carried, carry_reviews
from lexmill.reviews.findings import saved_findings
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.settings.folders import Folders
from lexmill.store.migrations import upgrade_segments
from lexmill.store.names import BATCHES, FINDINGS
from lexmill.store.schemas import REVIEW_TABLES
from lexmill.store.segments import Segment, edit_segments, merge_segments, write_segments


def assemble(
    holdings: Holdings, ledger: Ledger, receipts: list[Receipt], folders: Folders, work: Path
) -> Carried:
    """The new segments, and the old ones less what is replaced or gone; upgraded, merged and linked."""
    folder = work / BATCHES
    segments = list(write_segments(folder, [("files", ledger.new_files), ("problems", ledger.new_problems)]))
    held = ledger.out_of_reach
    unwanted = set(held)  # the pieces that did finish, of a file that is held over
    for receipt in receipts:
        if unwanted.isdisjoint(result.source for result in receipt.files):
            segments += receipt.segments(folder)
    kept = ledger.files.join(ledger.new_files, "source", "anti")["source"]
    old = [segment for segment in holdings.segments if segment.rows]
    of_files = [segment for segment in old if segment.table not in ("files", *REVIEW_TABLES)]
    old = [
        *_keeping(kept, [s for s in old if s.table == "files"], holdings, folder),
        *_keeping(pl.concat([kept, ledger.held_over]), of_files, holdings, folder),
        *(segment for segment in old if segment.table in REVIEW_TABLES),
    ]
    before = holdings.snapshot
    segments += (
        upgrade_segments(folder, old, before.manifest.format) if before and not before.is_current else old
    )
    findings, kept_reviews = saved_findings(work / FINDINGS), KeptReviews(folders.job.out)
    carried = carry_reviews(folder, segments, findings, kept_reviews, holdings.damaged > 0)
    segments, found = carried.segments, {}
    for across in filter(None, (kind.across for kind in KINDS.values())):
        segments, codes, warnings = across(NextSnapshot(segments, folders, held, folder))
        found[codes] = warnings
    changed = _changed_sources(holdings, ledger) if holdings.is_linked_as(folders.scopes) else None
    segments = merge_segments(folder, segments)  # first, so that linking rewrites few segments, not many
    return carried._replace(segments=link_segments(folder, segments, folders.scopes, held, changed, found))


def _changed_sources(holdings: Holdings, ledger: Ledger) -> pl.Series:
    removed = holdings.files.join(ledger.files, "source", "anti")
    return pl.concat([ledger.new_files["source"], removed["source"]])


def _keeping(
    sources: pl.Series, segments: list[Segment], holdings: Holdings, folder: Path
) -> Iterator[Segment]:
    present = holdings.files["source"]
    if holdings.damaged:  # rows may then be left whose file has no row in `files`
        present = pl.concat([present, *(segment.read(["source"])["source"].unique() for segment in segments)])
    gone = present.filter(~present.is_in(sources.implode()))
    return edit_segments(
        folder, segments, gone, lambda rows: rows.filter(~pl.col("source").is_in(gone.implode()))
    )

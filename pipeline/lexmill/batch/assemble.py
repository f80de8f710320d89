"""The segments of the next snapshot."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexmill.batch.ledger import Ledger
from lexmill.batch.plan import Published
from lexmill.batch.tasks import Receipt
from lexmill.kinds.kind import NextSnapshot
from lexmill.kinds.registry import HOOKS, PUZZLE_TYPES, TABLES
from lexmill.metadata.linking.link import link_segments
from lexmill.reviews.kept_reviews import KeptReviews
from lexmill.reviews.merge import MergedReviews, merge_reviews, read_new_reviews
from lexmill.settings.tree import SettingsTree
from lexmill.store.migrations import upgrade_segments
from lexmill.store.names import BATCHES, FINDINGS
from lexmill.store.segments import (
    Segment,
    edit_segments,
    merge_segments,
    segments_except,
    segments_of,
    write_segments,
)
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.reviews import REVIEW_TABLES


def assemble(
    published: Published, ledger: Ledger, receipts: list[Receipt], tree: SettingsTree, work: Path
) -> MergedReviews:
    """The new segments, and the old ones less what is replaced or gone; upgraded, merged and linked."""
    folder = work / BATCHES
    segments = list(write_segments(folder, [(FILES, ledger.new_files), (PROBLEMS, ledger.new_problems)]))
    held = ledger.out_of_reach
    unwanted = set(held)  # the pieces that did finish, of a file that is held over
    for receipt in receipts:
        if unwanted.isdisjoint(result.source for result in receipt.files):
            segments += receipt.segments(folder)
    kept = ledger.files.join(ledger.new_files, "source", "anti")["source"]
    old = [segment for segment in published.segments if segment.rows]
    of_files = segments_except(old, FILES, *REVIEW_TABLES)
    old = [
        *_keeping(kept, segments_of(old, FILES), published, folder),
        *_keeping(pl.concat([kept, ledger.held_over]), of_files, published, folder),
        *segments_of(old, *REVIEW_TABLES),
    ]
    if (before := published.snapshot) and not before.is_current(TABLES):
        old = list(upgrade_segments(folder, old, before.manifest.format))
    segments += old
    findings, kept_reviews = read_new_reviews(work / FINDINGS), KeptReviews(tree.job.out)
    merged = merge_reviews(folder, segments, findings, kept_reviews, published.damaged > 0)
    segments, found = merged.segments, {}
    for across_files in filter(None, (hooks.across_files for hooks in HOOKS)):
        segments, codes, warnings = across_files(NextSnapshot(segments, tree, held, folder, PUZZLE_TYPES))
        found[codes] = warnings
    changed = _changed_sources(published, ledger) if published.is_linked_as(tree.scopes) else None
    segments = merge_segments(folder, segments)  # first, so that linking rewrites few segments, not many
    linkers = filter(None, (hooks.link for hooks in HOOKS))
    return merged._replace(
        segments=link_segments(folder, segments, tree.scopes, held, changed, found, linkers)
    )


def _changed_sources(published: Published, ledger: Ledger) -> pl.Series:
    removed = published.files.join(ledger.files, "source", "anti")
    return pl.concat([ledger.new_files["source"], removed["source"]])


def _keeping(
    sources: pl.Series, segments: list[Segment], published: Published, folder: Path
) -> Iterator[Segment]:
    present = published.files["source"]
    if published.damaged:  # rows may then be left whose file has no row in `files`
        present = pl.concat([present, *(segment.read(["source"])["source"].unique() for segment in segments)])
    gone = present.filter(~present.is_in(sources.implode()))
    return edit_segments(
        folder, segments, gone, lambda rows: rows.filter(~pl.col("source").is_in(gone.implode()))
    )

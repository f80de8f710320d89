"""Plan a run: find the files that have to be solved, and cut them into batches.

A file is left out if its hash and fingerprint are as published, or if an interrupted run finished it.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace
from polars import col

from lexmill.batch.receipts import RECEIPT, FileResult, Piece, Receipt, file_fingerprint
from lexmill.batch.solve import Task
from lexmill.kinds.kind import Splitting
from lexmill.kinds.registry import PLUG_INS, TABLES, document_of, splittable_kind
from lexmill.settings.annotations import AnnotationTree
from lexmill.settings.tree import SettingsTree
from lexmill.sources.inventory import Inventory
from lexmill.sources.listings import fetch_members
from lexmill.sources.stamps import with_hashes
from lexmill.sources.unsolved import UnsolvedFile
from lexmill.store.indices import with_samples
from lexmill.store.migrations import FORMAT_VERSION, columns_digest, scan_segments
from lexmill.store.names import BATCHES
from lexmill.store.segments import Segment, segments_except
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import InputError
from lexmill.support.text import HEAD_BYTES, is_unicode, start_of, suffix_of
from lexmill.tables.core import FILES
from lexmill.tables.reviews import REVIEW_TABLES

MOST_FILES = 1000  # these three bound the size of one batch
MOST_BYTES = 1 << 20
LEAST_BYTES = 1 << 16
_NEVER_SPLIT = 2 * HEAD_BYTES
_MOVES_PER_POSITION = 1000  # roughly, with --top all
_MOVES_PER_SEARCH = 20  # writing so many moves costs about as much as finding them


@dataclass(frozen=True)
class PublishedState:
    """The newest snapshot, and the part of it that is undamaged."""

    snapshot: Snapshot | None
    segments: list[Segment]  # the undamaged ones
    files: pl.DataFrame  # rows of `files`; the fingerprint is null if the file has lost rows
    damaged: int  # how many segments are damaged or missing

    def is_linked_with(self, annotations: AnnotationTree) -> bool:
        """Tell whether the tables are whole, have today's columns, and were linked with these annotations."""
        if not self.snapshot or self.damaged:
            return False
        return self.snapshot.is_current(TABLES) and self.snapshot.manifest.annotations == annotations.digest()


def verify_snapshot(snapshot: Snapshot | None) -> PublishedState:
    """Check each segment of a snapshot against the hash in its name."""
    segments = snapshot.segments(TABLES) if snapshot else []
    with ThreadPoolExecutor(2) as threads:
        whole = list(compress(segments, threads.map(Segment.is_whole, segments)))
    files = scan_segments(whole, FILES, snapshot.manifest.format if snapshot else FORMAT_VERSION).collect()
    damaged = len(segments) - len(whole)
    return PublishedState(snapshot, whole, _forget_incomplete(files, whole) if damaged else files, damaged)


def _forget_incomplete(files: pl.DataFrame, whole: list[Segment]) -> pl.DataFrame:
    """Clear the fingerprint of each file that had rows in a damaged segment, so that it is solved again."""
    of_files = segments_except(whole, FILES, *REVIEW_TABLES)
    counts = [segment.read(["source"]).group_by("source").len("rows_left") for segment in of_files]
    none = pl.DataFrame(schema={"source": pl.String, "rows_left": pl.Int64})
    counted = pl.concat([none, *counts], how="vertical_relaxed").group_by("source").sum()
    intact = col("rows_left").fill_null(0) == col("row_count")
    files = files.join(counted, "source", "left")
    return files.with_columns(fingerprint=pl.when(intact).then("fingerprint")).drop("rows_left")


@dataclass(frozen=True)
class Plan:
    files: pl.DataFrame  # the inventory's, with the hashes that are known
    unsolved: dict[str, UnsolvedFile]
    to_solve: pl.DataFrame  # some rows of `files`
    resumed: list[Receipt]  # batches of whole files that an interrupted run finished
    finished_pieces: dict[tuple[str, Piece], Receipt]  # pieces that it finished, by source and piece

    def unfinished_batches(
        self, tree: SettingsTree, workers: int, on_finished: Callable[[Receipt], None]
    ) -> Iterator[list[Task]]:
        """Yield batches as they are needed, so that few are in memory at once.

        A piece that an interrupted run finished is left out, and `on_finished` is given its receipt.
        """
        budget = min(max(int(self.to_solve["size"].sum()) // (4 * workers), LEAST_BYTES), MOST_BYTES)
        batch, size = list[Task](), 0
        for task in _make_tasks(self.to_solve, tree):
            if task.size > _NEVER_SPLIT and (pieces := _split_file(task)):
                for piece, text in pieces:
                    if receipt := self.finished_pieces.get((task.source, piece)):
                        on_finished(receipt)
                    else:
                        yield [Task(task.source, task.settings, len(text), text.encode(), piece)]
                continue
            batch.append(task)
            size += task.size
            if size >= budget or len(batch) == MOST_FILES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def make_plan(
    inventory: Inventory, published: pl.DataFrame, tree: SettingsTree, work: Path, full: bool
) -> Plan:
    """Choose the files to solve, given the `published` table `files`. With `full`, choose them all."""
    if full:
        shutil.rmtree(work / BATCHES, ignore_errors=True)
    (work / BATCHES).mkdir(exist_ok=True)
    receipts, known = list(_read_receipts(work / BATCHES)), published.select("source", "size")
    begun = [(result.source, result.size) for receipt in receipts for result in receipt.files]
    known = pl.concat([known, pl.DataFrame(begun, known.schema, orient="row")])
    to_solve = files = with_hashes(inventory, work, known.clear() if full else known)
    if not full:
        to_solve = files.join(_up_to_date(files, published, tree), "source", "anti", maintain_order="left")
    resumed, pieces = _reusable_receipts(receipts, to_solve, tree, work / BATCHES)
    done = [result.source for receipt in resumed for result in receipt.files]
    resumed = [receipt.with_only_pieces() for receipt in resumed]
    return Plan(files, inventory.unsolved, to_solve.filter(~col("source").is_in(done)), resumed, pieces)


def _up_to_date(files: pl.DataFrame, published: pl.DataFrame, tree: SettingsTree) -> pl.DataFrame:
    """Select the files whose content and fingerprint are as published."""
    same = files.select("source", "sha256").join(published.drop_nulls("needs"), ["source", "sha256"])
    suffix = col("source").str.extract(r"(\.[^./]*)$").fill_null("") if PLUG_INS else pl.lit("")
    same = with_samples(same, tree).with_columns(suffix=suffix)
    cases = same.select("sample", "kind", "needs", "suffix").unique()
    wanted = [
        file_fingerprint(tree.for_file(sample), kind, needs, suffix_of(ending))
        for sample, kind, needs, ending in cases.iter_rows()
    ]
    cases = cases.with_columns(fingerprint=pl.Series(wanted, dtype=pl.String))
    return same.join(cases, cases.columns, "semi")


def _read_receipts(folder: Path) -> Iterator[Receipt]:
    """Yield the receipts that an interrupted run left, if they have today's columns and no unsolved file."""
    for path in sorted(folder.glob(f"*{RECEIPT}")):
        try:
            receipt = msgspec.msgpack.decode(path.read_bytes(), type=Receipt)
        except (msgspec.DecodeError, UnicodeError):
            continue
        if receipt.columns == columns_digest(TABLES) and receipt.files and not receipt.unsolved:
            yield receipt


def _reusable_receipts(
    receipts: list[Receipt], to_solve: pl.DataFrame, tree: SettingsTree, folder: Path
) -> tuple[list[Receipt], dict[tuple[str, Piece], Receipt]]:
    """Return the receipts whose files are all still wanted and unchanged: of whole files, and of pieces."""
    wanted = dict(to_solve.select("source", "sha256").iter_rows()) if receipts else {}

    def still_holds(result: FileResult) -> bool:
        is_wanted = wanted.get(result.source, "") == result.sha256
        return is_wanted and result.fingerprint_under(tree.for_file(result.source)) == result.fingerprint

    resumed, pieces = [], {}
    for receipt in receipts:
        if all(map(still_holds, receipt.files)) and all(map(Segment.is_whole, receipt.segments(folder))):
            if piece := receipt.files[0].piece:
                pieces[receipt.files[0].source, piece] = receipt
            else:
                resumed.append(receipt)
                for result in receipt.files:
                    del wanted[result.source]
    return resumed, pieces


def _make_tasks(to_solve: pl.DataFrame, tree: SettingsTree) -> Iterator[Task]:
    """Yield a task for each file. Each archive is unpacked once, for all of its members."""
    loose, packed = to_solve.filter(col("archive").is_null()), to_solve.drop_nulls("archive")
    for source, path, size in loose.select("source", "path", "size").iter_rows():
        yield Task(source, tree.for_file(source), size, os.fsdecode(path))
    for (archive, path), members in packed.group_by("archive", "path", maintain_order=True):
        for source, data in fetch_members(archive, os.fsdecode(path), set(members["source"])):
            yield Task(source, tree.for_file(source), len(data), data)


def _split_file(task: Task) -> Iterator[tuple[Piece, str]] | None:
    """Cut a long file into pieces, or return None to solve it whole. A worker will report any fault in it."""
    moves = min(task.settings.top or _MOVES_PER_POSITION, _MOVES_PER_POSITION)
    try:
        head = start_of(task.read(_NEVER_SPLIT + 1), _NEVER_SPLIT)
        kind = splittable_kind(document_of(task.source, head, task.settings.encoding))
        if kind is None or kind.splitting is None:
            return None
        searches = max(1, moves // _MOVES_PER_SEARCH) if kind.splitting.lists_moves else 1
        length = max(HEAD_BYTES, kind.splitting.piece_bytes // searches)
        if task.size <= length:
            return None
        data = task.read()
        whole = Piece(kind.name, hashlib.sha256(data).hexdigest(), len(data), 1, 0, 0, not is_unicode(data))
        text = document_of(task.source, data, task.settings.encoding).text
        return _cut_text(text, length, kind.splitting, whole)
    except (OSError, InputError):
        return None


def _cut_text(text: str, length: int, splitting: Splitting, whole: Piece) -> Iterator[tuple[Piece, str]]:
    """Cut a file's text at the first end of an item after every `length` characters."""
    start, line, item, heading = 0, 1, 0, ""
    while start < len(text) or line == 1:
        end = splitting.item_end(text, start + length)
        part, lines = heading + text[start:end], max(1, text.count("\n", start, end))
        yield replace(whole, first_line=line - heading.count("\n"), first_item=item, lines=lines), part
        start, line, item = end, line + lines, item + splitting.count_items(part)
        heading = splitting.heading(text)

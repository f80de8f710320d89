"""What tonight's run has to do: the inventory, less what is published or was finished before a crash."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill.batch.tasks import FileResult, Piece, Receipt
from lexmill.kinds.registry import PLUG_INS, TABLES, version_of
from lexmill.settings.needs import fingerprint
from lexmill.settings.resolved import ResolvedSettings
from lexmill.settings.scopes import Scopes
from lexmill.settings.tree import SettingsTree
from lexmill.sources.inventory import Inventory, with_hashes
from lexmill.sources.unsolved import UnsolvedFile
from lexmill.store.migrations import FORMAT_VERSION, columns_digest, scan_segments
from lexmill.store.names import BATCHES
from lexmill.store.segments import Segment, segments_except
from lexmill.store.snapshots import Snapshot
from lexmill.support.text import suffix_of
from lexmill.tables.core import FILES
from lexmill.tables.reviews import REVIEW_TABLES
from lexmill.tables.table import FOLDER

RECEIPT = ".receipt"


@dataclass(frozen=True)
class Published:
    """What the newest snapshot still holds whole."""

    snapshot: Snapshot | None
    segments: list[Segment]
    files: pl.DataFrame  # rows of `files`; the fingerprint is null if the file has lost rows
    damaged: int  # segments

    def is_linked_as(self, scopes: Scopes) -> bool:
        """Whether they are whole, have today's columns, and were linked with these settings."""
        snapshot = self.snapshot
        if not snapshot or self.damaged:
            return False
        return snapshot.is_current(TABLES) and snapshot.manifest.aliases == scopes.digest()


@dataclass(frozen=True)
class Plan:
    files: pl.DataFrame  # the inventory's, with the hashes that are known
    verdicts: dict[str, UnsolvedFile]
    to_solve: pl.DataFrame
    resumed: list[Receipt]
    finished_pieces: dict[tuple[str, Piece], Receipt]


def verify_snapshot(snapshot: Snapshot | None) -> Published:
    segments, written_as = (
        (snapshot.segments(TABLES), snapshot.manifest.format) if snapshot else ([], FORMAT_VERSION)
    )
    with ThreadPoolExecutor(2) as threads:
        whole = list(compress(segments, threads.map(Segment.is_whole, segments)))
    files, damaged = scan_segments(whole, FILES, written_as).collect(), len(segments) - len(whole)
    return Published(snapshot, whole, _marking_losses(files, whole) if damaged else files, damaged)


def _marking_losses(files: pl.DataFrame, whole: list[Segment]) -> pl.DataFrame:
    """A file that had rows in a damaged segment loses its fingerprint, and so is solved again."""
    of_files = segments_except(whole, FILES, *REVIEW_TABLES)
    counts = [segment.read(["source"]).group_by("source").len("rows_left") for segment in of_files]
    none = pl.DataFrame(schema={"source": pl.String, "rows_left": pl.Int64})
    counted = pl.concat([none, *counts], how="vertical_relaxed").group_by("source").sum()
    intact = col("rows_left").fill_null(0) == col("row_count")
    files = files.join(counted, "source", "left")
    return files.with_columns(fingerprint=pl.when(intact).then("fingerprint")).drop("rows_left")


def make_plan(
    inventory: Inventory, published: pl.DataFrame, tree: SettingsTree, work: Path, full: bool
) -> Plan:
    if full:
        shutil.rmtree(work / BATCHES, ignore_errors=True)
    (work / BATCHES).mkdir(exist_ok=True)
    receipts = _read_receipts(work / BATCHES)
    begun = [(result.source, result.size) for receipt in receipts for result in receipt.files]
    known = pl.concat(
        [
            published.select("source", "size"),
            pl.DataFrame(begun, published.select("source", "size").schema, orient="row"),
        ]
    )
    files = with_hashes(inventory, work, known.clear() if full else known)
    to_solve = (
        files
        if full
        else files.join(_up_to_date(files, published, tree), "source", "anti", maintain_order="left")
    )
    resumed, pieces = _usable(receipts, to_solve, tree, work / BATCHES)
    done = [result.source for receipt in resumed for result in receipt.files]
    return Plan(files, inventory.unsolved, to_solve.filter(~col("source").is_in(done)), resumed, pieces)


def remembering_fingerprints() -> Callable[[ResolvedSettings, str, str, str], str]:
    """Return a function from a file's settings, kind, needs and source to its fingerprint.

    It caches by the identity of the settings, which must outlive it. Those that are alike are one object.
    """
    known: dict[tuple[int, str, str, str], str] = {}

    def remembered(settings: ResolvedSettings, kind: str, needs: str, source: str) -> str:
        if (case := (id(settings), kind, needs, suffix := suffix_of(source))) not in known:
            known[case] = fingerprint(settings, needs, version_of(kind, suffix))
        return known[case]

    return remembered


def with_samples(files: pl.DataFrame, tree: SettingsTree) -> pl.DataFrame:
    """`sample` is one source for all that have the same choices, which spares asking for each."""
    if not tree.differ_by_file():
        return files.with_columns(
            sample=pl.when(col("source").is_in(list(tree.by_file))).then("source").otherwise(FOLDER + "/")
        )
    samples: dict[int, str] = {}
    alike = [samples.setdefault(id(tree.for_file(source)), source) for source in files["source"]]
    return files.with_columns(sample=pl.Series(alike, dtype=pl.String))


def _up_to_date(files: pl.DataFrame, published: pl.DataFrame, tree: SettingsTree) -> pl.DataFrame:
    same = files.select("source", "sha256").join(
        published.filter(col("needs").is_not_null()), ["source", "sha256"]
    )
    suffix = col("source").str.extract(r"(\.[^./]*)$").fill_null("") if PLUG_INS else pl.lit("")
    same = with_samples(same, tree).with_columns(suffix=suffix)
    cases, fingerprint_of = (
        same.select("sample", "kind", "needs", "suffix").unique(),
        remembering_fingerprints(),
    )
    wanted = [fingerprint_of(tree.for_file(sample), *case) for sample, *case in cases.iter_rows()]
    cases = cases.with_columns(fingerprint=pl.Series(wanted, dtype=pl.String))
    return same.join(cases, cases.columns, "semi")


def _read_receipts(folder: Path) -> list[Receipt]:
    receipts = []
    for path in sorted(folder.glob(f"*{RECEIPT}")):
        try:
            receipts.append(msgspec.msgpack.decode(path.read_bytes(), type=Receipt))
        except (msgspec.DecodeError, UnicodeError):
            continue
    return [
        receipt
        for receipt in receipts
        if receipt.columns == columns_digest(TABLES) and receipt.files and not receipt.verdicts
    ]


def _usable(
    receipts: list[Receipt], to_solve: pl.DataFrame, tree: SettingsTree, folder: Path
) -> tuple[list[Receipt], dict[tuple[str, Piece], Receipt]]:
    """A finished batch is reused only if every file in it is still wanted, unchanged."""
    if not receipts:
        return [], {}
    wanted, mark_of = dict(to_solve.select("source", "sha256").iter_rows()), remembering_fingerprints()

    def still_holds(result: FileResult) -> bool:
        return (
            wanted.get(result.source, "") == result.sha256
            and mark_of(tree.for_file(result.source), result.kind, result.needs, result.source)
            == result.fingerprint
        )

    resumed, pieces = [], {}
    for receipt in receipts:
        if all(map(still_holds, receipt.files)) and all(s.is_whole() for s in receipt.segments(folder)):
            if piece := receipt.files[0].piece:
                pieces[receipt.files[0].source, piece] = receipt
            else:
                resumed.append(receipt)
                for result in receipt.files:
                    del wanted[result.source]
    return resumed, pieces

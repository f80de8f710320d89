"""Writing an output folder. One rename commits a snapshot; all that follows can be done again."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from lexmill.store.latest import renew_latest
from lexmill.store.migrations import FORMAT_VERSION, columns_digest
from lexmill.store.names import (
    CURRENT,
    GENERATED,
    INDICES,
    KEPT,
    LATEST,
    MARKER,
    RUNS,
    SITES,
    SNAPSHOTS,
    WORK,
)
from lexmill.store.schemas import TABLES
from lexmill.store.segments import SEGMENT_NAMES, Segment, write_segment
from lexmill.store.set_aside import set_aside, strays
from lexmill.store.snapshots import (
    MANIFEST,
    Manifest,
    Marker,
    Snapshot,
    check_format,
    newest_snapshot,
    snapshot_folders,
)
from lexmill.support.disk import TEMPORARY, link_or_copy, rename, sync_folder, temporary_name, write_whole
from lexmill.support.errors import LexmillError

_OUR_NAMES = (LATEST, CURRENT, INDICES, GENERATED, KEPT, SNAPSHOTS, *SITES, RUNS)


def claim(out: Path) -> None:
    """Mark a folder as a store, unless that would put someone else's files at risk."""
    check_format(out)
    has_snapshot = newest_snapshot(out) is not None
    if (out / MARKER).exists():
        return
    if out.exists() and not out.is_dir():
        raise LexmillError(f"{out} is a file; --out takes a folder")
    if not has_snapshot and (taken := [name for name in _OUR_NAMES if os.path.lexists(out / name)]):
        raise LexmillError(
            f"{out} already holds '{taken[0]}', which lexmill did not make; choose another --out"
        )
    (out / WORK).mkdir(parents=True, exist_ok=True)
    write_whole(out / MARKER, msgspec.json.encode(Marker(FORMAT_VERSION)), staging=out / WORK)


def commit(
    out: Path, segments: Iterable[Segment], settings_digest: str, timezone: str | None = None
) -> Snapshot:
    segments = [segment for segment in segments if segment.rows]
    staged = temporary_name(out / WORK)
    for table, schema in TABLES.items():
        (staged / table).mkdir(parents=True)
        if not any(segment.table == table for segment in segments):
            segments.append(write_segment(staged / table, table, schema.to_frame()))
    for segment in segments:
        if segment.rows:
            link_or_copy(segment.path, staged / segment.table / segment.path.name)
    listed = {table: {s.path.name: s.rows for s in segments if s.table == table} for table in TABLES}
    manifest = Manifest(
        FORMAT_VERSION, datetime.now(UTC), listed, settings_digest, columns_digest(), timezone
    )
    write_whole(staged / MANIFEST, msgspec.json.encode(manifest))
    for folder in (*(staged / table for table in TABLES), staged):
        sync_folder(folder)
    number = max((int(folder.name) for folder in snapshot_folders(out)), default=0) + 1
    folder = out / SNAPSHOTS / f"{number:06}"
    folder.parent.mkdir(exist_ok=True)
    rename(staged, folder)
    sync_folder(folder.parent)
    return Snapshot(folder, manifest)


def point_at(out: Path, snapshot: Snapshot) -> None:
    """Make `latest`, CURRENT.txt and the marker agree with a snapshot, however they were left or copied."""
    renew_latest(out, snapshot)
    marker = msgspec.json.encode(Marker(snapshot.manifest.format))
    for name, content in ((CURRENT, f"{snapshot.name}\n".encode()), (MARKER, marker)):
        if not (out / name).exists() or (out / name).read_bytes() != content:
            write_whole(out / name, content, staging=out / WORK)
            sync_folder(out)


def set_strays_aside(snapshot: Snapshot) -> None:
    tables = snapshot.manifest.segments.items()
    found = [path for table, names in tables for path in strays(snapshot.folder / table, names)]
    set_aside(snapshot.out, found, "it would be read as part of a table")


def prune(out: Path, keep: int) -> None:
    """Remove old snapshots file by file, so that anything a user put there stays.

    Windows cannot delete a file that a reader has open, so that is left for a later run.
    """
    for folder in snapshot_folders(out)[:-keep]:
        with suppress(PermissionError):
            if (folder / MANIFEST).exists():
                for table in TABLES:
                    for segment in (folder / table).glob(SEGMENT_NAMES):
                        segment.unlink()
                    with suppress(OSError):
                        (folder / table).rmdir()
                (folder / MANIFEST).unlink()
        with suppress(OSError):
            folder.rmdir()


def clear_temporaries(folder: Path) -> None:
    for path in folder.glob(f"{TEMPORARY}*"):
        with suppress(PermissionError):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()

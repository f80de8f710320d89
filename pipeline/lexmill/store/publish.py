"""Write to an output folder. One rename commits a snapshot, and every later step can be done again.

A file that is in the way, and that lexmill cannot prove to be its own, is moved to `OUT/set-aside/`.
"""

import itertools
import logging
import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from lexmill.store import snapshots
from lexmill.store.migrations import FORMAT_VERSION, columns_digest
from lexmill.store.names import CURRENT, LATEST, MADE_BY_RUNS, MANIFEST, MARKER, SET_ASIDE, SNAPSHOTS, WORK
from lexmill.store.segments import SEGMENT_NAMES, Segment, is_whole, segments_of, write_segment
from lexmill.store.snapshots import Manifest, Marker, Snapshot, snapshot_folders
from lexmill.support import disk
from lexmill.support.disk import TEMPORARY, link_or_copy, rename, sync_folder, temporary_name, write_whole
from lexmill.support.errors import LexmillError
from lexmill.tables.table import Table

log = logging.getLogger(__name__)


def not_ours(out: Path, name: str) -> LexmillError:
    return LexmillError(f"{out} already holds '{name}', which lexmill did not make; choose another --out")


def claim(out: Path) -> None:
    """Mark a folder as an output folder, unless that would put someone else's files at risk."""
    snapshots.check_format(out)
    has_snapshot = snapshots.newest_snapshot(out) is not None
    if (out / MARKER).exists():
        return
    if out.exists() and not out.is_dir():
        raise LexmillError(f"{out} is a file; --out takes a folder")
    if not has_snapshot and (taken := [name for name in MADE_BY_RUNS if os.path.lexists(out / name)]):
        raise not_ours(out, taken[0])
    (out / WORK).mkdir(parents=True, exist_ok=True)
    write_whole(out / MARKER, msgspec.json.encode(Marker(FORMAT_VERSION)), staging=out / WORK)


def commit(
    out: Path,
    tables: Collection[Table],
    segments: list[Segment],
    settings_digest: str,
    timezone: str | None,
    least_number: int = 0,
) -> Snapshot:
    """Make a snapshot of the segments. A table that has none gets an empty file."""
    segments = [segment for segment in segments if segment.rows]
    staged, listed = temporary_name(out / WORK), {}
    for table in tables:
        (folder := staged / table.name).mkdir(parents=True)
        own = segments_of(segments, table)
        for segment in own:
            link_or_copy(segment.path, folder / segment.path.name)
        own = own or [write_segment(folder, table, table.no_rows)]
        listed[table.name] = {segment.path.name: segment.rows for segment in own}
        sync_folder(folder)
    columns = columns_digest(tables)
    manifest = Manifest(FORMAT_VERSION, datetime.now(UTC), listed, settings_digest, columns, timezone)
    write_whole(staged / MANIFEST, msgspec.json.encode(manifest))
    sync_folder(staged)
    number = max((int(folder.name) for folder in snapshot_folders(out)), default=0) + 1
    folder = out / SNAPSHOTS / f"{max(number, least_number):06}"
    folder.parent.mkdir(exist_ok=True)
    rename(staged, folder)
    sync_folder(folder.parent)
    return Snapshot(folder, manifest)


def point_at(out: Path, snapshot: Snapshot) -> None:
    """Make `latest`, CURRENT.txt and the marker agree with a snapshot, however they were left or copied."""
    _renew_latest(out, snapshot)
    marker = msgspec.json.encode(Marker(snapshot.manifest.format))
    for name, content in ((CURRENT, f"{snapshot.name}\n".encode()), (MARKER, marker)):
        if not (out / name).exists() or (out / name).read_bytes() != content:
            write_whole(out / name, content, staging=out / WORK)
            sync_folder(out)


def set_strays_aside(snapshot: Snapshot) -> None:
    """Set aside each file in the folders of a snapshot's tables that its manifest does not list."""
    tables = snapshot.manifest.segments.items()
    found = [path for table, names in tables for path in stray_files(snapshot.folder / table, names)]
    set_aside(snapshot.out, found, "it would be read as part of a table")


def prune(out: Path, keep: int) -> None:
    for folder in snapshot_folders(out)[:-keep]:
        remove_snapshot(folder)


def remove_snapshot(folder: Path) -> None:
    """Remove a snapshot file by file, so that anything a user put there stays.

    Windows cannot delete a file that a reader has open, so that is left for a later run.
    """
    with suppress(PermissionError):
        if (folder / MANIFEST).exists():
            for table in [path for path in folder.glob("*/") if not path.is_symlink()]:
                for segment in table.glob(SEGMENT_NAMES):
                    segment.unlink()
                with suppress(OSError):
                    table.rmdir()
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


def _renew_latest(out: Path, snapshot: Snapshot) -> None:
    """Make `OUT/latest` a link to the snapshot, or a copy of it where links are refused."""
    latest, target = out / LATEST, os.path.join(SNAPSHOTS, snapshot.name)
    if latest.is_symlink() and os.readlink(latest) == target:
        return
    if latest.exists() and not latest.is_symlink():
        _set_foreign_files_aside(out, latest)
    staged = temporary_name(out / WORK)
    try:
        os.symlink(target, staged, target_is_directory=True)
    except OSError:
        if _is_copy_of(snapshot, latest):  # Windows cannot move it while a reader has a file open
            return
        shutil.copytree(snapshot.folder, staged, copy_function=link_or_copy)
    is_one_step = latest.is_symlink() and staged.is_symlink() and not disk.ON_WINDOWS
    if os.path.lexists(latest) and not is_one_step:  # Windows counts a link to a folder as a folder
        rename(latest, temporary_name(out / WORK))
    rename(staged, latest)


def _set_foreign_files_aside(out: Path, latest: Path) -> None:
    """Before a `latest` that is no link is replaced, set aside whatever in it is not from a snapshot."""
    if not (latest / MANIFEST).is_file():
        set_aside(out, [latest], "it is no snapshot")
        return
    ours = {latest / MANIFEST, *latest.glob(f"*/{SEGMENT_NAMES}")}
    files = (path for path in latest.rglob("*") if path.is_symlink() or not path.is_dir())
    set_aside(out, set(files) - ours, f"{LATEST} is replaced by each run")


def _is_copy_of(snapshot: Snapshot, latest: Path) -> bool:
    copy = Snapshot(latest, snapshot.manifest).files()
    return (
        not latest.is_symlink()
        and set(latest.glob("*/*")) == set(copy)
        and (latest / MANIFEST).read_bytes() == (snapshot.folder / MANIFEST).read_bytes()
        and all(map(is_whole, copy))
    )


def set_aside(out: Path, paths: Iterable[Path], why: str) -> None:
    """Move files to a folder of `OUT/set-aside/` named for the time. Each keeps its path below `out`."""
    names = sorted(path.relative_to(out) for path in paths)
    if not names:
        return
    now = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    folders = (out / SET_ASIDE / (f"{now}-{count}" if count else now) for count in itertools.count())
    folder = next(each for each in folders if not each.exists())
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        rename(out / name, folder / name)
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    log.warning("set aside %s%s in %s: %s", names[0], more, folder, why)


def stray_files(folder: Path, ours: Iterable[str]) -> list[Path]:
    """List what a reader would wrongly take for part of the table in a folder, such as a sync tool's copy."""
    names = {path.name for path in folder.glob("*")}.difference(ours)
    return [folder / name for name in names if name.endswith(".parquet") or not name.startswith(".")]

"""`OUT/latest`: a link to the newest snapshot, or a copy of it where links are refused."""

import os
import shutil
from pathlib import Path

from lexmill.store.names import LATEST, SNAPSHOTS, WORK
from lexmill.store.segments import SEGMENT_NAMES
from lexmill.store.set_aside import set_aside
from lexmill.store.snapshots import MANIFEST, Snapshot
from lexmill.support import disk
from lexmill.support.disk import link_or_copy, rename, temporary_name


def renew_latest(out: Path, snapshot: Snapshot) -> None:
    latest, target = out / LATEST, os.path.join(SNAPSHOTS, snapshot.name)
    if latest.is_symlink() and os.readlink(latest) == target:
        return
    if latest.exists() and not latest.is_symlink():
        _spare_what_is_not_ours(out, latest)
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


def _spare_what_is_not_ours(out: Path, latest: Path) -> None:
    if not (latest / MANIFEST).is_file():
        set_aside(out, [latest], "it is no snapshot")
        return
    ours = {latest / MANIFEST, *latest.glob(f"*/{SEGMENT_NAMES}")}
    files = (path for path in latest.rglob("*") if path.is_symlink() or not path.is_dir())
    set_aside(out, set(files) - ours, f"{LATEST} is replaced by each run")


def _is_copy_of(snapshot: Snapshot, latest: Path) -> bool:
    copy = Snapshot(latest, snapshot.manifest).segments()
    return (
        not latest.is_symlink()
        and set(latest.glob("*/*")) == {segment.path for segment in copy}
        and (latest / MANIFEST).read_bytes() == (snapshot.folder / MANIFEST).read_bytes()
        and all(segment.is_whole() for segment in copy)
    )

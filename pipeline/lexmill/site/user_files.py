"""Keeping the user's own files, such as a CNAME or a .git folder, in a site that is replaced.

A site lists the files that lexmill wrote in REPORT_LIST. Any other file there is the user's.
"""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from lexmill.site.draft import Draft
from lexmill.store.destinations import report_files
from lexmill.store.names import REPORT_LIST
from lexmill.store.publish import set_aside
from lexmill.support.disk import rename, write_whole

_DELETERS = 8

log = logging.getLogger(__name__)


def claim_files(draft: Draft) -> None:
    """List a finished draft's files as ours, and set aside any file of the user's that has such a name."""
    names = {*_contents(draft.folder), REPORT_LIST}
    write_whole(draft.folder / REPORT_LIST, msgspec.json.encode(sorted(names)))
    draft.record_file(REPORT_LIST)
    # The published site's own list may be damaged, or from a backup.
    report, last = draft.earlier[0]
    if not report.exists():
        return
    listed = report_files(report)
    if not listed and last.files:
        log.warning("%s is damaged or missing; writing it again", report / REPORT_LIST)
    ours = listed | set(last.files) | {REPORT_LIST}
    in_the_way: set[Path] = set()
    for name in sorted(name for name in names if name not in ours or name.endswith("/")):
        path = report / name
        if not os.path.lexists(path) or not in_the_way.isdisjoint(path.parents):
            continue
        if not path.is_symlink() and _is_same(path, draft.folder / name):
            ours.add(name)
        else:
            in_the_way.add(path)
    set_aside(report.parent, in_the_way, "the report has a file of that name, and does not know this one")
    if ours != listed:
        write_whole(report / REPORT_LIST, msgspec.json.encode(sorted(ours)), staging=draft.folder.parent)


def carry_over_user_files(old: Path, new: Path) -> None:
    """Remove a site that has been replaced: delete our files, and move the user's into the new site."""
    ours = report_files(old)
    files = (name for name in _contents(old) if name in ours and name != REPORT_LIST and name[-1] != "/")
    _delete([f"{old}/{name}" for name in files])
    _move_unlisted(old, new, ours)
    (old / REPORT_LIST).unlink(missing_ok=True)  # last, so that all this can be done again after a kill
    old.rmdir()


def _is_same(old: Path, new: Path) -> bool:
    return old.is_dir() if new.is_dir() else old.is_file() and old.read_bytes() == new.read_bytes()


def _delete(files: list[str]) -> None:
    """Delete files on several threads, because some disks make each deletion wait."""

    def delete_share(first: int) -> None:
        for file in files[first::_DELETERS]:
            os.unlink(file)

    with ThreadPoolExecutor(_DELETERS) as deleters:
        list(deleters.map(delete_share, range(_DELETERS)))


def _move_unlisted(old: Path, new: Path, ours: set[str], prefix: str = "") -> None:
    """Move what is not ours, and remove the folders that this empties."""
    for entry in list(os.scandir(old)):
        name, path, target = prefix + entry.name, old / entry.name, new / entry.name
        if entry.is_dir(follow_symlinks=False) and (f"{name}/" in ours or target.is_dir()):
            _move_unlisted(path, target, ours, f"{name}/")
            path.rmdir()
        elif name not in ours:
            new.mkdir(parents=True, exist_ok=True)
            rename(path, target)


def _contents(folder: Path, prefix: str = "") -> Iterator[str]:
    """Yield every path below a folder. A folder's path ends with a slash."""
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            yield f"{prefix}{entry.name}/"
            yield from _contents(folder / entry.name, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name

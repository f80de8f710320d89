"""Replacing a site: it is built aside and swapped in, so a reader finds the old or the new, whole.

Files that are unchanged are carried over as links, and if nothing changed, nothing is touched.
The report lists its own files in REPORT_LIST. Any other file there is the user's, and is carried over.
"""

import ctypes
import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from lexmill.site.draft import Draft, Memo, read_memo
from lexmill.store.destinations import report_files
from lexmill.store.names import REPORT_LIST, WORK
from lexmill.store.publish import set_aside
from lexmill.support.disk import rename, temporary_name, write_whole
from lexmill.support.errors import LexmillError

_DELETERS = 8
_CURRENT_FOLDER, _RENAME_EXCHANGE = -100, 2  # from Linux's fcntl.h and fs.h

log = logging.getLogger(__name__)


def replace_site(
    report: Path, key: str, recipe: str, fill: Callable[[Draft], None], twin: tuple[Path, Memo] | None = None
) -> tuple[Memo, bool]:
    """Have `fill` write a site, unless the one in place has this key and is whole.

    Returns what the site is made from, and whether it is new. `recipe` and `twin` are as in `Draft`.
    """
    if report.is_symlink() or report.is_file():
        raise LexmillError(f"{report} is a link or a file, where the report's folder belongs; move it away")
    work = report.parent / WORK
    # Not a temporary name, which a run would clear: after a kill it may hold files of the user's.
    aside, memo = work / f"{report.name}-aside", work / f"{report.name}-memo.json"
    _retire(aside, report)
    last = read_memo(memo)
    if key == last.key and all(last.vouches_for(report, name) for name in last.files):
        return last, False
    draft = Draft(temporary_name(work), report, last, recipe, Memo(key), twin)
    draft.folder.mkdir(parents=True)
    try:
        fill(draft)
        _seal(draft)
        _swap(draft.folder, report, aside)
    finally:
        shutil.rmtree(draft.folder, ignore_errors=True)
        _retire(aside, report)
    write_whole(memo, msgspec.json.encode(draft.memo))
    return draft.memo, True


def _seal(draft: Draft) -> None:
    names = {*_contents(draft.folder), REPORT_LIST}
    write_whole(draft.folder / REPORT_LIST, msgspec.json.encode(sorted(names)))
    draft.note(REPORT_LIST)
    if draft.published.exists():
        _make_way(draft, names)


def _make_way(draft: Draft, names: set[str]) -> None:
    """Settle which of the old report's files are ours. Its list may be damaged, or from a backup."""
    report, listed = draft.published, report_files(draft.published)
    if not listed and draft.last.files:
        log.warning("%s is damaged or missing; writing it again", report / REPORT_LIST)
    ours = listed | set(draft.last.files) | {REPORT_LIST}
    in_the_way: set[Path] = set()
    for name in sorted(name for name in names if name not in ours or name.endswith("/")):
        path = report / name
        if not os.path.lexists(path) or not in_the_way.isdisjoint(path.parents):
            continue
        if not path.is_symlink() and (
            path.is_dir() if name[-1] == "/" else _is_same(path, draft.folder / name)
        ):
            ours.add(name)
        else:
            in_the_way.add(path)
    set_aside(report.parent, in_the_way, "the report has a file of that name, and does not know this one")
    if ours != listed:
        write_whole(report / REPORT_LIST, msgspec.json.encode(sorted(ours)), staging=draft.folder.parent)


def _is_same(old: Path, new: Path) -> bool:
    return old.is_file() and old.read_bytes() == new.read_bytes()


def _swap(staged: Path, report: Path, aside: Path) -> None:
    """Put the staged folder at `report`, and what was there at `aside`."""
    if not report.exists():
        rename(staged, report)
        return
    shutil.copymode(report, staged)
    rename(staged, aside)
    if not _exchange(aside, report):
        rename(aside, staged)
        rename(report, aside)
        rename(staged, report)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if rename is None:
        return False
    return bool(rename(_CURRENT_FOLDER, bytes(one), _CURRENT_FOLDER, bytes(other), _RENAME_EXCHANGE) == 0)


def _retire(aside: Path, report: Path) -> None:
    """Finish or undo a swap: delete our files from `aside`, and move the user's into the report."""
    if not aside.exists():
        return
    if not report.exists():
        rename(aside, report)
        return
    ours = report_files(aside)
    _delete(
        [
            f"{aside}/{name}"
            for name in _contents(aside)
            if name in ours and name != REPORT_LIST and name[-1] != "/"
        ]
    )
    _carry_over(aside, report, ours)
    (aside / REPORT_LIST).unlink(missing_ok=True)  # last, so that all this can be done again after a kill
    aside.rmdir()


def _delete(files: list[str]) -> None:
    """Several at a time, because some disks make each deletion wait."""

    def delete_share(first: int) -> None:
        for file in files[first::_DELETERS]:
            os.unlink(file)

    with ThreadPoolExecutor(_DELETERS) as deleters:
        list(deleters.map(delete_share, range(_DELETERS)))


def _carry_over(old: Path, new: Path, ours: set[str], prefix: str = "") -> None:
    """Move what is not ours, and remove the folders that this empties."""
    for entry in list(os.scandir(old)):
        name, path, target = prefix + entry.name, old / entry.name, new / entry.name
        if entry.is_dir(follow_symlinks=False) and (f"{name}/" in ours or target.is_dir()):
            _carry_over(path, target, ours, f"{name}/")
            path.rmdir()
        elif name not in ours:
            new.mkdir(parents=True, exist_ok=True)
            rename(path, target)


def _contents(folder: Path, prefix: str = "") -> Iterator[str]:
    """Every name below a folder. A folder's name ends with a slash."""
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            yield f"{prefix}{entry.name}/"
            yield from _contents(folder / entry.name, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name

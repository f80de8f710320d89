"""Walking the input folder. Nothing is opened here, so pipes and devices cannot hang it."""

import os
import stat
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from lexmill.sources.unsolved import CLUTTER, LEADS_UP, NO_FILE, SEEN_ELSEWHERE, Verdict, unreadable
from lexmill.store.names import MARKER
from lexmill.support import disk
from lexmill.support.errors import LexmillError
from lexmill.support.text import source_name

_CLUTTER_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}

Scanned = tuple[str, str, str, int, int, int]
"""A regular file: source, folder, path, size, and the times of its last write and its last change."""


@dataclass
class Scan:
    files: list[Scanned] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)


def is_clutter(name: str) -> bool:
    """Hidden files, editors' backups and what operating systems leave behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER_NAMES


def scan(inputs: Path) -> Scan:
    found = Scan()
    root = os.path.realpath(inputs)
    if os.path.isfile(root):
        _add_file(found, source_name(os.fsencode(inputs.name)), "", root, os.stat(root))
        return found
    # Each folder is read once, and under its own name if it has one here: links wait until last.
    waiting = [("", root)] if os.path.exists(root) else []
    links: deque[tuple[str, str]] = deque()
    seen = set()
    while waiting or links:
        folder, path = waiting.pop() if waiting else links.popleft()
        if path in seen:
            found.verdicts[folder] = SEEN_ELSEWHERE
        elif folder and Path(root).is_relative_to(path):
            found.verdicts[folder] = LEADS_UP
        else:
            seen.add(path)
            below = [(*each, os.path.realpath(each[1])) for each in _add_folder(found, folder, path, inputs)]
            waiting += [(source, real) for source, named, real in reversed(below) if real == named]
            links += [(source, real) for source, named, real in below if real != named]
    return found


def _add_folder(found: Scan, folder: str, path: str, inputs: Path) -> list[tuple[str, str]]:
    """Add its files, and return its folders."""
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        if not folder:
            raise LexmillError(f"cannot read the input folder {inputs}: {error.strerror}") from None
        found.verdicts[folder] = unreadable(folder, error)
        return []
    is_output = any(entry.name == MARKER for entry in entries)
    return [] if is_output else _add_entries(found, folder, entries)


def _add_entries(found: Scan, folder: str, entries: list[os.DirEntry[str]]) -> list[tuple[str, str]]:
    prefix, folders = folder and f"{folder}/", []
    for entry in entries:
        source = prefix + source_name(os.fsencode(entry.name))
        try:
            if is_clutter(entry.name):
                found.verdicts[source] = CLUTTER
            elif stat.S_ISDIR((status := entry.stat()).st_mode):
                folders.append((source, entry.path))
            else:
                _add_file(found, source, folder, entry.path, status)
        except OSError as error:
            found.verdicts[source] = unreadable(source, error)
    return folders


def _add_file(found: Scan, source: str, folder: str, path: str, status: os.stat_result) -> None:
    if stat.S_ISREG(status.st_mode):
        found.files.append((source, folder, path, status.st_size, status.st_mtime_ns, _changed(status)))
    else:
        found.verdicts[source] = NO_FILE


def _changed(status: os.stat_result) -> int:
    """On Windows `st_ctime` is when the file was made, and the last write is the best that there is."""
    return (
        min(max(status.st_ctime_ns, status.st_mtime_ns), 1 << 62) if disk.ON_WINDOWS else status.st_ctime_ns
    )

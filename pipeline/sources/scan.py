"""Walking the input folder. Nothing is opened here, so pipes and devices cannot hang it."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.errors import LexmillError
from pipeline.sources.verdicts import CLUTTER, NO_FILE, SEEN_ELSEWHERE, Verdict, unreadable
from pipeline.store.names import MARKER

_CLUTTER_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}

Found = tuple[str, str, str, int, int, int]
"""A regular file: source, folder, path, size, and the times of its last write and its last change."""


@dataclass
class Scan:
    files: list[Found] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)


def is_clutter(name: str) -> bool:
    """Hidden files, editors' backups and what operating systems leave behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER_NAMES


def scan(inputs: Path) -> Scan:
    found = Scan()
    root = os.path.realpath(inputs)
    if os.path.isfile(root):
        _add_file(found, _printable(inputs.name), "", root, os.stat(root))
        return found
    waiting = [("", root)] if os.path.exists(root) else []
    roots = [root]  # and the targets of the links followed so far
    while waiting:
        folder, path = waiting.pop()
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            if not folder:
                raise LexmillError(f"cannot read the input folder {inputs}: {error.strerror}") from None
            found.verdicts[folder] = unreadable(folder, error)
            continue
        if not any(entry.name == MARKER for entry in entries):  # that would be an output folder
            waiting += reversed(_add_entries(found, folder, entries, roots))
    return found


def _add_entries(
    found: Scan, folder: str, entries: list[os.DirEntry[str]], roots: list[str]
) -> list[tuple[str, str]]:
    """Add the files, and return the folders."""
    prefix, folders = folder and f"{folder}/", []
    for entry in entries:
        name = entry.name
        source = prefix + (name if name.isascii() else _printable(name))
        try:
            if is_clutter(name):
                found.verdicts[source] = CLUTTER
            elif not stat.S_ISDIR((status := entry.stat()).st_mode):
                _add_file(found, source, folder, entry.path, status)
            elif not entry.is_symlink() or _leads_somewhere_new(entry.path, roots):
                folders.append((source, entry.path))
            else:
                found.verdicts[source] = SEEN_ELSEWHERE
        except OSError as error:
            found.verdicts[source] = unreadable(source, error)
    return folders


def _add_file(found: Scan, source: str, folder: str, path: str, status: os.stat_result) -> None:
    if stat.S_ISREG(status.st_mode):
        found.files.append((source, folder, path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    else:
        found.verdicts[source] = NO_FILE


def _leads_somewhere_new(link: str, roots: list[str]) -> bool:
    """Follow a link unless it leads into, or round, a folder that is scanned anyway."""
    target = Path(os.path.realpath(link))
    if any(target.is_relative_to(known) or Path(known).is_relative_to(target) for known in roots):
        return False
    roots.append(str(target))
    return True


def _printable(name: str) -> str:
    """A name that is not UTF-8 keeps its odd bytes as escapes."""
    return os.fsencode(name).decode(errors="backslashreplace")

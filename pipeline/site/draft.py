"""A report being built beside the published one. A file that is unchanged is linked, not written again."""

import contextlib
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

Part = dict[str, Any]  # the files made from one set of rows, each with what else is to be known of it


class Memo(msgspec.Struct):
    """What a report was made from. To lose it costs time, and nothing else."""

    key: str = ""
    files: dict[str, tuple[int, int]] = {}  # the size, and the time of the last change
    parts: dict[str, Part] = {}  # by a key of their rows

    def vouches_for(self, folder: Path, name: str) -> bool:
        """Whether a file is still as it was left."""
        return name in self.files and self.files[name] == _looks(f"{folder}/{name}")


def read_memo(path: Path) -> Memo:
    with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Memo)
    return Memo()


@dataclass(frozen=True)
class Draft:
    """Paths are joined as text, since a night has tens of thousands."""

    folder: Path
    published: Path
    last: Memo
    recipe: str  # stands for all that files depend on beside their rows: the code and the options
    memo: Memo
    _folders: set[str] = field(default_factory=set)

    def put(self, name: str, data: bytes) -> None:
        old = _looks(f"{self.published}/{name}")
        if old and old[0] == len(data) and (self.published / name).read_bytes() == data:
            self._keep(name)
        else:
            with open(self._place(name), "xb") as file:
                file.write(data)
            self.note(name)

    def reuse(self, key: str) -> Part | None:
        """Keep the files that the same rows gave last time, if all are there."""
        part = self.last.parts.get(self.recipe + key)
        if part is None or not all(self.last.vouches_for(self.published, name) for name in part):
            return None
        for name in part:
            self._keep(name)
        self.remember(key, part)
        return part

    def recall(self, key: str, name: str) -> bytes | None:
        """A file that the same rows went into last time."""
        if name in self.last.parts.get(self.recipe + key, ()) and self.last.vouches_for(self.published, name):
            return (self.published / name).read_bytes()
        return None

    def remember(self, key: str, part: Part) -> None:
        self.memo.parts[self.recipe + key] = part

    def note(self, name: str) -> None:
        self.memo.files[name] = _looks(f"{self.folder}/{name}") or (0, 0)

    def _keep(self, name: str) -> None:
        old, new = f"{self.published}/{name}", self._place(name)
        try:
            os.link(old, new)
        except OSError:  # not every file system can
            shutil.copy2(old, new)
        self.note(name)

    def _place(self, name: str) -> str:
        path = f"{self.folder}/{name}"
        if (folder := os.path.dirname(path)) not in self._folders:
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        return path


def _looks(path: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns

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
    twin: tuple[Path, Memo] | None = None  # another site, already in place, whose files may serve this one
    _folders: set[str] = field(default_factory=set)

    def put(self, name: str, data: bytes) -> None:
        for folder, _ in self._earlier:
            old = _looks(f"{folder}/{name}")
            if old and old[0] == len(data) and (folder / name).read_bytes() == data:
                return self._keep(folder, name)
        with open(self._place(name), "xb") as file:
            file.write(data)
        return self.note(name)

    def reuse(self, key: str) -> Part | None:
        """Keep the files that the same rows gave last time, or gave the twin, if all are there."""
        for folder, memo in self._earlier:
            part = memo.parts.get(self.recipe + key)
            if part is not None and all(memo.vouches_for(folder, name) for name in part):
                for name in part:
                    self._keep(folder, name)
                self.remember(key, part)
                return part
        return None

    def recall(self, key: str, name: str) -> bytes | None:
        """Return a file that the same rows went into last time, or in the twin."""
        for folder, memo in self._earlier:
            if name in memo.parts.get(self.recipe + key, ()) and memo.vouches_for(folder, name):
                return (folder / name).read_bytes()
        return None

    def share(self, memo: Memo) -> None:
        """Take some files of the twin as they are."""
        assert self.twin
        for name in memo.files:
            self._keep(self.twin[0], name)
        self.memo.parts.update(memo.parts)

    def remember(self, key: str, part: Part) -> None:
        self.memo.parts[self.recipe + key] = part

    def note(self, name: str) -> None:
        self.memo.files[name] = _looks(f"{self.folder}/{name}") or (0, 0)

    @property
    def _earlier(self) -> list[tuple[Path, Memo]]:
        return [(self.published, self.last), *filter(None, [self.twin])]

    def _keep(self, folder: Path, name: str) -> None:
        old, new = f"{folder}/{name}", self._place(name)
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

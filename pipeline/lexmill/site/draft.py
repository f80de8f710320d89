"""A site being built beside the published one. A file that is unchanged is linked, not written again."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from lexmill.support.disk import naming_path
from lexmill.support.hashes import sha256_of

FileGroup = dict[str, Any]  # the files made from one set of rows, each with any value that its maker needs


class BuildRecord(msgspec.Struct):
    """What a site was made from. It is only a cache: to lose it costs time, and nothing else."""

    key: str = ""  # a hash of everything that the site depends on
    files: dict[str, tuple[int, int]] = {}  # each file's size, and the time of its last change
    groups: dict[str, FileGroup] = {}  # by a hash of their rows


class BuiltSite(NamedTuple):
    folder: Path
    record: BuildRecord

    def is_intact(self, names: Iterable[str]) -> bool:
        """Tell whether some files are all still as they were written."""
        files = self.record.files
        return all(name in files and files[name] == _stamp(f"{self.folder}/{name}") for name in names)


@dataclass(frozen=True)
class Draft:
    """The folder of a site being built. Paths are joined as text, since a night has tens of thousands."""

    folder: Path
    earlier: list[BuiltSite]  # whose files can be reused: the published site, and for the private the public
    config_hash: str  # of the code and the options, on which every file depends beside its rows
    record: BuildRecord
    _folders: set[str] = field(default_factory=set)

    def put(self, name: str, data: bytes) -> None:
        """Write a file, or link it if an earlier site has the same bytes under that name."""
        for folder, _ in self.earlier:
            old = _stamp(f"{folder}/{name}")
            if old and old[0] == len(data) and (folder / name).read_bytes() == data:
                return self.link(folder, [name])
        with naming_path(path := self._new_path(name)), open(path, "xb") as file:
            file.write(data)
        return self.record_file(name)

    def put_parts(self, name: str, parts: Iterable[bytes]) -> None:
        """Do as `put` does, for a file that may be too large to hold in memory."""
        with naming_path(path := self._new_path(name)), open(path, "xb") as file:
            file.writelines(parts)
        for folder, _ in self.earlier:
            old = _stamp(f"{folder}/{name}")
            if old and old[0] == os.path.getsize(path) and sha256_of(folder / name) == sha256_of(path):
                os.unlink(path)
                return self.link(folder, [name])
        return self.record_file(name)

    def link(self, folder: Path, names: Iterable[str]) -> None:
        """Take some files from an earlier site as they are."""
        for name in names:
            old, new = f"{folder}/{name}", self._new_path(name)
            try:
                os.link(old, new)
            except OSError:  # not every file system has hard links
                shutil.copy2(old, new)
            self.record_file(name)

    def find_group(self, rows_hash: str) -> tuple[Path, FileGroup] | None:
        """Return the folder of an earlier site that has intact files made from the same rows, and those."""
        for site in self.earlier:
            group = site.record.groups.get(self.config_hash + rows_hash)
            if group is not None and site.is_intact(group):
                return site.folder, group
        return None

    def reuse_group(self, rows_hash: str) -> FileGroup | None:
        """Link and return the files that an earlier site made from the same rows, if there are such."""
        if not (found := self.find_group(rows_hash)):
            return None
        self.link(*found)
        self.record_group(rows_hash, found[1])
        return found[1]

    def record_group(self, rows_hash: str, group: FileGroup) -> None:
        self.record.groups[self.config_hash + rows_hash] = group

    def record_file(self, name: str) -> None:
        self.record.files[name] = _stamp(f"{self.folder}/{name}") or (0, 0)

    def _new_path(self, name: str) -> str:
        path = f"{self.folder}/{name}"
        if (folder := os.path.dirname(path)) not in self._folders:
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        return path


def _stamp(path: str) -> tuple[int, int] | None:
    """Return a file's size and the time of its last change, or None if it is missing."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns

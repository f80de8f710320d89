"""Keep a local folder and an output folder in a bucket alike, by comparing the MD5 of files and objects.

The mirror remembers nothing between commands, so it may be missing, old, damaged, or left by a kill.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import msgspec

from lexmill.buckets import client
from lexmill.buckets.files import is_plain_key
from lexmill.buckets.output.lease import LEASE
from lexmill.store import names
from lexmill.store.names import CURRENT, MANIFEST, MARKER, SNAPSHOTS, WORK
from lexmill.store.segments import SEGMENT_NAMES
from lexmill.support.disk import TEMPORARY, link_or_copy, rename, temporary_name, write_whole
from lexmill.support.errors import LexmillError

TABLES = (CURRENT, SNAPSHOTS)
FOR_READERS = (MARKER, names.RUNS, names.INDICES, names.KEPT, *(f"{WORK}/{x}" for x in names.WORK_TO_READ))
FOR_WRITERS = (*FOR_READERS, names.GENERATED, *(f"{WORK}/{x}" for x in names.WORK_TO_RESUME))

_ETAGS = f"{WORK}/etags.json"  # the MD5 for each ETag that is not one, as in a bucket encrypted with KMS
_PULLED = ".pulled"  # an empty file in the mirror, which shows that nobody has deleted that
_IN_SNAPSHOT = re.compile(rf"{SNAPSHOTS}/([0-9]{{6,}})/")
_SEGMENT = re.compile(rf"{_IN_SNAPSHOT.pattern}[^/]+/{SEGMENT_NAMES}$")


class Mirror:
    def __init__(self, folder: Path, address: str, before_writing: Callable[[], None] = lambda: None) -> None:
        """List the bucket's folder. `before_writing` raises if the right to write to it has been lost."""
        self.folder, self._address, self._before_writing = folder, address, before_writing
        # First, so that the listing has all of the snapshot that it names.
        self._current, current_etag = self._read(CURRENT)
        listed = client.list_folder(address)
        self.etags = {name: each.etag for name, each in listed.items() if is_plain_key(name)}
        if current_etag:
            self.etags[CURRENT] = current_etag
        self._md5s: dict[str, str] = {}  # by ETag
        if _ETAGS in self.etags:
            with suppress(msgspec.DecodeError, UnicodeError):
                self._md5s = msgspec.json.decode(self._read(_ETAGS)[0], type=dict[str, str])
        self._saved_md5s = dict(self._md5s)
        self._hashed: dict[tuple[int, int, int], str] = {}  # the MD5 of local files, by inode, size and time

    def is_output_folder(self) -> bool:
        return MARKER in self.etags or bool(self._whole_snapshots())

    def last_number(self) -> int:
        return max(map(_snapshot_number, self.etags), default=0)

    def pull(self, parts: Iterable[str]) -> None:
        """Make the tables and some other parts of the mirror as the bucket has them."""
        parts = (*TABLES, *parts)
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self.is_output_folder():  # so any files there are someone else's, and the mirror's are old
            for name in (MARKER, WORK, *names.MADE_BY_RUNS):  # no more: another mirror may lie below
                shutil.rmtree(self.folder / name, ignore_errors=True)
                (self.folder / name).unlink(missing_ok=True)
            parts = ()
        whole = self._whole_snapshots()
        named = int(self._current) if self._current.strip().isdigit() else None
        # As on a disk, the newest whole snapshot stands in if CURRENT.txt is lost or damaged.
        current = named if named and named in whole else max(whole, default=0)

        def is_published(name: str) -> bool:
            number = _snapshot_number(name)
            return number <= current and (number in whole or not _SEGMENT.match(name))

        self._make_like_bucket(set(filter(is_published, self.remote(parts))), self.local(parts))
        for part in parts:
            for folder, _, _ in os.walk(self.folder / part, topdown=False):
                with suppress(OSError):  # it is not empty
                    os.rmdir(folder)
        (self.folder / _PULLED).touch()

    def fetch(self, wanted: set[str]) -> None:
        """Make some files of the mirror as the bucket has them. One that it lacks is deleted."""
        self._make_like_bucket(wanted & self.etags.keys(), self.local(wanted))

    def push(self, parts: Iterable[str]) -> None:
        """Make some parts of the bucket's folder as the mirror has them, in an order that any kill can stop.

        If the parts include the tables, the conditional write of CURRENT.txt is the commit.
        """
        parts = tuple(parts)
        local = self.local(parts)
        if not (self.folder / _PULLED).exists():  # what it has lost must not be deleted from the bucket
            raise LexmillError(f"the cache was cleared during the work on {self._address}; run again")
        self.upload(local | self.local([names.SET_ASIDE]))
        shutil.rmtree(self.folder / names.SET_ASIDE, ignore_errors=True)
        newest = max(map(_snapshot_number, local), default=0)
        # A later folder is of a run that never committed. Until this one has, that run still might.
        self.delete(name for name in self.remote(parts) - local.keys() if _snapshot_number(name) <= newest)

    def upload(self, local: dict[str, str]) -> None:
        """Upload the files whose MD5 differs. The server copies a segment that another snapshot has."""
        segments = {self._remote_md5(name): name for name in self.etags if _SEGMENT.match(name)}

        def send(name: str) -> None:
            if _SEGMENT.match(name) and (same := segments.get(local[name])):
                self._before_writing()
                etag = client.copy(f"{self._address}/{same}", self.etags[same], f"{self._address}/{name}")
                self.etags[name], self._md5s[etag] = etag, local[name]
            else:
                self.write(name, (self.folder / name).read_bytes())

        for step in _in_safe_order(name for name in local if local[name] != self._remote_md5(name)):
            list(client.side_by_side(send, step))

    def delete(self, unwanted: Iterable[str]) -> None:
        def delete(name: str) -> None:
            self._before_writing()
            client.delete(f"{self._address}/{name}")
            del self.etags[name]

        for step in _in_safe_order(unwanted):
            list(client.side_by_side(delete, step))

    def write(self, name: str, data: bytes) -> None:
        """Write an object, unless someone else has since the listing. So a late request undoes nothing."""
        if self._remote_md5(name) == _md5(data):
            return
        self._before_writing()
        etag = client.write_if(f"{self._address}/{name}", data, self.etags.get(name))
        self.etags[name] = self._noted(etag, data)

    def save_md5s(self) -> None:
        """Record in the bucket the MD5 of each object whose ETag is something else."""
        used = {etag for name, etag in self.etags.items() if name not in (_ETAGS, LEASE)}
        odd = {etag: md5 for etag, md5 in self._md5s.items() if etag in used and etag.strip('"') != md5}
        if odd != self._saved_md5s:
            self.write(_ETAGS, msgspec.json.encode(odd))
            self._saved_md5s = odd

    def remote(self, parts: Iterable[str]) -> set[str]:
        starts = tuple(f"{part}/" for part in parts)
        return {name for name in self.etags if f"{name}/".startswith(starts) and TEMPORARY not in name}

    def local(self, parts: Iterable[str]) -> dict[str, str]:
        """Return the MD5 of each file that is one of the parts, or lies below one."""
        found = {}
        for name in _files_in(self.folder, parts):
            status = os.stat(path := f"{self.folder}/{name}")
            if (stamp := (status.st_ino, status.st_size, status.st_mtime_ns)) not in self._hashed:
                self._hashed[stamp] = _md5(Path(path).read_bytes())
            found[name] = self._hashed[stamp]
        return found

    def _make_like_bucket(self, wanted: set[str], local: dict[str, str]) -> None:
        """Replace the `local` files by the `wanted` objects. Equal segments are fetched only once."""
        sources = {md5: name for name, md5 in local.items() if _SEGMENT.match(name) and name not in wanted}
        missing = [name for name in wanted if local.get(name) != self._remote_md5(name)]
        sources |= {local[name]: name for name in wanted.difference(missing)}

        def fetch(alike: list[str]) -> None:
            source = sources.get(self._remote_md5(alike[0]) or "")
            for name in alike:
                (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                if source and _SEGMENT.match(name):
                    link_or_copy(self.folder / source, temporary := temporary_name(self.folder))
                    rename(temporary, path)
                    continue
                data, etag = self._read(name)
                if etag:  # or else a run has deleted it since the listing
                    write_whole(path, data, staging=self.folder)
                    self.etags[name], source = self._noted(etag, data), name

        def content(name: str) -> str:
            return self._remote_md5(name) or ""

        for step in _in_safe_order(missing):
            groups = [list(alike) for _, alike in groupby(sorted(step, key=content), content)]
            list(client.side_by_side(fetch, groups))
        for name in local.keys() - wanted:
            (self.folder / name).unlink()

    def _read(self, name: str) -> tuple[bytes, str | None]:
        with suppress(FileNotFoundError):
            return client.read(f"{self._address}/{name}")
        return b"", None

    def _whole_snapshots(self) -> set[int]:
        return {_snapshot_number(name) for name in self.etags if name.endswith(f"/{MANIFEST}")} - {0}

    def _noted(self, etag: str, data: bytes) -> str:
        self._md5s[etag] = _md5(data)
        return etag

    def _remote_md5(self, name: str) -> str | None:
        etag = self.etags.get(name)
        return etag and self._md5s.get(etag, etag.strip('"'))


def _files_in(folder: Path, parts: Iterable[str]) -> Iterator[str]:
    for part in parts:
        if os.path.isdir(path := f"{folder}/{part}"):
            yield from _files_in(folder, (f"{part}/{x}" for x in os.listdir(path) if TEMPORARY not in x))
        elif os.path.exists(path):
            yield part


def _in_safe_order(changed: Iterable[str]) -> list[list[str]]:
    """Group files in steps, so that each comes after those that it vouches for, as a manifest does."""

    def step(name: str) -> int:
        return {MARKER: 0, CURRENT: 3}.get(name, 2 if name.endswith((".json", ".html")) else 1)

    return [list(same) for _, same in groupby(sorted(changed, key=step), step)]


def _snapshot_number(name: str) -> int:
    """Return the number of the snapshot that a file is in, or 0 for any other file."""
    return int(found[1]) if (found := _IN_SNAPSHOT.match(name)) else 0


def _md5(data: bytes) -> str:
    return hashlib.md5(data, usedforsecurity=False).hexdigest()

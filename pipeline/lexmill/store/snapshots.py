"""Reading an output folder. A snapshot never changes, so holding one pins every table at once."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
import polars as pl

from lexmill.store.migrations import FORMAT_VERSION, columns_digest, scan_as_current
from lexmill.store.names import MARKER, SNAPSHOTS
from lexmill.store.segments import Segment
from lexmill.support.errors import LexmillError

MANIFEST = "manifest.json"


class Marker(msgspec.Struct, frozen=True):
    format: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    created: datetime
    segments: dict[str, dict[str, int]]  # table -> file name -> rows
    aliases: str = ""  # a hash of these and all other settings that the tables were linked with
    columns: str = ""  # a hash of the tables' columns
    timezone: str | None = None  # the job's, so that a report made without the job file knows the day


@dataclass(frozen=True)
class Snapshot:
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def out(self) -> Path:
        return self.folder.parent.parent

    @property
    def is_current(self) -> bool:
        """Whether its files have today's columns. `scan` gives those in any case."""
        return (self.manifest.format, self.manifest.columns) == (FORMAT_VERSION, columns_digest())

    def paths(self, table: str) -> list[Path]:
        return [self.folder / table / name for name in self.manifest.segments.get(table, {})]

    def segments(self) -> list[Segment]:
        return [
            Segment(table, self.folder / table / name, rows)
            for table, segments in self.manifest.segments.items()
            for name, rows in segments.items()
        ]

    def row_count(self, table: str) -> int:
        return sum(self.manifest.segments.get(table, {}).values())

    def scan(self, table: str) -> pl.LazyFrame:
        return self.visible(table, scan_as_current(self.paths(table), table, self.manifest.format))

    def visible(self, table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Treat rows that were read straight from a table's segments as `scan` would."""
        return rows

    def ranked_answers(self) -> pl.LazyFrame:
        """Return the rows of `answers` that the ranking of solvers is made from."""
        return self.scan("answers")

    def previous(self) -> "Snapshot | None":
        """The snapshot before this one, if it is still kept."""
        return newest_snapshot(self.out, before=self.name)


def scan_segments(segments: list[Segment], table: str, written_as: int = FORMAT_VERSION) -> pl.LazyFrame:
    """The rows of those that belong to the table, which may be none."""
    return scan_as_current(
        [segment.path for segment in segments if segment.table == table], table, written_as
    )


def open_snapshot(out: Path) -> Snapshot:
    """The newest snapshot of an output folder."""
    check_format(out)
    if snapshot := newest_snapshot(out):
        return snapshot
    raise no_tables_yet(out)


def no_tables_yet(out: Path) -> LexmillError:
    return LexmillError(f"{out} holds no tables yet; make them with: lexmill run --out {out}")


def check_format(out: Path) -> None:
    try:
        version = msgspec.json.decode((out / MARKER).read_bytes(), type=Marker).format
    except (OSError, msgspec.DecodeError):
        return
    _refuse_newer(out, version)


def snapshot_folders(out: Path) -> list[Path]:
    """Oldest first."""
    numbered = (path for path in (out / SNAPSHOTS).glob("[0-9]" * 6 + "*") if path.name.isdecimal())
    return sorted(numbered, key=lambda path: int(path.name))


def newest_snapshot(out: Path, before: str | None = None) -> Snapshot | None:
    for folder in reversed(snapshot_folders(out)):
        if before is None or int(folder.name) < int(before):
            try:
                data = (folder / MANIFEST).read_bytes()
                _refuse_newer(out, msgspec.json.decode(data, type=Marker).format)
                return Snapshot(folder, msgspec.json.decode(data, type=Manifest))
            except (FileNotFoundError, NotADirectoryError, UnicodeError, msgspec.DecodeError):
                continue
    return None


def _refuse_newer(out: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise LexmillError(
            f"{out} was written by a newer lexmill (format version {version}; this one knows up to "
            f"{FORMAT_VERSION}). Upgrade lexmill, or choose another --out."
        )

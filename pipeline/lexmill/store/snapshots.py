"""Read an output folder. A snapshot never changes, so holding one pins every table at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import msgspec
import polars as pl

from lexmill.store.migrations import FORMAT_VERSION, columns_digest, scan_as_current
from lexmill.store.names import MANIFEST, MARKER, SNAPSHOTS
from lexmill.store.segments import Segment, is_whole
from lexmill.support.errors import LexmillError, quoted
from lexmill.tables.table import Table


class Marker(msgspec.Struct, frozen=True):
    format: int  # this is all that the file MARKER holds


class Manifest(msgspec.Struct, frozen=True):
    format: int
    created: datetime
    segments: dict[str, dict[str, int]]  # table -> file name -> rows
    annotations: str = msgspec.field(default="", name="aliases")  # a hash of those that it was linked with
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
    def timezone(self) -> ZoneInfo | None:
        """The time zone of the job that made it. None stands for the machine's."""
        return ZoneInfo(self.manifest.timezone) if self.manifest.timezone else None

    def check_kept(self) -> None:
        """Raise if a later run has pruned this snapshot."""
        if not (self.folder / MANIFEST).exists():
            raise _no_such_snapshot(self.out, self.name) from None

    def check_whole(self) -> None:
        if damaged := next((path for path in self.files() if not is_whole(path)), None):
            raise LexmillError(f"{damaged} is damaged or missing; the next run rebuilds it")

    def is_current(self, tables: Iterable[Table]) -> bool:
        """Tell whether its files have today's tables and columns. `scan` gives those in any case."""
        return (self.manifest.format, self.manifest.columns) == (FORMAT_VERSION, columns_digest(tables))

    def paths(self, table: Table) -> list[Path]:
        return [self.folder / table.name / name for name in self.manifest.segments.get(table.name, {})]

    def segments(self, tables: Iterable[Table]) -> list[Segment]:
        return [
            Segment(table, self.folder / table.name / name, rows)
            for table in tables
            for name, rows in self.manifest.segments.get(table.name, {}).items()
        ]

    def files(self) -> list[Path]:
        """List the segments of every table that the manifest has, even of one that we do not know."""
        tables = self.manifest.segments.items()
        return [self.folder / table / name for table, names in tables for name in names]

    def row_count(self, table: Table) -> int:
        return sum(self.manifest.segments.get(table.name, {}).values())

    def scan(self, table: Table) -> pl.LazyFrame:
        return self.visible(table, scan_as_current(self.paths(table), table, self.manifest.format))

    def visible(self, table: Table, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Return what this snapshot shows of rows that were read straight from a table's segments."""
        return rows

    def previous(self) -> "Snapshot | None":
        """Return the snapshot before this one, if it is still kept."""
        return newest_snapshot(self.out, before=self.name)


@contextmanager
def naming_damage(snapshot: Snapshot | None) -> Iterator[None]:
    """If reading fails because a table's file is damaged or gone, say which, and what repairs it."""
    try:
        yield
    except (OSError, pl.exceptions.ComputeError, pl.exceptions.PanicException):
        if snapshot is None:
            raise
        snapshot.check_kept()
        for path in snapshot.files():
            if not is_whole(path):
                damaged = f"the table {path.parent.name} is damaged in {path.parent.parent}"
                raise LexmillError(f"{damaged}; run lexmill run again") from None
        raise


def open_snapshot(out: Path, name: str | None = None) -> Snapshot:
    """Return the newest snapshot of an output folder or a named one, whose zeros may be left out."""
    check_format(out)
    if not (newest := newest_snapshot(out)):
        raise no_tables_yet(out)
    if name is None:
        return newest
    found = newest_snapshot(out, before=str(int(name) + 1)) if _is_name(name) else None
    if found and int(found.name) == int(name):
        return found
    raise _no_such_snapshot(out, name)


def _is_name(name: str) -> bool:
    return name.isdecimal() and len(name) < 20


def _no_such_snapshot(out: Path, name: str) -> LexmillError:
    kept = [folder.name for folder in snapshot_folders(out) if (folder / MANIFEST).exists()]
    listed = f"it has {', '.join(['...'] * (len(kept) > 10) + kept[-10:]) or 'none'}"
    if kept and _is_name(name) and 0 < int(name) < int(kept[-1]):
        advice = "Open a newer one, or raise keep_snapshots in the job file."
        return LexmillError(f"a later run has pruned snapshot {name} from {out}; {listed}. {advice}")
    return LexmillError(f"{out} has no snapshot {quoted(name)}; {listed}")


def no_tables_yet(out: Path) -> LexmillError:
    return LexmillError(f"{out} holds no tables yet; make them with: lexmill run --out {out}")


def check_format(out: Path) -> None:
    """Refuse an output folder that a newer lexmill wrote."""
    with suppress(OSError, msgspec.DecodeError):
        _refuse_newer(out, (out / MARKER).read_bytes())


def snapshot_folders(out: Path) -> list[Path]:
    """List the folders of the snapshots, oldest first."""
    numbered = (path for path in (out / SNAPSHOTS).glob("[0-9]" * 6 + "*") if path.name.isdecimal())
    return sorted(numbered, key=lambda path: int(path.name))


def newest_snapshot(out: Path, before: str | None = None) -> Snapshot | None:
    """Return the newest snapshot whose manifest can be read, of all or of those before a named one."""
    for folder in reversed(snapshot_folders(out)):
        if before is None or int(folder.name) < int(before):
            with suppress(FileNotFoundError, NotADirectoryError, UnicodeError, msgspec.DecodeError):
                _refuse_newer(out, data := (folder / MANIFEST).read_bytes())
                return Snapshot(folder, msgspec.json.decode(data, type=Manifest))
    return None


def _refuse_newer(out: Path, marker: bytes) -> None:
    if (version := msgspec.json.decode(marker, type=Marker).format) > FORMAT_VERSION:
        cause = f"a newer lexmill (format version {version}; this one knows up to {FORMAT_VERSION})"
        raise LexmillError(f"{out} was written by {cause}. Upgrade lexmill, or choose another --out.")

"""Reading what leaderboards need from the turns, which are most of an archive.

A segment never changes, so what was picked from it one night is cached for the next.
"""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from lexmill.store.migrations import scan_as_current
from lexmill.store.segments import parquet_bytes
from lexmill.store.snapshots import Snapshot
from lexmill.support.hashes import sha256_of, short_hash
from lexmill.tables.games import TURNS
from lexmill.tables.table import ITEM

Pick = Callable[[pl.LazyFrame], pl.LazyFrame]  # a named function of turns, given all of them or a segment's

_LEFT_OUT = ("player", "note")  # both sites share what is kept, so it holds no text that people typed


class TurnReader:
    """Reads the turns afresh each time, with no cache."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def read(self, pick: Pick) -> pl.LazyFrame:
        return pick(self.snapshot.scan(TURNS).drop(_LEFT_OUT))

    def read_games(self, pick: Pick, games: pl.DataFrame) -> pl.LazyFrame:
        return self.read(pick).join(games.lazy(), ITEM, "semi")


class CachingTurnReader(TurnReader):
    """Keeps a file `KEY.HASH.parquet` for each pick and segment. `code` is a hash of the picks' source."""

    def __init__(self, snapshot: Snapshot, folder: Path, code: str) -> None:
        super().__init__(snapshot)
        folder.mkdir(exist_ok=True)
        self._folder, self._code = folder, code
        self._kept = {path.name.split(".")[0]: path for path in folder.iterdir()}
        self._used: set[Path] = set()

    def read(self, pick: Pick) -> pl.LazyFrame:
        return self._gather(pick, dict.fromkeys(self.snapshot.paths(TURNS)))

    def read_games(self, pick: Pick, games: pl.DataFrame) -> pl.LazyFrame:
        segments = self.snapshot.paths(TURNS)
        lists = self._files(_games_of, dict.fromkeys(segments))
        if not lists:
            return super().read_games(pick, games)
        homes = self.snapshot.visible(TURNS, _scan(lists, "list").with_columns(stored="source"))
        kept = (
            homes.join(games.lazy(), ITEM, "semi")
            .select("list", "item", source="stored")
            .sort(ITEM)
            .collect()
        )
        by_list = kept.partition_by("list", as_dict=True, include_key=False)
        pairs = zip(segments, lists, strict=True)
        return self._gather(
            pick, {one: by_list[str(file),] for one, file in pairs if (str(file),) in by_list}
        )

    def tidy(self) -> None:
        for path in set(self._folder.iterdir()) - self._used:
            path.unlink()

    def _gather(self, pick: Pick, asked: dict[Path, pl.DataFrame | None]) -> pl.LazyFrame:
        if not asked:
            return pick(self.snapshot.scan(TURNS).clear())
        return self.snapshot.visible(TURNS, _scan(self._files(pick, asked)))

    def _files(self, pick: Pick, asked: dict[Path, pl.DataFrame | None]) -> list[Path]:
        """Return the cached file of each segment. A segment comes with the games wanted, or None for all."""
        with ThreadPoolExecutor(2) as helpers:
            files = list(helpers.map(lambda segment: self._file(pick, segment, asked[segment]), asked))
        self._used.update(files)
        return files

    def _file(self, pick: Pick, segment: Path, games: pl.DataFrame | None) -> Path:
        written_as = self.snapshot.manifest.format
        key = short_hash(self._code, pick.__name__, segment.name, written_as, games is None or games.rows())
        if (kept := self._kept.get(key)) and kept.name == _name(key, sha256_of(kept)):
            return kept
        rows = pick(scan_as_current([segment], TURNS, written_as).drop(_LEFT_OUT))
        rows = rows if games is None else rows.join(games.lazy(), ITEM, "semi")
        data = parquet_bytes(rows.collect())
        path = self._kept[key] = self._folder / _name(key, hashlib.sha256(data).hexdigest())
        path.write_bytes(data)  # its hash shows a write that was cut short
        return path


def _games_of(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.select(ITEM).unique()


def _name(key: str, sha256: str) -> str:
    return f"{key}.{sha256[:16]}.parquet"


def _scan(files: list[Path], file_column: str | None = None) -> pl.LazyFrame:
    return pl.scan_parquet(files, glob=False, hive_partitioning=False, include_file_paths=file_column)

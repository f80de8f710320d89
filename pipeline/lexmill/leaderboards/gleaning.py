"""Rows gleaned from the turns. A segment never changes, so what it gave one night serves the next."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from lexmill.store.frames import parquet_bytes
from lexmill.store.migrations import scan_as_current
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot
from lexmill.support.hashes import sha256_of, short_hash

Pick = Callable[[pl.LazyFrame], pl.LazyFrame]  # a named function of turns, given all of them or a segment's

_NOT_GLEANED = ("player", "note")  # both sites share what is kept, so it holds no text that people typed


class Gleaner:
    """This one keeps nothing."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def glean(self, pick: Pick) -> pl.LazyFrame:
        return pick(self.snapshot.scan("turns").drop(_NOT_GLEANED))

    def glean_games(self, pick: Pick, games: pl.DataFrame) -> pl.LazyFrame:
        return self.glean(pick).join(games.lazy(), ITEM, "semi")


class KeepingGleaner(Gleaner):
    """Keeps `KEY.HASH.parquet` for each pick and segment. `code` stands for what the picks do."""

    def __init__(self, snapshot: Snapshot, folder: Path, code: str) -> None:
        super().__init__(snapshot)
        folder.mkdir(exist_ok=True)
        self._folder, self._code = folder, code
        self._kept = {path.name.split(".")[0]: path for path in folder.iterdir()}
        self._used: set[Path] = set()

    def glean(self, pick: Pick) -> pl.LazyFrame:
        return self._gather(pick, dict.fromkeys(self.snapshot.paths("turns")))

    def glean_games(self, pick: Pick, games: pl.DataFrame) -> pl.LazyFrame:
        segments = self.snapshot.paths("turns")
        lists = self._files(_games_of, dict.fromkeys(segments))
        if not lists:
            return super().glean_games(pick, games)
        homes = self.snapshot.visible("turns", _scan(lists, "list").with_columns(stored="source"))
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
            return pick(self.snapshot.scan("turns").clear())
        return self.snapshot.visible("turns", _scan(self._files(pick, asked)))

    def _files(self, pick: Pick, asked: dict[Path, pl.DataFrame | None]) -> list[Path]:
        """For each segment, the file of what is picked from those of its games, or from all."""
        with ThreadPoolExecutor(2) as helpers:
            files = list(helpers.map(lambda segment: self._file(pick, segment, asked[segment]), asked))
        self._used.update(files)
        return files

    def _file(self, pick: Pick, segment: Path, games: pl.DataFrame | None) -> Path:
        written_as = self.snapshot.manifest.format
        key = short_hash(self._code, pick.__name__, segment.name, written_as, games is None or games.rows())
        if (kept := self._kept.get(key)) and kept.name == _name(key, sha256_of(kept)):
            return kept
        rows = pick(scan_as_current([segment], "turns", written_as).drop(_NOT_GLEANED))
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

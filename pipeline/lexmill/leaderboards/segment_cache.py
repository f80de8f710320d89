"""Read what leaderboards need from the turns, which are most of an archive.

A segment never changes, so the result of a query on it one night is cached for the next. A query is given the
turns with the verdicts that they have without a review.
"""

import functools
import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from lexmill.store.migrations import scan_as_current
from lexmill.store.segments import parquet_bytes
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import naming_path
from lexmill.support.hashes import sha256_of, short_hash
from lexmill.tables.games import TURNS
from lexmill.tables.table import ITEM, of_items
from lexmill.tables.verdicts import with_verdicts

TurnQuery = Callable[[pl.LazyFrame], pl.LazyFrame]  # its `__name__` is part of the cache key

CACHED_QUERIES: list[TurnQuery] = []
# Both sites share the cache, so it holds no text that people typed. No query needs the `words`.
_LEFT_OUT = ("player", "note", "words")


def cached(query: TurnQuery) -> TurnQuery:
    """Have a report cache a query's results. All such queries are run in one pass over a new segment."""
    CACHED_QUERIES.append(query)
    return query


class TurnReader:
    """Reads the turns afresh each time, with no cache."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def read(self, query: TurnQuery) -> pl.LazyFrame:
        return query(with_verdicts(self.snapshot.scan(TURNS).drop(_LEFT_OUT)))

    def read_games(self, query: TurnQuery, games: pl.DataFrame) -> pl.LazyFrame:
        """Run a query on the turns of some games only, without their verdicts."""
        return query(of_items(self.snapshot.scan(TURNS).drop(_LEFT_OUT), games))


class CachingTurnReader(TurnReader):
    """Caches a file `KEY.HASH.parquet` for each query and segment. `code` hashes the queries' source."""

    def __init__(self, snapshot: Snapshot, folder: Path, code: str) -> None:
        super().__init__(snapshot)
        folder.mkdir(exist_ok=True)
        self._folder, self._code = folder, code
        self._cached = {path.name.split(".")[0]: path for path in folder.iterdir()}
        self.used: set[Path] = set()
        self._segments = snapshot.paths(TURNS)
        with ThreadPoolExecutor(2) as helpers:
            self._results = list(helpers.map(self._query_segment, self._segments))

    def read(self, query: TurnQuery) -> pl.LazyFrame:
        if not self._segments or query not in CACHED_QUERIES:
            return super().read(query)
        return self._scan([files[query] for files in self._results])

    def read_games(self, query: TurnQuery, games: pl.DataFrame) -> pl.LazyFrame:
        files = []
        for segment, own in self._segments_of(games).items():
            key = self._key(query, segment, own.rows())
            files.append(self._find(key) or self._store(key, query(of_items(self._turns([segment]), own))))
        return self._scan(files) if files else query(self._turns([]))

    def scan_around(self, games: pl.DataFrame) -> pl.LazyFrame:
        """Scan the segments that hold some games, which is quicker than to have Polars pass over the rest."""
        return self.snapshot.visible(TURNS, self._turns(list(self._segments_of(games))))

    def _segments_of(self, games: pl.DataFrame) -> dict[Path, pl.DataFrame]:
        """Return the segments that hold some games, each with its own of them under their stored `source`."""
        if not self._segments or games.is_empty():
            return {}
        wanted = of_items(self._index.lazy(), games).select("segment", "item", source="stored").sort(ITEM)
        parts = wanted.collect(engine="in-memory").partition_by("segment", as_dict=True, include_key=False)
        return {self._segments[number]: own for (number,), own in parts.items()}

    @functools.cached_property
    def _index(self) -> pl.DataFrame:
        """The games of each `segment`. A public snapshot may show another `source` than is `stored`."""
        parts = (pl.read_parquet(files[_games_of].read_bytes()) for files in self._results)
        games = pl.concat(rows.with_columns(segment=number) for number, rows in enumerate(parts))
        return self.snapshot.visible(TURNS, games.lazy().with_columns(stored="source")).collect().rechunk()

    def _query_segment(self, segment: Path) -> dict[TurnQuery, Path]:
        """Return the file with each cached query's result on one segment."""
        turns = functools.cache(
            lambda: with_verdicts(self._turns([segment])).collect(engine="in-memory").lazy()
        )
        keys = {query: self._key(query, segment) for query in CACHED_QUERIES}
        return {query: self._find(key) or self._store(key, query(turns())) for query, key in keys.items()}

    def _turns(self, segments: list[Path]) -> pl.LazyFrame:
        return scan_as_current(segments, TURNS, self.snapshot.manifest.format).drop(_LEFT_OUT)

    def _key(self, query: TurnQuery, segment: Path, *games: object) -> str:
        return short_hash(self._code, query.__name__, segment.name, self.snapshot.manifest.format, games)

    def _find(self, key: str) -> Path | None:
        """Return the cached file with a key, unless it is missing or damaged."""
        if (path := self._cached.get(key)) and path.name == _file_name(key, sha256_of(path)):
            self.used.add(path)
            return path
        return None

    def _store(self, key: str, rows: pl.LazyFrame) -> Path:
        data = parquet_bytes(rows.collect(engine="in-memory"))
        path = self._folder / _file_name(key, hashlib.sha256(data).hexdigest())
        with naming_path(path):
            path.write_bytes(data)  # its hash shows a write that was cut short
        self._cached[key] = path
        self.used.add(path)
        return path

    def _scan(self, files: list[Path]) -> pl.LazyFrame:
        return self.snapshot.visible(TURNS, pl.scan_parquet(files, glob=False, hive_partitioning=False))


def delete_unused(folder: Path, readers: list[CachingTurnReader]) -> None:
    """Delete the cached files that none of the readers has needed."""
    for path in set(folder.iterdir()).difference(*(reader.used for reader in readers)):
        path.unlink()


@cached
def _games_of(turns: pl.LazyFrame) -> pl.LazyFrame:
    return turns.select(ITEM).unique()


def _file_name(key: str, sha256: str) -> str:
    return f"{key}.{sha256[:16]}.parquet"

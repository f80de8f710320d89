"""`OUT/kept/puzzles`: a file for each generated puzzle that was printed, answered or published."""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill.store.names import KEPT
from lexmill.store.segments import Segment
from lexmill.store.snapshots import scan_segments
from lexmill.support.disk import sync_folder, write_whole
from lexmill.support.hashes import short_hash
from lexmill.wordsearch.frozen import FrozenPuzzle

_FOLDER = Path(KEPT, "puzzles")

log = logging.getLogger(__name__)


def frozen_puzzles(out: Path) -> dict[str, FrozenPuzzle]:
    """Return them by the source of their request."""
    found = filter(None, map(_read, (out / _FOLDER).glob("*.json")))
    return {puzzle.source: puzzle for puzzle in found}


def generated_sources(segments: list[Segment]) -> set[str]:
    return set(scan_segments(segments, "puzzles").filter("generated").select("source").collect().to_series())


def freeze(out: Path, segments: list[Segment], sources: Iterable[str]) -> list[FrozenPuzzle]:
    """Freeze those of the sources that are generated puzzles, as the segments have them.

    Returns the puzzles that were not frozen before.
    """
    generated = generated_sources(segments).intersection(sources)
    puzzles = as_published(segments, [source for source in generated if not _read(_path(out, source))])
    for puzzle in puzzles:
        save(out, puzzle)
    return puzzles


def mend_frozen(out: Path, segments: list[Segment]) -> None:
    """Write again, from the tables, each file that is there but cannot be read."""
    known = (source for source in generated_sources(segments) if _path(out, source).exists())
    for puzzle in freeze(out, segments, known):
        log.warning("restoring the frozen copy of %s, which was damaged", puzzle.source)


def save(out: Path, puzzle: FrozenPuzzle) -> None:
    (out / _FOLDER).mkdir(parents=True, exist_ok=True)
    write_whole(_path(out, puzzle.source), msgspec.json.encode(puzzle))
    sync_folder(out / _FOLDER)


def thaw(out: Path, source: str) -> None:
    _path(out, source).unlink(missing_ok=True)


def as_published(segments: list[Segment], sources: Collection[str]) -> list[FrozenPuzzle]:
    """Gather the rows of some generated puzzles. One whose file has lost rows is left out."""
    if not sources:
        return []

    def rows(table: str) -> pl.DataFrame:
        return scan_segments(segments, table).filter(col("source").is_in(list(sources))).collect()

    files = rows("files").select("source", "sha256", "size")
    puzzles = rows("puzzles").rows_by_key("source", named=True, unique=True)
    words = rows("puzzle_words").rows_by_key("source", named=True)
    return [
        FrozenPuzzle(source, sha256, size, puzzles[source], words[source])
        for source, sha256, size in files.iter_rows()
        if source in puzzles and source in words
    ]


def _path(out: Path, source: str) -> Path:
    return out / _FOLDER / f"{short_hash(source)}.json"


def _read(path: Path) -> FrozenPuzzle | None:
    with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=FrozenPuzzle)
    return None

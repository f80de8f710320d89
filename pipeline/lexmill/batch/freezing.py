"""Keeping generated puzzles as people saw them, from one night to the next."""

from collections.abc import Collection, Iterator

import msgspec
import polars as pl
from polars import col

from lexmill.batch.plan import Holdings
from lexmill.printing.choosing import matching
from lexmill.settings.folders import Folders
from lexmill.sources.inventory import Inventory, with_hashes
from lexmill.store import frozen_puzzles as frozen
from lexmill.store.names import WORK
from lexmill.store.segments import Segment
from lexmill.store.snapshots import scan_segments
from lexmill.support.errors import LexmillError, quoted
from lexmill.wordsearch.frozen import FrozenPuzzle

_FIRST_FORMAT_THAT_FREEZES = 3


def apply_frozen(
    holdings: Holdings, inventory: Inventory, folders: Folders, regenerate: Collection[str]
) -> set[str]:
    """Give each request its frozen puzzle. Returns the sources that `--regenerate` has released."""
    out, segments = folders.job.out, holdings.segments
    generated = frozen.generated_sources(segments)
    if holdings.snapshot and holdings.snapshot.manifest.format < _FIRST_FORMAT_THAT_FREEZES:
        frozen.freeze(out, segments, generated)  # nobody knows which of them were printed
    elif generated:
        frozen.mend_frozen(out, segments)
    puzzles = frozen.frozen_puzzles(out)
    for puzzle in list(_moved(puzzles, holdings, inventory, folders)):
        frozen.save(out, puzzle)
        puzzles[puzzle.source] = puzzle
    released = _at_paths(regenerate, sorted({*generated, *puzzles}))
    for source in released:
        frozen.thaw(out, source)
    for source in puzzles.keys() - released:
        folders.give_frozen(puzzles[source])
    return released


def freeze_answered(
    holdings: Holdings, segments: list[Segment], folders: Folders, released: set[str]
) -> bool:
    """Freeze last night's puzzles that tonight's tables have answers to: those are what the solvers saw.

    Returns whether `segments` hold another puzzle in the place of one, so that it has to be solved again.
    """
    before = frozen.freeze(folders.job.out, holdings.segments, answered(segments) - released)
    now = frozen.as_published(segments, [puzzle.source for puzzle in before])
    for puzzle in before:
        folders.give_frozen(puzzle)
    return {(each.source, each.digest) for each in before} != {(each.source, each.digest) for each in now}


def answered(segments: list[Segment]) -> set[str]:
    """Return the generated puzzles that any sheet answers."""
    if not (generated := frozen.generated_sources(segments)):
        return set()
    cited = scan_segments(segments, "answers").select(col("puzzle_source").unique())
    return generated.intersection(cited.collect().to_series())


def _moved(
    puzzles: dict[str, FrozenPuzzle], holdings: Holdings, inventory: Inventory, folders: Folders
) -> Iterator[FrozenPuzzle]:
    """A new file with the content of a frozen request that has gone is that request under another name."""
    is_frozen = col("source").is_in(list(puzzles))
    gone = puzzles.keys() - set(inventory.files.filter(is_frozen)["source"])
    if not gone:
        return
    contents = [(source, puzzles[source].sha256, puzzles[source].size) for source in sorted(gone)]
    contents += holdings.files.filter(col("source").is_in(gone))["source", "sha256", "size"].rows()
    new = inventory.files.filter(~is_frozen, col("size").is_in([size for *_, size in contents]))
    new = new.join(holdings.files, "source", "anti")
    hashed = with_hashes(Inventory(new, {}), folders.job.out / WORK, new.select("source", "size"))
    origins = {sha256: source for source, sha256, _ in contents}
    for source, sha256 in hashed.filter(pl.col("sha256").is_in(list(origins)))["source", "sha256"].rows():
        yield msgspec.structs.replace(puzzles[origins[sha256]], source=source, sha256=sha256)


def _at_paths(paths: Collection[str], sources: list[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        if not (matched := matching(path, sources).sources):
            example = f", as {quoted(sources[0], 200)} does" if sources else ""
            raise LexmillError(
                f"--regenerate: no generated puzzle is at {quoted(path, 200)}; "
                f"a path starts below the input folder{example}"
            )
        found.update(matched)
    return found

"""Keep `OUT/indices` in step with the word lists that the published results were solved with."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl

from lexmill.lexicon.indices import Index, publish_index, read_index
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList
from lexmill.scrabble.setup import Setup
from lexmill.settings.needs import answers
from lexmill.settings.tree import SettingsTree
from lexmill.store.names import INDICES
from lexmill.support.errors import LexmillError
from lexmill.tables.table import FOLDER, Table

_Use = tuple[WordList, TileSet]  # each pair has an index of its own


def publish_indices(out: Path, files: pl.LazyFrame, tree: SettingsTree) -> list[tuple[Index, int]]:
    """Add, repair or replace indices. Return each distinct one in use, with its number of files."""
    uses = _count_uses(files, tree)
    indices: dict[_Use, Index] = {}
    for use in set().union(*uses):
        with suppress(LexmillError):
            indices[use] = publish_index(*use, out / INDICES)
    _remove_superseded(out / INDICES, list(indices.values()))
    counts: Counter[object] = Counter()
    for same_files, count in uses.items():
        counts.update({_description(indices[use]): count for use in same_files if use in indices})
    described = {_description(index): index for index in indices.values()}
    return [(described[key], counts[key]) for key in sorted(described, key=lambda key: (-counts[key], key))]


def scan_index(folder: Path, table: Table) -> pl.LazyFrame:
    """Scan a table of an index. The columns that an index of an earlier release lacks are null."""
    path = folder / f"{table.name}.parquet"
    return pl.scan_parquet(
        path, schema=table.schema, missing_columns="insert", glob=False, hive_partitioning=False
    )


def _description(index: Index) -> tuple[str, int, tuple[str, ...]]:
    """Return all that a user is told of an index, which is often the same for different tile sets."""
    return index.lexicon, index.words, tuple(index.remarks())


def _count_uses(files: pl.LazyFrame, tree: SettingsTree) -> Counter[frozenset[_Use]]:
    """Count the files that were solved with each set of word lists and tiles. A file may use several."""
    uses: Counter[frozenset[_Use]] = Counter()
    solved = files.filter(pl.col("status") != "rejected").select("source", "needs").drop_nulls().collect()
    for needs, sample, count in with_samples(solved, tree).group_by("needs", "sample").len().iter_rows():
        with suppress(LexmillError):
            setups = [each for each in answers(tree.for_file(sample), needs) if isinstance(each, Setup)]
            uses[frozenset((setup.wordlist, setup.rules.tiles) for setup in setups)] += count
    return uses


def with_samples(files: pl.DataFrame, tree: SettingsTree) -> pl.DataFrame:
    """Add `sample`, one path for all files that have the same settings, so that those are resolved once."""
    if not tree.differ_by_file():
        has_attachment = pl.col("source").is_in(list(tree.with_attachments))
        return files.with_columns(sample=pl.when(has_attachment).then("source").otherwise(FOLDER + "/"))
    samples: dict[int, str] = {}
    alike = [samples.setdefault(id(tree.for_file(source)), source) for source in files["source"]]
    return files.with_columns(sample=pl.Series(alike, dtype=pl.String))


def _remove_superseded(folder: Path, in_use: list[Index]) -> None:
    """Remove the indices of earlier editions of a list. One that a user built for another list stays."""
    names = {index.name for index in in_use}
    for path in folder.glob("[0-9a-f]" * 16):
        old = None if path.name in names else read_index(path)
        if old and any((old.lexicon, old.letters) == (new.lexicon, new.letters) for new in in_use):
            shutil.rmtree(path)

"""Keeping `OUT/indices` in step with the word lists that the published results were solved with."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl

from lexmill.batch.plan import with_samples
from lexmill.lexicon.indices import Index, cached_index, publish_index, read_index
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList, WrongAlphabetError, open_wordlist
from lexmill.scrabble.leaves.leave_files import OtherTilesError, load_leaves
from lexmill.scrabble.rules import shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.needs import answers
from lexmill.settings.resolved import ResolvedSettings
from lexmill.settings.tree import SettingsTree
from lexmill.store.names import INDICES
from lexmill.support.errors import LexmillError

_Use = tuple[WordList, TileSet]


def check_settings(settings: ResolvedSettings) -> None:
    """Stop the run if its own word list or leaves are unusable, rather than reject every file."""
    rules = settings.rules or shipped_rules("standard")
    if settings.wordlist != open_wordlist():  # the bundled list is sound, and the run may not need it
        with suppress(WrongAlphabetError):  # folders may have other rules
            cached_index(settings.wordlist, rules.tiles)
    if settings.leaves:
        with suppress(OtherTilesError):
            load_leaves(settings.leaves, rules)


def publish_indices(out: Path, files: pl.DataFrame, tree: SettingsTree) -> list[tuple[Index, int]]:
    """Add, mend or replace indices. Returns each reading of a list in use, with its number of files."""
    uses = _uses(files, tree)
    indices: dict[_Use, Index] = {}
    for use in set().union(*uses):
        with suppress(LexmillError):
            indices[use] = publish_index(*use, out / INDICES)
    _remove_superseded(out / INDICES, list(indices.values()))
    counts: Counter[object] = Counter()
    for same_files, count in uses.items():
        counts.update({_reading(indices[use]): count for use in same_files if use in indices})
    readings = {_reading(index): index for index in indices.values()}
    return [(readings[key], counts[key]) for key in sorted(readings, key=lambda key: (-counts[key], key))]


def _reading(index: Index) -> tuple[str, int, tuple[str, ...]]:
    """All that a user is told of an index. Those of one list for different tile sets are often alike."""
    return index.lexicon, index.words, tuple(index.remarks())


def _uses(files: pl.DataFrame, tree: SettingsTree) -> Counter[frozenset[_Use]]:
    """How many files were solved with each choice of word lists and tile sets. One file may use several."""
    uses: Counter[frozenset[_Use]] = Counter()
    solved = files.filter(pl.col("needs").is_not_null(), pl.col("status") != "rejected")
    for needs, sample, count in with_samples(solved, tree).group_by("needs", "sample").len().iter_rows():
        with suppress(LexmillError):
            setups = [each for each in answers(tree.for_file(sample), needs) if isinstance(each, Setup)]
            uses[frozenset((setup.wordlist, setup.rules.tiles) for setup in setups)] += count
    return uses


def _remove_superseded(folder: Path, in_use: list[Index]) -> None:
    """An earlier edition of a list goes; an index that a user built for another list stays."""
    names = {index.name for index in in_use}
    for path in folder.glob("[0-9a-f]" * 16):
        old = None if path.name in names else read_index(path)
        if old and any((old.lexicon, old.letters) == (new.lexicon, new.letters) for new in in_use):
            shutil.rmtree(path)

"""Keeping `OUT/indices` in step with the word lists that the published results were solved with."""

import json
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import polars as pl

from pipeline.errors import LexmillError
from pipeline.lexicon.index import Index, cached_index, publish_index, read_index
from pipeline.lexicon.tiles import TileSet
from pipeline.lexicon.wordlist import WordList, WrongAlphabetError
from pipeline.scrabble.rules import shipped_rules
from pipeline.settings.context import Choices, Setup
from pipeline.settings.folders import Folders
from pipeline.store.names import INDICES
from pipeline.store.schemas import FOLDER


def check_wordlist(choices: Choices) -> None:
    """Stop the run if its own word list is unusable, rather than reject every file."""
    with suppress(WrongAlphabetError):  # folders may have other rules
        cached_index(choices.wordlist, (choices.rules or shipped_rules("standard")).tiles)


def publish_indices(out: Path, files: pl.DataFrame, folders: Folders) -> list[tuple[Index, int]]:
    """Add, mend or replace indices. Returns each one in use, with its number of files."""
    indices: dict[tuple[str, str], Index] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for (wordlist, tiles), count in _uses(files, folders).items():
        with suppress(LexmillError):
            index = publish_index(wordlist, tiles, out / INDICES)
            indices[index.lexicon, index.name] = index
            counts[index.lexicon, index.name] += count
    _remove_superseded(out / INDICES, list(indices.values()))
    return [(indices[key], counts[key]) for key in sorted(indices, key=lambda key: (-counts[key], key))]


def _uses(files: pl.DataFrame, folders: Folders) -> Counter[tuple[WordList, TileSet]]:
    """How many files were solved with each word list and tile set."""
    uses: Counter[tuple[WordList, TileSet]] = Counter()
    solved = files.filter(pl.col("needs").is_not_null(), pl.col("status") != "rejected")
    for needs, folder, count in solved.group_by("needs", folder=FOLDER).len().iter_rows():
        with suppress(LexmillError):
            answers = [folders.choices(folder).answer(need) for need in json.loads(needs)]
            setups = [answer for answer in answers if isinstance(answer, Setup)]
            uses.update({(setup.wordlist, setup.rules.tiles): count for setup in setups})
    return uses


def _remove_superseded(folder: Path, in_use: list[Index]) -> None:
    """An earlier edition of a list goes; an index that a user built for another list stays."""
    names = {index.name for index in in_use}
    for path in folder.glob("[0-9a-f]" * 16):
        old = None if path.name in names else read_index(path)
        if old and any((old.lexicon, old.letters) == (new.lexicon, new.letters) for new in in_use):
            shutil.rmtree(path)

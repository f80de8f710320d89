"""The setups that games were graded with, kept beside their indices, so that they outlast the settings."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from lexmill.lexicon.indices import adopt_index, index_name
from lexmill.lexicon.wordlist import WordList, WordListFormat
from lexmill.scrabble.leaves.leave_files import LeaveFile, shipped_leaves
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.tree import SettingsTree
from lexmill.store.names import INDICES
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError
from lexmill.support.hashes import sha256_of
from lexmill.tables.core import FILES
from lexmill.tables.games import GAMES


class _Kept(msgspec.Struct, frozen=True):
    rules: Rules
    lexicon: str
    wordlist_sha256: str
    wordlist_format: WordListFormat
    letters: tuple[str, ...]
    leaves: tuple[str, str] | None  # the name and the hash


def keep_setups(out: Path, snapshot: Snapshot, tree: SettingsTree) -> None:
    """Add or mend those that the games have, and remove the others."""
    games = snapshot.scan(GAMES).select("source", "layout", "setup_key").drop_nulls()
    keys = set(games.select("setup_key").unique().collect().to_series())
    for path in out.glob(f"{INDICES}/*/setup-*"):
        if path.stem.removeprefix("setup-") not in keys:
            path.unlink()
    for key in (key for key in keys if not _read(out, key)):
        samples = games.filter(setup_key=key).join(snapshot.scan(FILES).select("source", "needs"), "source")
        found = (tree.setups(*each) for each in samples.collect()["source", "needs", "layout"].iter_rows())
        if setup := next((setups[key] for setups in found if key in setups), None):
            _write(out, setup)


def kept_setup(out: Path, key: str) -> Setup:
    """By the `setup_key` of a game."""
    setup = _read(out, key)
    if not setup or not adopt_index(setup.wordlist.path):
        raise LexmillError(f"{out} lacks the word list or leaves of some games; `lexmill run` puts them back")
    return setup


def kept_rules(out: Path, key: str) -> Rules | None:
    setup = _read(out, key)
    return setup.rules if setup else None


def _write(out: Path, setup: Setup) -> None:
    rules, words, leaves = setup
    path = out / INDICES / index_name(words, rules.tiles) / f"setup-{setup.digest}.json"
    if not path.parent.is_dir():  # its list cannot be read tonight
        return
    if leaves and leaves != shipped_leaves(rules):
        write_whole(path.with_suffix(".leaves"), leaves.path.read_bytes())
    named = (leaves.name, leaves.sha256) if leaves else None
    kept = _Kept(rules, words.name, words.sha256, words.format, words.letters, named)
    write_whole(path, msgspec.json.encode(kept))


def _read(out: Path, key: str) -> Setup | None:
    """Its word list has no file, only the index."""
    for path in out.glob(f"{INDICES}/*/setup-{key}.json"):
        with suppress(OSError, ValueError, msgspec.DecodeError):
            kept = msgspec.json.decode(path.read_bytes(), type=_Kept)
            words = WordList(
                kept.lexicon, path.parent, kept.wordlist_sha256, kept.wordlist_format, kept.letters
            )
            return Setup(kept.rules, words, _leaves(kept, path.with_suffix(".leaves")))
    return None


def _leaves(kept: _Kept, copy: Path) -> LeaveFile | None:
    if not kept.leaves:
        return None
    name, sha256 = kept.leaves
    shipped = shipped_leaves(kept.rules)
    if shipped and shipped.sha256 == sha256:
        return replace(shipped, name=name)
    if sha256_of(copy) != sha256:
        raise ValueError("the copy is damaged")
    return LeaveFile(name, sha256, copy)

"""Keep the setup of each game beside its index, so that it outlasts the settings that named it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from lexmill.lexicon.indices import adopt_index, index_name, read_index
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


class _KeptSetup(msgspec.Struct, frozen=True):
    rules: Rules
    lexicon: str
    wordlist_sha256: str
    wordlist_format: WordListFormat
    letters: tuple[str, ...]
    leaves: tuple[str, str] | None  # the name and the hash


def keep_setups(out: Path, snapshot: Snapshot, tree: SettingsTree) -> None:
    """Save or repair the setups that the snapshot's games have, and remove all others."""
    games = snapshot.scan(GAMES).select("source", "layout", "setup_key").drop_nulls()
    keys = set(games.select("setup_key").unique().collect().to_series())
    for path in out.glob(f"{INDICES}/*/setup-*"):
        if path.stem.removeprefix("setup-") not in keys:
            path.unlink()
    for key in (key for key in keys if not _read_setup(out, key)):
        samples = games.filter(setup_key=key).join(snapshot.scan(FILES).select("source", "needs"), "source")
        found = (tree.setups(*each) for each in samples.collect()["source", "needs", "layout"].iter_rows())
        if setup := next((setups[key] for setups in found if key in setups), None):
            _write_setup(out, setup)


def kept_setup(out: Path, key: str) -> Setup:
    """Load the kept setup that has a game's `setup_key`, ready for searching, or raise if it is lost."""
    setup = _read_setup(out, key)
    if not setup or not adopt_index(setup.wordlist.path):
        raise LexmillError(f"{out} lacks the word list or leaves of some games; `lexmill run` puts them back")
    return setup


def kept_rules(out: Path, key: str) -> Rules | None:
    setup = _read_setup(out, key)
    return setup.rules if setup else None


def kept_index(out: Path, key: str) -> Path | None:
    """Return the folder of the index of a game's `setup_key`, or None if it is lost or damaged."""
    setup = _read_setup(out, key)
    return setup.wordlist.path if setup and read_index(setup.wordlist.path) else None


def usable_setups(out: Path) -> list[str]:
    """List the kept setups whose index is whole. A run may mend one and leave the snapshot as it is."""
    folders = (folder for folder in out.glob(f"{INDICES}/*") if read_index(folder))
    return sorted(f"{folder.name}/{path.name}" for folder in folders for path in folder.glob("setup-*.json"))


def _write_setup(out: Path, setup: Setup) -> None:
    rules, words, leaves = setup
    path = out / INDICES / index_name(words, rules.tiles) / f"setup-{setup.digest}.json"
    if not path.parent.is_dir():  # its list cannot be read tonight
        return
    if leaves and leaves != shipped_leaves(rules):
        write_whole(path.with_suffix(".leaves"), leaves.path.read_bytes())
    named = (leaves.name, leaves.sha256) if leaves else None
    kept = _KeptSetup(rules, words.name, words.sha256, words.format, words.letters, named)
    write_whole(path, msgspec.json.encode(kept))


def _read_setup(out: Path, key: str) -> Setup | None:
    """Read a kept setup, or return None if it is missing or damaged. Its word list has only an index."""
    for path in out.glob(f"{INDICES}/*/setup-{key}.json"):
        with suppress(OSError, ValueError, msgspec.DecodeError):
            kept = msgspec.json.decode(path.read_bytes(), type=_KeptSetup)
            rules, lexicon, sha256, format, letters, _ = msgspec.structs.astuple(kept)
            words = WordList(lexicon, path.parent, sha256, format, letters)
            return Setup(rules, words, _kept_leaves(kept, path.with_suffix(".leaves")))
    return None


def _kept_leaves(kept: _KeptSetup, copy: Path) -> LeaveFile | None:
    """Find the leaves of a kept setup, which are the shipped ones or else the file `copy`."""
    if not kept.leaves:
        return None
    name, sha256 = kept.leaves
    shipped = shipped_leaves(kept.rules)
    if shipped and shipped.sha256 == sha256:
        return replace(shipped, name=name)
    if sha256_of(copy) != sha256:
        raise ValueError("the copy is damaged")
    return LeaveFile(name, sha256, copy)

"""List every input of a run, with archives opened and folder settings read."""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace
from polars import col

from lexmill import __version__
from lexmill.buckets.files import folder_of_input, map_inputs, read_input, remembering
from lexmill.kinds.wordsearch.solve import LIST, list_attachment
from lexmill.settings.files import FOLDER_SETTINGS
from lexmill.settings.publication import find_reversed_dates, withhold_misspelt
from lexmill.settings.tree import SettingsTree
from lexmill.sources.archives import is_archive
from lexmill.sources.game_lists import attach_game_lists
from lexmill.sources.last_inputs import keep_top_settings
from lexmill.sources.listings import LISTING_VERSION, ArchiveListing, list_archive
from lexmill.sources.pairing import find_pairs
from lexmill.sources.scan import ScannedFile, scan_inputs
from lexmill.sources.unsolved import SETTINGS, UNREADABLE, Status, UnsolvedFile, refused_file, unreadable_file
from lexmill.support import limits
from lexmill.support.disk import write_whole
from lexmill.support.errors import InputError, LexmillError, Problem, too_large
from lexmill.support.hashes import short_hash
from lexmill.support.text import ARCHIVE_ENDING, decode, folder_of, plain_name, source_name
from lexmill.support.validation import TextFile
from lexmill.tables.table import FOLDER

STAMP = ("size", "mtime", "ctime")
_SETTLE_NS = 2_000_000_000  # a file changed this lately may change again within the same tick of its clock
_SCHEMA = pl.Schema(
    {"source": pl.String, "folder": pl.String, "path": pl.Binary, "archive": pl.String, "sha256": pl.String}
    | dict.fromkeys(STAMP, pl.Int64)
)
_SETTINGS_OR_ARCHIVE = f"{FOLDER_SETTINGS}|(?i:{ARCHIVE_ENDING})"
_NAMES_MISSING_FILE = Problem(
    None, "error", UNREADABLE, "it names a file that is out of reach, so the files below it are not solved"
)
_UNUSABLE = Problem(None, "error", UNREADABLE, "none of it can be read, so the files below it are not solved")


_Unsolved = dict[str, UnsolvedFile]  # by source


@dataclass
class Inventory:
    files: pl.DataFrame  # the files that a worker may have to solve; `archive` is the outermost, if any
    unsolved: _Unsolved  # all the others


def take_inventory(inputs: Path, tree: SettingsTree, work: Path, published: pl.DataFrame) -> Inventory:
    """Walk the inputs, read settings into `tree`, and list archives. `published` is the table `files`."""
    settled_before = time.time_ns() - _SETTLE_NS
    found = scan_inputs(inputs)
    unsolved, files = found.unsolved, _files_frame(found.files)
    special = [found.files[row] for row in files["source"].str.contains(_SETTINGS_OR_ARCHIVE).arg_true()]
    settings = {file[0]: file for file in special if not is_archive(file[0])}
    small = [(path,) for _, _, path, size, *_ in settings.values() if size <= limits.SETTINGS_BYTES]
    read = remembering(read_input, small, work / "folder-settings")
    for source in sorted(settings, key=_outermost_first):
        unsolved[source] = _open_settings(tree, settings[source], published, read)
    if any("/" not in source for source in settings):
        keep_top_settings(inputs, work)
    used = UnsolvedFile(SETTINGS, reason="the settings name it as a word list, leaves, rules or the like")
    unsolved |= dict.fromkeys(_sources_of(tree.reader.files_used, inputs, files) - unsolved.keys(), used)
    packed = [file for file in special if file[0] not in unsolved]
    files = pl.concat([files, *_open_archives(packed, unsolved, tree, work / "listings", settled_before)])
    for source in files.filter(col("size") > limits.FILE_BYTES)["source"]:
        unsolved.setdefault(source, refused_file(source, too_large().problem))
    _check_schedules(tree, unsolved, files["source"])
    unsolved = _refuse_below_unreadable(files["source"], unsolved) | unsolved
    files = files.filter(~col("source").is_in(list(unsolved)))
    files = files.with_columns(settled=col("ctime") < settled_before)
    lists = _attach_word_lists(files, tree, work / "pairs") | attach_game_lists(
        files, tree, work / "game-lists"
    )
    return Inventory(files.filter(~col("source").is_in(list(lists))), unsolved | lists)


def _check_schedules(tree: SettingsTree, unsolved: _Unsolved, sources: pl.Series) -> None:
    """Once all settings are read, note which paths have settings that are wrong, or may be missing."""
    for node, problem in find_reversed_dates(tree.annotations):
        if not node.source:
            raise LexmillError(f"in the job's settings, {problem.message}")
        entry = unsolved[node.source]
        unsolved[node.source] = replace(entry, status="rejected", problems=(*entry.problems, problem))
    for source, entry in unsolved.items():
        if entry.status != "ok" and re.search(FOLDER_SETTINGS, source):
            tree.annotations.faults[f"{plain_name(folder_of(source))}/"] = source
        elif entry.problems:  # a folder or an archive that was not read to its end may hold settings
            tree.annotations.faults.setdefault(f"{plain_name(source)}/", source)
    withhold_misspelt(tree.annotations, sources)


def _attach_word_lists(files: pl.DataFrame, tree: SettingsTree, saved: Path) -> _Unsolved:
    """Give each word-search grid the list of words beside it. Return those lists, which are not inputs."""
    lists = {}
    for grid, listed, text in find_pairs(files, tree, saved):
        if attachment := list_attachment(tree.for_file(grid), TextFile(Path(listed), text)):
            tree.attach(grid, LIST, attachment)
            lists[listed] = UnsolvedFile(reason=f"it is the list of the word search {grid}")
    return lists


def _files_frame(files: list[ScannedFile]) -> pl.DataFrame:
    source, folder, path, size, mtime, ctime = zip(*files, strict=True) if files else [()] * 6
    encoded = list(map(os.fsencode, path))
    columns = {"source": source, "folder": folder, "path": encoded, "size": size, "ctime": ctime}
    # The time of a write can be set to anything, even beyond 64 bits. The time of a change cannot.
    fits = min(mtime, default=0) > -(1 << 62) and max(mtime, default=0) < 1 << 62
    columns["mtime"] = mtime if fits else ctime
    return _with_all_columns({key: pl.Series(values, dtype=_SCHEMA[key]) for key, values in columns.items()})


def _with_all_columns(columns: dict[str, pl.Series]) -> pl.DataFrame:
    return pl.concat([_SCHEMA.to_frame(), pl.DataFrame(columns)], how="diagonal")


def _outermost_first(source: str) -> tuple[int, str]:
    """Return the sort key for settings files, each of which inherits from those before it."""
    return source.count("/"), source


def _open_settings(
    tree: SettingsTree, file: ScannedFile, published: pl.DataFrame, read: Callable[[str], bytes]
) -> UnsolvedFile:
    """Read a settings file into `tree`, and tell a mistake in it from a missing disk."""
    source, _, path, size, *_ = file
    failures = len(tree.reader.unreadable)
    try:
        data = read(path) if size <= limits.SETTINGS_BYTES else None
    except OSError as error:
        return replace(unreadable_file(source, error), kind=SETTINGS)
    entry = _read_settings(tree, source, data, folder_of_input(path))
    if len(tree.reader.unreadable) == failures:
        return entry
    # If the same text was sound before, the mistake is not in it: a disk is away.
    waiting = replace(entry, problems=(*entry.problems, _NAMES_MISSING_FILE))
    was_sound = (col("status") != "rejected") | (col("fingerprint") == waiting.fingerprint)
    return waiting if published.filter(was_sound, source=source, sha256=entry.sha256).height else entry


def _refuse_below_unreadable(sources: pl.Series, unsolved: _Unsolved) -> _Unsolved:
    """Refuse the files below a settings file that cannot be read, since defaults would give wrong results."""
    found: _Unsolved = {}
    for settings, entry in unsolved.items():
        if entry.is_machine_fault and re.search(FOLDER_SETTINGS, settings):
            problem = Problem(None, "error", UNREADABLE, f"cannot be solved until {settings} can be read")
            below = sources.filter(sources.str.starts_with(settings[: settings.rfind("/") + 1]))
            found |= {source: refused_file(source, problem) for source in below}
    return found


def _read_settings(tree: SettingsTree, source: str, data: bytes | None, path: Path | None) -> UnsolvedFile:
    """Add a settings file's valid keys to `tree`, and report the rest. `data` is None if too large."""
    if data is None:
        return UnsolvedFile(SETTINGS, "rejected", (too_large(limits.SETTINGS_BYTES).problem, _UNUSABLE))
    try:
        problems = tree.add(source, decode(data), path)
    except InputError as error:
        problems = [error.problem, _UNUSABLE]
    status: Status = "rejected" if problems else "ok"
    return UnsolvedFile(SETTINGS, status, tuple(problems), hashlib.sha256(data).hexdigest(), len(data))


def _sources_of(paths: Iterable[Path], inputs: Path, files: pl.DataFrame) -> set[str]:
    """Return the sources of those paths, such as word lists and rule files, that lie among the inputs."""
    root, real = inputs.resolve(), (Path(os.path.realpath(path)) for path in paths)
    inside = [path.relative_to(root).as_posix() for path in real if path.is_relative_to(root)]
    sources = [source_name(os.fsencode(name)) for name in inside]
    return set(files.filter(col("source").is_in(sources))["source"])


def _open_archives(
    packed: list[ScannedFile], unsolved: _Unsolved, tree: SettingsTree, listings: Path, settled_before: int
) -> list[pl.DataFrame]:
    """Return frames of the files inside the archives. Other members go to `unsolved` and `tree`."""
    frames = []
    listings.mkdir(exist_ok=True)
    saved = {
        file: listings / short_hash(__version__, LISTING_VERSION, file[0], [*file[3:]]) for file in packed
    }

    def listing_of(file: ScannedFile) -> ArchiveListing:
        return _cached_listing(file, saved[file], worth_saving=file[-1] < settled_before)

    listed = map_inputs(listing_of, packed, (file[2] for file in packed))
    for (source, _, path, *_), listing in zip(packed, listed, strict=True):
        unsolved |= listing.unsolved
        for name in sorted(listing.settings, key=_outermost_first):
            unsolved[name] = _read_settings(tree, name, listing.settings[name], None)
        if listing.files:
            rows = pl.DataFrame(listing.files, ["source", "size", "sha256"], orient="row")
            rows = rows.with_columns(folder=FOLDER, path=pl.lit(os.fsencode(path)), archive=pl.lit(source))
            frames.append(_with_all_columns(rows.to_dict()))
    for stale in set(listings.iterdir()) - set(saved.values()):
        stale.unlink()
    return frames


def _cached_listing(file: ScannedFile, saved: Path, worth_saving: bool) -> ArchiveListing:
    """Return an archive's listing from the file `saved`, or else list the archive and perhaps save that."""
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.msgpack.decode(saved.read_bytes(), type=ArchiveListing)
    source, _, path, size, *_ = file
    try:
        listing = list_archive(source, path, size)
    except OSError as error:
        return ArchiveListing(unsolved={source: unreadable_file(source, error)})
    if worth_saving:
        write_whole(saved, msgspec.msgpack.encode(listing))
    return listing

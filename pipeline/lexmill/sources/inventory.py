"""List every input of a run, with archives opened and folder settings read, and find each file's hash.

A file's stamp is its size and its times. Hashes are cached by stamp, so an unchanged file is not read again.
Stamps stay out of the tables, which must not depend on when a file was touched.
"""

import hashlib
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill import __version__
from lexmill.settings.files import FOLDER_SETTINGS
from lexmill.settings.folders import Folders
from lexmill.settings.publication import reversed_dates, withhold_misspelt
from lexmill.sources.archives import is_archive
from lexmill.sources.last_inputs import keep_top_settings
from lexmill.sources.listings import LISTING_VERSION, Listing, list_archive
from lexmill.sources.pairing import find_pairs
from lexmill.sources.scan import Scanned, scan
from lexmill.sources.unsolved import SETTINGS, UNREADABLE, Status, Verdict, refusal, unreadable
from lexmill.store.frames import POLARS_ERRORS, parquet_bytes
from lexmill.store.schemas import FOLDER
from lexmill.support import limits
from lexmill.support.disk import write_whole
from lexmill.support.errors import InputError, LexmillError, Problem, too_large
from lexmill.support.hashes import sha256_of, short_hash
from lexmill.support.text import ARCHIVE_ENDING, decode, folder_of, plain_name, source_name
from lexmill.support.validation import TextFile

STAMP = ("size", "mtime", "ctime")
_SETTLE_NS = 2_000_000_000  # a file changed this lately may change again within the same tick of its clock
_SCHEMA = pl.Schema(
    {"source": pl.String, "folder": pl.String, "path": pl.Binary, "archive": pl.String, "sha256": pl.String}
    | dict.fromkeys(STAMP, pl.Int64)
)
_SETTINGS_OR_ARCHIVE = f"{FOLDER_SETTINGS}|(?i:{ARCHIVE_ENDING})"
_NAMES_WHAT_IS_AWAY = Problem(
    None, "error", UNREADABLE, "it names a file that is out of reach, so the files below it are not solved"
)
_OF_NO_USE = Problem(
    None, "error", UNREADABLE, "none of it can be read, so the files below it are not solved"
)

_STAMPS_FILE = "stamps.parquet"
_STAMPS_COLUMNS = ["source", *STAMP, "sha256"]


@dataclass
class Inventory:
    files: pl.DataFrame  # those that a worker may have to solve; `archive` is the outermost one, if any
    verdicts: dict[str, Verdict]  # all the others


def take_inventory(inputs: Path, folders: Folders, work: Path, published: pl.DataFrame) -> Inventory:
    """`published` is the `files` table as it stands."""
    settled_before = time.time_ns() - _SETTLE_NS
    found = scan(inputs)
    verdicts, files = found.verdicts, _frame(found.files)
    special = [found.files[row] for row in files["source"].str.contains(_SETTINGS_OR_ARCHIVE).arg_true()]
    settings = {file[0]: file for file in special if not is_archive(file[0])}
    for source in sorted(settings, key=_outermost_first):
        verdicts[source] = _open_settings(folders, settings[source], published)
    if any("/" not in source for source in settings):
        keep_top_settings(inputs, work)
    verdicts |= {
        source: Verdict(SETTINGS, reason="the settings name it as a word list, leaves, rules or the like")
        for source in _sources_of(folders.reader.files_used, inputs, files) - verdicts.keys()
    }
    packed = [file for file in special if file[0] not in verdicts]
    files = pl.concat([files, *_open_archives(packed, verdicts, folders, work / "listings", settled_before)])
    for source in files.filter(pl.col("size") > limits.FILE_BYTES)["source"]:
        verdicts.setdefault(source, refusal(source, too_large().problem))
    _check_schedules(folders, verdicts, files["source"])
    verdicts = _without_settings(files["source"], verdicts) | verdicts
    files = files.filter(~pl.col("source").is_in(list(verdicts)))
    files = files.with_columns(settled=pl.col("ctime") < settled_before)
    lists = _give_lists(files, folders, work / "pairs")
    return Inventory(files.filter(~pl.col("source").is_in(list(lists))), verdicts | lists)


def _check_schedules(folders: Folders, verdicts: dict[str, Verdict], sources: pl.Series) -> None:
    """Once all settings are read, note which paths have settings that are wrong, or may be missing."""
    for scope, problem in reversed_dates(folders.scopes):
        if not scope.source:
            raise LexmillError(f"in the job's settings, {problem.message}")
        problems = (*verdicts[scope.source].problems, problem)
        verdicts[scope.source] = msgspec.structs.replace(
            verdicts[scope.source], status="rejected", problems=problems
        )
    for source, verdict in verdicts.items():
        if verdict.status != "ok" and re.search(FOLDER_SETTINGS, source):
            folders.scopes.faults[f"{plain_name(folder_of(source))}/"] = source
        elif verdict.problems:  # a folder or an archive that was not read to its end may hold settings
            folders.scopes.faults.setdefault(f"{plain_name(source)}/", source)
    withhold_misspelt(folders.scopes, sources)


def _give_lists(files: pl.DataFrame, folders: Folders, saved: Path) -> dict[str, Verdict]:
    """Each grid gets the list that lies beside it, which is then no input of its own."""
    return {
        listed: Verdict(reason=f"it is the list of the word search {grid}")
        for grid, listed, text in find_pairs(files, saved)
        if folders.give_list(grid, TextFile(Path(listed), text))
    }


def _frame(files: list[Scanned]) -> pl.DataFrame:
    source, folder, path, size, mtime, ctime = zip(*files, strict=True) if files else [()] * 6
    columns = {
        "source": source,
        "folder": folder,
        "path": list(map(os.fsencode, path)),
        "size": size,
        "ctime": ctime,
    }
    # The time of a write can be set to anything, even beyond 64 bits. The time of a change cannot.
    fits = min(mtime, default=0) > -(1 << 62) and max(mtime, default=0) < 1 << 62
    columns["mtime"] = mtime if fits else ctime
    return _conformed({name: pl.Series(values, dtype=_SCHEMA[name]) for name, values in columns.items()})


def _conformed(columns: dict[str, pl.Series]) -> pl.DataFrame:
    return pl.concat([_SCHEMA.to_frame(), pl.DataFrame(columns)], how="diagonal")


def _outermost_first(source: str) -> tuple[int, str]:
    """The order of settings files, each of which inherits from those before it."""
    return source.count("/"), source


def _open_settings(folders: Folders, file: Scanned, published: pl.DataFrame) -> Verdict:
    source, _, path, size, *_ = file
    failures = len(folders.reader.out_of_reach)
    try:
        data = Path(path).read_bytes() if size <= limits.SETTINGS_BYTES else None
    except OSError as error:
        return msgspec.structs.replace(unreadable(source, error), kind=SETTINGS)
    verdict = _read_settings(folders, source, data, Path(path).parent)
    if len(folders.reader.out_of_reach) == failures:
        return verdict
    # If the same text was sound before, the mistake is not in it: a disk is away.
    waiting = msgspec.structs.replace(verdict, problems=(*verdict.problems, _NAMES_WHAT_IS_AWAY))
    was_sound = (pl.col("status") != "rejected") | (pl.col("fingerprint") == waiting.fingerprint)
    return waiting if published.filter(was_sound, source=source, sha256=verdict.sha256).height else verdict


def _without_settings(sources: pl.Series, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    """A file whose settings cannot be read is itself unreadable: defaults would give it wrong results."""
    found: dict[str, Verdict] = {}
    for settings, verdict in verdicts.items():
        if verdict.blames_the_machine and re.search(FOLDER_SETTINGS, settings):
            problem = Problem(None, "error", UNREADABLE, f"cannot be solved until {settings} can be read")
            below = sources.filter(sources.str.starts_with(settings[: settings.rfind("/") + 1]))
            found |= {source: refusal(source, problem) for source in below}
    return found


def _read_settings(folders: Folders, source: str, data: bytes | None, path: Path | None) -> Verdict:
    """Wrong keys are reported and left out; the others still hold. `data` is None if it is too large."""
    if data is None:
        return Verdict(SETTINGS, "rejected", (too_large(limits.SETTINGS_BYTES).problem, _OF_NO_USE))
    try:
        problems = folders.add(source, decode(data), path)
    except InputError as error:
        problems = [error.problem, _OF_NO_USE]
    status: Status = "rejected" if problems else "ok"
    return Verdict(SETTINGS, status, tuple(problems), hashlib.sha256(data).hexdigest(), len(data))


def _sources_of(paths: Iterable[Path], inputs: Path, files: pl.DataFrame) -> set[str]:
    """Word lists and rule files may lie among the inputs."""
    root, real = inputs.resolve(), (Path(os.path.realpath(path)) for path in paths)
    inside = [path.relative_to(root).as_posix() for path in real if path.is_relative_to(root)]
    return set(
        files.filter(pl.col("source").is_in([source_name(os.fsencode(name)) for name in inside]))["source"]
    )


def _open_archives(
    packed: list[Scanned], verdicts: dict[str, Verdict], folders: Folders, listings: Path, settled_before: int
) -> list[pl.DataFrame]:
    frames, kept = [], set()
    listings.mkdir(exist_ok=True)
    for file in packed:
        source, _, path, *stamp = file
        saved = listings / short_hash(__version__, LISTING_VERSION, source, stamp)
        kept.add(saved)
        listing = _listing(file, saved, worth_saving=stamp[-1] < settled_before)
        verdicts |= listing.verdicts
        for name in sorted(listing.settings, key=_outermost_first):
            verdicts[name] = _read_settings(folders, name, listing.settings[name], None)
        if listing.files:
            columns = pl.DataFrame(listing.files, ["source", "size", "sha256"], orient="row").with_columns(
                folder=FOLDER,
                path=pl.lit(os.fsencode(path)),
                archive=pl.lit(source),
            )
            frames.append(_conformed(columns.to_dict()))
    for stale in set(listings.iterdir()) - kept:
        stale.unlink()
    return frames


def _listing(file: Scanned, saved: Path, worth_saving: bool) -> Listing:
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.msgpack.decode(saved.read_bytes(), type=Listing)
    source, _, path, size, *_ = file
    try:
        listing = list_archive(source, path, size)
    except OSError as error:
        return Listing(verdicts={source: unreadable(source, error)})
    if worth_saving:
        write_whole(saved, msgspec.msgpack.encode(listing))
    return listing


def with_hashes(inventory: Inventory, work: Path, known: pl.DataFrame) -> pl.DataFrame:
    """The files, with `sha256` wherever a file may still be what `known` (source and size) says.

    Workers hash the others as they solve them.
    """
    cached = _read_stamps(work / _STAMPS_FILE, inventory.files.select(_STAMPS_COLUMNS).clear()).rename(
        {"sha256": "cached"}
    )
    files = inventory.files.join(cached, ["source", *STAMP], "left", maintain_order="left")
    files = files.with_columns(sha256=pl.coalesce("sha256", "cached"))
    doubtful = files.filter(col("sha256").is_null()).join(known, ["source", "size"], "semi")
    if doubtful.height:
        hashes = (_hash(inventory, source, path) for source, path in doubtful.select("source", "path").rows())
        hashed = doubtful.select("source", sha256=pl.Series(hashes, dtype=pl.String))
        files = files.update(hashed, on="source", maintain_order="left")
    return files.filter(~col("source").is_in(list(inventory.verdicts)))


def save_stamps(work: Path, files: pl.DataFrame) -> None:
    """Stamps were taken before the files were read, so an edit in between shows next time."""
    settled = files.filter("settled", col("sha256").is_not_null())
    if settled["sha256"].ne_missing(settled["cached"]).any():
        write_whole(work / _STAMPS_FILE, parquet_bytes(settled.select(_STAMPS_COLUMNS)))


def _read_stamps(stamps: Path, empty: pl.DataFrame) -> pl.DataFrame:
    try:
        return pl.concat([empty, pl.read_parquet(stamps.read_bytes())])
    except (OSError, *POLARS_ERRORS):
        return empty


def _hash(inventory: Inventory, source: str, path: bytes) -> str | None:
    try:
        return sha256_of(path)
    except OSError as error:
        inventory.verdicts[source] = unreadable(source, error)
        return None

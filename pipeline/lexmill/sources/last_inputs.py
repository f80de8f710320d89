"""Find the inputs of an output folder's last run, for commands that are given only the output folder."""

import os
import re
from contextlib import suppress
from pathlib import Path

from polars import col

from lexmill.buckets.files import fetched
from lexmill.settings.files import FOLDER_SETTINGS
from lexmill.sources.unsolved import OTHER
from lexmill.store.names import WORK
from lexmill.store.runs import last_inputs
from lexmill.store.snapshots import Snapshot
from lexmill.support.addresses import address_of, path_for
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError
from lexmill.support.text import source_name
from lexmill.support.validation import TextFile
from lexmill.tables.core import FILES

_COPY = "top-settings.toml"  # in the work folder


def inputs_of(snapshot: Snapshot) -> Path | None:
    """Return the input folder, or the one input file, of the last run that got as far as its tables."""
    return path_for(inputs) if (inputs := last_inputs(snapshot.out)) else None


def was_read(path: Path, snapshot: Snapshot) -> bool:
    """Return whether the last run used this file, under its own name or through a link."""
    if not (inputs := inputs_of(snapshot)):
        return False
    name = source_name(os.fsencode(path.resolve().name))
    may_be_it = col("source").str.ends_with(name) | (col("size") == path.stat().st_size)
    used = snapshot.scan(FILES).filter(may_be_it, (col("kind") != OTHER) | (col("status") != "skipped"))
    for source in used.select("source").collect().to_series():
        with suppress(OSError):
            if path.samefile(inputs if inputs.is_file() else inputs / source):
                return True
    return False


def keep_top_settings(inputs: Path, work: Path) -> None:
    """Save a copy of the top settings file, which `lexmill suggest > inputs/lexmill.toml` would empty."""
    if address_of(inputs):
        return
    with suppress(LexmillError):  # the run reports a file that it cannot read
        if (found := _top_settings_in(inputs)) and (content := found.text.encode()) != _read_copy(work):
            write_whole(work / _COPY, content)


def top_settings(snapshot: Snapshot) -> TextFile | None:
    """Return the settings file at the top of the inputs or, if it is empty or missing, the run's copy."""
    inputs = inputs_of(snapshot)
    is_top = col("source").str.contains(FOLDER_SETTINGS) & ~col("source").str.contains("/")
    listed = snapshot.scan(FILES).filter(is_top, col("size") > 0).collect()["source"]
    if inputs:
        for name in {"lexmill.toml", *listed}:
            fetched(inputs / name)
        if found := _top_settings_in(inputs):
            return found
    if listed.is_empty():
        return None
    path = (inputs or Path()) / listed[0]
    if not (kept := _read_copy(snapshot.out / WORK)):
        raise LexmillError(f"{path} is empty or missing, but the last run read it; put it back, or run again")
    return TextFile(path, kept.decode(errors="replace"))


def _top_settings_in(inputs: Path) -> TextFile | None:
    paths = sorted(inputs.glob("[lL][eE][xX]*"))
    files = (TextFile(path) for path in paths if re.search(FOLDER_SETTINGS, path.name))
    return next((file for file in files if file.text), None)


def _read_copy(work: Path) -> bytes:
    with suppress(OSError):
        return (work / _COPY).read_bytes()
    return b""

"""Archives in a run: listing their members once, and fetching the ones that need solving."""

import hashlib
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from lexmill.settings.files import FOLDER_SETTINGS
from lexmill.sources import archives
from lexmill.sources.archives import Allowance, Member
from lexmill.sources.scan import is_clutter
from lexmill.sources.unsolved import ARCHIVE, CLUTTER, NO_FILE, Status, Verdict, refusal
from lexmill.support import limits
from lexmill.support.errors import InputError, Problem, too_large
from lexmill.support.text import folder_of, storable

LISTING_VERSION = 4  # raise it when the same archive would give another Listing


class Listing(msgspec.Struct):
    """What an archive holds, by source. It is kept for as long as the archive does not change."""

    files: list[tuple[str, int, str]] = []  # source, size, sha256
    verdicts: dict[str, Verdict] = {}  # the archive's own among them
    settings: dict[str, bytes | None] = {}  # None: too large


def list_archive(source: str, path: str, size: int) -> Listing:
    listing = Listing()
    with open(path, "rb") as file:
        _list(listing, source, file, Allowance(size), depth=1)
    return listing


def fetch_members(source: str, path: str, wanted: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """If the archive has changed since it was listed, this yields what it can; the next run does the rest."""
    with suppress(InputError, *archives.DAMAGE), open(path, "rb") as file:
        yield from _fetch(source, file, Allowance(Path(path).stat().st_size), wanted, _folders_above(wanted))


def _list(
    listing: Listing, source: str, file: io.BufferedReader | io.BytesIO, allowance: Allowance, depth: int
) -> None:
    sha256, size = hashlib.file_digest(file, "sha256").hexdigest(), file.seek(0, io.SEEK_END)
    file.seek(0)
    before = len(listing.files)
    try:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(None, "too-deep", f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        for member in archives.members(file, source, allowance):
            _list_member(listing, f"{source}/{member.name}", member, allowance, depth)
        listing.verdicts[source] = Verdict(ARCHIVE, "ok", (), sha256, size)
    except (InputError, *archives.DAMAGE) as error:
        status: Status = "warning" if len(listing.files) > before else "rejected"
        listing.verdicts[source] = Verdict(ARCHIVE, status, (_problem(error),), sha256, size)


def _list_member(listing: Listing, source: str, member: Member, allowance: Allowance, depth: int) -> None:
    if member.open is None or any(map(is_clutter, member.name.split("/"))):
        listing.verdicts[source] = CLUTTER if member.open else NO_FILE
        return
    try:
        if (member.size or 0) > limits.FILE_BYTES:
            raise too_large()
        if archives.is_archive(member.name):
            _list(listing, source, io.BytesIO(member.open().read_all()), allowance, depth + 1)
        elif re.search(FOLDER_SETTINGS, source):
            data = member.open().read_all()
            listing.settings[source] = data if len(data) <= limits.SETTINGS_BYTES else None
        else:
            digest, size = hashlib.sha256(), 0
            for chunk in member.open().chunks():
                digest.update(chunk)
                size += len(chunk)
            listing.files.append((source, size, digest.hexdigest()))
    except (InputError, *archives.DAMAGE) as error:
        if allowance.bytes < 0 or member.size is None:  # then the archive as a whole is at fault
            raise
        if isinstance(error, InputError):
            listing.verdicts[source] = refusal(source, error.problem)
        else:
            listing.verdicts[source] = Verdict(status="rejected", problems=(_problem(error),))


def _folders_above(sources: Collection[str]) -> set[str]:
    """At every level. An archive counts as a folder."""
    folders: set[str] = set()
    for source in sources:
        while (source := folder_of(source)) and source not in folders:
            folders.add(source)
    return folders


def _fetch(
    source: str, file: IO[bytes], allowance: Allowance, wanted: Collection[str], folders: set[str]
) -> Iterator[tuple[str, bytes]]:
    """A nested archive is unpacked only if it is among `folders`."""
    for member in archives.members(file, source, allowance):
        inner = f"{source}/{member.name}"
        if member.open and inner in wanted:
            yield inner, member.open().read_all()
        elif member.open and inner in folders and archives.is_archive(inner):
            with suppress(InputError, *archives.DAMAGE):
                yield from _fetch(inner, io.BytesIO(member.open().read_all()), allowance, wanted, folders)


def _problem(error: Exception) -> Problem:
    if isinstance(error, InputError):
        return error.problem
    if "not a zip file" in str(error):
        return Problem(
            None, "error", "archive", "cannot be unpacked: it is no zip file, or its end is missing"
        )
    cause = "it is encrypted" if "encrypted" in str(error) else str(error) or "it is cut short"
    return Problem(None, "error", "archive", f"cannot be unpacked: {storable(cause)}")

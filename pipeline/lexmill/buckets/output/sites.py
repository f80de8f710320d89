"""The sites of an output folder in a bucket. They have too many pages to download, so they only go up.

If the bucket's site is as it was uploaded, the mirror gets a build record with that site's key and no files.
`site/publish.py` then finds the site up to date, or else makes all of it, and only what differs is uploaded.
"""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from lexmill.buckets.files import is_plain_key
from lexmill.buckets.output.mirror import Mirror
from lexmill.store.destinations import report_files
from lexmill.store.names import BUILD_RECORD, LEADERBOARDS, PRIVATE, REPORT_LIST, SITES, WORK
from lexmill.support.disk import write_whole

_UPLOADED = f"{WORK}/uploaded-{{}}.json"  # for each site
_PRINTED = {f"{PRIVATE}/{LEADERBOARDS}/{name}.parquet" for name in ("ratings", "solvers")}  # by commands


class _Record(msgspec.Struct):
    """The start of a build record. In the bucket, `files` has the ETag of each file that was uploaded."""

    key: str = ""
    files: dict[str, object] = {}


class Sites:
    def __init__(self, mirror: Mirror) -> None:
        """Fetch each site's list of files, its front page, and the user's own files in it."""
        self._mirror, self._listed = mirror, dict[str, set[str]]()
        for site in SITES:
            self._pull(site)

    def push(self, site: str) -> None:
        """Upload the changed files of a site, and delete those that were lexmill's and that it now lacks."""
        mirror = self._mirror
        before, now = self._listed[site], report_files(mirror.folder / site)
        if now - before:  # first, so that after a kill no page can pass for the user's and stay for ever
            self._write_list(site, before | now)
        mirror.upload(mirror.local(_files(site, now - {REPORT_LIST})))
        mirror.delete(_files(site, before - now) & mirror.etags.keys())
        self._write_list(site, now)
        uploaded = _Record(_read_record(self._build_record(site)).key, self._etags(site))
        mirror.write(_UPLOADED.format(site), msgspec.json.encode(uploaded))

    def _pull(self, site: str) -> None:
        mirror, folder, its_list = self._mirror, self._mirror.folder / site, f"{site}/{REPORT_LIST}"
        mirror.fetch({its_list, _UPLOADED.format(site)})
        uploaded = _read_record(mirror.folder / _UPLOADED.format(site))
        self._listed[site] = report_files(folder) | uploaded.files.keys()  # the list itself may be lost
        key = uploaded.key if uploaded.files == self._etags(site) else ""
        built = _read_record(self._build_record(site))
        if not built.files or (key and built.key != key):
            shutil.rmtree(folder, ignore_errors=True)
            if self._listed[site]:
                folder.mkdir()
                write_whole(folder / REPORT_LIST, msgspec.json.encode(sorted(self._listed[site])))
            self._build_record(site).unlink(missing_ok=True)
            if key:
                write_whole(self._build_record(site), msgspec.json.encode({"key": key}))
        unneeded = _files(site, self._listed[site] - {"index.html"}) - _PRINTED
        mirror.fetch(mirror.remote([site]) - unneeded)

    def _write_list(self, site: str, names: set[str]) -> None:
        self._mirror.write(f"{site}/{REPORT_LIST}", msgspec.json.encode(sorted(names)))
        self._listed[site] = names

    def _etags(self, site: str) -> dict[str, object]:
        return {name: self._mirror.etags.get(f"{site}/{name}") for name in sorted(self._listed[site])}

    def _build_record(self, site: str) -> Path:
        return self._mirror.folder / WORK / BUILD_RECORD.format(site)


def _files(site: str, listed: Iterable[str]) -> set[str]:
    return {f"{site}/{name}" for name in listed if not name.endswith("/") and is_plain_key(name)}


def _read_record(path: Path) -> _Record:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=_Record)
    return _Record()

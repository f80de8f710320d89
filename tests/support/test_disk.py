"""What the manuals of Windows and macOS say of their calls, acted out here."""

import errno
import fcntl
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from lexmill.sources.scan import _change_time
from lexmill.support import disk
from lexmill.tables.games import GAMES
from tests.helpers import GAME, POSITION


@pytest.fixture
def windows(monkeypatch):
    """Returns the files that a reader has open, which cannot be deleted, replaced, or moved with a folder."""

    def refuse_if(is_refused):
        if is_refused:
            raise PermissionError(errno.EACCES, "Access is denied")

    def replace(old, new, real=os.replace):
        refuse_if(os.path.isdir(new) or any(path.is_relative_to(old) or path == new for path in in_use))
        real(old, new)

    def unlink(path, real=os.unlink, **options):
        refuse_if(Path(path) in in_use)
        real(path, **options)

    in_use = set()
    monkeypatch.setattr(disk, "ON_WINDOWS", True)
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(os, "unlink", unlink)
    return in_use


def test_windows_gets_a_new_link_and_keeps_what_a_reader_has_open(archive, windows):
    windows.update(archive.write({"g.gcg": GAME}).run().snapshot.paths(GAMES))
    for night in range(3):
        archive.write({f"{night}.cgp": POSITION}).run(keep_snapshots=2)
    assert archive.tables() == archive.clean_tables()
    assert all(path.exists() for path in windows)
    windows.clear()
    archive.run(keep_snapshots=2)
    assert sorted(os.listdir(archive.out / "snapshots")) == ["000003", "000004"]


def test_windows_leaves_a_copied_latest_alone_until_there_is_news(archive, windows, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    archive.write({"g.gcg": GAME}).run()
    windows.update(archive.out.glob("latest/games/*"))
    assert archive.run().record["outcome"] == "unchanged"
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: windows.clear())  # the reader finishes
    archive.write({"p.cgp": POSITION}).run()
    assert not windows
    assert archive.tables() == archive.clean_tables()


def test_on_windows_a_write_counts_as_a_change(windows):
    assert _change_time(SimpleNamespace(st_ctime_ns=1, st_mtime_ns=5)) == 5


def test_macos_flushes_the_drive_and_a_disk_that_cannot_is_no_error(tmp_path, monkeypatch):
    def control(descriptor, command):
        commands.append(command)
        raise OSError(cause, os.strerror(cause))

    commands, cause = [], errno.ENOTSUP
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    disk.sync_folder(tmp_path)
    assert commands == [51]
    cause = errno.EIO
    with pytest.raises(OSError, match="Input/output error"):
        disk.sync_folder(tmp_path)

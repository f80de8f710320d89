"""The lock that keeps a second writer out of an output folder."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from lexmill.store.names import WORK
from lexmill.support import disk
from lexmill.support.errors import LexmillError

_LOCK_HOLDER = "holder.txt"  # in the work folder, for as long as the lock is held


@contextmanager
def output_lock(out: Path, name: str = "") -> Iterator[None]:
    """Keep other writers out. The system drops the lock when its holder dies, so it is never stale."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    lock, holder = FileLock(out / WORK / "lock"), out / WORK / _LOCK_HOLDER
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = ""
        with suppress(OSError, UnicodeError):
            who = holder.read_text("utf-8")
        raise in_use(name or str(out), who) from None
    try:
        with disk.naming_path(holder):
            holder.write_text(lock_holder(), "utf-8")
        yield
    finally:
        with suppress(OSError):
            holder.unlink()
        lock.release()


def is_locked(out: Path) -> bool:
    """Tell whether a writer is at work. The lock is tried only if its holder's file is there."""
    try:
        if (out / WORK / _LOCK_HOLDER).exists():
            with FileLock(out / WORK / "lock", blocking=False):
                pass
    except (Timeout, PermissionError):  # a reader who may not try the lock must believe the file
        return True
    return False


def lock_holder() -> str:
    return f"process {os.getpid()} on {socket.gethostname()}, since {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"


def in_use(out: str, holder: str) -> LexmillError:
    return LexmillError(f"{out} is in use by another lexmill: {holder or 'it has just started'}")

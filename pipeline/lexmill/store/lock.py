"""One writer at a time. The system drops the lock when its holder dies, so it is never stale."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from lexmill.store.names import WORK
from lexmill.support.errors import LexmillError

HOLDER = "holder.txt"  # in the work folder, for as long as the lock is held


@contextmanager
def holding(out: Path) -> Iterator[None]:
    (out / WORK).mkdir(parents=True, exist_ok=True)
    lock, holder = FileLock(out / WORK / "lock"), out / WORK / HOLDER
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LexmillError(f"{out} is in use by another lexmill: {_who(holder)}") from None
    try:
        since = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
        holder.write_text(f"process {os.getpid()} on {socket.gethostname()}, since {since}", "utf-8")
        yield
    finally:
        with suppress(OSError):
            holder.unlink()
        lock.release()


def _who(holder: Path) -> str:
    with suppress(OSError, UnicodeError):
        return holder.read_text("utf-8") or "it has just started"
    return "it has just started"

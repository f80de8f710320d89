"""The lock of an output folder in a bucket: an object that its holder rewrites every few seconds.

Nothing tells a bucket that a process has died. So a writer that finds the lease taken watches it: if it
changes, its holder is alive, and if it does not, the writer takes it over. No two clocks are compared.
"""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from lexmill.buckets import client
from lexmill.buckets.client import ConflictError
from lexmill.store.lock import in_use, lock_holder
from lexmill.store.names import WORK
from lexmill.support.errors import LexmillError

LEASE = f"{WORK}/lease.json"
SECONDS = 15.0  # that a lease lasts without being renewed
_RENEWALS = 5  # in that time

log = logging.getLogger(__name__)


class _Content(msgspec.Struct):
    holder: str = ""  # empty once it is released
    last_number: int = 0  # the highest that any writer has reserved for a snapshot
    nonce: str = ""  # so that each write has an ETag of its own


class Lease:
    def __init__(self, out: str) -> None:
        """Take the lease of the output folder at an address, or raise if another writer holds it."""
        self._out, self._address, self._holder = out, f"{out}/{LEASE}", lock_holder()
        self._writing, self._renewed = threading.RLock(), 0.0
        content, self._etag, is_held = _watch(out)
        if is_held:
            raise in_use(out, content.holder)
        self._last_number = content.last_number
        try:
            self.renew()
        except ConflictError:
            raise in_use(out, "") from None

    def renew(self) -> None:
        with self._writing:
            started = time.time()  # unlike the monotonic clock, it goes on while the machine sleeps
            data = msgspec.json.encode(_Content(self._holder, self._last_number, uuid.uuid4().hex))
            try:
                self._etag = client.write_if(self._address, data, self._etag)
            except ConflictError:
                self._renewed = 0
                raise ConflictError(f"another lexmill took {self._out} over, so this one stopped") from None
            self._renewed = started

    def check(self) -> None:
        """Raise unless the lease is sure to last a while longer. Call this before each write."""
        if abs(time.time() - self._renewed) > SECONDS / 2:
            with self._writing:
                if abs(time.time() - self._renewed) > SECONDS / 2:
                    self.renew()

    def reserve(self, above: int) -> int:
        """Return a number for a snapshot that no other writer has had, so that their files never mix."""
        with self._writing:
            self._last_number = max(self._last_number, above) + 1
            self.renew()
        return self._last_number

    def release(self) -> None:
        self._holder = ""
        self.renew()


def is_leased(out: str) -> bool:
    return _watch(out)[2]


def _watch(out: str) -> tuple[_Content, str | None, bool]:
    """Return a lease, its ETag, and whether its holder is alive. It takes SECONDS to be sure of a death."""
    content, etag = _read(out)
    if content.holder:
        log.info("Checking whether the run that holds %s is still alive.", out)
    deadline = time.monotonic() + SECONDS
    while content.holder and time.monotonic() < deadline:
        time.sleep(SECONDS / _RENEWALS / 3)
        first, (content, etag) = etag, _read(out)
        if content.holder and etag != first:
            return content, etag, True
    return content, etag, False


def _read(out: str) -> tuple[_Content, str | None]:
    etag = None
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
        data, etag = client.read(f"{out}/{LEASE}")
        return msgspec.json.decode(data, type=_Content), etag
    return _Content(), etag


@contextmanager
def holding_lease(out: str) -> Iterator[Lease]:
    lease, done = Lease(out), threading.Event()

    def keep_renewing() -> None:
        while not done.wait(SECONDS / _RENEWALS):
            with suppress(LexmillError, OSError):  # `check` meets it again, if it lasts
                lease.renew()

    (renewer := threading.Thread(target=keep_renewing, daemon=True)).start()
    try:
        yield lease
    finally:
        done.set()
        renewer.join()
        with suppress(LexmillError, OSError):  # it then runs out by itself
            lease.release()

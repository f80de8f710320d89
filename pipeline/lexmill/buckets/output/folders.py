"""Open an output folder for reading or for writing. For a local folder, all of this does nothing."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lexmill.buckets import client
from lexmill.buckets.output.lease import LEASE, holding_lease, is_leased
from lexmill.buckets.output.mirror import FOR_READERS, FOR_WRITERS, TABLES, Mirror
from lexmill.buckets.output.sites import Sites
from lexmill.store.lock import is_locked, output_lock
from lexmill.store.names import KEPT, MADE_BY_RUNS
from lexmill.store.publish import not_ours
from lexmill.support.addresses import address_of, cache_root, path_for
from lexmill.support.cache import build_lock
from lexmill.support.errors import LexmillError
from lexmill.support.hashes import short_hash

CHECKPOINT_SECONDS = 30


class Uploads(NamedTuple):
    """What a writer calls to have its work reach the bucket."""

    push: Callable[..., None] = lambda *sites: None  # everything but the sites, and then those that it names
    checkpoint: Callable[[], None] = lambda: None  # finished work, now and then, for a run after a kill
    reserve: Callable[[], int] = lambda: 0  # the least number that the next snapshot may have


def for_reading(out: str | os.PathLike[str]) -> Path:
    """Return a local folder with the tables of an output folder, as they are now."""
    folder = path_for(out, "reading")
    if address := address_of(folder):
        with _reader_lock(address):
            Mirror(folder, address).pull(FOR_READERS)
    return folder


def is_in_use(folder: Path) -> bool:
    """Tell whether a writer is at work in an output folder, on a disk or in a bucket."""
    return is_leased(address) if (address := address_of(folder)) else is_locked(folder)


@contextmanager
def adding_kept_files(folder: Path) -> Iterator[None]:
    """Upload what the block adds to `kept` in a folder from `for_reading`. It needs no lock, as on a disk."""
    if not (address := address_of(folder)):
        yield
        return
    with _reader_lock(address):
        (mirror := Mirror(folder, address)).pull(FOR_READERS)
        yield
        mirror.upload(mirror.local([KEPT]))


@contextmanager
def for_writing(folder: Path) -> Iterator[Uploads]:
    """Hold a bucket's lease and bring its mirror up to date. Upload what the block leaves there.

    The folder is one that `path_for` gave for writing.
    """
    if not (address := address_of(folder)):
        yield Uploads()
        return
    with output_lock(_locks(address), address), holding_lease(address) as lease:
        mirror, last_push = Mirror(folder, address, lease.check), time.monotonic()

        def push(*names: str) -> None:
            mirror.push((*FOR_WRITERS, *TABLES))
            for name in names:
                sites.push(name)
            mirror.save_md5s()

        def checkpoint() -> None:
            nonlocal last_push
            if time.monotonic() - last_push >= CHECKPOINT_SECONDS:
                mirror.push(FOR_WRITERS)
                last_push = time.monotonic()

        try:
            _check_ours(mirror)
            mirror.pull(FOR_WRITERS)
            sites = Sites(mirror)
            try:
                yield Uploads(push, checkpoint, lambda: lease.reserve(mirror.last_number()))
            except (Exception, KeyboardInterrupt):
                with suppress(LexmillError, OSError):  # the log, but not a snapshot whose commit has failed
                    mirror.push(FOR_WRITERS)
                raise
            push()
        finally:
            if not mirror.is_output_folder():  # a mistyped address is left as it was
                with suppress(LexmillError):
                    lease.check()
                    client.delete(f"{address}/{LEASE}")


def _check_ours(mirror: Mirror) -> None:
    if not mirror.is_output_folder():
        tops = {name.partition("/")[0] for name in mirror.etags}
        if taken := [name for name in MADE_BY_RUNS if name in tops]:
            raise not_ours(mirror.folder, taken[0])


def _locks(address: str) -> Path:
    return cache_root() / "locks" / short_hash(address)


def _reader_lock(address: str) -> AbstractContextManager[None]:
    return build_lock(_locks(address))

"""Work on a Dask cluster, whose workers must have this lexmill and see the files that this machine sees."""

import copyreg
import functools
import io
import logging
import os
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from lexmill import __version__
from lexmill.support.errors import LexmillError
from lexmill.support.hashes import digest_of

_PACKAGE = Path(__file__).parents[1]
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60


class _View(NamedTuple):
    """What this machine has."""

    release: str
    files: tuple[str, ...]
    run: uuid.UUID  # so that each run checks afresh


class Cluster(futures.Executor):
    def __init__(self, address: str, client: Any, view: _View) -> None:
        self._address, self._client, self._view = address, client, view
        self._tasks = client.get_executor(pure=False)

    def submit(self, call: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> "futures.Future[Any]":
        task = _portable(functools.partial(call, *arguments, **keywords))
        future: futures.Future[Any] = self._tasks.submit(_run_if_alike, self._view, task)
        return future

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def check_alive(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except Exception:  # Dask has many ways to say it
            raise LexmillError(f"the Dask scheduler at {self._address} is gone, or has no workers") from None

    def check_workers(self) -> None:
        for worker, fault in self._client.run(_difference, self._view, on_error="return").items():
            if isinstance(fault, BaseException):
                fault = f"cannot run lexmill {__version__} ({type(fault).__name__}: {fault})"
            if fault:
                raise unlike_worker(f"at {worker} {fault}")


@contextmanager
def cluster_at(address: str, shared: Iterable[str | Path]) -> Iterator[Cluster]:
    """`shared` has some of the files that the work needs."""
    paths = (path for path in map(os.path.abspath, shared) if not Path(path).is_relative_to(_PACKAGE))
    view = _View(_release(), tuple(filter(can_open, paths)), uuid.uuid4())
    with _connect(address) as client:
        cluster = Cluster(address, client, view)
        try:
            cluster.check_alive()
            cluster.check_workers()
            yield cluster
        except Exception:
            cluster.check_alive()  # if it is gone, that is the cause
            raise


def unlike_worker(fault: str) -> LexmillError:
    advice = "Every machine needs the same lexmill, and the same files at the same paths."
    return LexmillError(f"a Dask worker {fault}. {advice}")


def can_open(path: str) -> bool:
    try:
        open(path, "rb").close()
    except OSError:
        return False
    return True


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise LexmillError("--scheduler needs Dask: install lexmill with its extra, [cluster]") from None
    for name in ("distributed", "distributed.client", "tornado", "tornado.application"):  # each has its level
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexmillError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _run_if_alike(view: _View, task: bytes) -> Any:
    """A worker may join after the others were checked."""
    if fault := _difference(view):
        raise unlike_worker(fault)
    return pickle.loads(task)()


@functools.lru_cache(maxsize=1)  # an input may be deleted while the run lasts
def _difference(view: _View) -> str | None:
    if _release() != view.release:
        return f"has lexmill {_release()}, and this machine has {view.release}"
    return next((f"cannot open {path}" for path in view.files if not can_open(path)), None)


@functools.cache
def _release() -> str:
    """Name this lexmill by its source, since two checkouts may have one version, and by its plug-ins."""
    from lexmill.kinds.registry import PLUG_INS  # slow to import, and learning needs none of it

    plug_ins = "".join(f" with {kind.name} {kind.version}" for kind in PLUG_INS)
    return f"{__version__} ({digest_of(_PACKAGE.rglob('*.py'))[:8]}){plug_ins}"


def _portable(task: object) -> bytes:
    """The bundled word list and leaves lie wherever a machine has installed lexmill."""

    def reduced(path: Path) -> Any:
        is_bundled = path.is_relative_to(_PACKAGE)
        return (_bundled, path.relative_to(_PACKAGE).parts) if is_bundled else path.__reduce__()

    pickler = pickle.Pickler(buffer := io.BytesIO())
    pickler.dispatch_table = copyreg.dispatch_table | {type(_PACKAGE): reduced}
    pickler.dump(task)
    return buffer.getvalue()


def _bundled(*parts: str) -> Path:
    return _PACKAGE.joinpath(*parts)

"""Worker processes. Each solves one batch at a time, so a crash or a hang costs only that batch.

This module stays light: a worker can be started before the parent has imported anything heavy.
"""

import atexit
import ctypes
import gc
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from lexmill.support import cache
from lexmill.support.cache import SetupStep
from lexmill.support.errors import LexmillError, OutOfReachError

_PR_SET_PDEATHSIG = 1
# One worker has one core.
_ENVIRONMENT = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class WorkerFailure(NamedTuple):
    """The reason why a batch was not solved. A `fatal` one, such as a full disk, is no fault of its files."""

    kind: Literal["crash", "timeout", "fault", "fatal"]
    message: str


class _Response(NamedTuple):
    content: Any
    found_damage: bool


class Worker:
    """A child process that solves batches, with pipes for pickled requests and responses."""

    def __init__(self) -> None:
        package_parent = str(Path(__file__).parents[2])
        program = f"import sys; sys.path.append({package_parent!r}); from {__name__} import serve; serve()"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("LEXMILL_TRACEBACK") else subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT | {cache.VARIABLE: str(cache.cache_dir())},
        )
        self.timed_out = False
        self._alarm: threading.Timer | None = None

    def ask(self, request: Any, timeout: float | None, on_step: Callable[[SetupStep], None]) -> Any:
        """Send a request and return its result, or a failure. The time limit waits for set-up steps."""
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        try:
            self._set_alarm(timeout)
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            while not isinstance(message := pickle.load(self.process.stdout), _Response):
                self._set_alarm(None if message else timeout)
                if message:
                    on_step(message)
            if message.found_damage:
                cache.note_damage()
            return message.content
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            if self.timed_out:
                return WorkerFailure("timeout", f"not solved within {timeout:g} seconds (see --timeout)")
            return WorkerFailure("crash", f"its worker died ({_describe_exit(self.process.returncode)})")
        finally:
            self._set_alarm(None)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()

    def _set_alarm(self, seconds: float | None) -> None:
        """Kill the worker after so many seconds, in place of any earlier alarm. None sets no alarm."""
        if self._alarm:
            self._alarm.cancel()
        if seconds:
            self._alarm = threading.Timer(seconds, self._time_out)
            self._alarm.daemon = True
            self._alarm.start()

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()


class Pool:
    """The workers of one machine. It starts as many as there are threads asking for one."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._all: list[Worker] = []
        self._loaders: list[Callable[[], None]] = []
        self._closed = False
        self._lock = threading.Lock()

    def start_one(self) -> None:
        with self._lock:
            if self._closed:
                raise LexmillError("the run was stopped")
            self._all = [worker for worker in self._all if worker.process.returncode is None] + [Worker()]
            self._idle.append(self._all[-1])

    def precompile(self, loaders: Iterable[Callable[[], None]]) -> None:
        """Have each loader called on a worker of its own, as soon as any worker must compile a kernel."""
        self._loaders = list(loaders)

    def solve(self, batch: Any, timeout: float | None) -> Any:
        """Have a worker solve a Batch or call a function, and return the result or a WorkerFailure."""
        worker = self._take_worker()
        result = worker.ask(batch, timeout, self._on_step)
        if worker.process.poll() is None:
            self._idle.append(worker)
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.process.kill()
            for worker in self._all:
                worker.process.wait()
            for worker in self._idle:
                worker.stop()

    def _on_step(self, step: SetupStep) -> None:
        cache.announce_step(step)
        with self._lock:
            while step.is_compiling and self._loaders:
                threading.Thread(target=self._run_loader, args=(self._loaders.pop(),), daemon=True).start()

    def _run_loader(self, loader: Callable[[], None]) -> None:
        """Call a loader on a worker. Errors are left to whoever needs the kernel, who will meet them too."""
        with suppress(LexmillError, OSError):
            self.solve(loader, None)

    def _take_worker(self) -> Worker:
        """Return a worker that responds. Starting one has no time limit, and no file is blamed for it."""
        failures = 0
        while True:
            try:
                worker = self._idle.pop()
            except IndexError:
                self.start_one()
                continue
            result = worker.ask(None, None, self._on_step)
            if not isinstance(result, WorkerFailure):
                return worker
            if (failures := failures + 1) == 3 or result.kind != "crash":
                raise LexmillError(f"cannot start a worker: {result.message}")


_cluster_pool = Pool()
atexit.register(_cluster_pool.close)


def solve_on_cluster(batch: Any, timeout: float | None) -> Any:
    """Solve a batch on a Dask worker, which hands it to a child process that it can afford to lose."""
    return _cluster_pool.solve(batch, timeout)


def serve() -> None:
    """Run as a worker process: answer each request on standard input, and exit when that closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if sys.platform == "linux":  # Linux then kills this worker with its parent, even if it hangs in a kernel
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    responses = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    logging.disable()
    gc.set_threshold(200_000, 50, 50)  # a batch makes many tuples, and no cycles
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    from lexmill.batch.solve import solve_batch

    def send(message: _Response | SetupStep | None) -> None:
        pickle.dump(message, responses)
        responses.flush()

    cache.step_listeners.append(send)
    threading.Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()
    while True:
        request = requests.get()
        result: object
        try:
            result = request and (request() if callable(request) else solve_batch(request))
        except OutOfReachError as error:
            result = WorkerFailure("fatal", str(error))
        except OSError as error:
            result = WorkerFailure("fatal", f"{error.filename or 'writing'}: {error.strerror or error}")
        except BaseException as error:  # Polars panics are not Exceptions
            traceback.print_exc()  # seen only with LEXMILL_TRACEBACK
            result = WorkerFailure(
                "fault", f"a fault in lexmill ({type(error).__name__}: {str(error)[:200]})"
            )
        send(_Response(result, cache.damage_found.is_set()))


def _listen(pipe: IO[bytes], requests: "queue.SimpleQueue[Any]") -> None:
    """Queue the requests from the parent. When the pipe closes, exit at once, even within a batch."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(1)


def _describe_exit(status: int) -> str:
    return signal.strsignal(-status) or f"signal {-status}" if status < 0 else f"exit code {status}"

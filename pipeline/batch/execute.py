"""Running batches on local workers or on Dask, and narrowing a failure down to the file that causes it."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.batch.receipts import Batch, Receipt, Task
from pipeline.batch.workers import Failure, Pool, solve_on_cluster
from pipeline.errors import LexmillError

_PARTS = 16  # a batch that failed is tried again in so many parts
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60


class Executor(NamedTuple):
    submit: Callable[[Batch], "Future[Any]"]
    workers: int
    check: Callable[[], None] = lambda: None  # raises if the work can no longer finish


class Casualty(NamedTuple):
    """A task that fails even on its own."""

    task: Task
    failure: Failure


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_executor(pool: Pool, workers: int, timeout: float) -> Iterator[Executor]:
    with ThreadPoolExecutor(workers) as threads:
        try:
            yield Executor(lambda batch: threads.submit(pool.solve, batch, timeout), workers)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


def connect(address: str) -> Any:
    """A Dask client."""
    try:
        from distributed import Client
    except ImportError:
        raise LexmillError("--scheduler needs Dask: install lexmill with its extra, [cluster]") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexmillError(f"cannot reach a Dask scheduler at {address}: {error}") from None


@contextmanager
def cluster_executor(address: str, timeout: float) -> Iterator[Executor]:
    client = connect(address)

    def check() -> None:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except (OSError, RuntimeError, AttributeError):
            raise LexmillError(f"the Dask scheduler at {address} is gone, or has no workers") from None

    with client:
        check()
        tasks = client.get_executor(pure=False)
        yield Executor(
            lambda batch: tasks.submit(solve_on_cluster, batch, timeout),
            sum(client.nthreads().values()),
            check,
        )


def execute(
    batches: Iterator[list[Task]], executor: Executor, folder: Path
) -> Iterator[tuple[list[Task], Receipt | Casualty]]:
    """Each batch with its receipt, as it finishes."""
    retries: deque[list[Task]] = deque()
    running: dict[Future[Any], list[Task]] = {}
    crashed_once: set[tuple[str, object]] = set()
    while True:
        while len(running) < 2 * executor.workers and (
            tasks := retries.popleft() if retries else next(batches, None)
        ):
            running[executor.submit(Batch(tasks, folder))] = tasks
        if not running:
            return
        finished, _ = wait(running, timeout=_CONNECT_SECONDS, return_when=FIRST_COMPLETED)
        if not finished:
            executor.check()
        for future in finished:
            tasks, answer = running.pop(future), _answer(future)
            identity = (tasks[0].source, tasks[0].piece)
            if isinstance(answer, Receipt):
                yield tasks, answer
            elif len(tasks) > 1:
                size = -(-len(tasks) // _PARTS)
                retries.extend(tasks[start : start + size] for start in range(0, len(tasks), size))
            elif answer.kind == "crash" and identity not in crashed_once:  # it may have been bad luck
                crashed_once.add(identity)
                retries.append(tasks)
            else:
                yield tasks, Casualty(tasks[0], answer)


def _answer(future: "Future[Any]") -> Receipt | Failure:
    try:
        answer: Receipt | Failure = future.result()
    except LexmillError:
        raise
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask has already tried it on other workers
            return Failure("crash", "its Dask worker died")
        raise LexmillError(f"a batch could not be run ({type(error).__name__}: {error})") from None
    if isinstance(answer, Failure) and answer.kind == "fatal":
        raise LexmillError(answer.message)
    return answer

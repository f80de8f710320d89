"""Run batches on local workers or on Dask, and narrow a failure down to the task that causes it."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexmill.batch.cluster import cluster_at
from lexmill.batch.workers import Pool, WorkerFailure, solve_on_cluster
from lexmill.support.errors import LexmillError

_RETRY_PARTS = 16  # a batch that failed is tried again in so many parts
_CHECK_SECONDS = 2

T = TypeVar("T")


class BatchRunner(NamedTuple):
    submit: Callable[[Any], "Future[Any]"]  # hands a request to a worker, here or on Dask
    workers: int
    check: Callable[[], None] = lambda: None  # raises if the work can no longer finish


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_runner(pool: Pool, workers: int, timeout: float | None) -> Iterator[BatchRunner]:
    with ThreadPoolExecutor(workers) as threads:
        try:
            yield BatchRunner(lambda batch: threads.submit(pool.solve, batch, timeout), workers)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


@contextmanager
def cluster_runner(address: str, shared: list[str | Path], timeout: float | None) -> Iterator[BatchRunner]:
    with cluster_at(address, shared) as cluster:
        submit = partial(cluster.submit, solve_on_cluster, timeout=timeout)
        yield BatchRunner(submit, cluster.threads(), cluster.check_alive)


def execute(
    batches: Iterator[list[T]],
    runner: BatchRunner,
    make_request: Callable[[list[T]], object],
    ahead: int = 2,
    is_late: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[list[T], Any]]:
    """Run the batches, and yield each with its result as it finishes.

    A batch that fails is tried again in parts, so a WorkerFailure is only yielded for a single task. Each
    worker is given up to `ahead` batches at once. When `is_late` says so, those still running are given up.
    """
    retries: deque[tuple[list[T], bool]] = deque()  # each with whether it has crashed alone before
    fresh = ((batch, False) for batch in batches)
    running: dict[Future[Any], tuple[list[T], bool]] = {}
    while True:
        while len(running) < ahead * runner.workers and (
            attempt := retries.popleft() if retries else next(fresh, None)
        ):
            running[runner.submit(make_request(attempt[0]))] = attempt
        if not running or is_late():
            return
        finished, _ = wait(running, timeout=_CHECK_SECONDS, return_when=FIRST_COMPLETED)
        if not finished:
            runner.check()
        for future in finished:
            (tasks, has_crashed), result = running.pop(future), result_of(future)
            if isinstance(result, WorkerFailure) and len(tasks) > 1:
                size = -(-len(tasks) // _RETRY_PARTS)
                retries.extend((tasks[start : start + size], False) for start in range(0, len(tasks), size))
            elif isinstance(result, WorkerFailure) and result.kind == "crash" and not has_crashed:
                retries.append((tasks, True))  # one crash may be bad luck
            else:
                yield tasks, result


def result_of(future: "Future[Any]") -> Any:
    """Return a worker's result or WorkerFailure. Raise if the failure is the fault of none of the files."""
    try:
        result = future.result()
    except LexmillError:
        raise
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask has already tried it on other workers
            return WorkerFailure("crash", "its Dask worker died")
        raise LexmillError(f"a batch could not be run ({type(error).__name__}: {error})") from None
    if isinstance(result, WorkerFailure) and result.kind == "fatal":
        raise LexmillError(result.message)
    return result

"""Running batches on local workers or on Dask, and narrowing a failure down to its cause."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexmill.batch.cluster import cluster_at
from lexmill.batch.tasks import Task
from lexmill.batch.workers import Failure, Pool, solve_on_cluster
from lexmill.support.errors import LexmillError

_PARTS = 16  # a batch that failed is tried again in so many parts
_CHECK_SECONDS = 2

Part = TypeVar("Part")


class Executor(NamedTuple):
    submit: Callable[[Any], "Future[Any]"]
    workers: int
    check: Callable[[], None] = lambda: None  # raises if the work can no longer finish


class FailedTask(NamedTuple):
    """A task that fails even on its own."""

    task: Task
    failure: Failure


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_executor(pool: Pool, workers: int, timeout: float | None) -> Iterator[Executor]:
    with ThreadPoolExecutor(workers) as threads:
        try:
            yield Executor(lambda batch: threads.submit(pool.solve, batch, timeout), workers)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


@contextmanager
def cluster_executor(address: str, shared: list[str | Path], timeout: float | None) -> Iterator[Executor]:
    with cluster_at(address, shared) as cluster:
        yield Executor(
            lambda batch: cluster.submit(solve_on_cluster, batch, timeout),
            cluster.threads(),
            cluster.check_alive,
        )


def execute(
    batches: Iterator[list[Part]],
    executor: Executor,
    work: Callable[[list[Part]], object],
    ahead: int = 2,
    is_late: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[list[Part], Any]]:
    """Each batch with its answer, as it finishes. A Failure is the answer only of a part on its own.

    `work` makes a worker's request of a batch, and each worker has so many `ahead`. Once it `is_late`,
    what is still running is given up.
    """
    retries: deque[tuple[list[Part], bool]] = deque()  # and whether it has crashed alone before
    fresh = ((batch, False) for batch in batches)
    running: dict[Future[Any], tuple[list[Part], bool]] = {}
    while True:
        while len(running) < ahead * executor.workers and (
            attempt := retries.popleft() if retries else next(fresh, None)
        ):
            running[executor.submit(work(attempt[0]))] = attempt
        if not running or is_late():
            return
        finished, _ = wait(running, timeout=_CHECK_SECONDS, return_when=FIRST_COMPLETED)
        if not finished:
            executor.check()
        for future in finished:
            (parts, has_crashed), answer = running.pop(future), answer_of(future)
            if isinstance(answer, Failure) and len(parts) > 1:
                size = -(-len(parts) // _PARTS)
                retries.extend((parts[start : start + size], False) for start in range(0, len(parts), size))
            elif isinstance(answer, Failure) and answer.kind == "crash" and not has_crashed:  # bad luck?
                retries.append((parts, True))
            else:
                yield parts, answer


def answer_of(future: "Future[Any]") -> Any:
    try:
        answer = future.result()
    except LexmillError:
        raise
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask has already tried it on other workers
            return Failure("crash", "its Dask worker died")
        raise LexmillError(f"a batch could not be run ({type(error).__name__}: {error})") from None
    if isinstance(answer, Failure) and answer.kind == "fatal":
        raise LexmillError(answer.message)
    return answer

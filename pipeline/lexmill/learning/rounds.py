"""Sharing games out: in rounds of a fixed size, so that no result depends on who played them."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from lexmill.batch.cluster import cluster_at
from lexmill.batch.execute import core_count

ROUND = 1000  # games

Progress = Callable[[int, int], None]
"""Is told the games played, and how many there will be."""


def rounds_of(games: range) -> list[range]:
    return [games[first : first + ROUND] for first in range(0, len(games), ROUND)]


@contextmanager
def players(workers: int | None, scheduler: str | None) -> Iterator[Executor]:
    """Threads will do here, since kernels run without Python's lock."""
    if scheduler:
        with cluster_at(scheduler, []) as cluster:
            yield cluster
        return
    threads = ThreadPoolExecutor(workers or core_count())
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)

"""Sharing games out: in rounds of a fixed size, so that no result depends on who played them."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from lexmill.batch.cluster import cluster_at
from lexmill.batch.execute import core_count

GAMES_PER_ROUND = 1000

Progress = Callable[[int, int], None]  # is told the games played, and how many there will be


def split_into_rounds(games: range) -> list[range]:
    """Split games into rounds of a fixed size, so that no result depends on the number of workers."""
    return [games[first : first + GAMES_PER_ROUND] for first in range(0, len(games), GAMES_PER_ROUND)]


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

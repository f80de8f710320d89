"""Progress on stderr: a bar on a terminal, and now and then a plain line in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lexmill.cli.console import tell

_LOG_EVERY_SECONDS = 15


@contextmanager
def progress_display(doing: str = "Solving", unit: str = "bytes") -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield _log_lines(doing, unit)
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task = bar.add_task(doing)

    def update(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start() if done < total else bar.stop()  # a later stage has a bar of its own

    try:
        yield update
    finally:
        bar.stop()


def _log_lines(doing: str, unit: str) -> Callable[[int, int], None]:
    last: float | None = None

    def update(done: int, total: int) -> None:
        nonlocal last
        if last is None or time.monotonic() - last > _LOG_EVERY_SECONDS:
            last = time.monotonic()
            size = f"{total / 1e6:,.1f} MB" if unit == "bytes" and total >= 100_000 else f"{total:,} {unit}"
            tell(f"{doing} {size}: {min(100, 100 * done // max(total, 1))}%")

    return update

"""A run's row in `runs`, filled in as it goes."""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from lexmill import __version__
from lexmill.batch.ledger import Ledger
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.runs import mend_runs, next_run_number, record_run
from lexmill.store.snapshots import Snapshot
from lexmill.support.text import storable
from lexmill.tables.core import FILES

Figures = dict[str, Any]


@contextmanager
def logged(out: Path, inputs: Path) -> Iterator[Figures]:
    """The row is written first as `interrupted`, so that even a killed run leaves one."""
    mend_runs(out)
    figures: Figures = {
        "run": next_run_number(out),
        "started": datetime.now(UTC),
        "outcome": "interrupted",
        "inputs": storable(str(inputs.resolve())),
        "lexmill_version": __version__,
        "format_version": FORMAT_VERSION,
        "python_version": platform.python_version(),
        "polars_version": pl.__version__,
    }
    record_run(out, figures)
    try:
        with timed(figures, "seconds"):
            yield figures
    except Exception as error:
        with suppress(OSError):
            record_run(out, figures | {"outcome": "failed", "error": storable(str(error))})
        raise
    except KeyboardInterrupt:
        with suppress(OSError):
            record_run(out, figures)  # it may have published
        raise
    record_run(out, figures)


@contextmanager
def timed(figures: Figures, column: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    finally:
        figures[column] = figures.get(column, 0) + time.perf_counter() - start


def file_counts(ledger: Ledger, snapshot: Snapshot) -> Figures:
    """The statuses are the snapshot's, since linking can change them."""
    statuses = {"warnings": "warning", "rejected": "rejected", "skipped": "skipped"}
    sums = {column: (pl.col("status") == status).sum() for column, status in statuses.items()}
    counts = snapshot.scan(FILES).select(**sums).collect().row(0, named=True)
    changes = {"added": ledger.added, "changed": ledger.changed, "removed": ledger.removed}
    return {"files": ledger.files.height, **counts, **changes}

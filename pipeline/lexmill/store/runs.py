"""The log of runs, kept apart from the snapshots. Nothing could rebuild it, so there is a spare copy."""

import logging
import platform
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from lexmill import __version__
from lexmill.store import names
from lexmill.store.lock import output_lock
from lexmill.store.migrations import FORMAT_VERSION
from lexmill.store.publish import set_aside, stray_files
from lexmill.store.segments import POLARS_ERRORS, parquet_bytes
from lexmill.store.snapshots import newest_snapshot
from lexmill.support.addresses import address_of, with_addresses
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError
from lexmill.support.text import storable
from lexmill.tables.core import RUNS

RunRecord = dict[str, Any]
"""A run's row of the table `runs`, which is filled in as the run goes."""

_FILE = "runs.parquet"

log = logging.getLogger(__name__)


def read_runs(out: Path) -> pl.DataFrame:
    """Read the log of runs, oldest first, from its spare copy if need be."""
    copies = (_read(out / folder / _FILE) for folder in (names.RUNS, names.WORK))
    return next((rows for rows in copies if rows is not None), RUNS.no_rows)


def last_inputs(out: Path) -> str | None:
    """Return the path or the address of the inputs of the last run that got as far as its tables."""
    inputs = read_runs(out).drop_nulls("files")["inputs"]
    return inputs[-1] if len(inputs) else None


def record_run(out: Path, run: Mapping[str, object]) -> None:
    """Add a run's row, or replace the one written when it started."""
    others = read_runs(out).filter(pl.col("run") != run["run"])
    rows = pl.concat([others, pl.DataFrame([run], schema=RUNS.schema)], how="diagonal_relaxed")
    data = parquet_bytes(rows, RUNS.parquet_metadata)
    (out / names.RUNS).mkdir(exist_ok=True)
    for folder in (names.RUNS, names.WORK):
        # Staged outside the table's folder, where a reader's pattern cannot match it.
        write_whole(out / folder / _FILE, data, staging=out / names.WORK)


@contextmanager
def recording_run(out: Path, inputs: Path | None, record: RunRecord) -> Iterator[RunRecord]:
    """Start a run's record. It is logged at once as `interrupted`, in case of a kill, and at the end."""
    _repair_log(out)
    record |= {
        "run": int(read_runs(out)["run"].to_numpy().max(initial=0)) + 1,
        "started": datetime.now(UTC),
        "outcome": "interrupted",
        "inputs": inputs and storable(address_of(inputs) or str(inputs.resolve())),
        "lexmill_version": __version__,
        "format_version": FORMAT_VERSION,
        "python_version": platform.python_version(),
        "polars_version": pl.__version__,
    }
    record_run(out, record)
    try:
        with timed(record, "seconds"):
            yield record
    except Exception as error:
        record |= {"outcome": "failed", "error": storable(with_addresses(str(error)))}
        with suppress(OSError):
            record_run(out, record)
        raise
    except KeyboardInterrupt:
        with suppress(OSError):
            record_run(out, record)  # it may have published
        raise
    record_run(out, record)


def record_refusal(out: Path, error: LexmillError, record: RunRecord) -> None:
    """Log a run that could not start, if `out` is an output folder of this format that is not in use."""
    with suppress(LexmillError, OSError):
        if (snapshot := newest_snapshot(out)) and snapshot.manifest.format == FORMAT_VERSION:
            with output_lock(out), recording_run(out, None, record):
                record["snapshot"] = snapshot.name
                raise error  # so that it is logged as any failure is


@contextmanager
def timed(record: RunRecord, column: str) -> Iterator[None]:
    """Add the seconds that the block takes to a column of the run's record."""
    start = time.perf_counter()
    try:
        yield
    finally:
        record[column] = record.get(column, 0) + time.perf_counter() - start


def _repair_log(out: Path) -> None:
    """Set aside a damaged log, and stray files beside it. The next write restores the log from the spare."""
    path = out / names.RUNS / _FILE
    set_aside(out, stray_files(path.parent, [_FILE]), "it would be read as part of the log of runs")
    if _read(path) is None:
        set_aside(out, filter(Path.exists, [path]), "it is damaged")
        if read_runs(out).height:
            log.warning("restoring the log of runs from its spare copy")


def _read(path: Path) -> pl.DataFrame | None:
    """Read one copy of the log, or return None if it is missing or damaged."""
    try:
        rows = pl.read_parquet(path.read_bytes()) if path.is_file() else pl.DataFrame()
        is_log = rows.schema.get("run") == RUNS.schema["run"]
        return pl.concat([RUNS.no_rows, rows], how="diagonal_relaxed") if is_log else None
    except POLARS_ERRORS:
        return None

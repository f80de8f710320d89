"""The log of runs, kept apart from the snapshots. Nothing could rebuild it, so there is a spare copy."""

import logging
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from lexmill.store import names
from lexmill.store.frames import POLARS_ERRORS, parquet_bytes
from lexmill.store.set_aside import set_aside, strays
from lexmill.support.disk import write_whole
from lexmill.tables.core import RUNS

_FILE = "runs.parquet"

log = logging.getLogger(__name__)


def read_runs(out: Path) -> pl.DataFrame:
    """Oldest first."""
    copies = (_read(out / folder / _FILE) for folder in (names.RUNS, names.WORK))
    return next((rows for rows in copies if rows is not None), RUNS.schema.to_frame())


def mend_runs(out: Path) -> None:
    """Before a run writes its row."""
    path = out / names.RUNS / _FILE
    set_aside(out, strays(path.parent, [_FILE]), "it would be read as part of the log of runs")
    if _read(path) is None:
        set_aside(out, filter(Path.exists, [path]), "it is damaged")
        if read_runs(out).height:
            log.warning("restoring the log of runs from its spare copy")


def next_run_number(out: Path) -> int:
    return int(read_runs(out)["run"].to_numpy().max(initial=0)) + 1


def record_run(out: Path, run: Mapping[str, object]) -> None:
    """Add a run's row, or replace the one written when it started."""
    others = read_runs(out).filter(pl.col("run") != run["run"])
    data = parquet_bytes(
        pl.concat([others, pl.DataFrame([run], schema=RUNS.schema)], how="diagonal_relaxed"),
        RUNS.parquet_metadata,
    )
    (out / names.RUNS).mkdir(exist_ok=True)
    for folder in (names.RUNS, names.WORK):
        # Staged outside the table's folder, where a reader's pattern cannot match it.
        write_whole(out / folder / _FILE, data, staging=out / names.WORK)


def _read(path: Path) -> pl.DataFrame | None:
    """None if it is missing or damaged."""
    try:
        rows = pl.read_parquet(path.read_bytes()) if path.is_file() else pl.DataFrame()
        is_log = rows.schema.get("run") == RUNS.schema["run"]
        return pl.concat([RUNS.schema.to_frame(), rows], how="diagonal_relaxed") if is_log else None
    except POLARS_ERRORS:
        return None

"""The log of runs, kept apart from the snapshots."""

import io
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from pipeline.disk import write_whole
from pipeline.store import names
from pipeline.store.schemas import RUNS


def read_runs(out: Path) -> pl.DataFrame:
    """Oldest first. A log that is missing or damaged is an empty one."""
    try:
        return pl.concat([RUNS.to_frame(), pl.read_parquet(_path(out).read_bytes())], how="diagonal_relaxed")
    except (FileNotFoundError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return RUNS.to_frame()


def next_run_number(out: Path) -> int:
    return int(read_runs(out)["run"].to_numpy().max(initial=0)) + 1


def record_run(out: Path, run: Mapping[str, object]) -> None:
    """Add a run's row, or replace the one written when it started."""
    others = read_runs(out).filter(pl.col("run") != run["run"])
    buffer = io.BytesIO()
    pl.concat([others, pl.DataFrame([run], schema=RUNS)], how="diagonal_relaxed").write_parquet(buffer)
    _path(out).parent.mkdir(exist_ok=True)
    # Staged outside the table's folder, where a reader's pattern cannot match it.
    write_whole(_path(out), buffer.getvalue(), staging=out / names.WORK)


def _path(out: Path) -> Path:
    return out / names.RUNS / "runs.parquet"

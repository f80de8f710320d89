"""The columns of `files` that say what may be published when. With them, a report needs no settings."""

import polars as pl
from polars import col

from lexmill.settings.publication import Schedule, is_scheduled, schedule_of
from lexmill.settings.scopes import Scopes
from lexmill.store.schemas import FOLDER, TABLES


def with_schedules(files: pl.DataFrame, scopes: Scopes) -> pl.DataFrame:
    """Settings are asked once for each folder, unless some of them single out a file."""
    by_file = any(scope.entry is not None and is_scheduled(scope) for scope in scopes.all)
    by_file |= any(not path.endswith("/") for path in scopes.faults)
    samples = files.select("source", sample=col("source") if by_file else FOLDER + "/")
    schema = {name: TABLES["files"][name] for name in Schedule._fields}
    asked = samples.select("sample").unique()
    schedules = pl.DataFrame([schedule_of(each, scopes) for each in asked["sample"]], schema, orient="row")
    return samples.join(asked.hstack(schedules), "sample")

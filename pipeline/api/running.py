"""The work on a whole archive: the nightly run, its report alone, and settings for the next run."""

from pathlib import Path
from typing import Any

from pipeline.api.opening import File
from pipeline.api.results import Results
from pipeline.batch import nightly
from pipeline.disk import local_path
from pipeline.leaderboards.selection import check_filters
from pipeline.settings.folders import open_folders
from pipeline.sources.last_inputs import top_settings
from pipeline.store.lock import holding
from pipeline.store.snapshots import open_snapshot
from pipeline.store.sql import naming_damage
from pipeline.suggest.joins import find_joins
from pipeline.suggest.proposal import as_settings
from pipeline.suggest.seats import read_pairings


def run(
    inputs: File | None = None,
    out: File | None = None,
    *,
    job: File | None = None,
    full: bool = False,
    accept_loss: bool = False,
    **settings: Any,
) -> Results:
    """Solve a folder into tables, and write the report. `settings` are keys of the job file."""
    folders = open_folders(Path(job) if job else None, {"inputs": inputs, "out": out, **settings})
    nightly.run(nightly.Request(folders, full, accept_loss)).check(folders.job)
    return Results(folders.job.out)


def report(out: File | None = None, *, job: File | None = None, **options: Any) -> Path:
    """Write the report from the tables, and return its front page. `options` are keys of `[report]`."""
    from pipeline.site.swap import write_report  # Jinja and the pages are only needed here

    chosen = open_folders(Path(job) if job else None, {"out": out, "report": options}).job
    open_snapshot(chosen.out)  # before the lock, which would make a mistyped folder
    with holding(chosen.out), naming_damage(snapshot := open_snapshot(chosen.out)):
        check_filters(snapshot, chosen.report)
        return write_report(chosen.out, snapshot, chosen.report)


def suggest(out: File = "outputs") -> str:
    """Return the archive's top `lexmill.toml`, with aliases added for the names that are one player's."""
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        return as_settings(find_joins(read_pairings(snapshot)), top_settings(snapshot))

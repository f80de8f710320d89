"""The work on a whole archive: the nightly run, its report alone, and settings for the next run."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexmill.api.inputs import File, one_or_several
from lexmill.api.results import Results
from lexmill.batch import nightly
from lexmill.leaderboards.selection import check_filters
from lexmill.metadata.suggest.aliases_file import settings_with_aliases
from lexmill.metadata.suggest.joins import find_joins
from lexmill.metadata.suggest.seats import read_pairings
from lexmill.settings.folders import open_folders
from lexmill.sources.last_inputs import top_settings
from lexmill.store.lock import holding
from lexmill.store.snapshots import open_snapshot
from lexmill.store.sql import naming_damage
from lexmill.support.disk import local_path
from lexmill.support.errors import InputError, LexmillError

if TYPE_CHECKING:
    from lexmill.site.sites import Written


def run(
    inputs: File | None = None,
    out: File | None = None,
    *,
    job: File | None = None,
    full: bool = False,
    accept_loss: bool = False,
    today: date | str | None = None,
    regenerate: File | Iterable[File] = (),
    **settings: Any,
) -> Results:
    """Solve a folder into tables, and write the report. `settings` are keys of the job file."""
    folders = open_folders(Path(job) if job else None, {"inputs": inputs, "out": out, **settings})
    paths = tuple(map(str, one_or_several(regenerate)))
    nightly.run(nightly.Request(folders, full, accept_loss, today=_day(today), regenerate=paths)).check(
        folders.job
    )
    return Results(folders.job.out)


def report(
    out: File | None = None, *, job: File | None = None, today: date | str | None = None, **options: Any
) -> Path:
    """Write both sites, and return the public front page. `options` are keys of `[report]`."""
    return write_both_sites(out, job, _day(today), options).public


def write_both_sites(
    out: File | None, job: File | None, day: date | None, options: dict[str, Any]
) -> "Written":
    from lexmill.site.sites import write_sites  # Jinja and the pages are only needed here

    chosen = open_folders(Path(job) if job else None, {"out": out, "report": options}).job
    open_snapshot(chosen.out)  # before the lock, which would make a mistyped folder
    with holding(chosen.out), naming_damage(snapshot := open_snapshot(chosen.out)):
        check_filters(snapshot, chosen.report)
        written = write_sites(chosen.out, snapshot, chosen.report, day, chosen.timezone)
    if written.refusal:
        raise LexmillError(written.refusal)
    return written


def suggest(out: File = "outputs") -> str:
    """Return the archive's top `lexmill.toml`, with aliases added for the names that are one player's."""
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        return settings_with_aliases(find_joins(read_pairings(snapshot)), top_settings(snapshot))


def _day(written: date | str | None) -> date | None:
    try:
        return date.fromisoformat(str(written)[:10]) if written else None
    except ValueError:
        raise InputError(None, "settings", "'today': expected a date such as 2026-03-31") from None

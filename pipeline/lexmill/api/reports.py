"""What is made from a finished archive: its sites, and settings for the next run."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexmill.api.inputs import File
from lexmill.api.running import day_of
from lexmill.kinds.registry import SECTIONS, TABLES
from lexmill.leaderboards.selection import check_filters
from lexmill.metadata.suggest.aliases_file import settings_with_aliases
from lexmill.metadata.suggest.joins import find_joins
from lexmill.metadata.suggest.seats import read_pairings
from lexmill.settings.tree import open_settings
from lexmill.sources.last_inputs import top_settings
from lexmill.store.publish import output_lock
from lexmill.store.snapshots import naming_damage, open_snapshot
from lexmill.support.disk import local_path
from lexmill.support.errors import LexmillError

if TYPE_CHECKING:
    from lexmill.site.sites import WrittenSites


def report(
    out: File | None = None, *, job: File | None = None, today: date | str | None = None, **options: Any
) -> Path:
    """Write both sites, and return the public front page. `options` are keys of `[report]`."""
    return write_both_sites(out, job, day_of(today), options).public


def write_both_sites(
    out: File | None, job: File | None, day: date | None, options: dict[str, Any]
) -> "WrittenSites":
    from lexmill.site.sites import write_sites  # Jinja and the pages are only needed here

    chosen = open_settings(SECTIONS, Path(job) if job else None, {"out": out, "report": options}).job
    open_snapshot(chosen.out)  # before the lock, which would make a mistyped folder
    with output_lock(chosen.out), naming_damage(snapshot := open_snapshot(chosen.out)):
        check_filters(snapshot, chosen.report, TABLES)
        written = write_sites(chosen.out, snapshot, chosen.report, day, chosen.timezone)
    if written.refusal:
        raise LexmillError(written.refusal)
    return written


def suggest(out: File = "outputs") -> str:
    """Return the archive's top `lexmill.toml`, with aliases added for the names that are one player's."""
    with naming_damage(snapshot := open_snapshot(local_path(out))):
        return settings_with_aliases(find_joins(read_pairings(snapshot)), top_settings(snapshot))

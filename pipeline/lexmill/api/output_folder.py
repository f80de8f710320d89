"""Make an output folder from Python, write its report again, or get settings for its next run.

This module is quick to import, so that a worker can start before the rest is loaded.
"""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lexmill
from lexmill.api.inputs import File, as_list
from lexmill.batch import workers
from lexmill.settings.files import Job
from lexmill.settings.tree import open_settings
from lexmill.store.names import CURRENT
from lexmill.support.addresses import address_of, path_for
from lexmill.support.errors import InputError, LexmillError
from lexmill.support.validation import TextFile, parse_toml

if TYPE_CHECKING:
    from lexmill.batch.nightly import Outcome
    from lexmill.site.sites import WrittenSites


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
) -> "lexmill.Results":
    """Solve a folder into tables, and write the report. `settings` are keys of the job file."""
    paths = tuple(map(str, as_list(regenerate)))
    given = {"inputs": inputs, "out": out, **settings}
    day = _parse_day(today)
    outcome = run_job(job, given, {}, full=full, accept_loss=accept_loss, today=day, regenerate=paths)
    outcome.check()
    return lexmill.Results(outcome.job.out)


def run_job(job: File | None, given: dict[str, Any], forced: dict[str, Any], **asked: Any) -> "Outcome":
    """Do the work of both `lexmill.run` and `lexmill run`.

    `given` has keys of the job file, which outrank it. `forced` has the word list, rules and leaves that
    outrank folder settings too, and `asked` has fields of the run's RunOptions.
    """
    with closing(workers.Pool()) as pool:
        is_first = not os.path.exists(f"{given.get('out') or Job().out}/{CURRENT}")
        if not job and not given.get("scheduler") and (is_first or asked.get("full")):
            with suppress(OSError):  # the run tries again, and then says why it cannot
                pool.start_one()  # there is sure to be work, so it starts while this process imports the rest

        from lexmill.batch import nightly
        from lexmill.batch.options import RunOptions
        from lexmill.kinds.registry import SECTIONS

        try:
            tree = open_settings(SECTIONS, Path(job) if job else None, given, **forced)
        except LexmillError as error:
            _log_refusal(job, given.get("out"), error, asked.get("record", {}))
            raise
        return nightly.run(RunOptions(tree, pool=pool, **asked))


def _log_refusal(job: File | None, out: File | None, error: LexmillError, record: dict[str, Any]) -> None:
    """Log a run whose settings are wrong, so that `status --check` sees it, if they still name its folder."""
    from lexmill.buckets.files import fetched
    from lexmill.buckets.output.folders import for_writing
    from lexmill.store.runs import record_refusal

    with suppress(LexmillError):
        if not out and job and (written := str(parse_toml(TextFile(fetched(job)).text).get("out", ""))):
            out = address_of(written) or path_for(job).parent / os.path.expanduser(written)
        with for_writing(folder := path_for(out or Job().out, "writing")):
            record_refusal(folder, error, record)


def report(
    out: File | None = None, *, job: File | None = None, today: date | str | None = None, **options: Any
) -> Path:
    """Write both sites, and return the public front page. `options` are keys of `[report]`."""
    return write_both_sites(out, job, _parse_day(today), options).public


def write_both_sites(
    out: File | None, job: File | None, day: date | None, options: dict[str, Any]
) -> "WrittenSites":
    """Do the work of both `lexmill.report` and `lexmill report`, under the output folder's lock."""
    from lexmill.buckets.output.folders import for_writing
    from lexmill.kinds.registry import SECTIONS, TABLES
    from lexmill.leaderboards.selection import check_filters
    from lexmill.site.sites import write_sites
    from lexmill.store.lock import output_lock
    from lexmill.store.snapshots import naming_damage, open_snapshot

    chosen = open_settings(SECTIONS, Path(job) if job else None, {"out": out, "report": options}).job
    with for_writing(chosen.out) as uploads:
        open_snapshot(chosen.out)  # before the lock, which would make a mistyped folder
        with output_lock(chosen.out), naming_damage(snapshot := open_snapshot(chosen.out)):
            check_filters(snapshot, chosen.report, TABLES)
            written = write_sites(chosen.out, snapshot, chosen.report, day, chosen.timezone)
            uploads.push(*written.folders)
    if written.refusal:
        raise LexmillError(written.refusal)
    return written


def suggest(out: File = "outputs") -> str:
    """Return the archive's top `lexmill.toml`, with aliases added for the names that are one player's."""
    from lexmill.buckets.output.folders import for_reading
    from lexmill.metadata.suggest.aliases_file import settings_with_aliases
    from lexmill.metadata.suggest.joins import find_joins
    from lexmill.metadata.suggest.seats import read_pairings
    from lexmill.sources.last_inputs import top_settings
    from lexmill.store.snapshots import naming_damage, open_snapshot

    with naming_damage(snapshot := open_snapshot(for_reading(out))):
        return settings_with_aliases(find_joins(read_pairings(snapshot)), top_settings(snapshot))


def _parse_day(written: date | str | None) -> date | None:
    try:
        return date.fromisoformat(str(written)[:10]) if written else None
    except ValueError:
        raise InputError(None, "settings", "'today': expected a date such as 2026-03-31") from None

"""The nightly run. This module is quick to import, so that a worker can start before the rest is loaded."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexmill.api.inputs import File, one_or_several
from lexmill.batch import workers
from lexmill.settings.files import Job
from lexmill.settings.tree import open_settings
from lexmill.store.names import CURRENT
from lexmill.support.errors import InputError

if TYPE_CHECKING:
    from lexmill.api.results import Results
    from lexmill.batch.nightly import Outcome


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
) -> "Results":
    """Solve a folder into tables, and write the report. `settings` are keys of the job file."""
    paths = tuple(map(str, one_or_several(regenerate)))
    given = {"inputs": inputs, "out": out, **settings}
    outcome = run_job(
        job, given, {}, full=full, accept_loss=accept_loss, today=day_of(today), regenerate=paths
    )
    outcome.check()

    from lexmill.api.results import Results

    return Results(outcome.job.out)


def run_job(job: File | None, given: dict[str, Any], flags: dict[str, Any], **asked: Any) -> "Outcome":
    """Do the work of both `lexmill.run` and `lexmill run`.

    `given` has keys of the job file, which outrank it. `flags` are the word list, rules and leaves that
    outrank folder settings too, and `asked` has fields of the run's RunOptions.
    """
    with closing(workers.Pool()) as pool:
        is_first = not os.path.exists(f"{given.get('out') or Job().out}/{CURRENT}")
        if not job and not given.get("scheduler") and (is_first or asked.get("full")):
            with suppress(OSError):  # the run tries again, and then says why it cannot
                pool.start_one()  # there is sure to be work, so it starts while this process imports the rest

        from lexmill.batch import nightly
        from lexmill.kinds.registry import SECTIONS

        tree = open_settings(SECTIONS, Path(job) if job else None, given, **flags)
        return nightly.run(nightly.RunOptions(tree, pool=pool, **asked))


def day_of(written: date | str | None) -> date | None:
    try:
        return date.fromisoformat(str(written)[:10]) if written else None
    except ValueError:
        raise InputError(None, "settings", "'today': expected a date such as 2026-03-31") from None

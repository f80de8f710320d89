"""`lexmill run`."""

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lexmill.cli.console import tell
from lexmill.cli.flags import (
    Leaves,
    RankBy,
    RulesName,
    Scheduler,
    Today,
    Top,
    Wordlist,
    WordlistFormat,
    Workers,
    minutes_of,
    option,
)

if TYPE_CHECKING:
    from lexmill.settings.folders import Folders


def run(
    inputs: Annotated[
        Path | None, typer.Argument(metavar="[INPUTS]", help="The input folder. Default: inputs.")
    ] = None,
    out: Annotated[Path | None, option("DIR", "The output folder. Default: outputs.")] = None,
    job: Annotated[Path | None, option("FILE", "A job file. Flags outrank it.")] = None,
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    leaves: Leaves = None,
    top: Top = None,
    rank: RankBy = None,
    review: Annotated[
        Any,
        option("off|all|MINUTES", "Review turns and positions afterwards. Default: off.", parser=minutes_of),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    timeout: Annotated[
        float | None, option("SECONDS", "For one batch of files. Default: 300.", min=0.001, max=1e6)
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning"] | None, typer.Option(help="Exit 1 if any file has a problem that bad.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="The same as --fail-on error.")] = False,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write the tables only.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Solve every file again.")] = False,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Publish even if most results would be lost.")
    ] = False,
    today: Today = None,
    regenerate: Annotated[
        list[str] | None, option("PATH", "Make the frozen puzzles at this path anew. May be repeated.")
    ] = None,
) -> None:
    """Solve a folder into tables, and write the report."""
    from lexmill.batch.workers import Pool
    from lexmill.settings.folders import open_folders
    from lexmill.store.names import CURRENT

    given: dict[str, Any] = {"inputs": inputs, "out": out, "top": top, "rank": rank, "strict": strict or None}
    given |= {"workers": workers, "scheduler": scheduler, "timeout": timeout, "review": review}
    given |= {"write_report": False if no_report else None, "fail_on": fail_on}
    folders = open_folders(job, given, wordlist, wordlist_format, rules, leaves)
    with closing(Pool()) as pool:
        if not folders.job.scheduler and (full or not (folders.job.out / CURRENT).exists()):
            with suppress(OSError):  # the run tries again, and then says why it cannot
                pool.start_one()  # there is sure to be work, so it starts while this process imports the rest
        _run(
            folders,
            full=full,
            accept_loss=accept_loss,
            pool=pool,
            today=today,
            regenerate=tuple(regenerate or ()),
        )


def _run(folders: "Folders", **asked: Any) -> None:
    from lexmill.batch import nightly
    from lexmill.cli.progress import progress_display
    from lexmill.cli.summary import show_summary

    try:
        with progress_display() as solving, progress_display("Reviewing", "turns") as reviewing:
            outcome = nightly.run(
                nightly.Request(folders, progress=solving, review_progress=reviewing, **asked)
            )
    except KeyboardInterrupt:
        tell("Interrupted. Nothing is lost: the next run goes on from here.")
        raise
    show_summary(outcome, folders.job)
    outcome.check(folders.job)

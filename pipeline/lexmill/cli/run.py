"""`lexmill run`."""

from pathlib import Path
from typing import Annotated, Any, Literal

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
from lexmill.cli.progress import progress_display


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
    from lexmill.api.running import run_job

    given: dict[str, Any] = {"inputs": inputs, "out": out, "top": top, "rank": rank, "strict": strict or None}
    given |= {"workers": workers, "scheduler": scheduler, "timeout": timeout, "review": review}
    given |= {"write_report": False if no_report else None, "fail_on": fail_on}
    flags = {"wordlist": wordlist, "wordlist_format": wordlist_format, "rules": rules, "leaves": leaves}
    asked = {"full": full, "accept_loss": accept_loss, "today": today, "regenerate": tuple(regenerate or ())}
    try:
        with progress_display() as solving, progress_display("Reviewing", "turns") as reviewing:
            outcome = run_job(job, given, flags, progress=solving, review_progress=reviewing, **asked)
    except KeyboardInterrupt:
        tell("Interrupted. Nothing is lost: the next run goes on from here.")
        raise

    from lexmill.cli.summary import show_summary

    show_summary(outcome)
    outcome.check()

"""`lexmill run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline.cli import flags
from pipeline.cli.console import tell
from pipeline.errors import LexmillError, counted


def run(
    context: typer.Context,
    inputs: Annotated[
        Path | None, typer.Argument(metavar="[INPUTS]", help="The input folder. Default: inputs.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The output folder. Default: outputs.")
    ] = None,
    job: Annotated[Path | None, typer.Option(metavar="FILE", help="A job file. Flags outrank it.")] = None,
    wordlist: flags.Wordlist = None,
    wordlist_format: flags.WordlistFormat = "auto",
    rules: flags.RulesName = None,
    top: flags.Top = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Default: one for every core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Solve on this Dask cluster.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.001, max=1e6, help="For one batch of files. Default: 300."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a file, or a line of one, is rejected.")
    ] = False,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write the tables only.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Solve every file again.")] = False,
    accept_loss: Annotated[
        bool, typer.Option("--accept-loss", help="Publish even if the inputs are gone, or most of them.")
    ] = False,
) -> None:
    """Solve a folder into tables, and write the report."""
    from pipeline.batch import nightly as batch
    from pipeline.batch.workers import Pool
    from pipeline.cli.progress import progress_display
    from pipeline.cli.summary import show_summary
    from pipeline.settings.folders import open_folders

    given: dict[str, Any] = {
        "inputs": inputs,
        "out": out,
        "workers": workers,
        "scheduler": scheduler,
        "timeout": timeout,
    }
    given |= {"top": top if top in (None, "all") else int(top or 1), "strict": strict or None}
    given |= {"write_report": False if no_report else None}
    folders = open_folders(job, given, wordlist, wordlist_format, rules)
    pool = context.obj or Pool()  # `launch` gives one whose first worker has already started
    try:
        with progress_display() as progress:
            outcome = batch.run(batch.Request(folders, full, accept_loss, progress, pool))
    except KeyboardInterrupt:
        tell("Interrupted. Nothing is lost: the next run goes on from here.")
        raise
    show_summary(outcome, folders.job)
    if error := outcome.figures.get("error"):
        raise LexmillError(error)
    if folders.job.strict and (faulty := outcome.files_with_errors()):
        raise LexmillError(
            f"--strict: {counted(faulty, 'file was', 'files were')} rejected, in whole or in part"
        )

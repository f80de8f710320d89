"""Refusing a run that looks like an accident, before it can cost any results."""

from pathlib import Path

import polars as pl

from pipeline.batch.ledger import held_over
from pipeline.errors import LexmillError
from pipeline.sources.inventory import Inventory
from pipeline.sources.verdicts import SETTINGS
from pipeline.store.snapshots import newest_snapshot

SIZEABLE = 20  # files
_ADVICE = "The published results are kept. If this is intended, run with --accept-loss."


def check_folders(inputs: Path, out: Path, accept_loss: bool) -> None:
    if inputs.resolve() == out.resolve():
        raise LexmillError(f"{out} cannot be both the input and the output folder")
    if not inputs.exists() and not accept_loss and not newest_snapshot(out):
        raise LexmillError(
            f"the input folder {inputs} does not exist. To publish empty tables, run with --accept-loss."
        )


def check_losses(inputs: Path, inventory: Inventory, published: pl.DataFrame) -> None:
    """A disk that failed to mount looks just like a folder that was emptied. Moving files loses none."""
    judged = [
        verdict
        for verdict in inventory.verdicts.values()
        if (verdict.status != "skipped" or verdict.problems) and verdict.kind != SETTINGS
    ]
    if inventory.files.is_empty() and not judged:
        state = "holds no input files" if inputs.exists() else "does not exist"
        advice = _ADVICE if published.height else "To publish empty tables, run with --accept-loss."
        raise LexmillError(f"the input folder {inputs} {state}. {advice}")
    before = published["needs"].count()
    now = inventory.files.height + held_over(published, inventory.verdicts).height
    if before >= SIZEABLE and now < before / 2:
        raise LexmillError(f"{inputs} had {before:,} files and now has {now:,}. {_ADVICE}")

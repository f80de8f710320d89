"""What a run is asked to do, which each of its steps is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from lexmill.batch.workers import Pool
from lexmill.buckets.output.folders import Uploads
from lexmill.settings.tree import SettingsTree
from lexmill.store.names import WORK
from lexmill.store.runs import RunRecord

Progress = Callable[[int, int], None]
"""A callback that is given the amount of work done so far, and the total."""


@dataclass(frozen=True)
class RunOptions:
    tree: SettingsTree
    full: bool = False
    accept_loss: bool = False
    uploads: Uploads = field(default_factory=Uploads)  # `run` sets it
    progress: Progress = lambda done, total: None  # in bytes
    pool: Pool = field(default_factory=Pool)
    review_progress: Progress = lambda done, total: None  # in turns
    review_pool: Pool = field(default_factory=Pool)
    today: date | None = None  # the day that the sites are written for
    regenerate: tuple[str, ...] = ()  # paths of generated puzzles that are to be made anew
    record: RunRecord = field(default_factory=dict)  # the run fills it in, also if it fails

    @property
    def work(self) -> Path:
        return self.tree.job.out.absolute() / WORK

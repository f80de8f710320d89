"""Reviews that fit no game tonight. They take hours to make, so they wait in case their games come back.

`OUT/kept/reviews` has a folder for each night that set some aside, named for its day. The folder holds
segments of the review tables.
"""

import logging
import shutil
from datetime import date, timedelta
from pathlib import Path

from lexmill.store.migrations import scan_segments
from lexmill.store.names import KEPT, WORK
from lexmill.store.segments import SEGMENT_NAMES, Segment
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import link_or_copy, rename, sync_folder, temporary_name
from lexmill.support.errors import counted
from lexmill.support.hashes import short_hash
from lexmill.tables.reviews import REVIEW_TABLES, REVIEWED

DAYS = 90
KEPT_REVIEWS = Path(KEPT, "reviews")
_NIGHT_NAMES = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].*"

log = logging.getLogger(__name__)


class KeptReviews:
    def __init__(self, out: Path) -> None:
        self.out, self._folder = out, out / KEPT_REVIEWS

    def nights(self) -> list[list[Segment]]:
        """Return the sound segments of each night, the newest night first."""
        return [_segments(folder) for folder in self._folders()]

    def add(self, segments: list[Segment]) -> None:
        """Set segments aside in a new folder for tonight, and warn of it."""
        if not segments:
            return
        today, names = date.today(), sorted(segment.path.name for segment in segments)
        staged, folder = temporary_name(self.out / WORK), self._folder / f"{today}.{short_hash(names)}"
        for segment in segments:
            (staged / segment.table.name).mkdir(parents=True, exist_ok=True)
            link_or_copy(segment.path, staged / segment.table.name / segment.path.name)
        for table in staged.iterdir():
            sync_folder(table)
        self._folder.mkdir(parents=True, exist_ok=True)
        if not folder.exists():
            rename(staged, folder)
        for path in list(
            staged.glob("*/*")
        ):  # they were set aside earlier today, but perhaps uploaded in part
            (folder / path.parent.name).mkdir(exist_ok=True)
            rename(path, folder / path.relative_to(staged))
        sync_folder(self._folder)
        log.warning(
            "set aside the reviews of %s, which went missing, changed, or had another word list, rules or "
            "leaves tonight. They come back at no cost if that is undone by %s.",
            counted_items(len(review_keys(segments))),
            today + timedelta(DAYS),
        )

    def waiting(self, snapshot: Snapshot) -> int:
        """Count the reviews that are set aside, and have not come back."""
        return len(review_keys(*self.nights()) - review_keys(snapshot.segments([REVIEWED])))

    def drop_expired(self, snapshot: Snapshot) -> None:
        """Delete the nights that are too old, and warn of the reviews that are lost with them."""
        oldest = str(date.today() - timedelta(DAYS))
        if not (expired := [folder for folder in self._folders() if folder.name < oldest]):
            return
        before = self.waiting(snapshot)
        for folder in expired:
            shutil.rmtree(folder)
        if dropped := before - self.waiting(snapshot):
            log.warning("dropped the reviews of %s, last seen over %d days ago", counted_items(dropped), DAYS)

    def _folders(self) -> list[Path]:
        return sorted(self._folder.glob(_NIGHT_NAMES), reverse=True)


def _segments(folder: Path) -> list[Segment]:
    """Return a night's undamaged segments. Their row counts are not on record, and must only not be 0."""
    found = ((table, path) for table in REVIEW_TABLES for path in (folder / table.name).glob(SEGMENT_NAMES))
    segments = (Segment(table, path, 1) for table, path in found)
    return sorted(filter(Segment.is_whole, segments), key=lambda segment: segment.path)


def review_keys(*nights: list[Segment]) -> set[str]:
    segments = [segment for night in nights for segment in night]
    return set(scan_segments(segments, REVIEWED).select("review_key").collect().to_series())


def counted_items(count: int) -> str:
    return counted(count, "game or position", "games and positions")

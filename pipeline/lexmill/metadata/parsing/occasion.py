"""A game's occasion, and guessing it from the path."""

import functools
import re
from typing import NamedTuple

from lexmill.metadata.parsing.clues import Clues, file_clues, folder_clues, title_clues
from lexmill.metadata.parsing.dates import UNKNOWN, When
from lexmill.support.text import ARCHIVE_ENDING, plain_name

VERSION = 1  # raise it when the same path or title would give another occasion, here or in `placing`

ARCHIVE = re.compile(r"(\.tar)?" + ARCHIVE_ENDING, re.I)
LONE_FILE = re.compile(r"(?<!\.tar)\.(gz|bz2|xz)$", re.I)  # compressed, and so a folder in `source`
_LONGEST_TITLE = 500


class Occasion(NamedTuple):
    """As far as one witness knows it: the settings, the path or the log."""

    when: When = UNKNOWN
    round: int | None = None
    stage: str | None = None
    event: str | None = None

    def filled(self, other: "Occasion") -> "Occasion":
        """With what a less trusted witness adds."""
        number = other.round if self.round is None else self.round
        return Occasion(
            self.when.refined(other.when), number, self.stage or other.stage, self.event or other.event
        )


NOTHING_KNOWN = Occasion()


class Venue(NamedTuple):
    """What a folder is: an event, or a part of one."""

    occasion: Occasion = NOTHING_KNOWN
    path: str = ""  # of the event's own folder, as plain names
    name: str = ""  # of the event
    is_named: bool = False  # by more than a date


@functools.lru_cache(maxsize=4096)
def venue_of(folder: str, root_name: str) -> Venue:
    """The input folder's own name counts only for the games whose event it is."""
    if not folder:
        clues = folder_clues(plain_name(root_name), None)
        return Venue(Occasion(clues.when), "", root_name, bool(clues.after and clues.when.year))
    parent, _, written = folder.rpartition("/")
    above, name = venue_of(parent, root_name), ARCHIVE.sub("", plain_name(written)).strip()
    repeats_archive = ARCHIVE.search(parent) and name == above.path.rpartition("/")[2]
    if repeats_archive or LONE_FILE.search(written):
        return above
    clues = folder_clues(name, above.occasion.when.year if parent else None)
    if above.is_named and (clues.stage or clues.round is not None):
        return above._replace(occasion=_occasion(clues).filled(above.occasion))
    above = above if parent else Venue()
    occasion = _occasion(clues._replace(stage=None)).filled(Occasion(above.occasion.when))
    is_date = not clues.after and clues.when != UNKNOWN
    label = f"{above.name} {name}" if is_date and above.is_named else name
    return Venue(occasion, f"{above.path}/{name}" if parent else name, label, not is_date)


def stem_of(source: str) -> str:
    """The file's name as it was typed, without its extensions."""
    return re.sub(r"(\.[a-z]{2,4})+$", "", plain_name(source.rpartition("/")[2]), flags=re.I)


def read_file_name(source: str, year_around: int | None) -> Clues:
    return file_clues(stem_of(source), year_around)


def guessed(venue: Venue, file: Clues) -> Occasion:
    return _occasion(file).filled(venue.occasion)


@functools.lru_cache(maxsize=4096)
def from_header(title: str | None, description: str | None, year_around: int | None) -> Occasion:
    first, second = (
        _occasion(title_clues(plain_name((text or "")[:_LONGEST_TITLE]), year_around))
        for text in (title, description)
    )
    return first.filled(second)


def _occasion(clues: Clues) -> Occasion:
    return Occasion(clues.when, clues.round, clues.stage)

"""Assign each logged game an event, stage, round and date.

The settings come first, then a date that the log records, then the path, and last the title.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from lexmill.metadata.parsing.dates import PartialDate
from lexmill.metadata.parsing.game_metadata import (
    ARCHIVE,
    LONE_FILE,
    EventFolder,
    GameMetadata,
    event_folder_of,
    parse_folder_name,
    parse_header,
)
from lexmill.settings.annotations import AnnotationTree, PathMetadata
from lexmill.support.text import folder_of, name_key, plain_name
from lexmill.tables.games import EVENT_COLUMNS, GAMES
from lexmill.tables.table import FOLDER

_GAMES_AT_A_TIME = 10_000


class _EventKey(NamedTuple):
    """What tells apart the events of one folder, when the file names give several before the round."""

    words: str
    year: int
    month: int | None


def may_move(games: pl.DataFrame, changed: pl.Series, annotations: AnnotationTree) -> pl.Series:
    """Tell which games share an event's folder with a `changed` file. No others can get another event."""
    folders, root = games.select(FOLDER).to_series(), annotations.root_name
    touched = {event_folder_of(folder_of(source), root).path for source in changed}
    near = [folder for folder in folders.unique() if event_folder_of(folder, root).path in touched]
    return folders.is_in(pl.Series(near, dtype=pl.String).implode())


def assign_events(games: pl.DataFrame, annotations: AnnotationTree) -> Iterator[pl.DataFrame]:
    """Yield the `game` and the EVENT_COLUMNS of the games, some events' folders at a time to save memory."""
    folders = games.select(FOLDER).to_series()
    homes = {each: event_folder_of(each, annotations.root_name).path for each in folders.unique()}
    facts = games.select("game", "source", "title", "description", "logged_date")
    row_homes = folders.replace_strict(homes, return_dtype=pl.String).to_frame("home").with_row_index("row")
    part = pl.int_range(pl.len()).first().over("home") // _GAMES_AT_A_TIME
    for rows in row_homes.sort("home").group_by(part).agg("row")["row"]:
        yield _events_of(facts[rows], annotations)


def _events_of(games: pl.DataFrame, annotations: AnnotationTree) -> pl.DataFrame:
    paths = {source: annotations.metadata_of(source) for source in games["source"].unique()}
    events, rows = _events_by_folder(paths.values()), []
    for source, title, description, day in games["source", "title", "description", "logged_date"].iter_rows():
        known = (path := paths[source]).stated
        if day:
            known = known.filled_from(GameMetadata(PartialDate(day.year, day.month, day.day)))
        known = known.filled_from(path.guessed)
        if title or description:
            known = known.filled_from(parse_header(title, description, known.when.year))
        when, number, stage, event = known
        event = event or folder_name(folder_of(source), annotations.root_name)
        rows.append((event, *_id_and_name(path, events), stage, number, when.year, when.month, when.date))
    return games.select("game").hstack(pl.DataFrame(rows, GAMES.schema_of(EVENT_COLUMNS), orient="row"))


@functools.lru_cache(maxsize=4096)
def folder_name(folder: str, root_name: str) -> str:
    """Return a folder's name. A lone compressed file is no folder, and takes the name of the one above."""
    above, _, name = folder.rpartition("/")
    return folder_name(above, root_name) if LONE_FILE.search(name) else ARCHIVE.sub("", name) or root_name


def _id_and_name(path: PathMetadata, events: dict[str, dict[_EventKey, str]]) -> tuple[str, str]:
    """Return the `event_id` and the `event_name` of a file's games."""
    if path.stated.event:
        return stated_event(path)
    folder, key = path.folder, _event_key(path.folder, path.file.before)
    named = events.get(folder.path, {})
    if key and len(named) > 1:
        return f"{folder.path or '.'}//{named[key]}", folder.name if folder.is_named else named[key]
    return folder.path or ".", named[key] if key and not folder.is_named else folder.name


def stated_event(path: PathMetadata) -> tuple[str, str]:
    """Return the `event_id` and the `event_name` of the event that the settings state."""
    name = plain_name(path.stated.event or "")
    needs_year = path.event_year and not re.search(r"\d{4}|'\d\d", name)
    return f"{name} {path.event_year}" if needs_year else name, name


def _events_by_folder(files: Iterable[PathMetadata]) -> dict[str, dict[_EventKey, str]]:
    """Find, for each folder, the events that its file names give, each with the name to show."""
    events: dict[str, dict[_EventKey, str]] = defaultdict(dict)
    for path in files:
        if not path.stated.event and (key := _event_key(path.folder, path.file.before)):
            name = str(key.year) if path.folder.is_named else path.file.before
            own = events[path.folder.path]
            own[key] = min(own.get(key, name), name)
    return events


def _event_key(folder: EventFolder, prefix: str) -> _EventKey | None:
    """Read an event from the start of a file's name. That needs a year, since it may be a player's name."""
    if not prefix or (folder.is_named and folder.metadata.when.year):
        return None
    parsed = parse_folder_name(prefix, None)
    if not parsed.when.year or not parsed.after:
        return None
    if folder.is_named:  # `Harbour/Harbour '18 Rd 1` and `Harbour/Harbor '19 Rd 1` differ in the year alone
        return _EventKey("", parsed.when.year, None)
    return _EventKey(name_key(parsed.after), parsed.when.year, parsed.when.month)

"""Each game's event, stage, round and date: by the settings, a recorded date, the path, then the title."""

import datetime
import functools
import re
from collections import defaultdict
from collections.abc import Iterable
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
from lexmill.settings.scopes import Scopes, Whereabouts
from lexmill.support.text import folder_of, name_key, plain_name
from lexmill.tables.games import GAMES
from lexmill.tables.table import FOLDER

OCCASION_COLUMNS = ("event", "event_id", "event_name", "stage", "round", "year", "month", "date")


class _Event(NamedTuple):
    id: str
    name: str


class _Part(NamedTuple):
    """Of a folder whose file names, before the round, name several events."""

    words: str
    year: int
    month: int | None


def may_move(games: pl.DataFrame, changed: pl.Series, scopes: Scopes) -> pl.Series:
    """Under the same settings, a file that comes, changes or goes can move only the games of its venue."""
    folders = games.select(FOLDER).to_series()
    touched = {event_folder_of(folder_of(source), scopes.root_name).path for source in changed}
    near = [
        folder for folder in folders.unique() if event_folder_of(folder, scopes.root_name).path in touched
    ]
    return folders.is_in(pl.Series(near, dtype=pl.String).implode())


def placed(games: pl.DataFrame, scopes: Scopes) -> pl.DataFrame:
    found = {source: scopes.whereabouts(source) for source in games["source"].unique()}
    parts = _parts_of_folders(found.values())
    rows = []
    for source, title, description, logged in games.select(
        "source", "title", "description", "logged_date"
    ).iter_rows():
        where = found[source]
        when, number, stage, stated = _occasion(where, title, description, logged)
        event = stated or _own_folder(folder_of(source), scopes.root_name)
        rows.append((event, *_event(where, parts), stage, number, when.year, when.month, when.date))
    schema = GAMES.schema_of(OCCASION_COLUMNS)
    return games.with_columns(pl.DataFrame(rows, schema, orient="row"))


def _occasion(
    where: Whereabouts, title: str | None, description: str | None, logged: datetime.date | None
) -> GameMetadata:
    known = (
        where.stated.filled_from(GameMetadata(PartialDate(logged.year, logged.month, logged.day)))
        if logged
        else where.stated
    )
    known = known.filled_from(where.guessed)
    return (
        known.filled_from(parse_header(title, description, known.when.year))
        if title or description
        else known
    )


@functools.lru_cache(maxsize=4096)
def _own_folder(folder: str, root_name: str) -> str:
    """Its name. A lone compressed file is no folder, so it takes the name of the one above."""
    above, _, name = folder.rpartition("/")
    return _own_folder(above, root_name) if LONE_FILE.search(name) else ARCHIVE.sub("", name) or root_name


def _event(where: Whereabouts, parts: dict[str, dict[_Part, str]]) -> _Event:
    if stated := where.stated.event:
        name = plain_name(stated)
        needs_year = where.event_year and not re.search(r"\d{4}|'\d\d", name)
        return _Event(f"{name} {where.event_year}" if needs_year else name, name)
    venue, part = where.venue, _part(where.venue, where.file.before)
    named = parts.get(venue.path, {})
    if part and len(named) > 1:
        return _Event(f"{venue.path or '.'}//{named[part]}", venue.name if venue.is_named else named[part])
    return _Event(venue.path or ".", named[part] if part and not venue.is_named else venue.name)


def _parts_of_folders(files: Iterable[Whereabouts]) -> dict[str, dict[_Part, str]]:
    """Each part with its name."""
    parts: dict[str, dict[_Part, str]] = defaultdict(dict)
    for where in files:
        if not where.stated.event and (part := _part(where.venue, where.file.before)):
            name = str(part.year) if where.venue.is_named else where.file.before
            own = parts[where.venue.path]
            own[part] = min(own.get(part, name), name)
    return parts


def _part(venue: EventFolder, prefix: str) -> _Part | None:
    """Only a prefix with a year is taken for an event's name; any other may be a player's."""
    if not prefix or (venue.is_named and venue.metadata.when.year):
        return None
    clues = parse_folder_name(prefix, None)
    if not clues.when.year or not clues.after:
        return None
    if venue.is_named:  # `Harbour/Harbour '18 Rd 1` and `Harbour/Harbor '19 Rd 1` differ in the year alone
        return _Part("", clues.when.year, None)
    return _Part(name_key(clues.after), clues.when.year, clues.when.month)

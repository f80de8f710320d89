"""Annotations are the settings that describe files, such as their event, and do not say how to solve them.

They form a tree, with a node for each settings file and each entry of its `[files]`. A node holds only what
is written there, and answers come from walking up the tree. So the cost does not grow with the number of
aliases times the number of folders.
"""

import datetime
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta

from lexmill.metadata.parsing import game_metadata
from lexmill.metadata.parsing.dates import UNKNOWN_DATE, PartialDate
from lexmill.metadata.parsing.game_metadata import (
    NO_METADATA,
    EventFolder,
    GameMetadata,
    NameMetadata,
    PathPattern,
    event_folder_of,
    parse_file_name,
)
from lexmill.support import limits
from lexmill.support.hashes import json_hash
from lexmill.support.text import folder_of, name_key, plain_name

Result = str | tuple[int, ...]
"""The winner's name or "draw"; or the final scores, by seat."""

_Scores = Annotated[
    list[Annotated[int, Meta(ge=-limits.GAME_SCORE, le=limits.GAME_SCORE)]],
    Meta(max_length=limits.GAME_PLAYERS),
]


class DateSetting:
    """The value of the setting `date`: a year, a month or a day."""

    def __init__(self, written: object) -> None:
        if isinstance(written, str) and (found := re.fullmatch(r"(\d{4})(?:-(\d\d?))?", written)):
            self.when = PartialDate(int(found[1]), int(found[2]) if found[2] else None)
        elif isinstance(written, int) and 1000 <= written <= datetime.MAXYEAR:
            self.when = PartialDate(written)
        else:
            self.when = _whole_date(written)
        if not self.when.is_possible:
            raise ValueError('expected a date as year-month-day, such as 2026-03-14, or "2026-03" or 2026')


def _whole_date(written: object) -> PartialDate:
    try:
        date = datetime.date.fromisoformat(written) if isinstance(written, str) else written
    except ValueError:
        date = None
    return PartialDate(date.year, date.month, date.day) if isinstance(date, datetime.date) else PartialDate(0)


class Annotations(msgspec.Struct, frozen=True):
    """The keys that describe a path. Only a date that selects other `[years]` has a file solved again."""

    event: str | None = None
    stage: str | None = None
    round: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    date: DateSetting | None = None
    aliases: dict[str, str | list[str]] = {}
    acknowledge: list[str] = []
    publish: bool | None = None
    opens: datetime.date | None = None
    closes: datetime.date | None = None
    points: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None


class FileAnnotations(Annotations, frozen=True):
    """The annotations of an entry of `[files]`. A file of several games has a table of results, by item."""

    result: str | _Scores | dict[str, str | _Scores] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.result, dict) and not all(map(str.isdecimal, self.result)):
            expected = 'the winner\'s name, "draw", a list of scores, or a table of those by item'
            raise ValueError(f"expected {expected}")


class Years(NamedTuple):
    """A range of years, written as a key of `[years]`."""

    first: int = datetime.MINYEAR
    last: int = datetime.MAXYEAR

    @classmethod
    def parse(cls, written: str) -> "Years":
        found = re.fullmatch(r"(\d{4})?(-|\.\.)?(\d{4})?", written.replace(" ", ""))
        if found and (found[2] or not found[3]) and (found[1] or found[3]):
            years = cls(int(found[1] or cls().first), int(found[3] or (cls().last if found[2] else found[1])))
            if years.first <= years.last:
                return years
        raise ValueError("expected a year or a range of years, such as 2012, 2007-2015, -2006 or 2016-")


@dataclass(frozen=True, eq=False)
class AnnotatedPath:
    """What one settings file, or one entry of its `[files]`, says about a path and all below it."""

    path: str  # with each name as `plain_name` gives it
    annotations: Annotations
    patterns: list[PathPattern] = field(default_factory=list)
    source: str = ""  # of the settings file; none for the job file
    text: str = ""  # of that file
    entry: str | None = None  # its key in `[files]`

    @property
    def keys(self) -> tuple[str, ...]:
        """Return the keys that lead to the table of these annotations in the settings file."""
        return () if self.entry is None else ("files", self.entry)

    def relative_path(self, path: str) -> str:
        return path[len(self.path) :].lstrip("/")

    @functools.cached_property
    def alias_pairs(self) -> list[tuple[str, str]]:
        """List each alias with its name. `alias = "Name"` and `"Name" = ["alias", ...]` both work."""
        return [
            pair
            for left, right in self.annotations.aliases.items()
            for pair in ([(left, right)] if isinstance(right, str) else [(alias, left) for alias in right])
        ]

    @functools.cached_property
    def aliases(self) -> dict[str, str]:
        """Map the `name_key` of each alias to the name that it stands for."""
        return {name_key(alias): name for alias, name in self.alias_pairs}

    @functools.cached_property
    def names(self) -> dict[str, str]:
        """Map the `name_key` of each name that an alias stands for to its spelling."""
        return {name_key(name): name for _, name in self.alias_pairs}

    @functools.cached_property
    def stated(self) -> GameMetadata:
        own = self.annotations
        return GameMetadata(own.date.when if own.date else UNKNOWN_DATE, own.round, own.stage, own.event)

    @functools.cached_property
    def results(self) -> tuple[tuple[int, Result], ...]:
        """Return the results of games that an entry of `[files]` states, each with its item."""
        result = self.annotations.result if isinstance(self.annotations, FileAnnotations) else None
        by_item = result if isinstance(result, dict) else {} if result is None else {"0": result}
        return tuple((int(n), each if isinstance(each, str) else tuple(each)) for n, each in by_item.items())


Chain = tuple[AnnotatedPath, ...]
"""The nodes that hold at a path, the nearest first."""


class PathMetadata(NamedTuple):
    """What the settings state, and the path suggests, about the event, round and date of a file's games."""

    stated: GameMetadata
    guessed: GameMetadata
    folder: EventFolder
    file: NameMetadata
    event_year: int | None  # it tells apart stated events that have the same name


class AnnotationTree:
    """The annotations of all settings files of a run, and the faults that keep some paths private."""

    def __init__(
        self, root_name: str, timezone: ZoneInfo | None = None, queries: tuple[object, ...] = ()
    ) -> None:
        self.root_name = root_name
        self.queries = queries  # the report's own, whose errors are rows of `problems`
        self.timezone = timezone  # of `opens` and `closes`; None is the machine's
        self.nodes: list[AnnotatedPath] = []
        # What cannot be trusted tonight, by the file or the folder (with a slash) that it withholds.
        self.faults: dict[str, str] = {}
        self._at: dict[str, Chain] = {}
        self._chains: dict[str, Chain] = {}

    def add(self, node: AnnotatedPath) -> None:
        """Add a node, which outranks the earlier ones of the same path."""
        self.nodes.append(node)
        self._at[node.path] = (node, *self._at.get(node.path, ()))
        self._chains.clear()

    def chain(self, source: str) -> Chain:
        """Return the nodes that hold for a source, the nearest first."""
        above = self._chain_of_folder(folder_of(source))
        own = self._at.get(plain_name(source)) if source else None
        return own + above if own else above

    def alias_chain(self, source: str) -> Chain:
        return tuple(node for node in self.chain(source) if node.annotations.aliases)

    def setting(self, source: str, key: str) -> Any:
        """Return the value that the nearest node gives to a key of `Annotations`, or None if none does."""
        values = (getattr(node.annotations, key) for node in self.chain(source))
        return next((value for value in values if value is not None), None)

    def fault_above(self, source: str) -> str | None:
        """Return the nearest settings file, folder or archive whose fault withholds a source."""
        path = plain_name(source)
        fault = self.faults.get(path)
        while self.faults and path and not fault:
            fault = self.faults.get(f"{(path := folder_of(path))}/")
        return fault

    def digest(self) -> str:
        """Hash all that linking depends on."""
        nodes = [(node.path, node.source, node.entry, node.annotations, node.patterns) for node in self.nodes]
        texts = {node.source: node.text for node in self.nodes}  # problems name their lines
        about = {"version": game_metadata.VERSION, "root": self.root_name, "timezone": str(self.timezone)}
        about |= {"queries": json_hash(self.queries)} if self.queries else {}
        return json_hash({**about, "scopes": nodes, "texts": texts, "faults": self.faults}, _as_written)

    def metadata_of(self, source: str) -> PathMetadata:
        """Read the event, round and date of a file's games from its annotations and from its path."""
        stated, event_year = NO_METADATA, None
        for node in self.chain(source):
            for own in _stated_metadata(node, source):
                if stated.event is None and own.event:
                    event_year = self._event_year(node, own)
                # The nearest date holds alone: that of a folder further up may be another day's.
                own = own._replace(when=UNKNOWN_DATE) if stated.when.year else own
                stated = stated.filled_from(own)
        folder = event_folder_of(folder_of(source), self.root_name)
        file = parse_file_name(source, stated.when.year or folder.metadata.when.year)
        return PathMetadata(stated, file.metadata.filled_from(folder.metadata), folder, file, event_year)

    def _event_year(self, node: AnnotatedPath, own: GameMetadata) -> int | None:
        """Find the year of an event that a node states: in its date, a date above it, or the folder name."""
        dates = (each.stated.when.year for each in self._chain_of_folder(node.path))
        guess = event_folder_of(node.path, self.root_name).metadata.when.year
        return own.when.year or next(filter(None, dates), guess)

    def _chain_of_folder(self, folder: str) -> Chain:
        if folder not in self._chains:
            above = self._chain_of_folder(folder_of(folder)) if folder else ()
            self._chains[folder] = self._at.get(plain_name(folder), ()) + above
        return self._chains[folder]


def _as_written(setting: Any) -> object:
    return setting.when if isinstance(setting, DateSetting) else setting.written


def _stated_metadata(node: AnnotatedPath, source: str) -> Iterator[GameMetadata]:
    """Yield what a node's keys state about a file, and then what its first matching pattern reads."""
    if node.stated != NO_METADATA:
        yield node.stated
    for pattern in node.patterns:
        if own := pattern.read(node.relative_path(plain_name(source))):
            yield own
            return


def follow_aliases(chain: Chain, name: str) -> tuple[str, list[str]]:
    """Follow aliases of aliases to one name, even round a ring. Return it, and the keys passed on the way."""
    names = [name]
    while True:
        key = name_key(names[-1])
        found = next((node.aliases[key] for node in chain if key in node.aliases), None)
        if found is None or found in names:
            final = names[-1] if found is None else min(names[names.index(found) :])
            return final, list(map(name_key, names))
        names.append(found)

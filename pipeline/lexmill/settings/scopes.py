"""The settings as a tree. A *scope* is what a settings file, or an entry of its `[files]`, says of a path.

A scope holds only its own words, and answers come from walking up the tree. So the cost does not grow with
the number of aliases times the number of folders.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from lexmill.metadata.parsing import game_metadata
from lexmill.metadata.parsing.dates import UNKNOWN_DATE
from lexmill.metadata.parsing.game_metadata import (
    NO_METADATA,
    EventFolder,
    GameMetadata,
    NameMetadata,
    PathPattern,
    event_folder_of,
    parse_file_name,
)
from lexmill.settings.annotations import Annotations, DateSetting
from lexmill.support.hashes import json_hash
from lexmill.support.text import folder_of, name_key, plain_name


@dataclass(frozen=True, eq=False)
class Scope:
    path: str  # as plain names
    annotations: Annotations
    patterns: list[PathPattern] = field(default_factory=list)
    source: str = ""  # of the settings file; none for the job file
    text: str = ""  # of that file
    entry: str | None = None  # its key in `[files]`

    @property
    def keys(self) -> tuple[str, ...]:
        """Those of its table in the settings file."""
        return () if self.entry is None else ("files", self.entry)

    def below(self, path: str) -> str:
        return path[len(self.path) :].lstrip("/")

    @functools.cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Alias and name. `alias = "Name"` and `"Name" = ["alias", ...]` both work."""
        return [
            pair
            for left, right in self.annotations.aliases.items()
            for pair in ([(left, right)] if isinstance(right, str) else [(alias, left) for alias in right])
        ]

    @functools.cached_property
    def aliases(self) -> dict[str, str]:
        """From the key of each alias to the name that it stands for."""
        return {name_key(alias): name for alias, name in self.pairs}

    @functools.cached_property
    def names(self) -> dict[str, str]:
        """From the key of each name that is stood for to its spelling."""
        return {name_key(name): name for _, name in self.pairs}

    @functools.cached_property
    def stated(self) -> GameMetadata:
        annotations = self.annotations
        return GameMetadata(
            annotations.date.when if annotations.date else UNKNOWN_DATE,
            annotations.round,
            annotations.stage,
            annotations.event,
        )


Chain = tuple[Scope, ...]
"""The scopes that hold at a path, the nearest first."""


@dataclass(frozen=True)
class Whereabouts:
    """What the settings and the path say of a file's games."""

    stated: GameMetadata
    guessed: GameMetadata
    venue: EventFolder
    file: NameMetadata
    event_year: int | None  # which tells apart the stated events of one name

    @property
    def year(self) -> int | None:
        return self.stated.filled_from(self.guessed).when.year


class Scopes:
    def __init__(self, root_name: str, timezone: ZoneInfo | None = None) -> None:
        self.root_name = root_name
        self.timezone = timezone  # of `opens` and `closes`; None is the machine's
        self.all: list[Scope] = []
        # What cannot be trusted tonight, by the file or the folder (with a slash) that it withholds.
        self.faults: dict[str, str] = {}
        self._at: dict[str, Chain] = {}
        self._chains: dict[str, Chain] = {}

    def add(self, scope: Scope) -> None:
        """It outranks those of the same path that came before it."""
        self.all.append(scope)
        self._at[scope.path] = (scope, *self._at.get(scope.path, ()))
        self._chains.clear()

    def chain(self, source: str) -> Chain:
        above = self._chain_of_folder(folder_of(source))
        own = self._at.get(plain_name(source)) if source else None
        return own + above if own else above

    def with_aliases(self, source: str) -> Chain:
        return tuple(scope for scope in self.chain(source) if scope.annotations.aliases)

    def setting(self, source: str, key: str) -> Any:
        """Return the value that the nearest scope gives to a key of `Annotations`, or None if none does."""
        values = (getattr(scope.annotations, key) for scope in self.chain(source))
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
        scopes = [(each.path, each.source, each.entry, each.annotations, each.patterns) for each in self.all]
        texts = {scope.source: scope.text for scope in self.all}  # problems name their lines
        about = {"version": game_metadata.VERSION, "root": self.root_name, "timezone": str(self.timezone)}
        return json_hash({**about, "scopes": scopes, "texts": texts, "faults": self.faults}, _as_written)

    def whereabouts(self, source: str) -> Whereabouts:
        stated, event_year = NO_METADATA, None
        for scope in self.chain(source):
            for said in _sayings(scope, source):
                if stated.event is None and said.event:
                    event_year = self._event_year(scope, said)
                # The nearest date holds alone: that of a folder further up may be another day's.
                said = said._replace(when=UNKNOWN_DATE) if stated.when.year else said
                stated = stated.filled_from(said)
        venue = event_folder_of(folder_of(source), self.root_name)
        file = parse_file_name(source, stated.when.year or venue.metadata.when.year)
        return Whereabouts(stated, game_metadata.metadata_from_path(venue, file), venue, file, event_year)

    def _event_year(self, scope: Scope, said: GameMetadata) -> int | None:
        dates = (each.stated.when.year for each in self._chain_of_folder(scope.path))
        guess = event_folder_of(scope.path, self.root_name).metadata.when.year
        return said.when.year or next(filter(None, dates), guess)

    def _chain_of_folder(self, folder: str) -> Chain:
        if folder not in self._chains:
            above = self._chain_of_folder(folder_of(folder)) if folder else ()
            self._chains[folder] = self._at.get(plain_name(folder), ()) + above
        return self._chains[folder]


def _as_written(setting: Any) -> object:
    return setting.when if isinstance(setting, DateSetting) else setting.written


def _sayings(scope: Scope, source: str) -> Iterator[GameMetadata]:
    """Its keys, and then the first of its patterns that matches."""
    if scope.stated != NO_METADATA:
        yield scope.stated
    for pattern in scope.patterns:
        if said := pattern.read(scope.below(plain_name(source))):
            yield said
            return


def final_name(chain: Chain, name: str) -> tuple[str, list[str]]:
    """An alias of an alias is followed, to one name even if they go round in a ring. Also the keys passed."""
    names = [name]
    while True:
        key = name_key(names[-1])
        found = next((scope.aliases[key] for scope in chain if key in scope.aliases), None)
        if found is None or found in names:
            return names[-1] if found is None else min(names[names.index(found) :]), list(
                map(name_key, names)
            )
        names.append(found)

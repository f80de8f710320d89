"""The settings that say what is published when. A mistake in them must withhold, and never release."""

import datetime
import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexmill.settings.scopes import Scope, Scopes
from lexmill.support.errors import Problem
from lexmill.support.text import folder_of, plain_name
from lexmill.support.validation import line_of_key

JOB_FILE = "the job file"
_ALIKE = 0.6  # difflib's usual measure of a close match


class Schedule(NamedTuple):
    """What the settings say of one file, as columns of `files`."""

    publish: bool | None
    opens: datetime.date | None
    closes: datetime.date | None
    withheld_by: str | None  # the settings file, folder or archive that cannot be trusted tonight


def schedule_of(source: str, scopes: Scopes) -> Schedule:
    publish, opens, closes = (scopes.setting(source, key) for key in ("publish", "opens", "closes"))
    return Schedule(publish, opens, closes, scopes.fault_above(source))


def is_scheduled(scope: Scope) -> bool:
    return (scope.annotations.publish, scope.annotations.opens, scope.annotations.closes) != (
        None,
        None,
        None,
    )


def reversed_dates(scopes: Scopes) -> Iterator[tuple[Scope, Problem]]:
    """Find each scope that sets a date so that `closes` comes before `opens`. Either may be inherited."""
    for scope in (scope for scope in scopes.all if scope.annotations.opens or scope.annotations.closes):
        opens, closes = (scopes.setting(scope.path, key) for key in ("opens", "closes"))
        if opens and closes and closes < opens:
            key = "closes" if scope.annotations.closes else "opens"
            cause = f"'{key}': closes ({closes}) is before opens ({opens})"
            cause += (
                ""
                if scope.annotations.opens and scope.annotations.closes
                else "; each is inherited until it is set"
            )
            yield scope, Problem(line_of_key(scope.text, *scope.keys, key), "error", "settings", cause)


def withhold_misspelt(scopes: Scopes, sources: Iterable[str]) -> None:
    """An entry of `[files]` that withholds something and matches no path may be a slip of the pen.

    So the paths that are most like it are withheld, unless they have settings of their own.
    """
    entries = [scope for scope in scopes.all if scope.entry is not None and _withholds(scope)]
    if not entries:
        return
    names: dict[str, set[str]] = defaultdict(set)  # by folder
    for path in map(plain_name, sources):
        while path and (name := path.rpartition("/")[2]) not in names[folder_of(path)]:
            names[path := folder_of(path)].add(name)
    settled = {scope.path for scope in scopes.all if is_scheduled(scope)}
    for scope in entries:
        for path in _likeliest(scope.path, names) - settled:
            scopes.faults |= dict.fromkeys((path, f"{path}/"), scope.source or JOB_FILE)


def _withholds(scope: Scope) -> bool:
    return bool(scope.annotations.publish is False or scope.annotations.opens or scope.annotations.closes)


def _likeliest(written: str, names: dict[str, set[str]]) -> set[str]:
    """Follow a path name by name, taking the closest that there is where one is missing."""
    paths = {""}
    for name in written.split("/"):
        paths = {f"{path}/{each}".lstrip("/") for path in paths for each in _closest(name, names[path])}
    return paths


def _closest(name: str, names: set[str]) -> list[str]:
    if name in names:
        return [name]
    likeness = {
        each: difflib.SequenceMatcher(None, name.casefold(), each.casefold()).ratio() for each in names
    }
    best = max([_ALIKE, *likeness.values()])
    return [each for each in names if likeness[each] == best]

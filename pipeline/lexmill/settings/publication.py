"""The settings that say what is published when. A mistake in them must withhold, and never release."""

import datetime
import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexmill.settings.annotations import AnnotatedPath, AnnotationTree
from lexmill.support.errors import Problem
from lexmill.support.text import folder_of, plain_name
from lexmill.support.validation import line_of_key

JOB_FILE = "the job file"
_ALIKE = 0.6  # difflib's usual measure of a close match


class Schedule(NamedTuple):
    """What the settings say about publishing one file, as columns of `files`."""

    publish: bool | None
    opens: datetime.date | None
    closes: datetime.date | None
    withheld_by: str | None  # the settings file, folder or archive that cannot be trusted tonight


def schedule_of(source: str, annotations: AnnotationTree) -> Schedule:
    publish, opens, closes = (annotations.setting(source, key) for key in ("publish", "opens", "closes"))
    return Schedule(publish, opens, closes, annotations.fault_above(source))


def is_scheduled(node: AnnotatedPath) -> bool:
    return bool(node.annotations.publish is not None or node.annotations.opens or node.annotations.closes)


def find_reversed_dates(annotations: AnnotationTree) -> Iterator[tuple[AnnotatedPath, Problem]]:
    """Find each node that sets a date so that `closes` comes before `opens`. Either may be inherited."""
    for node in (node for node in annotations.nodes if node.annotations.opens or node.annotations.closes):
        opens, closes = (annotations.setting(node.path, key) for key in ("opens", "closes"))
        if opens and closes and closes < opens:
            key = "closes" if node.annotations.closes else "opens"
            cause = f"'{key}': closes ({closes}) is before opens ({opens})"
            if not (node.annotations.opens and node.annotations.closes):
                cause += "; each is inherited until it is set"
            yield node, Problem(line_of_key(node.text, *node.keys, key), "error", "settings", cause)


def withhold_misspelt(annotations: AnnotationTree, sources: Iterable[str]) -> None:
    """Withhold the paths that are most like an entry of `[files]` which withholds but matches no path.

    Such an entry may be a slip of the pen. A path that has a schedule of its own is left alone.
    """
    entries = [node for node in annotations.nodes if node.entry is not None and _withholds(node)]
    if not entries:
        return
    names: dict[str, set[str]] = defaultdict(set)  # by folder
    for path in map(plain_name, sources):
        while path and (name := path.rpartition("/")[2]) not in names[folder_of(path)]:
            names[path := folder_of(path)].add(name)
    scheduled = {node.path for node in annotations.nodes if is_scheduled(node)}
    for node in entries:
        for path in _closest_paths(node.path, names) - scheduled:
            annotations.faults |= dict.fromkeys((path, f"{path}/"), node.source or JOB_FILE)


def _withholds(node: AnnotatedPath) -> bool:
    return bool(node.annotations.publish is False or node.annotations.opens or node.annotations.closes)


def _closest_paths(written: str, names: dict[str, set[str]]) -> set[str]:
    """Follow a path name by name, taking the closest that there is where one is missing."""
    paths = {""}
    for name in written.split("/"):
        paths = {f"{path}/{each}".lstrip("/") for path in paths for each in _closest_names(name, names[path])}
    return paths


def _closest_names(name: str, names: set[str]) -> list[str]:
    if name in names:
        return [name]
    likeness = {
        each: difflib.SequenceMatcher(None, name.casefold(), each.casefold()).ratio() for each in names
    }
    best = max([_ALIKE, *likeness.values()])
    return [each for each in names if likeness[each] == best]

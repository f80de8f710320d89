"""From a sheet's `puzzle` to a source."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from lexmill.support.text import folder_of, plain_name, suffix_of


class PuzzlePaths:
    def __init__(self, sources: Iterable[str]) -> None:
        self._sources = set(sources)

    def source_of(self, written: str, sheet: str) -> str | None:
        """From the sheet's folder, else from the top. Case and extension may be off, if one file fits."""
        typed = written.replace("\\", "/")
        paths = [posixpath.normpath(posixpath.join(top, typed)).lstrip("/") for top in (folder_of(sheet), "")]
        for path in paths:
            if path in self._sources:
                return path
        fitting = (self._by_loose_name.get(_loosely(path), []) for path in paths)
        found = next(filter(None, fitting), [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_loose_name(self) -> dict[str, list[str]]:
        sources = defaultdict(list)
        for source in self._sources:
            name = _loosely(source)
            for spelling in {name, name.removesuffix(suffix_of(name))}:
                sources[spelling].append(source)
        return sources


def _loosely(path: str) -> str:
    return plain_name(path).casefold()

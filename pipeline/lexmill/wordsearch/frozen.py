"""A generated puzzle that people have seen. It must stay as it is, or their right answers turn wrong."""

from collections.abc import Iterable
from typing import Any

import msgspec

from lexmill.support.hashes import short_hash


class FrozenPuzzle(msgspec.Struct, frozen=True):
    """It holds rows of the tables and not a request, since a later generator may lay the words elsewhere."""

    source: str
    sha256: str  # of the request when the puzzle was frozen
    size: int
    puzzle: dict[str, Any]  # its row of `puzzles`, without the source
    words: list[dict[str, Any]]  # likewise of `puzzle_words`

    @property
    def digest(self) -> str:
        entries = (word["entry"] for word in self.words)
        return puzzle_digest(self.puzzle["grid"], self.puzzle["title"], entries)


def puzzle_digest(grid: str, title: str | None, entries: Iterable[str | None]) -> str:
    """Return a hash that is equal for puzzles with the same grid, title and words."""
    return short_hash(grid, title, sorted(set(filter(None, entries))))

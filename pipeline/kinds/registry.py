"""Every kind of input, and telling which one a file is."""

import json

from pipeline.kinds import plus, positions, puzzle_requests, puzzles, racks
from pipeline.kinds.gcg import rows as gcg
from pipeline.kinds.kind import Kind
from pipeline.text import Document

# The most distinctive first: a word search can look like almost anything.
KINDS = {
    kind.name: kind
    for kind in (
        gcg.KIND,
        positions.CGP,
        racks.KIND,
        plus.KIND,
        positions.BOARD,
        puzzle_requests.KIND,
        puzzles.KIND,
    )
}


def kind_of(document: Document) -> Kind | None:
    """By content, else by extension. None is a file that is not ours."""
    for kind in KINDS.values():
        if kind.recognises(document):
            return kind
    return (
        None if document.suffix == ".json" and _is_json(document.text) else kind_with_suffix(document.suffix)
    )


def kind_with_suffix(suffix: str) -> Kind | None:
    return next((kind for kind in KINDS.values() if suffix in kind.suffixes), None)


def splittable_kind(head: Document) -> Kind | None:
    """The same as `kind_of` if that kind is solved in pieces; it needs only the start of the file."""
    for kind in KINDS.values():
        if kind.recognises(head):
            return kind if kind.splitting else None
        if kind is racks.KIND:  # no later kind splits
            break
    by_suffix = kind_with_suffix(head.suffix)
    return by_suffix if by_suffix and by_suffix.splitting else None


def version_of(kind: str) -> object:
    """A file that is not ours may become so when any kind changes."""
    return KINDS[kind].version if kind in KINDS else [each.version for each in KINDS.values()]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True

"""Every kind of input, and telling which one a file is."""

import json

from lexmill.kinds.answers.answer_rows import SHEET
from lexmill.kinds.gcg.gcg_rows import GCG, ISC
from lexmill.kinds.gcg.reader import declared_encoding
from lexmill.kinds.kind import Kind
from lexmill.kinds.plus.plus_rows import PLUS
from lexmill.kinds.positions.position_rows import BOARD, CGP
from lexmill.kinds.racks.rack_rows import RACK
from lexmill.kinds.wordsearch.puzzle_rows import PUZZLE, REQUEST
from lexmill.settings.context import Context
from lexmill.support.text import Document, decode

# The most distinctive first: a word search can look like almost anything.
_IN_ORDER = (GCG, ISC, CGP, RACK, SHEET, PLUS, BOARD, REQUEST, PUZZLE)
KINDS = {kind.name: kind for kind in _IN_ORDER}


def document_of(name: str, data: bytes) -> Document:
    """A file of any kind, as text."""
    return Document(name, decode(data, declared_encoding(data)))


def kind_of(document: Document) -> Kind | None:
    """By content, else by extension. None is a file that is not ours."""
    for kind in KINDS.values():
        if kind.recognises(document):
            return kind
    return (
        None if document.suffix == ".json" and _is_json(document.text) else kind_with_suffix(document.suffix)
    )


def kind_by_company(context: Context) -> Kind | None:
    """Tell the kind of a file that is not recognised by itself.

    It is a grid if a list of words lies beside it, and a request if its puzzle is frozen.
    """
    return PUZZLE if context.is_paired() else REQUEST if context.frozen_unless() else None


def kind_with_suffix(suffix: str) -> Kind | None:
    return next((kind for kind in KINDS.values() if suffix in kind.suffixes), None)


def splittable_kind(head: Document) -> Kind | None:
    """The same as `kind_of` if that kind is solved in pieces; it needs only the start of the file."""
    for kind in KINDS.values():
        if kind.recognises(head):
            return kind if kind.splitting else None
        if kind is RACK:  # no later kind splits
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

"""List every kind of input, built in or from a plug-in, and what they declare. Tell a file's kind."""

import json
import re
from importlib.metadata import entry_points

from lexmill.kinds.answers.kind import SHEET
from lexmill.kinds.gcg.encoding import declared_encoding
from lexmill.kinds.gcg.kind import GCG, ISC, WOOGLES, WOOGLES_TURNS
from lexmill.kinds.kind import Kind
from lexmill.kinds.plus.kind import PLUS
from lexmill.kinds.positions.kind import BOARD, CGP
from lexmill.kinds.racks.kind import RACK
from lexmill.kinds.results.kind import RESULTS
from lexmill.kinds.wordsearch.kind import PUZZLE, REQUEST
from lexmill.kinds.wordsearch.solve import FROZEN, LIST
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS, QUERY_ONLY
from lexmill.leaderboards.leaderboard import Leaderboard
from lexmill.settings.context import Context
from lexmill.settings.files import Job
from lexmill.support.errors import LexmillError, quoted
from lexmill.support.text import WESTERN, Document, decode
from lexmill.tables.core import FILES, INDEX_TABLES, PROBLEMS, RUNS
from lexmill.tables.reviews import REVIEW_TABLES
from lexmill.tables.table import Table

ENTRY_POINTS = "lexmill.kinds"
_SUFFIX, _NAME = re.compile(r"\.[a-z0-9]+"), re.compile("(?!event_)[a-z][a-z0-9_]*")

# The most distinctive first: a word search can look like almost anything.
BUILT_IN = (GCG, ISC, WOOGLES, WOOGLES_TURNS, CGP, RACK, RESULTS, SHEET, PLUS, BOARD, REQUEST, PUZZLE)


def _load_plug_ins() -> list[Kind]:
    kinds: list[Kind] = []
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            kind = point.load()
            _check_plug_in(kind, [*BUILT_IN, *kinds])
        except Exception as error:  # it is other people's code
            cause = f"{type(error).__name__}: {error}" if type(error) is not LexmillError else error
            raise LexmillError(f"the plug-in {point.value} cannot be used: {cause}") from None
        kinds.append(kind)
    return kinds


def _check_plug_in(kind: object, others: list[Kind]) -> None:
    suffixes = kind.suffixes if isinstance(kind, Kind) else ()
    if not isinstance(kind, Kind) or not suffixes or not all(map(_SUFFIX.fullmatch, suffixes)):
        raise LexmillError('expected a Kind with suffixes in lower case, such as (".boggle",)')
    core = (FILES, PROBLEMS, RUNS, *INDEX_TABLES, *REVIEW_TABLES, *GAME_LEADERBOARDS, *QUERY_ONLY)
    taken = {*Job.__struct_fields__, "archive", "settings", "other", *(each.name for each in core)}
    taken.update(name for other in others for name in _names_of(other))
    for name in _names_of(kind):
        if name in taken or not _NAME.fullmatch(name):
            raise LexmillError(f"the name {quoted(name)} is taken, or is not a word in lower case")


def _names_of(kind: Kind) -> list[str]:
    declared: list[Table | Leaderboard] = [*kind.tables, *kind.leaderboards]
    return [kind.name, *kind.settings, *(each.name for each in declared)]


PLUG_INS = _load_plug_ins()
KINDS = {kind.name: kind for kind in (*BUILT_IN, *PLUG_INS)}

_OF_KINDS = dict.fromkeys(table for kind in KINDS.values() for table in kind.tables)
TABLES = (FILES, PROBLEMS, *_OF_KINDS, *REVIEW_TABLES)
"""The tables of a snapshot."""
LEADERBOARDS = tuple(dict.fromkeys(each for kind in KINDS.values() for each in kind.leaderboards))
"""The leaderboards that kinds declare. Those of games are in `leaderboards.catalogue`."""
SECTIONS = {name: section for kind in KINDS.values() for name, section in kind.settings.items()}
PUZZLE_TYPES = tuple(dict.fromkeys(kind.puzzle_type for kind in KINDS.values() if kind.puzzle_type))
HOOKS = tuple(kind.hooks for kind in KINDS.values())


def document_of(name: str, data: bytes, encoding: str | None = None) -> Document:
    """Decode a file of any kind as text. `encoding` is that of the settings, for what is not Unicode."""
    return Document(name, decode(data, declared_encoding(data) or encoding or WESTERN))


def kind_of(document: Document) -> Kind | None:
    """Tell a file's kind by its content, else by its extension. None is a file that is not ours."""
    for kind in _candidates(document.suffix):
        if kind.recognises(document):
            return kind
    is_other_json = document.suffix == ".json" and _is_json(document.text)
    return None if is_other_json else kind_with_suffix(document.suffix)


def kind_by_attachment(context: Context) -> Kind | None:
    """Tell the kind of a file that is not recognised by itself.

    It is a grid if a list of words lies beside it, and a request if its puzzle is frozen.
    """
    return PUZZLE if context.attachment(LIST) else REQUEST if context.attachment(FROZEN) else None


def kind_with_suffix(suffix: str) -> Kind | None:
    return next((kind for kind in KINDS.values() if suffix in kind.suffixes), None)


def splittable_kind(head: Document) -> Kind | None:
    """Tell a file's kind from its start alone, if that kind is solved in pieces."""
    candidates = _candidates(head.suffix)
    for kind in candidates[: 1 + max(number for number, each in enumerate(candidates) if each.splitting)]:
        if kind.recognises(head):
            return kind if kind.splitting else None
    by_suffix = kind_with_suffix(head.suffix)
    return by_suffix if by_suffix and by_suffix.splitting else None


def version_of(kind: str, suffix: str) -> object:
    """Return the versions that a file's rows depend on.

    A file that is not ours may become so when any kind changes, and a plug-in may claim any with its suffix.
    """
    kinds = [KINDS[kind]] if kind in KINDS else list(BUILT_IN)
    claiming = [each for each in PLUG_INS if suffix in each.suffixes]
    # An author who changes a table and forgets the version must not be left with rows of both shapes.
    columns = [str(table.schema) for each in claiming for table in each.tables]
    return {"kinds": {each.name: each.version for each in (*kinds, *claiming)}, "columns": columns}


def _candidates(suffix: str) -> list[Kind]:
    """List the kinds that a file may be, in the order to ask. A plug-in sees only files with its suffixes."""
    return [*(kind for kind in PLUG_INS if suffix in kind.suffixes), *BUILT_IN]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True

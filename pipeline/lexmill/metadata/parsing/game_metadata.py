"""Read a game's event, stage, round and date from its folders, its file name and its title."""

import functools
import re
from typing import NamedTuple

from lexmill.metadata.parsing.dates import (
    MONTHS,
    UNKNOWN_DATE,
    PartialDate,
    divide_six_digits,
    make_date,
    read_date,
    read_month,
)
from lexmill.support.errors import quoted
from lexmill.support.text import ARCHIVE_ENDING, plain_name

VERSION = 3  # raise it when the same path or title would give other metadata, here or in linking

ARCHIVE = re.compile(r"(\.tar)?" + ARCHIVE_ENDING, re.I)
# One compressed file, such as `game.gcg.gz`. It appears as a folder in the `source` of its content.
LONE_FILE = re.compile(r"(?<!\.tar)\.(gz|bz2|xz)$", re.I)
_LONGEST_TITLE = 500

# The stages of a tournament, in the order of play.
_STAGES = (
    r"prelim(?:s|inary|inaries)?|(?:group|pool)[-_ ](?:stage|[a-h])|day[-_ ]?\d",
    r"play[-_ ]?offs?|knock[-_ ]?outs?|(?:round[-_ ]of|last)[-_ ]?\d+",
    r"qfs?|quarters|quarter[-_ ]?finals?",
    r"sfs?|semis?|semi[-_ ]?finals?",
    r"(?:3rd|third)[-_ ]place",
    r"(?:grand[-_ ])?finals?|fin",
)
_STAGE = f"(?P<stage>{'|'.join(_STAGES)})"
_BEFORE, _GAP = r"(?<![^\W_])", r"[-_ .#]*+"
_NUMBER = r"(?P<round>\d{1,3})(?!\d|[-./]\d+[-./]\d)"  # not the start of a date
_SMALL_NUMBER = r"(?P<round>\d\d?)(?![^\W_]|[-./]\d+[-./]\d)"
_ROUND = re.compile(
    rf"(?:{_BEFORE}(?:round|rnd|rd|ronde|runde)|(?-i:(?<=[a-z])R))(?:ound|d)?{_GAP}{_NUMBER}", re.I
)
_LETTERED_ROUND = re.compile(rf"{_BEFORE}(?i:round) [A-Z]{{1,4}}{_NUMBER}")  # with its division: Round CSW7
_GAME = re.compile(rf"{_BEFORE}(?:game|gm){_GAP}{_SMALL_NUMBER}", re.I)
_INITIAL = re.compile(rf"{_BEFORE}[rg]{_GAP}{_SMALL_NUMBER}", re.I)
_STAGE_BEFORE = re.compile(rf"{_BEFORE}{_STAGE}{_GAP}(?:{_SMALL_NUMBER}|$)", re.I)
_FIRST_NUMBER = re.compile(rf"0*{_SMALL_NUMBER}")
_STAGE_FOLDER = re.compile(rf"{_STAGE}(?:{_GAP}\d)?", re.I)
# A game's serial number may look like a year: `2015`, `game-2015`.
_SERIAL_NUMBER = re.compile(r"^\W*\d{4}\W*$|(?:game |[^\W\d_][-_#]?)\d{4}$", re.I)
_SIDE_EVENT = re.compile(
    r"(?:(?:early|late|night)[-_ ]?(?:birds?|owls?)|(?:main|side)(?:[-_ ]?events?)?|warm[-_ ]?up|blitz|speed"
    r"|div(?:ision)?[-_ ]?[a-z\d])[-_ \d]*",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]")

_TEXT = "[^/]+?"  # what free text in a PathPattern matches
_PLACEHOLDERS = {
    "event": _TEXT,
    "stage": _TEXT,
    "round": r"\d{1,6}",
    "year": r"\d{4}|\d\d",
    "month": r"\d\d?|" + "|".join(f"{month}|{month[:3]}" for month in MONTHS),
    "day": r"\d\d?",
}
_MOST_TEXTS = 4  # in one name; each more multiplies the ways to match


class GameMetadata(NamedTuple):
    """A game's date, round, stage and event, as far as one origin (settings, path or log) gives them."""

    when: PartialDate = UNKNOWN_DATE
    round: int | None = None
    stage: str | None = None
    event: str | None = None

    def filled_from(self, other: "GameMetadata") -> "GameMetadata":
        """Fill in the fields that are unknown here from a less trusted origin."""
        number = other.round if self.round is None else self.round
        when = self.when.filled_from(other.when)
        return GameMetadata(when, number, self.stage or other.stage, self.event or other.event)


NO_METADATA = GameMetadata()


class EventFolder(NamedTuple):
    """The event that a folder's games belong to. A folder of one round or stage shares its parent's."""

    metadata: GameMetadata = NO_METADATA
    path: str = ""  # of the event's own folder, as plain names
    name: str = ""  # of the event
    is_named: bool = False  # whether the folder's name is more than a date


class NameMetadata(NamedTuple):
    """What the name of one folder or file says about a game."""

    when: PartialDate = UNKNOWN_DATE
    round: int | None = None
    stage: str | None = None
    before: str = ""  # the text before the round, which may name the event...
    after: str = ""  # ...and the text after it, which may name the opponent. A `/` stands for a date.

    @property
    def metadata(self) -> GameMetadata:
        return GameMetadata(self.when, self.round, self.stage)


@functools.lru_cache(maxsize=4096)
def event_folder_of(folder: str, root_name: str) -> EventFolder:
    """Work out a folder's event from its path. `root_name` counts only for games at the top of the inputs."""
    if not folder:
        parsed = parse_folder_name(plain_name(root_name), None)
        return EventFolder(GameMetadata(parsed.when), "", root_name, bool(parsed.after and parsed.when.year))
    parent, _, written = folder.rpartition("/")
    above, name = event_folder_of(parent, root_name), ARCHIVE.sub("", plain_name(written)).strip()
    repeats_archive = ARCHIVE.search(parent) and name == above.path.rpartition("/")[2]
    if repeats_archive or LONE_FILE.search(written):
        return above
    parsed = parse_folder_name(name, above.metadata.when.year if parent else None)
    if above.is_named and (parsed.stage or parsed.round is not None):
        return above._replace(metadata=parsed.metadata.filled_from(above.metadata))
    above = above if parent else EventFolder()
    metadata = parsed.metadata._replace(stage=None).filled_from(GameMetadata(above.metadata.when))
    is_date = not parsed.after and parsed.when != UNKNOWN_DATE
    is_part = above.is_named and (is_date or _is_side_event(name, parsed.when, above))
    label = f"{above.name} {name}" if is_part else name
    return EventFolder(metadata, f"{above.path}/{name}" if parent else name, label, not is_date)


def _is_side_event(name: str, when: PartialDate, above: EventFolder) -> bool:
    """Return whether a folder needs its parent's name. An undated parent may be a mere `tournaments`."""
    if name.casefold().split()[:1] == above.name.casefold().split()[:1]:
        return False
    return bool(_SIDE_EVENT.fullmatch(name) or (above.metadata.when.year and not when.year))


@functools.lru_cache(maxsize=4096)
def parse_folder_name(name: str, year_around: int | None) -> NameMetadata:
    """Parse a folder's name. `after` stays empty unless it says more than a date, a round or a stage."""
    if stage := _STAGE_FOLDER.fullmatch(name):
        return NameMetadata(stage=stage["stage"].lower())
    if found := _ROUND.fullmatch(name):
        return NameMetadata(round=int(found["round"]))
    when, rest = read_date(name, year_around)
    return NameMetadata(when.filled_from(read_month(rest)), after=rest if _WORD.search(rest) else "")


def file_stem(source: str) -> str:
    """Return a file's name as it was typed, without its folders and extensions."""
    return re.sub(r"(\.[a-z]{2,4})+$", "", plain_name(source.rpartition("/")[2]), flags=re.I)


def parse_file_name(source: str, year_around: int | None) -> NameMetadata:
    """Find the round, the stage and the date in a file's name, and the text on either side of the round."""
    stem = divide_six_digits(file_stem(source), year_around)
    found = _ROUND.search(stem) or _GAME.search(stem) or _INITIAL.search(stem)
    before, after = (stem[: found.start()], stem[found.end() :]) if found else (stem, "")
    staged = _STAGE_BEFORE.search(before)
    if staged and (found or staged["round"]):
        before, after = before[: staged.start()], after if found else before[staged.end() :]
        found = found or staged
    else:
        staged = None
    if not found:
        return _parse_plain_stem(stem, year_around)
    when, later = read_date(after, year_around)
    when = read_date(before, year_around)[0].filled_from(when)
    stage = staged and staged["stage"].lower()
    return NameMetadata(when, int(found["round"]), stage, before.strip("-_ ,"), later)


def _parse_plain_stem(stem: str, year_around: int | None) -> NameMetadata:
    """Parse a file's stem that has no word for "round". A number at its start is taken for the round."""
    when, rest = read_date(stem, year_around)
    if not when.month and _SERIAL_NUMBER.search(stem):
        when = UNKNOWN_DATE
    if first := _FIRST_NUMBER.match(rest):
        return NameMetadata(when, int(first["round"]), after=rest[first.end() :])
    return NameMetadata(when, after=rest)


@functools.lru_cache(maxsize=4096)
def parse_header(title: str | None, description: str | None, year_around: int | None) -> GameMetadata:
    """Find the date and the round in a log's title or, failing that, in its description."""
    return _parse_title(title or "", year_around).filled_from(_parse_title(description or "", year_around))


def _parse_title(title: str, year_around: int | None) -> GameMetadata:
    text = plain_name(title[:_LONGEST_TITLE])
    found = _ROUND.search(text) or _LETTERED_ROUND.search(text) or _GAME.search(text)
    rest = f"{text[: found.start()]}|{text[found.end() :]}" if found else text
    return GameMetadata(read_date(rest, year_around)[0], int(found["round"]) if found else None)


def stage_order(stage: str | None) -> int:
    """Return a sort key for a stage. The main rounds and unknown stages come just after the preliminaries."""
    known = (2 * order for order, form in enumerate(_STAGES) if re.fullmatch(form, stage or "", re.I))
    return next(known, 1)


class PathPattern:
    """A setting such as `{year}/{event}/Rd {round} *`, which describes how an archive is laid out.

    It matches a whole path, with or without its extension, or the folders that a path starts with.
    """

    def __init__(self, written: object) -> None:
        if not isinstance(written, str):
            raise ValueError(f"Expected `str`, got `{type(written).__name__}`")
        self.written = written
        text = plain_name(written).replace("\\", "/").strip("/").replace("{date}", "{year}-{month}-{day}")
        named = re.findall(r"\{([^{}]*)\}", text)
        for name in named:
            if name not in _PLACEHOLDERS or named.count(name) > 1:
                raise ValueError(
                    f"{quoted(written)} has {{{name}}}; expected * for any text, "
                    f"or one each of {', '.join(_PLACEHOLDERS)} and date"
                )
        if any(len(re.findall(r"\*|\{event|\{stage", name)) > _MOST_TEXTS for name in text.split("/")):
            raise ValueError(f"{quoted(written)} has more than {_MOST_TEXTS} free parts in one name")
        pieces = map(_piece_to_regex, re.split(r"(\{\w+\}|\*)", text))
        self._expression = re.compile("".join(pieces) + r"(?:\.\w+)?(?:/.*)?", re.I | re.S)

    def __repr__(self) -> str:
        return f"PathPattern({self.written!r})"

    def read(self, path: str) -> GameMetadata | None:
        """Return the metadata that the pattern's placeholders capture, or None if the path does not match."""
        found = self._expression.fullmatch(path)
        if not found:
            return None
        parts = found.groupdict()
        when = make_date(parts.get("year"), parts.get("month"), parts.get("day"))
        number = int(parts["round"]) if "round" in parts else None
        when = when if when.is_possible else UNKNOWN_DATE
        return GameMetadata(when, number, parts.get("stage"), parts.get("event"))


def _piece_to_regex(piece: str) -> str:
    if piece[1:-1] in _PLACEHOLDERS and piece[0] == "{":
        return f"(?P<{piece[1:-1]}>{_PLACEHOLDERS[piece[1:-1]]})"
    return "[^/]*?" if piece == "*" else re.escape(piece)

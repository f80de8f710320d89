"""Read a game's event, stage, round and date from its folders, its file name and its title."""

import functools
import re
from typing import NamedTuple

from lexmill.metadata.parsing.dates import MONTHS, UNKNOWN, When, read_date, read_month, when_of
from lexmill.support.errors import quoted
from lexmill.support.text import ARCHIVE_ENDING, plain_name

VERSION = 1  # raise it when the same path or title would give another occasion, here or in `placing`

ARCHIVE = re.compile(r"(\.tar)?" + ARCHIVE_ENDING, re.I)
LONE_FILE = re.compile(r"(?<!\.tar)\.(gz|bz2|xz)$", re.I)  # compressed, and so a folder in `source`
_LONGEST_TITLE = 500

# In the order of play.
_STAGES = (
    r"prelim(?:s|inary|inaries)?|(?:group|pool)[-_ ](?:stage|[a-h])|day[-_ ]?\d",
    r"play[-_ ]?offs?|knock[-_ ]?outs?|(?:round[-_ ]of|last)[-_ ]?\d+",
    r"qfs?|quarters|quarter[-_ ]?finals?",
    r"sfs?|semis?|semi[-_ ]?finals?",
    r"(?:3rd|third)[-_ ]place",
    r"(?:grand[-_ ])?finals?",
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
# Which may look like a year: `2015`, `game-2015`.
_SERIAL_NUMBER = re.compile(r"^\W*\d{4}\W*$|(?:game |[^\W\d_][-_#]?)\d{4}$", re.I)
_WORD = re.compile(r"[^\W\d_]")

_TEXT = "[^/]+?"
_PLACEHOLDERS = {
    "event": _TEXT,
    "stage": _TEXT,
    "round": r"\d{1,6}",
    "year": r"\d{4}|\d\d",
    "month": r"\d\d?|" + "|".join(f"{month}|{month[:3]}" for month in MONTHS),
    "day": r"\d\d?",
}
_MOST_TEXTS = 4  # in one name; each more multiplies the ways to match


class Occasion(NamedTuple):
    """As far as one witness knows it: the settings, the path or the log."""

    when: When = UNKNOWN
    round: int | None = None
    stage: str | None = None
    event: str | None = None

    def filled(self, other: "Occasion") -> "Occasion":
        """With what a less trusted witness adds."""
        number = other.round if self.round is None else self.round
        return Occasion(
            self.when.refined(other.when), number, self.stage or other.stage, self.event or other.event
        )


NOTHING_KNOWN = Occasion()


class Venue(NamedTuple):
    """What a folder is: an event, or a part of one."""

    occasion: Occasion = NOTHING_KNOWN
    path: str = ""  # of the event's own folder, as plain names
    name: str = ""  # of the event
    is_named: bool = False  # by more than a date


class Clues(NamedTuple):
    when: When = UNKNOWN
    round: int | None = None
    stage: str | None = None
    before: str = ""  # the text before the round, which may name the event...
    after: str = ""  # ...and the text after it, which may name the opponent. A `/` stands for a date.


@functools.lru_cache(maxsize=4096)
def venue_of(folder: str, root_name: str) -> Venue:
    """The input folder's own name counts only for the games whose event it is."""
    if not folder:
        clues = folder_clues(plain_name(root_name), None)
        return Venue(Occasion(clues.when), "", root_name, bool(clues.after and clues.when.year))
    parent, _, written = folder.rpartition("/")
    above, name = venue_of(parent, root_name), ARCHIVE.sub("", plain_name(written)).strip()
    repeats_archive = ARCHIVE.search(parent) and name == above.path.rpartition("/")[2]
    if repeats_archive or LONE_FILE.search(written):
        return above
    clues = folder_clues(name, above.occasion.when.year if parent else None)
    if above.is_named and (clues.stage or clues.round is not None):
        return above._replace(occasion=_occasion(clues).filled(above.occasion))
    above = above if parent else Venue()
    occasion = _occasion(clues._replace(stage=None)).filled(Occasion(above.occasion.when))
    is_date = not clues.after and clues.when != UNKNOWN
    label = f"{above.name} {name}" if is_date and above.is_named else name
    return Venue(occasion, f"{above.path}/{name}" if parent else name, label, not is_date)


@functools.lru_cache(maxsize=4096)
def folder_clues(name: str, year_around: int | None) -> Clues:
    """`after` is empty unless the name says more than a date, a round or a stage."""
    if stage := _STAGE_FOLDER.fullmatch(name):
        return Clues(stage=stage["stage"].lower())
    if found := _ROUND.fullmatch(name):
        return Clues(round=int(found["round"]))
    when, rest = read_date(name, year_around)
    return Clues(when.refined(read_month(rest)), after=rest if _WORD.search(rest) else "")


def stem_of(source: str) -> str:
    """The file's name as it was typed, without its extensions."""
    return re.sub(r"(\.[a-z]{2,4})+$", "", plain_name(source.rpartition("/")[2]), flags=re.I)


def read_file_name(source: str, year_around: int | None) -> Clues:
    return file_clues(stem_of(source), year_around)


def file_clues(stem: str, year_around: int | None) -> Clues:
    found = _ROUND.search(stem) or _GAME.search(stem) or _INITIAL.search(stem)
    before, after = (stem[: found.start()], stem[found.end() :]) if found else (stem, "")
    staged = _STAGE_BEFORE.search(before)
    if staged and (found or staged["round"]):
        before, after = before[: staged.start()], after if found else before[staged.end() :]
        found = found or staged
    else:
        staged = None
    if not found:
        return _without_round(stem, year_around)
    when, later = read_date(after, year_around)
    when = read_date(before, year_around)[0].refined(when)
    return Clues(when, int(found["round"]), staged and staged["stage"].lower(), before.strip("-_ ,"), later)


def _without_round(stem: str, year_around: int | None) -> Clues:
    """Without a word for it, the round is a number that comes first."""
    when, rest = read_date(stem, year_around)
    if not when.month and _SERIAL_NUMBER.search(stem):
        when = UNKNOWN
    first = _FIRST_NUMBER.match(rest)
    return Clues(when, int(first["round"]), after=rest[first.end() :]) if first else Clues(when, after=rest)


def guessed(venue: Venue, file: Clues) -> Occasion:
    return _occasion(file).filled(venue.occasion)


@functools.lru_cache(maxsize=4096)
def from_header(title: str | None, description: str | None, year_around: int | None) -> Occasion:
    first, second = (
        _occasion(title_clues(plain_name((text or "")[:_LONGEST_TITLE]), year_around))
        for text in (title, description)
    )
    return first.filled(second)


def title_clues(text: str, year_around: int | None) -> Clues:
    found = _ROUND.search(text) or _LETTERED_ROUND.search(text) or _GAME.search(text)
    rest = f"{text[: found.start()]}|{text[found.end() :]}" if found else text
    return Clues(read_date(rest, year_around)[0], int(found["round"]) if found else None)


def _occasion(clues: Clues) -> Occasion:
    return Occasion(clues.when, clues.round, clues.stage)


def stage_order(stage: str | None) -> int:
    """The main rounds, and stages of unknown name, come after the preliminaries."""
    known = (2 * order for order, form in enumerate(_STAGES) if re.fullmatch(form, stage or "", re.I))
    return next(known, 1)


class PathPattern:
    """It matches a whole path, with or without its extension, or the folders that a path starts with."""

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
        pieces = map(_expression, re.split(r"(\{\w+\}|\*)", text))
        self._expression = re.compile("".join(pieces) + r"(?:\.\w+)?(?:/.*)?", re.I | re.S)

    def __repr__(self) -> str:
        return f"PathPattern({self.written!r})"

    def read(self, path: str) -> Occasion | None:
        found = self._expression.fullmatch(path)
        if not found:
            return None
        parts = found.groupdict()
        when = when_of(parts.get("year"), parts.get("month"), parts.get("day"))
        number = int(parts["round"]) if "round" in parts else None
        return Occasion(when if when.is_possible else When(), number, parts.get("stage"), parts.get("event"))


def _expression(piece: str) -> str:
    if piece[1:-1] in _PLACEHOLDERS and piece[0] == "{":
        return f"(?P<{piece[1:-1]}>{_PLACEHOLDERS[piece[1:-1]]})"
    return "[^/]*?" if piece == "*" else re.escape(piece)

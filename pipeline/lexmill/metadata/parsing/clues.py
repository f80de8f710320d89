"""What one folder's name, one file's name or one title says."""

import functools
import re
from typing import NamedTuple

from lexmill.metadata.parsing.dates import UNKNOWN, When, read_date, read_month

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


class Clues(NamedTuple):
    when: When = UNKNOWN
    round: int | None = None
    stage: str | None = None
    before: str = ""  # the text before the round, which may name the event...
    after: str = ""  # ...and the text after it, which may name the opponent. A `/` stands for a date.


@functools.lru_cache(maxsize=4096)
def folder_clues(name: str, year_around: int | None) -> Clues:
    """`after` is empty unless the name says more than a date, a round or a stage."""
    if stage := _STAGE_FOLDER.fullmatch(name):
        return Clues(stage=stage["stage"].lower())
    if found := _ROUND.fullmatch(name):
        return Clues(round=int(found["round"]))
    when, rest = read_date(name, year_around)
    return Clues(when.refined(read_month(rest)), after=rest if _WORD.search(rest) else "")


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


def title_clues(text: str, year_around: int | None) -> Clues:
    found = _ROUND.search(text) or _LETTERED_ROUND.search(text) or _GAME.search(text)
    rest = f"{text[: found.start()]}|{text[found.end() :]}" if found else text
    return Clues(read_date(rest, year_around)[0], int(found["round"]) if found else None)


def stage_order(stage: str | None) -> int:
    """The main rounds, and stages of unknown name, come after the preliminaries."""
    known = (2 * order for order, form in enumerate(_STAGES) if re.fullmatch(form, stage or "", re.I))
    return next(known, 1)


def _without_round(stem: str, year_around: int | None) -> Clues:
    """Without a word for it, the round is a number that comes first."""
    when, rest = read_date(stem, year_around)
    if not when.month and _SERIAL_NUMBER.search(stem):
        when = UNKNOWN
    first = _FIRST_NUMBER.match(rest)
    return Clues(when, int(first["round"]), after=rest[first.end() :]) if first else Clues(when, after=rest)

"""What settings may say about the files at a path, beside how to solve them."""

import datetime
import re
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from lexmill.metadata.parsing.dates import PartialDate
from lexmill.support import limits

Result = str | tuple[int, ...]
"""The winner's name or "draw"; or the final scores, by seat."""

_Scores = Annotated[
    list[Annotated[int, Meta(ge=-limits.GAME_SCORE, le=limits.GAME_SCORE)]],
    Meta(max_length=limits.GAME_PLAYERS),
]


class DateSetting:
    """A year, a month or a day."""

    def __init__(self, written: object) -> None:
        if isinstance(written, str) and (found := re.fullmatch(r"(\d{4})(?:-(\d\d?))?", written)):
            self.when = PartialDate(int(found[1]), int(found[2]) if found[2] else None)
        elif isinstance(written, int) and 1000 <= written <= datetime.MAXYEAR:
            self.when = PartialDate(written)
        else:
            self.when = _whole_date(written)
        if not self.when.is_possible:
            raise ValueError('expected a date as year-month-day, such as 2026-03-14, or "2026-03" or 2026')


class Annotations(msgspec.Struct, frozen=True):
    """None of these has a file solved again, unless a date moves it to another era."""

    event: str | None = None
    stage: str | None = None
    round: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    date: DateSetting | None = None
    aliases: dict[str, str | list[str]] = {}
    acknowledge: list[str] = []
    publish: bool | None = None
    opens: datetime.date | None = None
    closes: datetime.date | None = None
    points: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None


class FileAnnotations(Annotations, frozen=True):
    """An entry of `[files]`. A file of several games has a table of results, by item."""

    result: str | _Scores | dict[str, str | _Scores] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.result, dict) and not all(map(str.isdecimal, self.result)):
            raise ValueError(
                'expected the winner\'s name, "draw", a list of scores, or a table of those by item'
            )

    def results(self) -> tuple[tuple[int, Result], ...]:
        by_item = self.result if isinstance(self.result, dict) else {"0": self.result}
        stated = ((item, each) for item, each in by_item.items() if each is not None)
        return tuple((int(item), each if isinstance(each, str) else tuple(each)) for item, each in stated)


class Years(NamedTuple):
    first: int = datetime.MINYEAR
    last: int = datetime.MAXYEAR

    @classmethod
    def parse(cls, written: str) -> "Years":
        found = re.fullmatch(r"(\d{4})?(-|\.\.)?(\d{4})?", written.replace(" ", ""))
        if found and (found[2] or not found[3]) and (found[1] or found[3]):
            years = cls(int(found[1] or cls().first), int(found[3] or (cls().last if found[2] else found[1])))
            if years.first <= years.last:
                return years
        raise ValueError("expected a year or a range of years, such as 2012, 2007-2015, -2006 or 2016-")


def _whole_date(written: object) -> PartialDate:
    try:
        date = datetime.date.fromisoformat(written) if isinstance(written, str) else written
    except ValueError:
        date = None
    return PartialDate(date.year, date.month, date.day) if isinstance(date, datetime.date) else PartialDate(0)

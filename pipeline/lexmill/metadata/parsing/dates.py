"""Dates as people write them into names and titles. Where two readings differ, neither is taken."""

import datetime
import re
from collections.abc import Iterable
from typing import NamedTuple

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_FIRST_YEAR = 1970  # a year of two digits is in the century from here

_START, _END = r"(?<![\d'])", r"(?!\d)"
_FULL_YEAR = r"(?:19[7-9]\d|20[0-6]\d)"
_FULL_MONTH = "|".join(MONTHS)
_PARTS = {
    "YEAR": rf"(?P<year>(?<!\d){_FULL_YEAR}|'\d\d){_END}",
    "YY": rf"{_START}(?P<year>\d\d){_END}",
    "MONTH": rf"(?<![a-z])(?P<month>{_FULL_MONTH}|sept|{'|'.join(month[:3] for month in MONTHS)})(?![a-z])",
    "DAY": rf"{_START}(?<!\d-)(?P<day>\d\d?)(?:st|nd|rd|th)?{_END}(?!-\d\d?[ ,])",  # not one of "14-16"
    "MM": rf"{_START}(?P<month>\d\d?){_END}",
    "DD": rf"{_START}(?P<day>\d\d?){_END}",
    " ": r"[-_ .,:/]*+",
    "-": r"(?P<mark>[-_./ ])",
    "=": r"(?P=mark)",
}


def _forms(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], form), re.I) for form in forms]


_WHOLE = [
    *_forms("YEAR-MM=DD", "DD-MM=YEAR", "MM-DD=YEAR", "MONTH DAY YEAR", "DAY MONTH YEAR", "YEAR MONTH DAY"),
    re.compile(rf"{_START}(?P<year>{_FULL_YEAR})(?P<month>\d\d)(?P<day>\d\d){_END}"),
]
_SEASON = re.compile(rf"{_START}(?P<first>{_FULL_YEAR})[-/_](?P<second>(?:19|20)?\d\d){_END}")
_MONTH_OF_YEAR = [*_forms("MONTH YEAR"), re.compile(rf"{_START}(?P<year>{_FULL_YEAR})-(?P<month>\d\d){_END}")]
_NAMED_WITH_SHORT_YEAR = _forms("MONTH DAY YY", "DAY MONTH YY")  # the likelier first
_NUMBERS_WITH_SHORT_YEAR = _forms("DD-MM=YY", "MM-DD=YY", "YY-MM=DD")
_THREE_PAIRS = re.compile(rf"{_START}\d\d([-_./])\d\d\1\d\d{_END}")
_DAY_OF_MONTH = _forms("MONTH DAY", r"DAY MONTH(?![\W_]*[^\W\d_])")  # but not "12 Jan Bot"
_MONTH_ALONE = re.compile(rf"(?<![a-z])(?P<month>{_FULL_MONTH})(?![a-z])", re.I)
# Every date has both. Most names lack one, and are spared the forms above.
_ANY_YEAR = rf"(?<!\d){_FULL_YEAR}(?:\d{{4}})?{_END}|'\d\d|{_THREE_PAIRS.pattern}"
_YEAR_OR_MONTH = re.compile(f"{_ANY_YEAR}|{_PARTS['MONTH']}", re.I)
_TWO_PARTS = re.compile(r"\d\d|\d\D+\d|[a-z]{3}\W*\d|\d\W*[a-z]{3}", re.I)
# Not that of a lexicon, or a division's rating.
_YEAR_ALONE = re.compile(r"(?<!csw)(?<!nwl)(?<!twl)(?<!\bu)(?<!under )" + _PARTS["YEAR"] + "(?![a-z])", re.I)


class When(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None

    @property
    def date(self) -> datetime.date | None:
        try:
            return (
                datetime.date(self.year, self.month, self.day)
                if self.year and self.month and self.day
                else None
            )
        except ValueError:
            return None

    @property
    def is_possible(self) -> bool:
        return 0 not in self and When(self.year or 2000, self.month or 1, self.day or 1).date is not None

    def refined(self, other: "When") -> "When":
        """With what `other` adds, unless they disagree."""
        if self == UNKNOWN or other == UNKNOWN:
            return other if self == UNKNOWN else self
        if any(own and given and own != given for own, given in zip(self, other, strict=True)):
            return self
        return When(self.year or other.year, self.month or other.month, self.day or other.day)


UNKNOWN = When()


def when_of(year: str | None, month: str | None = None, day: str | None = None) -> When:
    """From its parts as they are written: a year may have two digits, and a month its name."""
    number = int(year.lstrip("'")) if year else None
    if number is not None and number < 100:
        number = _FIRST_YEAR + (number - _FIRST_YEAR) % 100
    if month and not month.isdecimal():
        month = str(next((n for n, name in enumerate(MONTHS, 1) if name.startswith(month.lower())), 0))
    return When(number, int(month) if month else None, int(day) if day else None)


def read_date(text: str, year_around: int | None = None) -> tuple[When, str]:
    """The date in a text, and the text with a `/` in its place. `year_around` decides between readings."""
    if not (_YEAR_OR_MONTH.search(text) and _TWO_PARTS.search(text)):
        return UNKNOWN, text
    if readings := _readings(text, _WHOLE):
        return _agreed(text, readings)
    text = _SEASON.sub(_unless_season, text)
    if readings := _readings(text, _MONTH_OF_YEAR):
        return _agreed(text, readings)
    year, text = _agreed(text, _readings(text, [_YEAR_ALONE]))
    rest, text = _agreed(text, _short_readings(text, year.year or year_around))
    return year.refined(rest), text


def read_month(text: str) -> When:
    """A month's whole name with no number beside it. In a file's name it could be a player's."""
    return _agreed(text, _readings(text, [_MONTH_ALONE]))[0]


_Reading = tuple[When, tuple[int, int]]


def _short_readings(text: str, year: int | None) -> list[_Reading]:
    def in_year(readings: list[_Reading]) -> list[_Reading]:
        return [reading for reading in readings if year in (None, reading[0].year)]

    named = _readings(text, _NAMED_WITH_SHORT_YEAR)
    if in_year(named):
        return in_year(named)[:1]
    if _THREE_PAIRS.search(text):
        numbers = _readings(text, _NUMBERS_WITH_SHORT_YEAR)
        return in_year(numbers) or numbers
    days = _readings(text, _DAY_OF_MONTH)
    if named and _readings(text, _NAMED_WITH_SHORT_YEAR[:1]):  # a whole date, of another year
        return named[:1]
    # "March 15" may be a month of 2015.
    return [(when if year and when.day != year % 100 else When(month=when.month), at) for when, at in days]


def _readings(text: str, forms: Iterable[re.Pattern[str]]) -> list[_Reading]:
    found = ((match.groupdict(), match.span()) for form in forms for match in form.finditer(text))
    read = ((when_of(parts.get("year"), parts.get("month"), parts.get("day")), at) for parts, at in found)
    return [(when, at) for when, at in read if when.is_possible]


def _agreed(text: str, readings: list[_Reading]) -> tuple[When, str]:
    """As much as all readings share: the year, then the month, then the day."""
    if not readings:
        return UNKNOWN, text
    shared: list[int | None] = []
    for values in zip(*(when for when, _ in readings), strict=True):
        if len(set(values)) > 1:
            break
        shared.append(values[0])
    start, end = min(at[0] for _, at in readings), max(at[1] for _, at in readings)
    return When(*shared), f"{text[:start]}/{text[end:]}"


def _unless_season(found: re.Match[str]) -> str:
    """A game of the season 2018-19 may be from either year."""
    return "/" if int(found["second"]) % 100 == (int(found["first"]) + 1) % 100 else found[0]

"""The dates of a sheet. Whether the day or the month comes first is told from the whole column."""

import datetime
import re

import polars as pl

from pipeline.errors import Warn, quoted
from pipeline.occasions.dates import read_date, when_of

_TIME = r"[T,\s]+(?:at )?[0-9]{1,2}:[0-9]{2}.*"
_NUMBERS = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})")
_SERIAL = re.compile(r"([3-6][0-9]{4})(?:[.,][0-9]*)?")  # a date whose cell has lost its format
_SERIAL_ZERO = datetime.date(1899, 12, 30)

_Dates = dict[str, datetime.date | None]


def read_dates(cells: pl.Series, lines: pl.Series, warn: Warn) -> pl.Series:
    """Null where a cell is empty, or in doubt."""
    cells = cells.str.replace(_TIME, "")
    first_lines = dict(
        pl.DataFrame([cells, lines]).filter(cells.is_first_distinct(), cells != "").iter_rows()
    )
    readings = [{text: _date_of(text, day_first) for text in first_lines} for day_first in (True, False)]
    dates, other = sorted(readings, key=_unread)
    if _unread(dates) == _unread(other) and (
        doubtful := [text for text in dates if dates[text] != other[text]]
    ):
        cause = f"{quoted(doubtful[0])} may have the day or the month first, so such dates are left out"
        warn(first_lines[doubtful[0]], "date", f"{cause}; write them as 2026-03-14")
        dates = {text: date for text, date in dates.items() if date == other[text]}
    for text in (text for text, date in dates.items() if date is None):
        warn(first_lines[text], "date", f"{quoted(text)} is no date; expected one such as 2026-03-14")
    return cells.replace_strict(dates, default=None, return_dtype=pl.Date)


def _unread(dates: _Dates) -> int:
    return sum(date is None for date in dates.values())


def _date_of(text: str, day_first: bool) -> datetime.date | None:
    if serial := _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + datetime.timedelta(int(serial[1]))
    if numbers := _NUMBERS.fullmatch(text):
        first, mark, second, year = numbers.groups()
        # Nobody who writes dots puts the month first.
        return (
            when_of(year, second, first) if day_first or mark == "." else when_of(year, first, second)
        ).date
    return read_date(text[:100])[0].date

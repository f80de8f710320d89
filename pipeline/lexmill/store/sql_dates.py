"""Make dates and times in a query behave as they do in PostgreSQL and DuckDB, where Polars differs.

In Polars `now()` has no time zone, a time with a zone cannot meet one without, and the difference of two
dates is a duration, which compares with a number as microseconds.
Here `code` is a query with its comments and the text of its strings blanked out.
"""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

import polars as pl
import polars.selectors as cs

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\$?\w+|::|\S""")
_CLOCK = re.compile(
    r'"[^"]*"|`[^`]*`|(?<![\w.$])(?P<name>now\s*\(\s*\)|current_(?:timestamp|date)\b(?:\s*\(\s*\))?)', re.I
)
_DEPTH = {"(": 1, "[": 1, "case": 1, ")": -1, "]": -1, "end": -1}
# A sum starts after one of these.
BEFORE_SUM = {
    *",<=>|&",
    *("all", "and", "between", "by", "distinct", "else", "from", "having", "not"),
    *("on", "or", "qualify", "select", "then", "when", "where"),
}


def reads_clock(code: str) -> bool:
    return any(found["name"] for found in _CLOCK.finditer(code))


def set_clock(sql: str, code: str, now: datetime) -> str:
    """Put an instant in place of `now()` and `current_timestamp`, and its day in place of `current_date`."""
    for found in reversed([each for each in _CLOCK.finditer(code) if each["name"]]):
        is_day = "date" in found["name"].lower()
        value = f"DATE '{now.date()}'" if is_day else f"TIMESTAMP{'TZ' if now.tzinfo else ''} '{now}'"
        sql = f"{sql[: found.start()]}({value}){sql[found.end() :]}"
    return sql


def in_local_time(rows: pl.LazyFrame, zone: ZoneInfo | None) -> pl.LazyFrame:
    """Turn the times that have a zone into local times. Only Python knows the machine's zone, `None`."""

    def local(time: datetime) -> datetime:
        return time.astimezone(zone).replace(tzinfo=None)

    return rows.with_columns(cs.datetime(time_zone="*").map_elements(local, pl.Datetime("us")))


def subtract_dates_as_days(sql: str, code_of: Callable[[str], str], error_of: Callable[[str], str]) -> str:
    """Return the query with each difference of two dates as a number of days.

    `error_of` gives Polars' message if it cannot plan a query. A query that compares something with an
    INTERVAL expects durations, and is left alone.
    """
    tokens = list(_TOKEN.finditer(code_of(sql)))
    words = ["(", *(token[0].lower() for token in tokens), ")"]
    if any(_is_lone_interval(words, at) for at in range(len(words))):
        return sql
    for first, minus, last in _differences(words):
        start, end = tokens[first - 1].start(), tokens[last - 1].end()
        operands = sql[start : tokens[minus - 2].end()], sql[tokens[minus].start() : end]
        before, after = sql[:start], sql[end:]
        left = _type_of(operands[0], before, after, error_of)
        if left in ("DATE", "VARCHAR"):
            types = {left, _type_of(operands[1], before, after, error_of)}
            if types in ({"DATE"}, {"DATE", "VARCHAR"}):
                days = " - ".join(f"CAST(CAST({each} AS DATE) AS INT)" for each in operands)
                # Types further on may have changed, or only now be known, so the search starts again.
                return subtract_dates_as_days(f"{before}({days}){after}", code_of, error_of)
    return sql


def _type_of(operand: str, before: str, after: str, error_of: Callable[[str], str]) -> str | None:
    """Find the type of an expression at its place in a query, or None if the query fails before that.

    Polars offers no syntax tree. But it works out `typeof` as it plans, and quotes it in this error.
    """
    cause = error_of(f"{before} date_part(typeof({operand}), NULL) {after}").split("\n\n")[0]
    types = re.findall("\"([A-Z ]+)\"|support '(.+)' part", cause) if "DATE_PART" in cause else []
    return "".join(types[-1]).upper() if types else None


def _is_lone_interval(words: list[str], at: int) -> bool:
    """Tell whether an INTERVAL starts here that is neither added to anything nor subtracted from it."""
    if words[at] != "interval":
        return False
    before = next((word for word in reversed(words[:at]) if word in BEFORE_SUM or word in "+-"), "")
    return before not in ("+", "-") and "+" not in words[at : at + 4]


def _differences(words: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the places of the first word, the sign and the last word of each subtraction of no number."""
    for minus, word in enumerate(words):
        if word == "-" and not words[minus + 1].isdigit():
            first, last = _start_of_sum(words, minus), _end_of_operand(words, minus + 1)
            if first < minus and last < len(words) - 1:
                yield first, minus, last


def _start_of_sum(words: list[str], minus: int) -> int:
    depth = 0
    for at in range(minus - 1, 0, -1):
        depth += _DEPTH.get(words[at], 0)
        if depth > 0 or (depth == 0 and words[at] in BEFORE_SUM):
            return at + 1
    return 1


def _end_of_operand(words: list[str], first: int) -> int:
    """Find the last word of a name, a literal, a call or a bracket, with any window or cast after it."""
    depth = 0
    for at in range(first, len(words) - 1):
        depth += _DEPTH.get(words[at], 0)
        joints = {words[at], words[at + 1]} & {".", "::", "over", "filter"}
        if depth <= 0 and not joints and words[at + 1][0] not in "(['":
            return at
    return len(words)

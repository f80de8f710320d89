"""Run SQL over an output folder, with plain messages for mistakes."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date, datetime
from functools import partial

import polars as pl

from lexmill.store.segments import POLARS_ERRORS
from lexmill.store.snapshots import Snapshot, naming_damage
from lexmill.store.sql_dates import in_local_time, reads_clock, set_clock, subtract_dates_as_days
from lexmill.store.sql_integers import widen_arithmetic
from lexmill.support import limits
from lexmill.support.errors import LexmillError, quoted

Tables = Mapping[str, pl.LazyFrame]

_NAME = re.compile('"[^"]*"|`[^`]*`')
_NOT_CODE = re.compile(
    rf"(?P<name>{_NAME.pattern})"  # A name is code. It is matched so that a ' or -- inside it starts nothing.
    r"|'[^']*'|\b[Ee]'(?:[^'\\]|\\.|'')*'|(?<!\w)(?P<tag>\$\w*\$).*?(?P=tag)"
    r"|--[^\n]*|/\*",
    re.S,
)
_PARAMETER = re.compile(r"\$([A-Za-z_]\w*)")
# Polars would carry these out on its own copy, and so seem to have changed the tables.
_CHANGES = {"alter", "copy", "create", "delete", "drop", "insert", "merge", "truncate", "update"}
# Each makes the query's tree deeper, and a deep tree ends the process. A list of values does not.
_OPERATOR = re.compile(
    r"[-+*/%|&^~\[]|[<>=!]+|::|\b(?:and|or|xor|not|is|in|like|ilike|between|when|select|join|union)\b", re.I
)
_UNKNOWN_TABLE = re.compile(r"relation '(.*)' was not found|table '(.*)' does not exist")
_UNKNOWN_COLUMN = re.compile(r"""unable to find column "(.*?)";|no column named '(.*?)' found""")
_REWORDED = {
    "^sql parser error": "not valid SQL",
    "^.*duplicate output name ('.*?').*": r"two columns are called \1; rename one with AS",
    "^reading files is disabled.*": "a query reads only lexmill's tables; for other files, use DuckDB",
    "^.* not supported for dtype `duration.*": "an interval has no parts; use datediff('second', start, end)",
}


def run_query(
    sql: str,
    parameters: Mapping[str, str],
    names: Iterable[str],
    table: Callable[[str], pl.LazyFrame],
    snapshot: Snapshot | None,
    *,
    today: date | None = None,
    most_rows: int | None = None,
) -> pl.DataFrame:
    """Run one SQL statement and return its rows. `parameters` are the values of its `$name`s.

    `table` is asked only for those of `names` that the statement may use, since some take work.
    """
    code = _blank_strings_and_comments(sql)
    _check_statement(code)
    _check_parameters(code, parameters)
    tables = {name: table(name) if _may_use(name, code) else pl.LazyFrame() for name in names}
    zone = snapshot.timezone if snapshot else None
    now = datetime.now().astimezone(zone)
    now = datetime.combine(today, now.timetz()) if today else now

    def rows(tables: Tables, now: datetime) -> pl.DataFrame:
        plan = _plan(set_clock(sql, code, now), parameters, tables)
        return (plan if most_rows is None else plan.head(most_rows)).collect()

    try:
        with naming_damage(snapshot):
            try:
                return rows(tables, now)
            except pl.exceptions.SchemaError:
                # A time with a zone may have met one without. As in PostgreSQL, both are then local times.
                local = {name: in_local_time(each, zone) for name, each in tables.items()}
                return rows(local, now.replace(tzinfo=None))
    except POLARS_ERRORS as error:
        raise LexmillError(_explain(str(error), code, tables)) from None


def _plan(sql: str, parameters: Mapping[str, str], tables: Tables) -> pl.LazyFrame:
    context = pl.SQLContext(tables, allow_file_reads=False, allow_file_writes=False)
    plan = partial(context.execute, eager=False, params=dict(parameters) or None)

    def error_of(query: str) -> str:
        try:
            plan(query).lazy().collect_schema()
        except POLARS_ERRORS as error:
            return str(error)
        return ""

    sql = subtract_dates_as_days(sql, partial(_blank_strings_and_comments, quote="'"), error_of)
    code = _blank_strings_and_comments(sql)
    return plan(widen_arithmetic(sql, code, lambda query: not error_of(query))).lazy()


def changes_daily(sql: str) -> bool:
    """Tell whether a query may give other rows tomorrow from the same snapshot."""
    code = _blank_strings_and_comments(sql)
    return reads_clock(code) or _may_use("runs", code)


def first_word(sql: str) -> str:
    """Return the word that a statement starts with, in lower case."""
    return "".join(re.findall(r"\w+", _blank_strings_and_comments(sql).lower())[:1])


def described_table(sql: str) -> str:
    """Return the name of the table that a statement asks to DESCRIBE, or "" for any other statement."""
    words = re.findall(r"\w+", _blank_strings_and_comments(sql).lower())
    return words[-1] if words and words[0] in ("describe", "desc") and "select" not in words else ""


def _blank_strings_and_comments(sql: str, quote: str = " ") -> str:
    """Return the query with spaces in place of its strings and comments, so that the rest stays put.

    `quote` stands at both ends of what was a string.
    """
    code = ""
    while found := _NOT_CODE.search(sql, len(code)):
        end = _end_of_comment(sql, found.start()) if found[0] == "/*" else found.end()
        edge = " " if found[0][0] in "-/" else quote
        code += sql[len(code) : found.start()] + (found["name"] or edge.ljust(end - found.start() - 1) + edge)
    return code + sql[len(code) :]


def _end_of_comment(sql: str, start: int) -> int:
    """Return the offset after the /* comment */ that opens at `start`. Such comments nest."""
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(sql, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return start + len("/*")  # It is never closed, which Polars will report.


def _check_statement(code: str) -> None:
    """Refuse a statement that is empty, would change a table, or has too many operators."""
    words = re.findall(r"\w+", code.lower())
    if not words:
        raise LexmillError('the query is empty; try: lexmill query "SHOW TABLES"')
    if words[0] in _CHANGES:
        raise LexmillError(f"{words[0].upper()} is not allowed: a query only reads the tables")
    if (count := len(_OPERATOR.findall(_NAME.sub("_", code)))) > limits.QUERY_OPERATORS:
        cause = f"the query has {count:,} operators and the limit is {limits.QUERY_OPERATORS:,}"
        raise LexmillError(f"{cause}; a list of values, as in IN (...), counts as one")


def _check_parameters(code: str, parameters: Mapping[str, str]) -> None:
    """Refuse parameters that are not exactly the `$name`s of the query."""
    needed = set(_PARAMETER.findall(_NAME.sub(" ", code)))
    if unused := parameters.keys() - needed:
        has = f"it has {', '.join(sorted(needed))}" if needed else "it has none"
        raise LexmillError(f"the query has no parameter {quoted(min(unused))}; {has}")
    if missing := sorted(needed - parameters.keys()):
        raise LexmillError("the query needs " + " ".join(f"--param {name}=VALUE" for name in missing))


def _explain(message: str, code: str, tables: Tables) -> str:
    """Reword an error of Polars: drop its query plan, and list the names that exist if one is unknown."""
    cause, *details = message.split("\n\n")
    if found := _UNKNOWN_TABLE.search(cause):
        return no_such_table(found[1] or found[2] or "", tables)
    if found := _UNKNOWN_COLUMN.search(cause):
        return _no_such_column(found[1] or found[2] or "", code, tables)
    for pattern, ours in _REWORDED.items():
        cause = re.sub(pattern, ours, cause)
    place = [detail for detail in details if detail.startswith("SQL at line")]
    return "\n".join([cause[:400], *place])


def no_such_table(name: str, known: Collection[str]) -> str:
    """Return the message for an unknown table, which lists the known ones."""
    listed = ", ".join(each for each in known if each.removeprefix("event_") == each)
    return f"no table is called {quoted(name)}{_suggest_name(name, known)}\ntables: {listed}, and event_..."


def _no_such_column(name: str, code: str, tables: Tables) -> str:
    """Return the message for an unknown column, which lists the columns of the query's tables."""
    columns = {table: tables[table].collect_schema().names() for table in _mentioned_tables(tables, code)}
    known = {column for names in columns.values() for column in names}
    if name in known:
        hint = " at that point of the query"
    else:
        hint = _suggest_name(name, known) or ("; text goes in 'single quotes'" if f'"{name}"' in code else "")
    listed = (f"columns of {table}: {', '.join(names)}" for table, names in columns.items())
    return "\n".join([f"no column is called {quoted(name)}{hint}", *listed])


def _may_use(table: str, code: str) -> bool:
    return re.search(rf"\b{table}\b", code, re.I) is not None


def _mentioned_tables(tables: Iterable[str], code: str) -> list[str]:
    """Return the tables that the query names where a table can stand, since some are named like a column."""
    names = re.findall(r'(?:\bfrom|\bjoin|\bdescribe|,)[\s"]+(\w+)', code.lower().replace(",", ", "))
    return [table for table in tables if table in names]


def _suggest_name(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name.lower(), sorted(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""

"""SQL over an output folder: one pinned snapshot, the log of runs, and the indices."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping

import polars as pl
import polars.selectors as cs

from lexmill.store.frames import POLARS_ERRORS
from lexmill.store.snapshots import Snapshot, naming_damage
from lexmill.store.statement import calculates, check_statement, code_of, with_wide_sums
from lexmill.support.errors import LexmillError, quoted

Tables = Mapping[str, pl.LazyFrame]

_NARROW = cs.integer() - cs.by_dtype(pl.Int64, pl.UInt64)
_UNKNOWN_TABLE = re.compile(r"relation '(.*)' was not found|table '(.*)' does not exist")
_UNKNOWN_COLUMN = re.compile(r"""unable to find column "(.*?)";|no column named '(.*?)' found""")
_REWORDED = {
    "^sql parser error": "not valid SQL",
    "^.*duplicate output name ('.*?').*": r"two columns are called \1; rename one with AS",
    "^reading files is disabled.*": "a query reads only lexmill's tables; for other files, use DuckDB",
}


def run_query(
    sql: str,
    parameters: Mapping[str, str],
    names: Iterable[str],
    table: Callable[[str], pl.LazyFrame],
    snapshot: Snapshot | None,
) -> pl.DataFrame:
    """The result of one statement. `parameters` are the values of its `$name`s.

    `table` is asked only for those of `names` that the statement may use, since some take work.
    """
    code = code_of(sql)
    check_statement(code, parameters)
    tables = {name: table(name) if _may_use(name, code) else pl.LazyFrame() for name in names}
    if calculates(code):
        tables = {name: rows.cast({_NARROW: pl.Int64}) for name, rows in tables.items()}
    context = pl.SQLContext(tables, allow_file_reads=False, allow_file_writes=False)
    values = dict(parameters) or None
    try:
        with naming_damage(snapshot):
            plan = context.execute(sql, params=values)  # first, so that a mistake is shown as it was typed
            if (widened := with_wide_sums(sql)) != sql:
                plan = context.execute(widened, params=values)
            return plan.collect()
    except POLARS_ERRORS as error:
        raise LexmillError(_explain(str(error), code, tables)) from None


def _explain(message: str, code: str, tables: Tables) -> str:
    """Polars' message without its query plan, and with the names that exist."""
    cause, *details = message.split("\n\n")
    if found := _UNKNOWN_TABLE.search(cause):
        return no_such_table(found[1] or found[2] or "", tables)
    if found := _UNKNOWN_COLUMN.search(cause):
        return _unknown_column(found[1] or found[2] or "", code, tables)
    for pattern, ours in _REWORDED.items():
        cause = re.sub(pattern, ours, cause)
    place = [detail for detail in details if detail.startswith("SQL at line")]
    return "\n".join([cause[:400], *place])


def no_such_table(name: str, known: Collection[str]) -> str:
    listed = ", ".join(each for each in known if each.removeprefix("event_") == each)
    return f"no table is called {quoted(name)}{_nearest(name, known)}\ntables: {listed}, and event_..."


def _unknown_column(name: str, code: str, tables: Tables) -> str:
    columns = {table: tables[table].collect_schema().names() for table in _mentioned(tables, code)}
    known = {column for names in columns.values() for column in names}
    if name in known:
        hint = " at that point of the query"
    else:
        hint = _nearest(name, known) or ("; text goes in 'single quotes'" if f'"{name}"' in code else "")
    listed = (f"columns of {table}: {', '.join(names)}" for table, names in columns.items())
    return "\n".join([f"no column is called {quoted(name)}{hint}", *listed])


def _may_use(table: str, code: str) -> bool:
    return re.search(rf"\b{table}\b", code, re.I) is not None


def _mentioned(tables: Iterable[str], code: str) -> list[str]:
    """Some tables share their name with a column, so a name counts only where a table can stand."""
    names = re.findall(r'(?:\bfrom|\bjoin|\bdescribe|,)[\s"]+(\w+)', code.lower().replace(",", ", "))
    return [table for table in tables if table in names]


def _nearest(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name.lower(), sorted(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""

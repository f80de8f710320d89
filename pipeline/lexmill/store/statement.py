"""The text of a query: what it may ask, and its sums made exact."""

import re
from collections.abc import Mapping

from lexmill.support import limits
from lexmill.support.errors import LexmillError, quoted

# Texts and comments. A "quoted name" is code, and is matched so that a ' or -- inside it starts neither.
_NOT_CODE = re.compile(r"(?P<name>\"[^\"]*\")|'[^']*'|--[^\n]*|/\*.*?\*/", re.S)
_NAME = re.compile('"[^"]*"')
_PARAMETER = re.compile(r"\$([A-Za-z_]\w*)")
# Polars would carry these out on its own copy, and so seem to have changed the tables.
_CHANGES = {"alter", "copy", "create", "delete", "drop", "insert", "merge", "truncate", "update"}
# Each makes the query's tree deeper, and a deep tree ends the process. A list of values does not.
_OPERATOR = re.compile(
    r"[-+*/%|&^~\[]|[<>=!]+|::|\b(?:and|or|xor|not|is|in|like|ilike|between|when|select|join|union)\b", re.I
)
_ARITHMETIC = re.compile(r"[-+]|[\w)]\s*\*|\bsum\b", re.I)
_STAR_OF_COLUMNS = re.compile(r"\b(select|distinct|all)\s*\*", re.I)
_BRACKET = re.compile(r"(?P<sum>\bsum\s*\((?:\s*(?:distinct|all)\b)?)|[()]", re.I)


def code_of(sql: str) -> str:
    """With spaces in place of texts and comments, so that all else keeps its place."""
    return _NOT_CODE.sub(lambda found: found["name"] or " " * len(found[0]), sql)


def check_statement(code: str, parameters: Mapping[str, str]) -> None:
    words = re.findall(r"\w+", code.lower())
    if not words:
        raise LexmillError('the query is empty; try: lexmill query "SHOW TABLES"')
    if words[0] in _CHANGES:
        raise LexmillError(f"{words[0].upper()} is not allowed: a query only reads the tables")
    if (count := len(_OPERATOR.findall(_unnamed(code)))) > limits.QUERY_OPERATORS:
        raise LexmillError(
            f"the query has {count:,} operators and the limit is {limits.QUERY_OPERATORS:,}; "
            "a list of values, as in IN (...), counts as one"
        )
    _check_parameters(code, parameters)


def calculates(code: str) -> bool:
    """Whether it adds, subtracts or multiplies."""
    return _ARITHMETIC.search(_STAR_OF_COLUMNS.sub(" ", _unnamed(code))) is not None


def with_wide_sums(sql: str) -> str:
    """Polars sums conditions without a sign, and small integers in 32 bits. Both wrap around in silence."""
    pieces, done = [], 0
    are_sums: list[bool] = []  # of the brackets that are open
    for bracket in _BRACKET.finditer(_unnamed(code_of(sql))):
        if bracket[0] != ")":
            are_sums.append(bool(bracket["sum"]))
            pieces += [sql[done : bracket.end()], " (" if bracket["sum"] else ""]
            done = bracket.end()
        elif are_sums and are_sums.pop():
            pieces += [sql[done : bracket.start()], ") * CAST(1 AS BIGINT)"]
            done = bracket.start()
    return "".join([*pieces, sql[done:]])


def _unnamed(code: str) -> str:
    return _NAME.sub(lambda found: "_" * len(found[0]), code)


def _check_parameters(code: str, parameters: Mapping[str, str]) -> None:
    needed = set(_PARAMETER.findall(_NAME.sub(" ", code)))
    if unused := parameters.keys() - needed:
        has = f"it has {', '.join(sorted(needed))}" if needed else "it has none"
        raise LexmillError(f"the query has no parameter {quoted(min(unused))}; {has}")
    if missing := sorted(needed - parameters.keys()):
        raise LexmillError("the query needs " + " ".join(f"--param {name}=VALUE" for name in missing))


def described_table(sql: str) -> str:
    """Return the name of the table that the statement asks to DESCRIBE, or "" for any other statement."""
    found = re.fullmatch(r'\s*desc(?:ribe)?\s+(?:table\s+)?"?(\w+)"?[\s;]*', code_of(sql), re.I)
    return found[1].lower() if found else ""

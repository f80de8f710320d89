"""Make a query calculate whole numbers in 64 bits.

Polars calculates in the type of the operands, and sums conditions without a sign. Both wrap round in
silence, and it has no option against that. So one operand of each calculation is multiplied by a 64-bit 1,
which changes no number, and leaves alone the columns that are only selected. The tokens only suggest where
such a factor may go. Polars, which knows the grammar and the types, decides: it refuses one after a date.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, pairwise

from lexmill.store.sql_dates import BEFORE_SUM

_Edit = dict[int, str]  # the texts to insert into a query, by offset
_ONE = "CAST(1 AS BIGINT)"
_TOKEN = re.compile(r'"[^"]*"|`[^`]*`|\d+\.?\d*(?:e[-+]?\d+)?(?!\w)|\w+|\S', re.I)
_FUNCTIONS = {"abs", "array_sum", "pow", "power", "sum"}  # whose result has the type of the first argument
# After one of these, + and - are signs, and * means all columns.
_BEFORE_OPERAND = {*"([.:+-*/%", "case", *BEFORE_SUM}


def widen_arithmetic(sql: str, code: str, is_valid: Callable[[str], bool]) -> str:
    """Return the query with its whole numbers calculated in 64 bits. An invalid query is returned as it is.

    `code` is `sql` with its strings and comments blanked out. `is_valid` says if Polars can plan a query.
    """
    tokens = list(_TOKEN.finditer(code))
    alike: dict[str, list[_Edit]] = defaultdict(list)
    for words, edit in chain(_widen_operators(tokens), _widen_functions(tokens)):
        alike[words].append(edit)
    if not alike or not is_valid(sql):
        return sql

    # Usually all edits are accepted at once. If not, those that look alike are tried together before each is
    # tried alone, because an expression in GROUP BY must go on matching its copies in SELECT and HAVING.
    edits = list(chain.from_iterable(alike.values()))
    accepted: _Edit = {}
    for batch in [edits, *alike.values(), *([edit] for edit in edits)]:
        trial = accepted | {offset: text for edit in batch for offset, text in edit.items()}
        if trial != accepted and is_valid(_apply(trial, sql)):
            accepted = trial
    return _apply(accepted, sql)


def _widen_operators(tokens: list[re.Match[str]]) -> Iterator[tuple[str, _Edit]]:
    """Yield an edit for each +, - and *, with the word before the operator and the operator as its label."""
    previous, word = "(", ""
    for token, following in pairwise(tokens):
        text = token[0].lower()
        if text in ("+", "-") and previous in _BEFORE_OPERAND:
            # A negative number needs no factor, and in x / -y a factor would take the place of the divisor.
            if text == "-" and not following[0][0].isdigit() and previous not in ("/", "%"):
                yield "negation", {token.end(): f" {_ONE} * "}
            continue
        if text in ("+", "-"):
            # Without the last factor, Polars may not notice that it multiplies a date until the query runs.
            yield word + text, {token.start(): f" * {_ONE} * 1 "}
        elif text == "*" and previous not in _BEFORE_OPERAND:
            yield word + text, {token.start(): f" * {_ONE} "}
        previous, word = text, word if text == ")" else text.strip('"`')


def _widen_functions(tokens: list[re.Match[str]]) -> Iterator[tuple[str, _Edit]]:
    """Yield an edit for the first argument of each function that can overflow, with its name as the label."""
    words = [token[0].lower().strip('"`') for token in tokens]
    for index, name in enumerate(words):
        if name not in _FUNCTIONS or words[index + 1 : index + 2] != ["("]:
            continue
        start, depth = tokens[index + 1].end(), 0
        for token in tokens[index + 2 :]:
            if token is tokens[index + 2] and token[0].lower() in ("all", "distinct"):
                start = token.end()
            elif depth == 0 and token[0] in (",", ")"):
                yield name, {start: " (", token.start(): f") * {_ONE}"}
                break
            depth += (token[0] in ("(", "[")) - (token[0] in (")", "]"))


def _apply(edit: _Edit, sql: str) -> str:
    offsets = [0, *sorted(edit), len(sql)]
    return "".join(edit.get(start, "") + sql[start:end] for start, end in pairwise(offsets))

"""Scrabble+ logs as text: `key = value`, where a list may run over lines if it is in brackets."""

import re
from typing import Any

from lexmill.kinds.plus.plus_keys import KEYS, SEAT_KEYS, Written, given_twice
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import is_comment

_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|//).*) | ["']?(?P<key>\b\w{1,30})["']?[ \t]{0,20}[=:]
      | "(?P<double>[^"\n]*)" | '(?P<single>[^'\n]*)' | (?P<bare>[^\s,;\[\](){}"']+)
      | (?P<bracket>[\[\]"'])""",
    re.X,
)


def read_text(text: str) -> Written:
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    key, in_list = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if key and not in_list and _starts_with_value(line):
            key = key if key in SEAT_KEYS and line[0] in " \t[" else _stray(key, line, number)
        for token in _TOKEN.finditer(line):
            group = token.lastgroup or ""
            if group == "key":
                _check_closed(in_list, key, lines)
                key = token[group].lower()
                if key in values and key in KEYS:
                    raise given_twice(key, number)
                values[key], lines[key] = [], number
            elif group == "bracket" and key in KEYS:
                if token[group] in "\"'":
                    raise InputError(number, "plus", f"'{key}' has a quote that is not closed")
                in_list = token[group] == "["
            elif key and group != "comment":
                values[key].append(token[group])
    _check_closed(in_list, key, lines)
    return Written(values, lines)


def _starts_with_value(line: str) -> bool:
    first = _TOKEN.search(line)
    return first is not None and first.lastgroup != "key" and not is_comment(line.strip())


def _stray(key: str, line: str, number: int) -> str:
    if key in KEYS:
        raise InputError(number, "plus", f"expected 'key = value', found {quoted(line.strip())}")
    return ""


def _check_closed(in_list: bool, key: str, lines: dict[str, int]) -> None:
    if in_list:
        raise InputError(lines[key], "plus", f"the list '{key}' has no closing ]")

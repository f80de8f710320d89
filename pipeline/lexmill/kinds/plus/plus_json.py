"""Scrabble+ logs as JSON: an object for each game."""

import re
from typing import Any

from lexmill.kinds.json_text import parse_json
from lexmill.kinds.plus.plus_keys import KEYS, OPTIONAL_KEYS, SEAT_KEYS, Written, given_twice
from lexmill.support.text import plain_punctuation

_WRAPPERS = 3  # objects around a game
_PREAMBLE = re.compile(r"(?:(?:(?:#|//).*+|[^\n{\[=`]*+)\n){1,9}(?=[ \t]*\{)")


def without_preamble(text: str) -> str:
    """JSON has no way to say a title or a comment, but people put them above it. Lines keep their numbers."""
    preamble = _PREAMBLE.match(text)
    return "\n" * preamble[0].count("\n") + text[preamble.end() :] if preamble else text


def read_json(text: str) -> list[Written]:
    """The lines of the keys are known only if there is one game."""
    games = _games_in(parse_json(text, _without_repeats), {}, _WRAPPERS)
    text = plain_punctuation(text)
    starts = {key: text.find(f'"{key}"') for key in KEYS} if len(games) == 1 else {}
    lines = {key: text.count("\n", 0, start) + 1 for key, start in starts.items() if start >= 0}
    return [Written(game, lines) for game in games]


def _games_in(value: Any, shared: dict[str, Any], depth: int) -> list[dict[str, Any]]:
    """An object without word lists may wrap games, as `{"games": [...]}` does. They share its other keys."""
    games: list[dict[str, Any]] = []
    for table in value if isinstance(value, list) else [value]:
        if not isinstance(table, dict):
            continue
        wrapped = []
        if depth and not _seats_in(table):
            passed_on = shared | {key: table[key] for key in OPTIONAL_KEYS if key in table}
            inside = (_games_in(inner, passed_on, depth - 1) for inner in table.values())
            wrapped = [game for found in inside if any(_seats_in(one) > 2 for one in found) for game in found]
        games += wrapped or [shared | table]
    return games


def _seats_in(table: dict[str, Any]) -> int:
    return sum(key.strip().lower() in SEAT_KEYS for key in table)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table and key in KEYS and table[key] != value:
            raise given_twice(key, None)
        table[key] = value
    return table

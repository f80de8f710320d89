"""The keys of a Scrabble+ log, in whatever form it is saved, and what their values must be."""

import difflib
import re
from typing import Any, NamedTuple

from lexmill.kinds.plus import scoring
from lexmill.support import limits
from lexmill.support.errors import InputError, quoted
from lexmill.support.text import storable

SEAT_KEYS = ("g1", "g2", "g3", "g4")
NUMBER_KEYS = ("dim_hand", "num_letters")
OPTIONAL_KEYS = (*NUMBER_KEYS, "players")
KEYS = (*SEAT_KEYS, *OPTIONAL_KEYS)
UNNAMED = tuple(f"Player {seat}" for seat in range(1, scoring.SEATS + 1))


class Written(NamedTuple):
    """One game, not yet checked."""

    values: dict[str, Any]
    lines: dict[str, int]  # where each key stands


class PlusLog(NamedTuple):
    players: list[str]
    words: list[list[str]]
    hand_size: int
    tile_count: int
    lines: dict[str, int]
    doubtful: list[str]  # unknown keys that may have been meant for one that is absent


def given_twice(key: str, line: int | None) -> InputError:
    return InputError(line, "plus", f"'{key}' is given twice")


def checked(written: Written) -> PlusLog:
    values, lines = {key.strip().lower(): value for key, value in written.values.items()}, written.lines
    _check_keys(values, lines)
    players = _strings(values, "players", lines) if values.get("players") else list(UNNAMED)
    if len(players) != scoring.SEATS or not all(players):
        raise InputError(
            lines.get("players"), "plus", f"'players' has {len(players)} entries; expected 4 names"
        )
    hand_size = _number(values, "dim_hand", scoring.HAND_SIZE, 1, lines)
    tile_count = _number(values, "num_letters", scoring.TILE_COUNT, scoring.SEATS * hand_size, lines)
    words = [_strings(values, seat, lines) for seat in SEAT_KEYS]
    return PlusLog(players, words, hand_size, tile_count, lines, _doubtful_keys(values))


def _check_keys(values: dict[str, Any], lines: dict[str, int]) -> None:
    """Refuse the first key that is plainly a slip for one of ours."""
    absent = [key for key in OPTIONAL_KEYS if key not in values]
    for key in values:
        if key in KEYS:
            continue
        if nearest := difflib.get_close_matches(key, absent, n=1, cutoff=0.75):
            raise InputError(
                lines.get(key), "plus", f"unknown key {quoted(key)}; did you mean '{nearest[0]}'?"
            )
        if re.fullmatch(r"g\d+", key):
            raise InputError(lines.get(key), "plus", f"unknown key {quoted(key)}; the players are g1 to g4")


def _doubtful_keys(values: dict[str, Any]) -> list[str]:
    """Unknown keys with a value that would suit an absent one: a number, or four names."""
    lacks_number, lacks_names = any(key not in values for key in NUMBER_KEYS), "players" not in values

    def would_suit(value: Any) -> bool:
        parts = value if isinstance(value, list) else [value]
        if len(parts) == 1:
            return lacks_number and str(parts[0]).isdigit()
        return lacks_names and len(parts) == scoring.SEATS

    return [key for key, value in values.items() if key not in KEYS and would_suit(value)]


def _strings(values: dict[str, Any], key: str, lines: dict[str, int]) -> list[str]:
    value = values.get(key)
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        found = "is missing" if key not in values else "is not a list of texts"
        raise InputError(lines.get(key), "plus", f'\'{key}\' {found}; expected a list such as ["cat", "dog"]')
    return [storable(entry.strip()) for entry in value]


def _number(values: dict[str, Any], key: str, default: int, least: int, lines: dict[str, int]) -> int:
    value = values.get(key, default)
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
    found = re.fullmatch(r"([0-9]{1,10})(?:\.0)?", text)
    if not found or not least <= int(found[1]) <= limits.GAME_SCORE:
        expected = f"a whole number from {least} to {limits.GAME_SCORE:,}"
        raise InputError(lines.get(key), "plus", f"'{key}' is {quoted(text)}; expected {expected}")
    return int(found[1])

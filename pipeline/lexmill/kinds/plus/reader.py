"""Recognise a Scrabble+ log, check its keys (`g1` to `g4`, `dim_hand`, `num_letters`), and play it out."""

import difflib
import re
from typing import Any, NamedTuple

from lexmill.kinds.plus import scoring
from lexmill.kinds.plus.formats import (
    KEYS,
    NUMBER_KEYS,
    OPTIONAL_KEYS,
    SEAT_KEYS,
    Written,
    is_sheet,
    read_json,
    read_sheet,
    read_text,
    unquoted,
    without_preamble,
)
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, counted, quoted
from lexmill.support.text import HEAD_BYTES, Document, is_comment, plain_punctuation, storable

_OUR_KEY = re.compile(r"\b(g[1-4]|dim_hand|num_letters)[\"'”’]?\s?\s?[=:]", re.I)

UNNAMED = tuple(f"Player {seat}" for seat in range(1, scoring.SEATS + 1))


class PlusLog(NamedTuple):
    players: list[str]
    words: list[list[str]]
    hand_size: int
    tile_count: int
    lines: dict[str, int]
    doubtful: list[str]  # unknown keys that may have been meant for one that is absent


def is_plus(document: Document) -> bool:
    text = without_preamble(document.text).lstrip()
    if text[:1] in ("{", "[") and _OUR_KEY.search(text):
        try:
            return any(_has_our_keys(list(game.values)) for game in read_json(text))
        except InputError:
            return _has_our_keys(_OUR_KEY.findall(text))
    if is_sheet(document.head):
        return True
    lines = [line for line in document.head.split("\n") if line.strip() and not is_comment(line)][:4]
    opens_with_key = any(_OUR_KEY.match(line.lstrip(" \t{\"'")) for line in lines)
    is_program = re.search(r"^(?:```|def |import |from |class |print\()", document.head, re.M)
    return opens_with_key and not is_program and _has_our_keys(_OUR_KEY.findall(text))


def _has_our_keys(keys: list[str]) -> bool:
    return len({key.strip().lower() for key in keys} & {*SEAT_KEYS, *NUMBER_KEYS}) > 1


def read_logs(document: Document) -> list[PlusLog]:
    return list(map(checked, _games(document)))


def play_log(log: PlusLog, warn: Warn) -> scoring.Result:
    for key in log.doubtful:
        warn(log.lines.get(key), "unknown-key", f"ignored {quoted(key)}; the keys are {', '.join(KEYS)}")
    try:
        result = scoring.play_out(log.words, log.hand_size, log.tile_count)
    except scoring.IllegalTurnError as error:
        named = "" if tuple(log.players) == UNNAMED else f" ({log.players[error.seat]})"
        raise InputError(log.lines.get(SEAT_KEYS[error.seat]), "illegal-turn", f"{error}{named}") from None
    if left := sum(1 for _ in scoring.unplayed(log.words, len(result.turns))):
        round, seat = divmod(len(result.turns), scoring.SEATS)
        cause = f"player {seat + 1} has no word for turn {round + 1}, so the game stops"
        warn(log.lines.get(SEAT_KEYS[seat]), "out-of-turn", f"{cause} with {counted(left, 'word')} unplayed")
    return result


def _games(document: Document) -> list[Written]:
    as_typed = without_preamble(document.text)
    text = plain_punctuation(as_typed)
    if text.lstrip()[:1] not in ("{", "[") and document.suffix != ".json":
        return read_sheet(text) if is_sheet(text[:HEAD_BYTES]) else [read_text(unquoted(text))]
    try:
        games = read_json(as_typed)
    except InputError:
        if not (text.rstrip().endswith("}") and "'g1'" in text) and not _OUR_KEY.match(text.lstrip()):
            raise
        return [read_text(text)]  # a Python dict, or the text form under the wrong name
    if not games:
        raise InputError(1, "plus", "no game; expected an object with the keys g1 to g4")
    return games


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

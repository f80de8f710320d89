"""Check the keys and values of a Scrabble+ log, and play it out."""

import difflib
import re
from typing import Any, NamedTuple

from lexmill.kinds.plus import scoring
from lexmill.kinds.plus.formats import KEYS, NUMBER_KEYS, OPTIONAL_KEYS, SEAT_KEYS, RawGame, parse_games
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, counted, quoted
from lexmill.support.text import Document, storable

UNNAMED = tuple(f"Player {seat}" for seat in range(1, scoring.SEATS + 1))


class PlusLog(NamedTuple):
    players: list[str]
    words: list[list[str]]
    hand_size: int
    tile_count: int
    lines: dict[str, int]
    suspect_keys: list[str]  # unknown keys that may have been meant for one that is absent


def read_logs(document: Document) -> list[PlusLog]:
    return list(map(_check_game, parse_games(document)))


def play_log(log: PlusLog, warn: Warn) -> scoring.PlusResult:
    """Score a log turn by turn. An illegal turn raises; unplayed words and suspect keys are warnings."""
    for key in log.suspect_keys:
        warn(log.lines.get(key), "unknown-key", f"ignored {quoted(key)}; the keys are {', '.join(KEYS)}")
    try:
        result = scoring.play_out(log.words, log.hand_size, log.tile_count)
    except scoring.IllegalTurnError as error:
        named = "" if tuple(log.players) == UNNAMED else f" ({log.players[error.seat]})"
        raise InputError(log.lines.get(SEAT_KEYS[error.seat]), "illegal-turn", f"{error}{named}") from None
    if left := sum(1 for _ in scoring.unplayed_words(log.words, len(result.turns))):
        round, seat = divmod(len(result.turns), scoring.SEATS)
        cause = f"player {seat + 1} has no word for turn {round + 1}, so the game stops"
        warn(log.lines.get(SEAT_KEYS[seat]), "out-of-turn", f"{cause} with {counted(left, 'word')} unplayed")
    return result


def _check_game(game: RawGame) -> PlusLog:
    """Check the keys and values of a parsed game, and fill in the defaults."""
    values, lines = {key.strip().lower(): value for key, value in game.values.items()}, game.lines
    _check_keys(values, lines)
    players = _get_strings(values, "players", lines) if values.get("players") else list(UNNAMED)
    if len(players) != scoring.SEATS or not all(players):
        cause = f"'players' has {len(players)} entries; expected 4 names"
        raise InputError(lines.get("players"), "plus", cause)
    hand_size = _get_number(values, "dim_hand", scoring.HAND_SIZE, 1, lines)
    tile_count = _get_number(values, "num_letters", scoring.TILE_COUNT, scoring.SEATS * hand_size, lines)
    words = [_get_strings(values, seat, lines) for seat in SEAT_KEYS]
    return PlusLog(players, words, hand_size, tile_count, lines, _suspect_keys(values))


def _check_keys(values: dict[str, Any], lines: dict[str, int]) -> None:
    """Raise an error for the first unknown key that is plainly a misspelling of one of ours."""
    absent = [key for key in OPTIONAL_KEYS if key not in values]
    for key in values:
        if key in KEYS:
            continue
        if nearest := difflib.get_close_matches(key, absent, n=1, cutoff=0.75):
            cause = f"unknown key {quoted(key)}; did you mean '{nearest[0]}'?"
            raise InputError(lines.get(key), "plus", cause)
        if re.fullmatch(r"g\d+", key):
            raise InputError(lines.get(key), "plus", f"unknown key {quoted(key)}; the players are g1 to g4")


def _suspect_keys(values: dict[str, Any]) -> list[str]:
    """Return the unknown keys whose value would suit a key that is absent: a number, or four names."""
    lacks_number, lacks_names = any(key not in values for key in NUMBER_KEYS), "players" not in values

    def would_suit(value: Any) -> bool:
        parts = value if isinstance(value, list) else [value]
        if len(parts) == 1:
            return lacks_number and str(parts[0]).isdigit()
        return lacks_names and len(parts) == scoring.SEATS

    return [key for key, value in values.items() if key not in KEYS and would_suit(value)]


def _get_strings(values: dict[str, Any], key: str, lines: dict[str, int]) -> list[str]:
    value = values.get(key)
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        found = "is missing" if key not in values else "is not a list of texts"
        raise InputError(lines.get(key), "plus", f'\'{key}\' {found}; expected a list such as ["cat", "dog"]')
    return [storable(entry.strip()) for entry in value]


def _get_number(values: dict[str, Any], key: str, default: int, least: int, lines: dict[str, int]) -> int:
    value = values.get(key, default)
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value).strip()
    found = re.fullmatch(r"([0-9]{1,10})(?:\.0)?", text)
    if not found or not least <= int(found[1]) <= limits.GAME_SCORE:
        expected = f"a whole number from {least} to {limits.GAME_SCORE:,}"
        raise InputError(lines.get(key), "plus", f"'{key}' is {quoted(text)}; expected {expected}")
    return int(found[1])

"""Scrabble+ logs: `dim_hand`, `num_letters` and the word lists `g1` to `g4`, as text or JSON."""

import difflib
import re
from typing import Any, NamedTuple

from pipeline import limits
from pipeline.errors import InputError, Warn, counted, quoted
from pipeline.kinds.json_text import parse_json
from pipeline.kinds.plus import scoring
from pipeline.kinds.plus.plus_keys import KEYS, NUMBER_KEYS, OPTIONAL_KEYS, SEAT_KEYS
from pipeline.kinds.plus.plus_sheet import is_sheet, read_sheet, unquoted
from pipeline.text import HEAD_BYTES, Document, is_comment, plain_punctuation, storable

_WRAPPERS = 3  # objects around a game
_OUR_KEY = re.compile(r"\b(g[1-4]|dim_hand|num_letters)[\"'”’]?\s?\s?[=:]", re.I)
_PREAMBLE = re.compile(r"(?:(?:(?:#|//).*+|[^\n{\[=`]*+)\n){1,9}(?=[ \t]*\{)")
_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|//).*) | ["']?(?P<key>\b\w{1,30})["']?[ \t]{0,20}[=:]
      | "(?P<double>[^"\n]*)" | '(?P<single>[^'\n]*)' | (?P<bare>[^\s,;\[\](){}"']+)
      | (?P<bracket>[\[\]"'])""",
    re.X,
)


class PlusLog(NamedTuple):
    players: list[str]
    words: list[list[str]]
    hand_size: int
    tile_count: int
    lines: dict[str, int]  # where each key stands
    doubtful: list[str]  # unknown keys that may have been meant for one that is absent


def is_plus(document: Document) -> bool:
    text = _without_preamble(document.text).lstrip()
    if text[:1] in ("{", "[") and _OUR_KEY.search(text):
        try:
            return any(_has_our_keys(list(game)) for game in _json_games(text))
        except InputError:
            return _has_our_keys(_OUR_KEY.findall(text))
    if is_sheet(document.head):
        return True
    lines = [line for line in document.head.split("\n") if line.strip() and not is_comment(line)][:4]
    opens_with_key = any(_OUR_KEY.match(line.lstrip(" \t{\"'")) for line in lines)
    is_program = re.search(r"^(?:```|def |import |from |class |print\()", document.head, re.M)
    return opens_with_key and not is_program and _has_our_keys(_OUR_KEY.findall(text))


def read_logs(document: Document) -> list[PlusLog]:
    written = _without_preamble(document.text)
    text = plain_punctuation(written)
    if text.lstrip()[:1] not in ("{", "[") and document.suffix != ".json":
        if is_sheet(text[:HEAD_BYTES]):
            return [_log(*game) for game in read_sheet(text)]
        return [_log(*_assignments(unquoted(text)))]
    try:
        games = _json_games(written)
    except InputError:
        if not (text.rstrip().endswith("}") and "'g1'" in text) and not _OUR_KEY.match(text.lstrip()):
            raise
        return [_log(*_assignments(text))]  # a Python dict, or the text form under the wrong name
    if not games:
        raise InputError(1, "plus", "no game; expected an object with the keys g1 to g4")
    lines = {
        key: text.count("\n", 0, at) + 1
        for key in KEYS
        if len(games) == 1 and (at := text.find(f'"{key}"')) >= 0
    }
    return [_log(game, lines) for game in games]


def play_log(log: PlusLog, warn: Warn) -> scoring.Result:
    for key in log.doubtful:
        warn(log.lines.get(key), "unknown-key", f"ignored {quoted(key)}; the keys are {', '.join(KEYS)}")
    try:
        result = scoring.play_out(log.words, log.hand_size, log.tile_count)
    except scoring.IllegalTurnError as error:
        named = "" if log.players == _unnamed() else f" ({log.players[error.seat]})"
        raise InputError(log.lines.get(SEAT_KEYS[error.seat]), "illegal-turn", f"{error}{named}") from None
    if left := sum(1 for _ in scoring.unplayed(log.words, len(result.turns))):
        round, seat = divmod(len(result.turns), scoring.SEATS)
        cause = f"player {seat + 1} has no word for turn {round + 1}, so the game stops"
        warn(log.lines.get(SEAT_KEYS[seat]), "out-of-turn", f"{cause} with {counted(left, 'word')} unplayed")
    return result


def _without_preamble(text: str) -> str:
    """JSON has no way to say a title or a comment, but people put them above it. Lines keep their numbers."""
    preamble = _PREAMBLE.match(text)
    return "\n" * preamble[0].count("\n") + text[preamble.end() :] if preamble else text


def _has_our_keys(keys: list[str]) -> bool:
    return len({key.strip().lower() for key in keys} & {*SEAT_KEYS, *NUMBER_KEYS}) > 1


def _unnamed() -> list[str]:
    return [f"Player {seat}" for seat in range(1, scoring.SEATS + 1)]


def _json_games(text: str) -> list[dict[str, Any]]:
    return _games_in(parse_json(text, _without_repeats), {}, _WRAPPERS)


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
            raise InputError(None, "plus", f"'{key}' is given twice")
        table[key] = value
    return table


def _assignments(text: str) -> tuple[dict[str, Any], dict[str, int]]:
    """`key = value` pairs, where a list may run over lines if it is in brackets."""
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    key, in_list = "", False
    for number, line in enumerate(text.split("\n"), 1):
        if (
            key
            and not in_list
            and line.strip()
            and not _starts_with_key(line)
            and not is_comment(line.strip())
        ):
            key = key if key in SEAT_KEYS and line[0] in " \t[" else _stray(key, line, number)
        for token in _TOKEN.finditer(line):
            group = token.lastgroup or ""
            if group == "key":
                _check_closed(in_list, key, lines)
                key = token[group].lower()
                if key in values and key in KEYS:
                    raise InputError(number, "plus", f"'{key}' is given twice")
                values[key], lines[key] = [], number
            elif group == "bracket" and key in KEYS:
                if token[group] in "\"'":
                    raise InputError(number, "plus", f"'{key}' has a quote that is not closed")
                in_list = token[group] == "["
            elif key and group != "comment":
                values[key].append(token[group])
    _check_closed(in_list, key, lines)
    return values, lines


def _starts_with_key(line: str) -> bool:
    first = _TOKEN.search(line)
    return first is None or first.lastgroup == "key"


def _stray(key: str, line: str, number: int) -> str:
    if key in KEYS:
        raise InputError(number, "plus", f"expected 'key = value', found {quoted(line.strip())}")
    return ""


def _check_closed(in_list: bool, key: str, lines: dict[str, int]) -> None:
    if in_list:
        raise InputError(lines[key], "plus", f"the list '{key}' has no closing ]")


def _log(written: dict[str, Any], lines: dict[str, int]) -> PlusLog:
    values = {key.strip().lower(): value for key, value in written.items()}
    _check_keys(values, lines)
    players = _strings(values, "players", lines) if values.get("players") else _unnamed()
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

"""Scrabble+ logs: `dim_hand`, `num_letters` and the word lists `g1` to `g4`, in any of three forms."""

import re

from lexmill.kinds.plus import scoring
from lexmill.kinds.plus.plus_json import read_json, without_preamble
from lexmill.kinds.plus.plus_keys import KEYS, NUMBER_KEYS, SEAT_KEYS, UNNAMED, PlusLog, Written, checked
from lexmill.kinds.plus.plus_sheet import is_sheet, read_sheet, unquoted
from lexmill.kinds.plus.plus_text import read_text
from lexmill.support.errors import InputError, Warn, counted, quoted
from lexmill.support.text import HEAD_BYTES, Document, is_comment, plain_punctuation

_OUR_KEY = re.compile(r"\b(g[1-4]|dim_hand|num_letters)[\"'”’]?\s?\s?[=:]", re.I)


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


def _has_our_keys(keys: list[str]) -> bool:
    return len({key.strip().lower() for key in keys} & {*SEAT_KEYS, *NUMBER_KEYS}) > 1

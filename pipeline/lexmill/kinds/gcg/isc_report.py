"""Parse game reports of the Internet Scrabble Club (ISC) into the same GameLog as GCG.

    Internet Scrabble Club, 10:Sep:10, dictionary: TWL98, time: 3 0 rated, noescape: ON, challenge: DOUBLE
    1500 hookbot  -  acehrst      1400 tilebot  -  deiorsu
    1)  H7 cat 10 - ehrstno          CHANGE - ?aeiers
    hookbot = 10                     tilebot = 0

Much is the reverse of GCG. The letter of a square is its row, a capital is a blank, and the rack that follows
a turn is the one for the next.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.game_log import GameLog, Player
from lexmill.metadata.parsing.dates import read_date
from lexmill.scrabble.notation import read_square
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import Document, name_key, plain_punctuation

_HEADING = re.compile(r"\W{0,9}Internet Scrabble Club\b(?=.*\bdictionary ?:)", re.I)
_DICTIONARY = re.compile(r"dictionary ?: *([^\s,]+)", re.I)
_DAY = re.compile(r"\b(\d\d?):([a-z]{3,9}):(\d\d)\b", re.I)
_RACK = r"(?P<rack>-{2,}|(?:[^\W\d]|\?)++)(?!\S)"
_PLAYER = re.compile(rf"(?<!\S)(?:\d{{1,5}}\s++)?(?P<name>\S++)\s++-\s++{_RACK}")
_NUMBERED = re.compile(r"\d++\)")
_TURN = re.compile(
    r"(?<![^\s)])(?:(?P<square>[A-Z]\d\d?|\d\d?[A-Z])\s++(?P<word>\S++)\s++(?P<score>\d{1,6})"
    r"|(?P<exchange>CHANGE)(?:\s++(?P<count>\d))?|PASS?)(?!\S)"
    rf"(?:\s++-(?!\S)(?:\s++(?!CHANGE\b|PASS?\b){_RACK})?)?"
)
_FINAL_SCORE = re.compile(r"(?<!\S)(\S+?)\s*+=\s*+(-?\d{1,6})(?!\S)")
_BROKE_OFF = [-1, -1]  # the final scores of a game that has no result
_LINES_BEFORE = 20  # how far down the heading may be, as in an e-mail

_Lines = list[tuple[int, str]]


def is_isc(document: Document) -> bool:
    lines = [line for line in document.head.split("\n") if line.strip()][:_LINES_BEFORE]
    return any(map(_HEADING.match, map(str.strip, lines))) and "```" not in document.head


def read_report(document: Document, warn: Warn) -> list[GameLog]:
    """Parse a report's games. One that cannot be read is left out with a warning; if all are, it raises."""
    lines = [(number, plain_punctuation(line)) for number, line in document.lines()]
    starts = [place for place, (_, line) in enumerate(lines) if _HEADING.match(line)]
    games, faults = [], []
    for start, end in pairwise([*starts, len(lines)]):
        try:
            games.append(_read_game(lines[start:end], warn))
        except InputError as fault:
            faults.append(fault)
    if not games:
        raise faults[0]
    for each in faults:
        warn(each.line, each.code, f"{each.cause}. This game is left out")
    return games


def _read_game(lines: _Lines, warn: Warn) -> GameLog:
    (number, heading), *rest = lines
    log = _read_heading(number, heading)
    first = next((place for place, (_, line) in enumerate(rest) if len(_PLAYER.findall(line)) == 2), None)
    if first is None or _NUMBERED.match(rest[first][1]):
        cause = "expected a line of players, such as '1500 ann - acehrst  1400 bob - deiorsu'"
        raise InputError(number, "player", cause)
    players = list(_PLAYER.finditer(rest[first][1]))
    log.players = {seat: Player(found["name"], found["name"]) for seat, found in enumerate(players)}
    racks = [_matched_rack(found) for found in players]
    for number, line in rest[first + 1 :]:
        if numbered := _NUMBERED.match(line):
            _add_turns(log, racks, number, line[numbered.end() :], warn)
        elif scores := _final_scores(log, line):
            log.final_scores = scores
        elif not log.final_scores and (_TURN.search(line) or _FINAL_SCORE.search(line)):
            _warn_unreadable(log, number, line, warn)
        elif re.search(r"\w", line):
            log.notes.setdefault(-1, []).append(line)
    _settle_closing_pass(log, racks)
    if log.final_scores == _BROKE_OFF:
        log.final_scores = []
    return log


def _settle_closing_pass(log: GameLog, racks: list[str]) -> None:
    """Drop the `PAS` that ISC writes after a player has gone out, given the racks at the end.

    Any other `PAS` just before the final scores may be ISC's too, so it is kept but not graded.
    """
    turns = [(seat, kind) for _, seat, kind, *_ in log.events[-2:]]
    if not turns or turns[-1][1] != e.PASS:
        return
    seat, kind = turns[0]
    if kind == e.PLAY and not racks[seat]:
        log.events.pop()
    elif log.final_scores:
        log.trusted_events = min(log.trusted_events, len(log.events) - 1)


def _read_heading(number: int, heading: str) -> GameLog:
    """Start a GameLog with the date and the lexicon of a game's heading line."""
    # `10:Sep:10` is day, month, year. An apostrophe tells `read_date` which number is the year.
    log = GameLog(date=read_date(_DAY.sub(r"\1 \2 '\3", heading))[0].date)
    log.header["description"] = heading
    if dictionary := _DICTIONARY.search(heading):
        log.header["lexicon"], log.header_lines["lexicon"] = dictionary[1], number
    return log


def _add_turns(log: GameLog, racks: list[str], number: int, text: str, warn: Warn) -> None:
    """Append the turns of one numbered line to the log, and update `racks` for the next line."""
    turns = list(_TURN.finditer(text))
    if len(turns) > len(racks) or _TURN.sub("", text).strip(" \t-"):
        _warn_unreadable(log, number, text.strip(), warn)
        turns = list(_before_other_text(turns, text))[: len(racks)]
    if len(log.events) + len(turns) > limits.GAME_EVENTS:
        raise InputError(number, "too-large", f"more than {limits.GAME_EVENTS:,} events in one game")
    for seat, turn in enumerate(turns):
        kind = e.PLAY if turn["square"] else e.EXCHANGE if turn["exchange"] else e.PASS
        y, x, is_across = read_square(turn["square"] or "") or e.NO_SQUARE
        subject, score = (turn["word"] or "").swapcase() or turn["count"] or "", int(turn["score"] or 0)
        player = log.players[seat]
        player.total += score
        vertical = kind == e.PLAY and not is_across
        log.events.append((number, seat, kind, racks[seat], x, y, vertical, subject, score, player.total))
        racks[seat] = racks[seat] if kind == e.PASS and not turn["rack"] else _matched_rack(turn)


def _before_other_text(turns: list[re.Match[str]], text: str) -> Iterator[re.Match[str]]:
    """Yield the turns that come before any unreadable text, after which it is unclear whose turn it is."""
    end = 0
    for turn in turns:
        if text[end : turn.start()].strip():
            return
        end = turn.end()
        yield turn


def _matched_rack(found: re.Match[str]) -> str:
    return (found["rack"] or "").strip("-").upper()


def _final_scores(log: GameLog, line: str) -> list[int]:
    """Return the scores by seat from a line such as `ann = 410  bob = 388`, or none if it is another line."""
    written = {name_key(name): int(score) for name, score in _FINAL_SCORE.findall(line)}
    keys = [name_key(player.name) for player in log.players.values()]
    return [written[key] for key in keys] if written.keys() == set(keys) else []


def _warn_unreadable(log: GameLog, number: int, line: str, warn: Warn) -> None:
    log.trusted_events = min(log.trusted_events, len(log.events))
    cause = "expected turns such as '1) H7 cat 10 - ehrstno  CHANGE - ?aeiers', or the final scores"
    warn(number, "event", f"cannot read {quoted(line, 60)}; {cause}. Later turns are not graded")

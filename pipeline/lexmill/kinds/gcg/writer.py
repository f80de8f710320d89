"""Write a game as GCG, in the strict form that Quackle and Woogles read, with review findings as notes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.game_log import HEADER, EventLine, GameLog, LoggedGame
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.move import play_on
from lexmill.scrabble.notation import read_boards
from lexmill.scrabble.rules import Rules
from lexmill.support.text import column_name

_TAG = "lexmill: "  # starts a finding, so that the next review can replace it
# A finding is one sentence, which names the best move. The text before and after it is the user's.
_IN_SENTENCE = r"(?:[^.]|\.(?=\S))"
_FINDING = re.compile(rf" ?{_TAG}(?:(?!{_TAG}){_IN_SENTENCE}){{0,200}}?the best move{_IN_SENTENCE}*+\.?")
_ACTIONS = {
    e.PASS: "-",
    e.EXCHANGE: "-{}",
    e.WITHDRAWN: "--",
    e.CHALLENGE_BONUS: "(challenge)",
    e.END_RACK: "({})",
    e.TIME_PENALTY: "(time)",
}


def write_gcg(game: LoggedGame, turns: pl.DataFrame, findings: Mapping[int, str]) -> str:
    """Return a game as GCG. `findings`, by turn, join the log's notes, since Quackle keeps one per turn."""
    log, nicknames = game.log, _unique_nicknames(game.log)
    lines = ["#character-encoding UTF-8"]
    lines += [f"#player{seat + 1} {nicknames[seat]} {log.players[seat].name}" for seat in sorted(nicknames)]
    lines += [f"#{name} {log.header[name]}" for name in HEADER if log.header.get(name)]
    lines += _note_lines(log, -1, None)
    replayed = turns.drop_nulls("move").rows_by_key("turn", named=True, unique=True)
    totals = dict.fromkeys(nicknames, 0)
    for index, event in enumerate(log.events):
        seat, total = event[1], event[-1]
        turn = replayed.get(index + 1)
        play = _format_play(turn, game.setup.rules) if game.setup and turn else None
        lines.append(f">{nicknames[seat]}: {_format_event(event, play, totals[seat])}")
        lines += _note_lines(log, index, findings.get(index + 1))
        totals[seat] = total
    lines += [pragma for pragma in log.pragmas if re.match(r"#rack\d", pragma)]
    return "\n".join(lines) + "\n"


def has_findings(text: str) -> bool:
    """Return whether the text of a log holds a note that `lexmill review` wrote."""
    return _FINDING.search(text) is not None


def without_findings(text: str) -> str:
    """Return the text of a log without the findings, and without the notes that held nothing else."""
    return re.sub(r"(?m)^#note *\n", "", "\n".join(_FINDING.sub("", line) for line in text.split("\n")))


def _unique_nicknames(log: GameLog) -> dict[int, str]:
    """Return a one-word nickname for each seat, numbered if two would be the same."""
    words = {seat: re.sub(r"[\s:]+", "_", player.nickname) for seat, player in log.players.items()}
    are_alike = len(set(words.values())) < len(words)
    return {seat: f"{word}{seat + 1}" if are_alike else word for seat, word in words.items()}


def _format_event(event: EventLine, play: tuple[str, str] | None, before: int) -> str:
    """Write an event as `RACK ACTION SCORE TOTAL`. `before` is the player's total before it."""
    _, _, kind, rack, x, y, vertical, subject, score, total = event
    if kind == e.PLAY:
        square = f"{column_name(x)}{y + 1}" if vertical else f"{y + 1}{column_name(x)}"
        action, laid = play or (f"{square} {subject}", "")
        rack = rack or laid
    else:
        action = _ACTIONS[kind].format(subject.upper())
    if kind == e.END_RACK:
        rack = subject if score < 0 else ""
    elif kind == e.EXCHANGE and not subject.isdecimal():
        rack = rack or subject
    points = f"-{abs(score or before - total)}" if kind == e.WITHDRAWN else f"{score:+}"
    return f"{rack.upper()} {action} {points} {total}"


def _format_play(turn: dict[str, Any], rules: Rules) -> tuple[str, str]:
    """Return a play as GCG, with a dot for each tile played through, and the tiles that it takes."""
    board, tiles = read_boards([turn["board"]], rules)[0][0], rules.tiles.encode(turn["tiles"], apart=True)
    move = play_on(board, turn["x"], turn["y"], turn["vertical"], tiles, 0)
    word = rules.tiles.decode(bytes(move.tiles[n] * (move.new >> n & 1) for n in range(move.length)))
    return f"{turn['move'].split()[0]} {word}", rules.tiles.decode(bytes(min(tile, BLANK) for tile in tiles))


def _note_lines(log: GameLog, index: int, finding: str | None) -> Iterator[str]:
    """Yield an event's `#note` line, if any: the log's own text, and `finding` in place of an old one."""
    own = " ".join(filter(None, (_FINDING.sub("", line).strip() for line in log.notes.get(index, []))))
    if text := " ".join(filter(None, [own, finding and _TAG + finding])):
        yield f"#note {text}"

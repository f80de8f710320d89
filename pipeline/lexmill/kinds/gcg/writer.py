"""Write a game as GCG, in the strict form that Quackle and Woogles read, with review findings as notes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg import final_scores, placeholders
from lexmill.kinds.gcg.events import EventLine
from lexmill.kinds.gcg.game_log import HEADER, GameLog, LoggedGame
from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.declared_rules import engine_spelling
from lexmill.scrabble.move import play_on
from lexmill.scrabble.notation import read_boards
from lexmill.scrabble.rules import Rules
from lexmill.support.text import column_name
from lexmill.tables.games import IS_GUESSED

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
    assert game.setup  # a game without one cannot be reviewed
    log, nicknames, rules = game.log, _unique_nicknames(game.log), game.setup.rules
    lines = ["#character-encoding UTF-8"]
    lines += [f"#player{seat + 1} {nicknames[seat]} {log.players[seat].name}" for seat in sorted(nicknames)]
    lines += [f"#{name} {log.header[name]}" for name in HEADER if log.header.get(name)]
    lines += _note_lines(log, -1, final_scores.scores_note(log), None)
    plays = {turn["turn"] - 1: _format_play(turn, rules) for turn in turns.drop_nulls("move").to_dicts()}
    laid = {index: tiles for index, (_, tiles) in plays.items()}
    events = [*_without_guesses(log.events, turns), *final_scores.closing_events(log, laid, rules)]
    totals = dict.fromkeys(nicknames, 0)
    for index, (event, remarks) in enumerate(placeholders.complete_events(events, laid, rules.tiles)):
        seat, total = event[1], event[-1]
        text = _format_event(event, plays[index][0] if index in plays else None, totals[seat])
        lines.append(f">{nicknames[seat]}: {engine_spelling(text, rules.tiles)}")
        lines += _note_lines(log, index, remarks, findings.get(index + 1))
        totals[seat] = total
    lines += [engine_spelling(pragma, rules.tiles) for pragma in log.pragmas if re.match(r"#rack\d", pragma)]
    return "\n".join(lines) + "\n"


def read_remarks(logs: list[GameLog], text: str) -> None:
    """Act on the remarks that `write_gcg` left in the notes of the logs, if their text has any."""
    for log in logs if placeholders.MARK in text or final_scores.MARK in text else ():
        placeholders.forget_placeholders(log)
        final_scores.restore_final_scores(log)


def has_findings(text: str) -> bool:
    """Return whether the text of a log holds a note that `lexmill review` wrote."""
    return _FINDING.search(text) is not None


def without_findings(text: str) -> str:
    """Return the text of a log without the findings, and without the notes that held nothing else."""
    return re.sub(r"(?m)^#note *\n", "", "\n".join(_FINDING.sub("", line) for line in text.split("\n")))


def _without_guesses(events: list[EventLine], turns: pl.DataFrame) -> Iterator[EventLine]:
    """Take the rack from each exchange or pass whose rack is in doubt, and only count its tiles."""
    counts = dict(turns.filter(IS_GUESSED).select(pl.col("turn") - 1, "tiles_used").iter_rows())
    for index, (line, seat, kind, rack, x, y, vertical, subject, score, total) in enumerate(events):
        if index in counts:
            rack, subject = "", str(counts[index] or "")
        yield line, seat, kind, rack, x, y, vertical, subject, score, total


def _unique_nicknames(log: GameLog) -> dict[int, str]:
    """Return a one-word nickname for each seat, numbered if two would be the same."""
    words = {seat: re.sub(r"[\s:]+", "_", player.nickname) for seat, player in log.players.items()}
    are_alike = len(set(words.values())) < len(words)
    return {seat: f"{word}{seat + 1}" if are_alike else word for seat, word in words.items()}


def _format_event(event: EventLine, play: str | None, before: int) -> str:
    """Write an event as `RACK ACTION SCORE TOTAL`. `before` is the player's total before it."""
    _, _, kind, rack, x, y, vertical, subject, score, total = event
    if kind == e.PLAY:
        square = f"{column_name(x)}{y + 1}" if vertical else f"{y + 1}{column_name(x)}"
        action = play or f"{square} {subject}"
    else:
        action = _ACTIONS[kind].format(subject.upper())
    if kind == e.END_RACK:
        rack = subject if score < 0 else ""
    points = f"-{abs(score or before - total)}" if kind == e.WITHDRAWN else f"{score:+}"
    return f"{rack.upper()} {action} {points} {total}"


def _format_play(turn: dict[str, Any], rules: Rules) -> tuple[str, str]:
    """Return a play as GCG, with a dot for each tile played through, and the tiles that it takes."""
    board, tiles = read_boards([turn["board"]], rules)[0][0], rules.tiles.encode(turn["tiles"], apart=True)
    move = play_on(board, turn["x"], turn["y"], turn["vertical"], tiles, 0)
    word = rules.tiles.decode(bytes(move.tiles[n] * (move.new >> n & 1) for n in range(move.length)))
    return f"{turn['move'].split()[0]} {word}", rules.tiles.decode(bytes(min(tile, BLANK) for tile in tiles))


def _note_lines(log: GameLog, index: int, remarks: list[str], finding: str | None) -> Iterator[str]:
    """Yield an event's `#note` line, if any: the log's own text, `remarks`, and the new `finding`."""
    own = " ".join(filter(None, (_FINDING.sub("", line).strip() for line in log.notes.get(index, []))))
    if text := " ".join(filter(None, [own, *remarks, finding and _TAG + finding])):
        yield f"#note {text}"

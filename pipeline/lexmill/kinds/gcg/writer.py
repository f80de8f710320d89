"""Writing a game as GCG, in the strict form that Quackle and Woogles read."""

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

_OURS = "lexmill: "  # starts a finding, so that the next review can replace it
# A finding is one sentence, which names the best move. The text before and after it is the user's.
_IN_SENTENCE = r"(?:[^.]|\.(?=\S))"
_FINDING = re.compile(rf" ?{_OURS}(?:(?!{_OURS}){_IN_SENTENCE}){{0,200}}?the best move{_IN_SENTENCE}*+\.?")
_ACTIONS = {
    e.PASS: "-",
    e.EXCHANGE: "-{}",
    e.WITHDRAWN: "--",
    e.CHALLENGE_BONUS: "(challenge)",
    e.END_RACK: "({})",
    e.TIME_PENALTY: "(time)",
}


def write_gcg(game: LoggedGame, turns: pl.DataFrame, findings: Mapping[int, str]) -> str:
    """`findings` are by turn. Each joins the log's own note, since Quackle keeps one note for an event."""
    log, nicknames = game.log, _nicknames(game.log)
    lines = ["#character-encoding UTF-8"]
    lines += [f"#player{seat + 1} {nicknames[seat]} {log.players[seat].name}" for seat in sorted(nicknames)]
    lines += [f"#{name} {log.header[name]}" for name in HEADER if log.header.get(name)]
    lines += _note(log, -1, None)
    replayed = turns.drop_nulls("move").rows_by_key("turn", named=True, unique=True)
    totals = dict.fromkeys(nicknames, 0)
    for index, event in enumerate(log.events):
        seat, total = event[1], event[-1]
        play = (
            _as_replayed(replayed[index + 1], game.setup.rules)
            if game.setup and index + 1 in replayed
            else None
        )
        lines += [
            f">{nicknames[seat]}: {_event(event, play, totals[seat])}",
            *_note(log, index, findings.get(index + 1)),
        ]
        totals[seat] = total
    lines += [pragma for pragma in log.pragmas if re.match(r"#rack\d", pragma)]
    return "\n".join(lines) + "\n"


def has_findings(text: str) -> bool:
    return _FINDING.search(text) is not None


def without_findings(text: str) -> str:
    """Return the text of a log without the findings, and without the notes that held nothing else."""
    return re.sub(r"(?m)^#note *\n", "", "\n".join(_FINDING.sub("", line) for line in text.split("\n")))


def _nicknames(log: GameLog) -> dict[int, str]:
    """Each is one word, and differs from the others."""
    words = {seat: re.sub(r"[\s:]+", "_", player.nickname) for seat, player in log.players.items()}
    are_alike = len(set(words.values())) < len(words)
    return {seat: f"{word}{seat + 1}" if are_alike else word for seat, word in words.items()}


def _event(event: EventLine, play: tuple[str, str] | None, before: int) -> str:
    _, _, kind, rack, x, y, vertical, subject, score, total = event
    if kind == e.PLAY:
        action, laid = play or (
            f"{column_name(x)}{y + 1} {subject}" if vertical else f"{y + 1}{column_name(x)} {subject}",
            "",
        )
        rack = rack or laid
    else:
        action = _ACTIONS[kind].format(subject.upper())
    if kind == e.END_RACK:
        rack = subject if score < 0 else ""
    elif kind == e.EXCHANGE and not subject.isdecimal():
        rack = rack or subject
    points = f"-{abs(score or before - total)}" if kind == e.WITHDRAWN else f"{score:+}"
    return f"{rack.upper()} {action} {points} {total}"


def _as_replayed(turn: dict[str, Any], rules: Rules) -> tuple[str, str]:
    """The play, with a dot for each tile that was on the board; and the tiles that it takes of a rack."""
    board, tiles = read_boards([turn["board"]], rules)[0][0], rules.tiles.encode(turn["tiles"], apart=True)
    move = play_on(board, turn["x"], turn["y"], turn["vertical"], tiles, 0)
    word = rules.tiles.decode(bytes(move.tiles[n] * (move.new >> n & 1) for n in range(move.length)))
    return f"{turn['move'].split()[0]} {word}", rules.tiles.decode(bytes(min(tile, BLANK) for tile in tiles))


def _note(log: GameLog, index: int, finding: str | None) -> Iterator[str]:
    own = " ".join(filter(None, (_FINDING.sub("", line).strip() for line in log.notes.get(index, []))))
    if text := " ".join(filter(None, [own, finding and _OURS + finding])):
        yield f"#note {text}"

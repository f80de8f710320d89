"""A whole log: pragmas, players, notes and running totals. Flaws are warnings, and the game is kept."""

import codecs
import datetime
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.actions import Action, read_action
from lexmill.scrabble.declared_rules import SUPER_BOARD, Declared
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import HEAD_BYTES, Document, name_key

EventLine = tuple[int, int, int, str, int, int, bool, str, int, int]
EVENT_FIELDS = ("line", "seat", "kind", "rack", "x", "y", "vertical", "subject", "score", "total")

HEADER = ("title", "description", "id", "lexicon", "game-type", "board-layout", "tile-distribution")
_CUSTOM_BOARD = "game-board"
_PROSE = ("title", "description")
_KNOWN = {*HEADER, _CUSTOM_BOARD, "character-encoding", "tile-set", "tile", "note", "incomplete", "-"}
_ENCODING = re.compile(rb"^#character-encoding[ \t]+([\w-]+(?: \d+-\d+)?)", re.I | re.M)
_SEATED = re.compile(r"(player|rack)([1-9][0-9]?)")
_SIGNS = re.compile(
    r"#(?:player[12]|character-encoding)[ \t]+\S"
    r"|> ?[^\s:]{1,80} ?:.{0,40}\s(?:\d+[A-Z]|[A-Z]\d+)\s+\S+\s+\+\d",
    re.I,
)


@dataclass(slots=True)
class Player:
    nickname: str
    name: str
    total: int = 0
    last_score: int = 0


@dataclass(slots=True)
class GameLog:
    players: dict[int, Player] = field(default_factory=dict)  # by seat, from 0
    events: list[EventLine] = field(default_factory=list)
    notes: dict[int, list[str]] = field(default_factory=dict)  # by event; -1 is the game itself
    header: dict[str, str] = field(default_factory=dict)
    header_lines: dict[str, int] = field(default_factory=dict)
    pragmas: list[str] = field(default_factory=list)
    trusted_events: int = limits.GAME_EVENTS  # after a play that could not be read, the board is unknown
    # GCG has neither of these.
    date: datetime.date | None = None
    final_scores: list[int] = field(default_factory=list)

    @property
    def game_type(self) -> str:
        return self.header.get("game-type", "classic").lower()

    @property
    def declared(self) -> Declared:
        board = self.header.get("board-layout") or (SUPER_BOARD if self.game_type.endswith("_super") else "")
        return Declared(self.header.get("tile-distribution", ""), board)

    @property
    def has_ended(self) -> bool:
        """Whether an end-rack line follows the last play."""
        kinds = (kind for _, _, kind, *_ in reversed(self.events) if kind in (e.PLAY, e.END_RACK))
        return next(kinds, None) == e.END_RACK

    @property
    def is_custom(self) -> bool:
        return _CUSTOM_BOARD in self.header


def declared_encoding(data: bytes) -> str:
    """For a log that is not Unicode. One that says Latin-1 is nearly always its superset, Windows-1252."""
    if found := _ENCODING.search(data, 0, HEAD_BYTES):
        with suppress(LookupError):
            name = codecs.lookup(found[1].decode()).name
            if name != "iso8859-1" and name.startswith(("iso8859", "cp125", "koi8", "mac")):
                return name
    return "cp1252"


def is_gcg(document: Document) -> bool:
    """Whether a player or a play comes before more than a title's worth of other text."""
    other_lines = 0
    for line in map(str.strip, document.head.split("\n")):
        if _SIGNS.match(line):
            return line[0] == "#" or other_lines < document.head.count("\n>") or not other_lines
        other_lines += bool(line) and line[0] not in "#>"
        if other_lines > 4 or line.startswith("```"):  # a log in a code block is only quoted
            break
    return False


def read_games(document: Document, warn: Warn) -> list[GameLog]:
    """Usually one game; more if logs were joined end to end."""
    reader, lines = _Reader(warn), document.lines()
    later_games = _later_games(lines) if document.text.lower().count("#player1") > 1 else set()
    for number, line in lines:
        if number in later_games:
            reader.new_game()
        if line[0] == ">":
            reader.event(number, line)
        elif line[0] != "#" or not reader.pragma(number, line):
            reader.other_text(number, line)
    if not any(game.events for game in reader.games):
        if reader.first_unreadable:
            raise reader.first_unreadable
        if not reader.game.players:
            raise InputError(
                1, "gcg", "no players and no events; expected lines such as '>ann: ACEHRST 8G CAT +10 10'"
            )
    return [game for game in reader.games if game.players]


def _later_games(lines: list[tuple[int, str]]) -> set[int]:
    """Where each game but the first starts: at the header round a second `#player1`."""
    starts, header_start, has_player, has_events = set(), None, False, False
    for number, line in lines:
        name = line[1:].split(None, 1)[0].lower() if line[0] == "#" and line[1:] else ""
        is_header = name in (*HEADER, "character-encoding", "player1", "player2")
        header_start = (header_start or number) if is_header else None
        if name == "player1" and has_player and has_events:
            starts.add(header_start or number)
            has_events = False
        has_player, has_events = has_player or name == "player1", has_events or line[0] == ">"
    return starts


class _Reader:
    """The state that one line leaves for the next."""

    def __init__(self, warn: Warn) -> None:
        self.warn = warn
        self.games: list[GameLog] = []
        self.first_unreadable: InputError | None = None
        self.new_game()

    def new_game(self) -> None:
        self.game = GameLog()
        self.games.append(self.game)
        self.seats: dict[str, list[int]] = {}
        self.note: list[str] | None = None  # the note that plain text continues
        self.last_pragma = ""

    def pragma(self, number: int, line: str) -> bool:
        """False for a line that only continues a note."""
        name, *rest = line[1:].split(None, 1) or [""]
        name, text = name.lower(), rest[0] if rest else ""
        seated = _SEATED.fullmatch(name)
        if self.note is not None and not seated and name not in _KNOWN:
            return False
        if name == "-":
            self._continue_pragma(number, line, text)
            return True
        self.note, self.last_pragma = None, name
        if name == "note":
            self.note = self.game.notes.setdefault(len(self.game.events) - 1, [])
            self.note.append(text)
        elif seated and seated[1] == "player":
            self._declare_player(number, int(seated[2]) - 1, text)
        else:
            self._keep_pragma(number, line, name, text)
        return True

    def _keep_pragma(self, number: int, line: str, name: str, text: str) -> None:
        if name in _PROSE and self.game.header.get(name, text) != text:
            self.game.header[name] += f" {text}"
        elif name in HEADER or name == _CUSTOM_BOARD:
            self.game.header[name], self.game.header_lines[name] = text, number
        if name == _CUSTOM_BOARD:
            self.warn(
                number,
                "custom-rules",
                f"#{name} is kept as text and not acted on; give the rules in a rule file",
            )
        if name not in (*HEADER, "character-encoding") and line[1:2].strip():
            self.game.pragmas.append(line)

    def _continue_pragma(self, number: int, line: str, text: str) -> None:
        if self.note is not None:
            self.note.append(text)
        elif self.last_pragma in _PROSE:
            self.game.header[self.last_pragma] += f" {text}"
        else:
            self.game.pragmas.append(line)
            self.warn(number, "custom-rules", "this continuation line is kept as text and not acted on")

    def other_text(self, number: int, line: str) -> None:
        nickname, _, rest = line.partition(":")
        is_event = nickname in self.seats and read_action(rest) is not None
        if self.note is not None and not is_event:
            self.note.append(line)
        elif not is_event and self.last_pragma in _PROSE and not self.game.events:
            self.game.header[self.last_pragma] += f" {line}"
        elif self.game.events or is_event:
            self._unreadable(number, line, "an event starts with '>' and a comment with '#note'")

    def _declare_player(self, number: int, seat: int, text: str) -> None:
        nickname, *name = text.split(None, 1) or [""]
        if not nickname or seat in self.game.players or seat >= limits.GAME_PLAYERS:
            self.warn(
                number,
                "player",
                f"ignored #player{seat + 1}: it has no name, or that seat is taken or too high",
            )
            return
        self.game.players[seat] = Player(nickname, name[0] if name else nickname)
        self.seats.setdefault(nickname, []).append(seat)

    def event(self, number: int, line: str) -> None:
        nickname, _, text = line[1:].partition(":")
        seats = self.seats.get(nickname)
        if seats is None:
            nickname, text = self._split_nickname(line[1:].lstrip())
        action = read_action(text)
        if seats is None and self.note is not None and self._is_quotation(line, nickname, action):
            self.note.append(line)
            return
        self.note = None
        if action is None or not nickname:
            self._unreadable(number, line, "expected '>nickname: RACK ACTION SCORE TOTAL'")
            return
        if len(self.game.events) >= limits.GAME_EVENTS:
            raise InputError(number, "too-large", f"more than {limits.GAME_EVENTS:,} events in one game")
        seats = seats or self._seats_of(number, nickname)
        self._add(number, seats[0] if len(seats) == 1 else self._seat_by_turn(seats, action), action)

    def _is_quotation(self, line: str, nickname: str, action: Action | None) -> bool:
        """A line that starts with a player's name is meant for an event, even if it cannot be read."""
        names = {name_key(name) for each in self.game.players.values() for name in (each.nickname, each.name)}
        if name_key(nickname) in names or name_key(nickname.partition(" ")[0]) in names:
            return False
        return action is None or (line[1] == " " and len(self.game.players) > 1)

    def _add(self, number: int, seat: int, action: Action) -> None:
        kind, rack, (x, y, vertical), subject, score, total = action
        player = self.game.players[seat]
        # One old program records a withdrawal as +0, and still restores the total.
        expected = player.total + (-player.last_score if kind == e.WITHDRAWN and not score else score)
        if total is None:
            total = expected
        elif total != expected:
            self.warn(
                number,
                "total-differs",
                f"the total is {total}, but {player.total} {score:+} makes {expected}",
            )
        if kind == e.EXCHANGE:
            subject = self._exchanged(number, rack, subject)
        player.total, player.last_score = total, score
        self.game.events.append((number, seat, kind, rack, x, y, vertical, subject, score, total))

    def _exchanged(self, number: int, rack: str, tiles: str) -> str:
        if tiles.isdecimal() or not rack or not Counter(tiles.upper()) - Counter(rack.upper()):
            return tiles
        self.warn(
            number, "exchange", f"{quoted(tiles)} is not on the rack {quoted(rack)}; only the count is kept"
        )
        return str(len(re.findall(r"\[[^\]]{1,8}\]|.", tiles)))

    def _split_nickname(self, text: str) -> tuple[str, str]:
        """A declared nickname may itself hold a colon."""
        for nickname in self.seats:
            if ":" in nickname and text.startswith(nickname + ":"):
                return nickname, text[len(nickname) + 1 :]
        nickname, _, rest = text.partition(":")
        return nickname.strip(), rest

    def _seats_of(self, number: int, nickname: str) -> list[int]:
        """For a nickname that is not spelt as declared, or not declared."""
        players = self.game.players
        wanted = name_key(nickname)
        seats = [seat for seat, player in players.items() if name_key(player.nickname) == wanted]
        seats = (
            self.seats.get(nickname) or seats or [s for s, p in players.items() if name_key(p.name) == wanted]
        )
        if not seats:
            seat = min(set(range(limits.GAME_PLAYERS + 1)) - players.keys())
            if seat == limits.GAME_PLAYERS:
                raise InputError(number, "player", f"more than {limits.GAME_PLAYERS} players")
            self.warn(number, "player", f"{quoted(nickname)} has no #player line; taken as player {seat + 1}")
            players[seat], seats = Player(nickname, nickname), [seat]
        self.seats[nickname] = seats
        return seats

    def _seat_by_turn(self, seats: list[int], action: Action) -> int:
        """When players share a nickname, turns alternate; other events go by whose total they continue."""
        kind, _, _, _, score, total = action
        movers = (seat for _, seat, earlier, *_ in reversed(self.game.events) if earlier <= e.EXCHANGE)
        last = next(movers, seats[-1])
        following = next((seat for seat in seats if seat > last), seats[0])
        if kind <= e.EXCHANGE or last not in seats:
            return following
        return next((s for s in (last, following) if self.game.players[s].total + score == total), last)

    def _unreadable(self, number: int, line: str, advice: str) -> None:
        cause = f"cannot read {quoted(line, 60)}; {advice}"
        self.first_unreadable = self.first_unreadable or InputError(number, "event", cause)
        if re.search(r"\s[+-][1-9]|\s(?:\d\d?[A-Z]|[A-Z]\d\d?)\s", line):
            self.game.trusted_events = min(self.game.trusted_events, len(self.game.events))
            cause += ". It may be a play, so later turns are not graded"
        self.warn(number, "event", cause)

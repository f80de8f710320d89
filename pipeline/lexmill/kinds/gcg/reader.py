"""Parse GCG logs: pragmas, players, notes and event lines. A flaw is a warning, and the game is kept."""

import re
from collections import Counter

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.actions import Action, read_action
from lexmill.kinds.gcg.events import EventLine
from lexmill.kinds.gcg.game_log import CUSTOM_BOARD, HEADER, UNKNOWN_TILE, GameLog, Player
from lexmill.support import limits
from lexmill.support.errors import InputError, Warn, quoted
from lexmill.support.text import Document, name_key

_TEXT_PRAGMAS = ("title", "description")
_KNOWN_PRAGMAS = {*HEADER, CUSTOM_BOARD, "character-encoding", "tile-set", "tile", "note", "incomplete", "-"}
_SEAT_PRAGMA = re.compile(r"(player|rack)([1-9][0-9]?)")
_PLAYER_OR_PLAY = re.compile(
    r"#(?:player[12]|character-encoding)[ \t]+\S"
    r"|> ?[^\s:]{1,80} ?:.{0,40}\s(?:\d+[A-Z]|[A-Z]\d+)\s+\S+\s+\+\d",
    re.I,
)


def is_gcg(document: Document) -> bool:
    """Return whether a `#player` line or a play comes within the first few lines of other text."""
    other_lines = 0
    for line in map(str.strip, document.head.split("\n")):
        if _PLAYER_OR_PLAY.match(line):
            return line[0] == "#" or other_lines < document.head.count("\n>") or not other_lines
        other_lines += bool(line) and line[0] not in "#>"
        if other_lines > 4 or line.startswith("```"):  # a log in a code block is only quoted
            break
    return False


def read_logs(document: Document, warn: Warn) -> list[GameLog]:
    """Parse the games of a GCG file. There is one, unless several logs were joined end to end."""
    return read_lines(document.lines(), warn, may_be_joined=document.text.lower().count("#player1") > 1)


def read_lines(lines: list[tuple[int, str]], warn: Warn, may_be_joined: bool = False) -> list[GameLog]:
    """Parse lines of GCG, each with the number by which its problems are reported."""
    reader = _LineReader(warn)
    later_games = _later_game_starts(lines) if may_be_joined else set()
    for number, line in lines:
        if number in later_games:
            reader.new_game()
        if line[0] == ">":
            reader.read_event(number, line)
        elif line[0] != "#" or not reader.read_pragma(number, line):
            reader.read_other_text(number, line)
    if not any(game.events for game in reader.games):
        if reader.first_unreadable:
            raise reader.first_unreadable
        if not reader.game.players:
            cause = "no players and no events; expected lines such as '>ann: ACEHRST 8G CAT +10 10'"
            raise InputError(1, "gcg", cause)
    return [game for game in reader.games if game.players]


def resolve_underscores(log: GameLog, warn: Warn) -> None:
    """Decide whether `_` on the log's racks is a blank, and rewrite it as `?` if so; otherwise warn.

    No engine takes `_` for a blank, so it is one only in a log that plays it as one and has no `?`.
    """
    racks = [
        (line, rack, subject if kind == e.PLAY else "")
        for line, _, kind, rack, _, _, _, subject, _, _ in log.events
    ]
    doubtful = [(line, word) for line, rack, word in racks if UNKNOWN_TILE in rack]
    plays_blank = any(word not in (word.upper(), word.lower()) for _, word in doubtful)
    if plays_blank and not any("?" in rack for _, rack, _ in racks):
        log.events = list(map(_underscores_to_blanks, log.events))
    elif doubtful:
        cause = "'_' on a rack is taken as an unknown tile, so such turns are not graded; a blank is '?'"
        warn(doubtful[0][0], "rack", cause)


def _underscores_to_blanks(event: EventLine) -> EventLine:
    line, seat, kind, rack, x, y, vertical, subject, score, total = event
    return line, seat, kind, rack.replace("_", "?"), x, y, vertical, subject.replace("_", "?"), score, total


def _later_game_starts(lines: list[tuple[int, str]]) -> set[int]:
    """Return the line number where each game after the first starts: the header around a new `#player1`."""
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


class _LineReader:
    """Builds GameLogs line by line, and holds the state that one line leaves for the next."""

    def __init__(self, warn: Warn) -> None:
        self.warn = warn
        self.games: list[GameLog] = []
        self.first_unreadable: InputError | None = None
        self.new_game()

    def new_game(self) -> None:
        self.game = GameLog()
        self.games.append(self.game)
        self.seats: dict[str, list[int]] = {}
        self.declared: dict[int, str] = {}  # the text of each seat's `#player` line
        self.note: list[str] | None = None  # the note that plain text continues
        self.last_pragma = ""

    def read_pragma(self, number: int, line: str) -> bool:
        """Take in a line that starts with `#`. Return False if it is only the continuation of a note."""
        name, *rest = line[1:].split(None, 1) or [""]
        name, text = name.lower(), rest[0] if rest else ""
        seated = _SEAT_PRAGMA.fullmatch(name)
        if self.note is not None and not seated and name not in _KNOWN_PRAGMAS:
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
        """Store a pragma that is no note or player, in the header if we use it and else as plain text."""
        if name in _TEXT_PRAGMAS and self.game.header.get(name, text) != text:
            self.game.header[name] += f" {text}"
        elif name in HEADER or name == CUSTOM_BOARD:
            self.game.header[name], self.game.header_lines[name] = text, number
        if name == CUSTOM_BOARD:
            cause = f"#{name} is kept as text and not acted on; give the rules in a rule file"
            self.warn(number, "custom-rules", cause)
        if name not in (*HEADER, "character-encoding") and line[1:2].strip():
            self.game.pragmas.append(line)

    def _continue_pragma(self, number: int, line: str, text: str) -> None:
        """Append a `#-` continuation line to the note, title or description above it."""
        if self.note is not None:
            self.note.append(text)
        elif self.last_pragma in _TEXT_PRAGMAS:
            self.game.header[self.last_pragma] += f" {text}"
        else:
            self.game.pragmas.append(line)
            self.warn(number, "custom-rules", "this continuation line is kept as text and not acted on")

    def read_other_text(self, number: int, line: str) -> None:
        """Add a line that is no event or pragma to the note or title above it, or warn about it."""
        nickname, _, rest = line.partition(":")
        is_event = nickname in self.seats and read_action(rest) is not None
        if self.note is not None and not is_event:
            self.note.append(line)
        elif not is_event and self.last_pragma in _TEXT_PRAGMAS and not self.game.events:
            self.game.header[self.last_pragma] += f" {line}"
        elif self.game.events or is_event:
            self._warn_unreadable(number, line, "an event starts with '>' and a comment with '#note'")

    def _declare_player(self, number: int, seat: int, text: str) -> None:
        nickname, *name = text.split(None, 1) or [""]
        if not nickname or seat in self.game.players or seat >= limits.GAME_PLAYERS:
            cause = f"ignored #player{seat + 1}: it has no name, or that seat is taken or too high"
            self.warn(number, "player", cause)
            return
        self.game.players[seat] = Player(nickname, name[0] if name else nickname)
        self.seats.setdefault(nickname, []).append(seat)
        self.declared[seat] = text

    def read_event(self, number: int, line: str) -> None:
        nickname, _, text = line[1:].partition(":")
        seats = self.seats.get(nickname)
        if seats is None:
            nickname, text = self._split_nickname(line[1:].lstrip())
        action = read_action(text)
        if seats is None and self.note is not None and self._is_quotation(line, nickname, action):
            self.note.append(line)
            return
        self.note = None
        if action is None:
            self._warn_unreadable(number, line, "expected '>nickname: RACK ACTION SCORE TOTAL'")
            return
        if len(self.game.events) >= limits.GAME_EVENTS:
            raise InputError(number, "too-large", f"more than {limits.GAME_EVENTS:,} events in one game")
        seats = seats or self._seats_of(number, nickname)
        self._add_event(number, seats[0] if len(seats) == 1 else self._seat_by_turn(seats, action), action)

    def _is_quotation(self, line: str, nickname: str, action: Action | None) -> bool:
        """Return whether a `>` line within a note quotes someone. It never does after a player's name."""
        names = {name_key(name) for each in self.game.players.values() for name in (each.nickname, each.name)}
        if name_key(nickname) in names or name_key(nickname.partition(" ")[0]) in names:
            return False
        return action is None or (line[1] == " " and len(self.game.players) > 1)

    def _add_event(self, number: int, seat: int, action: Action) -> None:
        """Append an event to the game, and warn if its running total does not add up."""
        kind, rack, (x, y, vertical), subject, score, total = action
        player = self.game.players[seat]
        # One old program records a withdrawal as +0, and still restores the total.
        expected = player.total + (-player.last_score if kind == e.WITHDRAWN and not score else score)
        if total is None:
            total = expected
        elif total != expected:
            cause = f"the total is {total}, but {player.total} {score:+} makes {expected}"
            self.warn(number, "total-differs", cause)
        if kind == e.EXCHANGE:
            subject = self._check_exchange(number, rack, subject)
        player.total, player.last_score = total, score
        self.game.events.append((number, seat, kind, rack, x, y, vertical, subject, score, total))

    def _check_exchange(self, number: int, rack: str, tiles: str) -> str:
        """Return the exchanged tiles or, with a warning, only their count if the rack lacks them."""
        if tiles.isdecimal() or not rack or not Counter(tiles.upper()) - Counter(rack.upper()):
            return tiles
        cause = f"{quoted(tiles)} is not on the rack {quoted(rack)}; only the count is kept"
        self.warn(number, "exchange", cause)
        return str(len(re.findall(r"\[[^\]]{1,8}\]|.", tiles)))

    def _split_nickname(self, text: str) -> tuple[str, str]:
        """Split an event line into the nickname and the rest. A declared nickname may hold a colon."""
        for nickname in self.seats:
            if ":" in nickname and text.startswith(nickname + ":"):
                return nickname, text[len(nickname) + 1 :]
        nickname, _, rest = text.partition(":")
        return nickname.strip(), rest

    def _seats_of(self, number: int, nickname: str) -> list[int]:
        """Find the seats of a nickname that is not spelt as declared, or seat it as a new player."""
        players = self.game.players
        wanted = name_key(nickname)
        seats = [seat for seat, player in players.items() if name_key(player.nickname) == wanted]
        by_name = [seat for seat, player in players.items() if name_key(player.name) == wanted]
        seats = self.seats.get(nickname) or seats or self._declared_otherwise(nickname) or by_name
        if not seats:
            seat = min(set(range(limits.GAME_PLAYERS + 1)) - players.keys())
            if seat == limits.GAME_PLAYERS:
                raise InputError(number, "player", f"more than {limits.GAME_PLAYERS} players")
            self.warn(number, "player", f"{quoted(nickname)} has no #player line; taken as player {seat + 1}")
            name = nickname or f"Player {seat + 1}"
            players[seat], seats = Player(name, name), [seat]
        self.seats[nickname] = seats
        return seats

    def _declared_otherwise(self, nickname: str) -> list[int]:
        """Find the `#player` lines whose nickname is not their first word, and divide them anew.

        Some exporters write a nickname with its spaces, or strip it of all but ASCII letters.
        """
        have_played = {seat for _, seat, *_ in self.game.events}
        seats = []
        for seat, text in self.declared.items():
            is_stripped = not nickname and not re.search("[A-Za-z0-9]", text.split()[0])
            if seat not in have_played and (is_stripped or f"{text} ".startswith(f"{nickname} ")):
                name = text[len(nickname) :].strip() or nickname
                self.game.players[seat] = Player(nickname or name, name)
                seats.append(seat)
        return seats

    def _seat_by_turn(self, seats: list[int], action: Action) -> int:
        """Choose among players who share a nickname. Turns alternate; other events go by the total."""
        kind, _, _, _, score, total = action
        movers = (seat for _, seat, earlier, *_ in reversed(self.game.events) if earlier <= e.EXCHANGE)
        last = next(movers, seats[-1])
        following = next((seat for seat in seats if seat > last), seats[0])
        if kind <= e.EXCHANGE or last not in seats:
            return following
        return next((s for s in (last, following) if self.game.players[s].total + score == total), last)

    def _warn_unreadable(self, number: int, line: str, advice: str) -> None:
        """Warn of a line that cannot be parsed. If it looks like a play, later turns are not graded."""
        cause = f"cannot read {quoted(line, 60)}; {advice}"
        self.first_unreadable = self.first_unreadable or InputError(number, "event", cause)
        if re.search(r"\s[+-][1-9]|\s(?:\d\d?[A-Z]|[A-Z]\d\d?)\s", line):
            self.game.trusted_events = min(self.game.trusted_events, len(self.game.events))
            cause += ". It may be a play, so later turns are not graded"
        self.warn(number, "event", cause)

"""Fill in what strict GCG demands and a log may lack: a rack on every line, and the size of an exchange.

A turn's note says what is only a placeholder, so that lexmill never reads it back as a fact.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import EventLine
from lexmill.kinds.gcg.game_log import UNKNOWN_TILE, GameLog
from lexmill.lexicon.tiles import BLANK, TileSet

MARK = "[placeholder"
_RACK = f"{MARK} rack: the log does not give it]"
_COUNT = f"{MARK} count: the log does not say how many tiles were exchanged]"
_UNKNOWN_RACK = "UNKNOWN"  # as Quackle writes it on a line that is no turn
_TILE = re.compile(r"\[[^\]]+\]|.")


def complete_events(
    events: list[EventLine], laid: dict[int, str], tiles: TileSet
) -> Iterator[tuple[EventLine, list[str]]]:
    """Yield each event with its gaps filled, and its notes. `laid` has the tiles of each play, by index."""
    unplayed, last_rack, last_laid = Counter(tiles.all_tiles()), "", Counter[int]()
    for index, (line, seat, kind, rack, x, y, vertical, subject, score, total) in enumerate(events):
        rack, notes = rack.upper(), []
        if kind == e.EXCHANGE and not subject:
            subject, notes = str(_fewest_exchanged(events, index)), [_COUNT]
        if not rack or UNKNOWN_TILE in rack:
            count = int(subject) if kind == e.EXCHANGE and subject.isdecimal() else 0
            shown = subject.upper() if kind == e.EXCHANGE and not count else laid.get(index, "")
            rack = _known_tiles(rack, shown)
            if kind <= e.EXCHANGE and (missing := max(count, 1) - len(_TILE.findall(rack))) > 0:
                rack, notes = rack + _spare_tiles(unplayed, rack, missing, tiles), [*notes, _RACK]
        if kind == e.PLAY:
            last_rack, last_laid = rack, Counter(tiles.encode(laid.get(index, ""), apart=True))
            unplayed -= last_laid
        elif kind == e.WITHDRAWN:
            rack, unplayed, last_laid = rack or last_rack, unplayed + last_laid, Counter()
        if not rack:
            # Macondo refuses a rack with a letter that the set lacks.
            rack = _UNKNOWN_RACK if set(_UNKNOWN_RACK) <= set(tiles.letters) else "?"
        yield (line, seat, kind, rack, x, y, vertical, subject, score, total), notes


def forget_placeholders(log: GameLog) -> None:
    """Take the placeholders, and the notes that mark them, out of a log that lexmill wrote."""
    for index, lines in list(log.notes.items()):
        note = "\n".join(lines)
        if index < 0 or MARK not in note:
            continue
        line, seat, kind, rack, x, y, vertical, subject, score, total = log.events[index]
        rack = "" if _RACK in note else rack
        subject = "" if _COUNT in note and subject.isdecimal() else subject
        log.events[index] = (line, seat, kind, rack, x, y, vertical, subject, score, total)
        if own := re.sub(f" ?(?:{re.escape(_RACK)}|{re.escape(_COUNT)})", "", note).strip():
            log.notes[index] = own.split("\n")
        else:
            del log.notes[index]


def _known_tiles(rack: str, shown: str) -> str:
    """Return the tiles that a rack names, and those that the move shows besides."""
    named = Counter(_TILE.findall(rack.replace(UNKNOWN_TILE, "")))
    return "".join((named | Counter(_TILE.findall(shown))).elements())


def _fewest_exchanged(events: list[EventLine], index: int) -> int:
    """Count the tiles of an exchange's rack that are not on the player's next one. It is at least 1."""
    _, seat, _, rack, *_ = events[index]
    later = (each[3] for each in events[index + 1 :] if each[1] == seat and each[2] <= e.EXCHANGE)
    return max((Counter(_TILE.findall(rack)) - Counter(_TILE.findall(next(later, "") or rack))).total(), 1)


def _spare_tiles(unplayed: Counter[int], rack: str, count: int, tiles: TileSet) -> str:
    """Choose the commonest tiles that are not on the board or the rack, since Macondo checks that."""
    spare = unplayed - Counter(tiles.encode(rack, apart=True))
    commonest = sorted(spare.elements(), key=lambda tile: (-spare[tile], tile))
    return tiles.decode(bytes(commonest[:count]).ljust(count, bytes([BLANK])))

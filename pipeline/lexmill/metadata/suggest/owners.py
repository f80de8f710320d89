"""The player whose archive it is. File names name the opponent, and a folder's games all have its owner."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lexmill.metadata.suggest.seats import Doubt, Finding, Findings, Name, Pairing, Seat, parsed
from lexmill.support.errors import counted

_OPPONENTS = 3  # with fewer, being in every game of an event says nothing
_RIVAL_SHARE = 0.1  # of the owner's games: a second keeper with so many may own a handle too
_OWN_SHARE = 1 / 3  # of all keepers' games, that must bear the owner's name
_MOST_HANDLES = 2


class _Archive(NamedTuple):
    events: list[list[Pairing]]
    kept: dict[str, list[Seat]]  # by `letters`: the seats that are on the keeper's side of the board
    mentioned: set[Seat]  # by a file name that does not mention the opponent
    met: dict[str, set[str]]


def find_owners(
    pairings: list[Pairing], mentioned: set[Seat], known: dict[str, str]
) -> tuple[Findings, list[Doubt]]:
    archive = _surveyed([pairing for pairing in pairings if len(pairing.seats) == 2], mentioned)
    owners = _owners(archive, known)
    findings: Findings = {}
    forms: dict[str, list[str]] = defaultdict(list)
    for owner in owners:
        for form in parsed(owner).short_forms() - {parsed(owner).letters}:
            forms[form].append(owner)
    sole = {form: names[0] for form, names in forms.items() if len(names) == 1 and form not in known}
    for event in archive.events:
        findings |= _short_forms(event, sole, archive)
    if not owners:
        return findings, []
    handles, doubts = _handles(owners, archive, findings, known)
    return findings | handles, doubts


def _surveyed(pairings: list[Pairing], mentioned: set[Seat]) -> _Archive:
    events: dict[str, list[Pairing]] = defaultdict(list)
    met: dict[str, set[str]] = defaultdict(set)
    alone = set()
    for pairing in pairings:
        events[pairing.event_id].append(pairing)
        for seat, other in (pairing.seats, pairing.seats[::-1]):
            met[seat.name.letters].add(other.name.letters)
            if seat in mentioned and other not in mentioned:
                alone.add(seat)
    kept: dict[str, list[Seat]] = defaultdict(list)
    for event in events.values():
        for seat in _keepers_seats(event, alone):
            kept[seat.name.letters].append(seat)
    return _Archive(list(events.values()), kept, alone, met)


def _keepers_seats(event: list[Pairing], mentioned: set[Seat]) -> Iterator[Seat]:
    sides = [side for pairing in event for side in (pairing.seats, pairing.seats[::-1])]
    games = Counter(seat.name.letters for seat, _ in sides)
    is_telling = len(games) > _OPPONENTS
    for seat, other in sides:
        is_constant = is_telling and games[seat.name.letters] == len(event)
        if other in mentioned or (is_constant and seat not in mentioned):
            yield seat


def _owners(archive: _Archive, known: dict[str, str]) -> list[str]:
    """Those with most games first. An owner who is written in full once or twice still gives the name."""
    named = Counter(seat.name.letters for seat in archive.mentioned)
    kept = {form: len(seats) for form, seats in archive.kept.items() if len(seats) > named[form]}
    games = {
        name: sum(kept.get(form, 0) for form in parsed(name).short_forms() | {letters})
        for letters, name in known.items()
        if letters in kept
    }
    ranked = sorted(games, key=lambda name: (-games[name], -kept[parsed(name).letters], name))
    owners: list[str] = []
    for name in ranked:
        # A rare name that shares an owner's short forms is a slip of the pen, or a guest.
        is_slight = any(
            kept[parsed(name).letters] < _RIVAL_SHARE * kept[parsed(owner).letters] for owner in owners[:1]
        )
        if games[name] >= _OPPONENTS and not is_slight:
            owners.append(name)
    return owners


def _short_forms(event: list[Pairing], owners: dict[str, str], archive: _Archive) -> Findings:
    """`owners` are by their short forms."""
    found: Findings = {}
    present: Counter[str] = Counter()
    for pairing in event:
        sides = [seat for seat in pairing.seats if seat not in archive.mentioned]
        present.update({parsed(owners.get(seat.name.letters, seat.written)).letters for seat in sides})
    for pairing in event:
        for seat, other in (pairing.seats, pairing.seats[::-1]):
            form, owner = seat.name.letters, owners.get(seat.name.letters)
            if not owner or seat in archive.mentioned or other.name.letters == parsed(owner).letters:
                continue
            is_rival = owners.get(other.name.letters) == owner and other not in archive.mentioned
            is_constant = present[parsed(owner).letters] == len(event) and form in archive.kept
            if other in archive.mentioned or (is_constant and not is_rival):
                found[seat] = Finding(owner, "short for the owner, and on the owner's side", True)
    return found


def _handles(
    owners: list[str], archive: _Archive, findings: Findings, known: dict[str, str]
) -> tuple[Findings, list[Doubt]]:
    """Names that are nothing like the owner's, but keep the games as the owner does."""
    owner, kept = parsed(owners[0]), archive.kept
    own = {owner.letters} | {seat.name.letters for seat, found in findings.items() if found.name == owners[0]}
    taken = {form for name in known.values() for form in parsed(name).short_forms()} | own | known.keys()
    named = {seat.name.letters for seat in archive.mentioned}
    handles = [
        letters
        for letters, seats in kept.items()
        if letters not in taken
        and letters not in named
        and len(archive.met[letters]) >= _OPPONENTS <= len(seats)
        and not archive.met[letters] & _unambiguous(own, named, owner)
    ]
    share = sum(len(kept.get(form, ())) for form in own) / sum(map(len, kept.values()))
    have_met = any(archive.met[letters] & set(handles) for letters in handles)
    is_sure = len(owners) == 1 and share >= _OWN_SHARE and len(handles) <= _MOST_HANDLES and not have_met
    found: Findings = {}
    doubts = []
    for letters in handles:
        seats = kept[letters]
        evidence = f"on the owner's side in {counted(len(seats), 'game')}, and never met the owner"
        if not is_sure:
            doubts.append(Doubt(seats[0].written, owners[0], f"{evidence}; but others keep games here too"))
            continue
        is_general = not seats[0].name.is_placeholder
        everywhere = (seat for event in archive.events for each in event for seat in each.seats)
        seats = [seat for seat in everywhere if seat.name.letters == letters] if is_general else seats
        found |= dict.fromkeys(seats, Finding(owners[0], evidence, is_general))
    return found, doubts


def _unambiguous(own: set[str], named: set[str], owner: Name) -> set[str]:
    """The owner's forms that no opponent shares."""
    return (own - named) | {owner.letters}

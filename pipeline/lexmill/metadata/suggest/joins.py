"""Combine all the evidence that two names are one player. A wrong join is worse than a missed one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lexmill.metadata.suggest.file_names import FileNames, read_file_names
from lexmill.metadata.suggest.owners import find_owners
from lexmill.metadata.suggest.seats import Doubt, Finding, Findings, Pairing, Seat, parsed
from lexmill.metadata.suggest.spellings import People, join_spellings

_IN_FORCE = "your settings say so"

_SAME_GAME = "the same game is saved under both names"


class Joins(NamedTuple):
    seats: list[Seat]
    sure: Findings
    doubts: list[Doubt]

    def news(self) -> set[str]:
        """The keys of the names that would become another player's."""
        return {
            seat.name.key
            for seat, found in self.sure.items()
            if parsed(found.name).key != parsed(seat.player).key
        }


def find_joins(pairings: list[Pairing]) -> Joins:
    pairings = [pairing for pairing in pairings if pairing.seats]
    seats = [seat for pairing in pairings for seat in pairing.seats]
    uses = Counter(seat.written for seat in seats if seat.name.is_full)
    by_merit = sorted(uses, key=lambda name: (not parsed(name).qualifier, uses[name], name))
    known = {parsed(name).letters: name for name in by_merit}

    files = read_file_names(pairings, known)
    of_owners, doubts = find_owners(pairings, files.mentioned, known)
    found = from_nicknames(pairings) | files.findings | of_owners
    of_copies, twins = from_copies(pairings, found)
    found = _spread(of_copies | found, seats)

    people = People([found[s].name if s in found else s.written for s in each.seats] for each in pairings)
    confirmed = {seat.name.letters for seat in files.mentioned if seat not in files.findings}
    doubts += join_spellings(people, twins, confirmed)
    sure = _with_settings(dict(_spelt_alike(seats, found, people)), pairings)
    doubts += [*_named_instead(pairings, files, sure), *_lone_first_names(seats, sure, people)]
    open_keys = {seat.name.key for seat in seats if seat not in sure and not seat.is_told_apart}
    wanted = {
        (parsed(written).key, name): Doubt(written, name, evidence)
        for written, other, evidence in doubts
        if parsed(written).key in open_keys and people.may_join(written, name := people.called(other).name)
    }
    return Joins(seats, sure, sorted(wanted.values()))


def from_nicknames(pairings: list[Pairing]) -> Findings:
    """Logs that give a handle beside a full name explain those that give the handle alone."""
    seats = [seat for pairing in pairings for seat in pairing.seats]
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    for seat in seats:
        if seat.nickname and seat.name.is_full and _looks_like_handle(seat.nickname):
            holders[parsed(seat.nickname).key][seat.written] += 1
    words = {word for seat in seats if seat.name.is_full for word in seat.name.words}
    sole = {
        key: names.most_common(1)[0][0]
        for key, names in holders.items()
        if len({parsed(name).letters for name in names}) == 1
    }
    return {
        seat: Finding(sole[seat.name.key], "other logs give it as their nickname", True)
        for seat in seats
        if seat.name.key in sole and not seat.name.is_full and seat.name.letters not in words
    }


def from_copies(pairings: list[Pairing], findings: Findings) -> tuple[Findings, list[Doubt]]:
    """A short name takes the full one of its twin. Two full names are returned as a pair to join."""
    found: Findings = {}
    pairs = []
    for twins in _twins(pairings):
        names = [findings[seat].name if seat in findings else seat.written for seat in twins]
        full = sorted({name for name in names if parsed(name).is_full})
        pairs += [Doubt(other, full[0], _SAME_GAME) for other in full[1:]]
        for seat, name in zip(twins, names, strict=True):
            if full and not parsed(name).is_full:
                is_handle = (
                    not seat.name.is_placeholder and seat.name.letters not in parsed(full[0]).short_forms()
                )
                found[seat] = Finding(full[0], _SAME_GAME, is_handle and _looks_like_handle(seat.written))
    return found, pairs


def _twins(pairings: list[Pairing]) -> Iterator[tuple[Seat, ...]]:
    """Seats are matched by their place in the result, so a draw says nothing."""
    originals = {pairing.original for pairing in pairings}
    copies: dict[tuple[str, int], list[list[Seat]]] = defaultdict(list)
    for pairing in pairings:
        seats = sorted(pairing.seats, key=lambda seat: seat.score)
        game = pairing.original or (seats[0].source, seats[0].item)
        if game in originals and len({seat.score for seat in seats}) == len(seats):
            copies[game].append(seats)
    for alike in copies.values():
        # A copy that lacks the end may have the other player ahead.
        spreads = [seats[-1].score - seats[0].score for seats in alike]
        yield from zip(
            *(seats for seats, spread in zip(alike, spreads, strict=True) if spread == spreads[0]),
            strict=False,
        )


def _looks_like_handle(name: str) -> bool:
    """Unlike a first name or initials, it is one person's."""
    return not (name.isalpha() and name.istitle()) and not (parsed(name).is_placeholder or len(name) < 4)


def _spread(found: Findings, seats: list[Seat]) -> Findings:
    """What is found of a handle or a misspelling holds for its other seats too, if no finding disagrees."""
    said: dict[str, dict[str, Finding]] = defaultdict(dict)
    for seat, finding in found.items():
        said[seat.name.key].setdefault(parsed(finding.name).letters, finding)
    agreed = {key: next(iter(own.values())) for key, own in said.items() if len(own) == 1}
    spread = {
        seat: sole
        for seat in seats
        if (sole := agreed.get(seat.name.key))
        and sole.is_general
        and seat.name.letters not in parsed(sole.name).words  # anyone may have that first name
    }
    return spread | found


def _spelt_alike(seats: list[Seat], found: Findings, people: People) -> Iterator[tuple[Seat, Finding]]:
    called = {name: people.called(name) for name in people.uses}
    for seat in seats:
        finding = (
            found[seat]._replace(name=called[found[seat].name].name)
            if seat in found
            else called[seat.written]
        )
        if parsed(finding.name).key != seat.name.key and not seat.is_told_apart:
            yield seat, finding


def _with_settings(found: Findings, pairings: list[Pairing]) -> Findings:
    """The joins that are in force stay, so that the file can replace the one that made them."""
    seats = [seat for pairing in pairings for seat in pairing.seats if not seat.is_told_apart]
    players: dict[str, set[str]] = defaultdict(set)
    for seat in seats:
        players[seat.name.key].add(seat.player)
    sure: Findings = {}
    for seat in seats:
        finding = found.get(seat)
        if finding and len(now := players.get(parsed(finding.name).key, set())) == 1:
            finding = finding._replace(name=min(now))
        if parsed(seat.player).key != seat.name.key and (not finding or finding.name != seat.player):
            finding = Finding(seat.player, _IN_FORCE, True)
        if finding and parsed(finding.name).key != seat.name.key:
            sure[seat] = finding
    for pairing in pairings:
        names = [parsed(_player(seat, sure)).key for seat in pairing.seats]
        for seat, name in zip(pairing.seats, names, strict=True):
            if names.count(name) > 1 and name != parsed(seat.player).key:
                del sure[seat]  # nobody plays against themselves
    return sure


def _player(seat: Seat, sure: Findings) -> str:
    """Once the joins are made."""
    return sure[seat].name if seat in sure else seat.player


def _named_instead(pairings: list[Pairing], files: FileNames, sure: Findings) -> Iterator[Doubt]:
    """The file names somebody else than its players. That may be the owner's opponent, or a wrong name."""
    games = Counter(_player(seat, sure) for each in pairings for seat in each.seats)
    for pairing in pairings:
        if pairing.seats[0] in files.others:
            seat = min(pairing.seats, key=lambda seat: games[_player(seat, sure)])
            if not seat.name.is_placeholder:
                yield Doubt(seat.written, files.others[seat], f"{seat.source} has them in its name")


def _lone_first_names(seats: list[Seat], sure: Findings, people: People) -> Iterator[Doubt]:
    holders: dict[str, set[str]] = defaultdict(set)
    for name in people.uses:
        if parsed(name).is_full:
            for form in parsed(name).short_forms():
                holders[form].add(people.called(name).name)
    for written in sorted({seat.written for seat in seats if seat not in sure and not seat.name.is_full}):
        if (
            len(names := holders.get(parsed(written).letters, set())) == 1
            and not parsed(written).is_placeholder
        ):
            yield Doubt(written, min(names), "it is short for no other name in the archive")

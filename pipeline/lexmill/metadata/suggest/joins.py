"""Combine all the evidence that two names are one player. A wrong join is worse than a missed one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lexmill.metadata.suggest.file_names import FileNameEvidence, read_file_names
from lexmill.metadata.suggest.owners import find_owners
from lexmill.metadata.suggest.seats import Identities, Identity, NamePair, Pairing, Seat, parse_name
from lexmill.metadata.suggest.spellings import People, join_spellings

_IN_FORCE = "your settings say so"

_SAME_GAME = "the same game is saved under both names"


class Joins(NamedTuple):
    seats: list[Seat]
    sure: Identities
    doubts: list[NamePair]

    def changed_names(self) -> set[str]:
        """Return the keys of the names that the sure joins would give to another player."""
        new_keys = {seat: parse_name(found.name).key for seat, found in self.sure.items()}
        return {seat.name.key for seat, key in new_keys.items() if key != parse_name(seat.player).key}


def find_joins(pairings: list[Pairing]) -> Joins:
    """Identify players by nicknames, file names, owners, duplicate games and spellings, surely or not."""
    pairings = [pairing for pairing in pairings if pairing.seats]
    seats = [seat for pairing in pairings for seat in pairing.seats]
    uses = Counter(seat.written for seat in seats if seat.name.is_full)
    by_preference = sorted(uses, key=lambda name: (not parse_name(name).qualifier, uses[name], name))
    known = {parse_name(name).letters: name for name in by_preference}

    files = read_file_names(pairings, known)
    of_owners, doubts = find_owners(pairings, files.mentioned, known)
    found = _from_nicknames(pairings) | files.identities | of_owners
    of_copies, duplicates = _from_duplicates(pairings, found)
    found = _generalise(of_copies | found, seats)

    people = People([found[s].name if s in found else s.written for s in each.seats] for each in pairings)
    confirmed = {seat.name.letters for seat in files.mentioned if seat not in files.identities}
    doubts += join_spellings(people, duplicates, confirmed)
    sure = _with_settings(dict(_with_preferred_spellings(seats, found, people)), pairings)
    doubts += [
        *files.doubts,
        *_named_instead(pairings, files, sure),
        *_unique_short_names(seats, sure, people),
    ]
    open_keys = {seat.name.key for seat in seats if seat not in sure and not seat.is_told_apart}
    open_keys_by_file = {(seat.name.key, seat.source) for seat in seats if seat not in sure}
    wanted = {
        (parse_name(written).key, name, source): NamePair(written, name, evidence, source)
        for written, other, evidence, source in doubts
        if parse_name(written).key in open_keys
        and (not source or (parse_name(written).key, source) in open_keys_by_file)
        and people.may_join(written, name := people.identify(other).name)
    }
    return Joins(seats, sure, sorted(wanted.values()))


def _from_nicknames(pairings: list[Pairing]) -> Identities:
    """Identify the seats that give only a handle, from other logs that give it beside a full name."""
    seats = [seat for pairing in pairings for seat in pairing.seats]
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    for seat in seats:
        if seat.nickname and seat.name.is_full and _looks_like_handle(seat.nickname):
            holders[parse_name(seat.nickname).key][seat.written] += 1
    words = {word for seat in seats if seat.name.is_full for word in seat.name.words}
    sole = {
        key: names.most_common(1)[0][0]
        for key, names in holders.items()
        if len({parse_name(name).letters for name in names}) == 1
    }
    return {
        seat: Identity(sole[seat.name.key], "other logs give it as their nickname", True)
        for seat in seats
        if seat.name.key in sole and not seat.name.is_full and seat.name.letters not in words
    }


def _from_duplicates(pairings: list[Pairing], identities: Identities) -> tuple[Identities, list[NamePair]]:
    """Give a short name the full one from a duplicate of its game. Two full names are returned as a pair."""
    found: Identities = {}
    pairs = []
    for copies in _matching_seats(pairings):
        names = [identities[seat].name if seat in identities else seat.written for seat in copies]
        full = sorted({name for name in names if parse_name(name).is_full})
        pairs += [NamePair(other, full[0], _SAME_GAME) for other in full[1:]]
        for seat, name in zip(copies, names, strict=True):
            if full and not parse_name(name).is_full:
                is_short_form = seat.name.letters in parse_name(full[0]).short_forms()
                is_handle = not seat.name.is_placeholder and not is_short_form
                found[seat] = Identity(full[0], _SAME_GAME, is_handle and _looks_like_handle(seat.written))
    return found, pairs


def _matching_seats(pairings: list[Pairing]) -> Iterator[tuple[Seat, ...]]:
    """Yield the seats that are one player's in each copy of a game. They match by score, so draws do not."""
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
        complete = (seats for seats, spread in zip(alike, spreads, strict=True) if spread == spreads[0])
        yield from zip(*complete, strict=False)


def _looks_like_handle(name: str) -> bool:
    """Return whether a name is likely an online handle, which unlike a first name is one person's."""
    return not (name.isalpha() and name.istitle()) and not (parse_name(name).is_placeholder or len(name) < 4)


def _generalise(found: Identities, seats: list[Seat]) -> Identities:
    """Extend the identity of a handle or a misspelling to all its seats, unless any seat disagrees."""
    said: dict[str, dict[str, Identity]] = defaultdict(dict)
    for seat, identity in found.items():
        said[seat.name.key].setdefault(parse_name(identity.name).letters, identity)
    agreed = {key: next(iter(own.values())) for key, own in said.items() if len(own) == 1}
    spread = {
        seat: sole
        for seat in seats
        if (sole := agreed.get(seat.name.key))
        and sole.is_general
        and seat.name.letters not in parse_name(sole.name).words  # anyone may have that first name
    }
    return spread | found


def _with_preferred_spellings(
    seats: list[Seat], found: Identities, people: People
) -> Iterator[tuple[Seat, Identity]]:
    """Yield each seat whose name should change, with the preferred spelling of its player."""
    preferred = {name: people.identify(name) for name in people.uses}
    for seat in seats:
        own = found.get(seat)
        identity = own._replace(name=preferred[own.name].name) if own else preferred[seat.written]
        if parse_name(identity.name).key != seat.name.key and not seat.is_told_apart:
            yield seat, identity


def _with_settings(found: Identities, pairings: list[Pairing]) -> Identities:
    """Add the joins that settings already make, so the new file can replace the old. Drop any self-play."""
    seats = [seat for pairing in pairings for seat in pairing.seats if not seat.is_told_apart]
    players: dict[str, set[str]] = defaultdict(set)
    for seat in seats:
        players[seat.name.key].add(seat.player)
    sure: Identities = {}
    for seat in seats:
        identity = found.get(seat)
        if identity and len(now := players.get(parse_name(identity.name).key, set())) == 1:
            identity = identity._replace(name=min(now))
        if parse_name(seat.player).key != seat.name.key and (not identity or identity.name != seat.player):
            identity = Identity(seat.player, _IN_FORCE, True)
        if identity and parse_name(identity.name).key != seat.name.key:
            sure[seat] = identity
    for pairing in pairings:
        names = [parse_name(_joined_name(seat, sure)).key for seat in pairing.seats]
        for seat, name in zip(pairing.seats, names, strict=True):
            if names.count(name) > 1 and name != parse_name(seat.player).key:
                del sure[seat]  # nobody plays against themselves
    return sure


def _joined_name(seat: Seat, sure: Identities) -> str:
    """Return the name that a seat's player will have once the sure joins are made."""
    return sure[seat].name if seat in sure else seat.player


def _named_instead(pairings: list[Pairing], files: FileNameEvidence, sure: Identities) -> Iterator[NamePair]:
    """Suggest joins for files that are named for a known player who is in neither seat."""
    games = Counter(_joined_name(seat, sure) for each in pairings for seat in each.seats)
    for pairing in pairings:
        if pairing.seats[0] in files.others:
            seat = min(pairing.seats, key=lambda seat: games[_joined_name(seat, sure)])
            if not seat.name.is_placeholder:
                yield NamePair(seat.written, files.others[seat], "the file has them in its name", seat.source)


def _unique_short_names(seats: list[Seat], sure: Identities, people: People) -> Iterator[NamePair]:
    """Suggest a join for each short name that could be short for only one player in the archive."""
    holders: dict[str, set[str]] = defaultdict(set)
    for name in people.uses:
        if parse_name(name).is_full:
            for form in parse_name(name).short_forms():
                holders[form].add(people.identify(name).name)
    sources: dict[str, set[str]] = defaultdict(set)
    for seat in seats:
        if seat not in sure and not seat.name.is_full:
            sources[seat.written].add(seat.source)
    for written, files in sorted(sources.items()):
        names = holders.get(parse_name(written).letters, set())
        if len(names) == 1 and not parse_name(written).is_placeholder:
            source = min(files) if len(files) == 1 else ""
            yield NamePair(written, min(names), "it is short for no other name in the archive", source)

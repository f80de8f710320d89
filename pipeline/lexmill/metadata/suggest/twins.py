"""What other logs say of a seat: a copy of its game, or one that has its handle beside a full name."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from lexmill.metadata.suggest.names import parsed
from lexmill.metadata.suggest.seats import Doubt, Finding, Findings, Pairing, Seat

_EVIDENCE = "the same game is saved under both names"


def from_copies(pairings: list[Pairing], findings: Findings) -> tuple[Findings, list[Doubt]]:
    """A short name takes the full one of its twin. Two full names are returned as a pair to join."""
    found: Findings = {}
    pairs = []
    for twins in _twins(pairings):
        names = [findings[seat].name if seat in findings else seat.written for seat in twins]
        full = sorted({name for name in names if parsed(name).is_full})
        pairs += [Doubt(other, full[0], _EVIDENCE) for other in full[1:]]
        for seat, name in zip(twins, names, strict=True):
            if full and not parsed(name).is_full:
                is_handle = (
                    not seat.name.is_placeholder and seat.name.letters not in parsed(full[0]).short_forms()
                )
                found[seat] = Finding(full[0], _EVIDENCE, is_handle and _looks_like_handle(seat.written))
    return found, pairs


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


def _looks_like_handle(name: str) -> bool:
    """Unlike a first name or initials, it is one person's."""
    return not (name.isalpha() and name.istitle()) and not (parsed(name).is_placeholder or len(name) < 4)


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

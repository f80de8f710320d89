"""What an editor must know of a word search before it is printed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexmill.support.errors import InputError, quoted
from lexmill.support.text import column_name
from lexmill.wordsearch.blocklist import strong_words, words_of
from lexmill.wordsearch.finder import Solution, find
from lexmill.wordsearch.grid import STEPS, WILDCARD, Entry, Grid, Occurrence
from lexmill.wordsearch.options import SearchOptions

_NAMED = 20  # faults of one code, in one puzzle
_PLACES_NAMED = 3
_LETTERS = 26
_FLUKE = 0.2  # a near miss that so many random grids would have says nothing
_LONGEST_MISS = 40


class Fault(NamedTuple):
    entry: str | None  # the one at fault, as the puzzle lists it
    code: str
    message: str


def proofread(solution: Solution, entries: Sequence[Entry], options: SearchOptions) -> list[Fault]:
    """`entries` are the puzzle's list. It may have none."""
    grid, listed = solution.grid, solution.occurrences if entries else []
    own = [word for _, word in entries]
    strong = {*strong_words(options.language, own or grid.rows), *words_of(options.block)}.difference(own)
    rude = find(grid, [Entry(word, word) for word in sorted(strong)])
    hosts = _hosts(listed, [*listed, *rude])
    # A word that bends has many paths, and so has one with a wildcard.
    fixed = set() if options.bends else {text for text, word in entries if WILDCARD not in word}
    places: dict[str, list[Occurrence]] = defaultdict(list)
    for found in listed:
        if found.entry in fixed:
            places[found.entry].append(found)
    return [
        *_some(_absent(grid, solution.absent, options)),
        *_some(_found_twice(places, hosts)),
        *_some(_only_inside(places, hosts)),
        *_some(_obscene([found for found in rude if found not in hosts])),
    ]


def _some(faults: Iterator[Fault]) -> list[Fault]:
    every = list(faults)
    if len(every) <= _NAMED:
        return every
    return [*every[:_NAMED], Fault(None, every[0].code, f"and {len(every) - _NAMED:,} more like these")]


def _absent(grid: Grid, absent: list[Entry], options: SearchOptions) -> Iterator[Fault]:
    misses = _near_misses(grid, absent[:_NAMED], options)
    for text, _ in absent:
        near = f"; it has {misses[text].word} {_at(misses[text])}" if text in misses else ""
        yield Fault(text, "absent", f"{quoted(text)} is not in the grid{near}")


def _found_twice(places: dict[str, list[Occurrence]], hosts: dict[Occurrence, Occurrence]) -> Iterator[Fault]:
    for text, every in places.items():
        if len(every) > 1 and len(own := [found for found in every if found not in hosts]) > 1:
            where = "; ".join(map(_at, own[:_PLACES_NAMED]))
            yield Fault(text, "found-twice", f"{quoted(text)} is in the grid {len(own):,} times: {where}")


def _only_inside(places: dict[str, list[Occurrence]], hosts: dict[Occurrence, Occurrence]) -> Iterator[Fault]:
    for text, every in places.items():
        if all(found in hosts for found in every):
            host = quoted(hosts[every[0]].entry or "")
            yield Fault(text, "only-inside", f"{quoted(text)} has no place of its own; it is only in {host}")


def _obscene(rude: list[Occurrence]) -> Iterator[Fault]:
    for found in rude:
        # Reports that list the problems are published too.
        masked = found.word[0] + "*" * (len(found.word) - 2) + found.word[1:][-1:]
        yield Fault(None, "obscenity", f"the grid spells {masked} {_at(found)}")


def _at(found: Occurrence) -> str:
    return f"from {column_name(found.x)}{found.y + 1}, running {found.path or found.direction}"


def _hosts(listed: list[Occurrence], found: list[Occurrence]) -> dict[Occurrence, Occurrence]:
    """For each of `found` that lies inside a longer one of `listed`: that one."""
    spans = sorted((*_span(one), at >= len(listed), at) for at, one in enumerate(found) if not one.path)
    hosts, host, widest = {}, 0, None
    for line, start, minus_end, is_unlisted, at in spans:
        if widest and widest[0] == line and widest[2] <= minus_end:
            if is_unlisted or widest[1:] != (start, minus_end):
                hosts[found[at]] = found[host]
        elif not is_unlisted:
            host, widest = at, (line, start, minus_end)
    return hosts


def _span(found: Occurrence) -> tuple[tuple[int, int, int], int, int]:
    """Its line of the grid, and its ends there. The far one is negated, so that a host sorts first."""
    dx, dy = STEPS[found.direction]
    ax, ay = max((dx, dy), (-dx, -dy))
    start = found.x if ax else found.y
    end = start + (dx or dy) * (len(found.word) - 1)
    return (ax, ay, ax * found.y - ay * found.x), min(start, end), -max(start, end)


def _near_misses(grid: Grid, absent: list[Entry], options: SearchOptions) -> dict[str, Occurrence]:
    """By entry: a place where the grid has it with one slip."""
    lines = 8 * grid.width * grid.height
    slips = {
        text: list(_slips(word))
        for text, word in absent
        if len(word) <= _LONGEST_MISS and lines * len(word) < _FLUKE * _LETTERS ** (len(word) - 1)
    }
    spellings = dict.fromkeys(slip for own in slips.values() for slip in own)
    try:
        found = {one.entry: one for one in reversed(find(grid, [Entry(s, s) for s in spellings], options))}
    except InputError:  # past its bounds; the word is reported without
        return {}
    return {text: found[slip] for text, own in slips.items() for slip in reversed(own) if slip in found}


def _slips(word: str) -> Iterator[str]:
    """The likeliest first: a wrong letter, two swapped, one too many, one too few."""
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    yield from (head + WILDCARD + tail[1:] for head, tail in cuts)
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1])
    yield from (head + WILDCARD + tail for head, tail in cuts[1:])
    yield from (head + tail[1:] for head, tail in cuts)

"""Proofread a word search for absent words, words found twice or only inside others, and obscenities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexmill.support.errors import InputError, first_few, quoted
from lexmill.support.text import column_name
from lexmill.wordsearch.blocklist import strong_words, words_of
from lexmill.wordsearch.finder import Solution, find
from lexmill.wordsearch.grid import STEPS, WILDCARD, Entry, Grid, Occurrence
from lexmill.wordsearch.options import SearchOptions

_MOST_SHOWN = 20  # defects of one code, in one puzzle
_PLACES_SHOWN = 3
_LETTERS = 26
_BY_CHANCE = 0.2  # a near miss is not reported if this share of random grids would have one
_LONGEST_MISS = 40

_Places = dict[str, list[Occurrence]]  # by the text of the entry
_Hosts = dict[Occurrence, Occurrence]


class Defect(NamedTuple):
    entry: str | None  # the entry that it concerns, as the puzzle lists it
    code: str
    message: str


def proofread(solution: Solution, entries: Sequence[Entry], options: SearchOptions) -> list[Defect]:
    """Return what an editor must know before printing. `entries` is the puzzle's list, and may be empty."""
    grid, listed = solution.grid, solution.occurrences if entries else []
    own = [word for _, word in entries]
    strong = {*strong_words(options.language, own or grid.rows), *words_of(options.block)}.difference(own)
    obscene = find(grid, [Entry(word, word) for word in sorted(strong)])
    hosts = _hosts(grid, listed, [*listed, *obscene])
    # A word that bends has many paths, and so has one with a wildcard.
    fixed = set() if options.bends else {text for text, word in entries if WILDCARD not in word}
    places: _Places = defaultdict(list)
    for found in listed:
        if found.entry in fixed:
            places[found.entry].append(found)
    defects = [*_absent(grid, solution.absent, options), *_found_twice(places, hosts)]
    defects += [*_only_inside(places, hosts), *_obscenities(obscene, hosts)]
    return first_few(defects, _MOST_SHOWN)


def _absent(grid: Grid, absent: list[Entry], options: SearchOptions) -> Iterator[Defect]:
    misses = _near_misses(grid, absent[:_MOST_SHOWN], options)
    for text, _ in absent:
        near = f"; it has {misses[text].word} {_where(misses[text])}" if text in misses else ""
        yield Defect(text, "absent", f"{quoted(text)} is not in the grid{near}")


def _found_twice(places: _Places, hosts: _Hosts) -> Iterator[Defect]:
    for text, every in places.items():
        if len(every) > 1 and len(own := [found for found in every if found not in hosts]) > 1:
            where = "; ".join(map(_where, own[:_PLACES_SHOWN]))
            yield Defect(text, "found-twice", f"{quoted(text)} is in the grid {len(own):,} times: {where}")


def _only_inside(places: _Places, hosts: _Hosts) -> Iterator[Defect]:
    for text, every in places.items():
        if all(found in hosts for found in every):
            host = quoted(hosts[every[0]].entry or "")
            yield Defect(text, "only-inside", f"{quoted(text)} has no place of its own; it is only in {host}")


def _obscenities(obscene: list[Occurrence], hosts: _Hosts) -> Iterator[Defect]:
    for found in (each for each in obscene if each not in hosts):
        # The message is shown in terminals and on pages, so the word is not spelt out.
        masked = found.word[0] + "*" * (len(found.word) - 2) + found.word[1:][-1:]
        yield Defect(None, "obscenity", f"the grid spells {masked} {_where(found)}")


def _where(found: Occurrence) -> str:
    """Describe where a word is, as in "from B2, running E"."""
    return f"from {column_name(found.x)}{found.y + 1}, running {found.path or found.direction}"


def _hosts(grid: Grid, listed: list[Occurrence], found: list[Occurrence]) -> _Hosts:
    """Map each occurrence in `found` that lies inside a longer one of `listed` to that longer one."""
    spans = sorted((*_span(grid, one), at >= len(listed), at) for at, one in enumerate(found) if not one.path)
    hosts, host, widest = {}, 0, None
    for line, start, minus_end, is_unlisted, at in spans:
        if widest and widest[0] == line and widest[2] <= minus_end:
            if is_unlisted or widest[1:] != (start, minus_end):
                hosts[found[at]] = found[host]
        elif not is_unlisted:
            host, widest = at, (line, start, minus_end)
    return hosts


def _span(grid: Grid, found: Occurrence) -> tuple[tuple[int, int, int], int, int]:
    """Return the word's grid line and its two ends on it. The far end is negated, so hosts sort first."""
    dx, dy = STEPS[found.direction]
    ax, ay = max((dx, dy), (-dx, -dy))
    start = found.x if ax else found.y
    end = start + (dx or dy) * (found.length(grid) - 1)
    return (ax, ay, ax * found.y - ay * found.x), min(start, end), -max(start, end)


def _near_misses(grid: Grid, absent: list[Entry], options: SearchOptions) -> dict[str, Occurrence]:
    """Map the text of each absent entry to a place where the grid has it with one typo, if there is one."""
    lines = 8 * grid.width * grid.height
    typos = {
        text: list(_typos(word))
        for text, word in absent
        if len(word) <= _LONGEST_MISS and lines * len(word) < _BY_CHANCE * _LETTERS ** (len(word) - 1)
    }
    spellings = dict.fromkeys(typo for own in typos.values() for typo in own)
    try:
        found = {one.entry: one for one in reversed(find(grid, [Entry(s, s) for s in spellings], options))}
    except InputError:  # the search passed its limits, so the words are reported without near misses
        return {}
    return {text: found[typo] for text, own in typos.items() for typo in reversed(own) if typo in found}


def _typos(word: str) -> Iterator[str]:
    """Yield misspellings, likeliest first: a wrong letter, two swapped, one too many, one too few."""
    cuts = [(word[:at], word[at:]) for at in range(len(word))]
    yield from (head + WILDCARD + tail[1:] for head, tail in cuts)
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-1])
    yield from (head + WILDCARD + tail for head, tail in cuts[1:])
    yield from (head + tail[1:] for head, tail in cuts)

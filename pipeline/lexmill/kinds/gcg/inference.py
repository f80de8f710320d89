"""Choose a game's word list from the words that were played.

This is done while the log is read, so that a file depends on the setup of the chosen list alone.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import EventLine
from lexmill.lexicon.editions import COLLINS, NORTH_AMERICAN, edition_of
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import ENABLE, WordList
from lexmill.settings.choices import Candidate, ListChoices

STATED, INFERRED, ASSUMED = "stated", "inferred", "assumed"

_SIDE = 32  # of the board that words are laid on, whose last row and column stay empty
_WORDS_REMEMBERED = 1 << 15
# Handicaps are counted in words that a list lacks. In doubt the smaller list wins: it accuses nobody falsely.
_COLLINS_HANDICAP = 1.5
_COLLINS_HANDICAP_TO_ENABLE = 3.5  # ENABLE lacks the words that North America has added since 1998
_TOO_NEW_HANDICAP = 1.25
_CHALLENGE_BONUS_WORTH = 1  # North American rules give no points for a challenge
_WORDS_TO_JUDGE = 20  # with fewer, it says nothing that all lists fit
_IN_BOTH_FAMILIES = ("AA", "AE", "JO", "OE", "XU", "CWM", "QAT", "ZAX")
_ONLY_IN_COLLINS = ("CH", "GU", "OO", "UG", "ZO")


class ChosenList(NamedTuple):
    lexicon: str  # the name to ask a setup for
    how: str  # the column `lexicon_from`
    others: tuple[WordList, ...] = ()  # that the game could have used


class _Evidence(NamedTuple):
    stood: set[bytes]
    came_off: set[bytes]  # the main words of the plays that were challenged off
    has_bonus: bool


def choose_list(choices: ListChoices, declared: str, events: Sequence[EventLine]) -> ChosenList:
    """Take the list that fits the log best, among those of the family that it names if there are any."""
    every, tiles, edition = choices.candidates, choices.tiles, edition_of(declared)
    if len(every) == 1:
        return ChosenList(every[0].lexicon, STATED if choices.is_stated else ASSUMED)
    kin = [each for each in every if edition and family_of(each.wordlist, tiles) == edition.family]
    evidence, rivals = _read_evidence(events, tiles), kin or every
    misfits = [_count_misfits(each.wordlist, tiles, evidence) for each in rivals]
    to_enable = any(each.wordlist.path == ENABLE for each in rivals)
    costs = [n + _handicap(each, tiles, evidence, to_enable) for n, each in zip(misfits, rivals, strict=True)]
    best = rivals[costs.index(min(costs))]
    is_inferred = kin or len(set(misfits)) > 1 or len(evidence.stood) >= _WORDS_TO_JUDGE
    others = tuple(each.wordlist for each in every if each is not best)
    return ChosenList(best.lexicon, INFERRED if is_inferred else ASSUMED, others)


@functools.lru_cache(maxsize=64)
def family_of(wordlist: WordList, tiles: TileSet) -> str | None:
    """Tell a list's family by its name, or else by its short words. Return None if it has neither."""
    if edition := edition_of(wordlist.name):
        return edition.family
    has = word_test(wordlist, tiles)
    if not all(has(tiles.encode(word)) for word in _IN_BOTH_FAMILIES):
        return None
    found = sum(has(tiles.encode(word)) for word in _ONLY_IN_COLLINS)
    return {0: NORTH_AMERICAN, len(_ONLY_IN_COLLINS): COLLINS}.get(found)


@functools.lru_cache(maxsize=32)
def word_test(wordlist: WordList, tiles: TileSet) -> Callable[[bytes], bool]:
    """Return a function that tells whether the list has a word, given as tile codes."""
    tree = load_lexicon(wordlist, tiles).tree.reshape(-1).data  # two numbers a prefix, as `Lexicon` says

    @functools.lru_cache(maxsize=_WORDS_REMEMBERED)
    def has(word: bytes) -> bool:
        at = 0
        for letter in word:
            if not 0 < letter <= len(tiles.letters) or not tree[at] >> letter & 1:
                return False
            at = 2 * (tree[at + 1] + (tree[at] & ((1 << letter) - 2)).bit_count())
        return bool(tree[at] & 1)

    return has


def _count_misfits(wordlist: WordList, tiles: TileSet, evidence: _Evidence) -> int:
    """Count the words that stood and that the list lacks, and those that came off and that it has."""
    has = word_test(wordlist, tiles)
    return len(evidence.stood) - sum(map(has, evidence.stood)) + sum(map(has, evidence.came_off))


def _handicap(candidate: Candidate, tiles: TileSet, evidence: _Evidence, to_enable: bool) -> float:
    handicap = _TOO_NEW_HANDICAP * candidate.is_too_new
    if family_of(candidate.wordlist, tiles) == COLLINS:
        handicap += _COLLINS_HANDICAP_TO_ENABLE if to_enable else _COLLINS_HANDICAP
        handicap -= _CHALLENGE_BONUS_WORTH * evidence.has_bonus
    return handicap


def _read_evidence(events: Sequence[EventLine], tiles: TileSet) -> _Evidence:
    """Lay the plays on a board, unchecked, and collect each main word and all words of the last board."""
    board, stood, came_off = bytearray(_SIDE * _SIDE), set(), set()
    kinds = [event[2] for event in events]
    for event, following in zip(events, [*kinds[1:], None], strict=False):
        _, _, kind, _, x, y, vertical, subject, _, _ = event
        if kind != e.PLAY:
            continue
        word = tiles.encode(subject.upper().replace("(", "").replace(")", ""))
        if min(x, y) < 0 or max(x, y, (y if vertical else x) + len(word) - 1) >= _SIDE - 1:
            break
        start, step = y * _SIDE + x, _SIDE if vertical else 1
        squares = slice(start, start + step * len(word), step)
        if "." in subject:
            word = bytes([old or new for old, new in zip(board[squares], word, strict=True)])
        if following == e.WITHDRAWN:
            came_off.add(word)
        else:
            board[squares] = word
            stood.add(word)
    lines = b"".join([board, *(board[x::_SIDE] for x in range(_SIDE))])
    stood.update(filter(None, lines.split(b"\0")))
    return _Evidence({word for word in stood if len(word) > 1}, came_off, e.CHALLENGE_BONUS in kinds)

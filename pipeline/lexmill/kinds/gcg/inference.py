"""Choose a game's word list from the words that were played.

This is done while the log is read, so that a file depends on the setup of the chosen list alone.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lexmill.kinds.gcg.events import EventLine
from lexmill.kinds.gcg.misfits import fit_of, logged_plays
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.editions import COLLINS, NORTH_AMERICAN, edition_of
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import ENABLE, WordList
from lexmill.settings.choices import Candidate, ListChoices

STATED, INFERRED, ASSUMED = "stated", "inferred", "assumed"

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


class _Rival(NamedTuple):
    chosen: ChosenList  # if it wins
    lexicon: Lexicon
    handicap: float
    is_collins: bool


def choose_list(choices: ListChoices, declared: str, events: Sequence[EventLine]) -> ChosenList:
    """Take the list that fits the log best, among those of the family that it names if there are any."""
    if len(choices.candidates) == 1:
        return ChosenList(choices.candidates[0].lexicon, STATED if choices.is_stated else ASSUMED)
    rivals, plays = _rivals(choices, declared), logged_plays(events, choices.tiles)
    fits, bonus = [fit_of(each.lexicon, plays) for each in rivals], _CHALLENGE_BONUS_WORTH * plays.has_bonus
    costs = [
        fit.misfits + each.handicap - bonus * each.is_collins for fit, each in zip(fits, rivals, strict=True)
    ]
    best = costs.index(min(costs))
    chosen, fit = rivals[best].chosen, fits[best]
    # In a short log, a list that wins by its handicap alone is only assumed.
    has_evidence = fit.words >= _WORDS_TO_JUDGE or fit.misfits < max(each.misfits for each in fits)
    return chosen._replace(how=INFERRED) if has_evidence else chosen


@functools.lru_cache(maxsize=16)
def _rivals(choices: ListChoices, declared: str) -> list[_Rival]:
    """List the candidates of the family that a log names, or else all of them, with their handicaps."""
    every, tiles, edition = choices.candidates, choices.tiles, edition_of(declared)
    kin = [each for each in every if edition and family_of(each.wordlist, tiles) == edition.family]
    has_enable = any(each.wordlist.path == ENABLE for each in kin or every)
    for_collins = _COLLINS_HANDICAP_TO_ENABLE if has_enable else _COLLINS_HANDICAP

    def rival(candidate: Candidate) -> _Rival:
        others = tuple(each.wordlist for each in every if each is not candidate)
        chosen = ChosenList(candidate.lexicon, INFERRED if kin else ASSUMED, others)
        is_collins = family_of(candidate.wordlist, tiles) == COLLINS
        handicap = _TOO_NEW_HANDICAP * candidate.is_too_new + for_collins * is_collins
        return _Rival(chosen, load_lexicon(candidate.wordlist, tiles), handicap, is_collins)

    return list(map(rival, kin or every))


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

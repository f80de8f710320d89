"""Full names that are one person's, spelt differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from rapidfuzz import fuzz, process
from rapidfuzz.distance import DamerauLevenshtein

from lexmill.metadata.suggest.seats import Doubt, Finding, Name, parsed

_NEAR = 85  # of 100
_RELATED = 60  # enough for two names under which one game is saved
_SLIP_LETTERS = 8  # in a shorter name, a slip may well make somebody else's
_GENERATIONS = ("jr", "sr", "junior", "senior", "ii", "iii")


class People:
    """Names, gathered into people. Two who met are never gathered."""

    def __init__(self, games: Iterable[list[str]]) -> None:
        self.uses: Counter[str] = Counter()
        self._met: dict[str, set[str]] = defaultdict(set)
        self._group: dict[str, set[str]] = {}
        self._evidence: dict[str, str] = {}
        for names in games:
            self.uses.update(names)
            for one, other in combinations((parsed(name).key for name in names), 2):
                self._met[one].add(other)
                self._met[other].add(one)
        self.spelling = {parsed(name).key: name for name in sorted(self.uses, key=self._merit)}

    def may_join(self, one: str, other: str) -> bool:
        """Whether they are two so far, and have not met."""
        ones, others = self._members(one), self._members(other)
        return ones is not others and not any(self._met[key] & others for key in ones)

    def join(self, one: str, other: str, evidence: str) -> None:
        if self.may_join(one, other):
            group = self._members(one) | self._members(other)
            self._group |= dict.fromkeys(group, group)
            for name in (one, other):
                self._evidence.setdefault(parsed(name).key, evidence)

    def called(self, name: str) -> Finding:
        spellings = (self.spelling.get(key, name) for key in self._members(name))
        return Finding(max(spellings, key=self._merit), self._evidence.get(parsed(name).key, ""), True)

    def _members(self, name: str) -> set[str]:
        return self._group.setdefault(parsed(name).key, {parsed(name).key})

    def _merit(self, name: str) -> tuple[bool, bool, bool, int, str]:
        is_mixed_case = name not in (name.lower(), name.upper())
        return (
            not parsed(name).qualifier,
            parsed(name).is_full,
            is_mixed_case and "," not in name,
            self.uses[name],
            name,
        )


def join_spellings(people: People, twins: list[Doubt], confirmed: set[str]) -> list[Doubt]:
    """Joins what is sure, and returns the rest. `confirmed` are the `letters` that file names bear out."""
    doubts = []
    names = [name for name in people.spelling.values() if parsed(name).is_full]
    for pair, is_sure in (
        *_same_words(names),
        *(
            (pair, fuzz.token_sort_ratio(*(" ".join(parsed(name).words) for name in pair[:2])) >= _RELATED)
            for pair in twins
        ),
        *_near_spellings(names, people.uses, confirmed),
    ):
        if is_sure:
            people.join(*pair)
        else:
            doubts.append(pair)
    return doubts


def _same_words(names: list[str]) -> Iterator[tuple[Doubt, bool]]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name in names:
        last, comma, first = name.partition(",")
        is_turned = comma and parsed(first).letters not in _GENERATIONS
        alike[parsed(f"{first} {last}" if is_turned else name).letters].append(name)
    for first, *others in alike.values():
        # `(USA)` and `(CAN)`, or `(2)`, are there to tell two people apart.
        qualifiers = {parsed(name).qualifier for name in (first, *others)} - {""}
        is_sure = len(qualifiers) < 2 and all(
            each.isalpha() and each not in _GENERATIONS for each in qualifiers
        )
        for other in others:
            yield (
                Doubt(other, first, "the same words, but for accents, order, punctuation or brackets"),
                is_sure,
            )


def _near_spellings(
    names: list[str], uses: Counter[str], confirmed: set[str]
) -> Iterator[tuple[Doubt, bool]]:
    """Only names with the same first letter and the same numbers are compared."""
    blocks: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in sorted(names, key=lambda name: (-uses[name], name)):
        blocks[parsed(name).letters[0], *re.findall(r"\d+", name)].append(name)
    for block in blocks.values():
        letters = [parsed(name).letters for name in block]
        for place, rarer in enumerate(block):
            near = process.extract(
                letters[place], letters[:place], scorer=fuzz.ratio, score_cutoff=_NEAR, limit=3
            )
            near = [each for each in near if each[0] != letters[place]]
            for _, _, other in near:
                is_slip = _is_slip(parsed(rarer), parsed(block[other])) and letters[place] not in confirmed
                evidence = "a doubled or swapped letter" if is_slip else "a near spelling"
                yield Doubt(rarer, block[other], evidence), is_slip and uses[rarer] < uses[block[other]]


def _is_slip(one: Name, other: Name) -> bool:
    if min(len(one.letters), len(other.letters)) < _SLIP_LETTERS or one.qualifier != other.qualifier:
        return False
    single = [re.sub(r"(.)\1", r"\1", name.letters) for name in (one, other)]
    is_swap = sorted(one.letters) == sorted(other.letters)
    return (single[0] == single[1] or is_swap) and DamerauLevenshtein.distance(
        one.letters, other.letters
    ) == 1

"""The settings in force for one file, and a record of which of them its result depends on.

A kind learns a setting only by asking its Context. The questions are stored with the result as its
`needs`, so a later run can ask them again, without opening the file, and see whether an answer changed.
"""

import functools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

import msgspec

from lexmill.lexicon import indices
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList
from lexmill.scrabble.declared_rules import Declared, with_declared
from lexmill.scrabble.equity import Rank
from lexmill.scrabble.leaves import leave_files
from lexmill.scrabble.leaves.leave_files import LeaveFile, OtherTilesError, load_leaves, shipped_leaves
from lexmill.scrabble.rules import Rules, shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.remarks import Result, Years
from lexmill.support.errors import InputError, LexmillError, OutOfReachError, Problem
from lexmill.support.hashes import short_hash
from lexmill.support.validation import TextFile
from lexmill.wordsearch.frozen import FrozenPuzzle
from lexmill.wordsearch.options import GenerateOptions, SearchOptions

Need = tuple[Any, ...]
"""A method of Choices and its arguments, or the name of one of its fields."""

NOTHING_DECLARED = Declared()


@dataclass(frozen=True)
class Choices:
    """Flags, job file and folder settings, resolved for one folder."""

    wordlist: WordList
    wordlist_is_forced: bool = False
    lexicons: Mapping[str, WordList] = field(default_factory=dict)  # by upper-case name
    rules: Rules | None = None
    rules_are_forced: bool = False
    leaves: LeaveFile | None = None
    leaves_are_forced: bool = False
    paired_leaves: Mapping[str, LeaveFile] = field(default_factory=dict)  # like `lexicons`
    top: int | None = 1  # None: all
    rank: Rank = "score"
    search: SearchOptions = field(default_factory=SearchOptions)
    is_paired: bool = False  # `search` has the words of the file that lies beside this one
    generate: GenerateOptions = field(default_factory=GenerateOptions)
    frozen: FrozenPuzzle | None = None  # of a request
    results: tuple[tuple[int, Result], ...] = ()  # by item
    eras: tuple[tuple[Years, Mapping[str, Any]], ...] = ()  # fields, and the years in which they hold
    year: int | None = None  # as the path or the settings have it
    year_is_stated: bool = False
    undated: "Choices | None" = None  # before any era

    def dated(self, year: int | None, is_stated: bool) -> "Choices":
        """With the word list, rules and leaves of that year."""
        choices = self.undated or self
        chosen: dict[str, Any] = {"year": year, "year_is_stated": is_stated, "undated": choices}
        for years, fields in self.eras:
            if years == Years() or (year and years.first <= year <= years.last):
                chosen |= fields
        return replace(choices, **chosen)

    def with_list(self, listed: TextFile) -> "Choices":
        if self.search.words or self.search.words_file:
            return self
        return replace(self, search=msgspec.structs.replace(self.search, words_file=listed), is_paired=True)

    def in_year(self, year: int, is_recorded: bool, *need: Any) -> Any:
        """The answer for a game whose log has a year. Only a recorded one outranks the path's."""
        is_trusted = not self.year or (is_recorded and not self.year_is_stated)
        return (self.dated(year, False) if is_trusted else self).answer(need)

    def wordlist_for(self, declared: str) -> WordList:
        return (
            self.wordlist if self.wordlist_is_forced else self.lexicons.get(declared.upper(), self.wordlist)
        )

    def setup_for(self, default_rules: str, lexicon: str, *declared: Any) -> Setup:
        rules = self.rules or shipped_rules(default_rules)
        if not self.rules_are_forced:
            rules = with_declared(rules, Declared(*declared))
        return Setup(rules, self.wordlist_for(lexicon))

    def leaves_for(self, default_rules: str, lexicon: str, *declared: Any) -> LeaveFile | None:
        is_forced = self.leaves_are_forced or self.wordlist_is_forced
        chosen = self.leaves if is_forced else self.paired_leaves.get(lexicon.upper(), self.leaves)
        return chosen or shipped_leaves(self.setup_for(default_rules, lexicon, *declared).rules)

    def frozen_unless(self, digest: str) -> FrozenPuzzle | None:
        """A puzzle that is frozen as it would be generated changes no result, and so no fingerprint."""
        return self.frozen if self.frozen and self.frozen.digest != digest else None

    def has_rules(self) -> bool:
        return self.rules is not None

    def answer(self, need: Need) -> Any:
        name, *arguments = need
        found = getattr(self, name, None)
        return found(*arguments) if callable(found) else found

    def setups(self, needs: str, layout: str) -> Iterator[Setup]:
        """All that a file with these needs may have been given for a board with this layout."""
        answers, rows = [self.answer(need) for need in json.loads(needs)], layout.split("/")
        for setup in (answer for answer in answers if isinstance(answer, Setup)):
            sized = setup if setup.rules.layout else setup.for_board(len(rows[0]), len(rows))
            yield sized
            yield from (sized._replace(leave_file=each) for each in answers if isinstance(each, LeaveFile))

    def fingerprint(self, needs: str, version: object) -> str:
        return short_hash(version, [_identity(self.answer(need)) for need in json.loads(needs)])


class Context:
    """One file's view of the Choices. It also collects the file's problems."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._era: Need = ()
        self.answers: dict[Need, Any] = {}
        self.problems: list[Problem] = []

    def warn(self, line: int | None, code: str, message: str) -> None:
        self.problems.append(Problem(line, "warning", code, message))

    def wordlist(self) -> WordList:
        return cast(WordList, self._ask("wordlist_for", ""))

    def setup(self, default_rules: str, lexicon: str = "", declared: Declared = NOTHING_DECLARED) -> Setup:
        """The rules and word list, given what the file declares. Fails if they do not go together."""
        setup: Setup = self._ask(*self._era, "setup_for", default_rules, lexicon, *declared)
        if cause := _why_unusable(setup.wordlist, setup.rules.tiles):
            raise InputError(None, "wordlist", cause)
        return setup

    def setup_with_leaves(
        self, default_rules: str, lexicon: str = "", declared: Declared = NOTHING_DECLARED
    ) -> Setup:
        """Leaves that were made for other tiles are left out, with a warning."""
        setup, file = (
            self.setup(default_rules, lexicon, declared),
            self._ask(*self._era, "leaves_for", default_rules, lexicon, *declared),
        )
        fault = _fault_of_leaves(file, setup.rules) if file else None
        if fault and not isinstance(fault, OtherTilesError):
            raise InputError(None, "leaves", str(fault))
        if fault:
            self._warn_once("leaves-tiles", f"{fault}; there is no equity")
        return setup._replace(leave_file=None if fault else file)

    def rank(self, setup: Setup) -> Rank:
        rank: Rank = self._ask("rank")
        if rank == "equity" and not setup.leave_file:
            self._warn_once("no-leaves", f"the rules '{setup.rules.name}' have no leaves; ranked by score")
        return rank

    def has_rules(self) -> bool:
        """Whether the user chose rules for this file, or left them to the default."""
        return bool(self._ask(*self._era, "has_rules"))

    def top(self) -> int | None:
        return cast(int | None, self._ask("top"))

    def result(self, item: int) -> Result | None:
        """Of a game, if the settings state it."""
        return dict(self._ask("results")).get(item)

    def take_year(self, year: int | None, is_recorded: bool) -> None:
        """For the word lists, rules and leaves asked for from now on: a log's own year may decide its era."""
        self._era = ("in_year", year, is_recorded) if year else ()

    def search(self) -> SearchOptions:
        return cast(SearchOptions, self._ask("search"))

    def is_paired(self) -> bool:
        return bool(self._ask("is_paired"))

    def generate(self) -> GenerateOptions:
        return cast(GenerateOptions, self._ask("generate"))

    def frozen_unless(self, digest: str = "") -> FrozenPuzzle | None:
        """Return the file's frozen puzzle, unless it has none or that has this digest."""
        return cast(FrozenPuzzle | None, self._ask("frozen_unless", digest))

    def _warn_once(self, code: str, message: str) -> None:
        if Problem(None, "warning", code, message) not in self.problems:
            self.warn(None, code, message)

    def _ask(self, *need: Any) -> Any:
        if self.answers.get(need) is None:
            self.answers[need] = None  # so that the need is on record even if answering it fails
            self.answers[need] = self._choices.answer(need)
        return self.answers[need]


@functools.lru_cache(maxsize=256)
def needs_text(asked: frozenset[Need]) -> str:
    return json.dumps(sorted(asked, key=repr), separators=(",", ":"))


def _identity(answer: object) -> object:
    """What matters about an answer: never where its file lies."""
    if isinstance(answer, WordList):
        return answer.name, answer.sha256, answer.format, indices.VERSION
    if isinstance(answer, LeaveFile):
        return answer.name, answer.sha256, answer.chances_sha256, leave_files.VERSION
    return (answer.rules.digest, _identity(answer.wordlist)) if isinstance(answer, Setup) else answer


@functools.cache
def _why_unusable(wordlist: WordList, tiles: TileSet) -> str:
    """Remembered, so that a bad list is not read again for every file."""
    try:
        indices.load_lexicon(wordlist, tiles)
    except OutOfReachError:
        raise
    except LexmillError as error:
        return str(error)
    return ""


@functools.cache
def _fault_of_leaves(file: LeaveFile, rules: Rules) -> LexmillError | None:
    try:
        load_leaves(file, rules)
    except OutOfReachError:
        raise
    except LexmillError as error:
        return error.with_traceback(None)
    return None

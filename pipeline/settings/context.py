"""The settings in force for one file, and a record of which of them its result depends on.

A kind learns a setting only by asking its Context. The questions are stored with the result as its
`needs`, so a later run can ask them again, without opening the file, and see whether an answer changed.
"""

import datetime
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pipeline.disk import short_hash
from pipeline.errors import Problem
from pipeline.lexicon.wordlist import WordList
from pipeline.scrabble.declared import Declared, with_declared
from pipeline.scrabble.rules import Rules, shipped_rules
from pipeline.wordsearch.options import GenerateOptions, SearchOptions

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
    top: int | None = 1  # None: all
    event: str | None = None
    date: datetime.date | None = None
    search: SearchOptions = field(default_factory=SearchOptions)
    generate: GenerateOptions = field(default_factory=GenerateOptions)

    def wordlist_for(self, declared: str) -> WordList:
        return (
            self.wordlist if self.wordlist_is_forced else self.lexicons.get(declared.upper(), self.wordlist)
        )

    def rules_for(self, default: str, *declared: Any) -> Rules:
        rules = self.rules or shipped_rules(default)
        return rules if self.rules_are_forced else with_declared(rules, Declared(*declared))

    def has_rules(self) -> bool:
        return self.rules is not None

    def answer(self, need: Need) -> Any:
        name, *arguments = need
        found = getattr(self, name, None)
        return found(*arguments) if callable(found) else found

    def fingerprint(self, needs: str, version: object) -> str:
        return short_hash(version, [_identity(self.answer(need)) for need in json.loads(needs)])


class Context:
    """One file's view of the Choices. It also collects the file's problems."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self.answers: dict[Need, Any] = {}
        self.problems: list[Problem] = []

    def warn(self, line: int | None, code: str, message: str) -> None:
        self.problems.append(Problem(line, "warning", code, message))

    def wordlist(self, declared: str = "") -> WordList:
        wordlist: WordList = self._ask("wordlist_for", declared)
        return wordlist

    def rules(self, default: str, declared: Declared = NOTHING_DECLARED) -> Rules:
        rules: Rules = self._ask("rules_for", default, *declared)
        return rules

    def has_rules(self) -> bool:
        """Whether the user chose rules for this file, or left them to the default."""
        return bool(self._ask("has_rules"))

    def top(self) -> int | None:
        top: int | None = self._ask("top")
        return top

    def occasion(self) -> tuple[str | None, datetime.date | None]:
        """The event and its date."""
        return self._ask("event"), self._ask("date")

    def search(self) -> SearchOptions:
        options: SearchOptions = self._ask("search")
        return options

    def generate(self) -> GenerateOptions:
        options: GenerateOptions = self._ask("generate")
        return options

    def _ask(self, *need: Any) -> Any:
        if need not in self.answers:
            self.answers[need] = self._choices.answer(need)
        return self.answers[need]


def _identity(answer: object) -> object:
    """What matters about an answer: never where its file lies."""
    if isinstance(answer, WordList):
        return answer.name, answer.sha256, answer.format
    return answer.digest if isinstance(answer, Rules) else answer

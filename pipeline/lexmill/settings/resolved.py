"""The settings in force for one file, once flags, the job file and folder settings are weighed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lexmill.lexicon.wordlist import WordList
from lexmill.scrabble.declared_rules import Declared, leaves_names, with_declared
from lexmill.scrabble.equity import Rank
from lexmill.scrabble.leaves.leave_files import LeaveFile, shipped_leaves
from lexmill.scrabble.rules import Rules, shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.annotations import Result, Years


class Attachment(NamedTuple):
    """Something from outside a file that decides its result, such as the list that lies beside a grid."""

    value: Any
    digest: str


@dataclass(frozen=True, eq=False)  # hashed by identity, for the cache of fingerprints
class ResolvedSettings:
    wordlist: WordList
    wordlist_is_forced: bool = False  # by a flag, which outranks what the file declares
    lexicons: Mapping[str, WordList] = field(default_factory=dict)  # by upper-case name
    rules: Rules | None = None
    rules_are_forced: bool = False
    leaves: LeaveFile | None = None
    leaves_are_forced: bool = False
    paired_leaves: Mapping[str, LeaveFile] = field(default_factory=dict)  # by the name of their lexicon
    top: int | None = 1  # None: all
    rank: Rank = "score"
    sections: Mapping[str, Any] = field(default_factory=dict)  # the kinds' own settings, such as "search"
    attachments: Mapping[str, Attachment] = field(default_factory=dict)
    results: tuple[tuple[int, Result], ...] = ()  # that the settings state, by item
    by_years: tuple[tuple[Years, Mapping[str, Any]], ...] = ()  # years, and the fields that hold in them
    year: int | None = None  # as the path or the settings have it
    year_is_stated: bool = False
    undated: "ResolvedSettings | None" = None  # these settings before `by_years` was applied

    def for_year(self, year: int | None, is_stated: bool) -> "ResolvedSettings":
        """Return these settings with the word list, the rules and the leaves of a year."""
        undated = self.undated or self
        chosen: dict[str, Any] = {"year": year, "year_is_stated": is_stated, "undated": undated}
        for years, fields in self.by_years:
            if years == Years() or (year and years.first <= year <= years.last):
                chosen |= fields
        return replace(undated, **chosen)

    def for_log_of(self, year: int, is_recorded: bool) -> "ResolvedSettings":
        """Return the settings for a game whose log has a year. Only a recorded one outranks the path's."""
        is_trusted = not self.year or (is_recorded and not self.year_is_stated)
        return self.for_year(year, False) if is_trusted else self

    def with_attachment(self, name: str, attachment: Attachment) -> "ResolvedSettings":
        return replace(self, attachments={**self.attachments, name: attachment})

    def wordlist_for(self, declared: str) -> WordList:
        named = None if self.wordlist_is_forced else self.lexicons.get(declared.upper())
        return named or self.wordlist

    def setup_for(self, default_rules: str, lexicon: str, *declared: Any) -> Setup:
        """Choose the rules and the word list for a file that names a lexicon and has this `Declared`."""
        rules = self.rules or shipped_rules(default_rules)
        if not self.rules_are_forced:
            rules = with_declared(rules, Declared(*declared))
        return Setup(rules, self.wordlist_for(lexicon))

    def leaves_for(self, default_rules: str, lexicon: str, *declared: Any) -> LeaveFile | None:
        """Choose the table of leaves that goes with `setup_for` of the same arguments."""
        rules = self.setup_for(default_rules, lexicon, *declared).rules
        is_forced = self.leaves_are_forced or self.wordlist_is_forced
        paired = map(self.paired_leaves.get, [] if is_forced else leaves_names(lexicon, rules))
        return next(filter(None, paired), self.leaves) or shipped_leaves(rules)

    def attachment(self, name: str, unless: str) -> Attachment | None:
        """Return an attachment, unless the file has none of that name, or its digest is `unless`."""
        found = self.attachments.get(name)
        return found if found and found.digest != unless else None

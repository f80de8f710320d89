"""A setup is what a board is solved with: the rules, a word list and perhaps a table of leaves."""

from collections.abc import Iterable
from typing import NamedTuple

from lexmill.lexicon import indices
from lexmill.lexicon.arrays import Lexicon
from lexmill.lexicon.wordlist import WordList
from lexmill.scrabble.equity import NO_LEAVES, Leaves
from lexmill.scrabble.leaves import leave_files
from lexmill.scrabble.leaves.leave_files import LeaveFile, load_leaves
from lexmill.scrabble.rules import USUAL_SIDE, Rules, shipped_rules
from lexmill.support.hashes import json_hash, short_hash


class Setup(NamedTuple):
    rules: Rules
    wordlist: WordList
    leave_file: LeaveFile | None = None

    def lexicon(self) -> Lexicon:
        return indices.load_lexicon(self.wordlist, self.rules.tiles)

    def leaves(self) -> Leaves:
        return load_leaves(self.leave_file, self.rules) if self.leave_file else NO_LEAVES

    @property
    def leaves_name(self) -> str | None:
        return self.leave_file.name if self.leave_file else None

    @property
    def digest(self) -> str:
        """A hash that is equal for two setups if they give the same rows. It is the column `setup_key`."""
        leaves = self.leave_file and leaves_key(self.leave_file)
        return json_hash({"rules": self.rules.digest, "words": wordlist_key(self.wordlist), "leaves": leaves})

    def review_keys(self, contents: Iterable[str | None]) -> list[str | None]:
        """Return keys that are equal for games or positions whose reviews are equal.

        None is one that has nothing to review. No name of a file and no version goes into a key, since
        hours of reviews are lost if it changes.
        """
        prefix = self.review_prefix()
        return [content and f"{prefix}-{short_hash(content)}" for content in contents]

    def review_prefix(self) -> str:
        """Hash the words, and then the rules and the leaves. Every review key of this setup starts so."""
        rules, tiles, leaves = self.rules, self.rules.tiles, self.leave_file
        game = (tiles.letters, tiles.values, tiles.counts, tiles.blanks, rules.layout, rules.rack_size)
        unusual = [rules.turn_limits] * (rules.turn_limits != shipped_rules("standard").turn_limits)
        rest = short_hash(*game, rules.bonus, *unusual, leaves and (leaves.sha256, leaves.chances_sha256))
        return f"{indices.words_digest(self.wordlist, tiles)}-{rest}"

    def names(self) -> dict[str, str]:
        """Return the columns `rules` and `lexicon` of the rows that are solved with this setup."""
        return {"rules": self.rules.name, "lexicon": self.wordlist.name}

    def board_columns(self) -> dict[str, str | None]:
        """Return all columns of `games` and `positions` that describe this setup."""
        layout = "/".join(self.rules.layout)
        return {**self.names(), "layout": layout, "leaves": self.leaves_name, "setup_key": self.digest}

    def for_board(self, width: int, height: int, line: int | None = None) -> "Setup":
        return self._replace(rules=self.rules.for_board(width, height, line))

    def for_new_game(self) -> "Setup":
        """Give rules without a layout a board of the usual size."""
        return self if self.rules.layout else self.for_board(USUAL_SIDE, USUAL_SIDE)


def wordlist_key(wordlist: WordList) -> dict[str, object]:
    """Return all that results depend on about a word list. Where its file lies is no part of that."""
    read_as = {"format": wordlist.format, "version": indices.VERSION}
    return {"name": wordlist.name, "sha256": wordlist.sha256, **read_as}


def leaves_key(file: LeaveFile) -> dict[str, object]:
    """Return all that results depend on about a table of leaves and its chances of winning."""
    contents = {"sha256": file.sha256, "chances_sha256": file.chances_sha256}
    return {"name": file.name, **contents, "version": leave_files.VERSION}

"""The word lists that a game may have been played with, as far as the settings can tell."""

from collections.abc import Mapping
from typing import NamedTuple

from lexmill.lexicon.editions import edition_of
from lexmill.lexicon.tiles import TileSet
from lexmill.lexicon.wordlist import WordList


class Candidate(NamedTuple):
    lexicon: str  # the name to ask a setup for; it is empty for the setting `wordlist`
    wordlist: WordList
    is_too_new: bool = False  # the edition came out after the game's year


class ListChoices(NamedTuple):
    candidates: tuple[Candidate, ...]  # of two that fit a game alike, the earlier is taken
    tiles: TileSet
    is_stated: bool
    has_own_leaves: bool  # the job has leaves for the lexicon that the log names


def in_order(lists: Mapping[str, WordList], year: int | None) -> tuple[Candidate, ...]:
    """Put the setting `wordlist` first, then the editions of the game's time, the latest first."""
    ranked = []
    for lexicon, wordlist in lists.items():
        edition = edition_of(wordlist.name)
        since = (edition and edition.year) or 0
        is_too_new = bool(year and since > year)
        rank = (is_too_new, bool(lexicon), since if is_too_new else -since, lexicon)
        ranked.append((rank, Candidate(lexicon, wordlist, is_too_new)))
    return tuple(candidate for _, candidate in sorted(ranked))

"""The Python interface; docs/python.md is its manual. A name is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING

_HOMES = {
    "pipeline.api.booklets": ("Booklet", "booklet"),
    "pipeline.api.games": ("Game", "read_game", "read_games"),
    "pipeline.api.mined": ("mine",),
    "pipeline.api.moves": ("Move", "Position", "best_moves", "solve_positions"),
    "pipeline.api.opening": ("Picture",),
    "pipeline.api.results": ("Results",),
    "pipeline.api.reviews": ("Review", "review", "review_each"),
    "pipeline.api.running": ("report", "run", "suggest"),
    "pipeline.api.saving": ("save",),
    "pipeline.api.word_searches": (
        "NewWordSearch",
        "WordSearch",
        "generate_word_search",
        "solve_word_search",
        "solve_word_searches",
    ),
    "pipeline.api.words": ("RackWord", "anagrams", "rack_combinations", "rack_words"),
    "pipeline.errors": ("InputError", "InputWarning", "LexmillError", "Problem"),
    "pipeline.kinds.plus.scoring": ("ex1",),
    "pipeline.wordsearch.export": ("Place",),
}

if TYPE_CHECKING:
    from pipeline.api.booklets import Booklet as Booklet
    from pipeline.api.booklets import booklet as booklet
    from pipeline.api.games import Game as Game
    from pipeline.api.games import read_game as read_game
    from pipeline.api.games import read_games as read_games
    from pipeline.api.mined import mine as mine
    from pipeline.api.moves import Move as Move
    from pipeline.api.moves import Position as Position
    from pipeline.api.moves import best_moves as best_moves
    from pipeline.api.moves import solve_positions as solve_positions
    from pipeline.api.opening import Picture as Picture
    from pipeline.api.results import Results as Results
    from pipeline.api.reviews import Review as Review
    from pipeline.api.reviews import review as review
    from pipeline.api.reviews import review_each as review_each
    from pipeline.api.running import report as report
    from pipeline.api.running import run as run
    from pipeline.api.running import suggest as suggest
    from pipeline.api.saving import save as save
    from pipeline.api.word_searches import NewWordSearch as NewWordSearch
    from pipeline.api.word_searches import WordSearch as WordSearch
    from pipeline.api.word_searches import generate_word_search as generate_word_search
    from pipeline.api.word_searches import solve_word_search as solve_word_search
    from pipeline.api.word_searches import solve_word_searches as solve_word_searches
    from pipeline.api.words import RackWord as RackWord
    from pipeline.api.words import anagrams as anagrams
    from pipeline.api.words import rack_combinations as rack_combinations
    from pipeline.api.words import rack_words as rack_words
    from pipeline.errors import InputError as InputError
    from pipeline.errors import InputWarning as InputWarning
    from pipeline.errors import LexmillError as LexmillError
    from pipeline.errors import Problem as Problem
    from pipeline.kinds.plus.scoring import ex1 as ex1
    from pipeline.wordsearch.export import Place as Place
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(home), name)
        raise AttributeError(f"lexmill has no attribute {name!r}")

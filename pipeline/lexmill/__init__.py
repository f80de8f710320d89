"""lexmill turns word-game archives into Parquet tables and leaderboards.

This is the Python interface, and docs/python.md is its manual. A name is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "2.0.0"

_MODULES = {
    "lexmill.api.games": ("Game", "read_game", "read_games"),
    "lexmill.api.moves": ("Move", "Position", "best_moves", "solve_positions"),
    "lexmill.api.output_folder": ("report", "run", "suggest"),
    "lexmill.api.puzzle_desk": ("Booklet", "booklet", "mine"),
    "lexmill.api.results": ("Results",),
    "lexmill.api.reviews": ("Review", "review", "review_each"),
    "lexmill.api.saving": ("Picture", "save"),
    "lexmill.api.word_searches": (
        "NewWordSearch",
        "WordSearch",
        "generate_word_search",
        "solve_word_search",
        "solve_word_searches",
    ),
    "lexmill.api.words": ("RackWord", "anagrams", "rack_combinations", "rack_words"),
    "lexmill.kinds.plus.scoring": ("ex1",),
    "lexmill.support.errors": ("InputError", "InputWarning", "LexmillError", "Problem"),
    "lexmill.wordsearch.export": ("Place",),
}

if TYPE_CHECKING:
    from lexmill.api.games import Game as Game
    from lexmill.api.games import read_game as read_game
    from lexmill.api.games import read_games as read_games
    from lexmill.api.moves import Move as Move
    from lexmill.api.moves import Position as Position
    from lexmill.api.moves import best_moves as best_moves
    from lexmill.api.moves import solve_positions as solve_positions
    from lexmill.api.output_folder import report as report
    from lexmill.api.output_folder import run as run
    from lexmill.api.output_folder import suggest as suggest
    from lexmill.api.puzzle_desk import Booklet as Booklet
    from lexmill.api.puzzle_desk import booklet as booklet
    from lexmill.api.puzzle_desk import mine as mine
    from lexmill.api.results import Results as Results
    from lexmill.api.reviews import Review as Review
    from lexmill.api.reviews import review as review
    from lexmill.api.reviews import review_each as review_each
    from lexmill.api.saving import Picture as Picture
    from lexmill.api.saving import save as save
    from lexmill.api.word_searches import NewWordSearch as NewWordSearch
    from lexmill.api.word_searches import WordSearch as WordSearch
    from lexmill.api.word_searches import generate_word_search as generate_word_search
    from lexmill.api.word_searches import solve_word_search as solve_word_search
    from lexmill.api.word_searches import solve_word_searches as solve_word_searches
    from lexmill.api.words import RackWord as RackWord
    from lexmill.api.words import anagrams as anagrams
    from lexmill.api.words import rack_combinations as rack_combinations
    from lexmill.api.words import rack_words as rack_words
    from lexmill.kinds.plus.scoring import ex1 as ex1
    from lexmill.support.errors import InputError as InputError
    from lexmill.support.errors import InputWarning as InputWarning
    from lexmill.support.errors import LexmillError as LexmillError
    from lexmill.support.errors import Problem as Problem
    from lexmill.wordsearch.export import Place as Place
else:
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"lexmill has no attribute {name!r}")

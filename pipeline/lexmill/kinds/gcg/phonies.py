"""Say which plays were phonies, and withdraw the grades that rest on a word that was challenged off."""

from collections import defaultdict
from typing import Any

import polars as pl
from polars import col, when

from lexmill.kinds.gcg.game_log import LoggedGame
from lexmill.kinds.gcg.inference import word_test
from lexmill.kinds.gcg.turn_rows import IS_PLAY, STANDS
from lexmill.scrabble.declared_rules import language_clash

_CAME_OFF_THOUGH_LISTED = IS_PLAY & col("withdrawn") & col("invalid_words").is_null()
_BEST_MOVES = ("best_move", "best_bingo", "best_equity_move")
_GRADES = (
    *_BEST_MOVES,
    *("best_score", "best_bingo_score", "points_missed", "bingo_missed"),
    *("leave", "equity", "best_equity", "equity_lost"),
)


def with_phonies(games: list[LoggedGame], events: pl.DataFrame) -> pl.DataFrame:
    """Add `phony`. A play that stood is none if its words are in lists that the game could have used."""
    if (setup := games[0].setup) and language_clash(setup.rules, setup.wordlist):
        return events  # a list of another language says nothing
    unlisted = events.with_row_index().filter(STANDS).drop_nulls("invalid_words")
    rows = unlisted.select("index", "game", "invalid_words").iter_rows()
    excused = [
        row for row, game, words in rows if all(_is_elsewhere(each, games[game]) for each in words.split())
    ]
    is_phony = col("invalid_words").is_not_null() & ~pl.int_range(pl.len()).is_in(excused)
    return events.with_columns(phony=when(IS_PLAY).then(is_phony))


def _is_elsewhere(word: str, game: LoggedGame) -> bool:
    if not game.setup or not game.chosen:
        return False
    tiles = game.setup.rules.tiles
    return any(word_test(other, tiles)(tiles.encode(word)) for other in game.chosen.others)


def challenge_warnings(games: list[LoggedGame], events: pl.DataFrame) -> list[tuple[Any, ...]]:
    """Warn of each play that was challenged off though the list has all its words."""
    cause = "{} was challenged off, but the word list has its words; no turn is graded against them"
    return [
        (games[game].source, line, "warning", "challenged-off", cause.format(move), games[game].item)
        for game, line, move in events.filter("kept", _CAME_OFF_THOUGH_LISTED)["game", "line", "move"].rows()
    ]


def without_doubted_grades(events: pl.DataFrame) -> pl.DataFrame:
    """Take the grade from each turn whose best move is a word that was challenged off in its game."""
    doubted: dict[int, set[str]] = defaultdict(set)
    for game, words in events.filter(_CAME_OFF_THOUGH_LISTED).drop_nulls("words")["game", "words"].rows():
        doubted[game].update(words.split())
    if not doubted:
        return events
    keys = [f"{game} {word}" for game, words in doubted.items() for word in words]
    spelt = (
        col(name).str.extract(r"^\S+ (\S+)$").str.replace_all(r"[()\[\]]", "").str.to_uppercase()
        for name in _BEST_MOVES
        if name in events
    )
    is_doubted = pl.any_horizontal(pl.format("{} {}", "game", word).is_in(keys) for word in spelt)
    return events.with_columns(
        when(~is_doubted.fill_null(False)).then(col([n for n in _GRADES if n in events]))
    )

"""Say which plays were phonies, and withdraw the grades that rest on a word that was challenged off."""

from collections import defaultdict
from typing import Any

import polars as pl
from polars import col, when

from lexmill.kinds.gcg.events import IS_PLAY, STANDS
from lexmill.kinds.gcg.game_log import LoggedGame
from lexmill.kinds.gcg.inference import word_test
from lexmill.scrabble.declared_rules import language_clash
from lexmill.scrabble.move import words_formed
from lexmill.scrabble.notation import read_back_play, read_boards
from lexmill.scrabble.rules import Rules
from lexmill.tables.games import CAME_OFF_THOUGH_LISTED

_BEST_MOVES = ("best_move", "best_bingo", "best_equity_move")
_GRADES = (
    *_BEST_MOVES,
    *("best_score", "best_bingo_score", "points_missed", "bingo_missed"),
    *("leave", "equity", "best_equity", "best_equity_score", "equity_lost"),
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
        games[game].warning(line, "challenged-off", cause.format(move))
        for game, line, move in events.filter("kept", CAME_OFF_THOUGH_LISTED)["game", "line", "move"].rows()
    ]


def without_doubted_grades(events: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Take the grade from each turn whose best move forms a word that was challenged off in its game."""
    doubted: dict[int, set[str]] = defaultdict(set)
    for game, words in events.filter(CAME_OFF_THOUGH_LISTED).drop_nulls("words")["game", "words"].rows():
        doubted[game].update(words.split())
    if not doubted:
        return events
    graded = events.with_row_index().filter(col("game").is_in(doubted), col("best_score").is_not_null())
    boards = read_boards(graded["board"].to_list(), rules)[0]
    turns = graded.select("index", "game", *(name for name in _BEST_MOVES if name in events)).iter_rows()
    rows = [
        row
        for board, (row, game, *moves) in zip(boards, turns, strict=True)
        for move in filter(None, moves)
        if words_formed(board, read_back_play(move, board, rules.tiles), rules.tiles) & doubted[game]
    ]
    grades = col([name for name in _GRADES if name in events])
    return events.with_columns(when(~pl.int_range(pl.len()).is_in(rows)).then(grades))

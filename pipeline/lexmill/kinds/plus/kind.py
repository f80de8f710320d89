"""The kind of Scrabble+ logs, and their rows of `games`, `scores` and `turns`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lexmill.kinds.game_results import NO_RESULT, RESULT_COLUMNS, Ending, stated_result
from lexmill.kinds.kind import Kind
from lexmill.kinds.plus.formats import is_plus
from lexmill.kinds.plus.reader import PlusLog, play_log, read_logs
from lexmill.kinds.plus.scoring import LEFTOVER_COST, SEATS, PlusResult
from lexmill.settings.context import Context
from lexmill.support.hashes import short_hash
from lexmill.support.text import Document
from lexmill.tables.games import GAME_TABLES, GAMES, SCORES, TURNS, UNFINISHED
from lexmill.tables.table import Rows

_GAME_COLUMNS = ("source", "item", "variant", "finished", "result_from", "plays_hash", "has_log")
_SEAT = ("source", "item", "seat", "player")
_SCORE_COLUMNS = (*_SEAT, "name", *RESULT_COLUMNS, "turns", "graded_turns", "went_first")
_TURN_COLUMNS = (*_SEAT, "turn", "kind", "word", "tiles_used", "withdrawn", "score", "total")


class PlusGame(NamedTuple):
    source: str
    item: int
    log: PlusLog
    result: PlusResult
    ending: Ending


def read(document: Document, context: Context) -> list[PlusGame]:
    games = []
    for item, log in enumerate(read_logs(document)):
        with context.about(item):
            result = play_log(log, context.warn)
            stated = stated_result(context, item, [(name,) for name in log.players])
            ending = Ending(result.scores, "log" if result.finished else None).overruled(stated)
            if not ending.result_from:
                context.warn(None, UNFINISHED, NO_RESULT)
        games.append(PlusGame(document.name, item, log, result, ending))
    return games


def solve(files: list[list[PlusGame]]) -> Iterator[Rows]:
    games = [game for file in files for game in file]
    yield GAMES, GAMES.rows_from(_GAME_COLUMNS, map(_game_row, games))
    yield SCORES, SCORES.rows_from(_SCORE_COLUMNS, (row for game in games for row in _score_rows(game)))
    turns = TURNS.rows_from(_TURN_COLUMNS, (row for game in games for row in _turn_rows(game)))
    yield TURNS, turns.with_columns(computed_score="score", computed_total="total", lost_challenge=False)


def _game_row(game: PlusGame) -> tuple[Any, ...]:
    words = [turn.word.upper() for turn in game.result.turns]
    plays_hash = short_hash(game.log.hand_size, game.log.tile_count, words) if words else None
    result_from = game.ending.result_from
    return game.source, game.item, "plus", result_from is not None, result_from, plays_hash, True


def _score_rows(game: PlusGame) -> Iterator[tuple[Any, ...]]:
    for seat, result in enumerate(game.ending.results()):
        taken = len(range(seat, len(game.result.turns), SEATS))
        yield *_seat(game, seat), game.log.players[seat], *result, taken, 0, seat == 0


def _turn_rows(game: PlusGame) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each turn, and then one for each hand of tiles that is left when the game ends."""
    turns, finished, scores = game.result
    for number, (seat, word, score, _, _, totals) in enumerate(turns, 1):
        play = ("play", word.upper(), len(word), False) if word else ("pass", None, None, None)
        yield *_seat(game, seat), number, *play, score, totals[seat]
    hands = [(seat, hand) for seat, hand in enumerate(turns[-1].hands) if hand] if finished else []
    for number, (seat, hand) in enumerate(hands, len(turns) + 1):
        yield *_seat(game, seat), number, "end_rack", None, None, None, -LEFTOVER_COST * hand, scores[seat]


def _seat(game: PlusGame, seat: int) -> tuple[Any, ...]:
    return game.source, game.item, seat + 1, game.log.players[seat]


PLUS = Kind("plus", 4, is_plus, read, solve, tables=GAME_TABLES, suffixes=(".json",))

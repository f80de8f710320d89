"""Scrabble+ logs: each game turn by turn, and its scores."""

import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

from pipeline.disk import short_hash
from pipeline.kinds.kind import Kind, Rows
from pipeline.kinds.plus.plus_log import PlusLog, is_plus, play_log, read_logs
from pipeline.kinds.plus.scoring import LEFTOVER_COST, SEATS, Result
from pipeline.scrabble.outcome import outcomes
from pipeline.settings.context import Context
from pipeline.store.schemas import rows_from
from pipeline.text import Document

_GAME_COLUMNS = ("source", "item", "variant", "finished", "event", "date", "plays_hash")
_SEAT = ("source", "item", "seat", "player")
_SCORE_COLUMNS = (*_SEAT, "name", "score", "spread", "outcome", "turns", "graded_turns")
_TURN_COLUMNS = (*_SEAT, "turn", "kind", "word", "tiles_used", "withdrawn", "score", "total")


class PlusGame(NamedTuple):
    source: str
    item: int
    event: str | None
    date: datetime.date | None
    log: PlusLog
    result: Result


def read(document: Document, context: Context) -> list[PlusGame]:
    logs = read_logs(document)
    event, date = context.occasion()
    return [
        PlusGame(document.name, item, event, date, log, play_log(log, context.warn))
        for item, log in enumerate(logs)
    ]


def solve(files: list[list[PlusGame]]) -> Iterator[Rows]:
    games = [game for file in files for game in file]
    yield "games", rows_from("games", _GAME_COLUMNS, map(_game_row, games))
    yield "scores", rows_from("scores", _SCORE_COLUMNS, (row for game in games for row in _score_rows(game)))
    turns = rows_from("turns", _TURN_COLUMNS, (row for game in games for row in _turn_rows(game)))
    yield "turns", turns.with_columns(computed_score="score", computed_total="total")


def _game_row(game: PlusGame) -> tuple[Any, ...]:
    words = [turn.word.upper() for turn in game.result.turns]
    plays_hash = short_hash(game.log.hand_size, game.log.tile_count, words) if words else None
    return game.source, game.item, "plus", game.result.finished, game.event, game.date, plays_hash


def _score_rows(game: PlusGame) -> Iterator[tuple[Any, ...]]:
    turns, finished, scores = game.result
    for seat, outcome in enumerate(outcomes(scores, finished)):
        taken = len(range(seat, len(turns), SEATS))
        yield *_seat(game, seat), game.log.players[seat], scores[seat], *outcome, taken, 0


def _turn_rows(game: PlusGame) -> Iterator[tuple[Any, ...]]:
    turns, finished, scores = game.result
    for number, (seat, word, score, _, _, totals) in enumerate(turns, 1):
        play = ("play", word.upper(), len(word), False) if word else ("pass", None, None, None)
        yield *_seat(game, seat), number, *play, score, totals[seat]
    hands = [(seat, hand) for seat, hand in enumerate(turns[-1].hands) if hand] if finished else []
    for number, (seat, hand) in enumerate(hands, len(turns) + 1):
        yield *_seat(game, seat), number, "end_rack", None, None, None, -LEFTOVER_COST * hand, scores[seat]


def _seat(game: PlusGame, seat: int) -> tuple[Any, ...]:
    return game.source, game.item, seat + 1, game.log.players[seat]


KIND = Kind("plus", 1, is_plus, read, solve, (".json",))

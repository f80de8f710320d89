"""Scrabble+ logs: each game turn by turn, and its scores."""

import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from pipeline.disk import short_hash
from pipeline.kinds.kind import Kind, Rows
from pipeline.kinds.outcomes import with_outcomes
from pipeline.kinds.plus.plus_log import PlusLog, is_plus, play_log, read_logs
from pipeline.kinds.plus.scoring import LEFTOVER_COST, SEATS, Result
from pipeline.settings.context import Context
from pipeline.store.schemas import TABLES, rows_of
from pipeline.text import Document

_TURN_COLUMNS = (
    "source",
    "item",
    "turn",
    "seat",
    "player",
    "kind",
    "word",
    "tiles_used",
    "withdrawn",
    "score",
    "total",
)


class Game(NamedTuple):
    source: str
    item: int
    event: str | None
    date: datetime.date | None
    log: PlusLog
    result: Result


def read(document: Document, context: Context) -> list[Game]:
    logs = read_logs(document)
    event, date = context.occasion()
    return [
        Game(document.name, item, event, date, log, play_log(log, context.warn))
        for item, log in enumerate(logs)
    ]


def solve(files: list[list[Game]]) -> Iterator[Rows]:
    games = [game for file in files for game in file]
    yield "games", rows_of("games", pl.DataFrame(map(_game_row, games), TABLES["games"]))
    scores = pl.DataFrame([row for game in games for row in _score_rows(game)])
    yield "scores", rows_of("scores", with_outcomes(scores))
    schema = {column: TABLES["turns"][column] for column in _TURN_COLUMNS}
    turns = pl.DataFrame([row for game in games for row in _turn_rows(game)], schema, orient="row")
    yield "turns", rows_of("turns", turns.with_columns(computed_score="score", computed_total="total"))


def _game_row(game: Game) -> dict[str, Any]:
    words = [turn.word.upper() for turn in game.result.turns]
    return {
        "source": game.source,
        "item": game.item,
        "variant": "plus",
        "finished": game.result.finished,
        "event": game.event,
        "date": game.date,
        "plays_hash": short_hash(game.log.hand_size, game.log.tile_count, words) if words else None,
    }


def _score_rows(game: Game) -> Iterator[dict[str, Any]]:
    for seat, name in enumerate(game.log.players):
        yield {
            "source": game.source,
            "item": game.item,
            "seat": seat + 1,
            "name": name,
            "score": game.result.scores[seat],
            "finished": game.result.finished,
            "turns": len(range(seat, len(game.result.turns), SEATS)),
            "graded_turns": 0,
        }


def _turn_rows(game: Game) -> Iterator[tuple[Any, ...]]:
    turns, number = game.result.turns, 0
    for number, (seat, word, score, _, _, totals) in enumerate(turns, 1):
        play = ("play", word.upper(), len(word), False) if word else ("pass", None, None, None)
        yield game.source, game.item, number, seat + 1, game.log.players[seat], *play, score, totals[seat]
    for seat, hand in enumerate(turns[-1].hands if game.result.finished else ()):
        if hand:
            number += 1
            penalty = ("end_rack", None, None, None, -LEFTOVER_COST * hand, game.result.scores[seat])
            yield game.source, game.item, number, seat + 1, game.log.players[seat], *penalty


KIND = Kind("plus", 1, is_plus, read, solve, (".json",))

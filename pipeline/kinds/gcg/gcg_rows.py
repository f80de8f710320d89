"""The rows of `games`, `scores`, `turns` and `problems` for a batch of logs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl
from polars import col, when

from pipeline.disk import short_hash
from pipeline.kinds.gcg import events as r
from pipeline.kinds.gcg import flaws, turn_rows
from pipeline.kinds.gcg.gcg_log import is_gcg
from pipeline.kinds.gcg.setups import Game, read
from pipeline.kinds.gcg.turn_rows import IS_END, IS_PLAY, IS_TURN
from pipeline.kinds.kind import Kind, Rows
from pipeline.kinds.outcomes import with_outcomes
from pipeline.scrabble.rules import Rules
from pipeline.settings.context import Setup
from pipeline.store.schemas import TABLES, rows_of

_EVENTS_AT_A_TIME = 40_000
_HEADER_COLUMNS = {
    "declared_lexicon": "lexicon",
    "game_type": "game-type",
    "title": "title",
    "description": "description",
    "game_id": "id",
}
_IS_EXCHANGE = col("kind") == r.EXCHANGE
_IS_COUNT = _IS_EXCHANGE & col("subject").str.contains("^[0-9]+$")  # `-3`, as opposed to `-QVW`
_EXCHANGED = (
    when(_IS_COUNT)
    .then(col("subject").cast(pl.Int32, strict=False))
    .otherwise(col("subject").str.count_matches(r"\[[^\]]+\]|."))
)


def solve(files: list[list[Game]]) -> Iterator[Rows]:
    alike: dict[tuple[Setup | None, bool], list[Game]] = defaultdict(list)
    waiting: dict[tuple[Setup | None, bool], int] = defaultdict(int)
    for game in (game for file in files for game in file):
        key = (game.setup, game.graded)
        alike[key].append(game)
        waiting[key] += len(game.log.events)
        if waiting[key] >= _EVENTS_AT_A_TIME:
            yield from _solve_alike(alike.pop(key))
            del waiting[key]
    for games in alike.values():
        yield from _solve_alike(games)


def _solve_alike(games: list[Game]) -> Iterator[Rows]:
    setup, events = games[0].setup, turn_rows.recorded(games)
    events = turn_rows.replayed(events, setup, games[0].graded) if setup else turn_rows.not_replayed(events)
    summary = _summary(events, len(games))
    problems = _one_penalty_warnings(games, summary)
    if setup:
        problems += _replay_warnings(games, events, setup.rules)
    yield "problems", pl.DataFrame(problems, TABLES["problems"], orient="row")
    yield "games", _game_rows(games, summary)
    events = events.filter("kept")
    seats = _seats(games, summary["finished"])
    yield "scores", _score_rows(seats, events)
    events = events.join(
        seats.select("game", "seat", "source", "item", player="name"), ["game", "seat"], maintain_order="left"
    )
    yield "turns", _turn_rows(events, replayed=setup is not None)


def _summary(events: pl.DataFrame, count: int) -> pl.DataFrame:
    """One row per game, in order."""
    per_game = events.group_by("game").agg(
        finished=(col("kind").filter(IS_END | IS_PLAY).last() == r.END_RACK) & col("kept").all(),
        plays=col("move").filter(IS_PLAY & col("kept")).str.join(" "),
        has_events=col("kept").any(),
        penalties=(IS_END & (col("score") < 0)).sum(),
        endings=IS_END.sum(),
        last_line=col("line").last(),
    )
    games = pl.DataFrame({"game": range(count)}).join(per_game, "game", "left", maintain_order="left")
    return games.with_columns(col("finished").fill_null(False))


def _one_penalty_warnings(games: list[Game], summary: pl.DataFrame) -> list[tuple[Any, ...]]:
    cause = "only one player's leftover tiles are deducted; the recorded scores stand"
    lone = summary.filter("finished", penalties=1, endings=1).select("game", "last_line")
    return [(games[game].source, line, "warning", "one-penalty", cause) for game, line in lone.iter_rows()]


def _replay_warnings(games: list[Game], events: pl.DataFrame, rules: Rules) -> list[tuple[Any, ...]]:
    """Only the few events that may have a flaw are turned into Python objects."""
    suspect = (
        col("score_differs")
        | (col("rack_status") == r.UNRELIABLE)
        | (col("tiles_seen") != rules.tiles.size)
        | (_IS_EXCHANGE & (_EXCHANGED.is_null() | (rules.rack_size < _EXCHANGED)))
    )
    return [
        (games[event["game"]].source, event["line"], "warning", code, message)
        for event in events.filter((col("flaws") != 0) | (col("kept") & suspect)).iter_rows(named=True)
        for code, message in flaws.describe(event, rules)
    ]


def _game_rows(games: list[Game], summary: pl.DataFrame) -> pl.DataFrame:
    setup, logs = games[0].setup, [game.log for game in games]
    columns: dict[str, Any] = {
        field: [getattr(game, field) for game in games] for field in ("source", "item", "event", "date")
    }
    columns |= {
        column: [log.header.get(pragma) for log in logs] for column, pragma in _HEADER_COLUMNS.items()
    }
    columns["finished"] = summary["finished"]
    columns["note"] = ["\n".join(log.notes[-1]) if -1 in log.notes else None for log in logs]
    columns["pragmas"] = ["\n".join(log.pragmas) or None for log in logs]
    columns["plays_hash"] = [
        short_hash(plays) if kept else None
        for plays, kept in summary.select("plays", "has_events").iter_rows()
    ]
    shared = {"variant": "gcg"}
    if setup:
        shared |= {"rules": setup.rules.name, "layout": "/".join(setup.rules.layout)}
        shared |= {"lexicon": setup.wordlist.name} if games[0].graded else {}
    return rows_of("games", columns).with_columns(
        **{column: pl.lit(value) for column, value in shared.items()}
    )


def _seats(games: list[Game], finished: pl.Series) -> pl.DataFrame:
    rows = [
        (index, seat, game.source, game.item, player.name, player.nickname)
        for index, game in enumerate(games)
        for seat, player in game.log.players.items()
    ]
    seats = pl.DataFrame(rows, ["game", "seat", "source", "item", "name", "nickname"], orient="row")
    return seats.with_columns(finished=finished.gather(seats["game"]))


def _score_rows(seats: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    played = events.group_by("game", "seat").agg(
        score=col("total").last(), turns=IS_TURN.sum(), graded_turns=col("best_score").count()
    )
    scores = seats.join(played, ["game", "seat"], "left", maintain_order="left")
    scores = scores.with_columns(col("score", "turns", "graded_turns").fill_null(0), seat=col("seat") + 1)
    return rows_of("scores", with_outcomes(scores))


def _turn_rows(events: pl.DataFrame, replayed: bool) -> pl.DataFrame:
    subject = col("subject")
    rows = events.with_columns(
        when(IS_PLAY).then(col("x", "y", "vertical", "withdrawn")),
        move=when(IS_PLAY & replayed).then("move"),
        seat=col("seat") + 1,
        kind=pl.Series(r.KINDS).gather(events["kind"]),
        rack=when(col("rack") != "").then(col("rack").str.to_uppercase()),
        tiles=when(IS_PLAY).then("tiles").when((subject != "") & ~_IS_COUNT).then(subject.str.to_uppercase()),
        tiles_used=when(IS_PLAY).then("tiles_used").when(_IS_EXCHANGE).then(_EXCHANGED),
        rack_status=when(IS_TURN).then(pl.Series(r.RACK_STATUSES).gather(events["rack_status"]))
        if replayed
        else None,
    )
    return rows_of("turns", rows)


KIND = Kind("gcg", 2, is_gcg, read, solve, (".gcg",))

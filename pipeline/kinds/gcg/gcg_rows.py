"""The rows of `games`, `scores`, `turns` and `problems` for a batch of logs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from polars import col, when

from pipeline.disk import short_hash
from pipeline.kinds.gcg import events as e
from pipeline.kinds.gcg import flaws, turn_rows
from pipeline.kinds.gcg.gcg_log import is_gcg
from pipeline.kinds.gcg.setups import LoggedGame, read
from pipeline.kinds.gcg.turn_rows import IS_EXCHANGE, IS_PLAY, IS_TURN
from pipeline.kinds.kind import Kind, Rows
from pipeline.scrabble.outcome import outcomes
from pipeline.scrabble.rules import Rules
from pipeline.settings.context import Setup
from pipeline.store.schemas import problem_rows, rows_from, rows_of

_EVENTS_AT_A_TIME = 40_000
_HEADER_COLUMNS = {
    "declared_lexicon": "lexicon",
    "game_type": "game-type",
    "title": "title",
    "description": "description",
    "game_id": "id",
}
_SCORE_COLUMNS = (
    "source",
    "item",
    "seat",
    "player",
    "name",
    "nickname",
    "score",
    "turns",
    "graded_turns",
    "spread",
    "outcome",
)
_WORKING_COLUMNS = ("game", "subject", "players", "trusted", "kept", "flaws", "tiles_seen", "lacking")
_IS_COUNT = IS_EXCHANGE & col("subject").str.contains("^[0-9]+$")  # `-3`, as opposed to `-QVW`
_EXCHANGED = (
    when(_IS_COUNT)
    .then(col("subject").cast(pl.Int32, strict=False))
    .otherwise(col("subject").str.count_matches(r"\[[^\]]+\]|."))
)


def solve(files: list[list[LoggedGame]]) -> Iterator[Rows]:
    alike: dict[tuple[Setup | None, bool], list[LoggedGame]] = defaultdict(list)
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


def _solve_alike(games: list[LoggedGame]) -> Iterator[Rows]:
    setup, events = games[0].setup, turn_rows.recorded(games)
    events = turn_rows.replayed(events, setup, games[0].graded) if setup else turn_rows.not_replayed(events)
    problems = _replay_warnings(games, events, setup.rules) if setup else []
    events = turn_rows.with_leads(events.filter("kept"))
    problems += _leave_warnings(games, events)
    kept = np.bincount(events["game"].to_numpy(), minlength=len(games))
    finished = [
        game.log.has_ended and count == len(game.log.events)
        for game, count in zip(games, kept.tolist(), strict=True)
    ]
    problems[:0] = _one_penalty_warnings(compress(games, finished))
    yield "problems", problem_rows(problems)
    yield "games", _game_rows(games, finished, events)
    scores = rows_from("scores", _SCORE_COLUMNS, _score_rows(games, finished, events))
    yield "scores", scores
    numbers = np.repeat(np.arange(len(games)), [len(game.log.players) for game in games])
    players = scores.select("source", "item", "player", seat=col("seat") - 1, game=numbers)
    yield (
        "turns",
        _turn_rows(events.join(players, ["game", "seat"], maintain_order="left"), setup is not None),
    )


def _one_penalty_warnings(finished: Iterable[LoggedGame]) -> Iterator[tuple[Any, ...]]:
    cause = "only one player's leftover tiles are deducted; the recorded scores stand"
    for game in finished:
        endings = [score for _, _, kind, _, _, _, _, _, score, _ in game.log.events if kind == e.END_RACK]
        if len(endings) == 1 and endings[0] < 0:
            yield game.source, game.log.events[-1][0], "warning", "one-penalty", cause


def _replay_warnings(games: list[LoggedGame], events: pl.DataFrame, rules: Rules) -> list[tuple[Any, ...]]:
    return [
        (games[event["game"]].source, event["line"], "warning", code, message)
        for event in events.filter(col("flaws") != 0).iter_rows(named=True)
        for code, message in flaws.describe(event, rules)
    ]


def _leave_warnings(games: list[LoggedGame], events: pl.DataFrame) -> list[tuple[Any, ...]]:
    lacking = (
        events.drop_nulls("lacking").select("game", "line", "lacking").rows() if "lacking" in events else []
    )
    return [(games[game].source, line, "warning", "leave-lacking", cause) for game, line, cause in lacking]


def _game_rows(games: list[LoggedGame], finished: list[bool], events: pl.DataFrame) -> pl.DataFrame:
    setup, logs = games[0].setup, [game.log for game in games]
    columns: dict[str, Any] = {
        field: [getattr(game, field) for game in games] for field in ("source", "item", "event", "date")
    }
    columns |= {
        column: [log.header.get(pragma) for log in logs] for column, pragma in _HEADER_COLUMNS.items()
    }
    columns["finished"] = finished
    columns["note"] = ["\n".join(log.notes[-1]) if -1 in log.notes else None for log in logs]
    columns["pragmas"] = ["\n".join(log.pragmas) or None for log in logs]
    plays = dict(events.group_by("game").agg(col("move").str.join(" ")).iter_rows())
    columns["plays_hash"] = [short_hash(plays[game]) if game in plays else None for game in range(len(games))]
    shared: dict[str, Any] = (
        setup.names() | {"layout": "/".join(setup.rules.layout), "leaves": setup.leaves_name} if setup else {}
    )
    return rows_of("games", columns, variant="gcg", **shared | ({} if games[0].graded else {"lexicon": None}))


def _score_rows(games: list[LoggedGame], finished: list[bool], events: pl.DataFrame) -> list[tuple[Any, ...]]:
    """`player` is provisional: spellings are joined over the whole archive when it is published."""
    sums = events.group_by("game", "seat").agg(col("total").last(), IS_TURN.sum(), col("best_score").count())
    played, rows = sums.rows_by_key(["game", "seat"], unique=True), []
    for number, game in enumerate(games):
        own = [played.get((number, seat), (0, 0, 0)) for seat in game.log.players]
        results = outcomes([score for score, _, _ in own], finished[number])
        for (seat, player), figures, result in zip(game.log.players.items(), own, results, strict=True):
            names = (player.name, player.name, player.nickname)
            rows.append((game.source, game.item, seat + 1, *names, *figures, *result))
    return rows


def _turn_rows(events: pl.DataFrame, replayed: bool) -> pl.DataFrame:
    subject = col("subject")
    rows = events.with_columns(
        when(IS_PLAY).then(col("x", "y", "vertical", "withdrawn")),
        move=when(IS_PLAY & replayed).then("move"),
        seat=col("seat") + 1,
        kind=pl.Series(e.KINDS).gather(events["kind"]),
        rack=when(col("rack") != "").then(col("rack").str.to_uppercase()),
        tiles=when(IS_PLAY).then("tiles").when((subject != "") & ~_IS_COUNT).then(subject.str.to_uppercase()),
        tiles_used=when(IS_PLAY).then("tiles_used").when(IS_EXCHANGE).then(_EXCHANGED),
        rack_status=when(IS_TURN).then(pl.Series(e.RACK_STATUSES).gather(events["rack_status"]))
        if replayed
        else None,
    )
    return rows_of("turns", rows.drop(_WORKING_COLUMNS, strict=False))


KIND = Kind("gcg", 3, is_gcg, read, solve, (".gcg",))

"""The rows of `turns`: as recorded, then as replayed, then as graded."""

from typing import Any

import numpy as np
import polars as pl
from polars import col, when

from pipeline.kinds.gcg import events as r
from pipeline.kinds.gcg.gcg_log import EVENT_FIELDS
from pipeline.kinds.gcg.replay import replay
from pipeline.kinds.gcg.setups import Game
from pipeline.scrabble.grade import Best, best_moves_and_bingos
from pipeline.scrabble.notation import write_boards
from pipeline.scrabble.position import Positions
from pipeline.scrabble.rules import Rules
from pipeline.settings.context import Setup

IS_PLAY, IS_TURN, IS_END = col("kind") == r.PLAY, col("kind") <= r.EXCHANGE, col("kind") == r.END_RACK
_TYPES = {"rack": pl.String, "subject": pl.String, "vertical": pl.Boolean}


def recorded(games: list[Game]) -> pl.DataFrame:
    """One row per event. `game` is its game's place in the list."""
    counts = np.array([len(game.log.events) for game in games])
    starts = np.cumsum(counts) - counts
    columns = list(zip(*(event for game in games for event in game.log.events), strict=True)) or [()] * len(
        EVENT_FIELDS
    )
    notes: list[str | None] = [None] * counts.sum()
    for start, game in zip(starts.tolist(), games, strict=True):
        for index, lines in game.log.notes.items():
            if index >= 0:
                notes[start + index] = "\n".join(lines)
    series = [
        pl.Series(name, values, _TYPES.get(name, pl.Int64))
        for name, values in zip(EVENT_FIELDS, columns, strict=True)
    ]
    game_of = np.repeat(np.arange(len(games)), counts)
    turn = np.arange(len(game_of)) - starts[game_of] + 1
    return pl.DataFrame(series).with_columns(
        game=game_of,
        turn=turn,
        note=pl.Series(notes, dtype=pl.String),
        players=np.array([len(game.log.players) for game in games])[game_of],
        trusted=turn <= np.array([game.log.trusted_events for game in games])[game_of],
    )


def not_replayed(events: pl.DataFrame) -> pl.DataFrame:
    """What the log alone says."""
    is_withdrawn = ((col("kind") == r.WITHDRAWN).shift(-1, fill_value=False)).over("game", "seat")
    word = col("subject").str.to_uppercase().str.replace_all(r"[()\[\]]", "")
    return events.with_columns(
        kept=True,
        move=when(IS_PLAY).then(pl.format("{} {} {} {}", "x", "y", "vertical", "subject")),
        word=when(IS_PLAY & ~word.str.contains(".", literal=True)).then(word),
        withdrawn=is_withdrawn,
        tiles=pl.lit(None, pl.String),
        tiles_used=pl.lit(None, pl.Int32),
        best_score=pl.lit(None, pl.Int32),
    )


def replayed(events: pl.DataFrame, setup: Setup, graded: bool) -> pl.DataFrame:
    found = np.zeros(events.height, r.EVENT)
    for field in ("kind", "seat", "players", "x", "y", "vertical"):
        found[field] = events[field].to_numpy()
    found["opens_game"] = events["turn"].to_numpy() == 1
    words = events.select(when(IS_PLAY).then("subject").otherwise(pl.lit("")))
    played = replay(
        setup.rules, setup.lexicon(), found, events["rack"].to_list(), words.to_series().to_list()
    )
    texts = {
        "move": played.moves,
        "words": played.words,
        "invalid_words": played.invalid_words,
        "tiles": played.tiles,
    }
    texts["board"] = write_boards(played.boards, setup.rules.tiles)
    events = events.with_columns(
        **{
            name: pl.Series(np.ascontiguousarray(found[name]))
            for name in ("x", "y", "flaws", "rack_status", "tiles_used", "on_board")
        },
        **{name: pl.Series(found[name] != 0) for name in ("vertical", "kept", "withdrawn")},
        **{name: pl.Series(values, dtype=pl.String) for name, values in texts.items()},
        replay_score=pl.Series(found["score"].astype(np.int64)),
    )
    events = _with_computed_scores(events, setup.rules).with_columns(
        word=when(IS_PLAY).then(
            col("move").str.extract(" (.*)").str.to_uppercase().str.replace_all(r"[\[\]]", "")
        ),
        words=when(col("words") != "").then(col("words").str.strip_chars_end()),
        invalid_words=when((col("invalid_words") != "") & graded).then(
            col("invalid_words").str.strip_chars_end()
        ),
        bingo=when(IS_PLAY).then(col("tiles_used") == setup.rules.rack_size),
        board=when(IS_TURN).then("board"),
    )
    gradable = (found["rack_status"] == r.FULL) & events["trusted"].to_numpy() & graded
    return _with_grades(
        events, setup, Positions(played.boards, played.racks).only(gradable), np.flatnonzero(gradable)
    )


def _with_computed_scores(events: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Going out earns the leftover tiles twice, or once by home rules; keeping them costs their value."""
    worth = dict(enumerate(rules.tiles.values, 1))
    leftovers = {
        tiles: rules.tiles.encode(tiles.upper(), apart=True) for tiles in events.filter(IS_END)["subject"]
    }
    values = {tiles: sum(worth.get(tile, 0) for tile in codes) for tiles, codes in leftovers.items()}
    value = col("subject").replace_strict(values, default=None, return_dtype=pl.Int64)
    left = col("subject").replace_strict(
        {t: len(c) for t, c in leftovers.items()}, default=None, return_dtype=pl.Int64
    )
    is_penalty = (col("score") < 0) | ((col("score") == 0) & (col("rack") != ""))
    end_score = when(is_penalty).then(-value).when(col("score") == value).then(value).otherwise(2 * value)
    computed = when(IS_END).then(end_score).when(col("kind") <= r.WITHDRAWN).then("replay_score")
    return events.with_columns(computed_score=computed).with_columns(
        computed_total=pl.coalesce("computed_score", "score").cum_sum().over("game", "seat"),
        score_differs=(IS_PLAY | IS_END) & (col("computed_score") != col("score")),
        tiles_seen=when(IS_END & ~is_penalty & (col("players") == 2)).then(col("on_board") + left),
    )


def _with_grades(events: pl.DataFrame, setup: Setup, positions: Positions, rows: Any) -> pl.DataFrame:
    best, bingo = best_moves_and_bingos(setup.rules, setup.lexicon(), positions)

    def column(found: Best, values: Any, kind: Any) -> pl.Series:
        everywhere = np.full(events.height, len(values))
        everywhere[rows[found.positions]] = np.arange(len(values))
        return pl.Series(values, dtype=kind).extend_constant(None, 1).gather(everywhere)

    is_graded = np.zeros(events.height, bool)
    is_graded[rows] = True
    scored = when(IS_PLAY & ~col("withdrawn")).then("computed_score").otherwise(0)
    kept_bingo = (col("bingo") & ~col("withdrawn")).fill_null(False)
    return events.with_columns(
        best_score=when(pl.Series(is_graded)).then(column(best, best.moves.score, pl.Int64).fill_null(0)),
        best_move=column(best, best.moves.move, pl.String),
        best_bingo=column(bingo, bingo.moves.move, pl.String),
        best_bingo_score=column(bingo, bingo.moves.score, pl.Int64),
    ).with_columns(
        points_missed=(col("best_score") - scored).clip(lower_bound=0),
        bingo_missed=when(col("best_score").is_not_null()).then(
            col("best_bingo").is_not_null() & ~kept_bingo
        ),
    )

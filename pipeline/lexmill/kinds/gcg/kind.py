"""The kinds of Scrabble log, which are GCG, ISC reports and Woogles' files, and their rows of the tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from polars import col, when

from lexmill.kinds.game_results import RESULT_COLUMNS, Ending
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg import phonies, turn_rows, woogles_csv
from lexmill.kinds.gcg.endings import ending_warnings, find_endings, games_with_one_penalty
from lexmill.kinds.gcg.events import IS_COUNT, IS_EXCHANGE, IS_PLAY, IS_TURN, STANDS
from lexmill.kinds.gcg.game_log import LoggedGame, prepare_games
from lexmill.kinds.gcg.inference import family_of
from lexmill.kinds.gcg.isc_report import is_isc, read_report
from lexmill.kinds.gcg.reader import is_gcg, read_logs, resolve_underscores
from lexmill.kinds.gcg.replay import describe_flaws
from lexmill.kinds.gcg.woogles_json import is_woogles_json, read_woogles_json
from lexmill.kinds.gcg.writer import read_remarks
from lexmill.kinds.kind import Kind, Splitting
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.settings.context import Context
from lexmill.support import limits
from lexmill.support.hashes import short_hash
from lexmill.support.text import Document
from lexmill.tables.core import PROBLEMS, problem_rows
from lexmill.tables.games import CAN_REVIEW, GAME_TABLES, GAMES, SCORES, TURNS
from lexmill.tables.table import ITEM, Rows

_EVENTS_AT_A_TIME = 40_000
_RACK_WITH_UNDERSCORE = re.compile(r":\s*[^\s_]*+_")
_HEADER_COLUMNS = {
    "declared_lexicon": "lexicon",
    "game_type": "game-type",
    "title": "title",
    "description": "description",
    "game_id": "id",
}
_TALLIES = ("turns", "graded_turns", "bingos", "blanks", "went_first")
_SCORE_COLUMNS = ("source", "item", "seat", "player", "name", "nickname", *RESULT_COLUMNS, *_TALLIES)
# This text is the same if the board is transposed, or if a phony that came off is written as a pass.
_TILES_LAID = pl.format(
    "{} {} {}",
    pl.min_horizontal("x", "y").first(),
    pl.max_horizontal("x", "y").first(),
    (col("tiles") + col("computed_score").cast(pl.String)).str.join(" "),
)


def _read_gcg(document: Document, context: Context) -> list[LoggedGame]:
    logs = read_logs(document, context.warn)
    read_remarks(logs, document.text)
    for log in logs if _RACK_WITH_UNDERSCORE.search(document.text) else ():
        resolve_underscores(log, context.warn)
    return prepare_games(logs, document, context)


def _read_isc(document: Document, context: Context) -> list[LoggedGame]:
    return prepare_games(read_report(document, context.warn), document, context)


def _read_woogles(document: Document, context: Context) -> list[LoggedGame]:
    return prepare_games(read_woogles_json(document, context.warn), document, context)


def _read_woogles_turns(document: Document, context: Context) -> list[LoggedGame]:
    return prepare_games(woogles_csv.read_turns_table(document, context), document, context)


def solve(files: list[list[LoggedGame]]) -> Iterator[Rows]:
    """Replay and grade the games of a batch, in groups that share a setup and are of a bounded size."""
    groups: dict[tuple[Setup | None, bool], list[LoggedGame]] = defaultdict(list)
    waiting: dict[tuple[Setup | None, bool], int] = defaultdict(int)
    for game in (game for file in files for game in file):
        key = (game.setup, game.graded)
        groups[key].append(game)
        waiting[key] += len(game.log.events)
        if waiting[key] >= _EVENTS_AT_A_TIME:
            yield from _solve_group(groups.pop(key))
            del waiting[key]
    for games in groups.values():
        yield from _solve_group(games)


def _solve_group(games: list[LoggedGame]) -> Iterator[Rows]:
    setup, events = games[0].setup, turn_rows.recorded_events(games)
    if setup:
        events = turn_rows.replay_and_grade(events, setup, games[0].graded)
        problems = _replay_warnings(games, events, setup.rules)
        if games[0].graded:
            problems += phonies.challenge_warnings(games, events)
            events = phonies.without_doubted_grades(phonies.with_phonies(games, events), setup.rules)
    else:
        events, problems = turn_rows.without_replay(events), []
    stopped = set(events.filter(~col("kept"))["game"])
    events = turn_rows.with_scoreless_runs(turn_rows.with_leads(events.filter("kept")))
    events = turn_rows.with_lost_challenges(events)
    with_one_penalty = games_with_one_penalty(events)
    endings = find_endings(games, events, with_one_penalty)
    about_endings = ending_warnings(games, endings, with_one_penalty, stopped)
    problems = [*about_endings, *problems, *_leave_warnings(games, events)]
    yield PROBLEMS, problem_rows(problems)
    yield GAMES, _game_rows(games, endings, events)
    scores = SCORES.rows_from(_SCORE_COLUMNS, _score_rows(games, endings, events))
    yield SCORES, scores
    numbers = np.repeat(np.arange(len(games)), [len(game.log.players) for game in games])
    players = scores.select("source", "item", "player", seat=col("seat") - 1, game=numbers)
    events = events.join(players, ["game", "seat"], maintain_order="left")
    yield TURNS, _turn_rows(events, replayed=setup is not None)


def _replay_warnings(games: list[LoggedGame], events: pl.DataFrame, rules: Rules) -> list[tuple[Any, ...]]:
    return [
        games[event["game"]].warning(event["line"], code, message)
        for event in events.filter(col("flaws") != 0).iter_rows(named=True)
        for code, message in describe_flaws(event, rules)
    ]


def _leave_warnings(games: list[LoggedGame], events: pl.DataFrame) -> list[tuple[Any, ...]]:
    lacking = events.drop_nulls("lacking")["game", "line", "lacking"].rows() if "lacking" in events else []
    return [games[game].warning(line, "leave-lacking", cause) for game, line, cause in lacking]


def _game_rows(games: list[LoggedGame], endings: list[Ending], events: pl.DataFrame) -> pl.DataFrame:
    setup, logs = games[0].setup, [game.log for game in games]
    columns: dict[str, Any] = {name: [getattr(game, name) for game in games] for name in ITEM}
    columns |= {name: [log.header.get(pragma) for log in logs] for name, pragma in _HEADER_COLUMNS.items()}
    columns["logged_date"] = [log.date for log in logs]
    columns["result_from"] = [ending.result_from for ending in endings]
    columns["finished"] = [ending.result_from is not None for ending in endings]
    columns["ended_early"] = [bool(log.winners) or None for log in logs]
    columns["note"] = ["\n".join(log.notes[-1]) if -1 in log.notes else None for log in logs]
    columns["pragmas"] = ["\n".join(log.pragmas) or None for log in logs]
    columns["plays_hash"] = _hashes(events, col("move").str.join(" "), len(games))
    if setup:
        columns["tiles_hash"] = _hashes(events.filter(STANDS), _TILES_LAID, len(games))
        columns["review_key"] = setup.review_keys(_reviewed_texts(events, len(games)))
    shared: dict[str, Any] = setup.board_columns() if setup else {}
    if setup and games[0].graded:
        columns["lexicon_from"] = [game.chosen and game.chosen.how for game in games]
        shared["lexicon_family"] = family_of(setup.wordlist, setup.rules.tiles)
    return GAMES.rows(
        columns, variant="gcg", has_log=True, **shared | ({} if games[0].graded else {"lexicon": None})
    )


def _hashes(events: pl.DataFrame, text: pl.Expr, games: int) -> list[str | None]:
    return [None if each is None else short_hash(each) for each in _by_game(events, text, games)]


def _reviewed_texts(events: pl.DataFrame, games: int) -> list[str | None]:
    """Write as one text all that a review reads of each game of two players that has a turn to review."""
    events = events if "best_equity" in events else events.with_columns(best_equity=None)
    what = when(IS_PLAY).then("move").otherwise("subject")
    text = pl.concat_str("seat", "kind", "rack", what, "total", "lost_challenge", CAN_REVIEW, separator=" ")
    wanted = events.filter(col("players") == 2).with_columns(text=text, can_review=CAN_REVIEW)
    return _by_game(wanted, when(col("can_review").any()).then(col("text").str.join("\n")), games)


def _by_game(events: pl.DataFrame, text: pl.Expr, games: int) -> list[str | None]:
    """Aggregate each game's events into a text, which is None for a game without events."""
    return list(map(dict(events.group_by("game").agg(text=text).iter_rows()).get, range(games)))


def _score_rows(
    games: list[LoggedGame], endings: list[Ending], events: pl.DataFrame
) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each seat. Its `player` is provisional, until spellings are linked over the archive."""
    sums = events.group_by("game", "seat").agg(
        turns=IS_TURN.sum(),
        graded_turns=col("best_score").count(),
        bingos=(STANDS & col("bingo")).sum(),
        blanks=(STANDS * col("blanks")).sum(),
    )
    tallies = sums.rows_by_key(["game", "seat"], unique=True)
    openers = dict(events.filter(IS_TURN).group_by("game").agg(col("seat").first()).iter_rows())
    for number, (game, ending) in enumerate(zip(games, endings, strict=True)):
        for (seat, player), result in zip(game.log.players.items(), ending.results(), strict=True):
            turns, graded, *laid = tallies.get((number, seat), (0, 0, 0, 0))
            went_first = openers[number] == seat if number in openers else None
            who = (game.source, game.item, seat + 1, player.name, player.name, player.nickname)
            yield *who, *result, turns, graded, *(laid if game.setup else (None, None)), went_first


def _turn_rows(events: pl.DataFrame, replayed: bool) -> pl.DataFrame:
    subject = col("subject")
    rows = events.with_columns(
        when(IS_PLAY).then(col("x", "y", "vertical", "withdrawn")),
        move=when(IS_PLAY & replayed).then("move"),
        seat=col("seat") + 1,
        kind=pl.Series(e.KINDS).gather(events["kind"]),
        rack=when(col("rack") != "").then(col("rack").str.to_uppercase()),
        tiles=when(IS_PLAY).then("tiles").when((subject != "") & ~IS_COUNT).then(subject.str.to_uppercase()),
        tiles_used=when(IS_PLAY).then("tiles_used").when(IS_EXCHANGE & (subject != "")).then("listed"),
        rack_status=when(IS_TURN).then(pl.Series(e.RACK_STATUSES).gather(events["rack_status"]))
        if replayed
        else None,
    )
    return TURNS.rows(rows.select(name for name in rows.columns if name in TURNS.schema))


GCG = Kind("gcg", 11, is_gcg, _read_gcg, solve, tables=GAME_TABLES, suffixes=(".gcg",))
ISC = Kind("isc", GCG.version, is_isc, _read_isc, solve, tables=GAME_TABLES)
WOOGLES = Kind("woogles", GCG.version + 1, is_woogles_json, _read_woogles, solve, tables=GAME_TABLES)
WOOGLES_TURNS = Kind(
    "woogles_turns",
    WOOGLES.version,
    woogles_csv.is_turns_table,
    _read_woogles_turns,
    solve,
    tables=GAME_TABLES,
    splitting=Splitting(
        limits.MIB, woogles_csv.count_games, woogles_csv.game_end, woogles_csv.heading_line, lists_moves=False
    ),
)
LOGS = (GCG, ISC, WOOGLES, WOOGLES_TURNS)

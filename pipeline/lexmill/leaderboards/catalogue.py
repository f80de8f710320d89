"""The list of the leaderboards of games, and making them all at once. Each kind of input lists its own."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl

from lexmill.leaderboards import careers, misses, mistakes, play, ratings, records, standings
from lexmill.leaderboards.leaderboard import Frames, QueryContext
from lexmill.leaderboards.selection import PER_EVENT

GAME_LEADERBOARDS = (
    standings.standings,
    play.play,
    play.equity_accuracy,
    play.accuracy,
    mistakes.mistakes,
    mistakes.costliest_turns,
    records.top_plays,
    records.equity_misses,
    records.missed_plays,
    records.high_games,
    records.low_games,
    records.closest_games,
    records.comebacks,
    misses.missed_words,
    standings.head_to_head,
    misses.missed_bingos,
    misses.other_misses,
    careers.rounds,
    mistakes.game_mistakes,
    careers.phonies,
    misses.every_missed_bingo,
    standings.ratings_by_year,
    ratings.rating_history,
)
BY_NAME = {each.name: each for each in GAME_LEADERBOARDS}


@dataclass(frozen=True)
class GameLeaderboards:
    """The rows of every leaderboard of games, by name."""

    overall: Frames
    per_event: Frames
    per_player: Frames
    with_boards: Frames  # those of single turns, overall or per player, with each turn's `board`
    turn_counts: pl.DataFrame  # how much of each seat either measure covers


def make_game_leaderboards(context: QueryContext) -> GameLeaderboards:
    scoped = [each for each in GAME_LEADERBOARDS if each.has_events]

    def make_scoped() -> tuple[Frames, Frames]:
        per_event = {each.name: each.declared(each.rows(context, PER_EVENT)) for each in scoped}
        return per_event, {each.name: each.rows(context) for each in scoped}

    with ThreadPoolExecutor(1) as helper:  # many of the steps use one core only
        beside = helper.submit(make_scoped)
        others = {each.name: each.rows(context) for each in GAME_LEADERBOARDS if not each.has_events}
    per_event, made = beside.result()
    made |= others

    def group(is_per_player: bool) -> Frames:
        own = (each for each in GAME_LEADERBOARDS if each.is_per_player == is_per_player)
        return {each.name: each.declared(made[each.name]) for each in own}

    with_boards = {name: rows for name, rows in made.items() if "board" in rows}
    return GameLeaderboards(group(False), per_event, group(True), with_boards, play.turn_counts(context))

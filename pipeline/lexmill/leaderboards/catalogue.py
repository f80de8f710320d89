"""Every leaderboard of one snapshot, by the name of its file, which is also its name in a query."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import polars as pl
import polars.selectors as cs

from lexmill.leaderboards import careers, misses, mistake_tables, puzzles, records, solving
from lexmill.leaderboards.gleaning import Gleaner
from lexmill.leaderboards.play import accuracy, equity_accuracy, play, turn_counts
from lexmill.leaderboards.rating_tables import rating_history
from lexmill.leaderboards.selection import OVERALL, PER_EVENT, PER_YEAR, Scope, Selection
from lexmill.leaderboards.standings import head_to_head, standings
from lexmill.leaderboards.tallies import with_tallies
from lexmill.leaderboards.turn_numbers import uncounted_lines, with_turn_numbers

Frames = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Leaderboards:
    """Those of the games."""

    overall: Frames
    per_event: Frames
    per_player: Frames
    with_boards: Frames  # those of single turns, overall or per player, with each turn's `board`
    turn_counts: pl.DataFrame  # how much of each seat either measure covers


@dataclass
class Workings:
    """What several leaderboards share. Each part may read all turns, so it waits until one needs it."""

    selection: Selection
    gleaner: Gleaner

    @cached_property
    def tallied(self) -> Selection:
        return with_tallies(self.selection, self.gleaner)

    @cached_property
    def turns(self) -> pl.DataFrame:
        return records.notable_turns(self.tallied, self.gleaner)

    @cached_property
    def missed_bingos(self) -> pl.DataFrame:
        return careers.every_missed_bingo(self.selection, self.gleaner)

    @cached_property
    def uncounted_lines(self) -> pl.DataFrame:
        return self.gleaner.glean(uncounted_lines).collect()

    @cached_property
    def event_ids(self) -> pl.DataFrame:
        return self.selection.games.select("event", "event_id").unique()

    @cached_property
    def reviewed_seats(self) -> pl.DataFrame:
        return mistake_tables.with_mistakes(self.selection)

    @cached_property
    def large_mistakes(self) -> pl.DataFrame:
        return mistake_tables.large_mistakes(self.selection)

    @cached_property
    def answers(self) -> pl.DataFrame:
        return solving.signed_answers(self.selection.snapshot.scan("answers"))


_SCOPED: dict[str, Callable[[Workings, Scope], pl.DataFrame]] = {
    "standings": lambda work, scope: standings(work.selection, scope),
    "play": lambda work, scope: play(work.tallied, scope),
    "equity_accuracy": lambda work, scope: equity_accuracy(work.tallied, scope),
    "accuracy": lambda work, scope: accuracy(work.tallied, scope),
    "mistakes": lambda work, scope: mistake_tables.mistakes(work.reviewed_seats, work.selection, scope),
    "costliest_turns": lambda work, scope: mistake_tables.costliest_turns(work.large_mistakes, scope),
    "top_plays": lambda work, scope: records.top_plays(work.turns, scope),
    "equity_misses": lambda work, scope: records.equity_misses(work.turns, scope),
    "missed_plays": lambda work, scope: records.missed_plays(work.turns, scope),
    "high_games": lambda work, scope: records.high_games(work.selection, scope),
    "low_games": lambda work, scope: records.low_games(work.selection, scope),
    "closest_games": lambda work, scope: records.closest_games(work.selection, scope),
    "comebacks": lambda work, scope: records.comebacks(work.tallied, scope),
}
_OVERALL_ONLY: dict[str, Callable[[Workings], pl.DataFrame]] = {
    "missed_words": lambda work: careers.missed_words(work.missed_bingos),
}
_PER_PLAYER: dict[str, Callable[[Workings], pl.DataFrame]] = {
    "head_to_head": lambda work: head_to_head(work.selection),
    "missed_bingos": lambda work: misses.missed_bingos(work.tallied, work.gleaner),
    "other_misses": lambda work: misses.other_misses(work.tallied, work.gleaner),
    "rounds": lambda work: careers.rounds(work.tallied),
    "game_mistakes": lambda work: mistake_tables.game_mistakes(work.reviewed_seats, work.selection),
    "phonies": lambda work: careers.phonies(work.selection, work.gleaner),
    "every_missed_bingo": lambda work: work.missed_bingos,
    "ratings_by_year": lambda work: standings(work.selection, PER_YEAR),
    "rating_history": lambda work: rating_history(work.selection),
}
_PUZZLES: dict[str, Callable[[Workings], pl.DataFrame]] = {
    "top_positions": lambda work: puzzles.top_positions(work.selection.snapshot),
    "top_racks": lambda work: puzzles.top_racks(work.selection.snapshot),
    "word_searches": lambda work: puzzles.word_searches(work.selection.snapshot),
    "solvers": lambda work: work.selection.chosen(
        solving.solvers(solving.signed_answers(work.selection.snapshot.ranked_answers()), ()), "solver"
    ),
    "folder_solvers": lambda work: work.selection.chosen(
        solving.solvers(work.answers, ("folder",)), "solver"
    ),
    "puzzle_results": lambda work: solving.puzzle_results(work.answers),
}
_EVENT = "event_"
_EVENT_NAMES = tuple(_EVENT + name for name in _SCOPED)
NAMES = (*_SCOPED, *_OVERALL_ONLY, *_PER_PLAYER, *_PUZZLES, *_EVENT_NAMES)


def leaderboard(name: str, work: Workings) -> pl.DataFrame:
    return _with_board(name, work).drop("board", strict=False)


def make_leaderboards(selection: Selection, gleaner: Gleaner) -> Leaderboards:
    work = Workings(selection, gleaner)
    _ = work.turns, work.uncounted_lines  # before two threads could both ask
    with ThreadPoolExecutor(1) as helper:  # many of the steps use one core only
        scoped = helper.submit(lambda: {name: _with_board(name, work) for name in (*_EVENT_NAMES, *_SCOPED)})
        made = {name: _with_board(name, work) for name in (*_OVERALL_ONLY, *_PER_PLAYER)}
    made |= scoped.result()

    def group(names: Iterable[str]) -> Frames:
        return {name.removeprefix(_EVENT): made[name].drop("board", strict=False) for name in names}

    overall, per_event, per_player = map(group, (_SCOPED | _OVERALL_ONLY, _EVENT_NAMES, _PER_PLAYER))
    with_boards = {name: rows for name, rows in made.items() if "board" in rows and name not in _EVENT_NAMES}
    return Leaderboards(overall, per_event, per_player, with_boards, turn_counts(work.tallied))


def puzzle_leaderboards(selection: Selection) -> Frames:
    work = Workings(selection, Gleaner(selection.snapshot))
    return {name: leaderboard(name, work) for name in _PUZZLES}


def _with_board(name: str, work: Workings) -> pl.DataFrame:
    if make := _SCOPED.get(name.removeprefix(_EVENT)):
        rows = make(work, PER_EVENT if name.startswith(_EVENT) else OVERALL)
    else:
        rows = (_OVERALL_ONLY | _PER_PLAYER | _PUZZLES)[name](work)
    if "event" in rows:
        rows = rows.join(work.event_ids, "event", "left", maintain_order="left")
    if "turn" in rows:
        rows = with_turn_numbers(rows, work.uncounted_lines)
    # Polars counts without a sign, so `wins - losses` would wrap round for whoever reads them.
    return rows.with_columns(cs.unsigned_integer().cast(pl.Int64))

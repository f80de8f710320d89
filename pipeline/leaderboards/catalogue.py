"""Every leaderboard of one snapshot, by the name of its file."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import polars as pl
import polars.selectors as cs

from pipeline.leaderboards import puzzles, records
from pipeline.leaderboards.play import accuracy, play, with_tallies
from pipeline.leaderboards.selection import OVERALL, PER_EVENT, Scope, Selection
from pipeline.leaderboards.standings import head_to_head, standings
from pipeline.store.schemas import ITEM

Frames = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Leaderboards:
    overall: Frames
    per_event: Frames
    per_player: Frames
    puzzles: Frames
    turn_boards: pl.DataFrame  # the Scrabble board of each turn that a leaderboard names


def make_leaderboards(selection: Selection) -> Leaderboards:
    selection = with_tallies(selection)
    turns = records.notable_turns(selection)
    with ThreadPoolExecutor(1) as helper:  # many of the steps use one core only
        per_event = helper.submit(_within, PER_EVENT, selection, turns)
        overall = _within(OVERALL, selection, turns)
        per_player = _signed(head_to_head=head_to_head(selection), missed_bingos=records.missed_bingos(turns))
    return Leaderboards(
        overall=overall,
        per_event=per_event.result(),
        per_player=per_player,
        puzzles=_signed(
            top_positions=puzzles.top_positions(selection.snapshot),
            top_racks=puzzles.top_racks(selection.snapshot),
            word_searches=puzzles.word_searches(selection.snapshot),
        ),
        turn_boards=turns.select(*ITEM, "turn", "board"),
    )


def _within(scope: Scope, selection: Selection, turns: pl.DataFrame) -> Frames:
    return _signed(
        standings=standings(selection, scope),
        play=play(selection, scope),
        accuracy=accuracy(selection, scope),
        top_plays=records.top_plays(turns, scope),
        missed_plays=records.missed_plays(turns, scope),
        high_games=records.high_games(selection, scope),
        low_games=records.low_games(selection, scope),
        closest_games=records.closest_games(selection, scope),
    )


def _signed(**frames: pl.DataFrame) -> Frames:
    """Polars counts without a sign, so `wins - losses` would wrap round for whoever reads the files."""
    return {name: frame.with_columns(cs.unsigned_integer().cast(pl.Int64)) for name, frame in frames.items()}

"""Every leaderboard of one snapshot, by the name of its file."""

from dataclasses import dataclass

import polars as pl
import polars.selectors as cs

from pipeline.report import records
from pipeline.report.play import accuracy, play, with_tallies
from pipeline.report.selection import OVERALL, PER_EVENT, Selection
from pipeline.report.standings import head_to_head, standings

Frames = dict[str, pl.DataFrame]

_SCOPED = (
    standings,
    play,
    accuracy,
    records.top_plays,
    records.missed_plays,
    records.high_games,
    records.low_games,
    records.closest_games,
)


@dataclass(frozen=True)
class Leaderboards:
    overall: Frames
    per_event: Frames
    per_player: Frames
    puzzles: Frames


def make_leaderboards(selection: Selection) -> Leaderboards:
    selection = with_tallies(selection)
    return Leaderboards(
        overall={make.__name__: _widened(make(selection, OVERALL)) for make in _SCOPED},
        per_event={make.__name__: _widened(make(selection, PER_EVENT)) for make in _SCOPED},
        per_player={
            make.__name__: _widened(make(selection)) for make in (head_to_head, records.missed_bingos)
        },
        puzzles={
            make.__name__: _widened(make(selection.snapshot))
            for make in (records.top_positions, records.top_racks, records.word_searches)
        },
    )


def _widened(frame: pl.DataFrame) -> pl.DataFrame:
    """Polars counts without a sign, so that `wins - losses` would wrap round for whoever reads the files."""
    return frame.with_columns(cs.unsigned_integer().cast(pl.Int64))

from dataclasses import replace

import msgspec
from polars.testing import assert_frame_equal

from lexmill.leaderboards.leaderboard import leaderboard
from lexmill.leaderboards.selection import select_games
from lexmill.scrabble.rules import NAMES
from lexmill.settings.files import ReportOptions
from lexmill.store.segments import write_segment
from lexmill.tables.games import TURNS
from tests.league import GAMES, SPRING, SUMMER, WITH_LEAVES, publish


def test_games_that_lie_in_several_segments_give_the_same_leaderboards(tmp_path):
    whole = publish(tmp_path, GAMES | WITH_LEAVES).snapshot
    parts = [
        write_segment(whole.folder / "turns", "turns", rows)
        for rows in whole.scan(TURNS).collect().iter_slices(3)
    ]
    segments = whole.manifest.segments | {"turns": {part.path.name: part.rows for part in parts}}
    split = replace(whole, manifest=msgspec.structs.replace(whole.manifest, segments=segments))
    one, other = (
        Workings(select_games(gleaner.snapshot, ReportOptions()), gleaner)
        for gleaner in (Gleaner(whole), KeepingGleaner(split, tmp_path / "kept", "code"))
    )
    for name in NAMES:
        assert_frame_equal(leaderboard(name, one), leaderboard(name, other))


def test_only_new_segments_are_read_and_what_is_unused_goes(tmp_path):
    def sources(turns):
        read.extend(turns.select("source").unique().collect().to_series())
        return turns.select("source")

    def glean(code):
        read.clear()
        gleaner = KeepingGleaner(league.snapshot, tmp_path / "kept", code)
        assert gleaner.glean(sources).collect().height == league.snapshot.row_count(TURNS)
        gleaner.tidy()
        return {source[0] for source in read}

    league, read = publish(tmp_path, SPRING), []
    assert glean("code") == {"1"}
    league.publish(SUMMER)
    assert glean("code") == {"2"}
    assert glean("other code") == {"1", "2"}
    assert len(list((tmp_path / "kept").iterdir())) == len(league.snapshot.paths(TURNS))

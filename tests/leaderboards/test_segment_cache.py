from dataclasses import replace

import msgspec
from polars.testing import assert_frame_equal

from lexmill.leaderboards import segment_cache
from lexmill.leaderboards.catalogue import GAME_LEADERBOARDS
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.segment_cache import CachingTurnReader, TurnReader, delete_unused
from lexmill.leaderboards.selection import OVERALL, PER_EVENT
from lexmill.settings.files import ReportOptions
from lexmill.store.segments import write_segment
from lexmill.tables.games import TURNS
from tests.league import GAMES, SPRING, SUMMER, WITH_LEAVES, publish


def test_games_that_lie_in_several_segments_give_the_same_leaderboards(tmp_path):
    whole = publish(tmp_path, GAMES | WITH_LEAVES).snapshot
    parts = [
        write_segment(whole.folder / "turns", TURNS, rows)
        for rows in whole.scan(TURNS).collect().iter_slices(3)
    ]
    segments = whole.manifest.segments | {"turns": {part.path.name: part.rows for part in parts}}
    split = replace(whole, manifest=msgspec.structs.replace(whole.manifest, segments=segments))
    one, other = (
        QueryContext(reader.snapshot, ReportOptions(), reader)
        for reader in (TurnReader(whole), CachingTurnReader(split, tmp_path / "kept", "code"))
    )
    for each in GAME_LEADERBOARDS:
        for scope in (OVERALL, PER_EVENT)[: 1 + each.has_events]:
            assert_frame_equal(each.rows(one, scope), each.rows(other, scope))


def test_only_new_segments_are_read_and_what_is_unused_goes(tmp_path, monkeypatch):
    def sources(turns):
        read.extend(turns.select("source").unique().collect().to_series())
        return turns.select("source")

    def folders_read(code):
        read.clear()
        reader = CachingTurnReader(league.snapshot, tmp_path / "kept", code)
        assert reader.read(sources).collect().height == league.snapshot.row_count(TURNS)
        delete_unused(tmp_path / "kept", [reader])
        return {source[0] for source in read}

    monkeypatch.setattr(segment_cache, "CACHED_QUERIES", [sources])
    league, read = publish(tmp_path, SPRING), []
    assert folders_read("code") == {"1"}
    league.publish(SUMMER)
    assert folders_read("code") == {"2"}
    assert folders_read("other code") == {"1", "2"}
    assert len(list((tmp_path / "kept").iterdir())) == len(league.snapshot.paths(TURNS))

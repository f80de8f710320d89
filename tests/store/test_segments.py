import polars as pl

from lexmill.store import segments
from lexmill.store.segments import edit_segments, merge_segments, write_segment, write_segments
from lexmill.tables.core import FILES
from lexmill.tables.games import TURNS


def test_a_thousand_nights_leave_few_files_and_every_row(tmp_path):
    held, most = [], 0
    for night in range(1000):
        rows = pl.DataFrame({"source": [f"{night}-{n}" for n in range(1 + night * 7 % 90)]})
        held = merge_segments(tmp_path, [*held, write_segment(tmp_path, TURNS, rows)])
        most = max(most, len(held))
    sources = pl.concat(segment.read() for segment in held)["source"]
    assert sources.n_unique() == sources.len() == sum(1 + night * 7 % 90 for night in range(1000))
    assert most < 60


def test_only_the_smallest_of_many_large_segments_are_merged(tmp_path):
    sizes = range(3000, 3000 + segments.LEFT_ALONE + segments.MERGE_COUNT)
    large = [write_segment(tmp_path, TURNS, pl.DataFrame({"n": range(rows)})) for rows in sizes]
    assert merge_segments(tmp_path, large[1:]) == large[1:]
    merged = merge_segments(tmp_path, large)
    assert set(merged[:-1]) == set(large[segments.MERGE_COUNT :])
    assert merged[-1].rows == sum(sizes[: segments.MERGE_COUNT])


def test_segments_are_bounded_and_named_by_content(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "MOST_ROWS", 10)
    frames = [(TURNS, pl.DataFrame({"n": range(start, start + 12)})) for start in (0, 12)]
    written = list(write_segments(tmp_path, frames))
    assert [segment.rows for segment in written] == [10, 2, 10, 2]
    assert list(write_segments(tmp_path, frames)) == written
    written[0].path.write_bytes(written[2].path.read_bytes())
    assert [segment.is_whole() for segment in written] == [False, True, True, True]


def test_only_segments_with_one_of_the_sources_are_edited(tmp_path):
    parts = [["a", "a"], ["c", "g", "b"], ["d", "f"], ["h"], ["é"]]
    held = [write_segment(tmp_path, FILES, pl.DataFrame({"source": part})) for part in parts]
    edited = edit_segments(tmp_path, held, pl.Series(["é", "g", "e", "a"]), lambda rows: rows.clear())
    assert list(edited) == held[2:4]

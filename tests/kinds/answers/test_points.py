import os
import time
from datetime import datetime
from unittest import mock

import polars as pl
import pytest

from lexmill.kinds.answers.tables import ANSWERS
from lexmill.store.migrations import scan_as_current
from tests.helpers import unreadable

OPENING = "/".join(["15"] * 15) + " ACT/ 0/0 0"  # 8G CAT scores 10, and 8G AT scores 4


def run(archive, rows, settings="", puzzle=OPENING):
    sheet = "date,solver,puzzle,answer\n" + "".join("{},{},../week/a.cgp,{}\n".format(*row) for row in rows)
    archive.write({"week/a.cgp": puzzle, "week/lexmill.toml": settings, "sheets/sheet.csv": sheet}).run()


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026-03-07 1:00 PM", "2026-03-07 8:00 AM"),
        ("2026-03-07", "2026-03-07 23:00"),
        ("2026-03-08 00:00", "2026-03-07"),
        ("", "2026-03-07"),
        ("2026-03-07T08:00Z", "2026-03-07T09:00+02:00"),
        ("2026-03-07T08:30Z", "2026-03-07 09:00"),
        ("2026-10-25T02:10+01:00", "2026-10-25T02:50+02:00"),
        ("3/7/2026 11:00 PM", "3/7/2026 8:00 AM"),
        ("4/1/2026", "3/12/2026"),
    ],
)
def test_the_earlier_answer_counts_though_its_row_is_lower(archive, later, earlier):
    archive.set_job('timezone = "Europe/Berlin"')
    run(archive, [(later, "hookbot", "8G CAT"), (earlier, "hookbot", "8G AT")])
    assert archive.rows("answers", "counts", "points") == [(False, 0), (True, 4)]


def test_late_follows_the_closing_day_and_the_time_zone_without_solving_again(archive):
    dates = ["2026-03-08 23:59", "2026-03-09", "2026-03-08T23:30Z", "", "3/8/2026", "3/9/2026"]
    rows = [(date, f"Bot {n}", "8G CAT") for n, date in enumerate(dates)]
    archive.set_job('timezone = "UTC"')
    run(archive, rows, "closes = 2026-03-08")
    assert (
        archive.rows("answers", "item", late=True) == archive.rows("answers", "item", counts=False) == [1, 5]
    )
    archive.set_job('timezone = "Asia/Tokyo"')
    archive.run()
    assert (archive.rows("answers", "item", late=True), archive.solved) == ([1, 2, 5], [])
    assert archive.rows("answers", "time")[:3] == [
        datetime(2026, 3, 8, 23, 59),
        None,
        datetime(2026, 3, 9, 8, 30),
    ]
    archive.write({"week/lexmill.toml": "closes = 2026-03-09\npoints = 3"}).run()
    assert (archive.rows("answers", "points"), archive.solved) == ([3] * 6, [])
    assert archive.tables() == archive.clean_tables()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the machine's time zone cannot be set")
def test_without_a_time_zone_the_machines_decides(archive):
    try:
        with mock.patch.dict(os.environ, TZ="JST-9"):
            time.tzset()
            run(archive, [("2026-03-08T15:00Z", "hookbot", "8G CAT")], "closes = 2026-03-08")
    finally:
        time.tzset()
    assert archive.rows("answers", "time", "late") == [(datetime(2026, 3, 9), True)]


@pytest.mark.parametrize(
    ("stated", "settings", "points"),
    [
        ("", "", [10, 4, 0, 0]),
        ("", "points = 25", [25, 10, 0, 0]),
        ("", "points = 1", [1, 0, 0, 0]),
        ("8G AT", "", [9, 10, 0, 0]),
        ("8G AT", "points = 5", [4, 5, 0, 0]),
        ("-C", "", [9, 4, 10, 0]),
    ],
)
def test_a_best_answer_earns_more_than_any_other(archive, stated, settings, points):
    rows = [("", f"Bot {n}", answer) for n, answer in enumerate(["8G CAT", "8G AT", "-C", "8G TAC"])]
    run(archive, rows, settings, f'{OPENING} answer "{stated}";' if stated else OPENING)
    assert archive.rows("answers", "points") == points


def test_a_stated_exchange_wins_where_no_play_exists(archive):
    run(
        archive,
        [("", "hookbot", "-VV"), ("", "tilebot", "-")],
        "",
        OPENING.replace("ACT", "VV") + ' answer "-VV";',
    )
    assert archive.rows("answers", "verdict", "points") == [("best", 1), ("valid", 0)]


@pytest.mark.parametrize("folder", ["week", "sheets"])
def test_answers_keep_their_marks_while_a_folder_cannot_be_read(archive, monkeypatch, folder):
    archive.write({"sheets/lexmill.toml": 'aliases.hookbot = "Hook Bot"'})
    rows = [("2026-03-08", "hookbot", "8G CAT"), ("2026-03-09", "tilebot", "8G CAT")]
    run(archive, rows, "closes = 2026-03-08\npoints = 50")
    before = archive.table("answers")
    with unreadable(monkeypatch, folder):
        archive.run()
    assert archive.table("answers").equals(before)


def test_a_new_answer_to_a_board_whose_settings_are_out_of_reach_says_so_and_waits(archive, monkeypatch):
    run(archive, [("", "hookbot", "8G CAT")], 'rules = "wordfeud"')
    with unreadable(monkeypatch, "week"):
        run(archive, [("", "hookbot", "8G CAT"), ("", "tilebot", "8G AT")], 'rules = "wordfeud"')
    assert "settings of its puzzle cannot be read" in archive.rows("answers", "reason")[-1]
    archive.run()
    assert archive.rows("answers", "verdict") == ["best", "valid"]


def test_rows_of_format_2_have_points_and_no_address_in_public(archive, tmp_path):
    rows = [("", "hookbot", "8G CAT"), ("", "hookbot", "8G AT"), ("", "a@example.org", "8G AT")]
    run(archive, rows, "", f'{OPENING} answer "8G AT";')
    now = archive.table("answers")
    now[:, : now.columns.index("mark_key") + 1].write_parquet(old := tmp_path / "old.parquet")
    assert scan_as_current([old], ANSWERS, 2).collect().equals(now)
    assert scan_as_current([old], ANSWERS, 2).select(pl.col("points").sum()).collect().item() == 19

import pytest

from tests.helpers import HEADER
from tests.keeper import bot_game

MISCOUNTED = HEADER + ">ann: ACEHRST 8G CAT +11 11\n>bob: S 8G ...S +7 7\n"


@pytest.mark.parametrize(
    ("settings", "heard", "status"),
    [
        ('acknowledge = ["score-differs", "unfinished"]', [True, True, True], "ok"),
        ('files."g.gcg".acknowledge = ["score-differs:4"]', [False, True, False], "warning"),
        ('files."other.gcg".acknowledge = ["score-differs"]', [False] * 3, "warning"),
    ],
)
def test_an_acknowledged_warning_stays_but_no_longer_marks_its_file(settings, heard, status, archive):
    archive.write({"g.gcg": MISCOUNTED, "other.gcg": MISCOUNTED}).run()
    before = archive.tables()
    archive.write({"lexmill.toml": settings}).run()
    assert archive.rows("problems", "acknowledged", source="g.gcg") == heard
    assert (archive.rows("files", "status", source="g.gcg"), archive.solved) == ([status], [])
    assert archive.tables() == archive.clean_tables()
    (archive.inputs / "lexmill.toml").unlink()
    archive.run()
    assert archive.tables() == before


def test_an_error_cannot_be_acknowledged(archive):
    archive.write({"g.gcg": "", "lexmill.toml": 'acknowledge = ["empty"]'}).run()
    assert archive.rows("problems", "code", "acknowledged") == [("empty", False)]


def test_what_matches_nothing_is_reported_until_it_matches(archive):
    settings = 'paths = ["{year}/*"]\n[aliases]\nHB = "Hook Bot"\n[files."2001/a.gcg"]\nround = 1\n'
    archive.write({"lexmill.toml": settings, "r.rack": "CAT"}).run()
    assert archive.rows("problems", "line", "message", code="unmatched") == [
        (1, "the pattern '{year}/*' matches no file"),
        (3, "the alias 'HB' matches no player"),
        (4, "there is no file or folder '2001/a.gcg'"),
    ]
    archive.write({"2001/a.gcg": bot_game(1, "hb", "Tile Bot")}).run()
    assert archive.rows("files", "status", source="lexmill.toml") == ["ok"]
    assert archive.tables() == archive.clean_tables()

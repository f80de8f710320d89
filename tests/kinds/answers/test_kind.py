import pytest

from lexmill import Results
from tests.helpers import Archive

OPENING = "/".join(["15"] * 15) + " ACT/ 0/0 0\n"
BEST, LESS = "8G CAT", "8G AT"  # 10 and 4 points
ANSWERS = [
    *[("Hook Bot", puzzle, BEST) for puzzle in ("a/1", "a/2", "b/10")],
    ("HB", "b/9", LESS),
    ("hook bot", "b/9", BEST),  # too late
    *[("tilebot", puzzle, BEST) for puzzle in ("a/1", "b/9", "b/10")],
    ("rackbot", "a/1", "8G TAC"),
    ("bagbot", "a/3", BEST),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("solving"))
    archive.write({f"{puzzle}.cgp": OPENING for puzzle in ("a/1", "a/2", "b/9", "b/10")})
    archive.write({"sheet.csv": "solver,puzzle,answer\n" + "\n".join(map(",".join, ANSWERS))})
    archive.write({"lexmill.toml": 'aliases."Hook Bot" = ["HB"]'}).run()
    return Results(archive.out)


def test_solvers_are_ranked_by_the_points_of_their_first_answers(results):
    assert results.sql(
        "select rank, solver, answers, best, points, streak, longest_streak from solvers"
    ).rows() == [
        (1, "Hook Bot", 4, 3, 34, 1, 2),
        (2, "tilebot", 3, 3, 30, 2, 2),
        (3, "bagbot", 0, 0, 0, 0, 0),
        (3, "rackbot", 1, 0, 0, 0, 0),
    ]


def test_each_folder_of_puzzles_has_its_own_ranks(results):
    leaders = results.sql("select folder, solver, points from folder_solvers where rank = 1")
    assert leaders.rows() == [("a", "Hook Bot", 20), ("b", "tilebot", 20)]


def test_a_puzzle_has_the_share_of_solvers_who_found_the_best(results):
    shares = dict(results.sql("select source, best_share from puzzle_results").rows())
    assert shares == pytest.approx({"a/1.cgp": 2 / 3, "a/2.cgp": 1, "b/9.cgp": 1 / 2, "b/10.cgp": 1})


def test_the_earliest_date_is_the_first_answer_whatever_the_sheet(archive):
    heading = "solver,puzzle,answer,date\n"
    sheets = {
        "a.csv": f"{heading}bot,p.cgp,{BEST},2026-03-02",
        "b.csv": f"{heading}bot,p.cgp,{LESS},2026-03-01",
    }
    archive.write(sheets | {"p.cgp": OPENING}).run()
    assert archive.rows("answers", "source", counts=True) == ["b.csv"]

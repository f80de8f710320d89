"""A generated puzzle stays as it is once anyone may have seen it."""

import pytest

import lexmill as api
from lexmill.kinds.wordsearch import solve
from lexmill.support.errors import LexmillError
from tests.helpers import POSITION, Archive
from tests.store.test_migrations import stored, unpack

REQUEST = "Words: robin, wren, sparrow, magpie\n"
LARGER = {"lexmill.toml": '[generate]\nsize = "14x14"\n'}


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("column"))
    archive.write({"week/birds.txt": REQUEST, "p.cgp": POSITION}).run()
    return archive


@pytest.fixture
def column(archive, first_night):
    return archive.copy_from(first_night)


def puzzle(archive):
    return [archive.table(name).drop("source").rows() for name in ("puzzles", "puzzle_words")]


def right_answer(archive):
    ((x, y, direction),) = archive.rows("puzzle_words", "x", "y", "direction", word="ROBIN")
    return {"answers.csv": f'solver,puzzle,answer\nHook Bot,week/birds.txt,"ROBIN ({x},{y}) {direction}"\n'}


SEEN = {
    "printed": lambda archive: api.booklet(archive.out, kind="word-search"),
    "answered": lambda archive: archive.write(right_answer(archive)).run(),
    "published": lambda archive: archive.write({"week/lexmill.toml": "publish = true"}).run(
        write_report=True
    ),
}


@pytest.mark.parametrize("how", SEEN)
def test_it_outlives_new_settings_once_it_was_seen(how, column):
    before = puzzle(column)
    SEEN[how](column)
    assert column.run().record["outcome"] == "unchanged"
    column.write(LARGER).run(full=True)
    assert (puzzle(column), column.flaws("source", "code")) == (before, [("week/birds.txt", "frozen")])
    assert column.run().record["outcome"] == "unchanged"


def test_until_then_it_follows_its_request(column):
    column.run(write_report=True)
    api.booklet(column.out, kind="board")
    column.write(LARGER).run()
    assert (column.rows("puzzles", "width"), column.flaws("code")) == ([14], [])


@pytest.mark.parametrize(
    "text", ["Words: wren, robin, sparrow, magpie", f"Size: 2x2\n{REQUEST}", "Wrods robin"]
)
def test_it_outlives_any_edit_and_the_warning_goes_when_that_is_undone(text, column):
    before = puzzle(column)
    SEEN["printed"](column)
    column.write({"week/birds.txt": text}).run()
    assert (puzzle(column), column.flaws("code")) == (before, ["frozen"])
    column.write({"week/birds.txt": REQUEST}).run()
    assert column.tables() == column.clean_tables()


def test_answers_that_come_on_the_night_of_the_change_are_to_the_old_grid(column):
    before = puzzle(column)
    column.write(right_answer(column) | LARGER).run()
    assert (puzzle(column), column.rows("answers", "verdict")) == (before, ["valid"])


def test_it_comes_back_after_a_night_away_and_follows_a_move(column):
    before = puzzle(column)
    SEEN["printed"](column)
    (column.inputs / "week").rename(column.root / "away")
    column.write(LARGER).run()
    (column.root / "away").rename(column.inputs / "past")
    column.run()
    assert (puzzle(column), column.rows("puzzles", "source")) == (before, ["past/birds.txt"])


def test_regenerating_makes_it_anew_and_marks_its_answers_again(column):
    SEEN["answered"](column)
    column.write(LARGER).run()
    with pytest.raises(LexmillError, match=r"no generated puzzle is at 'birds.txt'.*'week/birds.txt'"):
        column.run(regenerate=("birds.txt",))
    column.run(regenerate=("week",))
    assert (column.rows("puzzles", "width"), column.tables()) == ([14], column.clean_tables())
    column.write({"lexmill.toml": ""}).run()
    assert column.rows("puzzles", "width") == [14]


def test_a_damaged_copy_is_restored_from_the_tables(column):
    before = puzzle(column)
    SEEN["printed"](column)
    next(column.out.glob("kept/puzzles/*")).write_text("{")
    column.write(LARGER).run()
    assert puzzle(column) == before


@pytest.mark.parametrize("release", ["format-1-release", "format-2-release"])
def test_an_upgrade_freezes_every_generated_puzzle(release, archive, monkeypatch):
    before = stored(unpack(archive, release).out)["puzzles"].filter("generated")["grid"].to_list()
    monkeypatch.setattr(solve, "word_of", lambda _: "")  # another seed, as if the generator had changed
    archive.run()
    assert archive.rows("puzzles", "grid", generated=True) == before != []
    assert len(archive.flaws("source", code="frozen")) == len(before)


def test_the_summary_says_which_verdicts_regenerating_has_changed(column, lexmill):
    SEEN["answered"](column)
    given = ("--out", column.out, "--job", column.job, "--no-report", "--regenerate", "week/birds.txt")
    said = lexmill("run", column.write(LARGER).inputs, *given).out
    assert "1 answer to week/birds.txt changed its verdict, because the puzzle was generated anew" in said


THEMES = {"Birds": "robin, wren, swan", "Space": "comet, orbit, star", "Pets": "cat, dog, pony"}


def write_book(archive, *titles, **changed):
    rows = "".join(f"{title},{(THEMES | changed)[title]}\n" for title in titles)
    archive.write({"book.csv": "Theme,Words\n" + rows}).run()
    return archive.rows("puzzles", "item", "title", "grid")


def test_printed_themes_keep_their_items_and_later_ones_are_generated(archive):
    printed = write_book(archive, "Birds", "Space")
    SEEN["printed"](archive)
    *kept, added = write_book(archive, "Pets", "Space", "Birds")
    assert (kept, added[:2], archive.flaws("code")) == (printed, (2, "Pets"), [])
    *kept, edited = write_book(archive, "Pets", "Space", Space="moon, mars", Pets="rat, dog")
    assert (kept, archive.flaws("code")) == (printed, ["frozen", "frozen"])
    assert (edited[:2], edited == added) == (added[:2], False)
    archive.run(regenerate=("book.csv#1",))
    assert archive.rows("puzzles", "item", "title", "grid")[0] == printed[0]
    assert ("MARS" in archive.rows("puzzle_words", "word"), archive.flaws("code")) == (True, ["frozen"])


def test_an_answer_on_the_night_of_an_insertion_is_to_the_old_item(archive):
    _, space = write_book(archive, "Birds", "Space")
    ((x, y),) = archive.rows("puzzle_words", "x", "y", word="COMET")
    archive.write({"answers.csv": f'solver,puzzle,item,answer\nHook Bot,book.csv,1,"COMET ({x},{y})"\n'})
    puzzles = write_book(archive, "Pets", "Birds", "Space", Birds="owl, jay")
    assert ([title for _, title, _ in puzzles], puzzles[1]) == (["Pets", "Space", "Birds"], space)
    assert (archive.rows("answers", "verdict"), archive.flaws("code")) == (["valid"], [])

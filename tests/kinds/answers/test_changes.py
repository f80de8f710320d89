import dataclasses

import msgspec
import pytest

from lexmill.kinds.answers.changes import changed_verdicts
from lexmill.kinds.answers.tables import ANSWERS
from lexmill.store.snapshots import open_snapshot
from tests.helpers import WORDS

OPENING = "/".join(["15"] * 15) + " ACT/ 0/0 0\n"
HEADING = "solver,puzzle,answer\n"
ROWS = ["hookbot,a.cgp,8G CAT\n", "tilebot,a.cgp,8G CAT\n", "rackbot,a.cgp,8G AT\n", "bagbot,b.cgp,8G CAT\n"]
CHANGED = "answers to week/a.cgp changed their verdict, because"


@pytest.fixture
def before(archive):
    archive.write({"week/a.cgp": OPENING, "week/sheet.csv": HEADING + "".join(ROWS)}).run()
    return open_snapshot(archive.out)


def lines_since(before, archive):
    archive.run(accept_loss=True)
    return changed_verdicts(before, open_snapshot(archive.out))


def test_new_rows_a_new_order_and_first_marks_are_no_change(archive, before):
    rows = ["newbot,a.cgp,8G TAC\n", *reversed(ROWS)]
    archive.write({"week/sheet.csv": HEADING + "".join(rows), "week/b.cgp": OPENING})
    assert lines_since(before, archive) == []


def test_a_changed_puzzle_is_named_though_the_sheet_changed_too(archive, before):
    rows = ["newbot,a.cgp,8G CAT\n", *reversed(ROWS)]
    archive.write({"week/sheet.csv": HEADING + "".join(rows), "week/a.cgp": OPENING.replace("ACT", "ACTS")})
    assert lines_since(before, archive) == [f"2 {CHANGED} the puzzle's file changed"]


def test_a_changed_word_list_is_named(archive, before):
    archive.wordlist.write_text(WORDS.replace("cat ", ""))
    assert lines_since(before, archive) == [f"2 {CHANGED} its word list or settings changed"]


def test_a_puzzle_that_is_gone_is_named(archive, before):
    (archive.inputs / "week/a.cgp").unlink()
    assert lines_since(before, archive) == [f"3 {CHANGED} the puzzle is gone"]


def test_many_puzzles_take_few_lines(archive):
    sheet = HEADING + "".join(f"hookbot,{n}.cgp,8G CAT\n" for n in range(9))
    archive.write({f"{n}.cgp": OPENING for n in range(9)} | {"sheet.csv": sheet}).run()
    archive.wordlist.write_text(WORDS.replace("cat ", ""))
    lines = lines_since(open_snapshot(archive.out), archive)
    assert lines[3:] == [
        "1 answer to 3.cgp changed its verdict, because its word list or settings changed",
        "5 answers to 5 other files changed their verdict, because its word list or settings changed",
    ]


def test_an_older_format_is_read_and_the_release_is_named(archive, before):
    [path] = before.paths(ANSWERS)
    rows = before.scan(ANSWERS).collect()
    old = rows[:, : rows.columns.index("mark_key") + 1].with_columns(
        verdict=rows["verdict"].replace("best", "invalid")
    )
    old.write_parquet(path.with_name("old.parquet"))
    segments = before.manifest.segments | {"answers": {"old.parquet": old.height}}
    older = dataclasses.replace(
        before, manifest=msgspec.structs.replace(before.manifest, format=2, segments=segments)
    )
    assert changed_verdicts(older, before) == [f"2 {CHANGED} this release marks differently"]


def test_a_puzzle_that_was_generated_anew_is_named(archive):
    archive.write({"birds.txt": "Words: robin, wren, heron, swan\n"}).run()
    answer = "; ".join(
        "{} ({},{}) {}".format(*row) for row in archive.rows("puzzle_words", "word", "x", "y", "direction")
    )
    archive.write({"sheet.csv": f'{HEADING}hookbot,birds.txt,"{answer}"\n'}).run()
    before = open_snapshot(archive.out)
    (archive.inputs / "birds.txt").write_text("Words: oak, elm, ash, yew\n")
    other = archive.root / "other"  # in which no puzzle has been answered, and so none is frozen
    archive.run(out=other)
    [line] = changed_verdicts(before, open_snapshot(other))
    assert line == "1 answer to birds.txt changed its verdict, because the puzzle was generated anew"

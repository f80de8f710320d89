import pytest

from tests.support import BOARD, POSITION, PUZZLE, WORDS, Archive

EMPTY = "/".join(["15"] * 15)
PUZZLES = {
    "cat.cgp": POSITION + f"{EMPTY} ACT/ 0/0 0\n",
    "opening.cgp": f"{EMPTY} ACT?/ 0/0 0\n",
    "stated.cgp": f'{EMPTY} ACTUUVV/ 0/0 0 answer "-UUVV";\n',
    "small.txt": BOARD,
    "practice.racks": "CAT\n",
    "pets.txt": PUZZLE,
}
CASES = [
    ("cat.cgp", "J8 StEROID", "best", 69, None),
    ("cat.cgp", "f8 steroid", "best", 69, None),
    ("cat.cgp", "EDITORS at J2 for 67", "valid", 67, None),
    ("cat.cgp", "(9,7,true,steroid)", "best", 69, None),
    ("cat.cgp", "8G CATS", "valid", 6, None),
    ("cat.cgp", "8G (CAT)S", "valid", 6, None),
    ("cat.cgp", "8G ...S", "valid", 6, None),
    ("cat.cgp", "8G CATs", "valid", 5, None),
    ("cat.cgp", "-DE", "valid", 0, None),
    ("cat.cgp", "-Q", "invalid", 0, "not on the rack DEIORS?: Q"),
    ("cat.cgp", "G7 ACHE", "invalid", 0, "not on the rack DEIORS?: AH"),
    ("cat.cgp", "1A TO", "invalid", 0, "not connected: it touches no tile on the board"),
    ("cat.cgp", "9G TO", "invalid", 0, "not in the word list: CT, AO"),
    ("cat.cgp", "8G COTS", "invalid", 0, "it needs a square that holds another letter"),
    ("cat.cgp", "8O TO", "invalid", 0, "it runs off the board"),
    ("cat.cgp", "", "invalid", 0, "the answer is empty"),
    ("opening.cgp", "8G CAT", "best", 10, None),
    ("opening.cgp", "H7 CAST", "best", 10, None),
    ("opening.cgp", "8G cAT", "valid", 4, None),
    ("stated.cgp", "exchange vuvu", "best", 0, None),
    ("small", "(1,2,false,cats)", "best", 6, None),
    ("practice.racks", "cats", "best", 6, None),
    ("practice.racks", "to", "valid", 2, None),
    ("practice.racks", "chart", "invalid", 0, "not on the rack CAT: it takes more than one other letter"),
    ("practice.racks", "tac", "invalid", 0, "not in the word list: TAC"),
    ("PETS.TXT", "cat A1 E; cow A1-A3; dog at (1,3)", "best", 9, None),
    ("pets.txt", "xxxxxxxx", "best", 9, None),
    ("pets.txt", "CAT A1 across, DOG A4", "valid", 3, "'DOG' is not there"),
    ("pets.txt", "OX A2", "invalid", 0, "'OX' is no word of the puzzle"),
    ("lost.cgp", "8G CAT", "unknown_puzzle", 0, "no board, rack or word search has this path"),
]


def sheet(*rows):
    return "solver,puzzle,item,answer\n" + "".join('{},{},{},"{}"\n'.format(*row) for row in rows)


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    archive = Archive(tmp_path_factory.mktemp("marks"))
    rows = [("hookbot", puzzle, 0, answer) for puzzle, answer, *_ in CASES]
    archive.write(PUZZLES | {"answers.csv": sheet(*rows)}).run()
    return archive.rows("answers", "verdict", "score", "reason")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_an_answer_gets_its_verdict_score_and_reason(case, marks):
    assert marks[CASES.index(case)] == case[2:]


def test_a_puzzle_is_named_from_the_sheets_folder_or_from_the_top_and_by_its_item(archive):
    rows = [("a", "../cat.cgp", 1, "8G CAT"), ("a", "cat.cgp", 0, "8G CATS"), ("a", "cat.cgp", 2, "8G CAT")]
    archive.write(PUZZLES | {"week/answers.csv": sheet(*rows, ("b", "cat.cgp", "", "8G CATS"))}).run()
    assert archive.rows("answers", "puzzle_source", "puzzle_item", "verdict", "best_score") == [
        ("cat.cgp", 1, "best", 10),
        ("cat.cgp", 0, "valid", 69),
        ("cat.cgp", 2, "unknown_puzzle", None),
        ("cat.cgp", 0, "valid", 69),
    ]
    assert archive.flaws("line", "code", source="week/answers.csv") == [
        (4, "unknown-puzzle"),
        (5, "which-puzzle"),
    ]


def test_marks_follow_the_puzzle_and_the_word_list_without_the_sheet_being_read_again(archive):
    def verdict():
        archive.run(accept_loss=True)
        assert archive.tables() == archive.clean_tables()
        return archive.rows("answers", "verdict")[0]

    archive.write({"answers.csv": sheet(("hookbot", "one.cgp", 0, "8G CAT"))})
    assert verdict() == "unknown_puzzle"
    archive.write({"one.cgp": f"{EMPTY} ACT/ 0/0 0\n"})
    assert (verdict(), archive.solved, archive.rows("files", "status")) == ("best", ["one.cgp"], ["ok", "ok"])
    archive.wordlist.write_text(WORDS.replace("cat ", ""))
    assert (verdict(), archive.solved) == ("invalid", ["one.cgp"])
    (archive.inputs / "one.cgp").unlink()
    assert verdict() == "unknown_puzzle"

import pytest

from tests.helpers import BOARD, POSITION
from tests.printing.samples import pdf_pages, svg_texts


@pytest.fixture
def best_move(archive, lexmill, monkeypatch):
    monkeypatch.chdir(archive.inputs)

    def call(content, *flags):
        archive.write({"file": content})
        return lexmill("best-move", "file", "--wordlist", archive.wordlist, *flags)

    return call


def test_prints_the_move_and_writes_nothing(best_move, archive):
    assert best_move(BOARD)[:2] == (0, "(0,2,false,scat)\n")
    assert best_move(BOARD, "--top", "all").out.split()[1:3] == ["(1,2,false,cats)", "(2,3,false,to)"]
    assert [path.name for path in archive.inputs.iterdir()] == ["file"]


def test_show_draws_the_board_and_its_sums_add_up(best_move):
    lines = best_move(POSITION, "--show").out.splitlines()
    assert " C  A  T [S]" in lines[9] or "[S] C  A  T" in lines[9]
    heading, *parts, _, _ = filter(None, lines[18:])
    assert parts[-1] == "  bingo: 50"
    assert sum(int(part.split()[-1]) for part in parts) == int(heading.split()[-1].rstrip(":"))


def test_no_legal_move(best_move):
    said = best_move(BOARD.replace("sto", "q"))
    assert (said.status, said.out, said.err.splitlines()[-1]) == (
        1,
        "",
        "error: file:1: there is no legal move",
    )


def test_errors_name_file_line_and_cause(best_move):
    assert (
        best_move(BOARD.replace("cat", "c7t")).err.splitlines()[-1].startswith("error: file:3: row 3 has '7'")
    )
    assert (
        "the board is 5x5; the rules 'standard' expect 15x15" in best_move(BOARD, "--rules", "standard").err
    )


def test_the_ranked_table_tells_blanks_apart(best_move):
    lines = best_move(POSITION.replace("DEIORS?", "S?"), "--show", "--top", "4").out.strip().splitlines()
    assert lines[-5].split() == ["#", "Move", "Score", "Leave", "Equity"]
    moves = [" ".join(line.split()[1:3]) for line in lines[-4:]]
    assert len(set(moves)) == 4 > len({move.upper() for move in moves})


def test_by_equity_an_exchange_may_be_best(best_move):
    said = best_move(POSITION.replace("DEIORS?", "QSVVWW?"), "--rank", "equity")
    assert (said.status, said.out[0], "Q" in said.out, "?" in said.out) == (0, "-", True, False)


def test_a_board_is_saved_with_or_without_its_answer(best_move, archive):
    assert best_move(BOARD, "-o", "a.svg") == best_move(BOARD)
    assert "Find the highest-scoring play." in svg_texts((archive.inputs / "a.svg").read_text())
    best_move(BOARD, "-o", "a.svg", "--answers")
    assert svg_texts((archive.inputs / "a.svg").read_text())[0] == "3A SCAT for 6"
    best_move(POSITION, "-o", "a.svg", "--rank", "equity")
    assert "Find the best move. You 0, opponent 10." in svg_texts((archive.inputs / "a.svg").read_text())


def test_a_saved_board_keeps_its_own_caption_and_answer(best_move, archive):
    best_move(POSITION.rstrip() + ' answer "-DE"; caption "Turn 2";', "-o", "a.pdf")
    puzzle, answer = pdf_pages((archive.inputs / "a.pdf").read_bytes())
    assert ("Turn 2" in puzzle, "-DE (exchange)" in answer) == (True, True)


def test_of_several_positions_svg_takes_one_and_pdf_all(best_move, archive):
    both = POSITION + POSITION.replace("DEIORS?", "S")
    assert "choose one with --item N" in best_move(both, "-o", "a.svg").err
    assert "the items run from 0 to 1" in best_move(both, "-o", "a.svg", "--item", 2).err
    best_move(both, "-o", "a.svg", "--item", 1, "--answers")
    assert svg_texts((archive.inputs / "a.svg").read_text())[-2:] == ["Rack: S", "file#1"]
    best_move(both, "-o", "a.pdf")
    assert "2 Board" in pdf_pages((archive.inputs / "a.pdf").read_bytes())[0]


@pytest.mark.parametrize("flags", [["-o", "a.png"], ["--no-answers"], ["--item", 0]])
def test_wrong_saving(best_move, flags):
    assert best_move(BOARD, *flags)[:2] == (2, "")

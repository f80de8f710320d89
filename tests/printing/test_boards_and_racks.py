import pytest

from lexmill.printing.boards_and_racks import read_diagram
from tests.printing.samples import RACK, board, printed_text


def test_a_board_asks_for_the_top_score_and_hides_it():
    puzzle = board(scores="10/20", values={"A": 1, "H": 4}, best_equity_move="-HS")
    text = printed_text(puzzle)
    assert text.startswith("Board Find the highest-scoring play. DL ")
    assert text.endswith("15 A 1 E H 4 S ? A ring marks a blank.")
    assert [text.split().count(label) for label in ("DL", "TL", "DW", "TW")] == [24, 12, 16, 8]
    assert printed_text(puzzle, answers=True).startswith("8G CaTS for 5 ")
    assert "Best by equity: -HS (exchange)." in printed_text(puzzle, answers=True)


def test_a_stated_answer_changes_the_task():
    puzzle = board(answer="-AEH", scores="10/20", caption="Hookbot, turn 7", difficulty=4)
    assert printed_text(puzzle).startswith("Board Difficulty 4/5 Find the best move. You 10, opponent 20.")
    assert "Hookbot, turn 7" in printed_text(puzzle)
    assert printed_text(puzzle, answers=True).startswith("-AEH (exchange) ")
    assert "Top score: 8G CaTS for 5." in printed_text(puzzle, answers=True)
    assert "Top score" not in printed_text(board(answer="8G CaTS"), answers=True)


@pytest.mark.parametrize(
    ("move", "played"),
    [
        ("2A [CH]Ao", {(2, 1): "o"}),
        ("B1 [ll]A", {(1, 0): "ll"}),
        ("-A", {}),
        ("9Z OFF", {}),
        (None, {}),
    ],
)
def test_only_the_new_tiles_of_a_play_are_marked(move, played):
    diagram = read_diagram("..../....", "4/[CH]A2", move, {})
    assert (diagram.tiles, diagram.played) == ({(0, 1): "CH", (1, 1): "A"}, played)


def test_a_rack():
    assert printed_text(RACK).startswith("Rack Find the best word of these tiles plus one letter. Q U I ?")
    assert printed_text(RACK, answers=True) == "QUIZ for 22 The best words of QUI?: QUIZ +Z 22"

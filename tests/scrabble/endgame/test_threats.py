from lexmill.jit.kernels import kernel
from lexmill.scrabble.endgame.nodes import ROOT
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.endgame.threats import judge, survey
from tests.scrabble.endgame.brute_force import Puzzle


@kernel
def judged_twice(endgame, room, row):
    """The first time finds what the threats touch, and the second has it at hand."""
    node = endgame.nodes[ROOT]
    survey(endgame, room, node, 0)
    return judge(endgame, room, node, 0, room.plays[row]), judge(endgame, room, node, 0, room.plays[row])


def test_a_move_is_judged_alike_whether_or_not_it_is_the_first(tmp_path):
    verdicts = set()
    for seed in range(4):
        puzzle = Puzzle(seed, tmp_path)
        solver = Solver(puzzle.rules, puzzle.lexicon)
        solver.allow(10_000)
        solver.solve(puzzle.ending(puzzle.rack(3), puzzle.rack(3)))
        root = solver._endgame.nodes[ROOT]
        for row in range(root["first"][0], root["end"][0]):
            first, second = judged_twice(solver._endgame, solver._room, row)
            assert first == second, (seed, row)
            verdicts.add(first)
    assert len(verdicts) > 10

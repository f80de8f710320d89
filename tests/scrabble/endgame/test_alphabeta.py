from lexmill.jit.kernels import kernel
from lexmill.scrabble.endgame.alphabeta import estimate_move, find_threats
from lexmill.scrabble.endgame.nodes import ROOT
from lexmill.scrabble.endgame.solver import Solver
from tests.scrabble.endgame.brute_force import Puzzle


@kernel
def estimate_twice(endgame, arrays, row):
    """The first time finds what the threats touch, and the second has it at hand."""
    node = endgame.nodes[ROOT]
    find_threats(endgame, arrays, node, 0)
    return estimate_move(endgame, arrays, node, 0, arrays.plays[row]), estimate_move(
        endgame, arrays, node, 0, arrays.plays[row]
    )


def test_a_move_is_estimated_alike_whether_or_not_it_is_the_first(tmp_path):
    estimates = set()
    for seed in range(4):
        puzzle = Puzzle(seed, tmp_path)
        solver = Solver(puzzle.rules, puzzle.lexicon)
        solver.reset(10_000)
        solver.solve(puzzle.ending(puzzle.rack(3), puzzle.rack(3)))
        root = solver.endgame.nodes[ROOT]
        for row in range(root["first"][0], root["end"][0]):
            first, second = estimate_twice(solver.endgame, solver.arrays, row)
            assert first == second, (seed, row)
            estimates.add(first)
    assert len(estimates) > 10

import numpy as np

from lexmill.scrabble.analysis.dilemma import Dilemma, Situation, Weighed, Weighing, chance_of
from lexmill.scrabble.analysis.last_tile import weigh_draws
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.move import Move
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.ranking import find_moves
from lexmill.scrabble.position import Positions
from tests.scrabble.endgame.brute_force import Puzzle


def dilemmas(folder):
    """The move made is the last of the three highest scores."""
    for seed in range(16):
        puzzle = Puzzle(seed, folder)
        board, rack, unseen, _ = ending = puzzle.ending(puzzle.rack(3), puzzle.rack(4))
        positions = Positions(board[None], np.array([list(rack)], np.uint8))
        found = next(find_moves(puzzle.rules, puzzle.lexicon, positions, 3))
        moves = unpack_moves(found.moves, found.positions, positions, puzzle.lexicon)
        if len(moves) == 3:
            yield puzzle, ending, Dilemma(Situation(board, rack, unseen, -10), moves, np.zeros(3), 2, False)


def weighed(puzzle, dilemma, nodes):
    simulated = Weighing([Weighed(dilemma.move(n), n == dilemma.played, 0.5) for n in range(3)])
    return weigh_draws(Solver(puzzle.rules, puzzle.lexicon), dilemma, simulated, nodes)


def true_chance(puzzle, ending, move: Move):
    unseen, chances = ending.other_rack, []
    for n in range(len(unseen)):
        after = ending._replace(other_rack=unseen[:n] + unseen[n + 1 :]).after(move, unseen[n : n + 1])
        chances.append(chance_of(-10 + int(move.score) - puzzle.value_of(after)))
    return sum(chances) / len(chances)


def test_chances_are_those_of_brute_force_or_else_are_not_called_exact(tmp_path):
    chances, unproved = set(), 0
    for puzzle, ending, dilemma in dilemmas(tmp_path):
        weighing = weighed(puzzle, dilemma, 100_000)
        truth = [true_chance(puzzle, ending, each.move) for each in weighing.ranked]
        assert [each.chance for each in weighing.ranked] == truth == sorted(truth, reverse=True)
        assert (weighing.is_exact, weighing.margin) == (True, 0)
        chances.update(truth)
        hurried = weighed(puzzle, dilemma, 1)
        unproved += not hurried.is_exact
        assert not hurried.is_exact or [each.chance for each in hurried.ranked] == truth
    assert len(chances) > 3
    assert unproved > 3

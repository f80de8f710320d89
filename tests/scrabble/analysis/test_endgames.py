import numpy as np

from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, RatedMove, Situation
from lexmill.scrabble.analysis.endgames import analyse_pre_endgame, game_result
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.move import MoveRecord
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from tests.scrabble.endgame.brute_force import Puzzle


def candidate_sets(folder):
    """The move made is the last of the three highest scores."""
    for seed in range(16):
        puzzle = Puzzle(seed, folder)
        board, rack, unseen, _ = ending = puzzle.ending(puzzle.rack(3), puzzle.rack(4))
        positions = Positions(board[None], np.array([list(rack)], np.uint8))
        found = next(find_moves(puzzle.rules, puzzle.lexicon, positions, 3))
        moves = unpack_moves(found.moves, found.positions, positions, puzzle.lexicon)
        if len(moves) == 3:
            yield (
                puzzle,
                ending,
                CandidateSet(Situation(board, rack, unseen, -10), moves, np.zeros(3), 2, False),
            )


def rated(puzzle, candidates, nodes):
    simulated = Analysis([RatedMove(candidates.move(n), n == candidates.played, 0.5) for n in range(3)])
    return analyse_pre_endgame(Solver(puzzle.rules, puzzle.lexicon), candidates, simulated, nodes)


def true_probability(puzzle, ending, move: MoveRecord):
    unseen, probabilities = ending.other_rack, []
    for n in range(len(unseen)):
        after = ending._replace(other_rack=unseen[:n] + unseen[n + 1 :]).after(move, unseen[n : n + 1])
        probabilities.append(game_result(-10 + int(move.score) - puzzle.value_of(after)))
    return sum(probabilities) / len(probabilities)


def test_chances_are_those_of_brute_force_or_else_are_not_called_exact(tmp_path):
    probabilities, unproved = set(), 0
    for puzzle, ending, candidates in candidate_sets(tmp_path):
        analysis = rated(puzzle, candidates, 100_000)
        truth = [true_probability(puzzle, ending, each.move) for each in analysis.ranked]
        assert [each.win_probability for each in analysis.ranked] == truth == sorted(truth, reverse=True)
        assert (analysis.is_exact, analysis.margin) == (True, 0)
        probabilities.update(truth)
        hurried = rated(puzzle, candidates, 1)
        unproved += not hurried.is_exact
        assert not hurried.is_exact or [each.win_probability for each in hurried.ranked] == truth
    assert len(probabilities) > 3
    assert unproved > 3

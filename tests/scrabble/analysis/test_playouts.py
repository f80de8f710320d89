import numpy as np

from benchmarks.review import situation
from benchmarks.selfplay import RULES, play_games
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.reviews.turns import Turn, list_candidates
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.leaves.leave_files import SHIPPED, open_leaves
from lexmill.scrabble.setup import Setup


def test_candidates_that_share_a_search_fare_as_each_does_alone():
    setup = Setup(RULES, open_wordlist(), open_leaves(SHIPPED))
    playouts, shared = (
        Playouts(RULES, setup.lexicon(), setup.leaves(), setup.leave_file.win_probabilities()),
        0,
    )
    turns = (situation(line) for game in play_games([(0.7, 0.7)] * 2, seed=3) for line in game.positions)
    for turn in (turn for turn in turns if len(turn.unseen) > 14):
        candidates = list_candidates(Turn("", "", 0), turn, setup, 8)
        chosen = np.arange(len(candidates.moves))
        together = playouts.play(candidates, chosen, 1, range(12), 2)
        shared += playouts._state.replies.count > 0
        alone = [playouts.play(candidates, np.array([n]), 1, range(12), 2) for n in chosen]
        assert np.array_equal(together, np.concatenate(alone, axis=1))
    assert shared > 20

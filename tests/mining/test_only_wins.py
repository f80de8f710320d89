"""Endgames with one winning move, held to brute force."""

from collections import Counter

import numpy as np

from lexmill.lexicon.tiles import LETTER
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.mining.only_wins import only_win
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.move import board_after
from lexmill.scrabble.setup import Setup
from tests.scrabble.endgame.brute_force import Puzzle


def letters(tiles):
    return frozenset((square, int(tile) & LETTER) for square, tile in tiles if tile)


def values(puzzle, rack, other_rack):
    """Of each move, known by the letters that it leaves on the board."""
    best = {letters(puzzle.board): -puzzle.value(puzzle.board, other_rack, rack, 1)}
    for score, after, leave in puzzle.plays(puzzle.board, rack):
        value = score - puzzle.value(after, other_rack, leave, 0)
        best[letters(after)] = max(value, best.get(letters(after), value))
    return best


def test_a_move_is_given_just_when_it_alone_wins(tmp_path):
    seen = Counter()
    for seed in range(15):
        puzzle, path = Puzzle(seed, tmp_path), tmp_path / f"{seed}.txt"
        path.write_text("\n".join(map(puzzle.rules.tiles.decode, puzzle.words)))
        rack, other_rack = puzzle.rack(3), puzzle.rack(2)
        board, worth = puzzle.ending(rack, other_rack).board, values(puzzle, rack, other_rack)
        for lead in {more - value for value in sorted(worth.values())[-2:] for more in (0, 1)}:
            winners = [move for move, value in worth.items() if lead + value > 0]
            setup = Setup(puzzle.rules, open_wordlist(path))
            solver = Solver(setup.rules, setup.lexicon())
            found = only_win(Situation(board, rack, other_rack, lead), setup, solver)
            if len(winners) == 1 < len(worth):
                after = np.ndenumerate(board_after(board, found))
                assert [letters(((x, y), tile) for (y, x), tile in after)] == winners
            else:
                assert found is None
            seen[min(len(winners), 2)] += 1
    assert min(seen[0], seen[1], seen[2]) >= 5

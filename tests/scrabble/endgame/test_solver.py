from collections import Counter

import pytest

from lexmill.lexicon.tiles import BLANK
from lexmill.scrabble.endgame import solver as solver_module
from lexmill.scrabble.endgame import transposition_table
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.move import PLAY
from tests.scrabble.endgame.brute_force import STUCK, Puzzle

PLENTY = 100_000


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Each as its puzzle, a solver, the ending and its true value."""
    folder, found = tmp_path_factory.mktemp("endgames"), []
    for seed in range(25):
        puzzle = Puzzle(seed, folder)
        solver = Solver(puzzle.rules, puzzle.lexicon)
        for sizes in ((3, 3), (3, 1), (2, 3), (1, 3), (3, 2)):
            ending = puzzle.ending(*map(puzzle.rack, sizes))
            found.append((puzzle, solver, ending, puzzle.value_of(ending)))
    return found


def test_values_and_best_lines_are_those_of_brute_force(cases):
    seen = Counter()
    for puzzle, solver, ending, value in cases:
        solver.reset(PLENTY)
        solution = solver.solve(ending)
        assert (solution.value, solution.is_exact) == (value, True)
        seen.update(blank=BLANK in ending.rack, stuck=STUCK in ending.other_rack)
        for move in solver.best_line(ending, solution):
            board = frozenset(
                ((x, y), int(ending.board[y, x])) for y, x in zip(*ending.board.nonzero(), strict=True)
            )
            seen["pass by choice"] += move.kind != PLAY and bool(puzzle.plays(board, ending.rack))
            ending, value = ending.after(move), move.score - value
            assert puzzle.value_of(ending) == value
        assert ending.is_over
        seen["two passes"] += ending.passes == 2
    assert min(seen[name] for name in ("blank", "stuck", "pass by choice", "two passes")) >= 2


def test_only_a_true_value_is_called_exact_whatever_the_budget(cases):
    seen = Counter()
    for _, solver, ending, value in cases:
        for nodes in (1, 4, 15, 60):
            solver.reset(nodes)
            solution = solver.solve(ending)
            seen[solution.is_exact, solution.value == value] += 1
    assert set(seen) == {(True, True), (False, True), (False, False)}


def test_after_a_reset_earlier_work_saves_no_node(cases):
    for _, solver, ending, _ in cases:
        left = set()
        for _ in range(2):
            solver.reset(PLENTY)
            solver.solve(ending)
            left.add(solver.nodes_left)
        assert len(left) == 1


def test_a_value_beyond_the_window_counts_as_its_edge(cases):
    for _, solver, ending, value in cases:
        solver.reset(PLENTY)  # and the table is shared by the three
        for shift, edge in ((-5, -4), (0, 0), (5, 4)):
            solution = solver.solve(ending, (value + shift - 1, value + shift + 1))
            assert (solution.value, solution.is_exact) == (value + edge, True)


def test_little_room_changes_no_value(cases, monkeypatch):
    monkeypatch.setattr(solver_module, "_FIRST_ROWS", 4)
    monkeypatch.setattr(transposition_table, "_MOST_ENTRIES", 4)
    for puzzle, _, ending, value in cases[::3]:
        solver = Solver(puzzle.rules, puzzle.lexicon)
        solver.reset(PLENTY)
        assert solver.solve(ending)[:2] == (value, True)

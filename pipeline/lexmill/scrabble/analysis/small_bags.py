"""The search of a pre-endgame with so few draws that moves are tried on them all, and proof is in reach.

The plays that empty the bag have one contest, and the other moves another. The best of both and the played
move then get the rest of the nodes.
"""

from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.contest import Contest
from lexmill.scrabble.analysis.deals import every_draw
from lexmill.scrabble.analysis.draw_results import ALLOWANCE, SPREAD_ALLOWANCE, DrawResults
from lexmill.scrabble.analysis.field import Choice, MoveField
from lexmill.scrabble.equity import POINT

_MOST_SETTLED = 5  # leaders, one after another

_Contests = list[tuple[Contest, Int64s]]  # each with its moves


class _Entry(NamedTuple):
    """This is a move in its contest."""

    contest: Contest
    row: int
    move: int

    @property
    def results(self) -> DrawResults:
        return DrawResults(
            self.contest.outcomes[self.row], self.contest.draws, True, self.contest.is_modelled
        )

    @property
    def merit(self) -> tuple[float, int]:
        chance, spread = self.results.chance, int(self.contest.spreads[self.row])
        if self.contest.is_modelled:
            return max(chance - ALLOWANCE, 0), spread - POINT * SPREAD_ALLOWANCE
        return chance, spread


def search_small_bag(field: MoveField, nodes: int, listed: int) -> Choice:
    contests = _run_contests(field, nodes * 3 // 4)
    best = _pick_best(field, contests, max(nodes // 6, field.engines.solver.nodes_left - nodes // 3))
    finalists = [_entry_of(field, contests, move) for move in field.with_played(best.move)]
    for played in finalists[1:]:
        played.contest.settle(played.row, nodes // 6)
    # Players want to know how the best move by equity fares, so it is always listed.
    ranked = sorted(_finishers(contests), key=lambda entry: entry.merit, reverse=True)
    distinct = {entry.move: entry for entry in (_entry_of(field, contests, 0), *ranked)}
    others = [entry for move, entry in distinct.items() if move not in field.with_played(best.move)][
        : listed - 1
    ]
    for entry in others[:1]:
        entry.contest.settle(entry.row, nodes // 16)
    return Choice(
        [entry.move for entry in finalists],
        [entry.results for entry in finalists],
        [field.rated(entry.move, entry.results) for entry in others],
        max(contest.most_chance() for contest, _ in contests),
    )


def _new_contest(field: MoveField, moves: Int64s) -> Contest:
    if not field.is_modelled[moves[0]]:
        return field.contest(moves, field.draws)
    # The order in the bag decides who draws which tile.
    return field.contest(
        moves, every_draw(field.candidates.situation.unseen, field.bag, field.seed, in_order=True)
    )


def _run_contests(field: MoveField, nodes: int) -> _Contests:
    """Run the contest of the plays that empty the bag and, unless one surely wins, that of the rest."""
    solver, legal, contests = field.engines.solver, field.legal, []
    solved, modelled = legal[~field.is_modelled[legal]], legal[field.is_modelled[legal]]
    floor, share = solver.nodes_left - nodes, nodes * (8 - field.bag) // 8  # most good moves empty the bag
    if solved.size:
        contests.append((contest := _new_contest(field, solved), solved))
        contest.run(share if modelled.size else nodes)
        if any(entry.results.is_proved and entry.results.chance == 1 for entry in _finishers(contests)):
            return contests
    if modelled.size:
        contests.append((contest := _new_contest(field, modelled), modelled))
        contest.run(min(max(solver.nodes_left - floor, 1), nodes - share // 2))
    return contests


def _pick_best(field: MoveField, contests: _Contests, nodes: int) -> _Entry:
    """Settle the leading move, and the next whenever that costs it the lead."""

    def leaders() -> list[_Entry]:
        return [_finishers([each])[0] for each in contests]

    for contest, _ in contests:
        if not contest.finishers() or contest.is_modelled:
            contest.settle((contest.finishers() or contest.ranking())[0], 0)
    solver, settled = field.engines.solver, dict[int, _Entry]()
    floor = solver.nodes_left - nodes
    for _ in range(_MOST_SETTLED):
        best = max(leaders(), key=lambda entry: entry.merit)
        if best.move in settled:
            break
        best.contest.settle(best.row, (solver.nodes_left - floor) * 2 // 3)
        settled[best.move] = best
    solved = [entry for entry in leaders() if not entry.contest.is_modelled]
    return max([*solved, *settled.values()], key=lambda entry: entry.merit)


def _finishers(contests: _Contests) -> list[_Entry]:
    return [
        _Entry(contest, row, int(moves[row])) for contest, moves in contests for row in contest.finishers()
    ]


def _entry_of(field: MoveField, contests: _Contests, move: int) -> _Entry:
    """Find a move in its contest. One that took part in none gets a contest to itself."""
    for contest, moves in contests:
        if move in moves:
            return _Entry(contest, int(np.searchsorted(moves, move)), move)
    return _Entry(_new_contest(field, np.array([move])), 0, move)

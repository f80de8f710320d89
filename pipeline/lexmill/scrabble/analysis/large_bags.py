"""The search of a pre-endgame with too many draws to try every move on them all, by successive halving.

Each round tries the moves that are left on new random deals, and drops the worst. The early rounds use greedy
playouts, which are cheap enough for many deals, and the later ones use the solver. The winner and the played
move are then measured on the draws themselves, as far as the nodes go.
"""

from itertools import chain

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.analysis.candidates import RatedMove
from lexmill.scrabble.analysis.contest import NODES_A_PLAYOUT
from lexmill.scrabble.analysis.deals import Draws, random_deals
from lexmill.scrabble.analysis.draw_results import DrawResults
from lexmill.scrabble.analysis.field import Choice, MoveField
from lexmill.scrabble.equity import POINT

SAMPLE = 40  # the draws that the finalists are measured on at a time
_NODES_A_DRAW = 1000  # at most, when they are
_CLOSE, _WIN_WEIGHT = 12, 400  # a point of spread counts for far more while the game is so close
_SOLVER_ROUNDS, _SOLVER_DEALS, _SOLVER_NODES = 3, 10, 40  # the deals at a time, and the nodes for each
_SOLVER_WEIGHT = 6  # of its deals, against a playout's
_MODEL_HANDICAP = 3  # points, since the opponent of a modelled move makes one move by equity alone


def search_large_bag(field: MoveField, nodes: int, listed: int) -> Choice:
    halving = _Halving(field)
    halving.play_out(nodes // 4, max(2 * listed // 3, 2))
    halving.solve(nodes // 3)
    finalists = field.with_played(int(halving.running[0]))
    results = _measure(field, finalists)
    return Choice(finalists, results, halving.runners_up(finalists, results[0].chance)[: listed - 1])


class _Halving:
    def __init__(self, field: MoveField) -> None:
        self._field, self._solver, self._dealt = field, field.engines.solver, 0
        self.running = field.legal  # the best first, after each round
        self._worths = np.zeros(len(field.is_modelled), np.int64)
        self._spreads: dict[int, list[int]] = {}  # by move, on the deals that the solver saw
        self._is_decided = False

    def play_out(self, nodes: int, survivors: int) -> None:
        """Keep a third of the moves in each round. If nodes are short, the worst by equity take no part."""
        field, playouts = self._field, nodes // NODES_A_PLAYOUT
        self.running = self.running[: max(playouts // 8, survivors)]
        sizes = [max(len(self.running) // 3, survivors)]
        while sizes[-1] > survivors:
            sizes.append(max(sizes[-1] // 3, survivors))
        for size in sizes:
            deals = self._deal(
                min(max(playouts // len(sizes) // len(self.running), 2), 10 * len(field.draws.weights))
            )
            moves = field.candidates.moves[self.running]
            spreads = (
                field.engines.playouts.play_deals(field.candidates.situation, moves, deals).spreads // POINT
            )
            self._solver.spend(NODES_A_PLAYOUT * spreads.size)
            self._worths[self.running] += _worth(spreads)
            self._is_decided = bool((spreads > _CLOSE).all(axis=1).any() or (spreads < -_CLOSE).all())
            self._keep(size)

    def solve(self, nodes: int) -> None:
        """Keep half of the moves in each round. A game that is decided needs few deals."""
        for _ in range(_SOLVER_ROUNDS):
            floor = self._solver.nodes_left - nodes // _SOLVER_ROUNDS // (4 if self._is_decided else 1)
            self._solve_deals()
            while self._solver.nodes_left > floor and len(self.running) > 1:
                self._solve_deals()
            self._keep(max(len(self.running) // 2, 2))

    def runners_up(self, finalists: list[int], best_chance: float) -> list[RatedMove]:
        """Rate the moves that the solver saw by how far they trailed the winner on the same deals."""
        winner, rated = np.sign(self._spreads[finalists[0]]), []
        for move in (each for each in self._spreads if each not in finalists):
            own = np.sign(self._spreads[move])
            behind = max(int((winner[: len(own)] - own).sum()) / (2 * len(own)), 0)
            rated.append(
                RatedMove(self._field.candidates.move(move), False, max(best_chance - behind, 0), len(own))
            )
        return rated

    def _solve_deals(self) -> None:
        field, draws = self._field, Draws(self._deal(_SOLVER_DEALS), np.ones(_SOLVER_DEALS, np.int64))
        contest = field.contest(self.running, draws)
        for row, move in enumerate(self.running.tolist()):
            spreads = (
                contest.measure(row, _SOLVER_NODES)["spread"] - _MODEL_HANDICAP * field.is_modelled[move]
            )
            self._worths[move] += _SOLVER_WEIGHT * _worth(spreads)
            self._spreads.setdefault(move, []).extend(spreads.tolist())

    def _deal(self, count: int) -> Codes:
        self._dealt += count
        return random_deals(
            self._field.candidates.situation.unseen, self._field.seed, range(self._dealt - count, self._dealt)
        )

    def _keep(self, count: int) -> None:
        self.running = self.running[np.argsort(-self._worths[self.running], kind="stable")[:count]]


def _worth(spreads: Int64s) -> Int64s:
    """Sum what final spreads are worth. Near 0 a spread is too unsure to be taken for a whole win or loss."""
    return np.asarray(
        (_WIN_WEIGHT * np.clip(spreads, -_CLOSE, _CLOSE) + spreads).sum(axis=-1, dtype=np.int64)
    )


def _measure(field: MoveField, finalists: list[int]) -> list[DrawResults]:
    """Solve the finalists' endgames on the same draws, which leaves out the winner's luck in the halving."""
    solver, total, end = field.engines.solver, len(field.draws.weights), 0
    parts: list[list[Records]] = [[] for _ in finalists]
    while end < total and (end == 0 or solver.nodes_left > 0):
        share = min(solver.nodes_left * SAMPLE // (total - end) // len(finalists), SAMPLE * _NODES_A_DRAW)
        draws, end = field.draws.part(slice(end, end + SAMPLE)), end + SAMPLE
        for move, own in zip(finalists, parts, strict=True):
            contest = field.contest(np.array([move]), draws)
            contest.settle(0, share)
            own.append(contest.outcomes[0])
        seen = np.concatenate(list(chain.from_iterable(parts)))
        can_prove = seen["is_proved"].all() and not field.is_modelled[finalists[0]]
        if end >= 2 * SAMPLE and np.ptp(seen["result"]) == 0 and not can_prove:
            break  # the game is decided
    draws = field.draws.part(slice(end))
    measured = zip(parts, field.is_modelled[finalists].tolist(), strict=True)
    return [
        DrawResults(np.concatenate(own), draws, end >= total, is_modelled) for own, is_modelled in measured
    ]

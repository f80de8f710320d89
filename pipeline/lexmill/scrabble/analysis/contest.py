"""A contest among the moves of a pre-endgame, in which each gets as deep a look as its prospects deserve.

Greedy playouts put the moves in a first order. Each round then solves their endgames with more nodes than the
last, the most promising move first, until its share of the budget is spent. A move is dropped from a round
once it has lost too many draws to pass the round's leader. Sums are of whole numbers, so a contest ends the
same on any machine.
"""

from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.candidates import Situation
from lexmill.scrabble.analysis.deals import Draws
from lexmill.scrabble.analysis.draw_solver import NO_FLOOR, NO_REPLIES, WIN, DrawOutcome, DrawSolver, Question
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.analysis.replies import blind_replies
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.setup import Setup

NODES_A_PLAYOUT = 8  # which take about as long
_FIRST_DRAWS, _FEWEST_DRAWS = 8, 2  # that every move is played out on
_CLOSE = 25  # an estimate of a final spread is taken to be off by up to so many points
_SURE = 2 * _CLOSE  # the prospect of a draw that is won
_FIRST_NODES, _GROWTH = 30, 8  # for each endgame, from one round to the next
_DEEP = 10_000  # nodes; more seldom change a result, and serve only to prove it
_LOPSIDED = 0.02  # if no move has a better prospect, the contest is cut short
_NODES_TO_THINK = 200  # in a round with so many, the opponent thinks before replying


class Engines(NamedTuple):
    setup: Setup
    playouts: Playouts
    solver: DrawSolver


class Contest:
    """The moves either all empty the bag, or all leave tiles in it. Arrays are by move and then by draw."""

    def __init__(
        self, engines: Engines, situation: Situation, moves: Records, draws: Draws, is_modelled: bool
    ) -> None:
        self._engines, self._situation, self._solver = engines, situation, engines.solver
        self.moves, self.draws = moves, draws
        self.is_modelled = is_modelled  # the moves leave tiles in the bag, so results rest on a model of play
        self.outcomes = np.zeros((len(moves), len(draws.weights)), DrawOutcome.dtype)
        self.depths = np.full(self.outcomes.shape, -1)  # the nodes that each endgame was last allowed
        self.spreads = np.zeros(len(moves), np.int64)  # the estimated means, in thousandths
        self._prospects = np.zeros(self.outcomes.shape, np.int64)  # from 0 to _SURE
        self._replies: dict[int, Records] = {}

    def run(self, nodes: int) -> None:
        """Spend up to so many nodes on finding the best move. Modelled moves get no deep rounds."""
        start, seeks_proof = self._solver.nodes_left, not self.is_modelled
        self._screen(nodes // 6)
        self._estimate_spreads(self._solver.nodes_left - nodes // 6)
        prospect = (self._prospects @ self.draws.weights).max() / (_SURE * self.draws.weights.sum())
        is_lopsided = prospect < _LOPSIDED or (prospect > 1 - _LOPSIDED and not seeks_proof)
        floor = max(start - nodes, self._solver.nodes_left - nodes // 6) if is_lopsided else start - nodes
        nodes_each = _FIRST_NODES
        while self._solver.nodes_left > floor and nodes_each < (nodes if seeks_proof else _DEEP):
            share = (self._solver.nodes_left - floor) // (3 if nodes_each < _DEEP else 1)
            self._run_round(min(nodes_each, share // 3 + 1), self._solver.nodes_left - share)
            nodes_each *= _GROWTH

    def ranking(self) -> Int64s:
        """Order the moves by their prospects, and then by spread. Ties keep the order of equity."""
        return np.lexsort((-self.spreads, -(self._prospects @ self.draws.weights)))

    def finishers(self) -> list[int]:
        """List in order the moves that have had all their endgames looked at, beyond a first estimate."""
        order = self.ranking()
        depths = np.where(self.outcomes["is_proved"], _FIRST_NODES, self.depths).min(axis=1)
        return list(map(int, order[depths[order] > 0]))

    def most_chance(self) -> float:
        """Return the chance that, by proof, none of the moves exceeds."""
        return int(self._most_wins().max()) / (WIN * int(self.draws.weights.sum()))

    def settle(self, move: int, nodes: int) -> None:
        """Give each of a move's endgames a look, and then solve them ever deeper with about so many nodes."""
        floor = self._solver.nodes_left - nodes
        nodes_each = _NODES_TO_THINK if self.is_modelled else _FIRST_NODES
        self.solve(move, nodes_each)
        while (waiting := self._open_draws(move, nodes).size) and self._solver.nodes_left > floor:
            share = (self._solver.nodes_left - floor) // waiting
            if share < 2 * nodes_each:
                break
            self.solve(move, nodes_each := min(nodes_each * _GROWTH, share))

    def solve(self, move: int, nodes_each: int, to_beat: int = -1, floor: int = NO_FLOOR) -> int:
        """Find who wins a move's endgames, the likely losses first, and return the most that it may win.

        It stops as soon as that is no more than `to_beat`, or only `floor` nodes are left.
        """
        if nodes_each > _DEEP and not self.is_modelled:
            self._prove_by_value(move, nodes_each // _GROWTH)
        if self.is_modelled and nodes_each >= _NODES_TO_THINK and move not in self._replies:
            self._think(move)
        weights, row, order = self.draws.weights, self.outcomes[move], self._open_draws(move, nodes_each)
        results = row["result"].astype(np.int64)
        results[order] = WIN
        if (most := int(results @ weights)) <= to_beat or not order.size:
            return most
        order = order[np.lexsort((-weights[order], self._prospects[move, order]))]
        replies = self._replies.get(move, NO_REPLIES)
        question = Question(order, nodes_each, False, most - to_beat, floor)
        done = order[: self._solver.solve(self.moves[move], self.draws, replies, question, row)]
        results[done], self.depths[move, done] = row["result"][done], nodes_each
        found = results[done] * _SURE // WIN
        # An estimate is trusted most of the way, so that a near miss ranks above a clear loss.
        self._prospects[move, done] = np.where(
            row["is_proved"][done], found, (4 * found + self._prospects[move, done]) // 5
        )
        return int(results @ weights)

    def measure(self, move: int, nodes_each: int, order: Int64s | None = None) -> Records:
        """Estimate the final spread of some or all of a move's endgames, and return those outcomes."""
        outcomes = np.zeros(len(self.draws.weights), DrawOutcome.dtype)
        question = Question(np.arange(len(outcomes)) if order is None else order, nodes_each, True)
        self._solver.solve(self.moves[move], self.draws, NO_REPLIES, question, outcomes)
        return outcomes

    def _prove_by_value(self, move: int, nodes_each: int) -> None:
        """Now and then an endgame's value is far easier to prove than who wins, since it prunes more."""
        outcomes = self.measure(move, nodes_each, self._open_draws(move, _GROWTH * nodes_each))
        proved = np.flatnonzero(outcomes["is_proved"])
        self.outcomes[move, proved] = outcomes[proved]
        self._prospects[move, proved] = outcomes["result"][proved].astype(np.int64) * _SURE // WIN

    def _open_draws(self, move: int, nodes_each: int) -> Int64s:
        return np.flatnonzero((self.outcomes["is_proved"][move] == 0) & (self.depths[move] < nodes_each))

    def _screen(self, nodes: int) -> None:
        """Play out all moves on a few draws, and the best on all. If nodes are short, equity picks them."""
        playouts, total = nodes // NODES_A_PLAYOUT // 2, len(self.draws.weights)
        if total <= _FIRST_DRAWS:
            playouts *= 2
        first = min(max(playouts // len(self.moves), _FEWEST_DRAWS), _FIRST_DRAWS, total)
        self.spreads[:] = np.iinfo(np.int32).min
        self._play_out(np.arange(len(self.moves))[: max(playouts // first, 1)], first)
        if first < total:
            self._play_out(self.ranking()[: playouts // total], total)

    def _play_out(self, chosen: Int64s, count: int) -> None:
        found = self._engines.playouts.play_deals(
            self._situation, self.moves[chosen], self.draws.deals[:count]
        )
        self._solver.spend(NODES_A_PLAYOUT * found.spreads.size)
        # Greedy play is a poor guide, so its spreads count for half.
        self._note_spreads(chosen, found.spreads // POINT, 2)

    def _estimate_spreads(self, floor: int) -> None:
        """Have the solver take one look at each endgame of the best moves, until `floor` nodes are left."""
        for move in self.ranking():
            self._note_spreads(np.array([move]), self.measure(int(move), 0)["spread"][None], 1)
            if self._solver.nodes_left <= floor:
                break

    def _note_spreads(self, chosen: Int64s, spreads: Int64s, doubt: int) -> None:
        """Set prospects from the final spreads on the first draws. The other draws get their mean."""
        count = spreads.shape[1]
        weights, prospects = self.draws.weights[:count], np.clip(_CLOSE + spreads // doubt, 0, _SURE - doubt)
        self._prospects[chosen] = (prospects @ weights // weights.sum())[:, None]
        self._prospects[chosen, :count] = prospects
        self.spreads[chosen] = POINT * (spreads @ weights) // weights.sum()

    def _most_wins(self) -> Int64s:
        return np.asarray(
            np.where(self.outcomes["is_proved"], self.outcomes["result"], WIN) @ self.draws.weights
        )

    def _run_round(self, nodes_each: int, floor: int) -> None:
        most, leader = self._most_wins(), -1
        for move in self.ranking().tolist():
            if most[move] > leader:
                leader = max(leader, self.solve(move, nodes_each, leader, floor))
            if self._solver.nodes_left <= floor:
                break

    def _think(self, move: int) -> None:
        """Have the opponent choose their replies with care, and void what was found against other ones.

        To keep whichever did better on each draw would let them see the player's rack.
        """
        made, (setup, playouts, _) = self.moves.view(np.recarray)[move], self._engines
        self._replies[move], played_out = blind_replies(
            setup, playouts, self._situation, made, self.draws.deals
        )
        self._solver.spend(NODES_A_PLAYOUT * played_out)
        self.outcomes["is_proved"][move], self.depths[move] = False, -1

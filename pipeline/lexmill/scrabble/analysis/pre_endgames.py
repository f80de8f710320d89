"""Analysing a pre-endgame, which has a few tiles in the bag, over every legal move.

A play that empties the bag leads to one endgame for each draw, so its chance can be proved. The chance of any
other move rests on a model of how both sides go on. The two sorts have a `Contest` each, and a modelled move
must be clearly better to be called best. The best move and the played one then get the rest of the nodes.
"""

import math
from itertools import chain
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.candidates import (
    MARGIN,
    Analysis,
    CandidateSet,
    DrawResult,
    RatedMove,
    is_decided,
)
from lexmill.scrabble.analysis.contest import Contest, Engines
from lexmill.scrabble.analysis.deals import Draws, every_draw, seed_for
from lexmill.scrabble.analysis.draw_solver import WIN
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import PASS, PLAY, board_after
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.position import Positions

_SMALL_BAG = 2  # up to here, a contest has every draw
_SAMPLE = 40  # draws in a contest with a larger bag, and then in each further look at the finalists
_NODES_A_DRAW = 1000  # at most, in such a look
_MOST_FINALISTS = 5
_MOST_LISTED = 120  # draws of one play
# The modelled opponent is weaker than the solver, which flatters a modelled move's chance and its spread.
_ALLOWANCE, _SPREAD_ALLOWANCE = 0.05, 10
_ERROR_RATE = 0.2  # of the results that are not proved; it is set high, to be safe
_SPREAD_DOUBT = 7  # the error of a spread that is not proved


class _Entry(NamedTuple):
    """This is a move in its contest."""

    contest: Contest
    row: int
    candidate: int  # its index among all moves

    @property
    def merit(self) -> tuple[float, int]:
        chance, spread = self.contest.chance(self.row), int(self.contest.spreads[self.row])
        if self.contest.is_modelled:
            return max(chance - _ALLOWANCE, 0), spread - POINT * _SPREAD_ALLOWANCE
        return chance, spread


class _Results(NamedTuple):
    """These are the outcomes of one move on some draws."""

    outcomes: Records
    draws: Draws
    is_whole: bool  # no draw is left out
    is_modelled: bool

    @property
    def chance(self) -> float:
        return int(self.outcomes["result"] @ self.draws.weights) / (WIN * int(self.draws.weights.sum()))

    @property
    def is_proved(self) -> bool:
        return self.is_whole and not self.is_modelled and bool(self.outcomes["is_proved"].all())


def analyse_pre_endgame(
    engines: Engines, candidates: CandidateSet, nodes: int, listed: int, seed: int
) -> Analysis:
    """Rank the candidates, which are all the legal moves, within a budget of nodes. List so many of them."""
    return _PreEndgame(engines, candidates, seed).analyse(nodes, listed)


class _PreEndgame:
    def __init__(self, engines: Engines, candidates: CandidateSet, seed: int) -> None:
        self._engines, self._candidates, self._solver = engines, candidates, engines.solver
        self._situation = situation = candidates.situation
        self._bag, self._seed = (
            len(situation.unseen) - engines.setup.rules.rack_size,
            seed_for(situation, seed),
        )
        self._draws = every_draw(situation.unseen, self._bag, self._seed)
        moves = candidates.moves
        self._is_modelled = (moves["kind"] != PLAY) | (moves["tiles_used"] < self._bag)
        if engines.setup.rules.ends_game(situation.scoreless + 1, situation.passes + 1):
            self._is_modelled &= moves["kind"] != PASS
        self._contests: list[tuple[Contest, Int64s]] = []  # each with the indices of its moves

    def analyse(self, nodes: int, listed: int) -> Analysis:
        self._solver.reset(self._situation, nodes)
        # A large bag has too many draws to prove, and its nodes go to further draws instead.
        is_small = self._bag <= _SMALL_BAG
        self._run_contests(nodes * 3 // 4 if is_small else nodes * 3 // 5)
        to_settle = nodes // 6 if is_small else nodes // 30
        best, played = (
            self._pick_best(max(to_settle, (self._solver.nodes_left - nodes // 3) * is_small)),
            self._candidates.played,
        )
        entries = [best] if played in (None, best.candidate) else [best, self._entry_of(played)]
        for entry in entries[1:]:
            entry.contest.settle(entry.row, to_settle)
        results = self._look_further(entries)
        spread_lost = self._compare_spreads(entries, results, nodes // 8)
        if len(entries) > 1 and self._is_played_best(results, spread_lost):
            entries, results, spread_lost = entries[::-1], results[::-1], None
        rated = [self._rate(*each, is_explained=True) for each in zip(entries, results, strict=True)]
        rated += self._rate_others(entries, listed, results[0].chance, nodes // 16)
        is_exact = results[0].is_proved and self._is_unbeatable(results[0].chance)
        margin = None if played is None else 0 if rated[0].is_played else self._margin(*results)
        ranked = [rated[0], *sorted(rated[1:], key=lambda each: -each.win_probability)]
        return Analysis(ranked, is_exact, margin, spread_lost=spread_lost)

    def _new_contest(self, indices: Int64s, draws: Draws | None = None) -> Contest:
        is_modelled = bool(self._is_modelled[indices[0]])
        if draws is None and self._bag > _SMALL_BAG:
            draws = self._draws.part(slice(_SAMPLE))
        elif draws is None and is_modelled:  # the order in the bag decides who draws which tile
            draws = every_draw(self._situation.unseen, self._bag, self._seed, in_order=True)
        moves = self._candidates.moves[indices]
        return Contest(self._engines, self._situation, moves, draws or self._draws, is_modelled)

    def _run_contests(self, nodes: int) -> None:
        """Run the contest of the plays that empty the bag and, unless one surely wins, that of the rest."""
        is_legal = np.arange(len(self._is_modelled)) != (
            self._candidates.played if self._candidates.is_phony else -1
        )
        solved, modelled = (np.flatnonzero(is_legal & (self._is_modelled == each)) for each in (False, True))
        floor = self._solver.nodes_left - nodes
        # Most good moves empty a small bag, and few a large one.
        share = nodes * max(8 - self._bag, 1) // 8 if modelled.size else nodes
        for indices in filter(len, (solved, modelled)):
            contest = self._new_contest(indices)
            rest = min(max(self._solver.nodes_left - floor, 1), nodes - share // 2)
            seeks_proof = self._bag <= _SMALL_BAG and indices is solved
            contest.run(share if indices is solved else rest, seeks_proof)
            self._contests.append((contest, indices))
            if self._bag <= _SMALL_BAG and any(
                contest.is_proved(n) and contest.chance(n) == 1 for n in contest.finishers()
            ):
                break

    def _pick_best(self, nodes: int) -> _Entry:
        """Settle the leading move, and the next whenever that costs it the lead."""
        for contest, _ in self._contests:
            if not contest.finishers() or contest.is_modelled:
                contest.settle((contest.finishers() or contest.ranking())[0], 0)
        floor, settled = self._solver.nodes_left - nodes, dict[int, _Entry]()
        for _ in range(_MOST_FINALISTS):
            best = max(self._leaders(), key=lambda entry: entry.merit)
            if best.candidate in settled:
                break
            best.contest.settle(best.row, (self._solver.nodes_left - floor) * 2 // 3)
            settled[best.candidate] = best
        solved = [entry for entry in self._leaders() if not entry.contest.is_modelled]
        return max([*solved, *settled.values()], key=lambda entry: entry.merit)

    def _leaders(self) -> list[_Entry]:
        rows = (contest.finishers()[0] for contest, _ in self._contests)
        return [
            _Entry(contest, row, int(indices[row]))
            for (contest, indices), row in zip(self._contests, rows, strict=True)
        ]

    def _entry_of(self, candidate: int) -> _Entry:
        for contest, indices in self._contests:
            if candidate in indices:
                return _Entry(contest, int(np.searchsorted(indices, candidate)), candidate)
        return _Entry(self._new_contest(np.array([candidate])), 0, candidate)

    def _results_of(self, entry: _Entry) -> _Results:
        contest = entry.contest
        is_whole = self._bag <= _SMALL_BAG or len(self._draws.weights) <= _SAMPLE
        return _Results(contest.outcomes[entry.row], contest.draws, is_whole, contest.is_modelled)

    def _look_further(self, entries: list[_Entry]) -> list[_Results]:
        """Try the finalists on the draws that their contests left out, as far as the nodes go.

        The winner of a sample looks better than it is, so the first draws count only if all are then known.
        """
        first = list(map(self._results_of, entries))
        if first[0].is_whole:
            return first
        parts: list[list[Records]] = [[] for _ in entries]
        total, end = len(self._draws.weights), _SAMPLE
        while end < total and (end == _SAMPLE or self._solver.nodes_left > 0):
            draws, end = self._draws.part(slice(end, end + _SAMPLE)), end + _SAMPLE
            for entry, own in zip(entries, parts, strict=True):
                contest = self._new_contest(np.array([entry.candidate]), draws)
                share = self._solver.nodes_left * _SAMPLE // (total - end + _SAMPLE) // len(entries)
                contest.settle(0, min(share, _SAMPLE * _NODES_A_DRAW))
                own.append(contest.outcomes[0])
            seen = np.concatenate([*(each.outcomes for each in first), *chain.from_iterable(parts)])
            if np.ptp(seen["result"]) == 0 and (first[0].is_modelled or not seen["is_proved"].all()):
                break  # the game is decided, and there is no proof to finish
        is_whole = end >= total
        draws = self._draws if is_whole else self._draws.part(slice(_SAMPLE, end))
        return [
            _Results(np.concatenate([old.outcomes] * is_whole + own), draws, is_whole, old.is_modelled)
            for old, own in zip(first, parts, strict=True)
        ]

    def _compare_spreads(
        self, entries: list[_Entry], results: list[_Results], nodes: int
    ) -> tuple[float, float] | None:
        """If the chances cannot tell the played move from the best, return the spread lost and its margin."""
        chances = [each.chance for each in results]
        if len(entries) < 2 or not (chances[0] == chances[1] or is_decided(*chances)):
            return None
        draws = (
            self._draws.part(slice(_SAMPLE, 2 * _SAMPLE))
            if len(self._draws.weights) >= 2 * _SAMPLE
            else self._draws
        )
        contests = (self._new_contest(np.array([entry.candidate]), draws) for entry in entries)
        best, played = (contest.measure(0, nodes // (2 * len(draws.weights))) for contest in contests)
        mean, error = _mean_and_error(best["spread"] - played["spread"], draws.weights)
        is_sure = (
            best["is_proved"].all()
            and played["is_proved"].all()
            and not any(each.is_modelled for each in results)
        )
        margin = max(MARGIN * error * (draws is not self._draws), 0 if is_sure else _SPREAD_DOUBT)
        return mean, margin + _SPREAD_ALLOWANCE * (results[0].is_modelled > results[1].is_modelled)

    def _is_played_best(self, results: list[_Results], spread_lost: tuple[float, float] | None) -> bool:
        best, played = results
        if self._candidates.is_phony or (
            best.is_proved and not played.is_proved and played.chance <= best.chance
        ):
            return False
        if spread_lost and played.chance == best.chance:
            return spread_lost[0] <= 0
        return played.chance - _ALLOWANCE * (played.is_modelled > best.is_modelled) > best.chance

    def _margin(self, best: _Results, played: _Results) -> float:
        """Return the margin of error of the chance that the played move lost."""
        if best.is_proved and played.is_proved:
            return 0
        if self._bag > _SMALL_BAG:
            gaps = best.outcomes["result"].astype(np.int64) - played.outcomes["result"]
            error = _mean_and_error(gaps, best.draws.weights)[1] / WIN
        else:
            error = math.sqrt(_ERROR_RATE * (_unproved_share(best) + _unproved_share(played)))
        return MARGIN * error + _ALLOWANCE * (best.is_modelled > played.is_modelled)

    def _is_unbeatable(self, chance: float) -> bool:
        """Say whether it is proved that no legal move has a better chance."""
        is_whole = self._bag <= _SMALL_BAG
        return chance == 1 or (
            is_whole and all(each.most_chances().max() <= chance for each, _ in self._contests)
        )

    def _rate_others(self, finalists: list[_Entry], listed: int, most: float, nodes: int) -> list[RatedMove]:
        """Rate the best move by equity and the runners-up, less any whose estimate passes the best's."""
        entries = [
            _Entry(contest, row, int(indices[row]))
            for contest, indices in self._contests
            for row in contest.finishers()
        ]
        entries = [self._entry_of(0), *sorted(entries, key=lambda entry: entry.merit, reverse=True)]
        taken = {entry.candidate for entry in finalists}
        others = list({each.candidate: each for each in entries if each.candidate not in taken}.values())[
            : listed - 1
        ]
        for entry in others[:1]:
            entry.contest.settle(entry.row, nodes * (self._bag <= _SMALL_BAG))
        rated = [self._rate(entry, self._results_of(entry), is_explained=False) for entry in others]
        return [each for each in rated if each.win_probability <= most]

    def _rate(self, entry: _Entry, results: _Results, is_explained: bool) -> RatedMove:
        move, count = self._candidates.move(entry.candidate), len(results.outcomes)
        is_explained &= (
            results.is_whole and not results.is_modelled and move.kind == PLAY and count <= _MOST_LISTED
        )
        draws = self._explain(entry, results) if is_explained else []
        is_played, deals = entry.candidate == self._candidates.played, None if results.is_proved else count
        return RatedMove(move, is_played, results.chance, deals, is_proved=results.is_proved, draws=draws)

    def _explain(self, entry: _Entry, results: _Results) -> list[DrawResult]:
        """List the result of each draw, with the opponent's reply to those that do not win."""
        setup, (deals, weights), outcomes = self._engines.setup, results.draws, results.outcomes
        board = board_after(self._situation.board, self._candidates.move(entry.candidate))
        position = Positions(board[None], np.zeros((1, setup.rules.rack_size), np.uint8))
        replies = unpack_moves(outcomes["reply"], np.zeros(len(deals), np.int64), position, setup.lexicon())
        rows = zip(
            deals[:, -self._bag :], weights / weights.sum(), outcomes, replies.view(np.recarray), strict=True
        )
        draws = (
            DrawResult(
                bytes(sorted(tiles)),
                chance,
                each["result"] / WIN,
                bool(each["is_proved"]),
                None if each["result"] == WIN else reply,
            )
            for tiles, chance, each, reply in rows
        )
        return sorted(draws, key=lambda draw: draw.tiles)


def _mean_and_error(sample: Int64s, weights: Int64s) -> tuple[float, float]:
    """Return a weighted mean, and its standard error."""
    total, weighted = int(weights.sum()), int(sample @ weights)
    squares = sum(
        (weight * (total * value - weighted)) ** 2
        for value, weight in zip(sample.tolist(), weights.tolist(), strict=True)
    )
    return weighted / total, math.sqrt(squares) / total**2


def _unproved_share(results: _Results) -> float:
    """Sum the squared chances of the draws whose results are not proved. A win against a model never is."""
    weights, outcomes = results.draws.weights, results.outcomes
    is_open = (outcomes["is_proved"] == 0) | (results.is_modelled & (outcomes["result"] > 0))
    return int(weights**2 @ is_open) / int(weights.sum()) ** 2

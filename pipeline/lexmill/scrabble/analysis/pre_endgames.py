"""Analysing a pre-endgame, which has a few tiles in the bag, over every legal move.

A play that empties the bag leads to one endgame for each draw, so its chance can be proved. The chance of any
other move rests on a model of how both sides go on. The two sorts have a `Contest` each, and a modelled move
must be clearly better to be called best. The best move and the played one then get the rest of the nodes.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, RatedMove, is_decided
from lexmill.scrabble.analysis.contest import Contest, Engines
from lexmill.scrabble.analysis.deals import Draws, every_draw, seed_for
from lexmill.scrabble.analysis.draw_results import (
    ALLOWANCE,
    SPREAD_ALLOWANCE,
    Results,
    list_draws,
    margin_of_chance,
    spread_lost,
)
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import PASS, PLAY, board_after

_SMALL_BAG = 2  # up to here, a contest has every draw
_SAMPLE = 40  # draws in a contest with a larger bag, and then in each further look at the finalists
_NODES_A_DRAW = 1000  # at most, in such a look
_MOST_FINALISTS = 5
_MOST_LISTED = 120  # draws of one play


class _Entry(NamedTuple):
    """This is a move in its contest."""

    contest: Contest
    row: int
    candidate: int  # its index among all moves

    @property
    def merit(self) -> tuple[float, int]:
        chance, spread = self.contest.chance(self.row), int(self.contest.spreads[self.row])
        if self.contest.is_modelled:
            return max(chance - ALLOWANCE, 0), spread - POINT * SPREAD_ALLOWANCE
        return chance, spread


def analyse_pre_endgame(
    engines: Engines, candidates: CandidateSet, nodes: int, listed: int, seed: int
) -> Analysis:
    """Rank the candidates, which are all the legal moves, within a budget of nodes. List so many of them."""
    return _PreEndgame(engines, candidates, seed).analyse(nodes, listed)


class _PreEndgame:
    def __init__(self, engines: Engines, candidates: CandidateSet, seed: int) -> None:
        situation, moves, rules = candidates.situation, candidates.moves, engines.setup.rules
        self._engines, self._candidates, self._solver = engines, candidates, engines.solver
        self._situation, self._seed = situation, seed_for(situation, seed)
        self._bag = len(situation.unseen) - rules.rack_size
        self._is_small, self._draws = (
            self._bag <= _SMALL_BAG,
            every_draw(situation.unseen, self._bag, self._seed),
        )
        self._is_modelled = (moves["kind"] != PLAY) | (moves["tiles_used"] < self._bag)
        if rules.ends_game(situation.scoreless + 1, situation.passes + 1):
            self._is_modelled &= moves["kind"] != PASS
        self._contests: list[tuple[Contest, Int64s]] = []  # each with the indices of its moves

    def analyse(self, nodes: int, listed: int) -> Analysis:
        self._solver.reset(self._situation, nodes)
        finalists, played = self._choose_finalists(nodes), self._candidates.played
        results = self._look_further(finalists)
        lost = self._compare_spreads(finalists, results, nodes // 8)
        if len(finalists) > 1 and self._is_played_best(results, lost):
            finalists, results, lost = finalists[::-1], results[::-1], None
        best, *others = [self._rate(*each, has_draws=True) for each in zip(finalists, results, strict=True)]
        others += self._rate_runners_up(finalists, listed, best.win_probability, nodes // 16)
        ranked = [best, *sorted(others, key=lambda each: -each.win_probability)]
        is_exact = best.is_proved and self._is_unbeatable(best.win_probability)
        if played is None or best.is_played:
            return Analysis(ranked, is_exact, None if played is None else 0)
        return Analysis(
            ranked, is_exact, margin_of_chance(results[0], results[1], not self._is_small), spread_lost=lost
        )

    def _choose_finalists(self, nodes: int) -> list[_Entry]:
        """Return the best move, and then the played one if that is another, each settled on its draws."""
        # A large bag has too many draws to prove, and its nodes go to further draws instead.
        self._run_contests(nodes * 3 // 4 if self._is_small else nodes * 3 // 5)
        to_settle = nodes // 6 if self._is_small else nodes // 30
        to_spare = self._solver.nodes_left - nodes // 3 if self._is_small else 0
        best, played = self._pick_best(max(to_settle, to_spare)), self._candidates.played
        if played is None or played == best.candidate:
            return [best]
        made = self._entry_of(played)
        made.contest.settle(made.row, to_settle)
        return [best, made]

    def _new_contest(self, indices: Int64s, draws: Draws | None = None) -> Contest:
        is_modelled = bool(self._is_modelled[indices[0]])
        if draws is None and not self._is_small:
            draws = self._draws.part(slice(_SAMPLE))
        elif draws is None and is_modelled:  # the order in the bag decides who draws which tile
            draws = every_draw(self._situation.unseen, self._bag, self._seed, in_order=True)
        moves = self._candidates.moves[indices]
        return Contest(self._engines, self._situation, moves, draws or self._draws, is_modelled)

    def _run_contests(self, nodes: int) -> None:
        """Run the contest of the plays that empty the bag and, unless one surely wins, that of the rest."""
        phony = self._candidates.played if self._candidates.is_phony else -1
        is_legal, floor = np.arange(len(self._is_modelled)) != phony, self._solver.nodes_left - nodes
        solved, modelled = (np.flatnonzero(is_legal & (self._is_modelled == each)) for each in (False, True))
        share = nodes * max(8 - self._bag, 1) // 8  # most good moves empty a small bag, and few a large one
        if solved.size:
            self._contests.append((contest := self._new_contest(solved), solved))
            contest.run(share if modelled.size else nodes, seeks_proof=self._is_small)
            if self._is_small and any(
                contest.is_proved(n) and contest.chance(n) == 1 for n in contest.finishers()
            ):
                return
        if modelled.size:
            self._contests.append((contest := self._new_contest(modelled), modelled))
            contest.run(min(max(self._solver.nodes_left - floor, 1), nodes - share // 2), seeks_proof=False)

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

    def _results_of(self, entry: _Entry) -> Results:
        contest = entry.contest
        is_whole = self._is_small or len(self._draws.weights) <= _SAMPLE
        return Results(contest.outcomes[entry.row], contest.draws, is_whole, contest.is_modelled)

    def _look_further(self, entries: list[_Entry]) -> list[Results]:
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
            Results(np.concatenate([old.outcomes] * is_whole + own), draws, is_whole, old.is_modelled)
            for old, own in zip(first, parts, strict=True)
        ]

    def _compare_spreads(
        self, finalists: list[_Entry], results: list[Results], nodes: int
    ) -> tuple[float, float] | None:
        """If the chances cannot tell the played move from the best, return the spread lost and its margin."""
        chances = [each.chance for each in results]
        if len(finalists) < 2 or not (chances[0] == chances[1] or is_decided(*chances)):
            return None
        is_whole = len(self._draws.weights) < 2 * _SAMPLE
        draws = self._draws if is_whole else self._draws.part(slice(_SAMPLE, 2 * _SAMPLE))

        def measured(entry: _Entry) -> Results:
            contest = self._new_contest(np.array([entry.candidate]), draws)
            return Results(
                contest.measure(0, nodes // (2 * len(draws.weights))), draws, is_whole, contest.is_modelled
            )

        return spread_lost(*map(measured, finalists))

    def _is_played_best(self, results: list[Results], lost: tuple[float, float] | None) -> bool:
        best, played = results
        gives_up_proof = best.is_proved and not played.is_proved and played.chance <= best.chance
        if self._candidates.is_phony or gives_up_proof:
            return False
        if lost and played.chance == best.chance:
            return lost[0] <= 0
        return played.chance - ALLOWANCE * (played.is_modelled > best.is_modelled) > best.chance

    def _is_unbeatable(self, chance: float) -> bool:
        """Say whether it is proved that no legal move has a better chance."""
        most = max(contest.most_chances().max() for contest, _ in self._contests) if self._is_small else 1
        return bool(most <= chance or chance == 1)

    def _rate_runners_up(
        self, finalists: list[_Entry], listed: int, most: float, nodes: int
    ) -> list[RatedMove]:
        """Rate the best move by equity and the next in the contests, less any that seem to pass `most`."""
        finishers = [
            _Entry(each, row, int(indices[row]))
            for each, indices in self._contests
            for row in each.finishers()
        ]
        finishers.sort(key=lambda entry: entry.merit, reverse=True)
        distinct = {entry.candidate: entry for entry in (self._entry_of(0), *finishers)}
        taken = {entry.candidate for entry in finalists}
        others = [entry for candidate, entry in distinct.items() if candidate not in taken][: listed - 1]
        for entry in others[:1]:
            entry.contest.settle(entry.row, nodes * self._is_small)
        rated = [self._rate(entry, self._results_of(entry), has_draws=False) for entry in others]
        return [each for each in rated if each.win_probability <= most]

    def _rate(self, entry: _Entry, results: Results, has_draws: bool) -> RatedMove:
        move, count = self._candidates.move(entry.candidate), len(results.outcomes)
        rated = RatedMove(move, entry.candidate == self._candidates.played, results.chance, count)
        if (
            has_draws
            and results.is_whole
            and not results.is_modelled
            and move.kind == PLAY
            and count <= _MOST_LISTED
        ):
            board = board_after(self._situation.board, move)
            rated = rated._replace(draws=list_draws(results, board, self._engines.setup))
        return rated._replace(iterations=None, is_proved=True) if results.is_proved else rated

"""Analysing a pre-endgame, which has a few tiles in the bag, over every legal move.

A play that empties the bag leads to one endgame for each draw, so its chance can be proved. Any other move is
*modelled*: its chance rests on a model of how both sides go on. `small_bags` and `large_bags` choose the best
move, and this compares it with the played one.
"""

import numpy as np

from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, RatedMove, is_decided
from lexmill.scrabble.analysis.contest import Engines
from lexmill.scrabble.analysis.draw_results import (
    ALLOWANCE,
    DrawResults,
    list_draws,
    margin_of_chance,
    spread_lost,
)
from lexmill.scrabble.analysis.field import Choice, MoveField, field_of
from lexmill.scrabble.analysis.large_bags import SAMPLE, search_large_bag
from lexmill.scrabble.analysis.small_bags import search_small_bag
from lexmill.scrabble.move import PLAY, board_after

_SMALL_BAG = 2
_MOST_LISTED = 120  # draws of one play


def analyse_pre_endgame(
    engines: Engines, candidates: CandidateSet, nodes: int, listed: int, seed: int
) -> Analysis:
    """Rank the candidates, which are all the legal moves, within a budget of nodes. List so many of them."""
    field = field_of(engines, candidates, seed)
    engines.solver.reset(candidates.situation, nodes)
    choice = (search_small_bag if field.bag <= _SMALL_BAG else search_large_bag)(field, nodes, listed)
    finalists, results = choice.finalists, choice.results
    lost = _compare_spreads(field, choice, nodes // 8)
    if len(finalists) > 1 and not candidates.is_phony and _is_played_best(results[0], results[1], lost):
        finalists, results = finalists[::-1], results[::-1]
    best, *others = (_rate_with_draws(field, *each) for each in zip(finalists, results, strict=True))
    # A runner-up that seems better has had too short a look to be believed.
    others += [each for each in choice.runners_up if each.win_probability <= best.win_probability]
    ranked = [best, *sorted(others, key=lambda each: -each.win_probability)]
    is_exact = best.is_proved and (best.win_probability == 1 or choice.most <= best.win_probability)
    if candidates.played is None or best.is_played:
        return Analysis(ranked, is_exact, None if candidates.played is None else 0)
    margin = margin_of_chance(results[0], results[1], is_sample=field.bag > _SMALL_BAG)
    return Analysis(ranked, is_exact, margin, spread_lost=lost)


def _compare_spreads(field: MoveField, choice: Choice, nodes: int) -> tuple[float, float] | None:
    """If the chances cannot tell the played move from the best, return the spread lost and its margin."""
    chances = [each.chance for each in choice.results]
    if len(chances) < 2 or not (chances[0] == chances[1] or is_decided(*chances)):
        return None
    draws = field.draws.part(slice(SAMPLE))

    def measured(move: int) -> DrawResults:
        contest, is_whole = field.contest(np.array([move]), draws), len(field.draws.weights) <= SAMPLE
        return DrawResults(
            contest.measure(0, nodes // (2 * len(draws.weights))), draws, is_whole, contest.is_modelled
        )

    return spread_lost(*map(measured, choice.finalists))


def _is_played_best(best: DrawResults, played: DrawResults, lost: tuple[float, float] | None) -> bool:
    if best.is_proved and not played.is_proved and played.chance <= best.chance:
        return False
    if lost and played.chance == best.chance:
        return lost[0] <= 0
    return played.chance - ALLOWANCE * (played.is_modelled > best.is_modelled) > best.chance


def _rate_with_draws(field: MoveField, move: int, results: DrawResults) -> RatedMove:
    rated = field.rated(move, results)
    is_short = results.is_whole and len(results.outcomes) <= _MOST_LISTED
    if not is_short or results.is_modelled or rated.move.kind != PLAY:
        return rated
    board = board_after(field.candidates.situation.board, rated.move)
    return rated._replace(draws=list_draws(results, board, field.engines.setup))

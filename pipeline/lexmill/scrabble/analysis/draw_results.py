"""One move's results over the draws of a pre-endgame, and how surely two moves' results differ."""

import math
from typing import NamedTuple

import numpy as np

from lexmill.jit.records import Records
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.analysis.candidates import MARGIN, DrawResult
from lexmill.scrabble.analysis.deals import Draws
from lexmill.scrabble.analysis.draw_solver import WIN
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.setup import Setup

# The modelled opponent is weaker than the solver, which flatters a modelled move's chance and its spread.
ALLOWANCE, SPREAD_ALLOWANCE = 0.05, 10
_ERROR_RATE = 0.2  # of the results that are not proved; it is set high, to be safe
_SPREAD_DOUBT = 7  # the error of a spread that is not proved


class DrawResults(NamedTuple):
    outcomes: Records  # one for each draw
    draws: Draws
    is_whole: bool  # no draw is left out
    is_modelled: bool

    @property
    def chance(self) -> float:
        return int(self.outcomes["result"] @ self.draws.weights) / (WIN * int(self.draws.weights.sum()))

    @property
    def is_proved(self) -> bool:
        return self.is_whole and not self.is_modelled and bool(self.outcomes["is_proved"].all())


def margin_of_chance(best: DrawResults, played: DrawResults, is_sample: bool) -> float:
    """Return the margin of error of the chance that the played move lost. A sample is the same for both."""
    if best.is_proved and played.is_proved:
        return 0
    if is_sample:
        gaps = best.outcomes["result"].astype(np.int64) - played.outcomes["result"]
        error = _mean_and_error(gaps, best.draws.weights)[1] / WIN
    else:
        error = math.sqrt(_ERROR_RATE * (_unproved_share(best) + _unproved_share(played)))
    return MARGIN * error + ALLOWANCE * (best.is_modelled > played.is_modelled)


def spread_lost(best: DrawResults, played: DrawResults) -> tuple[float, float]:
    """Return the mean spread that the played move lost on the same draws, and its margin of error."""
    mean, error = _mean_and_error(best.outcomes["spread"] - played.outcomes["spread"], best.draws.weights)
    doubt = 0 if best.is_proved and played.is_proved else _SPREAD_DOUBT
    margin = max(doubt, 0 if best.is_whole else MARGIN * error)
    return mean, margin + SPREAD_ALLOWANCE * (best.is_modelled > played.is_modelled)


def list_draws(results: DrawResults, board: Codes, setup: Setup) -> list[DrawResult]:
    """List each draw of the play that leaves this board, with the reply to those that do not win."""
    (deals, weights), rack_size = results.draws, setup.rules.rack_size
    position = Positions(board[None], np.zeros((1, rack_size), np.uint8))
    rows = np.zeros(len(deals), np.int64)
    replies = unpack_moves(results.outcomes["reply"], rows, position, setup.lexicon()).view(np.recarray)
    draws = []
    for deal, chance, outcome, reply in zip(
        deals, weights / weights.sum(), results.outcomes, replies, strict=True
    ):
        tiles, result = bytes(sorted(deal[rack_size:])), outcome["result"] / WIN
        draws.append(
            DrawResult(tiles, chance, result, bool(outcome["is_proved"]), reply if result < 1 else None)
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


def _unproved_share(results: DrawResults) -> float:
    """Sum the squared chances of the draws whose results are not proved. A win against a model never is."""
    weights, outcomes = results.draws.weights, results.outcomes
    is_open = (outcomes["is_proved"] == 0) | (results.is_modelled & (outcomes["result"] > 0))
    return int(weights**2 @ is_open) / int(weights.sum()) ** 2

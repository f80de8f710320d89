"""Review turns: analyse the candidates of each, class its mistake, and make its rows of the review tables."""

from bisect import bisect_left
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl

from lexmill.reviews.merge import NEW_REVIEWS
from lexmill.reviews.turns import ReviewItem, Turn, equities_of, is_doubted, list_candidates, situation_of
from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet
from lexmill.scrabble.analysis.endgames import analyse_endgame, analyse_pre_endgame
from lexmill.scrabble.analysis.playouts import LackingLeaveError, Playouts
from lexmill.scrabble.analysis.simulation import DEALS_PER_ROUND, simulate
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import PLAY, MoveRecord, rack_after
from lexmill.scrabble.notation import write_any_moves, write_leave
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReviewOptions
from lexmill.support.errors import LexmillError, OutOfReachError
from lexmill.support.hashes import short_hash

Row = dict[str, Any]

VERSION = 2  # raise it when the same turn would get another review
_PLACES = 6  # decimals of a win chance, so that sums of chances can be exact

# The classes of mistake and their bounds are Macondo's, which players know.
_CLASSES = ("none", "small", "medium", "large")
_CHANCES_LOST = (0.0025, 0.03, 0.07)  # the most of each class but the last
_POINTS_LOST = (0, 7, 15)
_DECIDED = 100  # a final spread at which the points allowed are doubled


class NotReviewedError(Exception):
    """A turn cannot be reviewed, and the message says why."""


def options_digest(options: ReviewOptions) -> str:
    """Hash the options that decide a review's result."""
    settings = options.plies, options.candidates, options.iterations, options.nodes, options.seed
    return short_hash(VERSION, *settings)


def review_items(items: list[ReviewItem], options: ReviewOptions) -> pl.DataFrame:
    """Review games and positions. Return a row for each, with the reason why any turn was left out."""
    reviewer = cache(Reviewer)  # for this call alone, since other threads may be reviewing too
    rows = []
    for item in items:
        row: Row = {"review_key": item.key, "options": options_digest(options), "reason": None}
        reviews, candidates = [], []
        for turn in item.turns:
            try:
                review, ranked = reviewer(item.setup, options).review(turn)
            except NotReviewedError as error:
                row["reason"] = str(error)
                continue
            reviews.append(review)
            candidates += ranked
        rows.append(row | {"reviews": reviews, "candidates": candidates})
    return pl.DataFrame(rows, NEW_REVIEWS)


class Reviewer:
    """Reviews turns with one setup. Kernels write to its scratch memory, so threads must not share one."""

    def __init__(self, setup: Setup, options: ReviewOptions) -> None:
        self._setup, self._options = setup, options

    def review(self, turn: Turn) -> tuple[Row, list[Row]]:
        """Return a turn's row of `reviews` and its rows of `candidates`, without source and item."""
        situation = situation_of(turn, self._setup.rules)
        if situation is None:
            raise NotReviewedError("the bag is empty, but the tiles seen do not tell the opponent's rack")
        candidates = list_candidates(turn, situation, self._setup, self._options.candidates)
        try:
            analysis = self._analyse(candidates)
        except LackingLeaveError:
            raise NotReviewedError("the table lacks leaves that a simulation needs") from None
        best = analysis.ranked[0]
        if not best.is_played and is_doubted(best.move, turn, situation.board, self._setup.rules):
            raise NotReviewedError("the best move has a word that was challenged off in this game")
        rows = self._candidate_rows(turn, candidates, analysis)
        return self._review_row(turn, candidates, analysis, rows), rows

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._setup.rules, self._setup.lexicon())

    @cached_property
    def _playouts(self) -> Playouts:
        setup = self._setup
        assert setup.leave_file  # or the turn would have no key
        try:
            chances = setup.leave_file.win_probabilities()
        except LexmillError as error:  # no game is at fault, so this stops a run
            raise OutOfReachError(str(error)) from None
        return Playouts(setup.rules, setup.lexicon(), setup.leaves(), chances)

    def _analyse(self, candidates: CandidateSet) -> Analysis:
        """Solve an endgame, or simulate. With one tile in the bag, simulate briefly and solve every draw."""
        options, bag = self._options, len(candidates.situation.unseen) - self._setup.rules.rack_size
        if bag <= 0:
            return analyse_endgame(self._solver, candidates, options.nodes)
        compared = [0] if candidates.played is None else [0, candidates.played]
        if bag > 1 or (candidates.moves["kind"][compared] != PLAY).any():
            return simulate(self._playouts, candidates, options.plies, options.iterations, options.seed)
        simulated = simulate(self._playouts, candidates, options.plies, DEALS_PER_ROUND, options.seed)
        return analyse_pre_endgame(self._solver, candidates, simulated, options.nodes)

    def _candidate_rows(self, turn: Turn, candidates: CandidateSet, analysis: Analysis) -> list[Row]:
        setup, moves = self._setup, np.array([each.move for each in analysis.ranked], MoveRecord.dtype)
        written = write_any_moves(moves, setup.rules.tiles)
        equities = equities_of(moves, candidates.situation, setup) / POINT if setup.leave_file else None
        return [
            {
                "turn": turn.turn,
                "rank": n + 1,
                "move": written[n],
                "played": each.is_played,
                "score": int(each.move.score),
                "equity": None if equities is None else float(equities[n]),
                "win_chance": float(round(each.win_probability, _PLACES)),
                "value": each.value,
                "iterations": each.iterations,
                "leave": write_leave(rack_after(candidates.situation.rack, each.move), setup.rules.tiles),
            }
            for n, each in enumerate(analysis.ranked)
        ]

    def _review_row(self, turn: Turn, candidates: CandidateSet, analysis: Analysis, rows: list[Row]) -> Row:
        best, played = rows[0], next((each for each in rows if each["played"]), None)
        line = write_any_moves(np.array(list(analysis.line), MoveRecord.dtype), self._setup.rules.tiles)
        row = {
            "turn": turn.turn,
            "seat": turn.seat,
            "method": "endgame" if line else "simulation",
            "exact": analysis.is_exact,
            "best_move": best["move"],
            "win_chance": best["win_chance"],
            "value": best["value"],
            "line": ", ".join(line) or None,
        }
        if turn.lost_challenge:
            row |= {"mistake": "none", "remark": "lost_challenge"}
        if played:
            row |= _loss_columns(best, played, turn.lead, analysis)
        return row | ({"remark": "phony"} if turn.withdrawn or candidates.is_phony else {})


def _loss_columns(best: Row, played: Row, lead: int, analysis: Analysis) -> Row:
    """Return the columns of `reviews` that say what the played move lost against the best."""
    lost = round(max(best["win_chance"] - played["win_chance"], 0.0), _PLACES)
    row = {"played": played["move"], "win_lost": lost}
    if analysis.margin is not None:
        margin = float(round(analysis.margin, _PLACES))
        is_thrown_away = analysis.is_exact and lost == 1
        row |= {"margin": margin, "mistake": mistake_by_win_chance(lost, margin)}
    else:
        spreads = lead + best["value"], lead + played["value"]
        is_thrown_away = analysis.is_exact and _is_thrown(*spreads)
        mistake = mistake_by_spread(*spreads, analysis.is_exact)
        row |= {"spread_lost": max(spreads[0] - spreads[1], 0), "mistake": mistake}
    thrown = "thrown_win" if best["win_chance"] == 1 else "thrown_draw"
    return row | {"remark": thrown if is_thrown_away else None}


def mistake_by_win_chance(lost: float, margin: float) -> str:
    return "none" if lost <= margin else _CLASSES[bisect_left(_CHANCES_LOST, lost)]


def mistake_by_spread(best: int, played: int, is_exact: bool) -> str:
    """Class a mistake by the final spreads of two moves. An estimate is not trusted with a small loss."""
    if is_exact and _is_thrown(best, played):
        return "large"
    if not is_exact and best - played <= _POINTS_LOST[1]:
        return "none"
    is_decided = played >= _DECIDED or best <= -_DECIDED
    return _CLASSES[bisect_left(_POINTS_LOST, (best - played) / (1 + is_decided))]


def _is_thrown(best: int, played: int) -> bool:
    """Return whether, by the final spreads, a win became a draw or a loss, or a draw a loss."""
    return played <= 0 <= best and played < best

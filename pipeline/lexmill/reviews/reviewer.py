"""What a worker does with subjects: weigh each turn, and make its rows."""

from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexmill.reviews.candidates import dilemma_of, equities_of, situation_of
from lexmill.reviews.findings import FINDINGS, options_digest
from lexmill.reviews.mistakes import class_by_chance, class_by_spread, is_thrown
from lexmill.reviews.subjects import Subject, Turn
from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet
from lexmill.scrabble.analysis.endgames import analyse_endgame, analyse_pre_endgame
from lexmill.scrabble.analysis.playouts import LackingLeaveError, Playouts
from lexmill.scrabble.analysis.simulation import DEALS_PER_ROUND, simulate
from lexmill.scrabble.endgame.solver import Solver
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import PLAY, MoveRecord
from lexmill.scrabble.notation import write_any_moves
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReviewOptions
from lexmill.support.errors import LexmillError, OutOfReachError

Row = dict[str, Any]

_PLACES = 6  # of a chance, so that sums of them can be exact


class NotReviewedError(Exception):
    """Its text says why."""


class Review(NamedTuple):
    """Rows without their source and item."""

    row: Row
    candidates: list[Row]


class Reviewer:
    """Reviews turns with one setup. Kernels write to its scratch memory, so threads must not share one."""

    def __init__(self, setup: Setup, options: ReviewOptions) -> None:
        self._setup, self._options = setup, options

    def review(self, turn: Turn) -> Review:
        situation = situation_of(turn, self._setup.rules)
        if situation is None:
            raise NotReviewedError("the bag is empty, but the tiles seen do not tell the opponent's rack")
        dilemma = dilemma_of(turn, situation, self._setup, self._options.candidates)
        try:
            weighing = self._weigh(dilemma)
        except LackingLeaveError:
            raise NotReviewedError("the table lacks leaves that a simulation needs") from None
        candidates = self._candidate_rows(turn, dilemma, weighing)
        return Review(self._review_row(turn, dilemma, weighing, candidates), candidates)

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

    def _weigh(self, dilemma: CandidateSet) -> Analysis:
        options, bag = self._options, len(dilemma.situation.unseen) - self._setup.rules.rack_size
        if bag <= 0:
            return analyse_endgame(self._solver, dilemma, options.nodes)
        compared = [0] if dilemma.played is None else [0, dilemma.played]
        if bag > 1 or (dilemma.moves["kind"][compared] != PLAY).any():
            return simulate(self._playouts, dilemma, options.plies, options.iterations, options.seed)
        simulated = simulate(self._playouts, dilemma, options.plies, DEALS_PER_ROUND, options.seed)
        return analyse_pre_endgame(self._solver, dilemma, simulated, options.nodes)

    def _candidate_rows(self, turn: Turn, dilemma: CandidateSet, weighing: Analysis) -> list[Row]:
        moves = np.array([each.move for each in weighing.ranked], MoveRecord.dtype)
        written = write_any_moves(moves, self._setup.rules.tiles)
        equities = (
            equities_of(moves, dilemma.situation, self._setup) / POINT if self._setup.leave_file else None
        )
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
            }
            for n, each in enumerate(weighing.ranked)
        ]

    def _review_row(
        self, turn: Turn, dilemma: CandidateSet, weighing: Analysis, candidates: list[Row]
    ) -> Row:
        best, played = candidates[0], next((each for each in candidates if each["played"]), None)
        line = write_any_moves(np.array(list(weighing.line), MoveRecord.dtype), self._setup.rules.tiles)
        row = {
            "turn": turn.turn,
            "seat": turn.seat,
            "method": "endgame" if line else "simulation",
            "exact": weighing.is_exact,
            "best_move": best["move"],
            "win_chance": best["win_chance"],
            "value": best["value"],
            "line": ", ".join(line) or None,
        }
        if turn.lost_challenge:
            row |= {"mistake": "none", "remark": "lost_challenge"}
        if played:
            row |= _loss(best, played, turn.lead, weighing)
        return row | ({"remark": "phony"} if turn.withdrawn or dilemma.is_phony else {})


def _loss(best: Row, played: Row, lead: int, weighing: Analysis) -> Row:
    lost = round(max(best["win_chance"] - played["win_chance"], 0.0), _PLACES)
    row = {"played": played["move"], "win_lost": lost}
    if weighing.margin is not None:
        margin = float(round(weighing.margin, _PLACES))
        is_thrown_away = weighing.is_exact and lost == 1
        row |= {"margin": margin, "mistake": class_by_chance(lost, margin)}
    else:
        spreads = lead + best["value"], lead + played["value"]
        is_thrown_away = weighing.is_exact and is_thrown(*spreads)
        row |= {
            "spread_lost": max(spreads[0] - spreads[1], 0),
            "mistake": class_by_spread(*spreads, weighing.is_exact),
        }
    thrown = "thrown_win" if best["win_chance"] == 1 else "thrown_draw"
    return row | {"remark": thrown if is_thrown_away else None}


def review_subjects(subjects: list[Subject], options: ReviewOptions) -> pl.DataFrame:
    """Their findings."""
    reviewer = cache(Reviewer)  # for this call alone, since other threads may be reviewing too
    return pl.DataFrame(
        [_finding(each, reviewer(each.setup, options), options) for each in subjects], FINDINGS
    )


def _finding(subject: Subject, reviewer: Reviewer, options: ReviewOptions) -> Row:
    reviews, reason = [], None
    for turn in subject.turns:
        try:
            reviews.append(reviewer.review(turn))
        except NotReviewedError as error:
            reason = str(error)
    return {
        "review_key": subject.key,
        "options": options_digest(options),
        "reason": reason,
        "reviews": [review.row for review in reviews],
        "candidates": [row for review in reviews for row in review.candidates],
    }

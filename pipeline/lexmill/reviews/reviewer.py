"""Review turns: analyse the candidates of each, class its mistake, and make its rows of the review tables."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import polars as pl

from lexmill.reviews import mistakes
from lexmill.reviews.merge import NEW_REVIEWS
from lexmill.reviews.turns import (
    ReviewItem,
    Turn,
    equities_of,
    is_doubted,
    last_move_of,
    list_candidates,
    situation_of,
    sorted_rack,
)
from lexmill.scrabble.analysis.analyst import Analyst
from lexmill.scrabble.analysis.candidates import Analysis, CandidateSet, Situation
from lexmill.scrabble.analysis.luck import luck_of
from lexmill.scrabble.analysis.playouts import LackingLeaveError
from lexmill.scrabble.analysis.reads import read_leave, tile_chances
from lexmill.scrabble.equity import POINT
from lexmill.scrabble.move import MoveRecord, rack_after
from lexmill.scrabble.notation import write_any_moves, write_leave
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReviewOptions
from lexmill.support.hashes import short_hash
from lexmill.tables.reviews import CANDIDATES, DRAWS, FINDINGS, READS, REVIEWS
from lexmill.tables.table import Table

Row = dict[str, Any]

VERSION = 3  # raise it when the same turn would get another review
_PLACES = 6  # decimals of a win chance, so that sums of chances can be exact
_OUTCOMES = {0: "loss", 0.5: "draw", 1: "win"}


class NotReviewedError(Exception):
    """A turn cannot be reviewed, and the message says why."""


def options_digest(options: ReviewOptions) -> str:
    """Hash the options that decide a review's result."""
    return short_hash(VERSION, *options.effort, options.reads, options.seed)


def review_items(items: list[ReviewItem], options: ReviewOptions) -> pl.DataFrame:
    """Review games and positions. Return a row for each, with the reason why any turn was left out."""
    reviewers = new_reviewers(options)
    rows = [review_item(item, reviewers(item.setup)) for item in items]
    return pl.DataFrame([row | {"options": options_digest(options)} for row in rows], NEW_REVIEWS)


def new_reviewers(options: ReviewOptions) -> Callable[[Setup], "Reviewer"]:
    """Return a function that gives one reviewer for each setup. Threads must not share it."""
    return cache(partial(Reviewer, options=options))


def review_item(item: ReviewItem, reviewer: "Reviewer") -> Row:
    """Review a game or a position. Return its rows by the name of their table, and any `reason`."""
    row: Row = {"review_key": item.key, "reason": None} | {table.name: [] for table in FINDINGS}
    for turn in item.turns:
        try:
            for table, found in reviewer.review(turn).items():
                row[table.name] += [each | {"turn": turn.turn} for each in found]
        except NotReviewedError as error:
            row["reason"] = str(error)
    return row


class Reviewer:
    """Reviews turns with one setup. Threads must not share one."""

    def __init__(self, setup: Setup, options: ReviewOptions) -> None:
        self._setup, self._options = setup, options
        self._analyst = Analyst(setup, options.effort, options.seed)

    def review(self, turn: Turn) -> dict[Table, list[Row]]:
        """Return a turn's rows of each table of findings, without source, item and turn."""
        situation = situation_of(turn, self._setup.rules)
        if situation is None:
            raise NotReviewedError("the bag is empty, but the tiles seen do not tell the opponent's rack")
        candidates = self._candidates(turn, situation)
        try:
            analysis = self._analyst.analyse(candidates)
        except LackingLeaveError:
            raise NotReviewedError("the table lacks leaves that a simulation needs") from None
        best = analysis.ranked[0]
        if not best.is_played and is_doubted(best.move, turn, situation.board, self._setup.rules):
            raise NotReviewedError("the best move has a word that was challenged off in this game")
        rows = list(self._candidate_rows(situation, analysis))
        return {
            REVIEWS: [self._review_row(turn, candidates, analysis, rows)],
            CANDIDATES: rows,
            READS: list(self._read_rows(candidates)),
            DRAWS: list(self._draw_rows(analysis)),
        }

    def _candidates(self, turn: Turn, situation: Situation) -> CandidateSet:
        setup, analyst = self._setup, self._analyst
        candidates = list_candidates(turn, situation, setup, analyst.candidates_wanted(situation))
        last = self._options.reads and analyst.simulates(situation) and last_move_of(turn, setup.rules)
        return (
            candidates._replace(read=read_leave(setup, situation, last, self._options.seed))
            if last
            else candidates
        )

    def _written(self, *moves: MoveRecord) -> list[str]:
        return write_any_moves(np.array(list(moves), MoveRecord.dtype), self._setup.rules.tiles)

    def _candidate_rows(self, situation: Situation, analysis: Analysis) -> Iterator[Row]:
        setup, moves = self._setup, np.array([each.move for each in analysis.ranked], MoveRecord.dtype)
        written = write_any_moves(moves, setup.rules.tiles)
        equities = equities_of(moves, situation, setup) / POINT if setup.leave_file else None
        for n, each in enumerate(analysis.ranked):
            yield {
                "rank": n + 1,
                "move": written[n],
                "played": each.is_played,
                "score": int(each.move.score),
                "equity": None if equities is None else float(equities[n]),
                "win_chance": _rounded(each.win_probability),
                "value": each.value,
                "iterations": each.iterations,
                "leave": write_leave(rack_after(situation.rack, each.move), setup.rules.tiles),
                "proved": each.is_proved,
            }

    def _read_rows(self, candidates: CandidateSet) -> Iterator[Row]:
        rules, read = self._setup.rules, candidates.read
        for tile, chance, prior in (
            tile_chances(read, candidates.situation.unseen, rules.rack_size) if read else ()
        ):
            yield {
                "tile": rules.tiles.decode(bytes([tile])),
                "chance": round(chance, 3),
                "prior": round(prior, 3),
            }

    def _draw_rows(self, analysis: Analysis) -> Iterator[Row]:
        for rated in analysis.ranked:
            for draw in rated.draws:
                yield {
                    "move": self._written(rated.move)[0],
                    "tiles": write_leave(draw.tiles, self._setup.rules.tiles),
                    "chance": _rounded(draw.chance),
                    "outcome": _OUTCOMES[draw.result],
                    "proved": draw.is_proved,
                    "reply": None if draw.reply is None else self._written(draw.reply)[0],
                }

    def _review_row(self, turn: Turn, candidates: CandidateSet, analysis: Analysis, rows: list[Row]) -> Row:
        best, played = rows[0], next((each for each in rows if each["played"]), None)
        bag = self._analyst.bag_of(candidates.situation)
        row = {
            "seat": turn.seat,
            "method": "simulation" if bag else "endgame",
            "exact": analysis.is_exact,
            "best_move": best["move"],
            "win_chance": best["win_chance"],
            "value": best["value"],
            "line": ", ".join(self._written(*analysis.line)) or None,
            "luck": self._luck(turn, candidates.situation),
        }
        if turn.lost_challenge:
            row |= {"mistake": "none", "remark": "lost_challenge"}
        if played:
            row |= _loss_columns(best, played, turn.lead, bag, analysis)
        return row | ({"remark": "phony"} if turn.withdrawn or candidates.is_phony else {})

    def _luck(self, turn: Turn, situation: Situation) -> float | None:
        if turn.last_leave is None or not self._setup.leave_file:
            return None
        leave, thrown = (
            sorted_rack(each or "", self._setup.rules) for each in (turn.last_leave, turn.last_thrown)
        )
        return luck_of(self._setup, situation, leave, thrown, self._options.seed)


def _loss_columns(best: Row, played: Row, lead: int, bag: int, analysis: Analysis) -> Row:
    """Return the columns of `reviews` that say what the played move lost against the best."""
    lost = _rounded(max(best["win_chance"] - played["win_chance"], 0.0))
    row = {"played": played["move"], "win_lost": lost}
    if analysis.margin is None:
        spreads = lead + best["value"], lead + played["value"]
        is_thrown = analysis.is_exact and mistakes.is_thrown(*spreads)
        row |= {"spread_lost": max(spreads[0] - spreads[1], 0)}
        row |= {"mistake": mistakes.mistake_by_spread(*spreads, analysis.is_exact)}
    else:
        is_thrown, margin = best["proved"] and played["proved"] and lost == 1, _rounded(analysis.margin)
        row |= {"margin": margin, "mistake": mistakes.mistake_by_win_chance(lost, margin)}
    if analysis.spread_lost:
        row |= {"mean_spread_lost": round(max(analysis.spread_lost[0], 0.0), 1)}
        row |= {"mistake": mistakes.mistake_by_mean_spread(*analysis.spread_lost, bag)}
    thrown = "thrown_win" if best["win_chance"] == 1 else "thrown_draw"
    return row | {"remark": thrown if is_thrown else None}


def _rounded(chance: float) -> float:
    return float(round(chance, _PLACES))

"""Pre-endgames on small boards, against every play, every draw and every endgame by brute force."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pytest

from lexmill.scrabble.analysis.candidates import CandidateSet, Situation, game_result
from lexmill.scrabble.analysis.contest import Engines
from lexmill.scrabble.analysis.deals import every_draw
from lexmill.scrabble.analysis.draw_solver import DrawSolver
from lexmill.scrabble.analysis.playouts import Playouts
from lexmill.scrabble.analysis.pre_endgames import analyse_pre_endgame
from lexmill.scrabble.analysis.replies import blind_replies
from lexmill.scrabble.endgame.solver import EndPosition, Solver
from lexmill.scrabble.leaves.numbering import table_length
from lexmill.scrabble.move import PASS, PLAY, MoveRecord
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.position import Positions
from tests.scrabble.endgame.brute_force import Puzzle


class SmallSetup(NamedTuple):
    """All leaves are worth 0."""

    rules: object
    words: object

    def lexicon(self):
        return self.words

    def leaves(self):
        return np.zeros(table_length(self.rules), np.int32)


class Case:
    def __init__(self, seed, folder, bag):
        self.puzzle = puzzle = Puzzle(seed, folder)
        size = max(3, bag + 1)  # a pre-endgame has fewer tiles in the bag than on a rack
        puzzle.rules = rules = replace(puzzle.rules, rack_size=size)
        self.bag, lexicon = bag, puzzle.lexicon
        board, rack, unseen, _ = puzzle.ending(puzzle.rack(size), puzzle.rack(size + bag))
        self.situation = Situation(board, rack, unseen, puzzle.chance.randint(-25, 0))
        positions = Positions(board[None], np.array([list(rack)], np.uint8))
        found = next(find_moves(rules, lexicon, positions, None))
        plays = unpack_moves(found.moves, found.positions, positions, lexicon)
        self.moves = np.concatenate([plays, np.zeros(1, MoveRecord.dtype)])
        setup = SmallSetup(rules, lexicon)
        playouts = Playouts(rules, lexicon, setup.leaves(), np.zeros((1, 1), np.int32))
        self.engines = Engines(
            setup, playouts, DrawSolver(rules, lexicon, setup.leaves(), Solver(rules, lexicon))
        )

    def analyse(self, nodes, played=0, **changes):
        candidates = CandidateSet(self.situation._replace(**changes), self.moves, None, played, False)
        return analyse_pre_endgame(self.engines, candidates, nodes, 5, 0)

    def empties(self, move):
        return move.kind == PLAY and move.tiles_used >= self.bag

    def after(self, move, drawn):
        board, rack, theirs, *_ = self.situation
        for tile in drawn:
            theirs = theirs.replace(bytes([tile]), b"", 1)
        return EndPosition(board, rack, theirs).after(move, bytes(drawn))

    def result(self, move, drawn):
        return game_result(
            self.situation.lead + int(move.score) - self.puzzle.value_of(self.after(move, drawn))
        )

    def chance(self, move):
        return np.mean([self.result(move, drawn) for drawn in combinations(self.situation.unseen, self.bag)])


@pytest.fixture(scope="module", params=[1, 2])
def cases(request, tmp_path_factory):
    made = (Case(seed, tmp_path_factory.mktemp("words"), request.param) for seed in range(24))
    return [case for case in made if any(map(case.empties, case.moves.view(np.recarray)))]


def test_no_play_that_empties_the_bag_beats_the_best_and_proved_chances_are_true(cases):
    chances, surprises, exact = set(), 0, 0
    for case in cases:
        analysis = case.analyse(300_000)
        truths = [case.chance(move) for move in case.moves.view(np.recarray) if case.empties(move)]
        assert analysis.ranked[0].win_probability >= max(truths) - 1e-9
        for each in analysis.ranked:
            assert each.is_proved <= bool(case.empties(each.move))
            assert not each.is_proved or each.win_probability == pytest.approx(case.chance(each.move))
        chances.add(max(truths))
        surprises, exact = surprises + (max(truths) > truths[0]), exact + analysis.is_exact
    assert (len(chances) >= 3, surprises > 0, exact > len(cases) / 3) == (True, True, True)


@pytest.mark.parametrize("nodes", [3, 300])
def test_in_a_hurry_nothing_is_wrongly_called_proved_or_exact(cases, nodes):
    analyses = [case.analyse(nodes) for case in cases]
    for case, analysis in zip(cases, analyses, strict=True):
        best = max(case.chance(move) for move in case.moves.view(np.recarray) if case.empties(move))
        assert not analysis.is_exact or analysis.ranked[0].win_probability == pytest.approx(best)
        proved = [each for each in analysis.ranked if each.is_proved]
        assert [each.win_probability for each in proved] == pytest.approx(
            [case.chance(each.move) for each in proved]
        )
    assert not all(analysis.is_exact for analysis in analyses)


def test_each_draw_has_its_result_and_a_reply_that_gets_it(cases):
    replies = 0
    for case in cases:
        for rated in case.analyse(300_000).ranked:
            assert not rated.draws or sum(draw.chance for draw in rated.draws) == pytest.approx(1)
            for draw in rated.draws:
                assert draw.result == case.result(rated.move, draw.tiles)
                assert (draw.reply is None) == (draw.result == 1)
                if draw.reply is not None:
                    value = case.puzzle.value_of(case.after(rated.move, draw.tiles).after(draw.reply))
                    spread = case.situation.lead + int(rated.move.score) - int(draw.reply.score) + value
                    assert game_result(spread) == draw.result
                    replies += 1
    assert replies > 10


def test_the_opponent_replies_alike_whatever_the_player_holds(cases):
    """The player passes, holding one rack or another of the same tiles that the opponent cannot see."""
    replied = 0
    for case in cases:
        seen, passed = case.situation, case.moves.view(np.recarray)[-1]
        theirs, hidden = seen.unseen[:3], seen.rack + seen.unseen[3:]
        found = []
        for own, bag in ((hidden[:3], hidden[3:]), (hidden[-3:], hidden[:-3])):
            situation = seen._replace(rack=bytes(sorted(own)), unseen=bytes(sorted(theirs + bag)))
            deal = np.array([list(theirs + bag)], np.uint8)
            found.append(blind_replies(*case.engines[:2], situation, passed, deal)[0])
        assert found[0] == found[1]
        replied += found[0]["kind"][0] == PLAY
    assert replied > 5


def test_a_pass_that_ends_the_game_is_proved(cases):
    for case in cases[:4]:
        passed = next(
            each for each in case.analyse(3000, len(case.moves) - 1, scoreless=5).ranked if each.is_played
        )
        value_of, seen = case.puzzle.rules.tiles.value_of, case.situation
        spreads = [
            seen.lead - value_of(seen.rack) + value_of(bytes(rack)) for rack in combinations(seen.unseen, 3)
        ]
        assert (passed.move.kind, passed.is_proved) == (PASS, True)
        assert passed.win_probability == pytest.approx(np.mean(list(map(game_result, spreads))))


def test_a_position_gets_the_same_analysis_whatever_came_before(cases):
    def figures(case):
        return [(each.move.score, each.win_probability, each.is_proved) for each in case.analyse(400).ranked]

    for case in cases[:6]:
        first = figures(case)
        case.analyse(50_000, lead=-3)
        assert figures(case) == first


@pytest.mark.parametrize(
    ("bag", "in_order", "count", "ways"), [(2, False, 5, 10), (2, True, 8, 20), (3, False, 5, 10)]
)
def test_draws_are_weighted_by_their_ways(bag, in_order, count, ways):
    deals, weights = every_draw(bytes([1, 1, 2, 2, 3]), bag, 0, in_order)
    assert (len(deals), weights.sum()) == (count, ways)
    assert (np.sort(deals) == [1, 1, 2, 2, 3]).all()


def test_with_a_larger_bag_the_choice_is_near_the_best_and_its_proofs_are_true(tmp_path):
    shortfalls, proofs = [], 0
    for case in (
        Case(seed, tmp_path, 3) for seed in (2, 7, 22, 24, 26, 31, 33, 38)
    ):  # these can empty the bag
        truths = [case.chance(move) for move in case.moves.view(np.recarray) if case.empties(move)]
        emptying = (n for n, move in enumerate(case.moves.view(np.recarray)) if case.empties(move))
        analysis = case.analyse(20_000, played=next(emptying))
        best = analysis.ranked[0]
        shortfalls.append(max(max(truths) - best.win_probability, 0))
        assert analysis.is_exact == (best.is_proved and best.win_probability == 1)
        for each in (each for each in analysis.ranked if each.is_proved):
            assert each.win_probability == pytest.approx(case.chance(each.move))
            proofs += 1
    assert proofs >= len(shortfalls)
    assert np.mean(shortfalls) < 0.02

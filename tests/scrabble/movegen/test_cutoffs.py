"""Equity against the oracle: random tables of leaves, blanks, long tiles, and nearly empty bags."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from lexmill.lexicon.tiles import BLANK, TileSet
from lexmill.scrabble.best_moves import lacking_leaves, search_best, unpack_best_moves
from lexmill.scrabble.equity import LACKING, POINT, Unseen, compute_equities, unseen_tiles
from lexmill.scrabble.leaves.numbering import number_leaves, possible_leaves, table_length
from lexmill.scrabble.move import PLAY
from lexmill.scrabble.movegen.memory import BY_EQUITY, BY_SCORE
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.notation import write_any_moves
from lexmill.scrabble.rules import Rules, shipped_rules
from tests.helpers import lexicon_of
from tests.scrabble.movegen.test_search import as_arrays, changed_board
from tests.scrabble.oracle import all_moves

LETTERS = ("A", "B", "CH", "D", "E", "LL", "M", "N", "O")


def random_case(seed, folder):
    chance = random.Random(seed)
    letters = LETTERS[: chance.choice([3, 4, 9])]
    values = tuple(chance.choice([0, 1, 1, 2, 4, 10, 40]) for _ in letters)
    tiles, used = TileSet(letters, values, (9,) * len(letters), 3), range(1, len(letters) + 1)
    width, height = chance.choice([(5, 5), (7, 7), (11, 3)])
    layout = tuple("".join(chance.choices("......dtqDT", k=width)) for _ in range(height))
    rules = Rules("random", tiles, layout, chance.choice([2, 4, 7, 7, 9]), chance.choice([0, 50]))
    words = {bytes(chance.choices(used, k=chance.choice([2, 2, 3, 3, 4, 4, 5, 7]))) for _ in range(40)}
    boards, board = [], {}
    for _ in range(6):
        letters = chance.sample(used, 9) if len(used) == 9 else chance.choices(used, k=9)
        rack = ([BLANK] * chance.choice([0, 0, 1, 1, 2, 3]) + letters)[
            : chance.choice([1, *[rules.rack_size] * 4])
        ]
        chance.shuffle(rack)
        boards.append((board, rack))
        board = changed_board(board, chance, rules, sorted(words))
    unseen = np.array(
        [(chance.choice([0, 0, 1, 6, 7, 8, 50]), chance.randrange(40)) for _ in boards], Unseen.dtype
    )
    leaves = np.random.default_rng(seed).integers(-1000, 1000, table_length(rules), np.int32)
    leaves *= chance.choice([0, 3, 40, 1000])
    leaves[0] = 0
    lexicon = lexicon_of([tiles.decode(word, brackets=False) for word in sorted(words)], tiles, folder)
    return rules, words, lexicon, boards, unseen, leaves


def gain(kept, rack, unseen, leaves, rules):
    if not unseen["bag"]:
        return POINT * (-2 * rules.tiles.value_of(bytes(kept)) - 10 if kept else 2 * int(unseen["value"]))
    return 0 if len(kept) == len(rack) else int(leaves[number_leaves(np.array([[*kept, 0]]), rules.tiles)[0]])


def equities(board, rack, plays, unseen, leaves, rules):
    """By move: a play's direction, square and tiles, or the tiles thrown."""
    used = {}
    for score, _, vertical, y, x, _, tiles in plays:
        squares = [(x, y + n) if vertical else (x + n, y) for n in range(len(tiles))]
        new = [min(tile, BLANK) for tile, square in zip(tiles, squares, strict=True) if square not in board]
        used[vertical, y, x, tiles] = score, tuple(sorted(new))
    for count in range(1, unseen["bag"] + 1 if unseen["bag"] >= 7 else 0):
        used |= {thrown: (0, thrown) for thrown in combinations(sorted(rack), count)}
    gains = {
        new: gain(list((Counter(rack) - Counter(new)).elements()), rack, unseen, leaves, rules)
        for new in {new for _, new in used.values()}
    }
    return {move: POINT * score + gains[new] for move, (score, new) in used.items()}


def key_of(move):
    tiles = bytes(move["tiles"][: move["length"]])
    return (move["vertical"], move["y"], move["x"], tiles) if move["kind"] == PLAY else tuple(sorted(tiles))


def listed(rules, lexicon, positions, unseen, leaves, top, rank):
    ranked = [[] for _ in unseen]
    for found in find_moves(rules, lexicon, positions, top, leaves, unseen, rank):
        rows = found.positions
        moves = unpack_moves(found.moves, rows, positions, lexicon)
        worths = compute_equities(rules, leaves, moves, positions.racks[rows], unseen[rows]).equities
        for row, move, equity in zip(rows, moves, worths, strict=True):
            ranked[row].append((key_of(move), equity))
    return ranked


@pytest.mark.parametrize("first_seed", range(0, 60, 20))
def test_same_equities_as_the_oracle(first_seed, tmp_path):
    seen = 0
    for seed in range(first_seed, first_seed + 20):
        rules, words, lexicon, boards, unseen, leaves = random_case(seed, tmp_path)
        positions = as_arrays(boards, rules)
        case = (rules, lexicon, positions, unseen, leaves)
        every = listed(*case, None, "equity")
        best_moves = unpack_best_moves(
            search_best(rules, lexicon, positions, leaves, unseen), positions, lexicon
        )
        for row, (board, rack) in enumerate(boards):
            expected = equities(board, rack, all_moves(board, rack, words, rules), unseen[row], leaves, rules)
            assert dict(every[row]) == expected, seed
            assert [equity for _, equity in every[row]] == sorted(expected.values(), reverse=True), seed
            move, equity = every[row][0] if expected else ((), gain(rack, rack, unseen[row], leaves, rules))
            assert (key_of(best_moves.best_by_equity[row]), best_moves.best_equity[row]) == (
                move,
                equity / POINT,
            ), seed
            seen += len(expected)
        for top in (1, 5):
            assert listed(*case, top, "equity") == [moves[:top] for moves in every], seed
        by_score = [[move for move, _ in moves] for moves in listed(*case, 3, "score")]
        assert by_score == [[move for move, _ in moves[:3]] for moves in listed(*case, None, "score")], seed
    assert seen > 5000


def test_every_leave_has_a_number_of_its_own():
    rules = Rules("few", TileSet(("A", "B", "C"), (1, 0, 1), (4, 4, 4), 4), (), 5, 0)
    numbers = number_leaves(possible_leaves(rules), rules.tiles)
    assert sorted(numbers) == list(range(1, table_length(rules)))


def test_a_lacking_leave_is_named_and_leaves_the_score_alone(tmp_path):
    rules = replace(shipped_rules("standard"), rack_size=3)
    lexicon, leaves = lexicon_of(["at"], rules.tiles, tmp_path), np.zeros(table_length(rules), np.int32)
    leaves[number_leaves(np.array([list(rules.tiles.encode("Q?"))]), rules.tiles)] = LACKING
    positions = as_arrays([({}, list(rules.tiles.encode(rack))) for rack in ("QT?", "VVV")], rules)
    bests = search_best(rules, lexicon, positions, leaves, unseen_tiles(rules, positions))
    best_moves = unpack_best_moves(bests, positions, lexicon)
    assert list(lacking_leaves(bests, positions.racks, rules.tiles, "mine")) == [
        (0, "the leaves 'mine' lack ?Q, so this rack's moves have no equity")
    ]
    assert (best_moves.best["score"][0], np.isnan(best_moves.best_equity).tolist()) == (2, [True, False])
    assert write_any_moves(best_moves.best_by_equity, rules.tiles)[1] == "-V"


def top_two_of(worths):
    """The best worth, the next and the ties, of moves that differ in more than their blanks."""
    moves = {}
    for move, worth in worths.items():
        is_play = isinstance(move[-1], bytes)
        plain = (*move[:3], bytes(tile % BLANK for tile in move[3])) if is_play else move
        moves[plain] = max(worth, moves.get(plain, worth))
    ranked = [*sorted(moves.values(), reverse=True), LACKING, LACKING]
    return ranked[0], ranked[1], ranked.count(ranked[0]) if moves else 0


def test_the_top_two_are_the_oracles(tmp_path):
    seen = Counter()
    for seed in range(40):
        rules, words, lexicon, boards, unseen, leaves = random_case(seed, tmp_path)
        bests = search_best(rules, lexicon, as_arrays(boards, rules), leaves, unseen, BY_SCORE | BY_EQUITY)
        for row, (board, rack) in enumerate(boards):
            plays = all_moves(board, rack, words, rules)
            scores = {(*play[2:5], play[6]): POINT * play[0] for play in plays}
            bingos = {(*play[2:5], play[6]): POINT * play[0] for play in plays if play[1] == rules.rack_size}
            by_equity = equities(board, rack, plays, unseen[row], leaves, rules)
            for name, worths in (("by_score", scores), ("by_equity", by_equity), ("among_bingos", bingos)):
                found = bests[name][row][["worth", "next_worth", "ties"]].item()
                assert found == top_two_of(worths) or not worths, (seed, row, name)
                seen[name, found[2] > 1] += bool(worths)
    assert len(seen) == 6
    assert min(seen.values()) > 5

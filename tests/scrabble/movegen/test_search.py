"""The move search against the oracle, on seeded random rules, word lists, boards and racks."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from lexmill import best_moves
from lexmill.lexicon.arrays import build_lexicon, new_letter_hashes
from lexmill.lexicon.tiles import BLANK, TileSet
from lexmill.scrabble import movegen
from lexmill.scrabble.best_moves import search_best, unpack_best_moves
from lexmill.scrabble.equity import NO_LEAVES, POINT, unseen_tiles
from lexmill.scrabble.movegen import search as search
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.rack import FEW_LETTERS
from lexmill.scrabble.notation import read_boards, read_racks
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rules import Rules, shipped_rules
from tests.helpers import lexicon_of
from tests.scrabble.oracle import all_moves

ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯÄÖÜÅ"


def random_case(seed, folder):
    """Few letters are in play, so that words are plentiful; the alphabet may still be the largest."""
    chance = random.Random(seed)
    letters = ALPHABET[: chance.choice([3, 26, 62])]
    used = chance.sample(range(1, len(letters) + 1), 3) + [len(letters)] * (seed % 2)
    width, height = chance.choice([(5, 5), (7, 7), (13, 4), (3, 14), (30, 2), (1, 6), (9, 9)])
    layout = tuple("".join(chance.choices("......dtqDT", k=width)) for _ in range(height))
    values = tuple(chance.choice([0, 1, 1, 2, 4, 10, 40]) for _ in letters)
    tiles = TileSet(tuple(letters), values, (9,) * len(letters), 2)
    layout = layout if seed % 3 else ("." * width,) * height
    rules = Rules("random", tiles, layout, chance.choice([2, 4, 7, 7, 9]), chance.choice([0, 7, 50]))
    words = {
        bytes(chance.choices(used, k=chance.choice([1, 2, 2, 3, 3, 4, 4, 5, 7, 10, 11, 13])))
        for _ in range(45)
    }
    lexicon = lexicon_of([tiles.decode(word) for word in sorted(words)], tiles, folder)
    if seed % 4 == 0:  # nearly every look-up now collides
        lexicon = build_lexicon(lexicon.words, lexicon.spellings, lexicon.tree, new_letter_hashes(4))
    boards, board = [], {}
    for _ in range(6):
        blanks = chance.choice([0, 0, 0, 1, 1, 2, 3])
        rack = ([BLANK] * blanks + chance.choices(used, k=9))[
            : chance.choice([1, rules.rack_size, rules.rack_size])
        ]
        boards.append((board, rack))
        board = changed_board(board, chance, rules, sorted(words))
    return rules, words, lexicon, boards


def changed_board(board, chance, rules, words):
    """Most of a word is laid anywhere, and some tiles go: boards need not come from a legal game."""
    board = {square: tile for square, tile in board.items() if chance.random() < 0.9}
    x, y, down = chance.randrange(rules.width), chance.randrange(rules.height), chance.random() < 0.5
    for n, letter in enumerate(chance.choice(words)):
        square = (x, y + n) if down else (x + n, y)
        if square[0] < rules.width and square[1] < rules.height and chance.random() < 0.75:
            board[square] = letter + BLANK * (chance.random() < 0.1)
    return board


def as_arrays(boards, rules):
    arrays = np.zeros((len(boards), rules.height, rules.width), np.uint8)
    racks = np.zeros((len(boards), rules.rack_size), np.uint8)
    for index, (board, rack) in enumerate(boards):
        racks[index, : len(rack)] = rack
        for (x, y), tile in board.items():
            arrays[index, y, x] = tile
    return Positions(arrays, racks)


def found_moves(rules, lexicon, positions, top):
    found = [[] for _ in positions.boards]
    for part in search.find_moves(rules, lexicon, positions, top):
        moves = unpack_moves(part.moves, part.positions, positions, lexicon).view(np.recarray)
        for position, rank, move in zip(part.positions, part.ranks, moves, strict=True):
            tiles = bytes(move.tiles[: move.length])
            word = bytes(tile % BLANK for tile in tiles)
            found[position].append((move.score, move.tiles_used, move.vertical, move.y, move.x, word, tiles))
            assert rank == len(found[position])
    return found


def ranked(moves):
    return sorted(
        moves, key=lambda move: (-move[0], *move[1:6], [tile > BLANK for tile in reversed(move[6])])
    )


@pytest.mark.parametrize("first_seed", range(0, 60, 20))
def test_same_moves_scores_and_order_as_the_oracle(first_seed, tmp_path):
    seen = 0
    for seed in range(first_seed, first_seed + 20):
        rules, words, lexicon, boards = random_case(seed, tmp_path)
        expected = [ranked(all_moves(board, rack, words, rules)) for board, rack in boards]
        positions = as_arrays(boards, rules)
        for top in (None, 1, 5):
            assert found_moves(rules, lexicon, positions, top) == [moves[:top] for moves in expected], seed
        bests = search_best(rules, lexicon, positions, NO_LEAVES, unseen_tiles(rules, positions))
        bingos = unpack_best_moves(bests, positions, lexicon).best_bingo
        scores = [[move[0] for move in moves if move[1] == rules.rack_size] for moves in expected]
        assert [bingo["score"] if bingo["kind"] else None for bingo in bingos] == [
            own[0] if own else None for own in scores
        ]
        seen += sum(map(len, expected))
    assert seen > 2000


def test_small_buffers_change_nothing(tmp_path, monkeypatch):
    rules, _, lexicon, boards = random_case(7, tmp_path)
    expected = found_moves(rules, lexicon, as_arrays(boards, rules), None)
    monkeypatch.setattr(search, "MOVES_AT_A_TIME", 3)
    monkeypatch.setattr(search, "_SHORTLIST_ROWS", 2)
    assert max(map(len, expected)) > 3
    assert found_moves(rules, lexicon, as_arrays(boards, rules), None) == expected


def test_the_largest_board_rack_and_alphabet_fit_in_memory(tmp_path):
    """Every line has an anchor, and the two blanks have 62 letters to try."""
    tiles = TileSet(tuple(ALPHABET), (100,) * len(ALPHABET), (40,) * len(ALPHABET), 2)
    rules = Rules("largest", tiles, ("." * 30,) * 30, 9, 50)
    words = {bytes([1, 2, 3, 4, 61, 62]), bytes([8, 1]), bytes([1, 2, 3, 4, 5, 8, 6, 7, 60, 60])}
    lexicon = lexicon_of([tiles.decode(word) for word in words], tiles, tmp_path)
    board, rack = {(n, n): 8 for n in range(1, 30, 3)}, [1, 2, 3, 4, 5, 6, 7, BLANK, BLANK]
    expected = ranked(all_moves(board, rack, words, rules))
    assert found_moves(rules, lexicon, as_arrays([(board, rack)], rules), None) == [expected]
    assert expected[0][:2] == (850, 9)


@pytest.mark.parametrize("blanks", [3, 4])
def test_many_blanks_fit_in_memory_though_every_look_up_collides(blanks, tmp_path):
    """With the most letters for which three blanks have stems. Four never do."""
    letters = tuple(ALPHABET[:FEW_LETTERS])
    tiles = TileSet(letters, (1,) * len(letters), (9,) * len(letters), 4)
    rules, chance = Rules("blanks", tiles, ("." * 9,) * 3, 7, 50), random.Random(1)
    used = [1, 2, 3, 5, 5, 20, len(letters) - 1, len(letters)]
    words = {bytes(chance.choices(used, k=chance.randint(2, 7))) for _ in range(20)}
    lexicon = lexicon_of([tiles.decode(word) for word in words], tiles, tmp_path)
    lexicon = lexicon._replace(completion_filter=np.full_like(lexicon.completion_filter, -1))
    board, rack = {(4, 1): 5}, [*range(1, 8 - blanks), *[BLANK] * blanks]
    expected = ranked(all_moves(board, rack, words, rules))
    assert found_moves(rules, lexicon, as_arrays([(board, rack)], rules), None) == [expected]
    assert len(expected) > 10


def moves_on(cgp, rack, words, rules, folder, top=None):
    positions = Positions(read_boards([cgp], rules)[0], read_racks([rack], rules)[0])
    return found_moves(rules, lexicon_of(words, rules.tiles, folder), positions, top)[0]


def test_one_tile_that_makes_words_both_ways_is_one_move(tmp_path):
    board = "15/15/15/15/15/15/15/7AT6/7T7/15/15/15/15/15/15"
    (move,) = moves_on(board, "O", ["at", "to"], shipped_rules("standard"), tmp_path)
    assert move[:5] == (6, 1, False, 8, 7)


@pytest.mark.parametrize(("rack", "possible"), [("[CH]CHOO", False), ("[CH]?OO", True)])
def test_separate_tiles_do_not_stand_in_for_a_long_one(rack, possible, tmp_path):
    assert (
        bool(moves_on("/".join(["15"] * 15), rack, ["chocho"], shipped_rules("spanish"), tmp_path))
        == possible
    )


def test_the_large_board_pays_its_corner_four_times(tmp_path):
    board = "/".join(["1AT18"] + ["21"] * 20)
    (move,) = moves_on(board, "C", ["cat"], shipped_rules("super"), tmp_path)
    assert move[0] == 4 * (3 + 1 + 1)


def test_arrays_of_the_wrong_shape_never_reach_the_kernel(tmp_path):
    rules = shipped_rules("standard")
    positions = Positions(np.zeros((1, 9, 9), np.uint8), np.zeros((1, 7), np.uint8))
    with pytest.raises(ValueError, match="shape"):
        next(search.find_moves(rules, lexicon_of(["at"], rules.tiles, tmp_path), positions, 1))


def test_the_worked_position_of_the_packages_opening(tmp_path, monkeypatch):
    rules, words = shipped_rules("standard"), re.search(r"ten words: (.*)\.", movegen.__doc__)[1].split()
    memory = search.new_search(rules, 2, "score")
    monkeypatch.setattr(search, "new_search", lambda *_: memory)
    moves = moves_on("15/15/15/15/15/15/15/6CAT6/15/15/15/15/15/15/15", "AHS", words, rules, tmp_path, 2)
    assert (20, 3, True, 5, 9, rules.tiles.encode("HAS")) in [move[:6] for move in moves]
    bounds = memory.slots.bound[memory.slots.bound > 0].tolist()
    assert (memory.by_score.cutoff / POINT, len(bounds), [each for each in bounds if each > 20]) == (
        20,
        38,
        [21] * 4,
    )


def known_counts():
    lines = Path(__file__).with_name("move-counts.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(
    ("rules", "board", "rack", "count", "best", "total"), known_counts(), ids=range(len(known_counts()))
)
def test_known_move_counts(rules, board, rack, count, best, total):
    scores = [move.score for move in best_moves(f"{board} {rack}/ 0/0 0", "all", rules=rules)]
    assert (len(scores), max(scores, default=0), sum(scores)) == (int(count), int(best), int(total))

import random

from lexmill.scrabble.plays import Proposal, judge
from tests.scrabble.movegen.test_cutoffs import random_case
from tests.scrabble.movegen.test_search import as_arrays
from tests.scrabble.oracle import all_moves


def test_a_word_anywhere_is_legal_just_if_the_oracle_has_it_and_its_blanks_go_where_they_score_best(tmp_path):
    legal = 0
    for seed in range(25):
        rules, words, lexicon, boards, *_ = random_case(seed, tmp_path)
        chance, positions = random.Random(seed), as_arrays(boards, rules)
        for row, (board, rack) in enumerate(boards):
            best = {}
            for score, used, vertical, y, x, word, _ in all_moves(board, rack, words, rules):
                if used > 1:  # the oracle lists one tile as only one of its words
                    best[x, y, vertical, word] = max(score, best.get((x, y, vertical, word), 0))
            guesses = {
                (chance.randrange(rules.width), chance.randrange(rules.height), False, word) for word in words
            }
            tried = sorted(guesses | best.keys())
            proposals = [Proposal(row, *each[:3], rules.tiles.decode(each[3])) for each in tried]
            for each, (_, score, reason, *_) in zip(
                tried, judge(rules, lexicon, positions, proposals), strict=True
            ):
                if each in best:
                    assert (score, reason) == (best[each], None), (seed, row, each)
                    legal += 1
                elif not reason:
                    assert is_another_spelling(each, board), (seed, row, each)
    assert legal > 1000


def is_another_spelling(play, board):
    """It lays one tile, or it leaves out the tiles that lie at its ends."""
    x, y, _, word = play
    new = sum((x + n, y) not in board for n in range(len(word)))
    return new == 1 or (x - 1, y) in board or (x + len(word), y) in board

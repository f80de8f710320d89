"""Reads and luck on openings, where a player can tell what to expect."""

import numpy as np
import pytest

import lexmill
from lexmill.scrabble.analysis.candidates import Read
from lexmill.scrabble.analysis.deals import random_deals
from lexmill.scrabble.analysis.reads import tile_chances
from tests.helpers import HEADER

QUICK = {"iterations": 20, "candidates": 2, "on_problem": lambda problem: None}
REPLY = ">bob: CIILOUV -UV +0 0\n"


def reviewed(log, **options):
    return lexmill.review(HEADER + log, "letterpress", **QUICK | options)


def read_after(opening, **options):
    reads = reviewed(opening + REPLY, **options).reads
    return {tile: (chance, prior) for tile, chance, prior in reads.select("tile", "chance", "prior").rows()}


def test_one_who_throws_a_single_tile_keeps_good_ones():
    read = read_after(">ann: AEINRSQ -Q +0 0\n")
    assert all(read[tile][0] > read[tile][1] + 0.05 for tile in "RS")
    assert all(read[tile][0] < read[tile][1] for tile in "XZ")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (">ann: AEINRSQ -Q +0 0\n", ">ann: BBDDFFG -1 +0 0\n"),
        (">ann: ?EINRSQ 8G QI +22 22\n", ">ann: IQ 8G QI +22 22\n"),
    ],
)
def test_a_read_sees_neither_the_rack_nor_the_tiles_thrown(one, other):
    assert read_after(one) == read_after(other) != {}


@pytest.mark.parametrize("opening", [">ann: AEINRST 8B RETAINS +66 66\n", ">ann: AEINRST - +0 0\n", ""])
def test_a_bingo_or_a_pass_gives_none(opening):
    assert read_after(opening) == {}


def test_a_phony_that_came_off_shows_its_tiles():
    read = read_after(">ann: AEJNQRZ 8G JQZ +56 56\n>ann: AEJNQRZ -- -56 0\n")
    assert {tile for tile, (chance, _) in read.items() if chance == 1} == set("JQZ")


def test_the_simulation_deals_from_it_unless_reads_are_off():
    log = ">ann: AEINRSQ -Q +0 0\n" + REPLY
    found = [reviewed(log, reads=reads, iterations=200) for reads in (True, False)]
    assert [each.reads.is_empty() for each in found] == [False, True]
    assert found[0].turns["win_chance"][-1] < found[1].turns["win_chance"][-1] - 0.02


def test_a_notable_read_is_told():
    found = reviewed(">ann: AEJNQRZ 8G JQZ +56 56\n>ann: AEJNQRZ -- -56 0\n" + REPLY)
    for text in (str(found), found.gcg()):
        assert "the opponent probably holds J: 100%, against 8% by chance" in text


def test_deals_and_chances_agree():
    unseen = bytes([1, 1, 2, 3, 4, 5, 5, 5])
    orders = np.array([[2, 1, 1, 3, 4, 5, 5, 5], [5, 1, 1, 2, 3, 4, 5, 5]], np.uint8)
    read = Read(orders, 1, np.array([3, 1]))
    racks = random_deals(unseen, 1, range(8000), read)[:, :3]
    for tile, chance, _ in tile_chances(read, unseen, 3):
        assert (racks == tile).any(axis=1).mean() == pytest.approx(chance, abs=0.02)


def test_luck_is_the_rack_against_the_draws_that_could_have_come():
    lucky, unlucky = (
        reviewed(f">ann: {rack} - +0 0\n").turns["luck"].item() for rack in ("?EINRSZ", "IIUUVVW")
    )
    assert lucky > 30 > -20 > unlucky
    best = [
        lexmill.best_moves(f"{'/'.join(['15'] * 15)} {rack}/ 0/0 0", rank="equity")[0].equity
        for rack in ("?EINRSZ", "IIUUVVW")
    ]
    assert lucky - unlucky == pytest.approx(best[0] - best[1], abs=5)  # each has a sample of its own


@pytest.mark.parametrize(("first", "expected"), [("AEINRST -", 0), ("AEINRSQ -1", None), ("-", None)])
def test_it_is_zero_without_a_draw_and_null_without_a_known_leave(first, expected):
    found = reviewed(f">ann: {first} +0 0\n>bob: -3 +0 0\n>ann: AEINRST 8H AT +4 4\n")
    assert found.turns["luck"][-1] == expected

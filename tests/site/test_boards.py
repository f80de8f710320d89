from xml.etree import ElementTree

import pytest

from lexmill.scrabble.rules import shipped_rules
from lexmill.site.boards import draw_board
from tests.league import BOARD

LAYOUT = "/".join(shipped_rules("standard").layout)


def letters(svg, kind):
    """What is drawn where: {(x, y): letter}."""
    found = {}
    for text in ElementTree.fromstring(svg).findall(f"g[@class='{kind}']/text"):
        xs, ys = ([int(float(number) // 10) for number in text.get(axis).split()] for axis in "xy")
        found.update(
            zip(zip(xs, ys, strict=True), [text.text] if len(xs) == 1 else text.text or "", strict=True)
        )
    return found


@pytest.mark.parametrize(
    ("move", "new"),
    [
        ("8G sCATS", {(6, 7): "s", (10, 7): "S"}),
        ("I7 HAT", {(8, 6): "H", (8, 8): "T"}),
        ("J7 [CH]TÑ", {(9, 6): "CH", (9, 8): "Ñ"}),
        ("not a move", {}),
        ("-AEI", {}),
        ("-", {}),
    ],
)
def test_only_the_new_tiles_are_highlighted(move, new):
    svg = draw_board(LAYOUT, BOARD, move)
    assert letters(svg, "old") == {(7, 7): "C", (8, 7): "A", (9, 7): "T"}
    assert letters(svg, "new") == new


def test_a_board_of_another_shape_with_long_tiles():
    svg = draw_board("/".join(["." * 20 + "Q"] * 2), "11[L·L]a8/20Z", "2T OZ")
    assert letters(svg, "old") == {(11, 0): "L·L", (12, 0): "a", (20, 1): "Z"}
    assert letters(svg, "new") == {(19, 1): "O"}
    assert ElementTree.fromstring(svg).find("path[@class='w4']").get("d") == "M200 5h9M200 15h9"

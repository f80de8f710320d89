"""When a player may exchange, and when scoreless turns end the game, under each language's rules."""

import pytest

import lexmill
from lexmill.scrabble.declared_rules import Declared, with_declared
from lexmill.scrabble.rules import open_rules, shipped_rules
from tests.helpers import HEADER
from tests.league import leaves


@pytest.mark.parametrize(
    ("name", "scoreless", "passes", "ends"),
    [
        *(("standard", 5, 5, False), ("standard", 6, 0, True)),
        *(("german", 20, 3, False), ("german", 4, 4, True), ("polish", 4, 4, True)),
        *(("spanish", 11, 3, False), ("spanish", 12, 0, True), ("spanish", 4, 4, True)),
    ],
)
def test_the_end_by_scoreless_turns(name, scoreless, passes, ends):
    declared = with_declared(shipped_rules("standard"), Declared(name.replace("standard", "english")))
    assert declared == open_rules(name)
    assert declared.ends_game(scoreless, passes) == ends


@pytest.mark.parametrize(("setting", "best"), [("", "3B AB"), ("exchange_bag = 1", "-BB")])
def test_an_exchange_needs_its_bag_and_takes_no_more_than_is_there(setting, best, tmp_path):
    """Two tiles are in the bag, and each B that is kept costs 20."""
    tiles = "[tiles]\nA = { count = 4, value = 1 }\nB = { count = 6, value = 1 }"
    layout = "/".join(["....."] * 5)
    files = {
        "rules.toml": f'rack_size = 4\nlayout = "{layout}"\n{setting}\n{tiles}',
        "words.txt": "ab",
        "leaves.csv": leaves("ABBB", B=-20),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    given = {name: tmp_path / file for name, file in zip(("rules", "wordlist", "leaves"), files, strict=True)}
    assert str(lexmill.best_moves("5/5/5/5/5 ABBB/ 0/0 0", rank="equity", **given)[0]) == best


@pytest.mark.parametrize(("rules", "is_over"), [("standard", False), ("german", True)])
def test_four_passes_end_a_german_game(rules, is_over):
    log = HEADER + ">ann: AEINRST - +0 0\n>bob: AEINRSU - +0 0\n" * 2
    game = lexmill.read_game(log, rules=rules, on_problem=lambda problem: None)
    assert (game.finished, game.scores) == (is_over, [-7, -7] if is_over else [0, 0])


def test_and_its_review_knows_that(tmp_path):
    (tmp_path / "rules.toml").write_text("passes = 4")
    log = (
        HEADER
        + ">ann: (challenge) +50 50\n"
        + ">bob: - +0 0\n>ann: - +0 50\n>bob: - +0 0\n>ann: AEINRSU - +0 50\n"
    )
    options = {"iterations": 20, "candidates": 1, "on_problem": lambda problem: None}
    found = [lexmill.review(log, rules=rules, **options) for rules in ("standard", tmp_path / "rules.toml")]
    assert [each.candidates.filter("played")["win_chance"].item() == 1 for each in found] == [False, True]

import pytest

from lexmill.metadata.parsing.game_metadata import (
    event_folder_of,
    parse_file_name,
    parse_header,
    stage_order,
)
from lexmill.support.text import folder_of


def guess(source):
    folder = event_folder_of(folder_of(source), "inputs")
    file = parse_file_name(source, folder.metadata.when.year)
    when, number, stage, _ = file.metadata.filled_from(folder.metadata)
    return folder.path, stage, number, *when


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2018/Harbour Open '18/Harbour '18 Rd 12 Tile Bot.gcg", ("2018/Harbour Open '18", None, 12, 2018)),
        ("Harbour Open 2018/Round 3 Harbour tilebot.gcg", ("Harbour Open 2018", None, 3, 2018)),
        ("Harbour March '15/g4.gcg", ("Harbour March '15", None, 4, 2015, 3)),
        ("Harbour ’99/R7.GCG", ("Harbour '99", None, 7, 1999)),
        ("Harbour/game-02.gcg", ("Harbour", None, 2)),
        ("2011/07 hookbot.gcg", ("2011", None, 7, 2011)),
        ("club/10_jan20_23.gcg", ("club", None, 10, 2023, 1, 20)),
        ("2023/club/10_jan20_23.gcg", ("2023/club", None, 10, 2023, 1, 20)),
        ("club/2019-03-14 hookbot.gcg", ("club", None, None, 2019, 3, 14)),
        ("club/20190314.gcg", ("club", None, None, 2019, 3, 14)),
        ("club/14.03.2019 Rd 2.gcg", ("club", None, 2, 2019, 3, 14)),
        ("club/03-04-2019.gcg", ("club", None, None, 2019)),
        ("club/03-04-05.gcg", ("club", None, None)),
        ("club/2019-02-30.gcg", ("club", None, None, 2019, 2)),
        ("club/2019-03-14/round_1.gcg", ("club/2019-03-14", None, 1, 2019, 3, 14)),
        ("2018/Cup/qf/g1.gcg", ("2018/Cup", "qf", 1, 2018)),
        ("2018/Cup/Finals/Cup '18 Rd 2 May Bot.gcg", ("2018/Cup", "finals", 2, 2018)),
        ("2018/Cup/Cup '18 Final 3 Tile Bot.gcg", ("2018/Cup", "final", 3, 2018)),
        ("2018/Cup/Round 5/hookbot.gcg", ("2018/Cup", None, 5, 2018)),
        ("2018/finals/g1.gcg", ("2018/finals", None, 1, 2018)),
        ("2018/Cup.zip/Cup/sf/g2.gcg", ("2018/Cup", "sf", 2, 2018)),
        ("2018/Cup/g3.gcg.gz/g3.gcg", ("2018/Cup", None, 3, 2018)),
        ("2018/New Year/New Year '19 Rd 1 Tile Bot.gcg", ("2018/New Year", None, 1, 2019)),
        ("League 2018-19/g1.gcg", ("League 2018-19", None, 1)),
        ("Cafe\u0301 Cup/a.gcg", ("Café Cup", None, None)),
        ("CSW2019 practice/game2015.gcg", ("CSW2019 practice", None, None)),
        ("export/x7Kr3fQ2.gcg", ("export", None, None)),
        ("Open '15/Open '15 Fin Rd 1.gcg", ("Open '15", "fin", 1, 2015)),
        ("club/xx_081722.gcg", ("club", None, None, 2022, 8, 17)),
        ("club/xx_030422.gcg", ("club", None, None)),
        ("2022/xx_030422.gcg", ("2022", None, None, 2022)),
        ("club/game_101522.gcg", ("club", None, None)),
        ("club/xx_000123.gcg", ("club", None, None)),
        ("bots/2001.gcg", ("bots", None, None)),
        ("Harbour 2018/Rd 12 Jan Bot.gcg", ("Harbour 2018", None, 12, 2018)),
        ("Harbour 2018/12 Jan Bot.gcg", ("Harbour 2018", None, 12, 2018)),
        ("Harbour 2018/HarbourRd9.gcg", ("Harbour 2018", None, 9, 2018)),
    ],
)
def test_what_a_path_says(source, expected):
    assert guess(source) == (*expected, *[None] * (6 - len(expected)))


@pytest.mark.parametrize(
    ("title", "description", "expected"),
    [
        ("Harbour Open, round 7", "Played on March 14th, 2019", (7, 2019, 3, 14)),
        (None, "14 Mar 2019, game 2", (2, 2019, 3, 14)),
        ("Harbour Open, 14-16 March 2019", None, (None, 2019, 3, None)),
        ("5/6/2019", None, (None, 2019, None, None)),
        ("From 2018 to 2019", "Won 410-399", (None, None, None, None)),
    ],
)
def test_what_a_header_says(title, description, expected):
    when, number, *_ = parse_header(title, description, None)
    assert (number, *when) == expected


def test_stages_are_in_the_order_of_play():
    stages = ["prelims", None, "playoffs", "qf", "semi-finals", "finals"]
    orders = [stage_order(stage) for stage in stages]
    assert orders == sorted(set(orders))


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("Harbour/Early Bird", "Harbour Early Bird"),
        ("2018/Harbour/Clabbers", "Harbour Clabbers"),
        ("Harbour '18/Harbour Late Bird", "Harbour Late Bird"),
        ("tournaments/Harbour", "Harbour"),
        ("2018/Harbour", "Harbour"),
    ],
)
def test_a_side_event_keeps_the_name_of_its_parent(folder, name):
    assert event_folder_of(folder, "inputs").name == name

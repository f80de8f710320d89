import json

import pytest

from lexmill.kinds.plus.formats import is_plus
from lexmill.kinds.plus.reader import read_logs
from lexmill.support.errors import InputError
from lexmill.support.text import Document
from tests.helpers import PLUS

GAME = {"dim_hand": 4, "num_letters": 18, "g1": ["ox", "mill"], "g2": ["rye"], "g3": ["a"], "g4": ["oat"]}


@pytest.mark.parametrize(
    "text",
    [
        PLUS,
        "Friday's game\n\n# scored by a bot\n" + PLUS,
        PLUS.replace("['", "[‘").replace("', '", "’, ‘").replace("']", "’]"),
        PLUS.replace("'ox', ", "\n  'ox',\n"),
        PLUS.replace("'", "").replace("[", "").replace("]", "").replace(" =", ":").replace("g", "G"),
        json.dumps(GAME),
        "// from the club, g1 = first\nFriday\n\n" + json.dumps(GAME),
        json.dumps([GAME | {"dim_hand": "4", "comment": "x"}], indent=2),
        json.dumps(GAME).replace('"ox"', "“ox”"),
        repr(GAME),
        json.dumps({"club": {"name": "x"}, "games": [GAME]}),
        json.dumps({"dim_hand": 4, "round": {"1": {key: GAME[key] for key in list(GAME)[1:]}}}),
        "".join(f'"{line}",,\n' for line in PLUS.splitlines()),
        "dim_hand,4,\nnum_letters,18,\ng1,ox,mill\ng2,rye,\ng3,a,\ng4,oat,\n",
        'Friday;;\n;;\ndim_hand;4;num_letters;18\n"G1";"ox, mill"\nG2;rye\nG3;a\nG4;oat\n',
        "turn\tg1\tg2\tg3\tg4\tdim_hand\tnum_letters\n1\tox\trye\ta\toat\t4\t18\n2\tmill\n",
        """dim_hand,num_letters,g1,g2,g3,g4\n4,18,"['ox', 'mill']",['rye'],a,oat\n""",
    ],
)
def test_ordinary_variations_read_alike(text):
    assert is_plus(Document("game", text))
    (log,) = read_logs(Document("game", text))
    assert log[1:4] == ([GAME[f"g{seat}"] for seat in "1234"], 4, 18)


def test_defaults_and_names():
    (log,) = read_logs(Document("game", "players = ['Bot A', 'Bot B', 'C', 'D']\ng1=[]\ng2=[]\ng3=[]\ng4=[]"))
    assert (log.players, log.hand_size, log.tile_count) == (["Bot A", "Bot B", "C", "D"], 8, 130)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (PLUS.replace("dim_hand", "dimhand"), 1, "did you mean 'dim_hand'"),
        (PLUS.replace("=4", "=four"), 1, "'dim_hand' is 'four'"),
        (PLUS.replace("g3 = ['a']\n", ""), None, "'g3' is missing"),
        (PLUS.replace("'rye']", "'rye'"), 3, "no closing"),
        (PLUS.replace("'rye'", "'rye"), 3, "quote"),
        ("g2,g3,g4,dim_hand\nox,a,a,4", None, "'g1' is missing"),
        ("g1,ox\ng2,a\ng3,a\ng4,a\ng2,at", 5, "given twice"),
        ("g1,g2,g3,g4,dim_hand\nox,a,a,a,dim_hand", 1, "'dim_hand' is 'dim_hand'"),
        (PLUS + "g2 = []", 6, "given twice"),
        (PLUS + "g5 = []", 6, "g1 to g4"),
        (json.dumps(GAME | {"g2": [1]}, indent=0), 8, "not a list of texts"),
        (json.dumps(GAME, indent=0)[:-9], 15, "not valid JSON"),
    ],
)
def test_a_broken_log_is_recognised_and_located(text, line, message):
    assert is_plus(Document("game", text))
    with pytest.raises(InputError, match=message) as raised:
        read_logs(Document("game", text))
    assert raised.value.problem.line == line


@pytest.mark.parametrize("first", range(5, 10))
def test_of_several_wrong_keys_the_first_is_named(first):
    text = PLUS + "".join(f"g{seat} = []\n" for seat in (first, *range(10, 40)))
    with pytest.raises(InputError, match=f"unknown key 'g{first}'"):
        read_logs(Document("game", text))


def test_a_sheet_may_have_a_game_in_each_row_and_passes_in_its_cells():
    logs = read_logs(Document("a.csv", 'g1,g2,g3,g4,players\nox mill,rye,,,"Bot A, Bot B, C, D"\nat,,,\n'))
    assert [(log.players[0], log.words[:2], log.lines["g1"]) for log in logs] == [
        ("Bot A", [["ox", "mill"], ["rye"]], 2),
        ("Player 1", [["at"], []], 3),
    ]
    assert read_logs(Document("a.csv", "g1,,ox,\ng2,a\ng3,\ng4,\n"))[0].words == [["", "ox"], ["a"], [], []]


@pytest.mark.parametrize(
    "text", ["school,G1,G2,G3\nGP,5,6,6\n", "g1,g2,g3,g4\n0.5,1,2,3\n", "g1,g2,g3,g4,g5\na,b,c,d,e"]
)
def test_other_sheets_with_such_headings_are_not_ours(text):
    assert not is_plus(Document("a.csv", text))

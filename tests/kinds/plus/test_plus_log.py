import json

import pytest

from pipeline.errors import InputError
from pipeline.kinds.plus.plus_log import is_plus, read_logs
from pipeline.text import Document
from tests.support import PLUS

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

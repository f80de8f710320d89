"""`suggest` prints a file that replaces the top settings, so it must lose nothing of them."""

import tomllib

import pytest

import lexmill as api
from lexmill.support.errors import LexmillError
from tests.helpers import POSITION
from tests.keeper import OWNER
from tests.metadata.suggest.test_joins import adopt, games, players

GAMES = games(
    ("a/Rd 1 Tile Droid.gcg", OWNER, "Tile"),
    ("a/Rd 2.gcg", OWNER, "Tile"),
    ("b.gcg", "Vowel Machine", OWNER),
    ("c.gcg", "Vowel Machine", "Rack Droid"),
    ("d.gcg", "Machine, Vowel", "Rack Droid"),
)
SHEET = {"p.cgp": POSITION, "s.csv": "solver,puzzle,answer\nhb,p.cgp,8G CATS\n"}
SETTINGS = {
    "tables": """# Ours
event = "Club" # for now

[aliases] # of solvers
"Hook Bot" = [
  "hb",
]

# The first round
[files.'a/Rd 1 Tile Droid.gcg']
round = 1

[generate]
size = "9x9"
""",
    "dotted": 'aliases.hb = "Hook Bot"\n[files]\n"a/Rd 1 Tile Droid.gcg".round = 1\n"b.gcg".round = 2',
    "braces": 'aliases = { hb = "Hook Bot" }\n[files]\n"a/Rd 1 Tile Droid.gcg" = { round = 1 }\n',
    "header in a string": 'event = """\n[aliases]\n"""\n[ "aliases" ]\nhb = "Hook Bot"\n',
}


def holds(whole, part):
    if not isinstance(part, dict):
        return whole == part
    return all(key in whole and holds(whole[key], value) for key, value in part.items())


@pytest.mark.parametrize("style", SETTINGS)
def test_joins_are_added_and_nothing_is_lost(style, archive):
    text = adopt(archive.write(GAMES | SHEET | {"lexmill.toml": SETTINGS[style]}))
    assert holds(tomllib.loads(text), tomllib.loads(SETTINGS[style]))
    assert set(SETTINGS[style].splitlines()) <= set(text.splitlines())
    assert archive.rows("answers", "solver") == ["Hook Bot"]
    assert players(archive)["a/Rd 1 Tile Droid.gcg"] == [OWNER, "Tile Droid"]
    assert players(archive)["d.gcg"][0] == "Vowel Machine"
    assert api.suggest(archive.out) == text


def test_joins_that_toml_has_no_place_for_are_comments(archive):
    text = adopt(archive.write(GAMES | {"lexmill.toml": 'files = { "b.gcg" = { round = 2 } }'}))
    assert '# "Tile" = "Tile Droid"' in text


def test_a_typed_file_with_a_title_and_curly_quotes(archive):
    text = adopt(archive.write(SHEET | {"lexmill.toml.txt": "Our club\r\n\r\nevent = “Club”\r\n"}))
    assert (tomllib.loads(text)["event"], "# Our club" in text) == ("Club", True)


def test_edits_since_the_run_are_kept_whatever_their_keys(archive):
    archive.write(SHEET | {"lexmill.toml": 'event = "Club"'}).run()
    archive.write({"lexmill.toml": "novel = 2026-03-14"})
    assert tomllib.loads(api.suggest(archive.out)).keys() == {"novel"}
    archive.write({"lexmill.toml": "\nevent = Club"})
    with pytest.raises(LexmillError, match=r"lexmill\.toml:2: not valid TOML"):
        api.suggest(archive.out)


def test_the_shell_may_empty_the_file_before_the_command_starts(archive):
    archive.write(GAMES | SHEET | {"lexmill.toml": SETTINGS["tables"]}).run()
    whole = api.suggest(archive.out)
    archive.write({"lexmill.toml": ""})
    assert api.suggest(archive.out) == whole

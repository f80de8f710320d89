import pytest

from lexmill.scrabble.declared_rules import guess_tile_set
from tests.helpers import GAME, POSITION


@pytest.mark.parametrize(
    ("letters", "lexicon", "name"),
    [
        ("AÄÖÜ", "", "german"),
        ("AÄÖ", "CSW21", "german"),
        ("AÅÄ", "", "swedish"),
        ("AÅÆ", "", "norwegian"),
        ("AÅ", "", ""),
        ("AČ", "", "slovene"),
        ("AÖ", "NSF23", ""),
        ("AŁ", "FRA20", "polish"),
    ],
)
def test_tiles_are_guessed_from_letters(letters, lexicon, name):
    assert guess_tile_set(set(letters), lexicon) == name


def write(archive, lexicon, tiles=""):
    log = f"#lexicon {lexicon}\n" + (tiles and f"#tile-distribution {tiles}\n") + GAME
    line = f"{POSITION.strip()} lex {lexicon};" + (tiles and f" ld {tiles};")
    return archive.write({"g.gcg": log, "p.cgp": line})


@pytest.mark.parametrize(
    ("lexicon", "tiles", "setting", "flag", "rules"),
    [
        ("FRA20", "", "", None, "french"),
        ("dsw25", "", "", None, "dutch"),
        ("FRANK", "", "", None, "standard"),
        ("FRA20", "english", "", None, "standard"),
        ("FRA20", "", 'rules = "standard"', None, "standard"),
        ("FRA20", "", "", "german", "german"),
    ],
)
def test_a_lexicon_implies_tiles_that_nobody_chose(lexicon, tiles, setting, flag, rules, archive):
    write(archive, lexicon, tiles).set_job(setting)
    archive.run(rules=flag)
    assert archive.rows("games", "rules") == archive.rows("positions", "rules") == [rules]


def test_english_on_the_super_board_keeps_its_tiles(archive):
    archive.write({"p.cgp": "/".join(["21"] * 21) + " ACT/ 0/0 0 lex CSW21;"}).run()
    assert archive.rows("positions", "rules") == ["super"]


def test_implied_tiles_with_the_bundled_list_warn(archive):
    write(archive, "FRA20").job.write_text("")
    archive.run()
    assert archive.rows("problems", "source", code="wordlist-language") == ["g.gcg", "p.cgp"]

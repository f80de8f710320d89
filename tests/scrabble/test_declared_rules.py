import pytest

from lexmill.scrabble.declared_rules import cgp_operations, guess_tile_set
from lexmill.scrabble.rules import shipped_rules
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
        ("CGL", "", "", None, "german"),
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


@pytest.mark.parametrize(
    ("lexicon", "written"),
    [
        ("csw21", "lex CSW21; "),
        ("deutsch", "lex Deutsch; "),
        ("letterpress", "wordlist letterpress; "),
        ("enable", "wordlist enable; "),
        ("csw21-club", "wordlist csw21-club; "),
        ("our words", ""),
    ],
)
def test_lex_is_written_only_for_a_name_that_macondo_knows(lexicon, written):
    assert cgp_operations(lexicon, shipped_rules("standard")) == written


def test_a_list_of_our_own_is_read_back_from_cgp(archive):
    (archive.root / "club.txt").write_text("cat cats")
    archive.set_job('lexicons.club = "club.txt"')
    archive.write({"p.cgp": f"{POSITION.strip()} {cgp_operations('club', shipped_rules('standard'))}"}).run()
    assert archive.rows("positions", "lexicon", "best_score") == [("club", 6)]


def test_the_super_board_takes_the_super_leaves_if_there_are_any(archive):
    (folder := archive.root / "lexica").mkdir()
    for name in ("CSW21", "super-CSW21", "NWL23"):
        (folder / f"{name}.csv").write_text("S,8\n")
    archive.set_job('lexicon_folder = "lexica"')
    boards = [(15, "CSW21"), (21, "CSW21"), (21, "NWL23")]
    lines = [f"{'/'.join([str(side)] * side)} ACT/ 0/0 0 lex {name};\n" for side, name in boards]
    archive.write({"p.cgp": "".join(lines)}).run()
    assert archive.table("positions").sort("item")["leaves"].to_list() == ["CSW21", "super-CSW21", "NWL23"]

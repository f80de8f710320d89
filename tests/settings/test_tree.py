import datetime

import pytest

from lexmill.support.errors import LexmillError
from tests.helpers import GAME, POSITION, finished_game


def test_the_nearest_settings_hold_and_the_event_defaults_to_the_folder(archive):
    archive.write(
        {
            "cup/lexmill.toml": 'event = "The Cup"\ndate = 2026-03-14\nrules = "french"',
            "cup/a/g.gcg": GAME,
            "cup/b/lexmill.toml": "Second day\n\ndate = “2026-03-15”\nwordlist = 'own.txt'",
            "cup/b/own.txt": "cat",
            "cup/b/g.gcg": GAME,
            "friendly/g.gcg": GAME,
        }
    ).run()
    assert archive.rows("games", "event", "date", "rules", "lexicon") == [
        ("The Cup", datetime.date(2026, 3, 14), "french", "words"),
        ("The Cup", datetime.date(2026, 3, 15), "french", "own"),
        ("friendly", None, "standard", "words"),
    ]
    assert archive.rows("files", "kind", "status", source="cup/b/own.txt") == [("settings", "skipped")]


def test_a_flag_outranks_the_file_which_outranks_the_folder(archive):
    (archive.root / "csw.txt").write_text("cat")
    (archive.root / "flag.txt").write_text("cats")
    archive.set_job('[lexicons]\nCSW21 = "csw.txt"')
    archive.write(
        {
            "lexmill.toml": 'rules = "french"',
            "mapped.gcg": "#lexicon csw21\n#tile-distribution german\n" + GAME,
            "unmapped.gcg": "#lexicon NWL23\n" + GAME,
        }
    ).run()
    columns = ("rules", "lexicon", "declared_lexicon")
    assert archive.rows("games", *columns) == [("german", "CSW21", "csw21"), ("french", "words", "NWL23")]
    archive.run(rules="plain", wordlist=archive.root / "flag.txt")
    assert archive.rows("games", *columns) == [("plain", "flag", "csw21"), ("plain", "flag", "NWL23")]


def test_a_users_own_rules(archive):
    rules = 'rack_size = 2\nbonus = 7\nlayout = ".../.T./..."\n[tiles]\n'
    rules += '"Я" = {count = 9, value = 2}\n"Д" = {count = 9, value = 5}'
    settings = 'rules = "own.toml"\nwordlist = "own.txt"'
    archive.write(
        {"lexmill.toml": settings, "own.toml": rules, "own.txt": "яд", "b.txt": "---\n---\n---\nдя"}
    ).run()
    assert archive.rows("positions", "rules", "best_word", "best_score") == [("own", "ЯД", 3 * 7 + 7)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('wordlst = "x"', "'wordlst': unknown key; did you mean 'wordlist'?"),
        ('[aliases]\nrules = "french"', "'rules' is a setting; move it above [aliases]"),
        (f'rules = "{"x" * 300}"', "no rule set or file is called"),
        ('rules = "~nobody-at-all/x.toml"', "no such file"),
        ("rules = 3", "'rules': Expected `str`, got `int`"),
        ('date = "01/02/2026"', "'date': expected a date as year-month-day"),
        ('wordlist = "nowhere.txt"', "nowhere.txt: no such file"),
        ("search.warp = true", "'search.warp': unknown key; did you mean 'wrap'?"),
        ('generate.size = "big"', "'generate.size': 'big' is no size"),
    ],
)
def test_a_wrong_key_is_named_and_the_others_hold(line, message, archive):
    archive.write({"lexmill.toml": f'event = "Kept"\n{line}', "g.gcg": GAME}).run()
    ((source, number, said),) = archive.flaws("source", "line", "message")
    assert (source, number) == ("lexmill.toml", 2)
    assert message in said
    assert archive.rows("files", "status") == ["warning", "rejected"]
    assert archive.rows("games", "event") == ["Kept"]


def test_a_mistake_in_the_job_file_stops_the_run(archive):
    archive.set_job("wokers = 2")
    with pytest.raises(LexmillError, match=r"job\.toml:2: 'wokers': unknown key; did you mean 'workers'"):
        archive.write({"p.cgp": POSITION}).run()


def test_aliases_hold_below_their_folder_and_may_chain(archive):
    aliases = '[aliases]\n"Hook Bot" = ["hb"]\nhooky = "HB"'
    game = finished_game("HOOKY", "Other", 20, 10)
    archive.write({"club/lexmill.toml": aliases, "club/g.gcg": game, "away/g.gcg": game}).run()
    assert archive.rows("scores", "source", "player", "name", seat=1) == [
        ("away/g.gcg", "HOOKY", "HOOKY"),
        ("club/g.gcg", "Hook Bot", "HOOKY"),
    ]

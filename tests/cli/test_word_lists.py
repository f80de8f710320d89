import pytest

from lexmill.cli import word_lists
from lexmill.cli.summary import show_summary
from lexmill.lexicon.wordlist import BUNDLED
from tests.helpers import BOARD, HEADER, OPEN

PHONY = ">ann: ACEHRST 8G TCA +10 10\n"
WITHDRAWN = PHONY + ">ann: ACEHRST -- -10 0\n"
VALID = ">ann: ACEHRST 8G CAT +10 10\n"


@pytest.mark.parametrize(
    ("header", "games", "advice"),
    [
        ("", [PHONY] * 20 + [VALID] * 20, "20 of 40 plays that stood (50%), so its grades mislead. Give"),
        ("#lexicon CSW21\n", [PHONY] * 20, 'lexicon_folder = "DIR" or [lexicons]'),
        ("", [PHONY] * 19, ""),
        ("", [WITHDRAWN] * 20, ""),
        ("", [PHONY] * 20 + [VALID] * 700, ""),
    ],
)
def test_a_list_that_lacks_many_plays_is_pointed_out(header, games, advice, archive, capsys):
    logs = {
        f"{number}.gcg": f"{header}#player1 ann Ann {number}\n#player2 bob Bob\n{events}"
        for number, events in enumerate(games)
    }
    show_summary(archive.write(logs).run())
    said = " ".join(capsys.readouterr().out.split())
    assert said.count("plays that stood") == bool(advice)
    assert advice in said


def test_the_summary_names_a_family_that_the_job_lacks(archive, monkeypatch):
    monkeypatch.setattr(word_lists, "_PLAYS_TO_JUDGE", 1)
    archive.write({f"{number}.gcg": HEADER + OPEN for number in range(5)})
    archive.job.write_text(f"lexicons.CSW21 = '{BUNDLED}'")
    assert "5 of 5 games" in word_lists.missing_family_advice(archive.run().snapshot)
    archive.job.write_text(f"lexicons.NWL23 = '{BUNDLED}'")
    assert word_lists.missing_family_advice(archive.run().snapshot) == ""


def test_the_summary_says_what_was_guessed(archive, lexmill):
    archive.write({"a.gcg": "#lexicon NWL23\n" + HEADER + OPEN, "b.txt": BOARD})
    said = lexmill("run", archive.inputs, "--out", archive.out, "--no-report", "--workers", 1).out
    assert "for 1 file; inferred for 1 game; stands in for NWL23" in said
    assert "no premium squares (plain) for the boards of 1 file" in said

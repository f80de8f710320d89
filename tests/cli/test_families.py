from lexmill.cli import families
from lexmill.lexicon.wordlist import BUNDLED
from tests.helpers import BOARD, HEADER, OPEN


def test_the_summary_names_a_family_that_the_job_lacks(archive, monkeypatch):
    monkeypatch.setattr(families, "_PLAYS_TO_JUDGE", 1)
    archive.write({f"{number}.gcg": HEADER + OPEN for number in range(5)})
    archive.job.write_text(f"lexicons.CSW21 = '{BUNDLED}'")
    assert "5 of 5 games" in families.missing_family_advice(archive.run().snapshot)
    archive.job.write_text(f"lexicons.NWL23 = '{BUNDLED}'")
    assert families.missing_family_advice(archive.run().snapshot) == ""


def test_the_summary_says_what_was_guessed(archive, lexmill):
    archive.write({"a.gcg": "#lexicon NWL23\n" + HEADER + OPEN, "b.txt": BOARD})
    said = lexmill("run", archive.inputs, "--out", archive.out, "--no-report", "--workers", 1).out
    assert "enable inferred for 1 game" in said
    assert "no premium squares (plain) for the boards of 1 file" in said

from pathlib import Path

import pytest

import lexmill as api
from tests.helpers import GAME, POSITION

SAMPLE = Path(__file__).parents[2] / "inputs/league/spring/game-02.gcg"
QUICK = ("--iterations", 20, "--candidates", 3, "--nodes", 500)


def test_a_position_shows_its_candidates(lexmill, archive):
    archive.write({"p.cgp": POSITION})
    said = lexmill("review", archive.inputs / "p.cgp", "--wordlist", archive.wordlist, *QUICK)
    heading, *rows = [line.split() for line in said.out.splitlines()]
    assert (said.status, heading[-2:], len(rows)) == (0, ["Wins", "Iterations"], 3)
    assert rows[0][2].upper() in ("EDITORS", "STEROID")


def test_an_endgame_shows_its_best_line(lexmill, tmp_path):
    turn = api.read_game(SAMPLE).turns.filter(rack="II").row(0, named=True)
    (tmp_path / "p.cgp").write_text(f"{turn['board']} II/ 345/506 0")
    verdict, line = lexmill("review", tmp_path / "p.cgp").out.splitlines()
    assert verdict.endswith("and loses (proved).")
    assert line.startswith("Best line: ")


def test_a_game_written_back_is_the_same_game_with_notes(lexmill, tmp_path):
    once, twice = tmp_path / "once.gcg", tmp_path / "twice.gcg"
    said = lexmill("review", SAMPLE, *QUICK, "--output", once)
    assert lexmill("review", once, *QUICK, "--output", twice) == said
    assert once.read_text() == twice.read_text()
    before, after = api.read_game(SAMPLE).turns, api.read_game(once).turns
    assert after.drop("source", "line", "note").equals(before.drop("source", "line", "note"))
    assert after["note"][0].startswith("A phoney, and it was challenged off. lexmill: ")
    assert after["note"].str.contains("lexmill: ").sum() == after["best_score"].count()


@pytest.mark.parametrize(
    "own", ["\nI saw it. Too late.", "\n#note I saw it. Too late.", " I saw it. Too late."]
)
def test_notes_after_a_finding_outlive_the_next_review(own, lexmill, archive):
    once, twice = archive.root / "once.gcg", archive.root / "twice.gcg"
    archive.write({"g.gcg": GAME.replace("10 10\n", "10 10\n#note Ask lexmill: was it good?\n")})
    flags = ("--wordlist", archive.wordlist, *QUICK, "--output")
    lexmill("review", archive.inputs / "g.gcg", *flags, once)
    first = once.read_text()
    once.write_text(first.replace("\n>bob", f"{own}\n>bob"))
    assert lexmill("review", once, *flags, twice).status == 0
    assert twice.read_text() == first.replace("good? ", "good? I saw it. Too late. ")
    # The first log lacks those notes, so its review may not take the place of this one.
    assert lexmill("review", archive.inputs / "g.gcg", *flags, once).status == 1
    assert own in once.read_text()


def test_a_loose_log_is_written_strictly(archive):
    found = api.review(
        GAME.replace("H.RE", "HIRE"), archive.wordlist, iterations=20, on_problem=lambda problem: None
    )
    assert [line for line in found.gcg().splitlines() if not line.startswith("#note")] == [
        "#character-encoding UTF-8",
        *GAME.splitlines(),
    ]


@pytest.mark.parametrize(
    ("name", "flags", "says"),
    [
        ("g.gcg", ["--output", "g.gcg"], "this command reads"),
        ("g.gcg", ["--output", "nowhere/g.gcg"], "there is no folder"),
        ("p.cgp", ["--output", "p.gcg"], "only a game can be written"),
        ("note.txt", [], "expected a GCG log"),
    ],
)
def test_refusals(name, flags, says, lexmill, archive, monkeypatch):
    monkeypatch.chdir(
        archive.write({"g.gcg": GAME, "p.cgp": POSITION, "note.txt": "See you on Monday."}).inputs
    )
    said = lexmill("review", name, "--wordlist", archive.wordlist, *flags)
    assert (said.status, says in said.err) == (1, True)
    assert Path("g.gcg").read_text() == GAME

from tests.helpers import GAME, PLUS


def test_scrabble_plus_trace(archive, lexmill):
    said = lexmill("score", archive.write({"g": PLUS}).inputs / "g")
    lines = [line.split() for line in said.out.splitlines()]
    assert lines[3] == ["4", "1", "4", "4", "0", "rye", "9", "6", "0", "0"]
    assert said.out.endswith("\nFinal score 15 3 -8 0\n")


def test_gcg_trace(archive, lexmill):
    game = GAME.replace("+14 24", "+15 25").replace("Bob", "Bob\x1b[2J")
    said = lexmill("score", archive.write({"g": game}).inputs / "g", "--wordlist", archive.wordlist)
    lines = said.out.splitlines()
    assert lines[2].split() == ["1", "Ann", "ACEHRST", "8G", "CAT", "+10", "10", "8C", "CHARTS", "30"]
    assert lines[-2:] == ["The game is unfinished.", "Final score 25 67"]
    assert "g:5: the recorded score is 15; the computed one is 14" in said.err
    assert "\x1b" not in said.out


def test_what_is_no_game_is_refused(archive, lexmill):
    said = lexmill("score", archive.write({"g": "hello"}).inputs / "g")
    assert (said.status, "expected a GCG log" in said.err) == (1, True)


def test_json_without_a_game_is_refused(archive, lexmill):
    said = lexmill("score", archive.write({"g.json": "[]"}).inputs / "g.json")
    assert (said.status, said.out, "no game" in said.err) == (1, "", True)


def test_trace_by_equity(archive, lexmill):
    said = lexmill(
        "score", archive.write({"g": GAME}).inputs / "g", "--wordlist", archive.wordlist, "--equity"
    )
    lines = [line.split() for line in said.out.splitlines()]
    assert said.out.startswith("Ann vs Bob (word list: words, leaves: standard)")
    assert lines[1][-4:] == ["Leave", "Equity", "Lost", "Best"]
    assert lines[2][7] == "EHRS"
    assert float(lines[2][8]) > 10  # a good leave

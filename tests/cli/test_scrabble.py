from pathlib import Path

import pytest

import lexmill as api
from tests.helpers import BOARD, GAME, PLUS, POSITION
from tests.printing.samples import pdf_pages, svg_texts


@pytest.fixture
def best_move(archive, lexmill, monkeypatch):
    monkeypatch.chdir(archive.inputs)

    def call(content, *flags):
        archive.write({"file": content})
        return lexmill("best-move", "file", "--wordlist", archive.wordlist, *flags)

    return call


def test_prints_the_move_and_writes_nothing(best_move, archive):
    assert best_move(BOARD)[:2] == (0, "(0,2,false,scat)\n")
    assert best_move(BOARD, "--top", "all").out.split()[1:3] == ["(1,2,false,cats)", "(2,3,false,to)"]
    assert [path.name for path in archive.inputs.iterdir()] == ["file"]


def test_show_draws_the_board_and_its_sums_add_up(best_move):
    lines = best_move(POSITION, "--show").out.splitlines()
    assert " C  A  T [S]" in lines[9] or "[S] C  A  T" in lines[9]
    heading, *parts, _, _ = filter(None, lines[18:])
    assert parts[-1] == "  bingo: 50"
    assert sum(int(part.split()[-1]) for part in parts) == int(heading.split()[-1].rstrip(":"))


def test_no_legal_move(best_move):
    said = best_move(BOARD.replace("sto", "q"))
    assert (said.status, said.out, said.err.splitlines()[-1]) == (
        1,
        "",
        "error: file:1: there is no legal move",
    )


def test_errors_name_file_line_and_cause(best_move):
    assert (
        best_move(BOARD.replace("cat", "c7t")).err.splitlines()[-1].startswith("error: file:3: row 3 has '7'")
    )
    assert (
        "the board is 5x5; the rules 'standard' expect 15x15" in best_move(BOARD, "--rules", "standard").err
    )


def test_the_ranked_table_tells_blanks_apart(best_move):
    lines = best_move(POSITION.replace("DEIORS?", "S?"), "--show", "--top", "4").out.strip().splitlines()
    assert lines[-5].split() == ["#", "Move", "Score", "Leave", "Equity"]
    moves = [" ".join(line.split()[1:3]) for line in lines[-4:]]
    assert len(set(moves)) == 4 > len({move.upper() for move in moves})


def test_by_equity_an_exchange_may_be_best(best_move):
    said = best_move(POSITION.replace("DEIORS?", "QSVVWW?"), "--rank", "equity")
    assert (said.status, said.out[0], "Q" in said.out, "?" in said.out) == (0, "-", True, False)


def test_a_board_is_saved_with_or_without_its_answer(best_move, archive):
    assert best_move(BOARD, "-o", "a.svg") == best_move(BOARD)
    assert "Find the highest-scoring play." in svg_texts((archive.inputs / "a.svg").read_text())
    best_move(BOARD, "-o", "a.svg", "--answers")
    assert svg_texts((archive.inputs / "a.svg").read_text())[0] == "3A SCAT for 6"
    best_move(POSITION, "-o", "a.svg", "--rank", "equity")
    assert "Find the best move. You 0, opponent 10." in svg_texts((archive.inputs / "a.svg").read_text())


def test_a_saved_board_keeps_its_own_caption_and_answer(best_move, archive):
    best_move(POSITION.rstrip() + ' answer "-DE"; caption "Turn 2";', "-o", "a.pdf")
    puzzle, answer = pdf_pages((archive.inputs / "a.pdf").read_bytes())
    assert ("Turn 2" in puzzle, "-DE (exchange)" in answer) == (True, True)


def test_of_several_positions_svg_takes_one_and_pdf_all(best_move, archive):
    both = POSITION + POSITION.replace("DEIORS?", "S")
    assert "choose one with --item N" in best_move(both, "-o", "a.svg").err
    assert "the items run from 0 to 1" in best_move(both, "-o", "a.svg", "--item", 2).err
    best_move(both, "-o", "a.svg", "--item", 1, "--answers")
    assert svg_texts((archive.inputs / "a.svg").read_text())[-1] == "Rack: S"
    best_move(both, "-o", "a.pdf")
    assert "2 Board" in pdf_pages((archive.inputs / "a.pdf").read_bytes())[0]


@pytest.mark.parametrize("flags", [["-o", "a.png"], ["--no-answers"], ["--item", 0]])
def test_wrong_saving(best_move, flags):
    assert best_move(BOARD, *flags)[:2] == (2, "")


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


def test_commands_number_turns_as_pages_do(archive, lexmill):
    log = ">Ann: ACEHRST 8G TCA +10 10\n>Ann: ACEHRST -- -10 0\n>Bob: ACEHRST 8G CAT +10 10\n"
    arguments = archive.write({"g.gcg": log}).inputs / "g.gcg", "--wordlist", archive.wordlist
    scored = lexmill("score", *arguments).out.splitlines()
    assert [line[:9] for line in scored[2:5]] == ["   1  Ann", "      Ann", "   2  Bob"]
    reviewed = lexmill("review", *arguments, "--iterations", "20").out.splitlines()
    assert [line[:9] for line in reviewed[2:4]] == ["   1  Ann", "   2  Bob"]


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
    assert lexmill("review", once, *QUICK, "--output", twice)[:2] == (0, said.out)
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


@pytest.fixture
def rack(tmp_path, lexmill):
    (tmp_path / "words").write_text("Al al aa lab ball")
    return lambda *flags: lexmill("rack", "-w", tmp_path / "words", *flags)


def test_each_spelling_counts_and_the_extra_letter_is_another(rack):
    assert rack("-t", "la").out.splitlines() == [
        'Tiles = "LA"',
        *(f"     {n}: {line}" for n, line in enumerate(["L => AL"] * 2 + ["A => AL"] * 2 + ["AL => LAB"], 1)),
    ]
    assert rack("-t", "la", "-l", "3").out.splitlines()[1:] == ["     1: AL => LAB"]


def test_all_lists_each_word_once_with_its_score(rack):
    assert rack("--tiles", "la", "--all").out.splitlines()[1:] == [
        "     1: AL + B => LAB 5",
        "     2: A + A => AA 2",
        "     3: L + A => AL 2",
    ]


@pytest.mark.parametrize(
    ("tiles", "message"), [("ABCDEFGHIJ", '--tiles "ABCDEFGHIJ" can only be 7 characters'), ("A1", "has '1'")]
)
def test_bad_tiles_are_wrong_usage(tiles, message, rack):
    said = rack("-t", tiles)
    assert (said.status, message in said.err) == (2, True)


def test_anagrams_take_no_extra_letter_and_show_their_blanks(rack):
    assert rack("-t", "lab", "--anagram").out.split()[3:] == ["1:", "LAB", "2:", "AL"]
    assert rack("-t", "l?ab", "--anagram", "-l", 4).out.split()[3:] == ["1:", "BALl"]
    assert rack("-t", "lab", "--anagram", "--all").status == 2

"""Recognising files, and the promise that every reader keeps on any bytes."""

import json
import re
from collections import Counter, defaultdict
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexmill.kinds.registry import KINDS, kind_of
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.rules import shipped_rules
from lexmill.settings.context import Context
from lexmill.settings.resolved import ResolvedSettings
from lexmill.support.errors import InputError
from lexmill.support.text import Document, decode
from tests.helpers import BOARD, GAME, PLUS, POSITION, PUZZLE, WORDS

SAMPLES = {"gcg": GAME, "cgp": POSITION, "board": BOARD, "plus": PLUS, "puzzle": PUZZLE}
SOUND = SAMPLES | {"racks": "AEINRS?\nCAT\n"}
SCRAPS = [
    *"\n \t/.-?[]()#>:+0159AaÑ,;'\"=",
    "--",
    "99999999999",
    "[CH]",
    "–",
    "\x0b",
    "\x1c",
    "ß",
    "(Q)",
    "lex X;",
    "ŉ",
]


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("name", ["file", "file.txt", "FILE.JSON", "file.gcg"])
def test_content_outranks_the_extension(kind, name):
    assert kind_of(Document(name, SAMPLES[kind])).name == kind
    assert kind_of(Document(name, f"Club night, table 3\n\n{SAMPLES[kind]}")).name == kind


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", f"# Logs\n\nA log looks like this:\n\n```\n{GAME}```\n"),
        ("quote.md", "# Logs\n\nA play looks like this.\n\n>ann: ACEHRST 8G CAT +10 10\n\nThat is all."),
        ("mail.txt", "Hello,\n\n> bot: see you at 8\n> sure\n\nBye"),
        ("paths.txt", "usr/local/lib/python3/site/x\nvar/log/2026/03/14/night\n"),
        ("package.json", '{"name": "x", "groups": {"g1": [], "g2": []}}'),
        ("list.json", "[1, 2, 3]"),
        ("notes.txt", "Notes\n-----\n\n- one\n- two\n\n-----\n\nMore\n-----\n"),
        ("game.py", "import x\ng1 = ['a']\ng2 = ['b']\n"),
        ("words.txt", "\n".join(WORDS.split())),
        ("table.csv", "name,score,,\nbot,3,,\nother,4,,\nthird,5,,\n"),
    ],
)
def test_other_files_are_not_ours(name, text):
    assert kind_of(Document(name, text)) is None


@st.composite
def mangled(draw, sample):
    text = sample
    for _ in range(draw(st.integers(0, 5))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(["", *SCRAPS])) + text[at + draw(st.integers(0, 3)) :]
    return text.encode()


@pytest.fixture(scope="module")
def wordlist(tmp_path_factory):
    path = tmp_path_factory.mktemp("list") / "words.txt"
    path.write_text(WORDS)
    return open_wordlist(path)


def check_games(tables):
    for game in tables["games"]:
        seats, turns = (
            [row for row in tables[t] if row["item"] == game["item"]] for t in ("scores", "turns")
        )
        assert [turn["turn"] for turn in turns] == list(range(1, len(turns) + 1))
        totals = {seat["seat"]: 0 for seat in seats} | {turn["seat"]: turn["total"] for turn in turns}
        assert {seat["seat"]: seat["score"] for seat in seats} == totals
        for seat in seats:
            others = [total for number, total in totals.items() if number != seat["seat"]]
            assert seat["spread"] == (seat["score"] - max(others) if others else None)
            assert (seat["outcome"] is not None) == (game["finished"] and bool(others))
    return bool(tables["turns"])


def check_positions(tables):
    for position in tables["positions"]:
        moves = [move for move in tables["moves"] if move["item"] == position["item"]]
        scores = [move["score"] for move in moves]
        assert [move["rank"] for move in moves] == [1, 2, 3][: len(moves)]
        assert scores == sorted(scores, reverse=True)
        assert position["best_score"] == max(scores, default=None)
        for move in moves:
            assert move["word"].lower() in WORDS.split()
            assert 0 < move["tiles_used"] <= len(position["rack"])
    return bool(tables["moves"])


def check_racks(tables):
    for row in tables["rack_words"]:
        assert row["word"].lower() in WORDS.split()
        assert row["extra"] in row["word"]
        tiles, rack = (Counter(re.findall(r"\[.*?]|.", row[column])) for column in ("tiles", "rack"))
        assert tiles <= rack
    return bool(tables["rack_words"])


# Each says whether there were rows to check.
CHECKS = {
    "gcg": check_games,
    "cgp": check_positions,
    "board": check_positions,
    "plus": check_games,
    "racks": check_racks,
}
RULES = [None, "plain", "spanish"]


def check_any_bytes(name, content, wordlist, rules):
    """The kernels are bounds-checked in tests, so solving shows that nothing accepted can overrun one."""
    context = Context(ResolvedSettings(wordlist, rules=rules and shipped_rules(rules), top=3))
    tables = defaultdict(list)
    try:
        document = Document("file", decode(content))
        kind_of(document)
        record = KINDS[name].read(document, context)
    except InputError as error:
        context.problems.append(error.problem)
    else:
        for table, rows in KINDS[name].solve([record]):
            tables[table.name] += rows.to_dicts()
    lines = [problem.line for problem in context.problems] + [row["line"] for row in tables["problems"]]
    assert all(line is None or 0 < line <= len(content) + 1 for line in lines)
    assert all(row["source"] == "file" for rows in tables.values() for row in rows)
    return CHECKS[name](tables)


@pytest.mark.parametrize("name", CHECKS)
@settings(max_examples=150)
@given(data=st.data(), rules=st.sampled_from(RULES))
def test_any_bytes_give_a_record_or_a_located_error_and_solve_in_bounds(name, wordlist, data, rules):
    check_any_bytes(name, data.draw(st.binary(max_size=60) | mangled(SOUND[name])), wordlist, rules)


@pytest.mark.parametrize("name", CHECKS)
def test_many_files_with_one_slip_are_solved_to_sound_rows(name, wordlist):
    """Few of the inputs above get as far as a solver."""
    random, solved = Random(1), 0
    for rules in RULES * 30:
        slip = random.choice(list(re.finditer(random.choice(["[A-Za-z]", "(?s:.)"]), SOUND[name])))
        typed = random.choice("aehrst" if slip[0].islower() else "AEHRST" if slip[0].isupper() else SCRAPS)
        text = slip.string[: slip.start()] + typed + slip.string[slip.end() :]
        solved += check_any_bytes(name, text.encode(), wordlist, rules)
    assert solved >= 90 / 4


@pytest.mark.parametrize(
    "form",
    [
        '{{"dim_hand": 15, "num_letters": 900, "g1": {0}, "g2": {0}}}',
        '{{\n"dim_hand": 15, "num_letters": 900,\n"g1": {0},\n"g2": {0}\n}}',
        "dim_hand = 15\nnum_letters = 900\ng1 = {0}\ng2 = {0}\n",
        "dim_hand: 15\nnum_letters: 900\ng1: {1}\ng2: {1}\n",
    ],
)
@pytest.mark.parametrize("words", ["submitted name", "solver puzzle answer", "player opponent score spread"])
def test_played_words_are_no_headings_of_a_sheet(form, words):
    played = ["oak", *words.split(), "elm"]
    text = form.format(json.dumps(played), ", ".join(played))
    assert kind_of(Document("game.txt", text)).name == "plus"


def test_nor_are_the_words_of_a_word_search():
    text = "Title: Our hobby\nWords: clue, solver, puzzle, answer\n"
    assert kind_of(Document("hobby.txt", text)).name == "puzzle_request"

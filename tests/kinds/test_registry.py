"""Recognising files, and the promise that every reader keeps on any bytes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.kinds.registry import KINDS, kind_of
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.scrabble.rules import shipped_rules
from pipeline.settings.context import Choices, Context
from pipeline.store.schemas import TABLES
from pipeline.text import Document, decode
from tests.support import BOARD, GAME, PLUS, POSITION, PUZZLE, WORDS

SAMPLES = {"gcg": GAME, "cgp": POSITION, "board": BOARD, "plus": PLUS, "puzzle": PUZZLE}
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


@pytest.mark.parametrize("name", ["gcg", "cgp", "board", "plus", "racks"])
@settings(max_examples=150)
@given(data=st.data(), rules=st.sampled_from([None, "plain", "spanish"]))
def test_any_bytes_give_a_record_or_a_located_error_and_solve_in_bounds(name, wordlist, data, rules):
    """The kernels are bounds-checked in tests, so solving shows that nothing accepted can overrun one."""
    content = data.draw(st.binary(max_size=60) | mangled(SAMPLES.get(name, "AEINRS?\nCAT\n")))
    context = Context(Choices(wordlist, rules=rules and shipped_rules(rules), top=3))
    try:
        document = Document("file", decode(content))
        kind_of(document)
        record = KINDS[name].read(document, context)
    except InputError as error:
        context.problems.append(error.problem)
    else:
        assert all(rows.schema == TABLES[table] for table, rows in KINDS[name].solve([record]))
    assert all(problem.line is None or 0 < problem.line <= len(content) + 1 for problem in context.problems)

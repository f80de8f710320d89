"""Word searches in the layouts that people save, and the text that only looks like one."""

import json
import re
import string
from collections import Counter
from itertools import islice, product
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.kinds.puzzles.read import read_puzzles
from pipeline.kinds.puzzles.recognise import is_puzzle
from pipeline.kinds.puzzles.request import is_request, read_request
from pipeline.text import Document, decode
from pipeline.wordsearch.finder import solve
from pipeline.wordsearch.generator import generate
from pipeline.wordsearch.options import GenerateOptions, SearchOptions

ROWS = ("OTTERQZ", "XLKWHVB", "JYPMEGD", "FNCKRWQ", "ZXBVOJT", "WOCAESK", "GQDHZPF")
LIST = ["OTTER", "LYNX", "HERO", "SEA COW"]
PACKED = "\n".join(ROWS)
SPACED = "\n".join(map(" ".join, ROWS))


def read(text, **options):
    codes = []
    (puzzle,) = read_puzzles(Document("p.txt", text), SearchOptions(**options), lambda *w: codes.append(w[1]))
    return puzzle, codes


def texts(puzzle):
    return [text for text, _ in puzzle.entries]


def each(template, items, separator="\n"):
    return separator.join(template.format(item, n=n) for n, item in enumerate(items, 1))


def joined(separator):
    return lambda rows: "\n".join(map(separator.join, rows))


def ruled(rows):
    rule = "+---" * len(rows[0]) + "+"
    return rule + "".join(f"\n| {' | '.join(row)} |\n{rule}" for row in rows)


def numbered(rows):
    header = "   " + " ".join(str(n % 10) for n in range(1, len(rows[0]) + 1))
    return header + "\n" + each("{n:>2} {}", map(" ".join, rows))


GRIDS = {
    "packed": joined(""),
    "spaced": joined(" "),
    "wide": joined("   "),
    "tabs": joined("\t"),
    "commas": joined(","),
    "commas and spaces": joined(", "),
    "semicolons": joined(";"),
    "padded": lambda rows: each("{},,,", map(",".join, rows)),
    "quoted": lambda rows: each('"{}"', map('","'.join, rows)),
    "indented": lambda rows: each("    {}  ", map(" ".join, rows)),
    "indented packed": lambda rows: each("\t{}", rows),
    "double spaced": lambda rows: "\n\n".join(map(" ".join, rows)),
    "framed": lambda rows: each("| {} |", map(" ".join, rows)),
    "ruled": ruled,
    "numbered": numbered,
    "lettered": lambda rows: (
        "   " + " ".join(string.ascii_uppercase[: len(rows[0])]) + numbered(rows)[2 + 2 * len(rows[0]) :]
    ),
    "python": lambda rows: each("{}", map(list, rows)),
}
LISTS = {
    "lines": "\n".join,
    "commas": ", ".join,
    "tight commas": ",".join,
    "semicolons": "; ".join,
    "tabs": "\t".join,
    "columns": lambda words: "\n".join("    ".join(words[at : at + 2]) for at in range(0, len(words), 2)),
    "numbered": lambda words: each("{n}. {}", words),
    "numbered in a line": lambda words: each("{n}) {}", words, " "),
    "dashes": lambda words: each("- {}", words),
    "bullets": lambda words: each("• {}", words),
    "boxes": lambda words: each("[ ] {}", words),
    "quoted": lambda words: each("“{}”", words, ", "),
    "contains": lambda words: "Contains: " + ", ".join(words),
    "heading": lambda words: "Words to find:\n\n" + "\n".join(words),
    "bare heading": lambda words: "WORD LIST\n---------\n" + "\n".join(words),
    "counted": lambda words: f"{len(words)}\n" + "\n".join(words),
}
PAGES = {
    "list below": "{grid}\n\n{list}\n",
    "list right below": "{grid}\n{list}",
    "list above": "{list}\n\n{grid}\n",
    "list right above": "{list}\n{grid}\n",
    "title": "River Life\n\n{grid}\n\n{list}\n",
    "banner": "=========\nW O R D   S E A R C H\n=========\n\n{grid}\n\n{list}\n",
    "comment": "# made on a Monday\n{grid}\n\n{list}\n",
    "height": "{height}\n{grid}\n{list}\n",
    "size": "{width}x{height}\n{grid}\n\n{list}\n",
    "worksheet": "Name: ______\nFind the hidden words in the grid.\n\n{grid}\n\n{list}\n\nHave fun!\n",
    "key": "{grid}\n\n{list}\n\nAnswer key:\nOTTER 1,1 E\nLYNX 2,2 S\n",
    "solution": "{grid}\n\n{list}\n\nSolution\n\n{grid}\n",
}
POOL = "otter badger heron lynx marten stoat kingfisher dragonfly newt pike willow key words".split()  # noqa: SIM905


def check_layout(rows, words, grid, listing, page):
    text = PAGES[page].format(
        grid=GRIDS[grid](rows), list=LISTS[listing](words), width=len(rows[0]), height=len(rows)
    )
    puzzle, codes = read(text)
    assert (puzzle.rows, texts(puzzle), codes) == (rows, words, []), text
    assert is_puzzle(Document("p.txt", text)), text
    assert not is_request(Document("p.txt", text)), text


@pytest.mark.parametrize("page", PAGES)
def test_every_layout_gives_the_same_puzzle(page):
    for grid in GRIDS:
        for listing in LISTS:
            check_layout(ROWS, LIST, grid, listing, page)


def test_layouts_of_random_puzzles():
    for seed in range(300):
        random = Random(seed)
        words = random.sample([*POOL, "water vole", "reed bed"], random.randint(3, 8))
        size = f"{random.randint(10, 14)}x{random.randint(10, 14)}"
        rows = generate(
            words, GenerateOptions(seed=seed, size=size, lowercase=seed % 2 == 0), print
        ).puzzle.rows
        check_layout(rows, words, *(random.choice(list(names)) for names in (GRIDS, LISTS, PAGES)))


@pytest.mark.parametrize(
    ("text", "rows", "words"),
    [
        (f"{PACKED}\n\nOTTER LYNX HERO\nCOW SEA", ROWS, ["OTTER", "LYNX", "HERO", "COW", "SEA"]),
        (f"{PACKED}\n\nOTTER\nLYNX\nRED FOX\nSEA COW", ROWS, ["OTTER", "LYNX", "RED FOX", "SEA COW"]),
        (f"{PACKED}\nOTTER - swims\nLYNX: hunts\nHERO (4)", ROWS, ["OTTER", "LYNX", "HERO"]),
        (f"{PACKED}\nAnimals: otter, lynx and hero", ROWS, ["otter", "lynx", "hero"]),
        (f"{PACKED}\nZEBRA\nOTTER", ROWS, ["ZEBRA", "OTTER"]),
        (f"Animals\n{PACKED}\n\nOTTER\nLYNX", ROWS, ["OTTER", "LYNX"]),
        (f"7\n7\n3\nOTTER\nLYNX\nGIRAFFE\n{PACKED}", ROWS, ["OTTER", "LYNX", "GIRAFFE"]),
        (f"{PACKED}\nZQRETTO\nLYNX", ROWS, ["ZQRETTO", "LYNX"]),
        (f"{PACKED[:31]}\n\n{PACKED[32:]}\n\nOTTER, LYNX", ROWS, ["OTTER", "LYNX"]),
        (f"{SPACED}\n\n{SPACED.replace('Q', '.').lower()}\n\nOTTER", ROWS, ["OTTER"]),
        (
            SPACED.replace("Z\n", "Z     OTTER\n").replace("B\n", "B     SEA COW\n"),
            ROWS,
            ["OTTER", "SEA COW"],
        ),
        ("2\nABC\nDEF\n2\nAEF\nCED", ("ABC", "DEF"), ["AEF", "CED"]),
        ("ABC\nDEF\n\nContains: AEF, CED", ("ABC", "DEF"), ["AEF", "CED"]),
        ("  1 2 3\nA C A T\nB X O X\nC D O G\nCAT", ("CAT", "XOX", "DOG"), ["CAT"]),
        ("    A\n  C A T\nD O G X Y\n\nCAT, DOG", ("..A..", ".CAT.", "DOGXY"), ["CAT", "DOG"]),
        (",A,\nC,A,T\n,Y,\n\nCAT", (".A.", "CAT", ".Y."), ["CAT"]),
        ("##A##\n#CAT#\nDOGXY\nContains: CAT", ("..A..", ".CAT.", "DOGXY"), ["CAT"]),
        ("к о т\nд о м\nСлова: кот, дом", ("кот", "дом"), ["кот", "дом"]),
        (json.dumps({"grid": ROWS, "words": LIST}), ROWS, LIST),
        (json.dumps({"Puzzle": list(map(list, ROWS)), "word_list": [{"word": "LYNX"}]}), ROWS, ["LYNX"]),
        (json.dumps({"puzzle": {"grid": SPACED, "words": "LYNX, HERO"}}), ROWS, ["LYNX", "HERO"]),
        (f"```text\n{SPACED}\nContains: \x1b[1;31mLYNX\x1b[0m\n```\n", ROWS, ["LYNX"]),
        (f"sep=,\nOTTER,LYNX\n{SPACED.replace(' ', ',')}", ROWS, ["OTTER", "LYNX"]),
        (f"River report\nOTTER,LYNX,HERO\n{SPACED}", ROWS, ["OTTER", "LYNX", "HERO"]),
        ("// saved on Monday\n" + json.dumps({"grid": ROWS, "words": LIST}), ROWS, LIST),
        (f"{PACKED}\n\nZEBRA\nTIGER", ROWS, ["ZEBRA", "TIGER"]),
        ("CATDOG\n\nCAT\nGOD", ("CATDOG",), ["CAT", "GOD"]),
        ("O X\nN O\n\nOX, NO, ON", ("OX", "NO"), ["OX", "NO", "ON"]),
        (json.dumps({"grid": ROWS, "animals": LIST}), ROWS, LIST),
        (f"{SPACED}\n\nOTTER, LYNX\n\nMade with Grid Maker at example.com", ROWS, ["OTTER", "LYNX"]),
        (f"<pre>\n{SPACED}\n</pre>\n<ul><li>OTTER</li><li>LYNX</li></ul>", ROWS, ["OTTER", "LYNX"]),
        (
            GRIDS["commas"](ROWS).replace("Z\n", "Z,OTTER\n").replace("B\n", "B,LYNX\n"),
            ROWS,
            ["OTTER", "LYNX"],
        ),
        (SPACED, ROWS, []),
        (f"River life\n\n{PACKED}\n", ROWS, []),
    ],
)
def test_other_layouts(text, rows, words):
    puzzle, codes = read(text)
    assert (puzzle.rows, texts(puzzle), codes) == (rows, words, [])
    assert is_puzzle(Document("p.txt", text))


@pytest.mark.parametrize("grid", ["packed", "spaced", "commas"])
@pytest.mark.parametrize("listing", ["lines", "commas", "contains"])
@pytest.mark.parametrize("page", ["list below", "list above", "title"])
def test_each_of_several_puzzles_keeps_its_own_list(grid, listing, page):
    lists = [POOL[:4], POOL[4:8], POOL[8:11]]
    made = [(generate(words, GenerateOptions(size=11), print).puzzle.rows, words) for words in lists]
    text = "\n".join(PAGES[page].format(grid=GRIDS[grid](rows), list=LISTS[listing](w)) for rows, w in made)
    assert is_puzzle(Document("p.txt", text))
    puzzles = read_puzzles(Document("p.txt", text), SearchOptions(), lambda *problem: pytest.fail(problem[2]))
    assert [(puzzle.rows, texts(puzzle)) for puzzle in puzzles] == made


def test_a_long_list_of_one_length_is_no_grid():
    words = ["OTTER", *map("".join, islice(product(string.ascii_uppercase, repeat=5), 49_999))]
    text = f"{PACKED}\n\n" + "\n".join(words)
    assert is_puzzle(Document("p.txt", text))
    puzzle, codes = read(text)
    assert (puzzle.rows, texts(puzzle), codes) == (ROWS, words, [])


def test_json_may_hold_several_puzzles():
    text = json.dumps([{"grid": ROWS, "words": [word], "title": word} for word in LIST])
    assert [puzzle.title for puzzle in read_puzzles(Document("p", text), SearchOptions(), print)] == LIST


@pytest.mark.parametrize(
    ("text", "code", "option", "words"),
    [
        ("ABC\nDEF\n\nAEF\nCED", "layout", {"grid_lines": "4-5"}, ["ABC", "DEF"]),
        (f"{PACKED}\nGIRAFFE\nLYNX", "layout", {"grid_lines": "1-7"}, ["GIRAFFE", "LYNX"]),
        (f"A N I M A L S\n\n{SPACED}\nLYNX", "layout", {"grid_lines": "3-9"}, ["LYNX"]),
        (f"{PACKED}\n\nRED FOX", "phrase", {"phrases": False}, ["RED", "FOX"]),
        (f"{PACKED}\n\nOTTER, WHO?", "wildcard", {"wildcards": False}, ["OTTER", "WHO?"]),
        (f"{PACKED}\n\nOTTER\nThis one was far too easy for me.", "remark", {"words": ("LYNX",)}, ["LYNX"]),
        (f"7\n{PACKED}\n3\nOTTER\nLYNX", "count", {"words": ("LYNX",)}, ["LYNX"]),
        (f"{PACKED}\n\nOTTER, Otter", "repeated-word", {"words": ("LYNX",)}, ["LYNX"]),
    ],
)
def test_a_doubt_is_told_and_an_option_settles_it(text, code, option, words):
    assert read(text)[1] == [code]
    puzzle, codes = read(text, **option)
    assert (texts(puzzle), codes) == (words, [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("ABC\nDEFG\nHIJ\nContains: ABC", 2, "row 2 of the grid has 4 cells; expected 3"),
        ("3\nABC\nDEFG\nHIJ\n1\nABC", 3, "row 2 of the grid has 4 cells; expected 3"),
        ("A B C\nD E F G\nH I J\nContains: ABC", 2, "row 2 of the grid has 4 cells; expected 3"),
        (PACKED.replace("K", "0", 1) + "\n\nOTTER\nHERO", 2, "cell 3 is '0'"),
        (SPACED.replace("K W", "KW", 1) + "\n\nOTTER\nHERO", 2, "cell 3 is 'KW'"),
        (f"8\n{SPACED}\n2\nOTTER\nLYNX", 1, "promises a grid of 8 rows, but the grid has 7"),
        (f"7\n{SPACED[14:]}\n2\nOTTER\nLYNX", 1, "promises a grid of 7 rows, but the grid has 6"),
        (f"7x8\n{PACKED}\nOTTER\nLYNX", 1, "promises a grid of 7x8"),
        (f"{SPACED}\nContains:", None, "no words follow"),
        ('{"grid": ["AB",\n"CD"], "words": ["AB"', 2, "not valid JSON"),
        ('{"words": ["AB"],\n"grid": ["AB", "CDE", "FG"]}', 2, "row 2 of the grid has 3 cells"),
        ('{"grid": ["AB", "CD"],\n"words": [1]}', 2, "list of strings"),
    ],
)
def test_a_broken_puzzle_is_recognised_and_rejected(text, line, cause):
    assert is_puzzle(Document("p.txt", text))
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert caught.value.problem.line == line


def test_a_ragged_grid_alone_names_its_row():
    with pytest.raises(InputError, match="row 2 of the grid has 4 cells"):
        read("ABC\nDEFG\nHIJ")


@pytest.mark.parametrize("grid", ["packed", "spaced", "commas"])
@pytest.mark.parametrize("listing", ["lines", "commas", "contains"])
@pytest.mark.parametrize("page", ["list below", "list above", "list right below", "title"])
def test_one_damaged_row_is_never_read_in_silence(grid, listing, page):
    for at, row in enumerate(ROWS):
        for damaged in (row[:-1], row + "X", row[:3] + "7" + row[4:], row[:-2]):
            rows = (*ROWS[:at], damaged, *ROWS[at + 1 :])
            text = PAGES[page].format(grid=GRIDS[grid](rows), list=LISTS[listing](LIST))
            assert is_puzzle(Document("p.txt", text)), text
            with pytest.raises(InputError) as caught:
                read(text)
            assert text.split("\n")[caught.value.problem.line - 1] == GRIDS[grid]([damaged]), text


def test_a_grid_beyond_the_limit_is_refused():
    with pytest.raises(InputError, match="more than 2,000 rows or columns"):
        read("\n".join(["ABCDEFG" * 300] * 3) + "\nContains: CAB")


CLUTTER = [
    "",
    "Dear all,\n\nThe club meets on Monday. Bring a pen.\n\nThanks\nSam\n",
    "apple\nbread\ncrane\ndrift\neagle\nflint\n",
    "crane\nslate\nabout\nnymph\nirate\nglyph\n",
    "cat\ncats\nbats\nbat\nrats\n",
    "aa\naah\naahed\naahs\naals\nab\naba\n",
    "\n".join(sorted(a + b + c + "ZZXQ" for a in "ABCD" for b in "KLM" for c in "RST")),
    "name,grade\nAnn,A\nBob,B\nCy,C\n",
    "q1,q2,q3,q4\nY,N,Y,Y\nN,N,Y,N\nY,Y,Y,N\nN,Y,N,N\n",
    ">gene\nACGTACGGTCAT\nTTGACCGATGCA\nGGCATCGATCGG\nCCATGGCTAGCT\n",
    "2024-01-01 INFO started\n2024-01-01 INFO stopped\n",
    f"# Solver\n\nRun it like this:\n\n```\n{SPACED}\nContains: OTTER\n```\n",
    "grid = [\n" + each("    {},", map(list, ROWS)) + "\n]\nprint(grid)\n",
    "Lines: 10\nWords: 120\nCharacters: 700\n",
    "Words: 1,200\n\nIt was a dark night.\n",
    "Words: they are all that we have, and we should choose them with the greatest of care.\n",
    '{"name": "x", "rows": [[1, 2], [3, 4]]}',
    '{"grid": {"columns": 12}, "words": 100}',
    "[1, 2, 3]",
    each("+ + {} + + + + + + +", "QUICKBROWN"),
    "Bread\nCakes\nContains: nuts, milk\n",
]


@pytest.mark.parametrize("text", CLUTTER, ids=range(len(CLUTTER)))
def test_other_text_is_not_recognised(text):
    assert not is_puzzle(Document("other.txt", text))
    assert not is_request(Document("other.txt", text))


@pytest.mark.parametrize(
    ("text", "words", "title"),
    [
        ("Words: THIS, PUZZLE, ROCKS", ["THIS", "PUZZLE", "ROCKS"], None),
        ("words : this puzzle rocks socks\n", ["this", "puzzle", "rocks", "socks"], None),
        ("Words: New Hampshire,", ["New Hampshire"], None),
        ("Pets\n\n# for Friday\nWords:\n1. cat\n2. guinea pig\n", ["cat", "guinea pig"], "Pets"),
        ("Words:\nCAT\nDOG\nRAT\n\nHORSE\nSHEEP\n", ["CAT", "DOG", "RAT", "HORSE", "SHEEP"], None),
        ("Words: CAT, DOG,\nHORSE\nSHEEP\n", ["CAT", "DOG", "HORSE", "SHEEP"], None),
        ("Title: Pets\nWords: cat; dog", ["cat", "dog"], "Pets"),
    ],
)
def test_requests(text, words, title):
    assert is_request(Document("w.txt", text))
    assert read_request(Document("w.txt", text), print) == (words, title, {})


def test_a_request_takes_the_options_of_the_generator():
    text = "Difficulty: Easy\nWords: oak, elm\nSize: 9x8\nSecret: yew, ash\nBlocklist: off\nSeed: 4"
    assert is_request(Document("w.txt", text))
    request = read_request(Document("w.txt", text), print)
    assert request.texts == ["oak", "elm"]
    assert request.over(GenerateOptions(directions=("W",), lowercase=True)) == GenerateOptions(
        difficulty="easy", size="9x8", secret=("yew", "ash"), blocklist=False, seed=4, lowercase=True
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Words:\n", "no words"),
        ("Words: AB, CD\nSize: big", "is no size"),
        ("Words: AB, CD\nDificulty: easy", "difficulty"),
        ("Size: 9\nWords: AB, CD\nSize: 8", "given twice"),
    ],
)
def test_a_broken_request_is_recognised_and_rejected(text, cause):
    assert is_request(Document("w.txt", text))
    with pytest.raises(InputError, match=cause):
        read_request(Document("w.txt", text), print)


@pytest.mark.parametrize("grid", [PACKED, SPACED])
def test_words_with_a_grid_are_no_request(grid):
    assert not is_request(Document("w.txt", f"Words: OTTER, LYNX\n{grid}"))
    assert not is_request(Document("w.txt", f"Words:\nOTTER\nLYNX\n\n{grid}"))


def ignore(*warning):
    pass


def check_puzzles(document):
    for puzzle in read_puzzles(document, SearchOptions(), ignore):
        rows = puzzle.grid.rows
        assert len({len(row) for row in rows}) == 1
        assert all(word for _, word in puzzle.entries)
        solution = solve(puzzle.grid, puzzle.entries, SearchOptions(), ignore)
        used = {cell for found in solution.occurrences for cell in found.cells(puzzle.grid)}
        unused = [letter for y, row in enumerate(rows) for x, letter in enumerate(row) if (x, y) not in used]
        assert solution.leftover() == "".join(unused).replace(".", "")
        texts_kept = "".join([*rows, puzzle.title or "", *texts(puzzle)])
        assert not re.search("[\ud800-\udfff]", texts_kept)  # no table can hold a lone surrogate


def check_request(document):
    words = read_request(document, ignore).texts
    assert words
    assert all(word.strip() for word in words)


def check_any_bytes(data):
    """Returns the kind that the file is taken for, if any, and whether its reader accepted it."""
    try:
        document = Document("p.txt", decode(data))
    except InputError:
        return None
    readers = (
        ("puzzle", is_puzzle(document), check_puzzles),
        ("request", is_request(document), check_request),
    )
    assert not all(is_own for _, is_own, _ in readers)
    fate = None
    for kind, is_own, check in readers:  # a command reads a file whatever it looks like
        try:
            check(document)
            outcome = "read"
        except InputError as error:
            outcome, line = "rejected", error.problem.line
            assert line is None or 1 <= line <= document.text.count("\n") + 1
        if is_own:
            fate = kind, outcome
    return fate


FRAGMENTS = [*"\n\n\n ,;\t|.-#\"'?:1ßé²A", "A B C", "CAT", "Words:", "Answers:", "3x3", SPACED, PACKED]
FRAGMENTS += ['{"grid":', '"words":', '["AB"', "[", "]", "}", "null", '"\\ud800"']


@example("0\n10\n5\nǆtest\nprogram\njava\npython\nwiCATldf".encode())
@example(json.dumps({"grid": ROWS, "words": ["LYNX\ud800"], "title": "\ud800"}).encode())
@given(
    st.binary() | st.lists(st.sampled_from(FRAGMENTS), max_size=30).map(lambda parts: "".join(parts).encode())
)
def test_any_bytes_give_a_record_or_a_located_error(data):
    check_any_bytes(data)


def test_near_misses_give_a_record_or_a_located_error():
    """Fragments alone seldom add up to a puzzle or a request, so here they are put into one."""
    starts = [
        f"{SPACED}\nContains: OTTER, LYNX",
        f"Words: OTTER, LYNX\n{PACKED}",
        json.dumps({"grid": ROWS, "words": LIST}),
        "Words: OTTER, LYNX",
        "Words: OTTER, LYNX\nSize: big",
    ]
    random, fates = Random(1), Counter()
    for text in starts * 100:
        for fragment in random.choices(FRAGMENTS, k=random.randint(1, 2)):
            at = random.randint(0, len(text))
            text = text[:at] + fragment + text[at:]
        fates[check_any_bytes(text.encode())] += 1
    for kind in ("puzzle", "request"):
        assert min(fates[kind, "read"], fates[kind, "rejected"]) >= 10, fates

"""Tables of leaves, on a house rule with few enough to write out."""

import gzip
import random
from dataclasses import replace

import numpy as np
import pytest

from lexmill.lexicon.tiles import to_text
from lexmill.scrabble.leaves.formats import read_csv, write_klv
from lexmill.scrabble.leaves.leave_files import SHIPPED, OtherTilesError, load_leaves, open_leaves
from lexmill.scrabble.leaves.numbering import number_leaves, possible_leaves
from lexmill.scrabble.rules import open_rules, shipped_rules
from lexmill.support.errors import LexmillError

HOUSE = """rack_size = 3
[tiles]
"?" = {count = 1, value = 0}
A = {count = 9, value = 1}
CH = {count = 1, value = 5}
"""
WORTH = {"?": 25.5, "?A": 27, "?[CH]": 20.125, "A": 1, "AA": -4.25, "A[CH]": 0, "[CH]": -2}
CLEAN = "".join(f"{leave},{value}\n" for leave, value in WORTH.items())


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    return open_rules(str(tmp_path / "house.toml"))


@pytest.fixture
def read(rules, tmp_path):
    def call(content):
        (tmp_path / "table").write_bytes(content if isinstance(content, bytes) else content.encode())
        table, leaves = load_leaves(open_leaves(tmp_path / "table"), rules), possible_leaves(rules)
        values = table[number_leaves(leaves, rules.tiles)] / 1000
        return dict(zip(to_text(leaves, rules.tiles), values, strict=True))

    return call


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "leave,value\n" + CLEAN + ",\n\n",
        "# ours\n" + CLEAN.lower().replace("?a,", "a?,").replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "".join(f'"{leave}","{value}"\n' for leave, value in WORTH.items()),
        CLEAN + ",3\nAAA,9\nA,1\n",  # neither the empty leave nor a whole rack has a value
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=["clean", "header", "typed", "semicolons", "tabs", "quoted", "surplus", "gzip"],
)
def test_csv_as_people_save_it(saved, read):
    assert read(saved) == WORTH


@pytest.mark.parametrize("label", ["Total", "TOTAL", "sum", "Summe:"])
def test_a_row_that_sums_the_others_is_no_leave(label, read):
    total = f"{label},{sum(WORTH.values()):.2f}\n"
    assert read(CLEAN + total) == read("leave,value\n" + total + CLEAN) == WORTH


def test_a_word_with_a_value_of_its_own_is_a_leave_unless_it_is_written_as_a_label():
    tiles, rows = shipped_rules("standard").tiles, "?,25\nERS,11\nQU,-3\n"
    for leave in ("TOTAL,4", "total,4", "ALOTT,33"):
        assert read_csv(rows + leave, tiles)[2] == [1, 2, 3, 4]
    assert read_csv(rows.title() + "Total,4", tiles)[2] == [1, 2, 3, 4]
    with pytest.raises(LexmillError, match="'Mean' looks like a label") as caught:
        read_csv(rows + "Mean,11", tiles)
    assert caught.value.line == 4


def test_the_older_klv_has_values_of_16_bits(read, rules):
    values = np.array(list(WORTH.values()))
    older = write_klv(rules, values)[: -4 * len(values)] + (values * 256).astype("<i2").tobytes()
    assert read(older) == WORTH
    with pytest.raises(LexmillError, match="damaged"):
        read(older[:-2])


def test_klv_is_read_as_it_was_written(read, rules):
    assert read(write_klv(rules, np.array(list(WORTH.values())))) == WORTH


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (CLEAN + "AA,much\n", r"table:8: cannot read 'AA,MUCH'"),
        (CLEAN + "A?,3\n", r"table:8: the leave A\? is listed twice"),
        ("A,1e9\n", r"table:1: the leave A is worth .* the limit is 1,000"),
        ("leave,value\n?,n/a\n" + CLEAN, "table:2: cannot read"),
        ("leave,value\n", "there are no leaves"),
    ],
)
def test_a_fault_is_named_with_its_line(content, says, read):
    with pytest.raises(LexmillError, match=says):
        read(content)


def test_a_damaged_klv_is_read_or_refused(read, rules):
    sound, chance, refused = write_klv(rules, np.array(list(WORTH.values()))), random.Random(1), 0
    for _ in range(200):
        data = bytearray(sound[: chance.choice([len(sound), chance.randrange(1, len(sound))])])
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            read(bytes(data))
        except LexmillError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("name", ["french", "polish", "spanish"])
def test_english_leaves_do_not_serve_other_tiles(name):
    with pytest.raises(OtherTilesError, match=f"made for other tiles than the rules '{name}' have"):
        load_leaves(open_leaves(SHIPPED), shipped_rules(name))


def test_rules_with_too_many_leaves_are_refused_before_any_is_read():
    with pytest.raises(OtherTilesError, match="a table holds"):
        load_leaves(open_leaves(SHIPPED), replace(shipped_rules("polish"), rack_size=9))

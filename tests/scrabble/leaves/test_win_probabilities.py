import re

import numpy as np
import pytest

from lexmill.scrabble.leaves.leave_files import SHIPPED
from lexmill.scrabble.leaves.win_probabilities import LEADS, load_table, write_csv
from lexmill.support.errors import LexmillError
from tests.helpers import GAME, QUICK_REVIEW

CHANCES = np.array([(LEADS + 400) / 1000, (LEADS + 500) / 1000])
CLEAN = write_csv(CHANCES).decode()
HEADING, *ROWS = CLEAN.splitlines(keepends=True)
SAVED = {
    "clean": CLEAN,
    "semicolons": "\ufeff" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "quoted": re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', CLEAN),
    "title and blanks": "Our chances,,\n\n" + CLEAN.replace("\n", ",,\n,,\n") + "# the end\n",
    "empty first column": re.sub("(?m)^(?=.)", ",", CLEAN),
    "no heading": "".join(ROWS),
    "sorted": HEADING + "".join(sorted(ROWS)),
    "columns swapped": re.sub(r",(.*),(.*)", r",\2,\1", CLEAN),
    "percent": re.sub(r"0\.(\d\d)(\d\d)", r"\1.\2%", CLEAN),
    "minus sign": CLEAN.replace("-", "\u2212"),
}


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "c.csv").write_bytes(text.encode())
        return load_table(tmp_path / "c.csv", "")

    return call


@pytest.mark.parametrize("form", SAVED)
def test_as_spreadsheets_save_it(form, read):
    assert read(SAVED[form]).tolist() == np.rint(10_000 * CHANCES).tolist()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (CLEAN + "Total,320,400\n", ":803: cannot read 'Total'"),
        (CLEAN + "401,1,1\n", ":803: the lead is 401"),
        (CLEAN + "0,1,1\n", ":803: the lead 0 is listed twice"),
        (CLEAN.replace("-399,0.0010", "-399,10"), ":3: '10' is no chance"),
        (CLEAN.replace("-399,0.0010", "-399"), ":3: this row has 1 chances; expected 2"),
        (CLEAN.replace("lead,1,2", "lead,1,3"), ":1: expected a column for each count"),
        (HEADING + "".join(ROWS[:-1]), ": there is no row for the lead 400"),
        ("", ": there are no chances"),
    ],
    ids=range(8),
)
def test_a_fault_is_named_with_its_line(text, says, read):
    with pytest.raises(LexmillError, match=f"c.csv{says}"):
        read(text)


def test_a_bad_file_stops_the_run(archive):
    (archive.root / "own.klv2").symlink_to(SHIPPED)
    (archive.root / "own.chances.csv").write_text(CLEAN + "Total,320,400\n")
    archive.set_job(f'leaves = "own.klv2"\nreview = "all"\n{QUICK_REVIEW}')
    with pytest.raises(LexmillError, match=r"own\.chances\.csv:803"):
        archive.write({"g.gcg": GAME}).run()

import subprocess
import sys

import pytest

import lexmill
from tests.helpers import GAME, POSITION

SCRIPT = """
import lexmill
results = lexmill.run("in", "out", wordlist="words.txt", write_report=False)
print(results.sql("SELECT count(*) FROM games").item())
"""


def test_a_script_needs_no_main_guard_and_gets_nothing_printed(archive):
    (archive.write({"g.gcg": GAME}).root / "use.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "use.py"], cwd=archive.root, text=True) == "1\n"


def test_importing_it_is_light():
    program = "import sys, lexmill; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "lexmill" in imported
    assert not {"numpy", "numba", "polars", "pyarrow", "rich", "msgspec"} & set(imported)


def test_functions_of_one_board_rack_or_word_search_do_without_polars():
    names = "best_moves, rack_words, solve_word_search, generate_word_search"
    program = f"import sys; from lexmill import {names}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert ("lexmill.api.moves" in imported, "polars" in imported) == (True, False)


def test_every_name_is_there():
    assert [name for name in dir(lexmill) if getattr(lexmill, name).__name__ != name] == []
    assert {"run", "Results", "best_moves", "InputError"} <= set(dir(lexmill))
    assert not hasattr(lexmill, "nothing")


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"wokers": 2}, "'wokers': unknown key; did you mean 'workers'?"),
        ({"top": 0}, "'top': Expected `int` >= 1"),
        ({"wordlist": "nowhere.txt"}, "no such file"),
        ({"report": {"titel": "x"}}, "'report.titel': unknown key"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_is_made(settings, says, archive):
    with pytest.raises(lexmill.InputError) as raised:
        lexmill.run(archive.write({"g.gcg": GAME}).inputs, archive.out, **settings)
    assert says in raised.value.cause
    assert not archive.out.exists()


def test_settings_outrank_the_job_file_and_strict_raises_after_publishing(archive):
    archive.set_job("top = 5\nwrite_report = false\nworkers = 1")
    archive.write({"p.cgp": POSITION, "torn.gcg": ""})
    with pytest.raises(lexmill.LexmillError, match="1 file was rejected"):
        lexmill.run(archive.inputs, archive.out, job=archive.job, top=2, strict=True)
    assert archive.rows("moves", "rank") == [1, 2]

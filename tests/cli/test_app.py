import subprocess
import sys

import pytest

from lexmill.scrabble.rules import NAMES

COMMANDS = ["run", "index", "status", "query", "report", "best-move", "score", "rack", "search", "generate"]


@pytest.mark.parametrize("command", ["", *COMMANDS])
@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help_works_everywhere(command, flag, lexmill):
    said = lexmill(*command.split(), flag)
    assert (said.status, said.out.startswith(f"Usage: lexmill {command}")) == (0, True)


def test_help_names_every_rule_set(lexmill):
    said = "".join(lexmill("run", "--help").out.split())
    assert [name for name in NAMES if f"{name}," not in said] == []


def test_help_imports_nothing_heavy():
    program = "import sys; from lexmill.cli.app import main; main(['--help']); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "typer" in imported
    assert not {"numpy", "numba", "polars", "rich", "jinja2"} & set(imported)


@pytest.mark.parametrize(
    "arguments", [["nope"], ["run", "--top", "0"], ["run", "--workers", "0"], ["best-move"]]
)
def test_wrong_usage_is_exit_2(arguments, lexmill):
    assert lexmill(*arguments)[:2] == (2, "")


@pytest.mark.parametrize("command", ["best-move", "score"])
def test_a_missing_file_is_one_line_and_exit_1(command, lexmill):
    assert lexmill(command, "nowhere.txt") == (1, "", "error: nowhere.txt: No such file or directory\n")


def test_even_our_own_faults_show_no_traceback(lexmill, monkeypatch):
    monkeypatch.delenv("LEXMILL_TRACEBACK", raising=False)
    monkeypatch.setattr("lexmill.scrabble.rack_words.draw_rack", lambda *_: 1 / 0)
    said = lexmill("rack")
    assert (said.status, said.err.startswith("error: a fault in lexmill (ZeroDivisionError")) == (1, True)

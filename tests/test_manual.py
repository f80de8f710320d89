"""The commands and examples of the README and the manual, run as they are written."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import lexmill as interface

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.slow


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("inputs", "jobs"):
        shutil.copytree(ROOT / name, folder / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield folder


def test_every_command_succeeds(clone, lexmill):
    """The README goes first: its `make run` makes what the others read. `.ci/run` does the installing."""
    make_run = re.search(r"^run:.*\n\t\$\(BIN\)/(.*)", (ROOT / "Makefile").read_text(), re.M)[1]
    pages = [
        "README.md",
        "docs/equity.md",
        "docs/nightly.md",
        "docs/printing.md",
        "docs/publishing.md",
        "docs/querying.md",
        "docs/review.md",
        "docs/word-search.md",
    ]
    lines = [line for page in pages for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(re.sub("^make run", make_run, line), comments=True) for line in lines]
    commands = [words[1:] for words in commands if words[0] == "lexmill" and "--scheduler" not in words]
    assert len(commands) > 15
    for command in commands:
        said = lexmill(*command)
        assert said.status == 0, (command, said.err)
        assert said.out or {"--output", "-o", "--into"} & set(command), command
    assert all((clone / name).stat().st_size for name in ("outputs/report/index.html", "trees.pdf"))


@pytest.mark.parametrize("page", ["docs/equity.md", "docs/games.md", "docs/review.md", "docs/scrabble.md"])
def test_commands_print_what_the_manual_shows(page, clone, lexmill):
    assert blocks(page, "console")
    for block in blocks(page, "console"):
        command, *shown = block.splitlines()
        printed = lexmill(*shlex.split(command)[2:]).out.splitlines()[: len(shown)]
        assert [line.split() for line in printed] == [line.split() for line in shown]


def test_the_readmes_python(clone, capsys):
    (example,) = blocks("README.md", "python")
    exec(example, {})
    assert "Rackety Bot" in capsys.readouterr().out


def test_the_python_page(clone):
    failed, attempted = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, attempted > 20) == (0, True)


def test_the_manual_has_every_public_name():
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("python.md", "scrabble.md"))
    assert [name for name in interface.__all__ if not re.search(rf"\b{name}\b", manual)] == []

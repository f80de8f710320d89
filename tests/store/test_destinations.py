import pytest

from tests.helpers import GAME


@pytest.mark.parametrize("command", [["review", "in/g.gcg"], ["generate", "oak", "elm"], ["learn"]])
def test_no_command_writes_over_a_file_of_the_store(command, archive, lexmill, monkeypatch):
    archive.write({"g.gcg": GAME}).run()
    monkeypatch.chdir(archive.root)
    before = (archive.out / "CURRENT.txt").read_bytes()
    said = lexmill(*command, "--output", "out/CURRENT.txt")
    assert (said.status, "lexmill's own" in said.err) == (1, True)
    assert (archive.out / "CURRENT.txt").read_bytes() == before

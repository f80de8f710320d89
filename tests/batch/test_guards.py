import shutil

import pytest

from pipeline.errors import LexmillError
from tests.support import POSITION

FILES = {f"{folder}/{n}.cgp": POSITION for folder in "abc" for n in range(8)}


@pytest.mark.parametrize("lost", [["."], ["a", "b", "c"], ["a", "b"]], ids=["missing", "empty", "most"])
def test_a_loss_needs_the_flag(lost, archive):
    archive.write(FILES | {".hidden": ""}).run()
    before = archive.tables()
    for folder in lost:
        shutil.rmtree(archive.inputs / folder)
    with pytest.raises(LexmillError, match="--accept-loss"):
        archive.run()
    assert archive.tables() == before
    archive.run(accept_loss=True)
    assert archive.table("positions").height == (8 if lost == ["a", "b"] else 0)


def test_a_smaller_loss_or_a_move_is_no_accident(archive):
    archive.write(FILES).run()
    shutil.rmtree(archive.inputs / "a")
    (archive.inputs / "b").rename(archive.inputs / "d")
    assert archive.run().figures["removed"] == 16


def test_a_mistyped_input_folder_creates_nothing(archive):
    with pytest.raises(LexmillError, match="does not exist"):
        archive.run(inputs=archive.root / "typo")
    assert not archive.out.exists()


def test_a_ruined_word_list_stops_the_run(archive):
    archive.write(FILES).run()
    archive.wordlist.write_text("")
    with pytest.raises(LexmillError, match="it has no words"):
        archive.run()
    assert archive.table("positions").height == 24

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lexmill.jit.kernels import code_folder
from lexmill.lexicon.indices import cached_index
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.rules import shipped_rules
from lexmill.support import cache
from tests.helpers import GAME


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_dir", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def indexed(path, words):
    path.write_text(words)
    return cached_index(open_wordlist(path), shipped_rules("standard").tiles)[1]


def test_only_the_present_edition_of_a_list_is_kept(own_cache, tmp_path):
    editions = [indexed(tmp_path / "club.txt", words) for words in ("cat", "cat dog", "cat dog emu")]
    assert [folder.exists() for folder in editions] == [False, False, True]


def test_an_edition_stays_while_another_path_has_it(own_cache, tmp_path):
    shared = indexed(tmp_path / "club.txt", "cat")
    assert indexed(tmp_path / "copy.txt", "cat") == shared
    indexed(tmp_path / "club.txt", "dog")
    assert shared.exists()
    indexed(tmp_path / "copy.txt", "dog")
    assert not shared.exists()


def test_what_is_long_unused_goes(own_cache, tmp_path):
    used, unused = indexed(tmp_path / "used.txt", "cat"), indexed(tmp_path / "unused.txt", "dog")
    long_ago = time.time() - (cache.KEPT_DAYS + 1) * 24 * 60 * 60
    for path in own_cache.rglob("*"):
        os.utime(path, (long_ago, long_ago))
    indexed(tmp_path / "used.txt", "cat")
    assert (used.exists(), unused.exists()) == (True, False)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: b"T" + data[1:]])
def test_any_damage_shows(damage, tmp_path):
    cache.write_checked(tmp_path / "file", b"tiles")
    assert cache.read_checked(tmp_path / "file") == b"tiles"
    (tmp_path / "file").write_bytes(damage((tmp_path / "file").read_bytes()))
    assert cache.read_checked(tmp_path / "file") is None


@pytest.mark.slow
def test_a_run_mends_the_cache_and_says_so(archive, tmp_path):
    def night():
        command = [Path(sys.executable).with_name("lexmill"), "run", archive.inputs, "--job", archive.job]
        shutil.rmtree(archive.out, ignore_errors=True)
        environment = os.environ | {cache.VARIABLE: str(own)}
        done = subprocess.run(
            [*command, "--out", archive.out], env=environment, capture_output=True, check=True
        )
        return "warning: rebuilding damaged files of the cache" in done.stderr.decode()

    expected = archive.write({"g.gcg": GAME}).clean_tables()
    own = tmp_path / "cache"
    shutil.copytree(code_folder(), own / "kernels" / code_folder().name, ignore=shutil.ignore_patterns(".*"))
    assert not night()
    # A worker meets the first, and the run's own process the others.
    for patterns in (["kernels/*/*.notation.*/*.kernel"], ["templates/*", "indices/*/*.*", "leaves/*/*.*"]):
        for pattern in patterns:
            paths = list(own.glob(pattern))
            assert paths
            for path in paths:
                os.truncate(path, path.stat().st_size // 2)
        assert night()
        assert archive.tables() == expected
    assert not night()

"""The public functions give the same results from several threads as from one."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

import lexmill as api
from tests.helpers import POSITION, PUZZLE

ROOT = Path(__file__).parents[2]
LOGS = sorted((ROOT / "inputs/league/spring").glob("*.gcg"))[:4]
GRID = PUZZLE.partition("Contains")[0]


def reviewed(log):
    return api.review(log, iterations=20, nodes=1000, candidates=2, on_problem=id).gcg()


REVIEWS = [partial(reviewed, log) for log in LOGS[:2]]  # the second game has a pre-endgame


def calls_on_one_input():
    calls = REVIEWS + [lambda log=log: api.read_game(log, on_problem=id).trace(equity=True) for log in LOGS]
    calls += [partial(api.best_moves, POSITION.replace("D", tile), 20, "equity") for tile in "DLNT"]
    calls += [partial(words, "retain?") for words in (api.anagrams, api.rack_words, api.rack_combinations)]
    calls += [partial(api.solve_word_search, GRID, min_length=3, bends=bends) for bends in (False, True)]
    words = ["oak", "elm", "ash", "yew"]
    return calls + [lambda n=n: api.generate_word_search(words, seed=n).render("pdf") for n in range(4)]


def assert_same_in_threads(calls, seed):
    calls = random.Random(seed).sample(calls, len(calls))
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(lambda call: call(), calls))
    alone = {call: call() for call in dict.fromkeys(calls)}
    assert together == [alone[call] for call in calls]


@pytest.mark.slow
def test_functions_of_one_input_from_the_first_call_on():
    """In a new process, the threads also race to import modules and to load kernels."""
    program = f"import {__name__} as t; t.assert_same_in_threads(t.calls_on_one_input(), 1)"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_reviews():
    assert_same_in_threads(REVIEWS, 0)


def test_functions_of_an_archive(archive):
    archive.job.write_text("")
    archive.write({log.name: log.read_bytes() for log in LOGS} | {"p.cgp": POSITION, "w.txt": PUZZLE}).run()
    results = api.Results(archive.out)
    calls = [
        lambda: api.mine(archive.out, count=5).rows(),
        lambda: api.mine(archive.out, tags="endgame").rows(),
        lambda: api.booklet(archive.out).content,
        lambda: api.suggest(archive.out),
        lambda: results.table("standings").collect().rows(),
        lambda: results.sql("SELECT * FROM accuracy").rows(),
        lambda: results.sql("SELECT max(score) FROM turns").rows(),
    ]
    assert_same_in_threads(calls * 3, 2)

"""`lexmill learn` and `lexmill duel`, on a house rule small enough to learn in a second."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.equity import NO_LEAVES
from lexmill.scrabble.learning import self_play, training
from lexmill.scrabble.learning.self_play import Counts, play_games
from lexmill.scrabble.leaves.leave_files import SHIPPED, load_leaves, open_leaves
from lexmill.scrabble.rules import open_rules, shipped_rules
from lexmill.scrabble.setup import Setup
from lexmill.store.destinations import write_to

pytestmark = pytest.mark.slow

HOUSE = """rack_size = 4
bonus = 20
[tiles]
A = {count = 10, value = 1}
E = {count = 10, value = 1}
S = {count = 6, value = 1}
T = {count = 10, value = 1}
Q = {count = 4, value = 5}
"?" = {count = 2, value = 0}
"""
WORDS = (
    "at ta as ae et te es eat tea ate sat set sea tat teas seat east eats sate tats test state taste tease"
)


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    (tmp_path / "words.txt").write_text(WORDS.replace(" ", "\n"))
    return "--rules", tmp_path / "house.toml", "--wordlist", tmp_path / "words.txt"


def setup_of(house):
    return Setup(open_rules(str(house[1])), open_wordlist(house[3]))


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_learned_leaves_make_sense_and_beat_score_alone(lexmill, house, tmp_path):
    assert lexmill("learn", *house, "--games", 1500, "--output", tmp_path / "mine.csv").status == 0
    worth = {leave: float(value) for leave, value in rows_of(tmp_path / "mine.csv")[1:]}
    assert worth["?"] > 0 > worth["Q"] > worth["QQ"]  # no word has a Q
    assert worth["AET"] > worth["AAA"]
    said = lexmill("duel", tmp_path / "mine.csv", "score", *house, "--games", 1000)
    rate, margin = map(float, re.search(r"Wins: (.*)% \+/- (.*)%", said.out).groups())
    assert rate - margin > 50
    assert 0 < margin < 4
    assert not list(tmp_path.glob("*.checkpoint"))


@pytest.mark.parametrize("games", [4, 300])
def test_chances_rise_with_the_lead(games, lexmill, house, tmp_path):
    lexmill("learn", *house, "--games", games, "--output", tmp_path / "mine.klv2")
    heading, *rows = rows_of(tmp_path / "mine.chances.csv")
    chances = np.array(rows, float)[:, 1:]
    assert heading == ["lead", *map(str, range(1, 39))]
    assert (np.diff(chances, axis=0) >= 0).all()
    assert games == 4 or (chances[0, :20].max() < 0.05 and chances[-1, :20].min() > 0.95)


def test_the_seed_alone_decides_the_table_in_either_format(lexmill, house, tmp_path, monkeypatch):
    def learned(name, *flags):
        assert lexmill("learn", *house, "--games", 200, "--output", tmp_path / name, *flags).status == 0
        return load_leaves(open_leaves(tmp_path / name), setup_of(house).rules).tolist()

    first = learned("a.csv", "--workers", 1)
    monkeypatch.setattr(self_play, "GAMES_PER_ROUND", 7)
    assert learned("b.klv2", "--workers", 3) == first
    assert learned("c.csv", "--seed", 1) != first


def test_a_cluster_learns_the_same_table(lexmill, house, tmp_path):
    from distributed import LocalCluster

    lexmill("learn", *house, "--games", 100, "--output", tmp_path / "here.csv")
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        lexmill(
            "learn",
            *house,
            "--games",
            100,
            "--output",
            tmp_path / "there.csv",
            "--scheduler",
            cluster.scheduler_address,
        )
    assert rows_of(tmp_path / "there.csv") == rows_of(tmp_path / "here.csv")


@pytest.mark.parametrize("stop_after", [64, 100])  # between two training, and within one
def test_an_interrupted_run_goes_on_to_the_same_table(stop_after, house, tmp_path, monkeypatch):
    def learn(name, progress):
        with ThreadPoolExecutor(1) as executor:
            training.learn(setup_of(house), 200, 0, tmp_path / name, executor, progress, write_to)

    def interrupt(played, _):
        if played > stop_after:
            raise KeyboardInterrupt

    monkeypatch.setattr(self_play, "GAMES_PER_ROUND", 12)
    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", -1)
    learn("whole.csv", lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        learn("broken.csv", interrupt)
    steps = []
    learn("broken.csv", lambda played, _: steps.append(played))
    assert steps[0] == stop_after + 12
    assert rows_of(tmp_path / "broken.csv") == rows_of(tmp_path / "whole.csv")


def test_a_checkpoint_outlives_a_different_flag(lexmill, house, tmp_path, monkeypatch):
    def interrupt(played, _):
        if played > 50:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", -1)
    with ThreadPoolExecutor(1) as executor, pytest.raises(KeyboardInterrupt):
        training.learn(setup_of(house), 200, 0, tmp_path / "a.csv", executor, interrupt, write_to)
    command = ("learn", *house, "--games", 200, "--output", tmp_path / "a.csv")
    before = (tmp_path / "a.csv.checkpoint").read_bytes()
    said = lexmill(*command, "--seed", 1)
    assert (said.status, "but --seed was 0, not 1." in said.err) == (1, True)
    assert (tmp_path / "a.csv.checkpoint").read_bytes() == before
    said = lexmill(*command, "--seed", 1, "--force")
    assert (said.status, "Going on" in said.err) == (0, False)


def test_neither_table_is_replaced_unless_forced(lexmill, house, tmp_path):
    (tmp_path / "a.chances.csv").write_text("ours")
    command = ("learn", *house, "--games", 4, "--output", tmp_path / "a.csv")
    assert "a.chances.csv looks like a table of chances" in lexmill(*command).err
    assert (tmp_path / "a.chances.csv").read_text() == "ours"
    assert lexmill(*command, "--force").status == 0
    assert "a.csv looks like a table of leaves" in lexmill(*command).err


def test_a_table_draws_with_itself_because_deals_are_mirrored(lexmill, house):
    said = lexmill("duel", "score", "score", *house, "--games", 50)
    assert said.out.splitlines()[1:] == ["Wins: 50.00% +/- 0.00%", "Spread: +0.00 +/- 0.00 a game"]


def test_a_game_without_plays_ends_with_each_rack_deducted(house, tmp_path):
    house[3].write_text("aaaaaaa\n")
    setup = setup_of(house)
    tally = Counts.empty(0)
    spreads = play_games(setup.rules, setup.lexicon(), (NO_LEAVES, NO_LEAVES), 0, range(50), tally)
    assert tally.standings[..., 1].sum() == 50 * 6
    assert 0 < np.abs(spreads).max() <= 20


def test_clear_refusals(lexmill, house, tmp_path):
    (tmp_path / "few.csv").write_text("A,1\n")
    assert "lack ?; a duel needs every leave" in lexmill("duel", tmp_path / "few.csv", "score", *house).err
    assert "no leaves are shipped" in lexmill("duel", "shipped", "score", *house).err
    assert "there is no folder" in lexmill("learn", *house, "--output", tmp_path / "no" / "x.csv").err


def test_the_shipped_tables_are_whole_and_small():
    table = load_leaves(open_leaves(SHIPPED), shipped_rules("standard"))
    assert np.count_nonzero(np.abs(table) < 100_000) == 914_624 + 1
    assert len(rows_of(SHIPPED.with_suffix(".chances.csv"))[0]) == 94
    assert sum(path.stat().st_size for path in SHIPPED.parent.iterdir()) < 5_000_000

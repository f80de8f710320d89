"""Verdicts and the lists that follow them, on a real game before and after its review."""

from pathlib import Path

import polars as pl
import pytest
from polars import col

import lexmill
from tests.helpers import HEADER, QUICK_REVIEW, Archive

LEAGUE = Path(__file__).parents[2] / "inputs/league"
TURN = ["source", "item", "turn"]
# DOZED with the blank kept is better than the bingo that is there.
PASSED_UP = HEADER + (
    ">ann: DEEIIQZ 8G QI +22 22\n>bob: IKTUWX? 9D KUTI +21 21\n>ann: DEEIOZ? F9 .E +4 26\n"
    ">bob: EHLTWX? 11D WEX +36 57\n>ann: DDEIOZ? 12A DOZED +49 75\n"
)


def results_of(folder, files, job=""):
    archive = Archive(folder).write(files)
    archive.job.write_text(job)
    archive.run()
    return lexmill.Results(archive.out)


@pytest.fixture(scope="module", params=["equity", "review"])
def judged(request, tmp_path_factory):
    logs = {f"{n}.gcg": (LEAGUE / f"spring/game-0{n}.gcg").read_text("utf-8") for n in (2, 3)}
    job = f'review = "all"\n{QUICK_REVIEW}' if request.param == "review" else ""
    return request.param, results_of(tmp_path_factory.mktemp("judged"), logs, job)


def test_verdicts_take_the_best_evidence(judged):
    evidence, results = judged
    verdicts, turns, reviews = (results.table(name).collect() for name in ("verdicts", "turns", "reviews"))
    assert set(verdicts["judged_by"]) == {evidence}
    assert (verdicts["mistake_kind"].is_null() == (verdicts["mistake"] == "none")).all()
    if evidence == "review":
        columns = [*TURN, "best_move", "mistake"]
        assert verdicts.select(columns).equals(reviews.drop_nulls("played").sort(TURN).select(columns))
    else:
        early = turns.filter(col("bag") > 20, ~col("lost_challenge")).drop_nulls("equity_lost").sort(TURN)
        assert verdicts.select(*TURN, "best_move").rows() == early.select(*TURN, "best_equity_move").rows()


@pytest.mark.parametrize(
    "name", ["misses", "event_misses", "other_misses", "missed_bingos", "every_missed_bingo"]
)
def test_every_list_follows_them(judged, name):
    _, results = judged
    listed = results.table(name).collect()
    verdicts = listed.select(TURN).join(
        results.table("verdicts").collect(), TURN, "left", maintain_order="left"
    )
    assert listed.height or name == "event_misses"
    assert verdicts["mistake"].is_in(["small", "medium", "large"]).fill_null(False).all()
    assert verdicts["best_move"].equals(listed["best_bingo" if "bingo" in name else "better_move"])
    if name.endswith(("bingo", "bingos", "other_misses")):
        assert ((verdicts["mistake_kind"] == "missed_bingo") == ("bingo" in name)).all()


def test_a_bingo_that_was_rightly_passed_up_is_missed_nowhere(tmp_path):
    results = results_of(tmp_path, {"g.gcg": PASSED_UP, "lexmill.toml": 'wordlist = "letterpress"'})
    assert results.sql("SELECT turn FROM turns WHERE bingo_missed").rows() == [(5,)]
    for name in ("missed_bingos", "every_missed_bingo", "missed_words"):
        assert results.table(name).collect().is_empty()
    assert "bingo missed" not in str(lexmill.read_game(PASSED_UP, "letterpress"))
    assert lexmill.mine(results.out, tags="missed-bingo").is_empty()


def test_a_log_that_was_saved_again_half_way_gives_a_miss_once(tmp_path):
    log = HEADER + ">ann: BEJKOUX 8G BOX +24 24\n"
    results = results_of(tmp_path, {"a.gcg": log, "b.gcg": log + ">bob: S 8G ...ES +14 14\n"})
    assert results.table("misses").select("source", "better_move").collect().rows() == [
        ("a.gcg", "8D JUKEBOX")
    ]


@pytest.mark.parametrize(("settings", "listed"), [("", ["ZQ"]), ('wordlist = "enable"', ["ZE", "ZQ"])])
def test_a_word_that_stood_is_no_phony_by_a_list_that_only_stands_in(settings, listed, tmp_path):
    log = HEADER + ">ann: EZ 8G ZE +22 22\n>bob: Q G8 .Q +30 30\n>bob: Q -- -30 0\n"
    results = results_of(tmp_path, {"g.gcg": log, "lexmill.toml": settings})
    assert (
        results.table("phonies").select(pl.col("phony_words").sort()).collect()["phony_words"].to_list()
        == listed
    )


def with_and_without_a_challenge(folder, words, kept, drawn):
    """Ann opens QI, and then exchanges. In the second log, QIS comes off though the list has it."""
    (folder / "words.txt").write_text(f"qi qis {words}")
    log = f"{HEADER}>ann: QI{kept} 8G QI +22 22\n{{}}>ann: {kept}{drawn} -{drawn} +0 22\n"
    logs = [log.format(each) for each in ("", ">bob: S 8G ..S +12 12\n>bob: S -- -12 0\n")]
    return logs, {"wordlist": folder / "words.txt", "on_problem": lambda problem: None}


def test_a_word_that_came_off_is_not_offered_as_a_cross_word(tmp_path):
    logs, options = with_and_without_a_challenge(tmp_path, "stainer", "AENRS", "IT")
    assert [lexmill.read_game(log, **options).turns["best_bingo"][-1] for log in logs] == ["I8 STAINER", None]


def test_nor_is_it_among_the_candidates_of_a_review(tmp_path):
    logs, options = with_and_without_a_challenge(tmp_path, "so jaxi", "AJOSX", "VV")
    found = [lexmill.review(log, **options, iterations=20, candidates=100).candidates for log in logs]
    assert ["I8 SO" in each["move"] for each in found] == [True, False]

import pytest

import lexmill
from tests.league import SPRING, SUMMER, publish


def test_a_later_run_changes_nothing_that_it_gives(tmp_path, monkeypatch):
    league = publish(tmp_path, SPRING)
    monkeypatch.chdir(tmp_path)
    results = lexmill.Results("outputs")
    league.publish(SUMMER)
    monkeypatch.chdir(league.inputs)
    assert (results.snapshot, results.table("games").collect().height) == ("000001", 3)
    assert results.sql("SELECT sum(games) FROM standings").item() == 6
    assert results.table("runs").collect().height == 1
    assert lexmill.Results(league.out).table("games").collect().to_pandas()["event"].nunique() == 2


def test_every_name_is_a_table_even_with_no_rows(tmp_path):
    results = lexmill.Results(publish(tmp_path, {}).out)
    assert [name for name in results.names if results.sql(f"SELECT * FROM {name}").height] == ["runs"]


def test_mistakes_are_named(tmp_path):
    with pytest.raises(lexmill.LexmillError, match="holds no tables yet"):
        lexmill.Results(tmp_path / "typo")
    with pytest.raises(lexmill.LexmillError, match="did you mean 'standings'"):
        lexmill.Results(publish(tmp_path, SPRING).out).table("standing")

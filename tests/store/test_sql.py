import datetime
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path
from unittest.mock import ANY

import duckdb
import polars as pl
import pytest

from lexmill import Results
from lexmill.kinds.registry import TABLES
from lexmill.lexicon.indices import publish_index
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.rules import shipped_rules
from lexmill.store import sql
from lexmill.support import limits
from lexmill.support.errors import LexmillError
from lexmill.tables.games import SCORES, TURNS
from tests.league import EMPTY_BOARD, GAMES, LEAGUE, SPRING, SUMMER, publish

ROOT = Path(__file__).parents[2]
SHIPPED = {
    "anagrams": ({"word": "cat"}, [("tiny", "ACT")]),
    "common-bingos": (
        {},
        [("JUKEBOX", 1, 120, 1), ("SQUEEZE", 1, 120, 1), ("NASTIER", 1, 66, 1), ("RETAINS", 1, 64, 1)],
    ),
    "event-standings": (
        {},
        [
            ("gcg", "spring", "Cat", 2, 1, 0, 1, 1, "spring 2026"),
            ("gcg", "spring", "Ant", 2, 1, 1, 0, 49, "spring 2026"),
            ("gcg", "spring", "Bee", 2, 0, 1, 1, -50, "spring 2026"),
            ("gcg", "summer", "Ant", 1, 1, 0, 0, 100, "summer 2026"),
            ("gcg", "summer", "Bee", 1, 0, 1, 0, -100, "summer 2026"),
            ("plus", "summer", "Cat", 1, 1, 0, 0, 1, "summer 2026"),
            ("plus", "summer", "Ant", 1, 0, 1, 0, -1, "summer 2026"),
            ("plus", "summer", "Dog", 1, 0, 1, 0, -13, "summer 2026"),
            ("plus", "summer", "Bee", 1, 0, 1, 0, -19, "summer 2026"),
        ],
    ),
    "first-move-advantage": ({}, [(4, 62.5, 12.8)]),
    "head-to-head": (
        {"player": "cat", "opponent": "ANT"},
        [
            (datetime.date(2026, 3, 1), "gcg", "spring", 41, 40, 1, "1/g3.gcg"),
            (datetime.date(2026, 6, 1), "plus", "summer", 22, 21, 1, "2/plus.json"),
        ],
    ),
    "missed-bingos": (
        {"player": "bee"},
        [
            ("BEJKOUX", "8D JUKEBOX", 120, "1/g2.gcg", 1, f"{EMPTY_BOARD} BEJKOUX"),
            ("AEINRST", "8B NASTIER", 66, "1/g1.gcg", 1, f"{EMPTY_BOARD} AEINRST"),
        ],
    ),
    "what-changed": ({}, [ANY] * 7),  # on the first night everyone is new; test_snapshots.py has later ones
    "phonies": (
        {},
        [
            ("JO OZ", "Cat", 22, False, "tiny", "1/g3.gcg", 5),
            ("STAINRE", "Bee", 66, True, "tiny", "1/g1.gcg", 3),
        ],
    ),
    "problems": (
        {},
        [
            ("error", "empty", 1, 1, "torn.gcg"),
            ("warning", "absent", 2, 1, "flawed.txt"),
            ("warning", "score-differs", 2, 1, "1/g1.gcg"),
            ("warning", "found-twice", 1, 1, "flawed.txt"),
            ("warning", "unfinished", 1, 1, "2/g5.gcg"),
        ],
    ),
    "recent-runs": ({}, [(1, ANY, "published", 15, 0, 0, 1, ANY, None)]),  # ANY: the clock's
    "scoring-errors": (
        {},
        [("1/g1.gcg", 7, "Ant", "K5 CATS", 10, 12, -2), ("1/g1.gcg", 6, "Bee", "H7 CAT", 6, 5, 1)],
    ),
}


def ask(out, query, parameters=None):
    return Results(out).sql(query, **parameters or {})


def add_index(out, name, words):
    (out / f"{name}.txt").write_text(words)
    publish_index(open_wordlist(out / f"{name}.txt"), shipped_rules("standard").tiles, out / "indices")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = publish(tmp_path_factory.mktemp("league"), LEAGUE).out
    add_index(out, "other", "cat\ngod\n")
    return out


@pytest.mark.parametrize("path", sorted((ROOT / "jobs/queries").glob("*.sql")), ids=lambda path: path.stem)
def test_shipped_queries(out, path):
    parameters, expected = SHIPPED[path.stem]
    assert ask(out, path.read_text(), parameters).rows() == expected
    assert f"`{path.name}`" in (ROOT / "docs/querying.md").read_text("utf-8")


def test_every_table_is_there(out):
    names = set(ask(out, "SHOW TABLES")["name"])
    assert names == set(Results(out).names) >= {"turns", "runs", "prefixes", "solvers", "event_standings"}


def test_describe_says_what_each_column_of_every_table_and_leaderboard_means(out):
    for name in Results(out).names:
        described = ask(out, f'/* about */ describe "{name}";')
        assert described["column_name"].to_list() == Results(out).table(name).collect_schema().names()
        assert all(text and "`" not in text for text in described["description"]), name
    assert "description" not in ask(out, "SELECT player FROM standings").columns


def test_indices_are_joined_and_told_apart(out):
    query = "SELECT lexicon, sum(is_word), count(DISTINCT index_name) FROM prefixes GROUP BY 1 ORDER BY 1"
    assert ask(out, query).rows() == [("other", 2, 1), ("tiny", 11, 1)]


@pytest.mark.parametrize("table", ["signatures", "prefixes"])
def test_index_tables_have_the_same_columns_without_an_index(out, tmp_path, table):
    bare = ask(publish(tmp_path, {}).out, f"SELECT * FROM {table}")
    assert (bare.height, bare.schema) == (0, ask(out, f"SELECT * FROM {table}").schema)


def test_an_index_can_be_queried_before_the_first_run(tmp_path):
    with pytest.raises(LexmillError, match="holds no tables yet"):
        ask(tmp_path, "SELECT 1")
    add_index(tmp_path, "tiny", "cat\nact\ndog\n")
    assert ask(tmp_path, "SELECT count(*) FROM signatures").item() == 3
    with pytest.raises(LexmillError, match="holds no tables yet"):
        ask(tmp_path, "SELECT * FROM games")


def test_a_snapshot_published_meanwhile_is_not_seen(tmp_path, monkeypatch):
    def publishing_first(*arguments, **options):
        league.publish(SUMMER)
        return context(*arguments, **options)

    league = publish(tmp_path, SPRING)
    context = pl.SQLContext
    monkeypatch.setattr(sql.pl, "SQLContext", publishing_first)
    assert ask(league.out, "SELECT count(*) FROM games JOIN scores USING (source, item)").item() == 6
    assert league.table("scores").height == 16


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("SELECT * FROM game", "no table is called 'game'; did you mean 'games'?\ntables: files, problems,"),
        ("DESCRIBE turn", "did you mean 'turns'?"),
        (
            "SELECT Playr FROM scores",
            "'Playr'; did you mean 'player'?\ncolumns of scores: source, item, seat,",
        ),
        ("SELECT g.winner FROM games g", "columns of games: source, item, variant,"),
        ('SELECT * FROM scores WHERE player = "Yak"', "text goes in 'single quotes'"),
        ("SELEC 1", "not valid SQL: Expected: an SQL statement, found: SELEC at Line: 1"),
        ("SELECT nonsense(seat) FROM scores", "unsupported function 'nonsense'"),
        ("SELECT player, count(*) FROM scores", "GROUP BY"),
        ("SELECT seat, seat FROM scores", "two columns are called 'seat'; rename one with AS"),
        ("SELECT CAST(player AS INT) FROM scores", "conversion from `str` to `i32` failed"),
        ("SELECT sum(seat) + nonsense(1) FROM scores", "LINE 1: SELECT sum(seat) + nonsense(1) FROM scores"),
        ("SELECT seat + 1 /* never closed", "Unexpected EOF while in a multi-line comment"),
        ("SELECT 1; SELECT 2", "only one"),
        ("  -- nothing", "the query is empty"),
        ("/* tidy */ delete FROM games", "DELETE is not allowed"),
        ("SELECT * FROM read_csv('tiny.txt')", "a query reads only lexmill's tables"),
        ("SELECT $who, '$not' -- $this", "the query needs --param who=VALUE"),
    ],
)
def test_a_mistake_gets_a_short_message(out, query, says):
    with pytest.raises(LexmillError) as raised:
        ask(out, query)
    assert says in str(raised.value)
    assert len(str(raised.value)) < 900


def test_a_damaged_table_is_named(tmp_path):
    league = publish(tmp_path, GAMES)
    league.snapshot.paths(TURNS)[0].write_bytes(b"damaged")
    with pytest.raises(LexmillError, match="the table turns is damaged"):
        ask(league.out, "SELECT * FROM turns")


@pytest.mark.parametrize("table", [table.name for table in TABLES])
def test_duckdb_reads_the_same_rows_with_none_of_our_code(out, table):
    theirs = duckdb.sql(f"FROM '{out}/latest/{table}/*.parquet'")
    ours = ask(out, f"SELECT * FROM {table}")
    assert (theirs.columns, Counter(theirs.fetchall())) == (ours.columns, Counter(ours.rows()))


def test_the_python_examples_of_the_docs_agree(out, monkeypatch):
    monkeypatch.chdir(out.parent)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/querying.md").read_text("utf-8"), re.S)
    assert len(examples) == 4
    for example in examples:
        exec(example, names := {})
        best = names["best"]
        rows = best.pl() if isinstance(best, duckdb.DuckDBPyRelation) else pl.DataFrame(best)
        assert dict(rows.rows()) == {"Ant": 120, "Bee": 70, "Cat": 70, "Dog": 125}


@pytest.mark.parametrize("alias", ["bot's name", "name--in full"])
def test_a_quoted_name_starts_neither_a_text_nor_a_comment(alias, out):
    query = f"""SELECT DISTINCT player AS "{alias}" FROM scores WHERE player = $who AND outcome = 'win'"""
    assert ask(out, query, {"who": "Ant"}).to_dicts() == [{alias: "Ant"}]


ORDINARY = """
SELECT player, sum(outcome = 'win') - sum(outcome = 'loss') FROM scores GROUP BY player
SELECT SUM (outcome = 'tie') - SUM(/* ) */ outcome <> ')') FROM scores
SELECT sum(went_first) - 100, count(*) - 100, count(DISTINCT player) - 100, count(opponent) - 100 FROM scores
SELECT player, sum(outcome = 'win') OVER (PARTITION BY player) - 9 FROM scores
SELECT player FROM scores GROUP BY player HAVING sum(outcome = 'win') - sum(outcome = 'loss') < 0
SELECT sum(outcome = 'win') FILTER (WHERE seat = 1) - 50 FROM scores
SELECT sum(DISTINCT seat) - 50, sum(seat * 1000000000), sum(CAST(seat AS INT) * 500000000) FROM scores
SELECT sum(CASE WHEN outcome = 'win' THEN 2000000000 ELSE 0 END) FROM scores
SELECT sum(score), sum(seat), sum(went_first), max(score), avg(score), count(*) FROM scores WHERE seat > 9
SELECT sum(bingo), sum(points_missed), sum(NOT bingo) - 99 FROM turns
SELECT source, sum(best_score), min(best_score), count(best_score) FROM turns GROUP BY source
SELECT player, avg(score), median(score), min(spread), round(stddev(score), 3) FROM scores GROUP BY player
SELECT sum(score * 0.5), sum(score * score), sum(abs(spread)), sum(-score) FROM scores
SELECT 100.0 * sum(outcome = 'win') / count(*) FROM scores
SELECT length(player) - 10, strpos(player, 'e') - 10 FROM scores
SELECT score, rank() OVER (ORDER BY score DESC) - 10, dense_rank() OVER (ORDER BY score) - 10 FROM scores
SELECT row_number() OVER (ORDER BY source, seat) - 10, source FROM scores
SELECT source, turn, sum(score) OVER (PARTITION BY source, seat ORDER BY turn) FROM turns
SELECT source, turn, score - lag(score) OVER (PARTITION BY source ORDER BY turn) FROM turns
SELECT spread % 7, -seat, abs(spread), greatest(score, 50), least(score, 50) FROM scores
SELECT round(score / 4.0), round(spread / 4.0, 1), floor(spread / 4.0), ceil(spread / 4.0) FROM scores
SELECT player, score FROM scores ORDER BY score DESC, player LIMIT 5 OFFSET 1
SELECT opponent FROM scores ORDER BY opponent LIMIT 3
SELECT DISTINCT outcome FROM scores
SELECT count(*) FROM turns WHERE NOT bingo
SELECT count(*) FROM turns WHERE NOT coalesce(bingo, false)
SELECT count(*) FROM scores WHERE opponent NOT IN ('Ant', 'Bee')
SELECT count(*) FROM scores WHERE player NOT IN (SELECT opponent FROM scores WHERE opponent IS NOT NULL)
SELECT count(*) FROM scores WHERE player NOT IN (SELECT opponent FROM scores WHERE player = 'Dog')
SELECT player FROM scores WHERE score > (SELECT avg(score) FROM scores)
SELECT count(*) FROM games g WHERE EXISTS (SELECT 1 FROM turns t WHERE t.source = g.source AND t.bingo)
SELECT event, sum(score) FROM scores JOIN games USING (source, item) GROUP BY event
SELECT g.source, count(t.turn) FROM games g LEFT JOIN turns t ON t.source = g.source GROUP BY g.source
SELECT a.player, b.player FROM scores a JOIN scores b ON a.source = b.source AND a.seat < b.seat
WITH a AS (SELECT player, sum(outcome = 'win') w, count(*) n FROM scores GROUP BY 1) SELECT w - n FROM a
SELECT player FROM scores UNION SELECT opponent FROM scores
SELECT player FROM scores EXCEPT SELECT player FROM scores WHERE outcome = 'tie'
SELECT word FROM turns WHERE word LIKE '%A%' OR word ILIKE 'j_'
SELECT upper(player) || '-' || source, substr(player, 2, 2), replace(player, 'e', '') FROM scores
SELECT count(*) FROM games WHERE date BETWEEN '2026-03-01' AND '2026-05-31'
SELECT extract(year FROM date) * 100 + extract(month FROM date), extract(month FROM date) * 100 FROM games
SELECT nullif(spread, 0), CASE outcome WHEN 'win' THEN 1 WHEN 'tie' THEN 0.5 END FROM scores
SELECT sum(wins - losses), min(wins - losses), min(rank - 10) FROM standings
SELECT length, count(*), sum(value) - 1000 FROM signatures GROUP BY length
"""


@pytest.mark.parametrize("query", ORDINARY.strip().splitlines())
def test_an_ordinary_query_gives_what_duckdb_gives(out, query):
    def comparable(rows):
        is_number = lambda cell: isinstance(cell, int | float | Decimal)  # noqa: E731
        return Counter(tuple(round(float(c), 6) if is_number(c) else c for c in row) for row in rows)

    database = duckdb.connect()
    for table in ("games", "scores", "turns", "standings", "signatures"):
        if table in query:  # in 64 bits, since DuckDB refuses an overflow
            database.register(table, ask(out, f"SELECT * FROM {table}").cast({pl.Int32: pl.Int64}))
    assert comparable(ask(out, query).rows()) == comparable(database.sql(query).fetchall())


def test_a_calculation_elsewhere_leaves_the_types_of_selected_columns(out):
    assert ask(out, "SELECT * FROM scores WHERE seat > -1 AND turns + 1 > 0").schema == SCORES.schema


def test_a_query_past_the_limit_never_reaches_polars(out, monkeypatch):
    monkeypatch.delattr(sql.pl, "SQLContext")
    with pytest.raises(LexmillError, match="1,001 operators and the limit is 1,000"):
        ask(out, "SELECT 1" + " + 1" * limits.QUERY_OPERATORS)


def test_a_list_of_values_is_one_operator(out):
    seats = ", ".join(map(str, range(2, 2 * limits.QUERY_OPERATORS)))
    assert ask(out, f"SELECT min(seat) FROM scores WHERE seat IN ({seats})").item() == 2

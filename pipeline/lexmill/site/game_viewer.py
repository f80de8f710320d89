"""What the game viewer is given: the games, with each one's turns, reviews, notes and problems.

A game comes without boards, because the script lays the plays itself.
"""

import unicodedata
from collections.abc import Callable
from pathlib import Path

import polars as pl
from polars import col, when

from lexmill.leaderboards.columns import tenths
from lexmill.leaderboards.segment_cache import CachingTurnReader
from lexmill.leaderboards.selection import Selection
from lexmill.leaderboards.tallies import HAS_STAND_IN
from lexmill.scrabble.declared_rules import cgp_operations
from lexmill.scrabble.rules import Rules
from lexmill.site.game_lists import ROUND_NAME, WHEN
from lexmill.site.markup import GAME_PAGE, PUZZLE_PAGE, Links
from lexmill.site.pages import Site
from lexmill.site.shards import ItemBatch, ViewerData
from lexmill.store.setups import kept_rules
from lexmill.store.snapshots import Snapshot
from lexmill.tables.core import FILES, PROBLEMS
from lexmill.tables.games import GAMES, IS_GUESSED, SCORES, TURNS
from lexmill.tables.reviews import CANDIDATES, DRAWS, READS, REVIEWED, REVIEWS, notable_reads
from lexmill.tables.table import ITEM, Table
from lexmill.tables.verdicts import with_verdicts

GAMES_PER_CHUNK, NOTES_PER_CHUNK = 64, 256
_ROWS_PER_GAME = pl.lit(30)  # of details, roughly
_GAME_FACTS = ("variant", "event", "finished", "lexicon", "lexicon_from", "leaves", "layout", "has_log")
_VOWELS = "AEIOUÆØŒ" + "ΑΕΗΙΟΥΩ" + "АЕИОУЫЭЮЯЄІ"
_SEMIVOWELS = "ЙЎ"  # consonants that are written as a vowel with an accent
_RULES_WITH_VOWEL_Y = ("french", "norwegian", "polish", "swedish")


def shown_games(selection: Selection) -> pl.DataFrame:
    """List the games of the players that the options ask for, with the logs that are duplicates."""
    games = pl.concat(
        rows.select(*ITEM, *_GAME_FACTS, round=ROUND_NAME, when=WHEN)
        for rows in (selection.games, selection.duplicates.filter("has_log"))
    )
    if not selection.options.players:
        return games
    seats = selection.filter_players(selection.snapshot.scan(SCORES).select(*ITEM, "player").collect())
    return games.join(seats, ITEM, "semi")


def located_problems(snapshot: Snapshot, games: pl.DataFrame, puzzles: pl.DataFrame) -> pl.DataFrame:
    """Read the problems, each with the `viewer` that shows its item, and any `turn` to open it at.

    A problem with a whole file goes to the file's first item.
    """
    problems = snapshot.scan(PROBLEMS).collect().sort("source", "line", "message")
    flawed = col("source").is_in(problems["source"].unique().implode())
    problems = _with_turns(problems, snapshot.scan(TURNS).filter(flawed))
    views = pl.concat(
        rows.filter(flawed).select(ITEM).with_columns(viewer=pl.lit(page))
        for rows, page in ((games, GAME_PAGE), (puzzles, PUZZLE_PAGE))
    )
    firsts = views.group_by("source").agg(first=col("item").min())
    # An error leaves nothing to show.
    item = pl.when(severity="warning").then(pl.coalesce("item", "first"))
    return (
        problems.join(firsts, "source", "left", maintain_order="left")
        .with_columns(item=item)
        .drop("first")
        .join(views, ITEM, "left", maintain_order="left")
    )


def _with_turns(problems: pl.DataFrame, turns: pl.LazyFrame) -> pl.DataFrame:
    """Add the `turn` on each problem's line, or else the last before it, as where a log breaks off."""
    lines = turns.select(*ITEM, "line", "turn").drop_nulls().collect()
    # A line with several turns, as in a JSON file, points to none of them.
    lines = lines.unique([*ITEM, "line"], keep="none").sort("source", "line")
    return problems.join_asof(lines, on="line", by=ITEM, check_sortedness=False)


def game_data(reader: CachingTurnReader, games: pl.DataFrame, links: Links) -> ViewerData:
    """Gather what the game viewer shows of each game: its seats, its turns and their reviews."""
    snapshot = reader.snapshot
    facts = snapshot.scan(GAMES).select(
        *(*ITEM, "title", "duplicate_of", "duplicate_item", "setup_key", "result_from", "ended_early"),
        has_stand_in=HAS_STAND_IN,
    )
    seats = snapshot.scan(SCORES).select(*ITEM, "seat", "player", "score", "outcome")
    seats = seats.with_columns(page=links.page_of("player")).collect().lazy()
    heads = games.lazy().drop("has_log").join(facts, ITEM)
    setups = _setups(snapshot.out, snapshot.scan(GAMES).select("setup_key", "lexicon").unique().collect())
    items = heads.join(setups.lazy(), ["setup_key", "lexicon"], "left").drop("setup_key")
    items = items.with_columns(event_page=links.page_of("event"))
    reviewed = snapshot.scan(REVIEWS).select(ITEM).unique().collect()

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        turns = batch.keep(reader.scan_around(batch.items))
        tables = {"seats": batch.keep(seats)}
        if reviewed.join(batch.items, ITEM, "semi").is_empty():  # as for most games
            return tables | _turn_tables(with_verdicts(turns))

        def read(table: Table) -> pl.LazyFrame:
            return batch.keep(snapshot.scan(table))

        lines = with_verdicts(turns, read(REVIEWS), read(CANDIDATES), item=["of"])
        return tables | _turn_tables(lines) | review_tables(read)

    depends_on = [*item_versions(snapshot), seats]
    return ViewerData("games", GAMES_PER_CHUNK, items.collect(), details, _ROWS_PER_GAME, depends_on)


def note_data(site: Site, games: pl.DataFrame, problems: pl.DataFrame) -> ViewerData:
    """Gather the games' notes and problems apart, so that both sites can have the same shards of games."""
    problems = problems.filter(viewer=GAME_PAGE).select(*ITEM, "line", "message", "turn")
    notes = site.snapshot.scan(TURNS).select(*ITEM, "turn", "note").drop_nulls()
    noted = pl.concat([notes.select(ITEM).unique().collect(), problems.select(ITEM)]).unique()
    items = (
        site.snapshot.scan(GAMES)
        .select(*ITEM, "description", "note")
        .join(noted.lazy().with_columns(has_details=True), ITEM, "left")
        .filter(pl.any_horizontal(col("description", "note", "has_details").is_not_null()))
        .drop("has_details")
        .join(games.lazy(), ITEM, "semi")
    )

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        return {"notes": batch.keep(notes), "problems": batch.keep(problems.lazy())}

    folder = "private-notes" if site.is_private else "notes"  # the public ones lack addresses and paths
    files = site.snapshot.scan(FILES).select("source", "sha256", "fingerprint")
    return ViewerData(
        folder, NOTES_PER_CHUNK, items.collect(), details, _ROWS_PER_GAME, [files, problems.lazy()]
    )


def item_versions(snapshot: Snapshot) -> list[pl.LazyFrame]:
    """Return rows that change whenever a file is solved again, or an item is reviewed again."""
    files = snapshot.scan(FILES).select("source", "sha256", "fingerprint", "row_count")
    return [files, snapshot.scan(REVIEWED)]


def review_tables(read: Callable[[Table], pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
    chances = col("^win_.*$")
    reviews = ("method", "exact", "best_move", "value", "spread_lost", "line", "mistake", "remark")
    reads = notable_reads(read(READS), ["of", "turn"])
    candidates = ("move", "played", "score", tenths("equity"), chances, "value")
    return {
        "reviews": read(REVIEWS).select("of", "turn", chances, *reviews, "mean_spread_lost", tenths("luck")),
        "reads": reads.select("of", "turn", "tile", "chance", "prior"),
        "draws": read(DRAWS).select("of", "turn", "move", "tiles", "outcome", "reply", "proved"),
        "candidates": read(CANDIDATES).select("of", "turn", "rank", *candidates),
    }


def _turn_tables(lines: pl.LazyFrame) -> dict[str, pl.LazyFrame]:
    """Split off what few turns have as `extras`. A move is `=` if it equals that of the column before."""
    move, best_move = pl.coalesce("move", "word"), col("best_move")
    turns = lines.select(
        *("of", "turn", "seat", "kind"),
        when(~IS_GUESSED).then("rack"),
        *("score", "total", "bag"),
        tenths("equity_lost"),
        tenths("best_equity"),
        "mistake",
        short=col("best_score") - col("score"),
        move=move,
        best_move=when(best_move == move).then(pl.lit("=")).otherwise(best_move),
        best_equity_move=when(best_equity_move=best_move).then(pl.lit("=")).otherwise("best_equity_move"),
    )
    extras = {
        "invalid_words": col("invalid_words"),
        "mistake_kind": col("mistake_kind"),
        "tiles": when(col("kind") != "play").then("tiles"),
        "computed_score": when(col("computed_score") != col("score")).then("computed_score"),
        **{name: when(name).then(True) for name in ("withdrawn", "lost_challenge", "phony")},
        "rack_in_doubt": when(kind="play", rack_status="unreliable").then(True),
        **{name: when("bingo_missed").then(name) for name in ("best_bingo", "best_bingo_score")},
    }
    few = lines.select("of", "turn", **extras).filter(pl.any_horizontal(col(*extras).is_not_null()))
    return {"turns": turns, "extras": few}


def _setups(out: Path, keys: pl.DataFrame) -> pl.DataFrame:
    """List each `setup_key` and `lexicon` with its rules, and the `operations` that state it in CGP."""
    rows = []
    for key, lexicon in keys.drop_nulls().iter_rows():
        if rules := kept_rules(out, key):
            operations = cgp_operations(lexicon, rules)
            rows.append((key, lexicon, _tile_set(rules), operations, rules.rack_size, rules.bonus))
    texts = dict.fromkeys(("setup_key", "lexicon", "tile_set", "operations"), pl.String)
    schema = texts | dict.fromkeys(("rack_size", "bonus"), pl.Int32)
    return pl.DataFrame(rows, schema, orient="row")


def _tile_set(rules: Rules) -> str:
    """Write each tile's letter, value and count, and `v` for a vowel, as in `A:1:9:v B:3:2 ?:0:2`."""
    tiles, vowels = rules.tiles, _VOWELS + "Y" * (rules.name in _RULES_WITH_VOWEL_Y)

    def write(letter: str, value: int, count: int) -> str:
        is_vowel = unicodedata.normalize("NFD", letter)[0] in vowels and letter not in _SEMIVOWELS
        return f"{letter}:{value}:{count}" + ":v" * is_vowel

    return " ".join([*map(write, tiles.letters, tiles.values, tiles.counts), write("?", 0, tiles.blanks)])

"""What the game viewer is given. It has no boards, because the script lays the plays itself."""

from pathlib import Path

import polars as pl
from polars import col, when

from lexmill.leaderboards.columns import tenths
from lexmill.leaderboards.selection import Selection
from lexmill.scrabble.declared_rules import cgp_operations
from lexmill.site.addresses import page_of
from lexmill.site.game_lists import WHEN, round_name
from lexmill.site.markup import Links
from lexmill.site.pages import Site
from lexmill.site.shards import Own, Shelf, origins, review_details
from lexmill.store.indices import kept_rules
from lexmill.store.snapshots import Snapshot
from lexmill.tables.core import FILES
from lexmill.tables.games import GAMES, SCORES, TURNS
from lexmill.tables.table import ITEM

STRETCH_LENGTH = 64
_USUAL_LINES = 30

_FACTS = ("variant", "event", "finished", "lexicon", "leaves", "layout")
_TEXTS = ("title", "duplicate_of", "duplicate_item", "setup_key")


def shown_games(selection: Selection) -> pl.DataFrame:
    """Those of the players asked for, duplicates included."""
    games = pl.concat(
        rows.select(*ITEM, *_FACTS, round=round_name(), when=WHEN)
        for rows in (selection.games, selection.duplicates)
    )
    if not selection.options.players:
        return games
    seats = selection.chosen(selection.snapshot.scan(SCORES).select(*ITEM, "player").collect())
    return games.join(seats, ITEM, "semi")


def game_shelf(snapshot: Snapshot, games: pl.DataFrame, links: Links) -> Shelf:
    heads = games.join(snapshot.scan(GAMES).select(*ITEM, *_TEXTS).collect(), ITEM)
    heads = heads.join(_setups(snapshot.out, heads), ["setup_key", "lexicon"], "left").drop("setup_key")
    seats = snapshot.scan(SCORES).select(*ITEM, "seat", "player", "score").collect()
    seats = seats.with_columns(page=page_of("player", links.players))

    def details(own: Own) -> dict[str, pl.LazyFrame]:
        turns = _turns(own(snapshot.scan(TURNS)))
        return {"seats": own(seats.lazy())} | turns | review_details(snapshot, own)

    heads = heads.with_columns(event_page=page_of("event", links.events))
    return Shelf("games", STRETCH_LENGTH, heads, [*origins(snapshot), seats], pl.lit(_USUAL_LINES), details)


def note_shelf(site: Site, games: pl.DataFrame, problems: pl.DataFrame) -> Shelf:
    """Notes and problems have shards of their own, so that both sites can have the same shards of games."""
    snapshot = site.snapshot
    notes = snapshot.scan(TURNS).select(*ITEM, "turn", "note").drop_nulls()
    noted = pl.concat([notes.select(ITEM).unique().collect(), problems.select(ITEM)]).unique()
    heads = (
        snapshot.scan(GAMES)
        .select(*ITEM, "description", "note")
        .join(noted.lazy().with_columns(has_details=True), ITEM, "left")
        .filter(pl.any_horizontal(col("description", "note", "has_details").is_not_null()))
        .drop("has_details")
        .join(games.lazy(), ITEM, "semi")
    )

    def details(own: Own) -> dict[str, pl.LazyFrame]:
        return {"notes": own(notes), "problems": own(problems.lazy())}

    folder = "private-notes" if site.is_private else "notes"  # the public ones lack addresses and paths
    files = snapshot.scan(FILES).select("source", "sha256", "fingerprint").collect()
    return Shelf(
        folder, 4 * STRETCH_LENGTH, heads.collect(), [files, problems], pl.lit(_USUAL_LINES), details
    )


def _turns(lines: pl.LazyFrame) -> dict[str, pl.LazyFrame]:
    """`extras` has what few turns have. A move is `=` where it is the same as in the column before."""
    move, best_move = pl.coalesce("move", "word"), col("best_move")
    turns = lines.select(
        *("of", "turn", "seat", "kind", "rack", "score", "total", "bag"),
        tenths("equity_lost"),
        tenths("best_equity"),
        short=col("best_score") - col("score"),
        move=move,
        best_move=when(best_move == move).then(pl.lit("=")).otherwise(best_move),
        best_equity_move=when(best_equity_move=best_move).then(pl.lit("=")).otherwise("best_equity_move"),
    )
    extras = {
        "invalid_words": col("invalid_words"),
        "tiles": when(col("kind") != "play").then("tiles"),
        "computed_score": when(col("computed_score") != col("score")).then("computed_score"),
        **{name: when(name).then(True) for name in ("withdrawn", "lost_challenge")},
        **{name: when("bingo_missed").then(name) for name in ("best_bingo", "best_bingo_score")},
    }
    few = lines.select("of", "turn", **extras).filter(pl.any_horizontal(col(*extras).is_not_null()))
    return {"turns": turns, "extras": few}


def _setups(out: Path, heads: pl.DataFrame) -> pl.DataFrame:
    """What the tiles are worth, and how a CGP line states the rules."""
    rows = []
    for key, lexicon in heads.select("setup_key", "lexicon").drop_nulls().unique().iter_rows():
        if rules := kept_rules(out, key):
            values = " ".join(
                f"{letter}:{value}"
                for letter, value in zip(rules.tiles.letters, rules.tiles.values, strict=True)
            )
            rows.append((key, lexicon, values, cgp_operations(lexicon, rules)))
    return pl.DataFrame(
        rows, dict.fromkeys(("setup_key", "lexicon", "values", "operations"), pl.String), orient="row"
    )

"""Find the games that were saved more than once, and choose the copy that counts."""

import polars as pl
from polars import col, when

from lexmill.support.text import ARCHIVE_ENDING
from lexmill.tables.table import ITEM

_TURNS_WITHOUT_NAMES = 3  # two games never begin alike for so long, so the names need not agree
_TURNS_WITHOUT_SCORES = 10  # after so many the scores need not agree either, as a copy may lack the end

_TRUST = col("result_from").replace_strict({"settings": 0, "log": 1, "inferred": 2}, default=3)
_IS_PACKED = col("source").str.contains(f"(?i){ARCHIVE_ENDING.removesuffix('$')}/")


def mark_duplicates(games: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    """Fill in `duplicate_of`, `duplicate_item` and `counts`.

    The copy that counts has the most trusted result, and then the most graded turns.
    """
    hashes = games.select("game", "variant", "plays_hash", "tiles_hash").drop_nulls("plays_hash")
    # Other rules give the same plays other scores, and so another `tiles_hash`.
    plays = pl.coalesce(col("tiles_hash").min().over("plays_hash"), "plays_hash")
    suspects = hashes.select("game", plays=pl.struct("variant", plays).hash())
    suspects = suspects.filter(col("plays").is_duplicated())
    facts = games.select("game", *ITEM, "result_from", "round").join(suspects, "game")
    facts = facts.join(_summarise_seats(seats, facts), "game")
    order = pl.arg_sort_by(_TRUST, -col("graded"), _IS_PACKED, col("round").is_null(), *ITEM)
    ranked = facts.select(col("game", "plays", "result").gather(order))
    ranked = ranked.with_columns(col("result").fill_null(col("result").drop_nulls().first().over("plays")))
    copies = ranked.select("game", original=col("game").first().over("plays", "result"))
    copies = copies.filter(col("game") != col("original"))
    original = games.select("game").join(copies, "game", "left", maintain_order="left")["original"]
    is_decided = col("game").is_in(seats["game"].filter(seats["outcome"].is_not_null()).implode())
    return games.with_columns(
        duplicate_of=col("source").gather(original),
        duplicate_item=col("item").gather(original),
        counts=is_decided & original.is_null(),
    )


def mark_duplicate_byes(byes: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Fill in `counts`. A bye counts once a round, and not in a file whose games all repeat another's."""
    results = games.filter(~col("has_log"))
    is_original = col("duplicate_of").is_null() | ~col("duplicate_of").is_in(
        results["source"].unique().implode()
    )
    in_use = col("source").is_in(results.filter(is_original)["source"].unique().implode())
    occasion = pl.struct(in_use, "event_id", "player", "stage", "round", "date")
    return byes.sort(ITEM).with_columns(
        counts=in_use & (col("round").is_null() | occasion.is_first_distinct())
    )


def _summarise_seats(seats: pl.DataFrame, games: pl.DataFrame) -> pl.DataFrame:
    """Count each game's graded turns, and write as its `result` what a copy of it must share."""
    seats = seats.select("game", "player", "score", "spread", "turns", "graded_turns")
    seats = seats.join(games.select("game", "result_from"), "game")
    turns = col("turns").sum().over("game")
    # Some sites move the leftover tiles' points from one score to the other, which keeps the spread.
    spread = when(result_from="log").then(pl.coalesce("spread", "score"))
    points = when(turns < _TURNS_WITHOUT_SCORES).then("score").otherwise(spread)
    name = when(turns < _TURNS_WITHOUT_NAMES).then("player").fill_null("")
    sides = seats.select("game", "graded_turns", side=pl.format("{}\t{}", name, points)).sort("game", "side")
    summed = sides.group_by("game").agg("side", graded=col("graded_turns").sum())
    return summed.select("game", "graded", result=col("side").list.join("\n", ignore_nulls=False))

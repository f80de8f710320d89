"""Every board, rack and word search: as rows of a list, and as what the puzzle viewer is given."""

import functools

import polars as pl
from polars import col, when

from lexmill.site.addresses import GAME_PAGE, view
from lexmill.site.pages import Site
from lexmill.site.shelves import Own, Shelf, origins, review_details, tenths
from lexmill.store.schemas import ITEM
from lexmill.store.snapshots import Snapshot

STRETCH_LENGTH = 256
MOVES = 10  # of a board
WORDS = 20  # of a rack

_POSITION = ("board", "rack", "layout", "lexicon", "scores", "bag", "invalid_words")
_ANSWER = ("answer", "tags", "best_move", "best_score", "best_moves", "best_equity_move")
_TYPED = (("puzzle_words", ["entry"]), ("positions", ["lexicon", "answer", "tags"]), ("puzzles", ["message"]))
_PLACE = ("word", "entry", "x", "y", "direction", "path", "secret")


def all_puzzles(snapshot: Snapshot) -> pl.DataFrame:
    """By path. `puzzle` is what each is called, and `number` its place among the `count` of its file."""
    scan = snapshot.scan
    kinds = {
        "board": scan("positions").select(
            *ITEM, "difficulty", title="caption", is_quiz=col("answer").is_not_null()
        ),
        "word search": scan("puzzles").select(*ITEM, "difficulty", "title"),
        "rack": scan("rack_words").group_by(ITEM).agg(title=col("rack").first(), words=col("word").count()),
    }
    puzzles = pl.concat(
        (rows.with_columns(kind=pl.lit(kind)) for kind, rows in kinds.items()), how="diagonal"
    )
    name = col("source").str.replace("^.*/", "")
    numbered = when(col("count") > 1).then(pl.format("{}, no. {}", name, "number")).otherwise(name)
    return (
        puzzles.collect()
        .sort(ITEM)
        .with_columns(number=col("item") + 1, count=col("item").max().over("source") + 1)
        .with_columns(puzzle=pl.coalesce(col("title").replace("", None), numbered))
    )


def puzzle_shelf(
    site: Site,
    puzzles: pl.DataFrame,
    results: pl.DataFrame,
    games: pl.DataFrame,
    problems: pl.DataFrame,
) -> Shelf:
    snapshot = site.snapshot
    neighbours = {name: col("item").shift(by).over("source") for name, by in (("previous", 1), ("next", -1))}
    heads = (
        puzzles.select(*ITEM, "kind", "puzzle", "number", "count", "difficulty", "words", **neighbours)
        .join(results.select(*ITEM, "solvers", "best"), ITEM, "left")
        .join(_games_of_origin(snapshot, games), ITEM, "left")
        .with_columns(is_open=col("source").is_in(site.open_sources.implode()))
    )
    rows, details = col("words").fill_null(MOVES), functools.partial(_details, snapshot, problems)
    # The same file gives the two sites other text where it holds an e-mail address.
    typed = pl.collect_all(
        snapshot.scan(table).select(*ITEM, *names).drop_nulls(names[0]) for table, names in _TYPED
    )
    return Shelf("puzzles", STRETCH_LENGTH, heads, [*origins(snapshot), problems, *typed], rows, details)


def _games_of_origin(snapshot: Snapshot, games: pl.DataFrame) -> pl.DataFrame:
    """Of the mined positions whose games the report has."""
    positions = snapshot.scan("positions").drop_nulls("origin")
    mined = positions.select(
        *ITEM, "origin_turn", col("origin_item").fill_null(0), origin_source="origin"
    ).collect()
    shown = mined.join(games, left_on=["origin_source", "origin_item"], right_on=ITEM, how="semi")
    return shown.select(*ITEM, origin=view(GAME_PAGE, "origin_", at_turn=True))


def _details(snapshot: Snapshot, problems: pl.DataFrame, own: Own) -> dict[str, pl.LazyFrame]:
    def scan(table: str) -> pl.LazyFrame:
        return own(snapshot.scan(table))

    words = (
        scan("rack_words")
        .group_by("of")
        .agg(
            col("word", "extra", "score").top_k_by(
                ["score", "word", "extra"], WORDS, reverse=[False, True, True]
            ),
            col("rack", "lexicon").first(),
        )
    )
    return {
        "positions": scan("positions").select("of", *_POSITION, *_ANSWER, tenths("best_equity")),
        "moves": scan("moves")
        .filter(col("rank") <= MOVES)
        .select("of", "rank", "move", "score", tenths("equity")),
        "rack_words": words.explode("word", "extra", "score"),
        "searches": scan("puzzles").select("of", "grid", "leftover", "lexicon", "message"),
        "places": scan("puzzle_words").select("of", *_PLACE),
        "problems": own(problems.lazy()),
        **review_details(snapshot, own),
    }

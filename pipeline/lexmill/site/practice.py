"""What the page of a player's mistakes is given. It lists them by kind and phase, and sets them as a quiz.

Its shards have neither boards nor answers, because the quiz takes those from the game viewer's shards.
"""

from dataclasses import replace

import polars as pl
from polars import col

from lexmill.leaderboards.columns import in_words, tenths
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.losses import PHASES, costliest_mistakes
from lexmill.leaderboards.tallies import with_tallies
from lexmill.site.markup import PRACTICE_PAGE, Links
from lexmill.site.pages import ADVICE, Pages
from lexmill.site.shards import ItemBatch, ViewerData, as_item
from lexmill.tables.table import ITEM

PLAYERS_PER_CHUNK = 8


def write_practice_page(pages: Pages, shards: str, game_shards: str) -> None:
    """Write the page, given the lists of its own shards and of the game viewer's."""
    menus = {
        menu: dict(pl.DataFrame({"name": list(names)}).with_columns(words=in_words(col("name"))).rows())
        for menu, names in (("kind", ADVICE), ("phase", PHASES))
    }
    pages.write(
        PRACTICE_PAGE, PRACTICE_PAGE, heading="Mistakes", shards=[shards], games=game_shards, menus=menus
    )


def practice_data(
    context: QueryContext, links: Links, losses: pl.DataFrame, hashes: pl.DataFrame
) -> ViewerData:
    """Gather each player's costliest mistakes, with their `counts` of judged turns by kind and phase.

    `losses` is that leaderboard, and `hashes` has a row for each player that changes with their games.
    """
    counts = losses.lazy().select("phase", "mistake_kind", "turns", **as_item("player"))
    players = losses.group_by("player").agg(judged=col("turns").sum()).with_columns(**as_item("player"))
    items = players.select("judged", links.page_of("player").alias("page"), *ITEM)

    def details(batch: ItemBatch) -> dict[str, pl.LazyFrame]:
        mistakes = costliest_mistakes(
            context.narrowed(replace(with_tallies(context), players=batch.items["source"]))
        ).select(
            pl.int_range(pl.len()).over("player").alias("place"),
            *(
                "mistake",
                "mistake_kind",
                "phase",
                tenths("points_lost"),
                "rack",
                "played",
                "opponent",
                "year",
            ),
            game="source",
            game_item="item",
            turn="turn",
            **as_item("player"),
        )
        return {"mistakes": batch.keep(mistakes.lazy()), "counts": batch.keep(counts)}

    depends_on = [hashes.lazy().select("digest", source="player")]
    return ViewerData("practice", PLAYERS_PER_CHUNK, items, details, col("judged") // 10, depends_on)

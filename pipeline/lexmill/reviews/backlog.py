"""The subjects that are still to review, and the order in which their turn comes."""

import logging
from collections.abc import Iterator

import polars as pl
from polars import col

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.leaderboards.selection import check_filters, newest_first, select_games
from lexmill.reviews.subjects import Subject, turns_of_games, turns_of_positions
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReportOptions, ReviewOptions
from lexmill.settings.tree import SettingsTree
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import LexmillError
from lexmill.tables.core import FILES, REVIEWED
from lexmill.tables.games import GAMES, SCORES, TURNS
from lexmill.tables.table import ITEM, of_items

_TURNS_AT_A_TIME = 20_000  # read from the tables
_TURNS_IN_A_BATCH = 15  # at least; a few seconds of work

log = logging.getLogger(__name__)


def all_subjects(snapshot: Snapshot, options: str | None) -> pl.DataFrame:
    """List the games and positions that can be reviewed, with `is_game`, `turns` and `has_review`.

    One `is_done` if it was reviewed with options of that digest, or with any if the digest is None.
    """
    columns = (*ITEM, "review_key", "setup_key", "layout")
    turns = snapshot.scan(SCORES).group_by(ITEM).agg(turns=col("graded_turns").sum())
    games = snapshot.scan(GAMES).filter(col("duplicate_of").is_null()).select(*columns, is_game=True)
    positions = snapshot.scan(POSITIONS).select(*columns, is_game=False, turns=1)
    reviewed = snapshot.scan(REVIEWED).select(*ITEM, "options", has_review=True)
    has_review = col("has_review").fill_null(False)
    return (
        pl.concat([games.join(turns, ITEM), positions], how="vertical_relaxed")
        .drop_nulls("review_key")
        .join(reviewed, ITEM, "left")
        .with_columns(has_review, is_done=col("options").eq_missing(options) if options else has_review)
        .collect()
    )


def backlog(snapshot: Snapshot, options: ReviewOptions, digest: str) -> pl.DataFrame:
    """One subject for each key: the games that are preferred, the others, then the positions."""
    waiting = all_subjects(snapshot, digest).filter(~col("is_done"))
    if waiting.is_empty():
        return waiting
    order = newest_first(select_games(snapshot, ReportOptions()).games).select(ITEM).with_row_index("age")
    return (
        waiting.join(order, ITEM, "left")
        .join(_preferred(snapshot, options).with_columns(is_preferred=True), ITEM, "left")
        .sort("is_preferred", "has_review", "age", *ITEM, nulls_last=True)
        .unique("review_key", keep="first", maintain_order=True)
    )


def batches_of_subjects(
    waiting: pl.DataFrame, snapshot: Snapshot, tree: SettingsTree
) -> Iterator[list[Subject]]:
    batch: list[Subject] = []
    for subject in _subjects(waiting, snapshot, tree):
        batch.append(subject)
        if sum(len(each.turns) for each in batch) >= _TURNS_IN_A_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _preferred(snapshot: Snapshot, options: ReviewOptions) -> pl.DataFrame:
    games = [pl.DataFrame(schema={"source": pl.String, "item": pl.Int32})]
    for wanted in (ReportOptions(players=options.players), ReportOptions(events=options.events)):
        if wanted.players or wanted.events:
            try:
                check_filters(snapshot, wanted)
            except LexmillError as error:
                log.warning("[reviews]: %s", error)
            selection = select_games(snapshot, wanted)
            games.append(selection.shown_seats.select(ITEM))
    return pl.concat(games).unique()


def _subjects(waiting: pl.DataFrame, snapshot: Snapshot, tree: SettingsTree) -> Iterator[Subject]:
    """A file that cannot be read tonight may have lost its settings. Then it waits for another night."""
    waiting = waiting.join(
        snapshot.scan(FILES).select("source", "needs").collect(), "source", maintain_order="left"
    )
    known: dict[str, Setup] = {}
    for _, some in waiting.group_by(
        col("turns").cum_sum().alias("part") // _TURNS_AT_A_TIME, maintain_order=True
    ):
        turns = turns_of_games(of_items(snapshot.scan(TURNS), some)) | turns_of_positions(
            of_items(snapshot.scan(POSITIONS), some)
        )
        columns = (*ITEM, "review_key", "setup_key", "layout", "needs")
        for source, item, key, digest, layout, needs in some.select(columns).iter_rows():
            if digest not in known:
                known |= tree.setups(source, needs, layout)
            if digest in known:
                yield Subject(source, key, known[digest], turns[source, item])

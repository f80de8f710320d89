"""List the games and positions that are still to review, in order, and estimate the time they need."""

import logging
from collections.abc import Iterator

import polars as pl
from polars import col

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.leaderboards.selection import check_filters, newest_first, select_games
from lexmill.reviews.kept_reviews import KeptReviews, counted_items
from lexmill.reviews.turns import ReviewItem, turns_of_games, turns_of_positions
from lexmill.scrabble.setup import Setup
from lexmill.settings.files import ReportOptions, ReviewOptions
from lexmill.settings.tree import SettingsTree
from lexmill.store.snapshots import Snapshot
from lexmill.support.errors import LexmillError, counted
from lexmill.tables.core import FILES
from lexmill.tables.games import GAMES, SCORES, TURNS
from lexmill.tables.reviews import REVIEWED
from lexmill.tables.table import ITEM, of_items

_TURNS_AT_A_TIME = 20_000  # read from the tables
_TURNS_IN_A_BATCH = 15  # at least; a few seconds of work
_USUAL_SECONDS = 0.15  # for a turn, on one core, until a run has shown its own pace

log = logging.getLogger(__name__)


def reviewable_items(snapshot: Snapshot, options: str | None) -> pl.DataFrame:
    """List the games and positions that can be reviewed, with `is_game`, `turns` and `has_review`.

    An item `is_done` if it was reviewed with options of the given digest, or with any if that is None.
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
    """List one unreviewed item for each key: preferred games first, then other games, then positions."""
    waiting = reviewable_items(snapshot, digest).filter(~col("is_done"))
    if waiting.is_empty():
        return waiting
    order = newest_first(select_games(snapshot, ReportOptions()).games).select(ITEM).with_row_index("age")
    return (
        waiting.join(order, ITEM, "left")
        .join(_preferred_games(snapshot, options).with_columns(is_preferred=True), ITEM, "left")
        .sort("is_preferred", "has_review", "age", *ITEM, nulls_last=True)
        .unique("review_key", keep="first", maintain_order=True)
    )


def batches_of_items(
    waiting: pl.DataFrame, snapshot: Snapshot, tree: SettingsTree
) -> Iterator[list[ReviewItem]]:
    """Yield the items of the backlog in order, in batches of a few seconds' work."""
    batch: list[ReviewItem] = []
    for item in _read_items(waiting, snapshot, tree):
        batch.append(item)
        if sum(len(each.turns) for each in batch) >= _TURNS_IN_A_BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _preferred_games(snapshot: Snapshot, options: ReviewOptions) -> pl.DataFrame:
    """Return the games of the players and the events that `[reviews]` asks to have reviewed first."""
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


def _read_items(waiting: pl.DataFrame, snapshot: Snapshot, tree: SettingsTree) -> Iterator[ReviewItem]:
    """Yield each item with its turns and setup. One whose settings are out of reach waits another night."""
    files = snapshot.scan(FILES).select("source", "needs").collect()
    waiting = waiting.join(files, "source", maintain_order="left")
    known: dict[str, Setup] = {}
    part = col("turns").cum_sum().alias("part") // _TURNS_AT_A_TIME
    for _, some in waiting.group_by(part, maintain_order=True):
        turns = turns_of_games(of_items(snapshot.scan(TURNS), some))
        turns |= turns_of_positions(of_items(snapshot.scan(POSITIONS), some))
        columns = (*ITEM, "review_key", "setup_key", "layout", "needs")
        for source, item, key, digest, layout, needs in some.select(columns).iter_rows():
            if digest not in known:
                known |= tree.setups(source, needs, layout)
            if digest in known:
                yield ReviewItem(source, key, known[digest], turns[source, item])


def coverage_lines(snapshot: Snapshot, runs: pl.DataFrame, cores: int) -> Iterator[str]:
    """Say how much of the archive is reviewed, by the options of the last run that reviewed."""
    options = runs.select(col("review_options").drop_nulls().last()).item()
    items = reviewable_items(snapshot, options)
    shares = [
        f"{own['is_done'].sum():,} of {counted(own.height, noun)}"
        for noun, is_game in (("game", True), ("position", False))
        if (own := items.filter(is_game=is_game)).height
    ]
    if waiting := KeptReviews(snapshot.out).waiting(snapshot):
        yield f"the reviews of {counted_items(waiting)} are set aside, in case those come back"
    if not shares:
        return
    turns = int(items.filter(~col("is_done")).unique("review_key")["turns"].sum())
    timed = runs.filter(col("reviewed_turns") > 0, col("review_options").eq_missing(options)).tail(5)
    pace = timed.select(col("review_seconds").sum() / col("reviewed_turns").sum()).item()
    seconds = turns * (pace if timed.height else _USUAL_SECONDS / cores)
    minutes = max(round(seconds / 60), 1)
    rest = f"{seconds / 3600:,.1f} hours" if seconds >= 3600 else counted(minutes, "minute")
    yield " and ".join(shares) + (f"; the rest takes about {rest}" if turns else "")
    if earlier := items.filter("has_review", ~col("is_done")).height:
        yield f"meanwhile, earlier reviews stand for {counted_items(earlier)}"
    reasons = snapshot.scan(REVIEWED).drop_nulls("reason").group_by("reason")
    for reason, count, first in reasons.agg(pl.len(), col("source").min()).sort("reason").collect().rows():
        yield f"turns are left out of {count:,}, such as {first}: {reason}"

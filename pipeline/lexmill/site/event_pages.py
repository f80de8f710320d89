"""A page for each event, which is reused for as long as its games stay the same."""

import polars as pl

from lexmill.leaderboards.careers import rounds
from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.misses import every_missed_bingo
from lexmill.leaderboards.selection import PER_EVENT
from lexmill.leaderboards.standings import event_list
from lexmill.site.game_lists import ROUND_NAME, by_group, count_turns, order_of_games, pairings
from lexmill.site.markup import Links, fields_of
from lexmill.site.page_batches import Batch, Blocks, Subjects, sections_of
from lexmill.site.pages import Pages, arrange_for_page
from lexmill.support.frames import is_one_of
from lexmill.tables.games import SCORES, SEAT
from lexmill.tables.table import ITEM, of_items

_EVENT_ROWS, _OTHER_EVENT_ROWS = {"standings": 50, "games": 30}, 10  # shown at first


def write_event_pages(pages: Pages, context: QueryContext, uncounted: pl.DataFrame) -> Subjects:
    """Write the pages, and return the leaderboards by event. `uncounted` is what `uncounted_games` gives."""
    selection, paths = context.selection, pages.links.events
    # Whether an event is complete depends on the names in its duplicates too.
    names = of_items(context.scan(SCORES), selection.duplicates).select(*SEAT, "player").collect()
    copies = selection.duplicates.join(names, ITEM)
    byes = selection.byes.with_columns(page=pages.links.page_of("player")).sort(pl.all())
    depends_on = [uncounted, byes, copies.sort(SEAT)]
    leaderboards = [each for each in BY_NAME.values() if each.has_events]
    events = Subjects(pages, context, PER_EVENT, leaderboards, paths, depends_on)
    for event in events.unchanged.keys() & paths.keys():
        pages.draft.link(events.unchanged[event], [paths[event]])

    def write_pages(batch: Batch) -> None:
        if with_pages := [event for event in batch.names if event in paths]:
            blocks = _event_blocks(pages.links, batch, uncounted.filter(is_one_of("event", batch.names)))
            for event in with_pages:
                sections = sections_of(event, blocks, "facts", "uncounted")
                pages.write(paths[event], "event.html", heading=event, sections=sections)

    events.update(write_pages)
    return events


def _event_blocks(links: Links, batch: Batch, uncounted: pl.DataFrame) -> Blocks:
    """Make the tables and the counts that event.html shows, for a batch of events."""
    selection, games = batch.context.selection, rounds.rows(batch.context)
    turn_counts = count_turns(selection, PER_EVENT)
    missed = ("player", "best_bingo", "best_bingo_score", "rack", "played", "score", "opponent")
    bingos = every_missed_bingo.rows(batch.context).sort(
        "best_bingo_score", descending=True, maintain_order=True
    )
    frames = {
        # A rating from the few games of one event would look official, and say little.
        name: arrange_for_page(rows.drop("rating", "rating_margin", strict=False))
        for name, rows in batch.rows.items()
        if name != "equity_misses" and rows.height
    }
    if all(counts["judged"] for counts in turn_counts.values()):
        frames.pop("missed_plays", None)  # only a page without equity shows them
    frames |= {
        "games": pairings(games),
        "uncounted": uncounted,
        "bingos": bingos.select(*PER_EVENT, *missed, ROUND_NAME.alias("round"), "turn_number", *ITEM, "turn"),
    }
    blocks: Blocks = {name: {} for name in batch.rows} | {
        "facts": by_group(event_list(selection, batch.rows["standings"]), PER_EVENT),
        "turn_counts": turn_counts,
        "order": order_of_games(games, PER_EVENT),
        "not_counted": by_group(uncounted.group_by(PER_EVENT).len(), PER_EVENT),
    }
    for name, frame in frames.items():
        shown, hidden = _EVENT_ROWS.get(name, _OTHER_EVENT_ROWS), [] if name == "uncounted" else ["source"]
        blocks[name] = links.tables(frame, PER_EVENT, name, shown, fields_of(name), hidden)
    return blocks

"""A page for each player, which says how they are doing and what they might work on.

A player's cards of figures and their chart of ratings move with anyone's games. The rest changes only with
their own, so the page of a player without a new game is the published one with those two parts replaced.
"""

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.leaderboard import Frames, QueryContext
from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER, VARIANTS
from lexmill.site import charts
from lexmill.site.captions import caption, galleries, with_layouts
from lexmill.site.game_lists import (
    WHEN,
    by_group,
    career_lists,
    count_turns,
    order_of_events,
    order_of_games,
)
from lexmill.site.markup import HtmlByGroup, Links
from lexmill.site.page_batches import Batch, Blocks, Subjects, sections_of
from lexmill.site.pages import Pages
from lexmill.site.player_figures import headline_figures, progress_blocks
from lexmill.support.frames import is_one_of

_CAREER_ROWS, _CAREER_BOARDS = {"games": 10, "opponents": 5, "events": 5}, 4  # shown at first
_MARK = b"<!--slot-->"  # before and after each part that is replaced. No user's text can look like it.
_EMPTY_SLOT = Markup(2 * _MARK.decode())


def write_player_pages(
    pages: Pages, context: QueryContext, ranked: Frames, results: pl.DataFrame
) -> Subjects:
    """Write the pages, and return the leaderboards by player.

    `ranked` are the leaderboards that compare players, and `results` is what `event_results` gives.
    """
    paths, figures = pages.links.players, headline_figures(pages.links, pages.selection, ranked)
    ratings = charts.line_charts(ranked["rating_history"], PER_PLAYER, "rating", "rating_margin")
    cards = {(variant, player): html for variant, player, html in figures[*PER_PLAYER, "cards"].iter_rows()}
    ratings = {key: ratings[key] for key in cards if key in ratings}
    has_ratings = pl.Series([key in ratings for key in cards], dtype=pl.Boolean)
    figures = figures.drop("cards").with_columns(has_ratings=has_ratings)
    depends_on = [figures, results, pages.selection.byes.sort(pl.all())]
    leaderboards = [each for each in BY_NAME.values() if each.is_per_player and not each.has_ratings]
    players = Subjects(pages, context, PER_PLAYER, leaderboards, paths, depends_on)

    def put(player: str, page: bytes) -> None:
        """Write a page with today's cards and chart of ratings in its slots."""
        parts, keys = page.split(_MARK), [(variant, player) for variant in VARIANTS]
        parts[1::2] = [html[key].encode() for key in keys for html in (cards, ratings) if key in html]
        pages.draft.put(paths[player], _MARK.join(parts))

    def write_pages(batch: Batch) -> None:
        if names := [player for player in batch.names if player in paths]:
            is_own = is_one_of("player", batch.names)
            blocks = _career_blocks(pages.links, batch, results.filter(is_own))
            blocks |= progress_blocks(pages.links, batch)
            blocks["figures"] = by_group(figures.filter(is_own), PER_PLAYER)
            for player in names:
                sections = sections_of(player, blocks, "turn_counts")
                put(player, pages.render("player.html", heading=player, sections=sections, slot=_EMPTY_SLOT))

    for player in players.unchanged.keys() & paths.keys():
        put(player, (players.unchanged[player] / paths[player]).read_bytes())
    players.update(write_pages)
    return players


def event_results(events: pl.DataFrame, standings: pl.DataFrame) -> pl.DataFrame:
    """List the rows of the events' standings with their dates, in the order of `events`."""
    figures = ("rank", "games", "wins", "losses", "draws", "spread", "average_for")
    dates = events.select(*PER_EVENT, "first_day", "last_day", when=WHEN)
    return dates.join(standings.select(*PER_EVENT, "player", *figures), PER_EVENT, maintain_order="left")


def _career_blocks(links: Links, batch: Batch, events: pl.DataFrame) -> Blocks:
    """Make the boards and the lists of games, opponents and events, for a batch of players."""
    selection, rounds = batch.context.selection, batch.rows["rounds"]
    lists = {"games": career_lists(rounds), "opponents": batch.rows["head_to_head"], "events": events}

    def boards(name: str, move: str) -> HtmlByGroup:
        if batch.rows[name].is_empty():
            return {}
        turns = with_layouts(batch.rows[name], selection.shown_seats)
        return galleries(turns, col(move), caption(links, turns.columns, move, named=False), _CAREER_BOARDS)

    return {
        "turn_counts": count_turns(selection, PER_PLAYER),
        "order": order_of_games(rounds, PER_PLAYER),
        "events_order": order_of_events(events, PER_PLAYER),
        "form": charts.form_charts(events, PER_PLAYER),
        "bingos": boards("missed_bingos", "best_bingo"),
        "misses": boards("other_misses", "better_move"),
        **{
            name: links.tables(lists[name], PER_PLAYER, name, shown, hidden=["source"])
            for name, shown in _CAREER_ROWS.items()
        },
    }

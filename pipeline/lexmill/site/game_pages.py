"""Write all that a site has about games: the pages of players and events, shards, and downloads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl
from polars import col

from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.leaderboard import Frames, QueryContext
from lexmill.leaderboards.losses import losses
from lexmill.leaderboards.misses import every_missed_bingo
from lexmill.leaderboards.segment_cache import CachingTurnReader
from lexmill.leaderboards.selection import Selection
from lexmill.leaderboards.standings import event_list, standings
from lexmill.leaderboards.tallies import with_tallies
from lexmill.site.downloads import put_downloads
from lexmill.site.draft import BuildRecord, Draft
from lexmill.site.event_pages import write_event_pages
from lexmill.site.front_page import front_section
from lexmill.site.game_lists import GameLists, uncounted_games
from lexmill.site.game_viewer import game_data, shown_games
from lexmill.site.markup import Links, page_paths
from lexmill.site.pages import Pages, Site
from lexmill.site.player_pages import event_results, write_player_pages
from lexmill.site.practice import practice_data, write_practice_page
from lexmill.site.shards import write_shards
from lexmill.site.topic_pages import game_sections
from lexmill.site.word_study import write_word_study
from lexmill.tables.table import ITEM


class GamePages(NamedTuple):
    """The files about games, which have no notes and so often serve both sites, and what they came from."""

    record: BuildRecord
    pages: Pages
    logs: pl.DataFrame  # the games that the viewer has
    front_page: dict[str, Any]  # what that and the pages beside it say of the games
    shard_list: str
    downloads: set[str]  # the names of the leaderboards that have any rows


def write_game_pages(site: Site, turns: CachingTurnReader, draft: Draft) -> GamePages:
    context = QueryContext(site.snapshot, site.options, turns)
    links, logs, uncounted = _shown(context.selection)
    # Python's share of one job runs beside Polars' share of another.
    with ThreadPoolExecutor(1) as helper:
        shards = helper.submit(lambda: write_shards(draft, game_data(turns, logs, links)))
        selection = with_tallies(context)
        top, below = (Pages(draft, site, selection, replace(links, root=root)) for root in ("", "../"))
        ranked = _compare_players(context.narrowed(selection))  # its shared work is freed afterwards
        downloads = {name for name, rows in ranked.items() if put_downloads(draft, BY_NAME[name], rows)}
        events = write_event_pages(below, context, uncounted)
        listed, results = _events_and_results(selection, events.rows(standings))
        event_files = helper.submit(events.put_downloads)
        overall = {name: rows for name, rows in ranked.items() if not BY_NAME[name].is_per_player}
        front_page = helper.submit(_front_page, top, GameLists(overall, listed, uncounted), context)
        players = write_player_pages(below, context, ranked, results)
        del results  # the next two steps take the most memory, so they do not run side by side either
        downloads |= players.put_downloads()
        mistakes = practice_data(context, links, players.rows(losses), players.hashes)
        practice = helper.submit(write_shards, draft, mistakes)
        write_word_study(top, context, players.rows(every_missed_bingo))
    event_files.result()
    write_practice_page(top, practice.result(), shards.result())
    record = BuildRecord(files=dict(draft.record.files), groups=dict(draft.record.groups))
    return GamePages(record, top, logs[ITEM], front_page.result(), shards.result(), downloads)


def _shown(selection: Selection) -> tuple[Links, pl.DataFrame, pl.DataFrame]:
    """Return the links to the site's pages, the games that its viewer has, and those that do not count."""
    games = shown_games(selection)
    # The busiest players come first, so that the search box offers them first.
    players = selection.shown_seats.group_by("player").len().drop_nulls()
    busiest = players.sort("len", "player", descending=[True, False])["player"]
    events = games["event"].drop_nulls().unique().sort()
    results_files = tuple(games.filter(~col("has_log"))["source"].unique().sort())
    links = Links(page_paths("players", busiest), page_paths("events", events), results_files)
    return links, games.filter("has_log"), uncounted_games(selection, games)


def _events_and_results(
    selection: Selection, event_standings: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    events = event_list(selection, event_standings)
    return events, event_results(events, event_standings)


def _front_page(pages: Pages, lists: GameLists, context: QueryContext) -> dict[str, Any]:
    return game_sections(pages, lists) | {"front": front_section(pages, lists, context)}


def _compare_players(context: QueryContext) -> Frames:
    """Work out the leaderboards that any game may change throughout."""
    return {
        name: each.rows(context)
        for name, each in BY_NAME.items()
        if each.has_ratings or not each.is_per_player
    }

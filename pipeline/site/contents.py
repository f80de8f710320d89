"""Which files a report has."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import polars as pl

from pipeline.leaderboards.catalogue import Leaderboards, make_leaderboards
from pipeline.leaderboards.exports import leaderboard_files
from pipeline.leaderboards.gleaning import Gleaner
from pipeline.leaderboards.selection import Selection
from pipeline.leaderboards.standings import event_list
from pipeline.site import game_lists
from pipeline.site.addresses import GAME_PAGE, PUZZLE_PAGE, page_paths
from pipeline.site.draft import Draft
from pipeline.site.event_pages import write_event_pages
from pipeline.site.front import Lists, write_front_page
from pipeline.site.game_shelf import game_shelf, shown_games
from pipeline.site.markup import Links
from pipeline.site.pages import ASSETS, Pages, asset
from pipeline.site.player_pages import write_player_pages
from pipeline.site.problems import for_viewers, located_problems
from pipeline.site.puzzle_shelf import all_puzzles, puzzle_shelf
from pipeline.site.search_index import search_index
from pipeline.site.shelves import write_shelf
from pipeline.store.names import LEADERBOARDS


def write_site(selection: Selection, gleaner: Gleaner, run: dict[str, Any] | None, draft: Draft) -> None:
    """`run` is the one that the front page tells of."""
    snapshot, games = selection.snapshot, shown_games(selection)
    puzzles = all_puzzles(snapshot)
    problems = located_problems(snapshot, games, puzzles)
    top = Pages(draft, selection, _links(selection, games))
    below = replace(top, links=replace(top.links, root="../"))
    # Python's share of one job runs beside Polars' share of another.
    with ThreadPoolExecutor(1) as helper:
        jobs = [helper.submit(_write_game_viewer, top, games, problems)]
        leaderboards = make_leaderboards(selection, gleaner)
        jobs.append(helper.submit(_write_leaderboards, draft, leaderboards))
        events = event_list(selection, leaderboards.per_event["standings"])
        rounds = game_lists.with_order(selection, leaderboards.per_player["rounds"])
        uncounted = game_lists.uncounted_games(selection, games)
        lists = Lists(events, rounds, uncounted, puzzles, problems)
        jobs += [
            helper.submit(write_front_page, top, leaderboards, lists, run),
            helper.submit(write_event_pages, below, leaderboards, events, rounds, uncounted),
            helper.submit(_write_puzzle_viewer, top, leaderboards, lists, games),
        ]
        write_player_pages(below, leaderboards, events, rounds)
        draft.put("search.js", search_index(snapshot, top.links, puzzles, leaderboards.puzzles["solvers"]))
        for job in jobs:
            job.result()
    for name in ASSETS:
        draft.put(name, asset(name).encode())


def _links(selection: Selection, games: pl.DataFrame) -> Links:
    """The busiest players come first, so that the search box offers them first."""
    players = selection.chosen(selection.seats.select("player")).group_by("player").len().drop_nulls()
    busiest = players.sort("len", "player", descending=[True, False])["player"]
    return Links(
        page_paths("players", busiest), page_paths("events", games["event"].drop_nulls().unique().sort())
    )


def _write_leaderboards(draft: Draft, leaderboards: Leaderboards) -> None:
    for name, data in leaderboard_files(leaderboards):
        draft.put(f"{LEADERBOARDS}/{name}", data)


def _write_game_viewer(pages: Pages, games: pl.DataFrame, problems: pl.DataFrame) -> None:
    shelf = game_shelf(pages.selection.snapshot, games, pages.links, for_viewers(problems, GAME_PAGE))
    pages.write(GAME_PAGE, "game.html", heading="Game", shards=write_shelf(pages.draft, shelf))


def _write_puzzle_viewer(pages: Pages, leaderboards: Leaderboards, lists: Lists, games: pl.DataFrame) -> None:
    problems, results = for_viewers(lists.problems, PUZZLE_PAGE), leaderboards.puzzles["puzzle_results"]
    shelf = puzzle_shelf(pages.selection.snapshot, lists.puzzles, results, games, problems)
    pages.write(PUZZLE_PAGE, "puzzle.html", heading="Puzzle", shards=write_shelf(pages.draft, shelf))

"""Which files a site has. Those about games come first, since both sites often have them alike."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from lexmill.kinds.answers.leaderboards import puzzle_results, solvers
from lexmill.kinds.registry import LEADERBOARDS
from lexmill.leaderboards.catalogue import GameLeaderboards, make_game_leaderboards
from lexmill.leaderboards.exports import files_of, game_files
from lexmill.leaderboards.leaderboard import Frames, QueryContext
from lexmill.leaderboards.segment_cache import TurnReader
from lexmill.leaderboards.selection import Selection
from lexmill.leaderboards.standings import event_list
from lexmill.site import front, game_lists
from lexmill.site.addresses import GAME_PAGE, PUZZLE_PAGE, page_paths
from lexmill.site.draft import Draft, Memo
from lexmill.site.event_pages import write_event_pages
from lexmill.site.front_puzzles import puzzle_section
from lexmill.site.game_viewer import game_shelf, note_shelf, shown_games
from lexmill.site.markup import Links
from lexmill.site.pages import ASSETS, Pages, Site
from lexmill.site.player_pages import write_player_pages
from lexmill.site.problems import for_viewers, located_problems
from lexmill.site.puzzle_viewer import all_puzzles, puzzle_shelf
from lexmill.site.search_index import search_index
from lexmill.site.shards import write_shelf
from lexmill.store import names


class GamePages(NamedTuple):
    """The files about games, and what the other pages need to know of them. None of it has a note."""

    memo: Memo
    selection: Selection
    links: Links
    games: pl.DataFrame
    leaderboards: GameLeaderboards
    sections: dict[str, Any]  # of the front page
    shards: str


def write_game_pages(site: Site, turns: TurnReader, draft: Draft) -> GamePages:
    """Write the pages of players and events, the game viewer's shards, and the games' leaderboards."""
    context = QueryContext(site.snapshot, site.options, turns)
    selection = context.selection
    games = shown_games(selection)
    top = Pages(draft, site, selection, _links(selection, games))
    below = replace(top, links=replace(top.links, root="../"))
    # Python's share of one job runs beside Polars' share of another.
    with ThreadPoolExecutor(1) as helper:
        shards = helper.submit(lambda: write_shelf(draft, game_shelf(site.snapshot, games, top.links)))
        leaderboards = make_game_leaderboards(context)
        files = helper.submit(_put_leaderboards, draft, game_files(leaderboards))
        events = event_list(selection, leaderboards.per_event["standings"])
        rounds = game_lists.with_order(selection, leaderboards.per_player["rounds"])
        uncounted = game_lists.uncounted_games(selection, games)
        sections = helper.submit(front.game_sections, top, leaderboards, events, rounds, uncounted)
        event_pages = helper.submit(write_event_pages, below, leaderboards, events, rounds, uncounted)
        write_player_pages(below, leaderboards, events, rounds)
    for job in (files, event_pages):
        job.result()
    memo = Memo(files=dict(draft.memo.files), parts=dict(draft.memo.parts))
    return GamePages(memo, selection, top.links, games, leaderboards, sections.result(), shards.result())


def write_other_pages(site: Site, done: GamePages, run: dict[str, Any] | None, draft: Draft) -> None:
    """Write the front page, and all about puzzles, notes and problems. `run` is the one that is told of."""
    snapshot, selection = site.snapshot, replace(done.selection, snapshot=site.snapshot, options=site.options)
    pages = Pages(draft, site, selection, done.links)
    puzzles, context = all_puzzles(snapshot), QueryContext(snapshot, site.options)
    frames = {each.name: each.declared(each.rows(context)) for each in LEADERBOARDS}
    if not site.is_private:
        frames |= {each.name: frames[each.name].clear() for each in LEADERBOARDS if each.is_private}
    problems = located_problems(snapshot, done.games, puzzles)
    with ThreadPoolExecutor(1) as helper:
        viewers = helper.submit(_write_viewers, pages, done, puzzles, frames, problems)
        sections = done.sections | {"puzzles": puzzle_section(pages, frames, puzzles, problems)}
        front.write_front_page(pages, sections, done.leaderboards, frames, problems, run)
        viewers.result()
    for each in LEADERBOARDS:
        _put_leaderboards(draft, files_of(each, frames[each.name]))
    for name in ASSETS:
        draft.put(name, site.asset(name).encode())


def _links(selection: Selection, games: pl.DataFrame) -> Links:
    """The busiest players come first, so that the search box offers them first."""
    players = selection.chosen(selection.seats.select("player")).group_by("player").len().drop_nulls()
    busiest = players.sort("len", "player", descending=[True, False])["player"]
    return Links(
        page_paths("players", busiest), page_paths("events", games["event"].drop_nulls().unique().sort())
    )


def _put_leaderboards(draft: Draft, files: Iterable[tuple[str, bytes]]) -> None:
    for name, data in files:
        draft.put(f"{names.LEADERBOARDS}/{name}", data)


def _write_viewers(
    pages: Pages, done: GamePages, puzzles: pl.DataFrame, frames: Frames, problems: pl.DataFrame
) -> None:
    draft, site = pages.draft, pages.site
    notes = note_shelf(site, done.games, for_viewers(problems, GAME_PAGE))
    pages.write(GAME_PAGE, "game.html", heading="Game", shards=[done.shards, write_shelf(draft, notes)])
    shelf = puzzle_shelf(
        site, puzzles, frames[puzzle_results.name], done.games, for_viewers(problems, PUZZLE_PAGE)
    )
    pages.write(PUZZLE_PAGE, "puzzle.html", heading="Puzzle", shards=[write_shelf(draft, shelf)])
    draft.put("search.js", search_index(site.snapshot, pages.links, puzzles, frames[solvers.name]))

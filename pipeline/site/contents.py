"""Which pages a report has, and what goes on those of players and events."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import polars as pl
from markupsafe import Markup
from polars import col

from pipeline.leaderboards.catalogue import Leaderboards, make_leaderboards
from pipeline.leaderboards.exports import write_leaderboards
from pipeline.leaderboards.selection import PER_EVENT, PER_PLAYER, VARIANTS, Selection, first
from pipeline.leaderboards.standings import event_list
from pipeline.site.boards import with_turn_boards
from pipeline.site.charts import form_charts
from pipeline.site.figures import headline_figures
from pipeline.site.front import write_front_page
from pipeline.site.markup import Links, page_paths
from pipeline.site.measures import measures
from pipeline.site.pages import MOST_ROWS, TEMPLATES, Pages, for_readers

LEADERBOARDS = "leaderboards"

MOST_PLAYER_PAGES = 10_000
MOST_EVENT_PAGES = 300
OPPONENTS = 25
RECENT_EVENTS = 12
BINGO_BOARDS = 3
PLAYERS_WITH_BOARDS = 300  # the busiest: boards are most of a page's size and time


def write_site(selection: Selection, runs: pl.DataFrame, folder: Path) -> None:
    """All files of a report, into an empty folder."""
    leaderboards = make_leaderboards(selection)
    events = event_list(selection, leaderboards.per_event["standings"])
    top = Pages(folder, selection, _links(selection, events))
    below = replace(top, links=replace(top.links, root="../"))
    # The players' pages are mostly Python's work, and the rest mostly Polars', which runs beside it.
    with ThreadPoolExecutor(2) as helpers:
        others = [
            helpers.submit(write_leaderboards, leaderboards, folder / LEADERBOARDS),
            helpers.submit(write_front_page, top, leaderboards, events, runs),
            helpers.submit(_write_event_pages, below, leaderboards, events),
        ]
        _write_player_pages(below, leaderboards, events)
        for other in others:
            other.result()
    for name, parts in {"report.css": ("board.css", "report.css"), "report.js": ("report.js",)}.items():
        (folder / name).write_bytes(b"".join((TEMPLATES / part).read_bytes() for part in parts))


def _links(selection: Selection, events: pl.DataFrame) -> Links:
    """Pages go to the busiest players and the latest events."""
    players = selection.chosen(selection.seats).group_by("player").len().drop_nulls()
    busiest = players.sort("len", "player", descending=[True, False]).head(MOST_PLAYER_PAGES)
    latest = events["event"].unique(maintain_order=True).head(MOST_EVENT_PAGES)
    return Links(page_paths("players", busiest["player"]), page_paths("events", latest))


def _write_player_pages(pages: Pages, leaderboards: Leaderboards, events: pl.DataFrame) -> None:
    bingos = leaderboards.per_player["missed_bingos"]
    recent = _recent_events(events, leaderboards.per_event["standings"])
    tables = _tables(
        pages.links,
        "player",
        events=recent,
        opponents=first(leaderboards.per_player["head_to_head"], OPPONENTS, PER_PLAYER),
        bingos=bingos.drop("lexicon", "event"),
    )
    figures, forms = headline_figures(leaderboards.overall), form_charts(recent.reverse(), PER_PLAYER)
    drawn = first(bingos, BINGO_BOARDS, PER_PLAYER)
    drawn = drawn.filter(col("player").is_in(list(pages.links.players)[:PLAYERS_WITH_BOARDS]))
    boards = with_turn_boards(drawn, leaderboards.turn_boards, pages.selection.snapshot).rows_by_key(
        PER_PLAYER, named=True
    )
    played = measures(leaderboards.turn_counts, PER_PLAYER)

    def part(variant: str, player: str) -> dict[str, object]:
        key = variant, player
        return {
            "measure": played[key],
            "figures": figures.get(key),
            "form": forms.get(key),
            "boards": boards.get(key, []),
            "tables": tables.get(key, {}),
        }

    (pages.folder / "players").mkdir()
    for player, path in pages.links.players.items():
        parts = {variant: part(variant, player) for variant in VARIANTS if (variant, player) in played}
        pages.write(path, "player.html", heading=player, parts=parts, OPPONENTS=OPPONENTS)


def _recent_events(events: pl.DataFrame, standings: pl.DataFrame) -> pl.DataFrame:
    """Each player's results, the latest first."""
    results = events.select(*PER_EVENT, "date", "year").join(standings, PER_EVENT, maintain_order="left")
    return first(results, RECENT_EVENTS, PER_PLAYER).drop("average_against", "rating", "rating_margin")


def _write_event_pages(pages: Pages, leaderboards: Leaderboards, events: pl.DataFrame) -> None:
    with_page = col("event").is_in(list(pages.links.events))
    frames = {
        name: first(frame.filter(with_page), MOST_ROWS, PER_EVENT)
        for name, frame in leaderboards.per_event.items()
    }
    tables = _tables(pages.links, "event", **frames)
    facts = events.filter(with_page).rows_by_key(PER_EVENT, named=True, unique=True)
    measured = measures(leaderboards.turn_counts, PER_EVENT)
    (pages.folder / "events").mkdir()
    for event, path in pages.links.events.items():
        keys = [(variant, event) for variant in VARIANTS if (variant, event) in facts]
        parts = {
            key[0]: {"facts": facts[key], "measure": measured[key], "tables": tables.get(key, {})}
            for key in keys
        }
        pages.write(path, "event.html", heading=event, parts=parts)


def _tables(links: Links, owner: str, **frames: pl.DataFrame) -> dict[tuple[str, str], dict[str, Markup]]:
    """By variant and owner (a player or an event), that owner's table from each frame."""
    tables: dict[tuple[str, str], dict[str, Markup]] = {}
    for name, frame in frames.items():
        for rows in frame.partition_by("variant"):  # apart, since each variant fills its own columns
            for key, table in links.tables(for_readers(rows), ["variant", owner]).items():
                tables.setdefault(key, {})[name] = table
    return tables

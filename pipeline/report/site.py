"""Which pages a report has, and what goes on those of players and events."""

import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
from markupsafe import Markup
from polars import col

from pipeline.report.boards import with_turn_boards
from pipeline.report.charts import form_chart
from pipeline.report.columns import written
from pipeline.report.front import write_front_page
from pipeline.report.leaderboards import Leaderboards
from pipeline.report.markup import Links, page_paths
from pipeline.report.pages import MOST_ROWS, TEMPLATES, Pages
from pipeline.report.selection import PER_EVENT, VARIANTS, Selection, first
from pipeline.report.standings import event_list

MOST_PLAYER_PAGES = 10_000
MOST_EVENT_PAGES = 2_000
OPPONENTS = 25
RECENT_EVENTS = 20
BINGO_BOARDS = 3

_PLAYER = ("variant", "player")
_FIGURES = {
    "standings": (
        "rank",
        "games",
        "wins",
        "losses",
        "draws",
        "spread",
        "rating",
        "rating_margin",
        "average_for",
    ),
    "play": ("points_per_turn", "bingos_per_game", "high_game", "best_play", "best_word"),
    "accuracy": (
        "share_of_best",
        "missed_per_turn",
        "bingo_find_rate",
        "coverage",
        "graded_games",
        "lexicon",
    ),
}


def write_pages(selection: Selection, leaderboards: Leaderboards, runs: pl.DataFrame, folder: Path) -> None:
    events = event_list(selection, leaderboards.per_event["standings"])
    players = selection.chosen(selection.seats).group_by("player").len().drop_nulls()
    busiest = players.sort("len", "player", descending=[True, False]).head(MOST_PLAYER_PAGES)
    latest = events["event"].unique(maintain_order=True).head(MOST_EVENT_PAGES)
    links = Links(page_paths("players", busiest["player"]), page_paths("events", latest))
    write_front_page(Pages(folder, selection, links), leaderboards, events, runs)
    below = Pages(folder, selection, replace(links, root="../"))
    _write_player_pages(below, leaderboards, events)
    _write_event_pages(below, leaderboards, events)
    for name in ("report.css", "report.js"):
        shutil.copyfile(TEMPLATES / name, folder / name)


def _write_player_pages(pages: Pages, leaderboards: Leaderboards, events: pl.DataFrame) -> None:
    bingos = leaderboards.per_player["missed_bingos"]
    recent = events.select(*PER_EVENT, "date").join(
        leaderboards.per_event["standings"], PER_EVENT, maintain_order="left"
    )
    recent = first(recent, RECENT_EVENTS, _PLAYER).drop("average_against", "rating", "rating_margin")
    tables = _tables(
        pages.links,
        "player",
        events=recent,
        opponents=first(leaderboards.per_player["head_to_head"], OPPONENTS, _PLAYER),
        bingos=bingos.drop("lexicon", "event", "item"),
    )
    figures = _figures(leaderboards)
    results = recent.reverse().rows_by_key(_PLAYER, named=True, include_key=True)
    drawn = with_turn_boards(first(bingos, BINGO_BOARDS, _PLAYER), pages.selection.snapshot)
    boards = drawn.rows_by_key(_PLAYER, named=True)
    played = set(pages.selection.seats.select(_PLAYER).unique().iter_rows())

    def part(variant: str, player: str) -> dict[str, object]:
        key = variant, player
        return {
            "figures": figures.get(key, {}),
            "form": form_chart(
                [player], [row["event"] for row in results.get(key, [])], results.get(key, [])
            ),
            "boards": boards.get(key, []),
            "tables": tables.get(key, {}),
        }

    (pages.folder / "players").mkdir()
    for player, path in pages.links.players.items():
        parts = {variant: part(variant, player) for variant in VARIANTS if (variant, player) in played}
        pages.write(path, "player.html", heading=player, parts=parts, OPPONENTS=OPPONENTS)


def _write_event_pages(pages: Pages, leaderboards: Leaderboards, events: pl.DataFrame) -> None:
    with_page = col("event").is_in(list(pages.links.events))
    frames = {
        name: first(frame.filter(with_page), MOST_ROWS, PER_EVENT).drop("item", "word", strict=False)
        for name, frame in leaderboards.per_event.items()
    }
    tables = _tables(pages.links, "event", **frames)
    facts = events.filter(with_page).rows_by_key(PER_EVENT, named=True, unique=True)
    (pages.folder / "events").mkdir()
    for event, path in pages.links.events.items():
        keys = [(variant, event) for variant in VARIANTS if (variant, event) in facts]
        parts = {key[0]: {"facts": facts[key], "tables": tables.get(key, {})} for key in keys}
        pages.write(path, "event.html", heading=event, parts=parts)


def _tables(links: Links, owner: str, **frames: pl.DataFrame) -> dict[tuple[str, str], dict[str, Markup]]:
    """By variant and owner (a player or an event), that owner's table from each frame."""
    tables: dict[tuple[str, str], dict[str, Markup]] = {}
    for name, frame in frames.items():
        for rows in frame.partition_by("variant"):  # apart, since each variant fills its own columns
            for key, table in links.tables(rows, ["variant", owner]).items():
                tables.setdefault(key, {})[name] = table
    return tables


def _figures(leaderboards: Leaderboards) -> dict[tuple[str, str], dict[str, str]]:
    """By variant and player, the headline figures as they are written."""
    figures: dict[tuple[str, str], dict[str, str]] = {}
    for name, columns in _FIGURES.items():
        rows = leaderboards.overall[name].select(*_PLAYER, *map(written, columns))
        for key, row in rows.rows_by_key(_PLAYER, named=True, unique=True).items():
            figures.setdefault(key, {}).update(row)
    return figures

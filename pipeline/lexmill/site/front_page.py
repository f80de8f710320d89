"""The front page: who leads, what happened lately, the best of the week, and the way to the other pages.

Every section has a limit, so the page is small however large the archive. None gives an answer away.
"""

import re
from datetime import timedelta
from typing import Any

import polars as pl
from markupsafe import Markup
from polars import col

from lexmill.kinds.answers.kind import solvers
from lexmill.leaderboards import records
from lexmill.leaderboards.columns import plain_line
from lexmill.leaderboards.leaderboard import QueryContext, first_rows
from lexmill.leaderboards.selection import VARIANTS, newest_first
from lexmill.site import charts
from lexmill.site.changes import Run, changes_in
from lexmill.site.game_lists import LISTED_COLUMNS, WHEN, GameLists, latest_games
from lexmill.site.markup import COLUMNS, column_html, fields_of
from lexmill.site.pages import Pages, arrange_for_page
from lexmill.site.topic_pages import ROWS, captioned_boards
from lexmill.site.withholding import publication_rows
from lexmill.support.frames import is_one_of
from lexmill.tables.core import FILES

LEADERS, LATEST, FORM_GAMES = 10, 5, 10

# Each page's title, and what the front page says that it has.
TOPICS = {
    "standings": ("Standings", "Every player, by rating and by wins"),
    "play": ("Play", "Scoring, accuracy, mistakes and luck"),
    "records": ("Records", "The best plays, the biggest misses, and the highest, lowest and closest games"),
    "events": ("Events", "Every event, and the latest games"),
    "puzzles": ("Puzzles", "Every puzzle and quiz, and how they went"),
    "downloads": ("Downloads", "Every leaderboard as a file"),
}
_BEST_GAMES = {
    "High game": records.high_games,
    "Closest game": records.closest_games,
    "Best comeback": records.comebacks,
}
_WITHOUT_FILES = {name: field for name, field in COLUMNS.items() if name != "source"}
_NAMED_PART = re.compile(rb'<(?:section|h3|table) (?:id|data-name)="([\w-]+)"')


def write_top_pages(pages: Pages, context: dict[str, Any], problems: pl.DataFrame, run: Run | None) -> None:
    """Write index.html and the pages of TOPICS from `context`, with what only the keeper sees."""
    has = {"puzzles": context["puzzles"], "downloads": True}
    has["play"] = any(
        section["play"].total or section["accuracy"].total for section in context["sections"].values()
    )
    topics = {name: about for name, about in TOPICS.items() if has.get(name, context["sections"])}
    if titles := [title for title, _, _ in context["own_tables"]]:
        topics["tables"] = ("Our tables", " · ".join(map(plain_line, titles)))
    changes = changes_in(pages, context["standings"], run)
    context = context | {"topics": topics, "run": run, "changes": changes}
    moved: dict[str, str] = {}  # the page of each section and table, which a link to index.html may name
    for name, (title, _) in (TOPICS | topics).items():
        html = pages.render(f"{name}.html", **context, heading=title, topic=name)
        pages.draft.put(f"{name}.html", html)
        moved |= dict.fromkeys(map(bytes.decode, _NAMED_PART.findall(html)), f"{name}.html")
    ranking = pages.table(context["of_puzzles"][solvers.name], LATEST, solvers.name, solvers.fields)
    pages.write(
        "index.html", "index.html", **context, **_for_keeper(pages, problems), moved=moved, solvers=ranking
    )


def _for_keeper(pages: Pages, problems: pl.DataFrame) -> dict[str, Any]:
    if (states := pages.site.states) is None:
        return {}
    statuses = pages.site.snapshot.scan(FILES).select("source", "status").collect()
    attention = (
        problems.filter(acknowledged=False)
        .join(statuses, "source", "left", maintain_order="left")
        .sort(col("status").ne_missing("rejected"), "source", "severity", maintain_order=True)
        .select("source", "line", "message", "status", "item", "turn", "viewer")
    )
    return {
        "publication": pages.excerpt(publication_rows(states), ROWS, "publication", "What is public"),
        "attention": pages.excerpt(attention, ROWS, "attention", "Files that need attention"),
        "flawed_files": attention["source"].n_unique(),
    }


def front_section(pages: Pages, lists: GameLists, context: QueryContext) -> dict[str, Any] | None:
    """Return what the front page says of the games: of Scrabble if there are any, and else of Scrabble+."""
    variant = next((each for each in VARIANTS if each in pages.selection.shown_seats["variant"]), None)
    if variant is None:
        return None
    ratings = lists.overall["ratings"].filter(variant=variant).drop("variant")
    leaders = ratings.filter(col("qualified_rank").is_not_null() | col("qualified_rank").is_null().all())
    leaders = arrange_for_page(leaders.head(LEADERS))
    events = lists.events.filter(variant=variant).drop_nulls("year").head(LATEST)
    seats = pages.selection.shown_seats[LISTED_COLUMNS].filter(col("outcome").is_not_null(), variant=variant)
    latest = latest_games(seats, LATEST).drop("round", "reason")
    return {
        "variant": variant,
        "leaders": pages.list_of(leaders.drop("draws", "games"), "leaders", fields_of("ratings")),
        "enough": ratings["enough_games"].max(),
        "strength": charts.rating_chart(leaders) if leaders.height > 1 else None,
        "form": _form_of(leaders["player"], seats),
        "events": pages.list_of(
            events.select("event", WHEN.alias("when"), "players", "leader"), "latest-events"
        ),
        "games": pages.list_of(latest, "latest-games", _WITHOUT_FILES),
        "best": _best_of_the_week(pages, context, variant),
    }


def _form_of(leaders: pl.Series, seats: pl.DataFrame) -> list[tuple[str, list[str]]]:
    """List the outcomes of each leader's latest dated games, the oldest first."""
    own = seats.filter(is_one_of("player", leaders), col("year").is_not_null())
    latest = (
        first_rows(newest_first(own), FORM_GAMES, ["player"]).group_by("player").agg(col("outcome").reverse())
    )
    return leaders.to_frame().join(latest, "player", maintain_order="left").rows()


def _best_of_the_week(pages: Pages, context: QueryContext, variant: str) -> dict[str, Any]:
    """Find the records of the seven days up to the last game, or of all games if none has a day."""
    is_wanted = col("variant") == variant
    if last := pages.selection.shown_seats.select(
        col("date").filter(is_wanted & col("finished")).max()
    ).item():
        is_wanted &= col("date").is_between(last - timedelta(days=min(6, last.toordinal() - 1)), last)
    week = context.narrowed(pages.selection.of_games(is_wanted))
    games = {label: _best_game(pages, declared.rows(week)) for label, declared in _BEST_GAMES.items()}
    games = {label: game for label, game in games.items() if game}
    plays = captioned_boards(pages, records.top_plays.rows(week).head(1), "move")
    return {"until": last, "games": games, "plays": plays, "count": week.selection.games.height}


def _best_game(pages: Pages, rows: pl.DataFrame) -> dict[str, Markup]:
    """Return the HTML of the parts of a record's first row, or nothing if it has none."""
    best = rows.head(1).with_columns(result=pl.format("{}–{}", "score", "opponent_score"))
    html = {name: pages.links.link(name, best.columns) for name in ("result", "player", "opponent", "event")}
    html["deficit"] = column_html("deficit") if "deficit" in best else pl.lit("")
    return {name: Markup(text) for row in best.select(**html).to_dicts() for name, text in row.items()}

"""A page for each player and each event. Only what has changed since the last night is made again.

An event's page is reused while its rows stay the same. A player's figures move with anyone's games, since
ranks and ratings do. The *career* below them changes only with the player's own games, and is most of the
work, so an unchanged one is copied from the published page.
"""

from collections.abc import Iterator
from typing import Any

import polars as pl
from polars import col, when

from lexmill.leaderboards.leaderboard import Frames
from lexmill.leaderboards.selection import PER_EVENT, PER_PLAYER, VARIANTS
from lexmill.site import charts
from lexmill.site.captions import caption, galleries, with_layouts
from lexmill.site.game_lists import (
    ROUND_NAME,
    WHEN,
    GameLists,
    by_group,
    career_lists,
    count_turns,
    order_of_events,
    order_of_games,
    pairings,
)
from lexmill.site.markup import COLUMNS, Links, column_html, fields_of
from lexmill.site.pages import Pages, arrange_for_page
from lexmill.tables.table import ITEM, without_markdown

Blocks = dict[str, dict[Any, Any]]  # the HTML and the figures of pages: by name, then by variant and subject

ROWS_AT_A_TIME = 100_000
# How much a page shows at first.
_EVENT_ROWS, _OTHER_EVENT_ROWS = {"standings": 50, "games": 30}, 10
_CAREER_ROWS, _CAREER_BOARDS = {"games": 15, "opponents": 10, "events": 12}, 4
_CAREER_MARK = b"<!--career-->"  # before and after each, in player.html. No user's text can look like it.


def write_event_pages(pages: Pages, lists: GameLists) -> None:
    frames = {
        "facts": lists.events,
        "turn_counts": count_turns(lists, PER_EVENT),
        **{
            name: arrange_for_page(frame)
            for name, frame in lists.leaderboards.per_event.items()
            if name != "equity_misses"
        },
        "games": lists.rounds,
        "uncounted": lists.uncounted,
        "bingos": lists.leaderboards.per_player["every_missed_bingo"],
    }
    paths, hashes = pages.links.events, _hash_rows_by("event", frames)
    stale = [event for event in paths if pages.draft.reuse_group(hashes[event]) is None]
    for events, rows in _in_batches("event", stale, frames):
        blocks = _event_blocks(pages.links, rows)
        for event in events:
            sections = _sections_of(event, blocks, "facts", "uncounted")
            pages.write(paths[event], "event.html", heading=event, sections=sections)
            pages.draft.record_group(hashes[event], {paths[event]: None})


def _event_blocks(links: Links, rows: Frames) -> Blocks:
    """Make the tables and the counts that event.html shows, from the rows of a batch of events."""
    blocks: Blocks = {name: by_group(rows.pop(name), PER_EVENT) for name in ("facts", "turn_counts")}
    blocks["order"] = order_of_games(rows["games"], PER_EVENT)
    blocks["not_counted"] = by_group(rows["uncounted"].group_by(PER_EVENT).len(), PER_EVENT)
    missed = ("player", "best_bingo", "best_bingo_score", "rack", "played", "score", "opponent")
    bingos = rows["bingos"].sort("best_bingo_score", descending=True, maintain_order=True)
    bingos = bingos.select(*PER_EVENT, *missed, ROUND_NAME.alias("round"), "turn_number", *ITEM, "turn")
    for name, frame in (rows | {"games": pairings(rows["games"]), "bingos": bingos}).items():
        shown, hidden = _EVENT_ROWS.get(name, _OTHER_EVENT_ROWS), [] if name == "uncounted" else ["source"]
        blocks[name] = links.tables(frame, PER_EVENT, name, shown, fields_of(name), hidden)
    return blocks


def write_player_pages(pages: Pages, lists: GameLists) -> None:
    leaderboards, turn_counts = lists.leaderboards, count_turns(lists, PER_PLAYER)
    blocks: Blocks = {
        "turn_counts": by_group(turn_counts, PER_PLAYER),
        "figures": by_group(_headline_figures(leaderboards.overall, pages.links), PER_PLAYER),
        "ratings": charts.rating_lines(leaderboards.per_player["rating_history"], PER_PLAYER),
    }
    figures = ("rank", "games", "wins", "losses", "draws", "spread", "average_for")
    results = leaderboards.per_event["standings"].select(*PER_EVENT, "player", *figures)
    dates = lists.events.select(*PER_EVENT, "first_day", "last_day", when=WHEN)
    career_rows = {
        "turn_counts": turn_counts,
        "rounds": lists.rounds,
        "opponents": leaderboards.per_player["head_to_head"],
        "events": dates.join(results, PER_EVENT, maintain_order="left"),
        "bingos": leaderboards.with_boards["missed_bingos"],
        "misses": leaderboards.with_boards["other_misses"],
    }
    for player, careers in _careers(pages, career_rows):
        sections = _sections_of(player, blocks, "turn_counts")
        page = pages.render("player.html", heading=player, sections=sections).split(_CAREER_MARK)
        page[1::2] = careers
        pages.draft.put(pages.links.players[player], _CAREER_MARK.join(page))


def _headline_figures(overall: Frames, links: Links) -> pl.DataFrame:
    """Return a row for each player, with the HTML of their `cards` and what the notes below those need."""
    players = overall["standings"]
    for name in ("play", "accuracy", "equity_accuracy", "mistakes"):
        figures = overall[name].drop("rank", "qualified_rank", "enough_games")
        players = players.join(figures, PER_PLAYER, "full", coalesce=True, suffix=f"_{name}")

    def card(label: str, name: str, *more: pl.Expr) -> pl.Expr:
        opening = f'<div><dt title="{without_markdown(COLUMNS[name].description)}">{label}</dt><dd>'
        html = (pl.lit(opening), links.link(name, players.columns), *more, pl.lit("</dd></div>"))
        return when(col(name).is_not_null()).then(pl.concat_str(html, ignore_nulls=True))

    def small(html: pl.Expr) -> pl.Expr:
        return " <small>" + html + "</small>"

    drawn = when(col("draws") > 0).then(column_html("draws") + " drawn")
    cards = [
        card("Rank", "rank"),
        card("Won–lost", "wins", "–" + column_html("losses"), small(drawn)),
        card("Spread", "spread"),
        card("Rating", "rating", small(column_html("rating_margin"))),
        card("Equity lost per turn", "equity_lost_per_turn"),
        card("Best move found", "best_move_rate"),
        card("Mistake index", "mistake_index"),
        card("Average score", "average_for"),
        card("High game", "high_game"),
        card("Best play", "best_play", small(column_html("best_word"))),
        card("Points per turn", "points_per_turn"),
        card("Bingos per game", "bingos_per_game"),
        card("Share of best score", "share_of_best"),
        card("Points missed per turn", "missed_per_turn"),
        card("Bingos found", "bingo_find_rate"),
    ]
    noted = ("rank", "graded_games", "judged_games", "judged_turns", "coverage", "leaves", "^lexicon.*$")
    return players.select(*PER_PLAYER, *noted, cards=pl.concat_str(cards, ignore_nulls=True))


def _careers(pages: Pages, frames: Frames) -> Iterator[tuple[str, list[bytes]]]:
    """Yield each player with the HTML of their career in each variant, copied or made afresh."""
    hashes, stale = _hash_rows_by("player", frames), []
    for player, path in pages.links.players.items():
        pages.draft.record_group(hashes[player], {path: None})
        if (found := pages.draft.find_group(hashes[player])) and path in found[1]:
            yield player, (found[0] / path).read_bytes().split(_CAREER_MARK)[1::2]
        else:
            stale.append(player)
    for players, rows in _in_batches("player", stale, frames):
        blocks = _career_blocks(pages.links, rows)
        for player in players:
            sections = _sections_of(player, blocks, "turn_counts").values()
            yield player, [pages.render("career.html", section=section) for section in sections]


def _career_blocks(links: Links, rows: Frames) -> Blocks:
    """Make the tables, charts and boards that career.html shows, from the rows of a batch of players."""
    bingos, misses = (with_layouts(rows[name], rows["rounds"]) for name in ("bingos", "misses"))
    bingo_caption = caption(links, bingos.columns, "best_bingo", named=False)
    miss_caption = caption(links, misses.columns, "better_move", named=False)
    charted = charts.latest_events(rows["events"], PER_PLAYER, _CAREER_ROWS["events"])
    rows["games"] = career_lists(rows["rounds"])
    return {
        "turn_counts": by_group(rows["turn_counts"], PER_PLAYER),
        "order": order_of_games(rows["rounds"], PER_PLAYER),
        "events_order": order_of_events(rows["events"], PER_PLAYER),
        "form": charts.form_charts(charted, PER_PLAYER),
        "bingos": galleries(bingos, col("best_bingo"), bingo_caption, _CAREER_BOARDS),
        "misses": galleries(misses, col("better_move"), miss_caption, _CAREER_BOARDS),
        **{
            name: links.tables(rows[name], PER_PLAYER, name, shown, hidden=["source"])
            for name, shown in _CAREER_ROWS.items()
        },
    }


def _hash_rows_by(column: str, frames: Frames) -> dict[str, str]:
    """Give each player or event in the column a hash that changes with any of its rows, or with their order.

    A game's `place` is left out: it moves with every earlier game, and says nothing that the dates do not.
    """

    def digests(name: str, rows: pl.DataFrame) -> pl.DataFrame:
        position = pl.int_range(pl.len()).over(column)
        placed = rows.drop("place", strict=False).with_columns(in_table=pl.lit(name), in_place=position)
        return rows.select(column).with_columns(digest=placed.hash_rows()).group_by(column).sum()

    sums = pl.concat(digests(*each) for each in frames.items()).drop_nulls().group_by(column).sum()
    return {name: f"{column} {digest:x}" for name, digest in sums.iter_rows()}


def _in_batches(column: str, names: list[str], frames: Frames) -> Iterator[tuple[list[str], Frames]]:
    """Yield some players or events at a time with their rows, so that not all HTML is in memory at once."""

    def rows_of(some: pl.Series, frames: Frames) -> Frames:
        return {name: rows.filter(col(column).is_in(some.implode())) for name, rows in frames.items()}

    wanted = rows_of(pl.Series(names, dtype=pl.String), frames)
    sizes = pl.concat(rows.select(column) for rows in wanted.values()).group_by(column).len()
    for _, batch in sizes.group_by(col("len").cum_sum() // ROWS_AT_A_TIME):
        yield batch[column].to_list(), rows_of(batch[column], wanted)


def _sections_of(subject: str, blocks: Blocks, *needed: str) -> dict[str, dict[str, Any]]:
    """Pick a player's or an event's blocks, for each variant in which it has any of those `needed`."""
    return {
        variant: {name: by_subject.get((variant, subject)) for name, by_subject in blocks.items()}
        for variant in VARIANTS
        if any((variant, subject) in blocks[name] for name in needed)
    }

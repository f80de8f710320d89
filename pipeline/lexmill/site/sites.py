"""Write the public site and the keeper's private one.

One generator writes both, each from its own tables. The public site comes first. The private one then links
the files that it has alike, and never the reverse.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
from polars import col

from lexmill import __version__
from lexmill.kinds.answers.kind import puzzle_results, solvers
from lexmill.kinds.registry import HOOKS, LEADERBOARDS, PLUG_INS
from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.leaderboard import QueryContext
from lexmill.leaderboards.segment_cache import CachingTurnReader, delete_unused
from lexmill.settings.files import ReportOptions
from lexmill.site.changes import Run, last_notable_run
from lexmill.site.downloads import put_downloads
from lexmill.site.draft import BuiltSite, Draft
from lexmill.site.front_page import write_top_pages
from lexmill.site.game_pages import GamePages, write_game_pages
from lexmill.site.game_viewer import located_problems, note_data
from lexmill.site.markup import GAME_PAGE, PUZZLE_PAGE, SOLVER_PAGE
from lexmill.site.own_tables import own_tables
from lexmill.site.pages import ASSETS, Pages, Site
from lexmill.site.publish import replace_site
from lexmill.site.puzzle_viewer import all_puzzles, puzzle_data, scoring_rules
from lexmill.site.search_index import search_index
from lexmill.site.shards import write_shards
from lexmill.site.solver_viewer import solver_data
from lexmill.site.topic_pages import puzzle_section
from lexmill.site.withholding import PublicSnapshot, file_states, states_of_dates
from lexmill.store.names import PREVIEW, PRIVATE, REPORT, WORK
from lexmill.store.runs import read_runs
from lexmill.store.segments import POLARS_ERRORS, parquet_bytes
from lexmill.store.setups import usable_setups
from lexmill.store.snapshots import Snapshot
from lexmill.store.sql import changes_daily
from lexmill.support.disk import write_whole
from lexmill.support.hashes import digest_of, short_hash
from lexmill.tables.states import FAULTY

SEGMENT_CACHE, _SHOWN = "report-segments", "report-shown.parquet"  # in the work folder


class WrittenSites(NamedTuple):
    """The front pages of both sites, and what was withheld."""

    public: Path  # for a day still to come, the preview's
    private: Path
    states: pl.DataFrame  # what is public that day, as `file_states` gives it
    refusal: str | None  # why the public site was left as it was

    @property
    def folders(self) -> list[str]:
        """The names of the sites that were brought up to date."""
        return [PRIVATE] if self.refusal else [self.public.parent.name, PRIVATE]


def write_sites(
    out: Path,
    snapshot: Snapshot,
    options: ReportOptions,
    day: date | None = None,
    timezone: ZoneInfo | None = None,
) -> WrittenSites:
    """Write the sites as they are on a day, by default today. The caller holds the output folder's lock."""
    today = datetime.now(timezone or snapshot.timezone).date()
    day = day or today
    public = PublicSnapshot(snapshot.folder, snapshot.manifest, day, options.notes)
    writer, name = _SiteWriter(out, snapshot, options), PREVIEW if day > today else REPORT
    refusal = _why_not_replaced(out, public.states.files) if name == REPORT else None
    if name == PREVIEW:
        writer.write_public(name, public, f"A preview of the public site on {day}. Do not publish it yet.")
    elif not refusal:
        shown = public.states.files.filter("is_shown")
        for hooks in HOOKS:
            hooks.when_shown(snapshot, shown.filter(col("puzzles") > 0)["source"].to_list())
        if writer.write_public(name, public, ""):
            write_whole(out / WORK / _SHOWN, parquet_bytes(shown.select("source")))
    states = file_states(snapshot, today) if name == PREVIEW else public.states.files
    writer.write_private(states, refusal, min(day, today))
    return WrittenSites(out / name / "index.html", out / PRIVATE / "index.html", public.states.files, refusal)


class _SiteWriter:
    """Writes the public site and then the private one, and keeps the work that they share."""

    def __init__(self, out: Path, snapshot: Snapshot, options: ReportOptions) -> None:
        self._out, self._snapshot, self._options = out, snapshot, options
        self._run, self._code = last_notable_run(read_runs(out)), _code_digest()
        self._setups = usable_setups(out)
        self._readers: list[CachingTurnReader] = []
        self._written: list[BuiltSite] = []
        self._shared_games: GamePages | None = None

    def write_public(self, name: str, public: PublicSnapshot, banner: str) -> bool:
        """Write the public site or its preview, and return whether anything had changed."""

        def fill(draft: Draft) -> None:
            site = Site(public, public.options(self._options), banner, public.open_sources, day=public.day)
            games = self._write_game_pages(site, draft)
            _write_other_pages(site, games, self._run, draft)
            self._shared_games = None if public.alters_games else games

        return self._replace(name, fill, banner, states_of_dates(self._snapshot, public.day), day=public.day)

    def write_private(self, states: pl.DataFrame, refusal: str | None, day: date) -> None:
        banner = "This is the private site. It has answers, notes and problems, so do not publish it."
        site = Site(self._snapshot, self._options, banner, states["source"].clear(), states, refusal, day)

        def fill(draft: Draft) -> None:
            if games := self._shared_games:
                draft.link(self._written[0].folder, games.record.files)
                draft.record.groups.update(games.record.groups)
            _write_other_pages(site, games or self._write_game_pages(site, draft), self._run, draft)

        schedule = states.select("opens", "closes", "state").unique().sort(pl.all()).rows()
        self._replace(PRIVATE, fill, refusal, schedule, day=day)
        if self._readers:
            delete_unused(self._out / WORK / SEGMENT_CACHE, self._readers)

    def _replace(self, name: str, fill: Callable[[Draft], None], *state: object, day: date) -> bool:
        """Replace a site unless it is up to date. `state` is what it depends on beside tables and options."""
        state += tuple(day for own in self._options.tables if changes_daily(own.sql))
        config_hash = short_hash(self._code, self._options)
        key = short_hash(
            config_hash, self._snapshot.name, self._snapshot.manifest, self._run, self._setups, state
        )
        site, is_new = replace_site(self._out / name, key, config_hash, fill, self._written)
        self._written.append(site)
        return is_new

    def _write_game_pages(self, site: Site, draft: Draft) -> GamePages:
        self._readers.append(CachingTurnReader(site.snapshot, self._out / WORK / SEGMENT_CACHE, self._code))
        return write_game_pages(site, self._readers[-1], draft)


def _write_other_pages(site: Site, done: GamePages, run: Run | None, draft: Draft) -> None:
    """Write the front page, and all about puzzles, notes and problems. The front page reports on `run`."""
    snapshot, games = site.snapshot, done.logs
    selection = replace(done.pages.selection, snapshot=snapshot, options=site.options)
    pages = Pages(draft, site, selection, done.pages.links)
    puzzles, context = all_puzzles(snapshot), QueryContext(snapshot, site.options)
    frames = {each.name: each.declared_columns(each.rows(context)) for each in LEADERBOARDS}
    if not site.is_private:
        frames |= {each.name: frames[each.name].clear() for each in LEADERBOARDS if each.is_private}
    filled = done.downloads | {
        each.name for each in LEADERBOARDS if put_downloads(draft, each, frames[each.name])
    }
    of_games = sorted(BY_NAME.values(), key=lambda each: each.is_per_player)
    downloads = [each for each in (*of_games, *LEADERBOARDS) if each.name in filled]
    problems = located_problems(snapshot, games, puzzles)

    def write_viewers() -> None:
        notes = write_shards(draft, note_data(site, games, problems))
        pages.write(GAME_PAGE, "game.html", heading="Game", shards=[done.shard_list, notes])
        data = puzzle_data(site, puzzles, frames[puzzle_results.name], games, problems)
        shards, rules = [write_shards(draft, data)], scoring_rules(snapshot)
        pages.write(PUZZLE_PAGE, "puzzle.html", heading="Puzzle", shards=shards, rules=rules)
        shards = [write_shards(draft, solver_data(snapshot, frames[solvers.name], puzzles))]
        pages.write(SOLVER_PAGE, "solver.html", heading="Solver", shards=shards)
        draft.put("search.js", search_index(snapshot, pages.links, puzzles, frames[solvers.name]))

    with ThreadPoolExecutor(1) as helper:
        viewers = helper.submit(write_viewers)
        of_puzzles = {"puzzles": puzzle_section(pages, frames, puzzles, problems), "of_puzzles": frames}
        own = {"own_tables": own_tables(pages, context, games, puzzles), "downloads": downloads}
        write_top_pages(pages, done.front_page | of_puzzles | own, problems, run)
        viewers.result()
    for name in ASSETS:
        draft.put(name, site.asset(name).encode())


def _why_not_replaced(out: Path, states: pl.DataFrame) -> str | None:
    """Give a reason to keep the public site, if a mistake in the settings would withdraw most of it."""
    if FAULTY not in states["state"] or not (out / REPORT / "index.html").exists():
        return None
    try:
        shown = states.join(pl.read_parquet((out / WORK / _SHOWN).read_bytes()), "source", "semi")
    except (OSError, *POLARS_ERRORS):  # an earlier release showed everything
        shown = states
    lost = shown.filter(state=FAULTY)
    before, gone = (rows.select((col("games") + col("puzzles")).sum()).item() for rows in (shown, lost))
    if gone <= before / 2:
        return None
    return (
        f"the public report stays as it was, because the mistake in {lost['withheld_by'].min()!s} would "
        f"withdraw {gone:,} of its {before:,} games and puzzles"
    )


def _code_digest() -> str:
    """Hash all code that could decide what a site holds. Polars counts, as its hashes of rows may change."""
    files = Path(__file__).parents[1].rglob("*.*")
    sources = (path for path in files if path.suffix in (".py", ".html", ".css", ".js"))
    plug_ins = [(kind.name, kind.version) for kind in PLUG_INS]
    return short_hash(__version__, pl.__version__, digest_of(sources), plug_ins)

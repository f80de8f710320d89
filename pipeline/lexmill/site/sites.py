"""The public site and the keeper's private one. One generator writes both, each from its own tables."""

from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
from polars import col

from lexmill import __version__
from lexmill.kinds.registry import HOOKS, PLUG_INS
from lexmill.leaderboards.segment_cache import CachingTurnReader
from lexmill.settings.files import ReportOptions
from lexmill.site.contents import GamePages, write_game_pages, write_other_pages
from lexmill.site.draft import Draft, Memo
from lexmill.site.news import telling_run
from lexmill.site.pages import Site
from lexmill.site.publish import replace_site
from lexmill.site.stages import staged_results, stages_of_dates
from lexmill.site.withholding import PublicSnapshot
from lexmill.store.names import PREVIEW, PRIVATE, REPORT, WORK
from lexmill.store.runs import read_runs
from lexmill.store.segments import POLARS_ERRORS, parquet_bytes
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import write_whole
from lexmill.support.hashes import digest_of, short_hash
from lexmill.tables.stages import FAULTY

SEGMENT_CACHE, _SHOWN = "report-segments", "report-shown.parquet"  # in the work folder


class Written(NamedTuple):
    """The front pages of both sites."""

    public: Path  # for a day still to come, the preview's
    private: Path
    results: pl.DataFrame  # what is public that day, as `staged_results` gives it
    refusal: str | None  # why the public site was left as it was


def write_sites(
    out: Path,
    snapshot: Snapshot,
    options: ReportOptions,
    day: date | None = None,
    timezone: ZoneInfo | None = None,
) -> Written:
    """Write the sites as they are on a day, by default today. The caller holds the output folder's lock."""
    stored = snapshot.manifest.timezone
    today = datetime.now(timezone or (ZoneInfo(stored) if stored else None)).date()
    day = day or today
    public = PublicSnapshot(snapshot.folder, snapshot.manifest, day, options.notes)
    writer, name = _Writer(out, snapshot, options), PREVIEW if day > today else REPORT
    refusal = _why_not_replaced(out, public.stages.files) if name == REPORT else None
    if name == PREVIEW:
        writer.write_public(name, public, f"A preview of the public site on {day}. Do not publish it yet.")
    elif not refusal:
        shown = public.stages.files.filter("is_shown")
        for hooks in HOOKS:
            hooks.when_shown(snapshot, shown.filter(col("puzzles") > 0)["source"].to_list())
        if writer.write_public(name, public, ""):
            write_whole(out / WORK / _SHOWN, parquet_bytes(shown.select("source")))
    writer.write_private(staged_results(snapshot, today) if name == PREVIEW else public.stages.files, refusal)
    return Written(out / name / "index.html", out / PRIVATE / "index.html", public.stages.files, refusal)


class _Writer:
    """The public site comes first. The private one then links what it has alike, and never the reverse."""

    def __init__(self, out: Path, snapshot: Snapshot, options: ReportOptions) -> None:
        self._out, self._snapshot, self._options = out, snapshot, options
        self._run, self._code = telling_run(read_runs(out)), _code_digest()
        self._turns: CachingTurnReader | None = None
        self._public: tuple[Path, Memo] | None = None
        self._same_games: GamePages | None = None

    def write_public(self, name: str, public: PublicSnapshot, banner: str) -> bool:
        """Returns whether it had to be written."""

        def fill(draft: Draft) -> None:
            site = Site(public, public.options(self._options), banner, public.open_sources)
            games = write_game_pages(site, self._turns_of(public), draft)
            write_other_pages(site, games, self._run, draft)
            self._same_games = None if public.alters_games else games

        state = stages_of_dates(self._snapshot, public.day)
        memo, is_new = replace_site(self._out / name, self._key(banner, state), self._recipe, fill)
        self._public = self._out / name, memo
        return is_new

    def write_private(self, results: pl.DataFrame, refusal: str | None) -> None:
        banner = "This is the private site. It has answers, notes and problems, so do not publish it."
        site = Site(self._snapshot, self._options, banner, results["source"].clear(), results, refusal)

        def fill(draft: Draft) -> None:
            if games := self._same_games:
                draft.share(games.memo)
            else:
                games = write_game_pages(site, self._turns_of(self._snapshot), draft)
            write_other_pages(site, games, self._run, draft)

        state = results.select("opens", "closes", "stage").unique().sort(pl.all()).rows()
        replace_site(self._out / PRIVATE, self._key(refusal, state), self._recipe, fill, self._public)
        if self._turns:
            self._turns.tidy()

    @property
    def _recipe(self) -> str:
        return short_hash(self._code, self._options)

    def _key(self, *more: object) -> str:
        return short_hash(self._recipe, self._snapshot.name, self._snapshot.manifest, self._run, more)

    def _turns_of(self, snapshot: Snapshot) -> CachingTurnReader:
        self._turns = self._turns or CachingTurnReader(snapshot, self._out / WORK / SEGMENT_CACHE, self._code)
        self._turns.snapshot = snapshot
        return self._turns


def _why_not_replaced(out: Path, results: pl.DataFrame) -> str | None:
    """One slip in a settings file must not take down most of a site that people are reading."""
    if FAULTY not in results["stage"] or not (out / REPORT / "index.html").exists():
        return None
    try:
        shown = results.join(pl.read_parquet((out / WORK / _SHOWN).read_bytes()), "source", "semi")
    except (OSError, *POLARS_ERRORS):  # an earlier release showed everything
        shown = results
    lost = shown.filter(stage=FAULTY)
    before, gone = (rows.select((col("games") + col("puzzles")).sum()).item() for rows in (shown, lost))
    if gone <= before / 2:
        return None
    return (
        f"the public report stays as it was, because the mistake in {lost['withheld_by'].min()!s} would "
        f"withdraw {gone:,} of its {before:,} games and puzzles"
    )


def _code_digest() -> str:
    """Hash the code that decides what a site holds. Polars counts, as its hashes of rows may change."""
    package = Path(__file__).parents[1]
    patterns = (
        "site/**/*.*",
        "leaderboards/*",
        "tables/*",
        "kinds/*/kind.py",
        "kinds/*/tables.py",
        "kinds/*/leaderboards.py",
    )
    files = (path for pattern in patterns for path in package.glob(pattern))
    sources = (path for path in files if path.suffix in (".py", ".html", ".css", ".js"))
    plug_ins = [(kind.name, kind.version) for kind in PLUG_INS]
    return short_hash(__version__, pl.__version__, digest_of(sources), plug_ins)

"""Writing pages: the templates, and what all of them are given."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import jinja2
import polars as pl
from jinja2.bccache import Bucket
from markupsafe import Markup

from lexmill import __version__
from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.columns import Fields, plain_line
from lexmill.leaderboards.ranking import GRADED_PERCENT
from lexmill.leaderboards.selection import VARIANTS, Selection
from lexmill.settings.files import ReportOptions
from lexmill.site.boards import draw_board
from lexmill.site.columns import COLUMNS
from lexmill.site.draft import Draft
from lexmill.site.markup import Links
from lexmill.site.shards import packed, put_shard
from lexmill.store.snapshots import Snapshot
from lexmill.support.cache import cache_dir, read_checked, write_checked
from lexmill.support.errors import counted

TEMPLATES, SCRIPTS = Path(__file__).parent / "templates", Path(__file__).parent / "scripts"
ROWS, RECORDS = 15, 10  # that the front page shows at first, of a ranking and of a list of records
MOST_ROWS = 10_000  # that a page shows without the script
INLINE_BYTES = 40_000  # of the packed rest of a table on the front page

ASSETS = {
    "report.css": [TEMPLATES / name for name in ("board.css", "report.css")],
    "report.js": [SCRIPTS / f"{name}.js" for name in ("base", "board", "tables", "headings", "search")],
    "viewer.css": [TEMPLATES / "viewer.css"],
    "game.js": [SCRIPTS / f"{name}.js" for name in ("viewer", "replay", "verdict", "timeline", "game")],
    "puzzle.js": [SCRIPTS / f"{name}.js" for name in ("viewer", "grid", "puzzle_kinds", "puzzle")],
}

_LEADING = ("variant", "rank", "player", "rating", "wins", "losses", "spread", "draws")


class Listing(NamedTuple):
    """The start of a table, and the page that goes on if there is more."""

    table: Markup
    shown: int
    total: int
    page: str | None


@dataclass(frozen=True)
class Site:
    """What one site is made from."""

    snapshot: Snapshot
    options: ReportOptions
    banner: str  # stands above every page
    open_sources: pl.Series  # the files whose puzzles lack their answers in this snapshot
    results: pl.DataFrame | None = None  # on the private site: how far each file is published...
    refusal: str | None = None  # ...and why the public site was left as it was

    @property
    def is_private(self) -> bool:
        return self.results is not None

    def asset(self, name: str) -> str:
        """The banner is in the style sheet, so that both sites can have the very same pages."""
        has_banner = self.banner and name == "report.css"
        return _asset(name) + (f'\nbody::before {{ content: "{self.banner}"; }}\n' if has_banner else "")


@dataclass(frozen=True)
class Pages:
    draft: Draft
    site: Site
    selection: Selection
    links: Links

    def render(self, template: str, **context: object) -> str:
        return (
            _templates()
            .get_template(template)
            .render(context, links=self.links, options=self.site.options, site=self.site)
        )

    def write(self, path: str, template: str, **context: object) -> None:
        self.draft.put(path, encoded(self.render(template, **context)))

    def listing(
        self, frame: pl.DataFrame, shown: int, name: str, heading: str, fields: Fields = COLUMNS
    ) -> Listing:
        """Write the first rows of a table, and a page of its own for it if it has more."""
        table = functools.partial(self.links.table, frame, name, store=self._store, fields=fields)
        path = f"{name}.html" if frame.height > shown else None
        if path:
            longer = Listing(table(MOST_ROWS), MOST_ROWS, frame.height, None)
            self.write(path, "listing.html", heading=heading, listing=longer)
        return Listing(table(shown), shown, frame.height, path)

    def _store(self, rest: str) -> str:
        data = packed(rest)
        if len(data) <= INLINE_BYTES:
            return f' data-rest="{data}"'
        return f' data-shard="{put_shard(self.draft, "tables", data)}"'


def encoded(html: str) -> bytes:
    return html.encode(errors="replace")  # a title from the command line may be no text


def for_readers(records: pl.DataFrame) -> pl.DataFrame:
    """The fair rank leads, and the rating is near enough to the name for a phone. A move spells its word."""
    if "qualified_rank" in records:
        return records.with_columns(rank="qualified_rank").drop("qualified_rank")
    if "rating" in records:
        return records.select(*(name for name in _LEADING if name in records), pl.exclude(_LEADING))
    if "move" in records:
        return records.with_columns(pl.coalesce("move", "word")).drop("word")
    return records


@functools.cache
def _asset(name: str) -> str:
    return "\n".join(path.read_text("utf-8") for path in ASSETS[name])


class _CompiledTemplates(jinja2.BytecodeCache):
    """Compiling them takes longer than a small report does."""

    def load_bytecode(self, bucket: Bucket) -> None:
        if data := read_checked(cache_dir() / "templates" / bucket.key):
            bucket.bytecode_from_string(bytes(data))

    def dump_bytecode(self, bucket: Bucket) -> None:
        write_checked(cache_dir() / "templates" / bucket.key, bucket.bytecode_to_string())


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
    )
    templates.filters.update(counted=counted, line=plain_line, day=lambda date: f"{date.day} {date:%B %Y}")
    templates.globals.update(
        GRADED_PERCENT=GRADED_PERCENT,
        LEADERBOARDS=BY_NAME,
        VARIANTS=VARIANTS,
        VERSION=__version__,
        draw_board=draw_board,
    )
    return templates

"""Writing pages: the templates, and what all of them are given."""

import functools
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import jinja2
import polars as pl
from jinja2.bccache import Bucket
from markupsafe import Markup

from lexmill import __version__
from lexmill.leaderboards.catalogue import BY_NAME
from lexmill.leaderboards.columns import Fields, plain_line
from lexmill.leaderboards.performance import GRADED_PERCENT
from lexmill.leaderboards.selection import VARIANTS, Selection
from lexmill.settings.files import ReportOptions
from lexmill.site.boards import draw_board
from lexmill.site.draft import Draft
from lexmill.site.markup import COLUMNS, Links
from lexmill.site.shards import put_shard
from lexmill.store.snapshots import Snapshot
from lexmill.support.cache import cache_dir, read_checked, write_checked
from lexmill.support.errors import counted
from lexmill.tables.verdicts import FEWEST_IN_BAG

TEMPLATES, SCRIPTS = Path(__file__).parent / "templates", Path(__file__).parent / "scripts"
MOST_ROWS = 10_000  # the most that a table shows without the script
INLINE_BYTES = 40_000  # if a table's packed rows take more, they go in a shard

# Each style sheet and script of a site, with the files that are joined to make it.
ASSETS = {
    "report.css": "board report",
    "report.js": "base board tables headings search",
    "viewer.css": "viewer",
    "game.js": "viewer replay position verdict timeline game",
    "puzzle.css": "placing puzzle",
    "puzzle.js": "viewer placing grid word_search guesses puzzle_kinds puzzle",
    "solver.js": "viewer solver",
    "study.css": "study",
    "study.js": "viewer study_files study",
    "practice.js": "viewer replay position placing guesses practice",
}

# What a player's page suggests for each kind of mistake.
ADVICE = {
    "missed_bingo": "Finding bingos.",
    "phony": "Playing only words that are good.",
    "endgame": "The endgame.",
    "pre_endgame": "The last turns before the bag is empty.",
    "exchange": "When and what to exchange.",
    "position": "Playing to the board and the score.",
    "score": "Finding the higher-scoring play.",
    "leave": "Keeping better tiles.",
}
_FEW_MISTAKES = 20  # so few may point at any kind by chance

_LEADING = ("variant", "rank", "player", "rating", "wins", "losses", "spread", "draws")


class TableExcerpt(NamedTuple):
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
    states: pl.DataFrame | None = None  # on the private site: how far each file is published...
    refusal: str | None = None  # ...and why the public site was left as it was
    day: date | None = None  # `current_date` in the queries of its own tables

    @property
    def is_private(self) -> bool:
        return self.states is not None

    def asset(self, name: str) -> str:
        """Join a style sheet or a script. The banner is in the CSS, so that both sites can share pages."""
        folder, suffix = (SCRIPTS, "js") if name.endswith(".js") else (TEMPLATES, "css")
        text = "\n".join((folder / f"{part}.{suffix}").read_text("utf-8") for part in ASSETS[name].split())
        has_banner = self.banner and name == "report.css"
        return text + (f'\nbody::before {{ content: "{self.banner}"; }}\n' if has_banner else "")


@dataclass(frozen=True)
class Pages:
    """Renders the templates of one site, and writes the pages into its draft."""

    draft: Draft
    site: Site
    selection: Selection
    links: Links

    def render(self, template: str, **context: object) -> bytes:
        shared = {"links": self.links, "options": self.site.options, "site": self.site}
        html = _templates().get_template(template).render(context, **shared)
        return html.encode(errors="replace")  # a title from the command line may be invalid Unicode

    def write(self, path: str, template: str, **context: object) -> None:
        self.draft.put(path, self.render(template, **context))

    def table(self, frame: pl.DataFrame, shown: int, name: str, fields: Fields = COLUMNS) -> Markup:
        """Write a frame as one table, or as nothing if it has no rows."""
        if frame.is_empty():
            return Markup()
        whole = frame.with_columns(whole=0)
        tables = self.links.tables(whole, ["whole"], name, shown, fields, store=self._store_if_large)
        return tables[0,]

    def list_of(self, frame: pl.DataFrame, name: str, fields: Fields = COLUMNS) -> Markup:
        """Write the first few rows of something longer, which cannot be sorted or filtered."""
        table = self.table(frame, frame.height, name, fields)
        return Markup(str(table).replace("<table data-name=", "<table data-list=", 1))

    def excerpt(
        self, frame: pl.DataFrame, shown: int, name: str, heading: str, fields: Fields = COLUMNS
    ) -> TableExcerpt:
        """Return the first rows of a table. If it has more, write a page of its own for it."""
        path = f"{name}.html" if frame.height > shown else None
        if path:
            longer = TableExcerpt(self.table(frame, MOST_ROWS, name, fields), MOST_ROWS, frame.height, None)
            self.write(path, "long_table.html", heading=heading, excerpt=longer)
        return TableExcerpt(self.table(frame, shown, name, fields), shown, frame.height, path)

    def _store_if_large(self, packed: str) -> str | None:
        return put_shard(self.draft, "tables", packed) if len(packed) > INLINE_BYTES else None


def arrange_for_page(records: pl.DataFrame) -> pl.DataFrame:
    """Show the qualified rank as the rank, the rating near the name, and a move in place of its word."""
    if "qualified_rank" in records:
        return records.with_columns(rank="qualified_rank").drop("qualified_rank")
    if "rating" in records:
        return records.select(*(name for name in _LEADING if name in records), pl.exclude(_LEADING))
    if "move" in records and "word" in records:
        return records.with_columns(pl.coalesce("move", "word")).drop("word")
    return records


class _CompiledTemplates(jinja2.BytecodeCache):
    """A cache of compiled templates, since compiling them takes longer than a small report does."""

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
        ADVICE=ADVICE,
        FEW_MISTAKES=_FEW_MISTAKES,
        FEWEST_IN_BAG=FEWEST_IN_BAG,
        GRADED_PERCENT=GRADED_PERCENT,
        LEADERBOARDS=BY_NAME,
        VARIANTS=VARIANTS,
        VERSION=__version__,
        draw_board=draw_board,
    )
    return templates

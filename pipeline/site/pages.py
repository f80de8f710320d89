"""Writing one page: the templates, and what all of them are given."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import jinja2
import polars as pl
from markupsafe import Markup

from pipeline import __version__
from pipeline.cache import cache_dir
from pipeline.errors import counted
from pipeline.leaderboards.columns import plain_line, written
from pipeline.leaderboards.play import GRADED_PERCENT
from pipeline.leaderboards.selection import VARIANTS, Selection
from pipeline.site.boards import draw_board
from pipeline.site.markup import Links

TEMPLATES = Path(__file__).parent / "templates"
MOST_ROWS = 10_000  # on a page; the leaderboard files have all


class Listing(NamedTuple):
    """The start of a table, and the page that goes on if there is more."""

    table: Markup
    shown: int
    total: int
    page: str | None


@dataclass(frozen=True)
class Pages:
    folder: Path
    selection: Selection
    links: Links

    def write(self, path: str, template: str, **context: object) -> None:
        snapshot, options = self.selection.snapshot, self.selection.options
        page = (
            _templates()
            .get_template(template)
            .render(context, links=self.links, options=options, snapshot=snapshot)
        )
        (self.folder / path).write_bytes(page.encode(errors="replace"))

    def listing(self, frame: pl.DataFrame, shown: int, path: str, heading: str) -> Listing:
        if frame.height <= shown:
            return Listing(self.links.table(frame), frame.height, frame.height, None)
        longer = Listing(
            self.links.table(frame.head(MOST_ROWS)), min(MOST_ROWS, frame.height), frame.height, None
        )
        self.write(path, "listing.html", heading=heading, listing=longer)
        return Listing(self.links.table(frame.head(shown)), shown, frame.height, path)


def for_readers(records: pl.DataFrame) -> pl.DataFrame:
    """Less what only a query needs, and the word where the move spells it already. The fair rank leads."""
    if "qualified_rank" in records:
        return records.with_columns(rank="qualified_rank").drop("qualified_rank")
    has_moves = "move" in records and records["move"].is_not_null().all()
    return records.drop(["item", "word"] if has_moves else "item", strict=False)


def _tenths(equity: float) -> str:
    """Rounded as the tables round it, so that a caption agrees with its row."""
    return str(pl.select(equity=equity).select(written("equity")).item())


@functools.cache
def _templates() -> jinja2.Environment:
    compiled = cache_dir() / "templates"  # compiling them takes longer than a small report does
    compiled.mkdir(exist_ok=True)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(str(compiled)),
    )
    templates.filters.update(counted=counted, line=plain_line, day=lambda date: f"{date.day} {date:%B %Y}")
    templates.filters.update(tenths=_tenths)
    templates.globals.update(
        GRADED_PERCENT=GRADED_PERCENT,
        VARIANTS=VARIANTS,
        VERSION=__version__,
        draw_board=draw_board,
    )
    return templates

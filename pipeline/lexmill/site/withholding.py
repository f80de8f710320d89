"""The tables as the public may see them. Every file of the public site is made from these alone.

Nothing else withholds, so a new page cannot leak by forgetting to. A new column of text is null here until
it is added to one of the lists below, and so is any new column of a puzzle that is still open.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import msgspec
import polars as pl
from polars import col, when

from lexmill.settings.files import ReportOptions
from lexmill.site.anonymising import is_private, public_names, public_paths, scrubbed, scrubbed_text
from lexmill.site.stages import OPEN, RELEASED, UNSET, staged_results
from lexmill.store.schemas import ITEM, REVIEW_TABLES, TABLES
from lexmill.store.snapshots import Snapshot
from lexmill.support.text import name_key

# Columns of text, in whichever table. lexmill writes the first sort itself, from tiles and its own words.
_PLAIN = {
    *(
        "kind",
        "status",
        "sha256",
        "fingerprint",
        "variant",
        "result_from",
        "outcome",
        "rack_status",
        "verdict",
    ),
    *(
        "board",
        "layout",
        "rack",
        "tiles",
        "leave",
        "extra",
        "word",
        "words",
        "invalid_words",
        "move",
        "played",
    ),
    *("best_word", "best_move", "best_bingo", "best_equity_move", "method", "line", "mistake", "remark"),
    *("grid", "leftover", "direction", "path", "review_key", "setup_key", "options"),
}
_TYPED = {
    *("rules", "lexicon", "leaves", "title", "event", "event_name", "stage", "name", "nickname"),
    *("scores", "answer", "tags", "caption", "entry", "message"),
}
_NOTES = {"note", "description"}
_PATHS = {"source", "duplicate_of", "origin", "puzzle_source"}
_NAMES = {"player": "player", "opponent": "player", "event_id": "event_id"}  # and whose names they hold

_GAME_TABLES = ("games", "scores", "turns")
_OF_OPEN_PUZZLES = {
    "positions": ("line", "board", "rack", "rules", "layout", "lexicon", "scores", "bag", "difficulty"),
    "puzzles": ("width", "height", "grid", "generated", "title", "lexicon", "difficulty"),
    "puzzle_words": ("entry",),
    "rack_words": ("rack", "rules", "lexicon"),
}
STATED = ""  # as the `answer` of an open position: it states one, so the task is not the highest score


@dataclass(frozen=True)
class PublicSnapshot(Snapshot):
    day: date
    has_notes: bool

    @cached_property
    def results(self) -> pl.DataFrame:
        return staged_results(self._whole, self.day)

    @cached_property
    def open_sources(self) -> pl.Series:
        """The files whose puzzles are shown without their answers, by their public paths."""
        return self._open.replace(self._paths)

    @cached_property
    def alters_games(self) -> bool:
        """Whether the games differ from the keeper's in more than their notes."""
        if len(self._hidden_games) or self._paths or any(self._names.values()):
            return True
        columns = (
            self._whole.scan(table).select(_TYPED.intersection(TABLES[table])) for table in _GAME_TABLES[:2]
        )
        return any(
            rows.select(pl.any_horizontal(is_private(pl.all())).any()).collect().item() for rows in columns
        )

    def visible(self, table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
        return self._cleaned(table, self._shown_rows(table, rows))

    def ranked_answers(self) -> pl.LazyFrame:
        """Answers to a puzzle with no settings count for the ranking, though the puzzle is not shown."""
        return self._cleaned("answers", self._answers_to(self._whole.scan("answers"), [RELEASED, UNSET]))

    def previous(self) -> "PublicSnapshot | None":
        before = self._whole.previous()
        return PublicSnapshot(before.folder, before.manifest, self.day, self.has_notes) if before else None

    def options(self, options: ReportOptions) -> ReportOptions:
        """The pages quote the options, and those must choose players by their public names."""
        solvers = self._whole.scan("answers").select("solver", scrubbed(col("public_name"))).drop_nulls()
        pairs = [
            *self._names["player"].items(),
            *(solvers.unique().collect().rows() if options.players else []),
        ]
        names = {name_key(name): public for name, public in pairs if name != public}
        return msgspec.structs.replace(
            options,
            title=scrubbed_text(options.title),
            events=tuple(map(scrubbed_text, options.events)),
            players=tuple(names.get(name_key(name)) or scrubbed_text(name) for name in options.players),
        )

    def _shown_rows(self, table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
        if table in _GAME_TABLES:
            rows = rows.filter(~_among("source", self._hidden_games)) if len(self._hidden_games) else rows
            return self._with_public_originals(rows) if table == "games" else rows
        if table in _OF_OPEN_PUZZLES:
            released = rows.filter(_among("source", self._sources(stage=RELEASED)))
            released = self._without_hidden_origins(released) if table == "positions" else released
            return pl.concat([released, _without_answers(table, rows.filter(_among("source", self._open)))])
        if table in ("moves", *REVIEW_TABLES):
            withheld = self._sources(~col("is_shown") | _among("source", self._open))
            return rows.filter(~_among("source", withheld))
        if table == "files":
            return rows.filter(_among("source", self._sources(is_shown=True)))
        return self._answers_to(rows, [RELEASED]) if table == "answers" else rows.clear()

    def _cleaned(self, table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
        own = TABLES[table]
        texts = [name for name in rows.collect_schema() if own.get(name) == pl.String and name not in _PLAIN]
        return rows.with_columns(self._public_text(table, name).alias(name) for name in texts)

    def _public_text(self, table: str, name: str) -> pl.Expr:
        if name in _PATHS or name in _NAMES:
            renamed = self._paths if name in _PATHS else self._names[_NAMES[name]]
            return col(name).replace(renamed) if renamed else col(name)
        if table == "answers":  # whatever else a solver typed stays private
            return scrubbed(col("public_name")) if name == "solver" else pl.lit(None, pl.String)
        is_shown = name in _TYPED or (name in _NOTES and self.has_notes)
        return scrubbed(col(name)) if is_shown else pl.lit(None, pl.String)

    def _answers_to(self, answers: pl.LazyFrame, stages: list[str]) -> pl.LazyFrame:
        puzzles = self._sources(col("stage").is_in(stages))
        return answers.filter(
            _among("source", self._sources(is_shown=True)), _among("puzzle_source", puzzles)
        )

    def _with_public_originals(self, games: pl.LazyFrame) -> pl.LazyFrame:
        """If the copy of a game that counts is withheld, the first public copy counts in its place."""
        if not len(self._hidden_games):
            return games
        original = ("duplicate_of", "duplicate_item")
        first = col(ITEM).sort_by(ITEM).first().over(original)
        is_first = pl.int_range(pl.len()).over(original, order_by=ITEM) == 0
        copies = games.filter(_among("duplicate_of", self._hidden_games)).select(
            *ITEM,
            when(~is_first).then(first).name.map(dict(zip(ITEM, original, strict=True)).__getitem__),
            counts=is_first & col("finished"),
        )
        return games.update(copies, on=ITEM, include_nulls=True)

    def _without_hidden_origins(self, positions: pl.LazyFrame) -> pl.LazyFrame:
        """The caption of a mined puzzle names the players of its game."""
        is_hidden = _among("origin", self._hidden_games).fill_null(False)
        return positions.with_columns(
            when(~is_hidden).then(col("origin", "origin_item", "origin_turn", "caption"))
        )

    def _sources(self, *conditions: pl.Expr, **values: object) -> pl.Series:
        return self.results.filter(*conditions, **values)["source"]

    @cached_property
    def _whole(self) -> Snapshot:
        return Snapshot(self.folder, self.manifest)

    @cached_property
    def _open(self) -> pl.Series:
        return self._sources(col("puzzles") > 0, stage=OPEN)

    @cached_property
    def _hidden_games(self) -> pl.Series:
        return self._sources(col("games") > 0, is_shown=False)

    @cached_property
    def _paths(self) -> dict[str, str]:
        origins = self._whole.scan("positions").select(col("origin").drop_nulls().unique()).collect()
        return public_paths(pl.concat([self.results["source"], origins["origin"]]).sort())

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        def renamed(table: str, name: str, noun: str) -> dict[str, str]:
            rows = self._whole.scan(table).filter(~_among("source", self._hidden_games)).drop_nulls(name)
            firsts = rows.group_by(name).agg(col("source").min()).sort("source", name)
            return public_names(firsts.collect()[name], noun)

        return {
            "player": renamed("scores", "player", "Player"),
            "event_id": renamed("games", "event_id", "Event"),
        }


def _among(name: str, sources: pl.Series) -> pl.Expr:
    return col(name).is_in(sources.implode())


def _without_answers(table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
    """Keep only what a solver is told. Not even the number of rows, or their order, may give a hint."""
    if table == "puzzle_words":
        rows = rows.filter(col("entry").is_not_null(), col("secret").ne_missing(True))
    stated = (
        {"answer": when(col("answer").is_not_null()).then(pl.lit(STATED))} if table == "positions" else {}
    )
    told = rows.select(*ITEM, *_OF_OPEN_PUZZLES[table], **stated).unique().sort(pl.all())
    return pl.concat([TABLES[table].to_frame(eager=False), told], how="diagonal")

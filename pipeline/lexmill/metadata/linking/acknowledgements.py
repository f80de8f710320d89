"""What the settings change in `problems`: warnings that they acknowledge, and remarks that match nothing."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl
from polars import col, when

from lexmill.metadata.linking.players import Alias
from lexmill.settings.scopes import Scope, Scopes
from lexmill.support import limits
from lexmill.support.errors import Problem, quoted
from lexmill.support.text import folder_of, name_key, plain_name
from lexmill.support.validation import line_of_key
from lexmill.tables.core import problem_rows

UNMATCHED = "unmatched"

log = logging.getLogger(__name__)

_Idle = tuple[Scope, tuple[str, ...], str]
"""A remark that matches nothing: where it stands, its keys there, and a message."""

Warnings = dict[tuple[str, ...], pl.DataFrame]
"""Warnings that depend on several files, by the codes whose stored rows they replace."""


class ProblemChanges(NamedTuple):
    sources: pl.Series  # whose problems change
    problems: pl.DataFrame  # all of theirs
    files: pl.DataFrame  # `source`, `status` and `row_count`, where one of those changes


def apply_acknowledgements(
    files: pl.LazyFrame,
    problems: pl.LazyFrame,
    found: Warnings,
    unmatched: list[Alias],
    scopes: Scopes,
    is_held: pl.Expr,
) -> ProblemChanges:
    ledger, stored = files.select("source", "status", "row_count").collect(), problems.collect()
    idle = [*_idle_aliases(unmatched), *_idle_paths(scopes, ledger["source"])]
    is_found = col("code").is_in([code for codes in found for code in codes]) & ~is_held
    kept = stored.filter(col("code") != UNMATCHED, ~is_found)
    wanted = pl.concat(
        [kept, problem_rows(_warnings(idle)), *(rows.filter(~is_held) for rows in found.values())]
    )
    wanted = wanted.with_columns(acknowledged=(is_held & col("acknowledged")) | _acknowledged(wanted, scopes))
    sources = pl.concat(
        one.join(other, one.columns, "anti", nulls_equal=True)["source"]
        for one, other in ((stored, wanted), (wanted, stored))
    ).unique()
    is_changed = col("source").is_in(sources.implode())
    stored, wanted = stored.filter(is_changed), wanted.filter(is_changed)
    return ProblemChanges(sources, wanted, _settled(ledger.filter(is_changed), stored, wanted))


def _acknowledged(problems: pl.DataFrame, scopes: Scopes) -> pl.Series:
    """By its code, or as `code:line`. An error cannot be."""
    if not any(scope.annotations.acknowledge for scope in scopes.all):
        return pl.repeat(False, problems.height, eager=True)
    codes = {scope: set(scope.annotations.acknowledge) for scope in scopes.all}
    heard = (
        severity == "warning"
        and any(codes[scope] & {code, f"{code}:{line}"} for scope in scopes.chain(source))
        for source, severity, code, line in problems.select("source", "severity", "code", "line").iter_rows()
    )
    return pl.Series(heard, dtype=pl.Boolean)


def _settled(files: pl.DataFrame, stored: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    rows = pl.concat(
        [
            stored.select("source", gained=-1, is_open=False),
            wanted.select("source", gained=1, is_open=~col("acknowledged")),
        ]
    )
    sums = rows.group_by("source").agg(col("gained").sum(), col("is_open").any())
    status = when("is_open").then(pl.lit("warning")).otherwise(pl.lit("ok"))
    return files.join(sums, "source").select(
        "source",
        status=when(col("status").is_in(["ok", "warning"])).then(status).otherwise("status"),
        row_count=col("row_count") + col("gained"),
    )


def _idle_aliases(unmatched: list[Alias]) -> Iterator[_Idle]:
    written = {
        scope: {name_key(alias): (alias, name) for alias, name in scope.pairs} for scope in dict(unmatched)
    }
    for scope, key in unmatched:
        alias, name = written[scope][key]
        if key != name_key(name):
            keys = ("aliases", alias if alias in scope.annotations.aliases else name)
            yield scope, keys, f"the alias {quoted(alias)} matches no player{' there' * bool(scope.path)}"


def _idle_paths(scopes: Scopes, sources: Iterable[str]) -> Iterator[_Idle]:
    entries = [scope for scope in scopes.all if scope.entry is not None]
    patterns = {pattern: scope for scope in scopes.all for pattern in scope.patterns}
    paths: set[str] = set()
    for source in sources if entries or patterns else ():
        path = plain_name(source)
        for scope in scopes.chain(source) if patterns else ():
            for pattern in scope.patterns:
                if pattern in patterns and pattern.read(scope.below(path)) is not None:
                    del patterns[pattern]
        while path not in paths:
            paths.add(path)
            path = folder_of(path)
    for scope in entries:
        if scope.path not in paths:
            yield scope, (), f"there is no file or folder {quoted(scope.entry or '', 120)}"
    for pattern, scope in patterns.items():
        yield scope, ("paths",), f"the pattern {quoted(pattern.written, 120)} matches no file"


def _warnings(idle: list[_Idle]) -> Iterator[tuple[object, ...]]:
    """Rows for the settings files among the inputs. The job file has none, so its warnings are logged."""
    by_file: dict[str, list[_Idle]] = defaultdict(list)
    for remark in idle:
        by_file[remark[0].source].append(remark)
    for source, own in by_file.items():
        problems = [
            Problem(line_of_key(scope.text, *scope.keys, *keys), "warning", UNMATCHED, message)
            for scope, keys, message in own[: limits.SETTINGS_MISTAKES]
        ]
        if rest := len(own) - len(problems):
            problems.append(Problem(None, "warning", UNMATCHED, f"{rest:,} more match nothing"))
        for problem in problems:
            if source:
                yield source, *problem
            else:
                log.warning("in the job's settings, %s", problem.message)

"""Helpers for frames of Polars that belong to no one table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import polars as pl

_TUPLES_AT_A_TIME = 20_000  # they take several times the memory of their rows


def frame_of(tuples: Iterable[Sequence[Any]], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Gather a stream of tuples into a frame, without ever holding them all."""
    waiting, parts = iter(tuples), [pl.DataFrame(schema=schema)]
    while some := list(islice(waiting, _TUPLES_AT_A_TIME)):
        parts.append(pl.DataFrame(some, schema, orient="row"))
    return pl.concat(parts, rechunk=True)


def is_one_of(name: str, values: pl.Series) -> pl.Expr:
    """Test whether a column has one of the values. A null among them matches a null."""
    return pl.col(name).is_in(values.implode(), nulls_equal=True)

"""Who gave each answer, and whether it was their first to that puzzle."""

import polars as pl
from polars import col

from pipeline.linking.players import Alias, with_players
from pipeline.settings.scopes import Scopes
from pipeline.store.schemas import ITEM
from pipeline.text import name_key


def with_solvers(
    answers: pl.DataFrame, players: pl.Series, scopes: Scopes, is_held: pl.Expr
) -> tuple[pl.DataFrame, set[Alias]]:
    """With `solver` and `counts`. A solver who plays games too is spelt as in those."""
    if answers.is_empty():
        return answers, set()
    signed = answers.drop_nulls("name").select(*ITEM, "name", nickname=pl.lit(None, pl.String), player=None)
    signed, matched = with_players(signed, scopes)
    spellings = {name_key(player): player for player in players.unique().sort()}
    solvers = {name: spellings.get(name_key(name), name) for name in signed["player"].unique()}
    signed = signed.filter(~is_held).select(*ITEM, solver=col("player").replace(solvers))
    is_attempt = (col("verdict") != "unknown_puzzle") & (col("answer") != "") & col("solver").is_not_null()
    is_first = pl.struct(
        "solver", "puzzle_source", "puzzle_item", is_attempt.alias("attempt")
    ).is_first_distinct()
    in_order = answers.update(signed, on=ITEM).sort("date", *ITEM, nulls_last=True)
    return in_order.with_columns(counts=is_attempt & is_first), matched

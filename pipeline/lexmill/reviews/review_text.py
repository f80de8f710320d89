"""Put reviews into words, from the same rows that a run writes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from polars import col

from lexmill.leaderboards.reviewed import TALLIES
from lexmill.support.aligning import align_columns, in_tenths
from lexmill.support.errors import counted
from lexmill.tables.games import IS_GUESSED, IS_TURN
from lexmill.tables.reviews import notable_reads

Row = dict[str, Any]

_GAME_HEADINGS = ("Turn", "Player", "Rack", "Played", "Best", "Wins", "Lost", "Points", "Luck", "Mistake", "")
_CANDIDATE_HEADINGS = ("#", "Move", "Score", "Equity", "Wins", "Iterations")
_OUTCOMES = {"win": "wins", "draw": "ties", "loss": "loses"}


class Findings(NamedTuple):
    """The rows that one game or position has in each table of findings."""

    reviews: pl.DataFrame
    candidates: pl.DataFrame
    reads: pl.DataFrame
    draws: pl.DataFrame

    def by_turn(self) -> dict[int, Row]:
        """Return each turn's review, with the `tile`, `chance` and `prior` of any notable read."""
        reads = notable_reads(self.reads.lazy(), ["turn"]).select("turn", "tile", "chance", "prior").collect()
        return {row["turn"]: row for row in self.reviews.join(reads, "turn", "left").iter_rows(named=True)}


def game_text(players: list[str], turns: pl.DataFrame, found: Findings) -> Iterator[str]:
    """Yield a table of every play, pass and exchange of a game, its draws, and each player's totals."""
    by_turn, made = found.by_turn(), turns.filter(IS_TURN).with_columns(pl.when(~IS_GUESSED).then("rack"))
    made = made.with_row_index("number", offset=1)  # as players count; `turn` counts challenges too
    yield " vs ".join(players)
    rows = [_turn_cells(turn, by_turn.get(turn["turn"])) for turn in made.iter_rows(named=True)]
    yield from align_columns(zip(_GAME_HEADINGS, *rows, strict=True), (0, 5, 6, 7, 8))
    for (turn,), draws in found.draws.group_by("turn", maintain_order=True):
        yield from (f"Turn {made.filter(turn=turn)['number'].item()}: {line}" for line in _draw_lines(draws))
    for seat in found.reviews.group_by("seat").agg(**TALLIES).sort("seat").iter_rows(named=True):
        own = made.filter(seat=seat["seat"])
        points = counted(seat["spread_lost"], "endgame point")
        lost = f"{_percent(seat['win_lost'])} of win chance and {points}"
        turns_seen = f"{seat['reviewed_turns']} of {counted(own.height, 'turn')} reviewed"
        luck = (
            ""
            if seat["luck"] is None
            else f"; luck {seat['luck']:+.0f} in {counted(seat['luck_turns'], 'turn')}"
        )
        index = f"mistake index {seat['mistake_index']:.1f}"
        yield f"{own['player'][0]}: {index}; lost {lost} in all; {turns_seen}{luck}"


def position_text(found: Findings) -> Iterator[str]:
    """Yield an endgame's value and best line, or else a table of the position's candidates."""
    review = found.reviews.row(0, named=True)
    if review["method"] == "endgame":
        result = {0: "loses", 0.5: "draws", 1: "wins"}[review["win_chance"]]
        how = "proved" if review["exact"] else "an estimate: the nodes ran out"
        yield f"Endgame: the player to move gains {review['value']:+} and {result} ({how})."
        yield f"Best line: {review['line']}"
        return
    columns = found.candidates.select("rank", "move", "score", "equity", "win_chance", "iterations")
    rows = [
        (str(rank), move, str(score), in_tenths(equity), _percent(chance), str(iterations or "proved"))
        for rank, move, score, equity, chance, iterations in columns.rows()
    ]
    yield from align_columns(zip(_CANDIDATE_HEADINGS, *rows, strict=True), (0, 2, 3, 4, 5))
    yield from _draw_lines(found.draws)
    if review["exact"]:
        yield "It is proved that no move wins more often."


def notes_on(found: Findings) -> dict[int, str]:
    """Describe each turn's review in one sentence, for a note in a game log."""
    return {turn: _note_on(review) for turn, review in found.by_turn().items()}


def _note_on(review: Row) -> str:
    if review["played"] == review["best_move"]:
        verdict = "the best move"
    elif review["mistake"] == "none":
        verdict = f"no clear mistake; the best move is {review['best_move']}"
    else:
        points = _points_lost(review)
        lost = counted(points, "point") if points else f"{_percent(review['win_lost'])} of win chance"
        verdict = f"a {review['mistake']} mistake, which lost {lost}; the best move is {review['best_move']}"
    if review["line"]:
        outlook = f"best line {review['line']} ({review['value']:+})"
    else:
        outlook = f"it wins {_percent(review['win_chance'])}"
    return "; ".join([verdict, outlook, *_remarks(review)]) + "."


def _draw_lines(draws: pl.DataFrame) -> Iterator[str]:
    """Yield a sentence for each play, with the draws that win and the opponent's replies to the others."""
    for (move,), own in draws.group_by("move", maintain_order=True):
        parts = []
        for outcome, verb in _OUTCOMES.items():
            by_reply = own.filter(outcome=outcome).group_by("reply", maintain_order=True).agg(col("tiles"))
            lists = [" ".join(tiles) + (f" to {reply}" if reply else "") for reply, tiles in by_reply.rows()]
            parts += [f"{verb} with {', '.join(lists)}"] if lists else []
        said = "wins with any draw" if (own["outcome"] == "win").all() else "; ".join(parts)
        yield f"{move} {said} ({'proved' if own['proved'].all() else 'an estimate'})."


def _turn_cells(turn: Row, review: Row | None) -> tuple[str, ...]:
    exchanged = "" if turn["kind"] == "pass" else turn["tiles"] or turn["tiles_used"] or "?"
    played = turn["move"] or f"-{exchanged}"
    known = (str(turn["number"]), turn["player"], turn["rack"] or "", played)
    if review is None:
        return *known, "", "", "", "", "", "", "not reviewed"
    return (
        *known,
        "=" if review["best_move"] == review["played"] else review["best_move"],
        _percent(review["win_chance"]),
        _percent(review["win_lost"]) if review["win_lost"] else "",
        str(_points_lost(review) or ""),
        "" if review["luck"] is None else f"{round(review['luck']):+}",
        review["mistake"].replace("none", ""),
        "; ".join(_remarks(review)),
    )


def _points_lost(review: Row) -> int:
    return int(review["spread_lost"] or (review["mean_spread_lost"] or 0) + 0.5)


def _remarks(review: Row) -> Iterator[str]:
    if review["remark"]:
        yield review["remark"].replace("_", " ")
    if review["method"] == "endgame" and not review["exact"]:
        yield "estimate"
    if review["mistake"] == "none" and review["win_lost"] and review["win_lost"] <= (review["margin"] or 0):
        yield "within the margin of error"
    if review["tile"]:
        tile = "a blank" if review["tile"] == "?" else review["tile"]
        chances = f"{review['chance']:.0%}, against {review['prior']:.0%} by chance"
        yield f"the opponent probably holds {tile}: {chances}"


def _percent(chance: float) -> str:
    return f"{chance:.1%}"

"""Work out how each game ended: from its log or, where the last lines are missing, from its turns."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from polars import col

from lexmill.kinds.game_results import NO_RESULT, Ending
from lexmill.kinds.gcg import events as e
from lexmill.kinds.gcg.events import IS_END
from lexmill.kinds.gcg.game_log import LoggedGame
from lexmill.lexicon.tiles import BLANK, TileSet
from lexmill.scrabble.game import end_points
from lexmill.scrabble.rules import Rules, shipped_rules
from lexmill.tables.games import UNFINISHED

_ONE_PENALTY = "only one player's leftover tiles are deducted; the recorded scores stand"


class _EventRow(NamedTuple):
    kind: int
    seat: int
    score: int
    withdrawn: bool
    rack: str
    rack_status: int
    held: int
    tiles: str | None
    subject: str

    @property
    def stands(self) -> bool:
        """Return whether the event is a play that was not challenged off."""
        return self.kind == e.PLAY and not self.withdrawn


def find_endings(games: list[LoggedGame], events: pl.DataFrame, with_one_penalty: set[int]) -> list[Ending]:
    """Return each game's final scores and where they come from, given the events that the replay kept."""
    last_totals = events.group_by("game", "seat").agg(col("total").last())
    totals = last_totals.rows_by_key(["game", "seat"], unique=True)
    kept = np.bincount(events["game"].to_numpy(), minlength=len(games)).tolist()
    endings, to_infer = [], []
    for number, game in enumerate(games):
        log, is_whole = game.log, kept[number] == len(game.log.events)
        scores = [totals.get((number, seat), (0,))[0] for seat in log.players]
        has_result = log.final_scores or (is_whole and log.has_ended)
        endings.append(Ending(log.final_scores or scores, "log" if has_result else None, log.winners))
        is_known = game.setup and is_whole and log.trusted_events >= kept[number] and len(scores) == 2
        if is_known and not log.final_scores and (not log.has_ended or number in with_one_penalty):
            to_infer.append(number)
    if to_infer:
        listed = events.filter(col("game").is_in(to_infer)).select("game", *_EventRow._fields)
        for number, rows in listed.rows_by_key("game").items():
            endings[number] = _infer_ending(games[number], list(map(_EventRow._make, rows)), endings[number])
    return [ending.overruled(game.stated) for game, ending in zip(games, endings, strict=True)]


def ending_warnings(
    games: list[LoggedGame], endings: list[Ending], with_one_penalty: set[int], stopped: set[int]
) -> Iterator[tuple[Any, ...]]:
    """Yield rows of `problems` about endings. The games in `stopped` already have one for being cut short."""
    for number, (game, ending) in enumerate(zip(games, endings, strict=True)):
        last_line = game.log.events[-1][0] if game.log.events else None
        if ending.result_from is None and number not in stopped:
            yield game.warning(last_line, UNFINISHED, NO_RESULT)
        elif ending.result_from == "log" and number in with_one_penalty:
            yield game.warning(last_line, "one-penalty", _ONE_PENALTY)


def games_with_one_penalty(events: pl.DataFrame) -> set[int]:
    """Find the games whose logs deduct the leftover tiles of one player only."""
    ends = events.select("game", "kind", "score").filter(IS_END)
    return set(ends.filter(col("game").is_unique(), col("score") < 0)["game"])


def _infer_ending(game: LoggedGame, events: list[_EventRow], recorded: Ending) -> Ending:
    """Add the points for leftover tiles that the log omits, if its turns show that the game is over."""
    assert game.setup
    tiles, turns = game.setup.rules.tiles, [event for event in events if event.kind <= e.EXCHANGE]
    leftovers = Counter(tiles.all_tiles())
    played = b"".join(tiles.encode(turn.tiles or "", apart=True) for turn in turns if turn.stands)
    leftovers.subtract(min(tile, BLANK) for tile in played)
    if not turns or min(leftovers.values()) < 0:
        return recorded
    if game.log.has_ended or _has_stalled(turns, game.setup.rules):
        points = _unwritten_penalties(events, list(game.log.players), leftovers, tiles)
    elif turns[-1].stands and not turns[-1].held:
        points = {turns[-1].seat: end_points(tiles.value_of(bytes(leftovers.elements())), True)}
    else:
        points = {}
    by_seat = zip(game.log.players, recorded.scores, strict=True)
    scores = [score + points.get(seat, 0) for seat, score in by_seat]
    return Ending(scores, "inferred") if points else recorded


def _has_stalled(turns: list[_EventRow], rules: Rules) -> bool:
    """Say whether the last turns end the game: by its rules, or by six scoreless ones as on Woogles."""
    scoreless = list(takewhile(lambda turn: not turn.stands, reversed(turns)))
    passes = list(takewhile(lambda turn: turn.kind == e.PASS, scoreless))
    return any(each.ends_game(len(scoreless), len(passes)) for each in (rules, shipped_rules("standard")))


def _unwritten_penalties(
    events: list[_EventRow], seats: list[int], leftovers: Counter[int], tiles: TileSet
) -> dict[int, int]:
    """Return by seat the leftover-tile penalties that the log omits, or none unless every rack is known."""
    last = {event.seat: event for event in events if event.kind <= e.EXCHANGE}
    written = {event.seat: event.subject for event in events if event.kind == e.END_RACK}
    kept = {
        seat: turn.rack
        for seat, turn in last.items()
        if turn.rack_status == e.FULL and turn.kind != e.EXCHANGE and not turn.stands
    }
    racks = {seat: Counter(tiles.encode(rack.upper(), apart=True)) for seat, rack in (kept | written).items()}
    is_bag_empty = leftovers.total() == sum(turn.held for turn in last.values())
    if is_bag_empty and len(racks) == 1:
        (known,) = racks.values()
        racks = dict.fromkeys(seats, leftovers - known) | racks
    if not all(map(racks.get, seats)):
        return {}
    values = {seat: tiles.value_of(bytes(racks[seat].elements())) for seat in seats if seat not in written}
    return {seat: end_points(value, False) for seat, value in values.items()}

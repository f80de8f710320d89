"""Replay the events of many games in one kernel call, and describe the flaws that the replay finds.

A log never shows the bag, so every tile counts as unseen until it is played.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from lexmill.jit.kernels import large_kernel, step
from lexmill.jit.records import Array, Record, Records, field
from lexmill.kinds.gcg import events as e
from lexmill.lexicon.arrays import Int64s, Lexicon
from lexmill.lexicon.tiles import BLANK, NEWLINE, Codes, split_text
from lexmill.scrabble import plays
from lexmill.scrabble.game import (
    UNSEEN,
    GameState,
    Undo,
    end_points,
    play,
    score_of,
    start,
    take_back,
    tile_at,
)
from lexmill.scrabble.notation import append_code, read_racks
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import rule_tables
from lexmill.scrabble.rules import Rules
from lexmill.support import limits
from lexmill.support.errors import quoted

_UNGRADED = "; the turn is not graded"
_STOPS = "; the game is kept up to here, as unfinished"
_CHALLENGE_BONUSES = (5, 10)
_FLAW_MESSAGES = {
    plays.OFF_BOARD: ("impossible-play", "{subject} runs off the board" + _STOPS),
    plays.NO_SUCH_TILE: (
        "impossible-play",
        "{subject} has {unknown!r}, which is no tile of the rules '{rules}'" + _STOPS,
    ),
    plays.NOTHING_THERE: ("impossible-play", "{subject} is played through a square that is empty" + _STOPS),
    plays.SQUARE_TAKEN: ("impossible-play", "{subject} needs a square that holds another letter" + _STOPS),
    plays.NOTHING_NEW: ("impossible-play", "{subject} adds no tile to the board" + _STOPS),
    plays.DETACHED: ("illegal-play", "{subject} touches no tile on the board"),
    plays.BAD_OPENING: (
        "illegal-play",
        "{subject} opens the game, so it should cover the centre with two tiles or more",
    ),
    plays.TOO_MANY_TILES: ("illegal-play", "{subject} uses {tiles_used} tiles; a rack holds {rack_size}"),
    plays.NOT_ON_RACK: ("rack", "{subject} uses tiles that are not on the rack {rack}" + _UNGRADED),
    e.IMPOSSIBLE_RACK: ("rack", "{surplus}" + _UNGRADED),
    e.NOTHING_TO_WITHDRAW: ("withdrawal", "there is no play of this player's to withdraw"),
    e.BAD_RACK: (
        "rack",
        "the rack is {rack}; expected at most {rack_size} tiles of the rules '{rules}'. "
        "The turn is not graded",
    ),
    e.LARGE_EXCHANGE: ("exchange", "the exchange of {subject} is more than the {rack_size} tiles of a rack"),
    e.SCORE_DIFFERS: (
        "score-differs",
        "the recorded score is {score}; the computed one is {computed_score}{bonus_hint}",
    ),
    e.TILES_MISSING: (
        "tile-count",
        "the board and the leftover tiles come to {tiles_seen}; the set has {set}",
    ),
}


class Replayed(NamedTuple):
    """What the replay gives besides the GameEvent records. Each field has one entry for each event."""

    positions: Positions  # before the event
    words: list[str]  # that a play forms, each with a space after it
    invalid_words: list[str]


class _ReplayState(Record):
    game: GameState
    tile_count: int
    last_play: int  # the event that a challenge would take back, or -1
    undo: Undo  # of that play
    rack_counts: Array[int] = field("i8", BLANK + 1)  # scratch space for checking a play against its rack


def replay(rules: Rules, lexicon: Lexicon, events: Records, racks: Sequence[str], written: Codes) -> Replayed:
    """Replay games and fill in each event's computed fields. `written` has the tile codes of its play."""
    rack_codes, events["rack_length"] = read_racks(racks, rules)
    boards = np.empty((len(events), rules.height, rules.width), np.uint8)
    texts, ends = plays.new_word_buffers(written)
    state = _ReplayState.zeroed()
    state.game.rules, state.tile_count = rule_tables(rules), rules.tiles.size
    unseen = np.full(rules.tiles.size + limits.GAME_PLAYERS * rules.rack_size, UNSEEN, np.uint8)
    _replay_events(state, lexicon.tree, unseen, events, rack_codes, written, boards, texts, ends)
    words, invalid_words = (split_text(texts[n, : ends[n]], rules.tiles, brackets=False) for n in (0, 1))
    return Replayed(Positions(boards, rack_codes), words, invalid_words)


@large_kernel("the replay of games")
def _replay_events(
    state: _ReplayState,
    tree: Int64s,
    unseen: Codes,
    events: Records,
    racks: Codes,
    written: Codes,
    boards: Codes,
    texts: Codes,
    ends: Int64s,
) -> None:
    """Play out the events in order, saving in `boards` the board before each, and in `texts` its words."""
    game, is_possible = state.game, True
    for index in range(len(events)):
        event: e.GameEvent = events[index]
        if event.turn == 1:
            # A log may skip a seat's number, so deal every seat, and pad the bag for those not in use.
            taken = min(event.players * game.rules.rack_size, state.tile_count)
            start(game, limits.GAME_PLAYERS + 0, unseen[taken:])
            is_possible, state.last_play = True, -1
        for y in range(game.rules.height):
            for x in range(game.rules.width):
                boards[index, y, x] = tile_at(game, x, y)
        event.bag = max(state.tile_count - game.on_board - max(event.players, 2) * game.rules.rack_size, 0)
        if is_possible and event.kind == e.PLAY:
            event.move.x, event.move.y, event.move.vertical = event.x, event.y, event.vertical
            event.flaws = plays.read_play(game, event.move, written[index])
            is_possible = event.flaws == 0
        if is_possible:
            _check_rack(state, event, racks[index])
            _apply_event(state, events, index)
        if is_possible and event.kind == e.PLAY:
            plays.list_words(game, event.move, tree, texts, ends)
        event.kept = is_possible
        for text in range(len(texts)):
            ends[text] = append_code(texts[text], ends[text], NEWLINE)


@step
def _apply_event(state: _ReplayState, events: Records, index: int) -> None:
    """Apply one event to the game, and record its computed score and any flaws."""
    event: e.GameEvent = events[index]
    game = state.game
    before = game.scores[event.seat]
    if event.kind == e.PLAY:
        game.to_move, event.move.score, state.last_play = event.seat, score_of(game, event.move), index
        event.flaws |= plays.TOO_MANY_TILES * (event.move.tiles_used > game.rules.rack_size)
        event.flaws |= plays.placing_flaw(game, event.move)
        for offset in range(event.move.length):
            event.blanks += event.move.new >> offset & (event.move.tiles[offset] >= BLANK)
        play(game, event.move, state.undo)
    elif event.kind == e.EXCHANGE:
        event.flaws |= e.LARGE_EXCHANGE * (event.listed > game.rules.rack_size)
    elif event.kind == e.WITHDRAWN and state.last_play >= 0 and state.undo.to_move == event.seat:
        take_back(game, events[state.last_play].move, state.undo)
        events[state.last_play].withdrawn, state.last_play = True, -1
    elif event.kind == e.WITHDRAWN:
        event.flaws |= e.NOTHING_TO_WITHDRAW
    elif event.kind != e.PASS:
        game.scores[event.seat] += _end_rack_points(state, event) if event.kind == e.END_RACK else event.score
    event.computed_score, event.computed_total = game.scores[event.seat] - before, game.scores[event.seat]
    event.held = game.racks[event.seat].length
    if event.kind == e.PLAY or event.kind == e.END_RACK:
        event.flaws |= e.SCORE_DIFFERS * (event.computed_score != event.score)


@step
def _end_rack_points(state: _ReplayState, event: e.GameEvent) -> int:
    """Return the points for leftover tiles. Only the recorded score tells a bonus from a penalty.

    A recorded score of just their face value is accepted, since some house rules count the tiles once.
    """
    went_out = event.score > 0 or (event.score == 0 and event.rack_length == 0)
    event.tiles_seen = state.game.on_board + event.listed
    if went_out and event.players == 2 and event.tiles_seen != state.tile_count:
        event.flaws |= e.TILES_MISSING
    return event.score if event.score == event.listed_value else end_points(event.listed_value, went_out)


@step
def _check_rack(state: _ReplayState, event: e.GameEvent, rack: Codes) -> None:
    """Set the event's rack status. A short rack counts as full if the bag had no more tiles for it."""
    if event.kind > e.EXCHANGE or event.rack_length == 0:
        event.rack_status = e.UNKNOWN
    elif not 0 < event.rack_length <= state.game.rules.rack_size:
        event.rack_status, event.flaws = e.UNRELIABLE, e.BAD_RACK
    elif plays.take_from_rack(rack, event.move, state.rack_counts):
        event.rack_status, event.flaws = e.UNRELIABLE, plays.NOT_ON_RACK
    else:
        event.rack_status = e.FULL if event.rack_length >= state.game.racks[event.seat].length else e.PARTIAL


def describe_flaws(event: dict[str, Any], rules: Rules) -> Iterator[tuple[str, str]]:
    """Yield a problem code and a message for each flaw bit of one event."""
    excess = event["score"] - (event["computed_score"] or 0)
    may_be_bonus = event["kind"] == e.PLAY and excess in _CHALLENGE_BONUSES
    facts = event | {
        "bonus_hint": f". The extra {excess} points may be a challenge bonus" if may_be_bonus else "",
        "subject": quoted(event["subject"]),
        "rack": quoted(event["rack"]),
        "unknown": rules.tiles.unknown_in(event["subject"], ".()"),
        "rules": rules.name,
        "rack_size": rules.rack_size,
        "set": rules.tiles.size,
    }
    for flaw, (code, message) in _FLAW_MESSAGES.items():
        if event["flaws"] & flaw:
            yield code, message.format_map(facts)

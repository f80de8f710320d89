"""Replaying the events of many games in one call."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline import limits
from pipeline.jit.kernels import kernel, step
from pipeline.kinds.gcg import events as r
from pipeline.kinds.gcg.events import Event, Table
from pipeline.kinds.gcg.plays import find_new_tiles, lay_tiles, score_play, square_at, write
from pipeline.lexicon.arrays import Int64s, Lexicon
from pipeline.lexicon.spelling import NEWLINE, Codes, split_text, to_matrix
from pipeline.lexicon.tiles import BLANK
from pipeline.scrabble.notation import MOVE_CODES, read_racks
from pipeline.scrabble.rules import Rules


class Replay(NamedTuple):
    """One entry per event. The texts are empty for all but plays."""

    boards: Codes  # before the event
    racks: Codes
    moves: list[str]
    words: list[str]
    invalid_words: list[str]
    tiles: list[str]


def replay(
    rules: Rules, lexicon: Lexicon, events: Event, racks: Sequence[str], words: Sequence[str]
) -> Replay:
    """Fill in the found fields of `events`, given each one's rack and word as written."""
    rack_codes, events["rack_length"] = read_racks(racks, rules)
    longest = min(max(map(len, words), default=0) + 1, r.WRITTEN_CODES)
    written, lengths = to_matrix(_encode_words(words, rules), longest)
    boards = np.empty((len(events), rules.height, rules.width), np.uint8)
    # Each written tile makes at most one cross word.
    room = int((np.minimum(lengths, longest) + 1).sum()) * MOVE_CODES
    tables, texts = r.new_table(rules), np.empty((4, room), np.uint8)
    _replay(tables, lexicon.tree, events, rack_codes, written, boards, texts)
    spelt = [
        split_text(text[:end], rules.tiles, brackets=index in (r.MOVE_TEXT, r.TILES_TEXT))
        for index, (text, end) in enumerate(zip(texts, tables[0]["text_ends"], strict=True))
    ]
    return Replay(boards, rack_codes, *spelt)


def _encode_words(words: Sequence[str], rules: Rules) -> bytes:
    text = "\n".join([*words, ""])
    # Brackets in one word must not change how another is read.
    return (
        b"".join(map(rules.tiles.encode, text.splitlines(keepends=True)))
        if "[" in text
        else rules.tiles.encode(text)
    )


@kernel
def _replay(
    tables: Table, tree: Int64s, events: Event, racks: Codes, written: Codes, boards: Codes, texts: Codes
) -> None:
    table = tables[0]
    possible = True
    for index in range(len(events)):
        event = events[index]
        if event.opens_game:
            _clear(table, event.players + 0)
            possible = True
        for y in range(table.height):
            for x in range(table.width):
                boards[index, y, x] = table.board[square_at(x, y)]
        if possible and event.kind == r.PLAY:
            event.flaws = find_new_tiles(table, event, written[index])
            possible = event.flaws == 0
        if possible:
            _apply(table, tree, events, index, racks[index], texts)
        event.kept, event.on_board = possible, table.on_board
        for text in range(len(texts)):
            write(table, texts, text, NEWLINE)


@step
def _clear(table: Table, players: int) -> None:
    for square in range(len(table.board)):
        table.board[square] = 0
    for seat in range(limits.GAME_PLAYERS):
        table.hands[seat] = table.rack_size
    table.on_board, table.last_play = 0, -1
    table.bag = max(0, table.tile_count - players * table.rack_size)


@step
def _apply(table: Table, tree: Int64s, events: Event, index: int, rack: Codes, texts: Codes) -> None:
    event = events[index]
    if event.kind <= r.EXCHANGE:
        event.rack_status = _rack_status(table, event, rack)
    if event.kind == r.PLAY:
        event.flaws |= lay_tiles(table, texts)
        event.score, event.tiles_used = score_play(table, event, tree, texts), table.new_count
        table.last_play, table.drawn = index, min(table.new_count, table.bag)
        _draw(table, event.seat + 0, table.drawn, table.new_count)
    elif event.kind == r.WITHDRAWN:
        if table.last_play < 0 or events[table.last_play].seat != event.seat:
            event.flaws = r.NOTHING_TO_WITHDRAW
        else:
            play = events[table.last_play]
            play.withdrawn, event.score = True, -play.score
            _take_back(table, event.seat + 0)


@step
def _draw(table: Table, seat: int, drawn: int, played: int) -> None:
    table.bag -= drawn
    table.hands[seat] += drawn - played


@step
def _take_back(table: Table, seat: int) -> None:
    for new in range(table.new_count):
        table.board[table.new_squares[new]] = 0
    table.on_board -= table.new_count
    table.last_play = -1
    _draw(table, seat, -table.drawn, -table.new_count)


@step
def _rack_status(table: Table, event: Event, rack: Codes) -> int:
    """A short rack is full once the bag is empty and the player can hold no more."""
    if event.rack_length == 0:
        return r.UNKNOWN
    if not 0 < event.rack_length <= table.rack_size:
        return r.UNRELIABLE
    if event.kind == r.PLAY and not _rack_has_new_tiles(table, rack):
        event.flaws |= r.NOT_ON_RACK
        return r.UNRELIABLE
    is_full = event.rack_length == table.rack_size or event.rack_length >= table.hands[event.seat]
    return r.FULL if is_full else r.PARTIAL


@step
def _rack_has_new_tiles(table: Table, rack: Codes) -> bool:
    for tile in range(BLANK + 1):
        table.spare[tile] = 0
    for index in range(len(rack)):
        table.spare[rack[index]] += 1
    for new in range(table.new_count):
        tile = min(table.new_tiles[new] + 0, BLANK)
        table.spare[tile] -= 1
        if table.spare[tile] < 0:
            return False
    return True

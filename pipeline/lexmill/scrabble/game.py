"""A game in play: scoring, making and taking back a move, and who wins. Kernels call these steps."""

from collections.abc import Iterator, Sequence

from lexmill.jit.kernels import step
from lexmill.jit.records import Array, Matrix, Record, field
from lexmill.lexicon.tiles import BLANK, Codes
from lexmill.scrabble.move import EXCHANGE, PASS, PLAY, MoveRecord, square_of
from lexmill.scrabble.rule_tables import SQUARES, RuleTables
from lexmill.support import limits

UNSEEN = BLANK - 1  # in the bag or on a rack: a tile that is there, but not known
BAG_PLACES = 1 << 16  # more than any tile set has tiles


class Rack(Record):
    length: int
    tiles: Array[int] = field("u1", limits.RACK_TILES)  # then zeros


class GameState(Record):
    rules: RuleTables
    board: Matrix[int] = field("u1", SQUARES, SQUARES)  # by row and column, from 1
    on_board: int
    players: int
    racks: Array[Rack] = field(Rack, limits.GAME_PLAYERS)
    scores: Array[int] = field("i8", limits.GAME_PLAYERS)
    to_move: int
    scoreless: int  # turns in a row
    passes: int  # likewise
    # A ring: tiles are drawn at one end and returned at the other, so moving the ends undoes both.
    bag: Array[int] = field("u1", BAG_PLACES)
    drawn: int
    bagged: int


class Undo(Record):
    """These are the parts of a GameState, from before a move, that `take_back` needs beside the move."""

    to_move: int
    rack: Rack
    scoreless: int
    passes: int
    drawn: int
    bagged: int


@step
def start(game: GameState, players: int, tiles: Codes) -> None:
    """Clear the board, put the tiles in the bag, and deal them in that order."""
    for y in range(SQUARES):
        for x in range(SQUARES):
            game.board[y, x] = 0
    game.on_board = game.to_move = game.scoreless = game.passes = game.drawn = 0
    game.players, game.bagged = players, len(tiles)
    for place in range(len(tiles)):
        game.bag[place] = tiles[place]
    for seat in range(players):
        game.scores[seat] = game.racks[seat].length = 0
        refill(game, game.racks[seat])


@step
def in_bag(game: GameState) -> int:
    return game.bagged - game.drawn


@step
def tile_at(game: GameState, x: int, y: int) -> int:
    """Return the tile on a square, counted from 0 as in a move. Squares just off the board are empty."""
    return game.board[y + 1, x + 1] + 0


@step
def tiles_beside(game: GameState, x: int, y: int, vertical: int) -> tuple[int, int]:
    """Count the tiles that stand right before a square, and those right after it, in one direction."""
    dx, dy, before, after = 1 - vertical, vertical, 1, 1
    while tile_at(game, x - before * dx, y - before * dy):
        before += 1
    while tile_at(game, x + after * dx, y + after * dy):
        after += 1
    return before - 1, after - 1


@step
def is_connected(game: GameState, move: MoveRecord) -> bool:
    """Say whether a play touches a tile or, on an empty board, is a word through the centre."""
    for offset in range(move.length):
        x, y = square_of(move, offset)
        if game.on_board and (tile_at(game, x, y) or tiles_beside(game, x, y, 1 - move.vertical) != (0, 0)):
            return True
        if not game.on_board and (x, y) == (game.rules.width // 2, game.rules.height // 2):
            return move.length > 1
    return False


@step
def score_of(game: GameState, move: MoveRecord) -> int:
    """Score a play that is not made yet: its word, each cross word, and the bonus for a bingo."""
    rules, word, multiplier, cross_words = game.rules, 0, 1, 0
    for offset in range(move.length):
        x, y = square_of(move, offset)
        value = rules.values[move.tiles[offset]] + 0
        if move.new >> offset & 1:  # only new tiles earn premiums
            value *= rules.letter_premium[y + 1, x + 1]
            multiplier *= rules.word_premium[y + 1, x + 1]
            before, after = tiles_beside(game, x, y, 1 - move.vertical)
            cross_word = value if before or after else 0
            for n in range(-before, after + 1):
                cross_word += rules.values[tile_at(game, x + n * move.vertical, y + n * (1 - move.vertical))]
            cross_words += cross_word * rules.word_premium[y + 1, x + 1]
        word += value
    return word * multiplier * (move.length > 1) + cross_words + rules.bonus[move.tiles_used]


@step
def play(game: GameState, move: MoveRecord, undo: Undo) -> None:
    """Make a play, a pass or an exchange for the player to move, and draw. Legality is not checked."""
    rack = game.racks[game.to_move]
    undo.to_move, undo.scoreless, undo.rack = game.to_move, game.scoreless, rack
    undo.passes, undo.drawn, undo.bagged = game.passes, game.drawn, game.bagged
    for offset in range(move.length):
        if move.new >> offset & 1:
            _take_tile(game, rack, min(move.tiles[offset] + 0, BLANK))
    refill(game, rack)
    if move.kind == EXCHANGE:
        for offset in range(move.length):
            game.bag[game.bagged % BAG_PLACES] = move.tiles[offset]
            game.bagged += 1
    lay(game, move, 1)
    game.scoreless = 0 if move.score else game.scoreless + 1
    game.passes = game.passes + 1 if move.kind == PASS else 0
    game.to_move = (game.to_move + 1) % game.players


@step
def take_back(game: GameState, move: MoveRecord, undo: Undo) -> None:
    """Undo `play`. Of several moves, the last is taken back first."""
    game.to_move, game.scoreless, game.racks[undo.to_move] = undo.to_move, undo.scoreless, undo.rack
    game.passes, game.drawn, game.bagged = undo.passes, undo.drawn, undo.bagged
    lay(game, move, -1)


@step
def is_over(game: GameState) -> bool:
    last_mover = (game.to_move + game.players - 1) % game.players
    is_stalled = game.scoreless >= game.rules.scoreless_turns or game.passes >= game.rules.passes
    return game.racks[last_mover].length == 0 or is_stalled


@step
def rack_value(game: GameState, seat: int) -> int:
    value = 0
    for place in range(game.racks[seat].length):
        value += game.rules.values[game.racks[seat].tiles[place]]
    return value


@step
def final_spread(game: GameState) -> int:
    """Return the first seat's spread in a finished game of two, with the points for leftover tiles."""
    spread, went_out = game.scores[0] - game.scores[1], game.racks[1 - game.to_move].length == 0
    for seat in range(game.players):
        points = end_points(rack_value(game, 1 - seat if went_out else seat), went_out)
        spread += -points if seat else points
    return spread


@step
def end_points(leftovers: int, went_out: bool) -> int:
    """Return the points for leftover tiles: twice the others' for going out, or else minus one's own."""
    return 2 * leftovers if went_out else -leftovers


@step
def lay(game: GameState, move: MoveRecord, sign: int) -> None:
    """Put a play's new tiles on the board and its points on the score; or with -1, take them off."""
    if move.kind == PLAY:
        for offset in range(move.length):
            if move.new >> offset & 1:
                x, y = square_of(move, offset)
                game.board[y + 1, x + 1] = move.tiles[offset] * (sign > 0)
        game.on_board += sign * move.tiles_used
        game.scores[game.to_move] += sign * move.score


@step
def _take_tile(game: GameState, rack: Rack, tile: int) -> None:
    """Take that tile off the rack, or else an unseen one, or else one from the bag, as a log may overplay."""
    for wanted in (tile, UNSEEN + 0):
        for place in range(rack.length):
            if rack.tiles[place] == wanted:
                rack.length -= 1
                rack.tiles[place] = rack.tiles[rack.length]
                return
    game.drawn += in_bag(game) > 0


@step
def refill(game: GameState, rack: Rack) -> None:
    while rack.length < game.rules.rack_size and in_bag(game):
        rack.tiles[rack.length] = game.bag[game.drawn % BAG_PLACES]
        rack.length, game.drawn = rack.length + 1, game.drawn + 1
    for place in range(rack.length, limits.RACK_TILES):
        rack.tiles[place] = 0


def outcomes(scores: Sequence[int], finished: bool) -> Iterator[tuple[int | None, str | None]]:
    """Yield each player's spread over the best of the others, and the result if the game is finished."""
    for seat, score in enumerate(scores):
        others = [*scores[:seat], *scores[seat + 1 :]]
        spread = score - max(others) if others else None
        is_decided = finished and spread is not None
        yield spread, ("draw" if not spread else "win" if spread > 0 else "loss") if is_decided else None

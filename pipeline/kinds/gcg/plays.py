"""One play: putting its tiles down, and reading and scoring the words that the board then shows."""

from pipeline.jit.kernels import step
from pipeline.kinds.gcg import events as r
from pipeline.kinds.gcg.events import ACROSS, DOWN, Event, Table
from pipeline.lexicon.arrays import ROOT, Int64s
from pipeline.lexicon.lookup import extend, is_word
from pipeline.lexicon.spelling import Codes
from pipeline.lexicon.tiles import BLANK, LETTER, MARK, mark
from pipeline.scrabble.notation import SPACE, put_square

_DOT, _OPEN, _CLOSE = map(mark, ".()")


@step
def square_at(x: int, y: int) -> int:
    return (y + 1) * DOWN + x + 1


@step
def write(table: Table, texts: Codes, text: int, code: int) -> None:
    texts[text, table.text_ends[text]] = code
    table.text_ends[text] += 1


@step
def find_new_tiles(table: Table, event: Event, written: Codes) -> int:
    """Note the play's new tiles and their squares. Returns what makes it impossible, or 0."""
    x, y = event.x + 0, event.y + 0
    table.new_count = 0
    in_brackets = False
    for index in range(len(written)):
        tile = written[index] + 0
        if not tile:
            return 0 if table.new_count else r.NOTHING_NEW
        if tile == _OPEN or tile == _CLOSE:  # noqa: SIM109
            in_brackets = tile == _OPEN
            continue
        if tile != _DOT and (tile >= MARK or tile == BLANK):
            return r.NO_SUCH_TILE
        if x >= table.width or y >= table.height:
            break
        there = table.board[square_at(x, y)]
        if there and tile != _DOT and (there ^ tile) & LETTER:
            return r.SQUARE_TAKEN
        if not there:
            if tile == _DOT or in_brackets:
                return r.NOTHING_THERE
            table.new_squares[table.new_count], table.new_tiles[table.new_count] = square_at(x, y), tile
            table.new_count += 1
        x, y = x + 1 - event.vertical, y + event.vertical
    return r.OFF_BOARD


@step
def lay_tiles(table: Table, texts: Codes) -> int:
    """Put the new tiles on the board. Returns the flaws that do not stop the game."""
    touches = covers_centre = False
    for new in range(table.new_count):
        square = table.new_squares[new]
        beside = table.board[square - ACROSS] | table.board[square + ACROSS]
        touches |= beside | table.board[square - DOWN] | table.board[square + DOWN] != 0
        covers_centre |= square == square_at(table.width // 2, table.height // 2)
    for new in range(table.new_count):
        table.board[table.new_squares[new]] = table.new_tiles[new]
        write(table, texts, r.TILES_TEXT, table.new_tiles[new] + 0)
    flaws = r.TOO_MANY_TILES if table.new_count > table.rack_size else 0
    if table.on_board:
        flaws |= 0 if touches else r.DETACHED
    elif not covers_centre or table.new_count < 2:
        flaws |= r.BAD_OPENING
    table.on_board += table.new_count
    return flaws


@step
def score_play(table: Table, event: Event, tree: Int64s, texts: Codes) -> int:
    """The score of the main word and each cross word. Also writes the move and the words."""
    first = table.new_squares[0]
    along = DOWN if event.vertical else ACROSS
    if not _has_word(table, first, along) and _has_word(table, first, ACROSS + DOWN - along):
        along = ACROSS + DOWN - along  # one tile, written in the direction in which it makes no word
    start = _start_of_word(table, first, along)
    event.x, event.y, event.vertical = start % DOWN - 1, start // DOWN - 1, along == DOWN
    end = put_square(
        texts[r.MOVE_TEXT], table.text_ends[r.MOVE_TEXT], event.x + 0, event.y + 0, event.vertical + 0
    )
    table.text_ends[r.MOVE_TEXT] = end
    while table.board[start]:
        write(table, texts, r.MOVE_TEXT, table.board[start] + 0)
        start += along
    score: int = table.bonus if table.new_count == table.rack_size else 0
    for new in range(-1, table.new_count):  # the main word comes first
        square, direction = (first, along) if new < 0 else (table.new_squares[new], ACROSS + DOWN - along)
        if _has_word(table, square, direction):
            start = _start_of_word(table, square, direction)
            score += _score_word(table, start, direction)
            _write_word(table, start, direction, tree, texts)
    return score


@step
def _has_word(table: Table, square: int, direction: int) -> bool:
    has: bool = table.board[square - direction] | table.board[square + direction] != 0
    return has


@step
def _start_of_word(table: Table, square: int, direction: int) -> int:
    while table.board[square - direction]:
        square -= direction
    return square


@step
def _score_word(table: Table, square: int, direction: int) -> int:
    score, multiplier = 0, 1
    while table.board[square]:
        value = table.values[table.board[square]] + 0
        for new in range(table.new_count):
            if table.new_squares[new] == square:
                value *= table.letter_premium[square]
                multiplier *= table.word_premium[square]
        score += value
        square += direction
    return score * multiplier


@step
def _write_word(table: Table, start: int, direction: int, tree: Int64s, texts: Codes) -> None:
    prefix, end = ROOT, start
    while table.board[end]:
        prefix = extend(tree, prefix, table.board[end] & LETTER)
        end += direction
    for text in range(r.WORDS_TEXT, r.INVALID_TEXT + 1 - is_word(tree, prefix)):
        for square in range(start, end, direction):
            write(table, texts, text, table.board[square] & LETTER)
        write(table, texts, text, SPACE)

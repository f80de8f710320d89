"""Positions, from board files and CGP alike: the best moves of each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl

from pipeline.jit.records import Records
from pipeline.kinds.kind import Kind, Rows, Splitting
from pipeline.kinds.positions.board_file import is_board
from pipeline.kinds.positions.cgp_boards import is_cgp
from pipeline.kinds.positions.cgp_lines import count_positions
from pipeline.kinds.positions.groups import Group, read_board_file, read_cgp_file
from pipeline.lexicon.spelling import to_text
from pipeline.lexicon.tiles import TileSet
from pipeline.scrabble.movegen.packing import unpack_moves
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.notation import write_boards, write_moves, write_words
from pipeline.scrabble.position import Positions
from pipeline.settings.context import Setup
from pipeline.store.schemas import TABLES, rows_of

_BEST = {"score": "best_score", "word": "best_word", "move": "best_move"}


def solve(files: list[list[Group]]) -> Iterator[Rows]:
    alike: dict[tuple[Setup, int | None], list[Group]] = defaultdict(list)
    for groups in files:
        for group in groups:
            alike[group.setup, group.top].append(group)
    for (setup, top), groups in alike.items():
        boards, racks = (
            np.concatenate(arrays) for arrays in zip(*(group.positions for group in groups), strict=True)
        )
        details = {
            column: pl.Series(
                list(chain.from_iterable(group.details[column] for group in groups)),
                dtype=TABLES["positions"][column],
            )
            for column in groups[0].details
        }
        yield from _solve_alike(setup, top, Positions(boards, racks), pl.DataFrame(details))


def _solve_alike(
    setup: Setup, top: int | None, positions: Positions, details: pl.DataFrame
) -> Iterator[Rows]:
    lexicon, tiles = setup.lexicon(), setup.rules.tiles
    best, layout = [], "/".join(setup.rules.layout)
    for found in find_moves(setup.rules, lexicon, positions, top):
        moves = _move_columns(unpack_moves(found.moves, found.positions, positions.boards, lexicon), tiles)
        moves = moves.with_columns(rank=found.ranks)
        yield "moves", rows_of("moves", moves.hstack(details.select("source", "item")[found.positions]))
        first = moves.with_columns(position=found.positions).filter(rank=1)
        best.append(first.drop("rank", "tiles_used").rename(_BEST))
    solved = details.with_columns(
        position=pl.int_range(pl.len()),
        board=pl.Series(write_boards(positions.boards, tiles)),
        rack=pl.Series(to_text(positions.racks, tiles)),
    )
    solved = solved.join(pl.concat(best), "position", "left", maintain_order="left")
    yield "positions", rows_of("positions", solved.drop("position"), layout=layout, **setup.names())


def _move_columns(moves: Records, tiles: TileSet) -> pl.DataFrame:
    return pl.DataFrame(
        {name: moves[name].copy() for name in ("score", "x", "y", "vertical", "tiles_used")}
    ).with_columns(
        move=pl.Series(write_moves(moves, tiles), dtype=pl.String),
        word=pl.Series(write_words(moves, tiles), dtype=pl.String),
    )


BOARD = Kind("board", 2, is_board, read_board_file, solve)
CGP = Kind("cgp", 2, is_cgp, read_cgp_file, solve, (".cgp",), Splitting(1 << 20, count_positions))

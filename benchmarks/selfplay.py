"""Seeded games between bots, as GCG logs and CGP positions. The benchmarks' inputs come from here."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lexmill.jit.kernels import kernel
from lexmill.lexicon.indices import load_lexicon
from lexmill.lexicon.wordlist import open_wordlist
from lexmill.scrabble.game import GameState, Undo, end_points, in_bag, is_over, play, start
from lexmill.scrabble.move import EXCHANGE, PLAY, MoveRecord
from lexmill.scrabble.movegen.packing import unpack_moves
from lexmill.scrabble.movegen.search import find_moves
from lexmill.scrabble.notation import DOT, write_boards, write_moves
from lexmill.scrabble.position import Positions
from lexmill.scrabble.rule_tables import rule_tables
from lexmill.scrabble.rules import shipped_rules

RULES = shipped_rules("standard")
CHOICES = 12  # a bot picks among so many of the best moves

_start, _play, _is_over = map(kernel, (start, play, is_over))


@dataclass
class BotGame:
    chance: random.Random
    skills: tuple[float, float]  # how often each bot takes the best move
    state: GameState = field(default_factory=GameState.zeroed)
    over: bool = False
    events: list[tuple[int, str]] = field(default_factory=list)
    positions: list[str] = field(default_factory=list)

    @property
    def totals(self) -> list[int]:
        return self.state.scores[:2].tolist()

    def rack(self, seat: int) -> bytes:
        return bytes(sorted(filter(None, self.state.racks[seat]["tiles"].tolist())))

    def log(self, first: str, second: str, penalty: int = 0) -> str:
        names = (first, second)
        nicknames = [name.lower().replace(" ", "_") for name in names]
        lines = [f"#player{seat + 1} {nicknames[seat]} {names[seat]}" for seat in (0, 1)]
        lines += [f">{nicknames[seat]}: {event}" for seat, event in self.events]
        loser = self.totals.index(min(self.totals))  # so that each penalty gives another spread
        lines += [f">{nicknames[loser]}: (time) -{penalty} {self.totals[loser] - penalty}"] if penalty else []
        return "\n".join(["#character-encoding UTF-8", *lines, ""])


def play_games(skills: list[tuple[float, float]], seed: int) -> list[BotGame]:
    """All games advance together, so each round of turns is one call of the search."""
    games = [new_game(f"{seed}-{number}", pair) for number, pair in enumerate(skills)]
    lexicon = load_lexicon(open_wordlist(), RULES.tiles)
    while going := [game for game in games if not game.over]:
        states = [game.state for game in going]
        positions = Positions(
            np.stack([state.board[1 : RULES.height + 1, 1 : RULES.width + 1] for state in states]),
            np.stack([state.racks[state.to_move]["tiles"][: RULES.rack_size] for state in states]),
        )
        options: list[list[MoveRecord]] = [[] for _ in going]
        for found in find_moves(RULES, lexicon, positions, CHOICES):
            moves = unpack_moves(found.moves, found.positions, positions, lexicon)
            for position, move in zip(found.positions, moves.view(np.recarray), strict=True):
                options[position].append(move)
        for game, board, own in zip(going, write_boards(positions.boards, RULES.tiles), options, strict=True):
            take_turn(game, board, _choose(game, own))
    return games


def write_archive(folder: Path, games: list[BotGame], numbers: range, players: int = 5000) -> None:
    """The games over and over, 1,000 to a folder. Other players and a time penalty make each a new one."""
    for number in numbers:
        first, second = random.Random(number).sample(range(players), 2)
        path = folder / f"round{number // 1000:03}" / f"game{number:06}.gcg"
        path.parent.mkdir(parents=True, exist_ok=True)
        copy, game = divmod(number, len(games))
        path.write_text(games[game].log(f"Bot {first}", f"Bot {second}", penalty=copy))


def new_game(seed: str, skills: tuple[float, float] = (1, 1)) -> BotGame:
    game, tiles = BotGame(random.Random(seed), skills), list(RULES.tiles.all_tiles())
    game.chance.shuffle(tiles)
    game.state.rules = rule_tables(RULES)
    _start(game.state, 2, np.array(tiles, np.uint8))
    return game


def take_turn(game: BotGame, board: str, move: MoveRecord) -> None:
    state, seat = game.state, game.state.to_move
    own, other = (RULES.tiles.decode(game.rack(each)) for each in (seat, 1 - seat))
    game.positions.append(
        f"{board} {own}/{other} {game.totals[seat]}/{game.totals[1 - seat]} {state.scoreless}"
    )
    _play(state, move, Undo.zeroed())
    if move.kind == EXCHANGE:
        game.chance.shuffle(state.bag[state.drawn : state.bagged])
    game.events.append((seat, f"{own} {_written(move)} {move.score:+} {game.totals[seat]}"))
    game.over = _is_over(state)
    if game.over:
        _settle(game, seat)


def _choose(game: BotGame, options: list[MoveRecord]) -> MoveRecord:
    move = MoveRecord.zeroed()
    if in_bag(game.state) >= RULES.rack_size and (not options or options[0].score < 14):
        move.kind, move.length, move.tiles_used, move.new = EXCHANGE, 4, 4, 0b1111
        move.tiles[:4] = sorted(game.chance.sample(game.rack(game.state.to_move), 4))
    elif options:
        is_sharp = game.chance.random() < game.skills[game.state.to_move]
        return options[0] if is_sharp else game.chance.choice(options)
    return move


def _written(move: MoveRecord) -> str:
    """As GCG writes it, with a dot for each tile already there."""
    tiles = bytes(tile if move.new >> n & 1 else DOT for n, tile in enumerate(move.tiles[: move.length]))
    square = write_moves(np.array([move]), RULES.tiles)[0].split()[0] + " " if move.kind == PLAY else "-"
    return square + RULES.tiles.decode(tiles)


def _settle(game: BotGame, last_seat: int) -> None:
    went_out = not game.rack(last_seat)
    for seat in [last_seat] if went_out else (0, 1):
        left = game.rack(1 - seat if went_out else seat)
        points = end_points(RULES.tiles.value_of(left), went_out)
        game.state.scores[seat] += points
        rack = "" if went_out else RULES.tiles.decode(left) + " "
        game.events.append((seat, f"{rack}({RULES.tiles.decode(left)}) {points:+} {game.totals[seat]}"))

"""Seeded games between bots, as GCG logs and CGP positions. The benchmarks' inputs come from here."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pipeline.lexicon.indices import load_lexicon
from pipeline.lexicon.tiles import BLANK, mark
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.scrabble.explain import play
from pipeline.scrabble.movegen.ranking import find_moves
from pipeline.scrabble.notation import Move, write_boards, write_moves
from pipeline.scrabble.position import Positions
from pipeline.scrabble.rules import shipped_rules

RULES = shipped_rules("standard")
CHOICES = 12  # a bot picks among so many of the best moves


@dataclass
class Game:
    chance: random.Random
    skills: tuple[float, float]  # how often each bot takes the best move
    bag: list[int] = field(default_factory=list)
    racks: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))
    board: np.ndarray = field(default_factory=lambda: np.zeros((RULES.height, RULES.width), np.uint8))
    totals: list[int] = field(default_factory=lambda: [0, 0])
    seat: int = 0
    scoreless: int = 0
    over: bool = False
    events: list[tuple[int, str]] = field(default_factory=list)
    positions: list[str] = field(default_factory=list)

    def log(self, first: str, second: str) -> str:
        names = (first, second)
        nicknames = [name.lower().replace(" ", "_") for name in names]
        lines = [f"#player{seat + 1} {nicknames[seat]} {names[seat]}" for seat in (0, 1)]
        lines += [f">{nicknames[seat]}: {event}" for seat, event in self.events]
        return "\n".join(["#character-encoding UTF-8", *lines, ""])


def play_games(skills: list[tuple[float, float]], seed: int) -> list[Game]:
    """All games advance together, so each round of turns is one call of the search."""
    games = [_dealt(Game(random.Random(f"{seed}-{number}"), pair)) for number, pair in enumerate(skills)]
    lexicon = load_lexicon(open_wordlist(), RULES.tiles)
    while going := [game for game in games if not game.over]:
        racks = [bytes(game.racks[game.seat]).ljust(RULES.rack_size, b"\0") for game in going]
        positions = Positions(
            np.stack([game.board for game in going]), np.array(list(map(list, racks)), np.uint8)
        )
        options: list[list[Move]] = [[] for _ in going]
        for found in find_moves(RULES, lexicon, positions, CHOICES):
            moves = write_moves(found.moves, found.positions, positions.boards, lexicon.words, RULES.tiles)
            for position, move in zip(found.positions, moves.each(), strict=True):
                options[position].append(move)
        for game, board, own in zip(going, write_boards(positions.boards, RULES.tiles), options, strict=True):
            _take_turn(game, board, own)
    return games


def write_archive(folder: Path, games: list[Game], numbers: range, players: int = 5000) -> None:
    """The games over and over, each time between other players, 1,000 to a folder."""
    for number in numbers:
        first, second = random.Random(number).sample(range(players), 2)
        path = folder / f"round{number // 1000:03}" / f"game{number:06}.gcg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(games[number % len(games)].log(f"Bot {first}", f"Bot {second}"))


def _dealt(game: Game) -> Game:
    game.bag = [BLANK] * RULES.tiles.blanks
    game.bag += [tile for tile, count in enumerate(RULES.tiles.counts, 1) for _ in range(count)]
    game.chance.shuffle(game.bag)
    for rack in game.racks:
        _refill(game, rack)
    return game


def _refill(game: Game, rack: list[int]) -> None:
    while game.bag and len(rack) < RULES.rack_size:
        rack.append(game.bag.pop())
    rack.sort()


def _spelt(tiles: list[int]) -> str:
    return RULES.tiles.decode(bytes(tiles))


def _record(game: Game, seat: int, event: str, score: int) -> None:
    game.totals[seat] += score
    game.events.append((seat, f"{event} {score:+} {game.totals[seat]}"))


def _take_turn(game: Game, board: str, options: list[Move]) -> None:
    seat, other = game.seat, 1 - game.seat
    rack, before = game.racks[seat], _spelt(game.racks[seat])
    scores = f"{game.totals[seat]}/{game.totals[other]} {game.scoreless}"
    game.positions.append(f"{board} {before}/{_spelt(game.racks[other])} {scores}")
    game.scoreless += 1
    if len(game.bag) >= RULES.rack_size and (not options or options[0].score < 14):
        returned = [rack.pop(game.chance.randrange(len(rack))) for _ in range(4)]
        _refill(game, rack)
        game.bag += returned
        game.chance.shuffle(game.bag)
        _record(game, seat, f"{before} -{_spelt(sorted(returned))}", 0)
    elif options:
        move = options[0] if game.chance.random() < game.skills[seat] else game.chance.choice(options)
        _record(game, seat, f"{before} {_make_move(game, move)}", move.score)
        game.scoreless = 0
    else:
        _record(game, seat, f"{before} -", 0)
    game.seat = other
    _end_if_over(game, seat)


def _make_move(game: Game, move: Move) -> str:
    """Returns the move as GCG writes it, with a dot for each tile already there."""
    game.board, new = play(game.board, move, RULES)
    for square in new:
        game.racks[game.seat].remove(min(int(game.board[square]), BLANK))
    _refill(game, game.racks[game.seat])
    squares = [(move.y + n, move.x) if move.vertical else (move.y, move.x + n) for n in range(len(move.word))]
    return f"{move.move.split()[0]} {_spelt([game.board[s] if s in new else mark('.') for s in squares])}"


def _end_if_over(game: Game, seat: int) -> None:
    values = [sum(RULES.tiles.values[tile - 1] for tile in rack if tile != BLANK) for rack in game.racks]
    if not game.racks[seat]:
        game.over = True
        _record(game, seat, f"({_spelt(game.racks[1 - seat])})", 2 * values[1 - seat])
    elif game.scoreless == 6:
        game.over = True
        for each, rack in enumerate(map(_spelt, game.racks)):
            _record(game, each, f"{rack} ({rack})", -values[each])

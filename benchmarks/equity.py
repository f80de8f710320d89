"""What equity costs beside the best score, self-play beside MAGPIE's, and loading a table of leaves."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.engine import GAMES, ROUNDS, Magpie, positions_of
from benchmarks.selfplay import RULES, play_games
from pipeline.learning import self_play
from pipeline.lexicon.wordlist import open_wordlist
from pipeline.scrabble.equity import NO_LEAVES, unseen_tiles
from pipeline.scrabble.grade import search_best
from pipeline.scrabble.leaves.leave_files import SHIPPED, load_leaves, open_leaves
from pipeline.scrabble.position import Positions
from pipeline.settings.context import Setup

SELF_PLAYED = 1000


def main(positions_file: Path | None, magpie: Magpie | None) -> None:
    games = [] if positions_file else play_games([(0.7, 0.7)] * GAMES, seed=1)
    positions = positions_of(games, positions_file)[1]
    setup = Setup(RULES, open_wordlist(), open_leaves(SHIPPED))
    rounds = [_round(setup, positions, magpie) for _ in range(ROUNDS + 1)][1:]  # the first warms the caches
    for name in rounds[0]:
        values = [each[name] for each in rounds]
        print(f"{name}: {statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


def _round(setup: Setup, positions: Positions, magpie: Magpie | None) -> dict[str, float]:
    lexicon, leaves, unseen = setup.lexicon(), setup.leaves(), unseen_tiles(RULES, positions)
    score = _seconds(lambda: search_best(RULES, lexicon, positions, NO_LEAVES, unseen))
    both = _seconds(lambda: search_best(RULES, lexicon, positions, leaves, unseen_tiles(RULES, positions)))
    tally, games = self_play.Tally.empty(0), range(SELF_PLAYED)
    ours = SELF_PLAYED / _seconds(
        lambda: self_play.play_games(RULES, lexicon, (leaves, leaves), 1, games, tally)
    )
    figures = {
        "best score, µs": 1e6 * score / len(unseen),
        "best score and best equity, µs": 1e6 * both / len(unseen),
        "times the cost": both / score,
        "leaves from the cache, ms": 1e3
        * _seconds(lambda: load_leaves.__wrapped__(open_leaves(SHIPPED), RULES)),
        "self-play, games a second": ours,
    }
    if not magpie:
        return figures
    theirs = SELF_PLAYED / (magpie.autoplay(SELF_PLAYED + 1) - magpie.autoplay(1))
    return figures | {"MAGPIE's autoplay, games a second": theirs, "times as fast": ours / theirs}


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start

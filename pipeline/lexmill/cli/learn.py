"""The commands of self-play: `lexmill learn` makes a table of leaves, and `lexmill duel` compares two."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexmill.cli.console import progress_display, show, tell
from lexmill.cli.flags import Force, RulesName, Scheduler, Wordlist, WordlistFormat, Workers, option
from lexmill.support.errors import LexmillError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lexmill.scrabble.learning.self_play import Progress
    from lexmill.scrabble.setup import Setup

Games = Annotated[int, option("N", "How many games to play.", "--games", min=4, max=10**8)]
Seed = Annotated[int, option("N", "The same seed gives the same result.", "--seed", min=0, max=2**63 - 1)]
_TABLE = "A file of leaves; 'shipped' for the rule set's own; or 'score' to play for score alone."


def learn(
    output: Annotated[Path, option("FILE", "Where the leaves go: KLV2 if it ends in .klv2, else CSV.")],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    games: Games = 200_000,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Learn a table of leaves, and the chances of winning, by self-play."""
    from lexmill.api.replacing import check_output
    from lexmill.scrabble.learning import training
    from lexmill.scrabble.leaves import win_probabilities
    from lexmill.store.destinations import write_to

    setup = _open_setup(wordlist, wordlist_format, rules)
    check_output(output, force, reads=[setup.wordlist.path, rules])
    check_output(win_probabilities.path_beside(output), force, reads=[setup.wordlist.path, rules])
    try:
        with _playing(workers, scheduler) as (executor, progress):
            beside = training.learn(setup, games, seed, output, executor, progress, write_to, force)
    except KeyboardInterrupt:
        tell("Interrupted. The same command goes on from the last checkpoint.")
        raise
    show(f"Wrote {output} and {beside}, from {games:,} games.")


def duel(
    first: Annotated[str, typer.Argument(metavar="TABLE", help=_TABLE)],
    second: Annotated[str, typer.Argument(metavar="OTHER", help="Likewise.")],
    wordlist: Wordlist = None,
    wordlist_format: WordlistFormat = "auto",
    rules: RulesName = None,
    games: Games = 100_000,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Play two tables of leaves against each other, on mirrored deals."""
    from lexmill.scrabble.learning import duels

    setup = _open_setup(wordlist, wordlist_format, rules)
    one, other = _with_table(setup, first), _with_table(setup, second)
    with _playing(workers, scheduler) as (executor, progress):
        result = duels.duel(one, other, games, seed, executor, progress)
    show(f"{first} against {second}, {result.games:,} games (margins hold 19 times in 20)")
    show(f"Wins: {result.win_rate:.2%} +/- {result.win_margin:.2%}")
    show(f"Spread: {result.spread:+.2f} +/- {result.spread_margin:.2f} a game")


@contextmanager
def _playing(workers: int | None, scheduler: str | None) -> Iterator[tuple["Executor", "Progress"]]:
    """Yield an executor for the games, and a progress bar. Threads will do, as kernels release the GIL."""
    from concurrent.futures import ThreadPoolExecutor

    from lexmill.batch.cluster import cluster_at
    from lexmill.batch.execute import core_count

    with ExitStack() as stack:
        if scheduler:
            executor: Executor = stack.enter_context(cluster_at(scheduler, []))
        else:
            executor = ThreadPoolExecutor(workers or core_count())
            stack.callback(executor.shutdown, cancel_futures=True)
        yield executor, stack.enter_context(progress_display("Playing", "games"))


def _open_setup(wordlist: Wordlist, wordlist_format: WordlistFormat, rules: RulesName) -> "Setup":
    """Open the rules and the word list for self-play. Rules whose racks keep no leaves are an error."""
    from lexmill.lexicon.wordlist import open_wordlist
    from lexmill.scrabble.declared_rules import language_clash
    from lexmill.scrabble.rules import open_rules
    from lexmill.scrabble.setup import Setup

    setup = Setup(open_rules(rules or "standard"), open_wordlist(wordlist, wordlist_format))
    if setup.rules.rack_size < 2 or setup.rules.tiles.size <= 2 * setup.rules.rack_size:
        cause = "too small a rack, or too few tiles"
        raise LexmillError(f"the rules '{setup.rules.name}' have no leaves: {cause}")
    if clash := language_clash(setup.rules, setup.wordlist):
        tell(f"warning: {clash}")
    return setup.for_new_game()


def _with_table(setup: "Setup", table: str) -> "Setup":
    """Give the setup the leaves that a duel's argument names: a file, 'shipped' or 'score'."""
    from lexmill.scrabble.leaves.leave_files import open_leaves, shipped_leaves

    if table == "score":
        return setup
    if file := shipped_leaves(setup.rules) if table == "shipped" else open_leaves(Path(table)):
        return setup._replace(leave_file=file)
    advice = "`lexmill learn` makes some"
    raise LexmillError(f"no leaves are shipped for the rules '{setup.rules.name}'; {advice}")

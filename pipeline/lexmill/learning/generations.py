"""Learning a table: each generation plays with the last one's leaves, and its credits give the next."""

import io
import json
import logging
import time
import zipfile
from concurrent.futures import Executor
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexmill import __version__
from lexmill.learning.chances import fit_win_probabilities
from lexmill.learning.fitting import fit_leaves
from lexmill.learning.rounds import Progress, split_into_rounds
from lexmill.learning.self_play import SelfPlayCounts, play_games
from lexmill.scrabble.equity import POINT, Leaves
from lexmill.scrabble.leaves.chance_files import win_probabilities_path, write_win_probabilities
from lexmill.scrabble.leaves.klv import write_klv
from lexmill.scrabble.leaves.leave_files import check_table_fits
from lexmill.scrabble.leaves.leave_text import write_csv
from lexmill.scrabble.leaves.numbering import number_leaves, possible_leaves, table_length
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.store.destinations import write_to
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError

_PERCENT_OF_GAMES = (2, 2, 3, 4, 7, 14, 68)  # by generation; the early ones need only point the way
_CHECKPOINT_SECONDS = 30

log = logging.getLogger(__name__)


_Flags = dict[str, str]  # all that decides the table: the value of each flag, and the version


class _Checkpoint(NamedTuple):
    played: int
    leaves: Leaves  # that this generation plays with
    counts: SelfPlayCounts  # of this generation


def learn(
    setup: Setup,
    games: int,
    seed: int,
    output: Path,
    executor: Executor,
    progress: Progress,
    force: bool = False,
) -> Path:
    """Learn leaves and write them to `output`. Return the path of the win probabilities beside them.

    A checkpoint that was made with other settings is an error, unless `force` allows starting again.
    """
    check_table_fits(setup.rules)
    setup.lexicon()  # an unusable list is refused here, and not by every worker
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    flags = _describe_flags(setup, games, seed)
    length = table_length(setup.rules)
    state = _load_checkpoint(checkpoint, flags, force) or _Checkpoint(
        0, np.zeros(length, np.int32), SelfPlayCounts.empty(length)
    )
    saved = _save_checkpoint(checkpoint, flags, state)  # at once, to show that the folder can be written to
    for first, end in pairwise(
        games * percent // 100 for percent in accumulate(_PERCENT_OF_GAMES, initial=0)
    ):
        if 0 < first == state.played < end:
            state = _Checkpoint(
                first, fit_leaves(setup.rules, state.counts.credits), SelfPlayCounts.empty(length)
            )
        rounds = split_into_rounds(range(state.played, end))
        results = executor.map(partial(_play_round, setup, state.leaves, seed), rounds)
        for played, counts in zip(rounds, results, strict=True):
            state = _Checkpoint(played.stop, state.leaves, SelfPlayCounts(*map(np.add, state.counts, counts)))
            progress(state.played, games)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                saved = _save_checkpoint(checkpoint, flags, state)
    beside = _write_tables(setup.rules, state.counts, output)
    checkpoint.unlink()
    return beside


def _describe_flags(setup: Setup, games: int, seed: int) -> _Flags:
    return {
        "lexmill": __version__,
        "--rules": f"{setup.rules.name} (hash {setup.rules.digest[:8]})",
        "--wordlist": f"a list with the hash {setup.wordlist.sha256[:16]}",
        "--wordlist-format": setup.wordlist.format,
        "--games": str(games),
        "--seed": str(seed),
    }


def _play_round(setup: Setup, leaves: Leaves, seed: int, games: range) -> SelfPlayCounts:
    """Play some games with one table of leaves in both seats, and return their statistics."""
    counts = SelfPlayCounts.empty(len(leaves))
    play_games(setup.rules, setup.lexicon(), (leaves, leaves), seed, games, counts)
    return counts


def _write_tables(rules: Rules, counts: SelfPlayCounts, output: Path) -> Path:
    """Fit and write the leaves and the win probabilities. Return the path of the latter."""
    leaves, beside = possible_leaves(rules), win_probabilities_path(output)
    values = fit_leaves(rules, counts.credits)[number_leaves(leaves, rules.tiles)] / POINT
    write_to(
        beside,
        write_win_probabilities(fit_win_probabilities(counts.standings, rules.tiles.size - rules.rack_size)),
    )
    is_klv = output.suffix.lower() == ".klv2"
    write_to(output, write_klv(rules, values) if is_klv else write_csv(leaves, values, rules.tiles))
    return beside


def _save_checkpoint(checkpoint: Path, flags: _Flags, state: _Checkpoint) -> float:
    """Write the checkpoint, and return the time at which that was done."""
    buffer = io.BytesIO()
    np.savez(
        buffer, task=json.dumps(flags), played=state.played, leaves=state.leaves, **state.counts._asdict()
    )
    write_whole(checkpoint, buffer.getvalue())
    return time.monotonic()


def _load_checkpoint(checkpoint: Path, flags: _Flags, force: bool) -> _Checkpoint | None:
    """Return the state to go on from, or None to start again. Raise if it was made with other flags."""
    try:
        with checkpoint.open("rb") as file, np.load(file) as saved:
            made_for = str(saved["task"])
            state = _Checkpoint(
                int(saved["played"]), saved["leaves"], SelfPlayCounts(saved["credits"], saved["standings"])
            )
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        log.warning("%s is damaged; starting again.", checkpoint)
        return None
    if made_for == json.dumps(flags):
        log.info("Going on from %s, after %s games.", checkpoint, f"{state.played:,}")
        return state
    if state.played and not force:
        raise LexmillError(
            f"{checkpoint} holds {state.played:,} games, but {_describe_differences(made_for, flags)}. Give the same "
            "settings to go on, choose another --output, or add --force to start again."
        )
    return None


def _describe_differences(made_for: str, flags: _Flags) -> str:
    try:
        before = dict(json.loads(made_for))
    except (ValueError, TypeError):
        return "another version of lexmill made it"
    changed = (name for name in flags if before.get(name) != flags[name])
    return " and ".join(f"{name} was {before.get(name)}, not {flags[name]}" for name in changed)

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
from lexmill.learning.chances import fit_chances
from lexmill.learning.fitting import fit_leaves
from lexmill.learning.rounds import Progress, rounds_of
from lexmill.learning.self_play import Tally, play_games
from lexmill.scrabble.equity import POINT, Leaves
from lexmill.scrabble.leaves.chance_files import chances_beside, write_chances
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


_Task = dict[str, str]
"""All that decides the table: the value of each flag, and the version."""


class _State(NamedTuple):
    played: int
    leaves: Leaves  # that this generation plays with
    tally: Tally  # of this generation


def learn(
    setup: Setup,
    games: int,
    seed: int,
    output: Path,
    executor: Executor,
    progress: Progress,
    force: bool = False,
) -> Path:
    """Write the leaves to `output`, and the chances to the file that is returned.

    A checkpoint that was made with other settings is an error, unless `force` allows starting again.
    """
    check_table_fits(setup.rules)
    setup.lexicon()  # an unusable list is refused here, and not by every worker
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    task = _task_of(setup, games, seed)
    length = table_length(setup.rules)
    state = _resume(checkpoint, task, force) or _State(0, np.zeros(length, np.int32), Tally.empty(length))
    saved = _save(checkpoint, task, state)  # at once, to show that the folder can be written to
    for first, end in pairwise(
        games * percent // 100 for percent in accumulate(_PERCENT_OF_GAMES, initial=0)
    ):
        if 0 < first == state.played < end:
            state = _State(first, fit_leaves(setup.rules, state.tally.credits), Tally.empty(length))
        rounds = rounds_of(range(state.played, end))
        tallies = executor.map(partial(_play_round, setup, state.leaves, seed), rounds)
        for played, tally in zip(rounds, tallies, strict=True):
            state = _State(played.stop, state.leaves, Tally(*map(np.add, state.tally, tally)))
            progress(state.played, games)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                saved = _save(checkpoint, task, state)
    chances = _write_tables(setup.rules, state.tally, output)
    checkpoint.unlink()
    return chances


def _task_of(setup: Setup, games: int, seed: int) -> _Task:
    return {
        "lexmill": __version__,
        "--rules": f"{setup.rules.name} (hash {setup.rules.digest[:8]})",
        "--wordlist": f"a list with the hash {setup.wordlist.sha256[:16]}",
        "--wordlist-format": setup.wordlist.format,
        "--games": str(games),
        "--seed": str(seed),
    }


def _play_round(setup: Setup, leaves: Leaves, seed: int, games: range) -> Tally:
    tally = Tally.empty(len(leaves))
    play_games(setup.rules, setup.lexicon(), (leaves, leaves), seed, games, tally)
    return tally


def _write_tables(rules: Rules, tally: Tally, output: Path) -> Path:
    leaves, chances = possible_leaves(rules), chances_beside(output)
    values = fit_leaves(rules, tally.credits)[number_leaves(leaves, rules.tiles)] / POINT
    write_to(chances, write_chances(fit_chances(tally.standings, rules.tiles.size - rules.rack_size)))
    is_klv = output.suffix.lower() == ".klv2"
    write_to(output, write_klv(rules, values) if is_klv else write_csv(leaves, values, rules.tiles))
    return chances


def _save(checkpoint: Path, task: _Task, state: _State) -> float:
    """Returns the time."""
    buffer = io.BytesIO()
    np.savez(buffer, task=json.dumps(task), played=state.played, leaves=state.leaves, **state.tally._asdict())
    write_whole(checkpoint, buffer.getvalue())
    return time.monotonic()


def _resume(checkpoint: Path, task: _Task, force: bool) -> _State | None:
    try:
        with checkpoint.open("rb") as file, np.load(file) as saved:
            made_for = str(saved["task"])
            state = _State(int(saved["played"]), saved["leaves"], Tally(saved["credits"], saved["standings"]))
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        log.warning("%s is damaged; starting again.", checkpoint)
        return None
    if made_for == json.dumps(task):
        log.info("Going on from %s, after %s games.", checkpoint, f"{state.played:,}")
        return state
    if state.played and not force:
        raise LexmillError(
            f"{checkpoint} holds {state.played:,} games, but {_differences(made_for, task)}. Give the same "
            "settings to go on, choose another --output, or add --force to start again."
        )
    return None


def _differences(made_for: str, task: _Task) -> str:
    try:
        before = dict(json.loads(made_for))
    except (ValueError, TypeError):
        return "another version of lexmill made it"
    changed = (name for name in task if before.get(name) != task[name])
    return " and ".join(f"{name} was {before.get(name)}, not {task[name]}" for name in changed)

"""Learning leaves and win probabilities. Each generation of games plays with the last one's leaves."""

import io
import json
import logging
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexmill import __version__
from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.tiles import Codes
from lexmill.scrabble.equity import POINT, Leaves
from lexmill.scrabble.learning.self_play import Counts, Progress, play_games, split_into_rounds
from lexmill.scrabble.leaves import win_probabilities
from lexmill.scrabble.leaves.formats import Values, write_csv, write_klv
from lexmill.scrabble.leaves.leave_files import check_table_fits
from lexmill.scrabble.leaves.numbering import leave_terms, number_leaves, possible_leaves, table_length
from lexmill.scrabble.leaves.win_probabilities import LEADS
from lexmill.scrabble.rules import Rules
from lexmill.scrabble.setup import Setup
from lexmill.support import limits
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError

_PERCENT_OF_GAMES = (2, 2, 3, 4, 7, 14, 68)  # by generation; the early ones need only point the way
_CHECKPOINT_SECONDS = 30
_DEPTH = 4  # a leave is predicted from those that are up to so many tiles shorter
_WELL_SEEN = 1000  # credits
_LEAD_TERMS = np.column_stack([np.ones(len(LEADS)), LEADS / 100])

_Flags = dict[str, str]  # all that decides the table: the value of each flag, and the version

log = logging.getLogger(__name__)


class _State(NamedTuple):
    played: int
    leaves: Leaves  # that this generation plays with
    counts: Counts  # of this generation


class _LeaveGroup(NamedTuple):
    """A group holds all the leaves of one length."""

    leaves: Codes
    numbers: Int64s
    shorter: list[Int64s]  # their numbers without the first tile, without the second, and so on


def learn(
    setup: Setup,
    games: int,
    seed: int,
    output: Path,
    executor: Executor,
    progress: Progress,
    write: Callable[[Path, bytes], None],
    force: bool = False,
) -> Path:
    """Learn leaves and write them to `output`. Return the path of the win probabilities beside them.

    A checkpoint that was made with other settings is an error, unless `force` allows starting again.
    """
    check_table_fits(setup.rules)
    setup.lexicon()  # an unusable list is refused here, and not by every worker
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    flags = {
        "lexmill": __version__,
        "--rules": f"{setup.rules.name} (hash {setup.rules.digest[:8]})",
        "--wordlist": f"a list with the hash {setup.wordlist.sha256[:16]}",
        "--wordlist-format": setup.wordlist.format,
        "--games": str(games),
        "--seed": str(seed),
    }
    length = table_length(setup.rules)
    fresh = _State(0, np.zeros(length, np.int32), Counts.empty(length))
    state = _load_checkpoint(checkpoint, flags, force) or fresh
    saved = _save_checkpoint(checkpoint, flags, state)  # at once, to show that the folder can be written to
    edges = [games * percent // 100 for percent in accumulate(_PERCENT_OF_GAMES, initial=0)]
    for first, end in pairwise(edges):
        if 0 < first == state.played < end:
            state = _State(first, fit_leaves(setup.rules, state.counts.credits), Counts.empty(length))
        rounds = split_into_rounds(range(state.played, end))
        results = executor.map(partial(_play_round, setup, state.leaves, seed), rounds)
        for played, counts in zip(rounds, results, strict=True):
            state = _State(played.stop, state.leaves, Counts(*map(np.add, state.counts, counts)))
            progress(state.played, games)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                saved = _save_checkpoint(checkpoint, flags, state)
    rules, beside = setup.rules, win_probabilities.path_beside(output)
    most_unseen = rules.tiles.size - rules.rack_size
    leaves = possible_leaves(rules)
    values = fit_leaves(rules, state.counts.credits)[number_leaves(leaves, rules.tiles)] / POINT
    write(beside, win_probabilities.write_csv(fit_win_probabilities(state.counts.standings, most_unseen)))
    is_klv = output.suffix.lower() == ".klv2"
    write(output, write_klv(setup.rules, values) if is_klv else write_csv(leaves, values, setup.rules.tiles))
    checkpoint.unlink()
    return beside


def _play_round(setup: Setup, leaves: Leaves, seed: int, games: range) -> Counts:
    """Play some games with one table of leaves in both seats, and return their statistics."""
    counts = Counts.empty(len(leaves))
    play_games(setup.rules, setup.lexicon(), (leaves, leaves), seed, games, counts)
    return counts


def _save_checkpoint(checkpoint: Path, flags: _Flags, state: _State) -> float:
    """Write the checkpoint, and return the time at which that was done."""
    buffer = io.BytesIO()
    played, leaves, counts = state
    np.savez(buffer, task=json.dumps(flags), played=played, leaves=leaves, **counts._asdict())
    write_whole(checkpoint, buffer.getvalue())
    return time.monotonic()


def _load_checkpoint(checkpoint: Path, flags: _Flags, force: bool) -> _State | None:
    """Return the state to go on from, or None to start again. Raise if it was made with other flags."""
    try:
        with checkpoint.open("rb") as file, np.load(file) as saved:
            made_for, counts = str(saved["task"]), Counts(saved["credits"], saved["standings"])
            state = _State(int(saved["played"]), saved["leaves"], counts)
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
            f"{checkpoint} holds {state.played:,} games, but {_describe_differences(made_for, flags)}. "
            "Give the same settings to go on, choose another --output, or add --force to start again."
        )
    return None


def _describe_differences(made_for: str, flags: _Flags) -> str:
    try:
        before = dict(json.loads(made_for))
    except (ValueError, TypeError):
        return "another version of lexmill made it"
    changed = (name for name in flags if before.get(name) != flags[name])
    return " and ".join(f"{name} was {before.get(name)}, not {flags[name]}" for name in changed)


def fit_leaves(rules: Rules, credits: Int64s) -> Leaves:
    """Fit a table of leaves to the credits that self-play gave them.

    Most leaves are rare, so their mean credit is mostly noise. Each is drawn towards what the leaves within
    it predict, the further the less it was seen. So the leaves are fitted in order of length.
    """
    # By leave: its value, the sum of the values one tile shorter, the sum of those sums, ...
    known = np.zeros((table_length(rules), _DEPTH), np.float32)
    for _, numbers, shorter in _group_by_length(rules):
        within = np.sum([known[each] for each in shorter], axis=0)
        sums, counts = credits[numbers].T
        values = _shrink_means(sums / POINT / np.maximum(counts, 1), counts, within.astype(np.float64))
        known[numbers] = np.column_stack([values, within[:, :-1]])
    share = credits[0, 0] / POINT / max(credits[0, 1], 1)
    values = _correct_dilution(rules, known[:, 0].astype(np.float64), share)
    return np.asarray(np.rint(POINT * values.clip(-limits.LEAVE_VALUE, limits.LEAVE_VALUE)), np.int32)


def _correct_dilution(rules: Rules, values: Values, share: float) -> Values:
    """Raise each tile's value, since the racks that it was compared with held it too, `share` of the time."""
    hidden = values[leave_terms(rules.tiles)[0]] * share / (1 - share)
    for leaves, numbers, _ in _group_by_length(rules):
        values[numbers] += hidden[leaves].sum(axis=1)
    return values


@lru_cache(maxsize=1)
def _group_by_length(rules: Rules) -> list[_LeaveGroup]:
    leaves = possible_leaves(rules)
    lengths, groups = np.count_nonzero(leaves, axis=1), []
    for length in np.unique(lengths):
        own = leaves[lengths == length, :length]
        shorter = [number_leaves(np.delete(own, place, axis=1), rules.tiles) for place in range(length)]
        groups.append(_LeaveGroup(own, number_leaves(own, rules.tiles), shorter))
    return groups


def _shrink_means(means: Values, counts: Int64s, within: Values) -> Values:
    """Draw each leave's mean credit towards a regression on the values of the leaves within it."""
    ones, trust = np.ones(len(means)), counts / (counts + _WELL_SEEN)
    terms = np.column_stack([ones, within])
    predicted = terms @ _least_squares(terms, means, np.sqrt(trust))
    misses = means - predicted
    # A mean misses its prediction by a part that is real, and by noise that falls as 1 / count.
    real, noise = _least_squares(np.column_stack([ones, 1 / np.maximum(counts, 1)]), misses**2, trust)
    half_trusted = np.clip(noise / max(real, 1e-3), 10, 10 * _WELL_SEEN)
    return np.asarray(predicted + misses * counts / (counts + half_trusted))


def _least_squares(terms: Values, targets: Values, weights: Values) -> Values:
    return np.asarray(np.linalg.lstsq(terms * weights[:, None], targets * weights)[0])


def fit_win_probabilities(standings: Int64s, most_unseen: int) -> Values:
    """Return the win probability of the player to move, by unseen tiles from 1 and by lead.

    Each count of unseen tiles gets a logistic curve. It borrows games from nearby counts: few near the end,
    where one tile matters, and more early on.
    """
    counts, curves = np.arange(len(standings)), []
    for unseen in range(1, min(most_unseen, len(standings) - 1) + 1):
        nearness = np.exp(-np.abs(counts - unseen) / (0.2 + unseen / 30))
        half_wins, games = np.tensordot(nearness, standings, 1).T
        curves.append(_fit_logistic(half_wins / 2, games))
    return np.array(curves).reshape(-1, len(LEADS))


def _fit_logistic(wins: Values, games: Values) -> Values:
    """Fit a curve by Newton's method. A slight pull towards 50% keeps a few games from deciding all."""
    pull, weights = 0.1, np.zeros(2)
    for _ in range(30):
        curve = _logistic_curve(weights)
        gradient = _LEAD_TERMS.T @ (wins - games * curve) - pull * weights
        hessian = _LEAD_TERMS.T * (games * curve * (1 - curve)) @ _LEAD_TERMS + pull * np.eye(2)
        weights += np.linalg.solve(hessian, gradient)
    return _logistic_curve(np.array([weights[0], max(weights[1], 0)]))


def _logistic_curve(weights: Values) -> Values:
    return np.asarray((1 + np.tanh(_LEAD_TERMS @ weights / 2)) / 2)

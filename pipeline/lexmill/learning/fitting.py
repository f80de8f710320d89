"""From credits to the values of leaves.

Most leaves are rare, so their mean credit is mostly noise. Each is drawn towards what the leaves within it
predict, the further the less it was seen; and so the leaves are fitted in order of length.
"""

import functools
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.spelling import Codes
from lexmill.scrabble.equity import POINT, Leaves
from lexmill.scrabble.leaves.klv import Values
from lexmill.scrabble.leaves.numbering import leave_terms, number_leaves, possible_leaves, table_length
from lexmill.scrabble.rules import Rules
from lexmill.support import limits

_DEPTH = 4  # a leave is predicted from those that are up to so many tiles shorter
_WELL_SEEN = 1000  # credits


class _LeaveGroup(NamedTuple):
    """A group holds all the leaves of one length."""

    leaves: Codes
    numbers: Int64s
    shorter: list[Int64s]  # their numbers without the first tile, without the second, and so on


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
    values = _correct_dilution(
        rules, known[:, 0].astype(np.float64), credits[0, 0] / POINT / max(credits[0, 1], 1)
    )
    return np.asarray(np.rint(POINT * values.clip(-limits.LEAVE_VALUE, limits.LEAVE_VALUE)), np.int32)


def _correct_dilution(rules: Rules, values: Values, share: float) -> Values:
    """Scale up the value of each tile, since the racks that it was compared with held it too.

    They held it `share` of the time, whereas in a game a tile that is played is gone.
    """
    hidden = values[leave_terms(rules.tiles)[0]] * share / (1 - share)
    for leaves, numbers, _ in _group_by_length(rules):
        values[numbers] += hidden[leaves].sum(axis=1)
    return values


@functools.lru_cache(maxsize=1)
def _group_by_length(rules: Rules) -> list[_LeaveGroup]:
    leaves = possible_leaves(rules)
    lengths, groups = np.count_nonzero(leaves, axis=1), []
    for length in np.unique(lengths):
        own = leaves[lengths == length, :length]
        shorter = [number_leaves(np.delete(own, place, axis=1), rules.tiles) for place in range(length)]
        groups.append(_LeaveGroup(own, number_leaves(own, rules.tiles), shorter))
    return groups


def _shrink_means(means: Values, counts: Int64s, within: Values) -> Values:
    """Draw each leave's mean credit towards a regression on the values of the leaves within it.

    A mean misses its prediction by a part that is real, and by noise that falls as 1 / count.
    """
    ones, trust = np.ones(len(means)), counts / (counts + _WELL_SEEN)
    terms = np.column_stack([ones, within])
    predicted = terms @ _least_squares(terms, means, np.sqrt(trust))
    misses = means - predicted
    real, noise = _least_squares(np.column_stack([ones, 1 / np.maximum(counts, 1)]), misses**2, trust)
    half_trusted = np.clip(noise / max(real, 1e-3), 10, 10 * _WELL_SEEN)
    return np.asarray(predicted + misses * counts / (counts + half_trusted))


def _least_squares(terms: Values, targets: Values, weights: Values) -> Values:
    return np.asarray(np.linalg.lstsq(terms * weights[:, None], targets * weights)[0])

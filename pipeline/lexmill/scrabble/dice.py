"""Random numbers for kernels: SplitMix64, so that a deal depends on its seed and its number alone."""

from typing import Any

import numpy as np

from lexmill.jit.kernels import step
from lexmill.jit.records import Array, Record, field

uint64: Any = np.uint64
int64: Any = np.int64


class Dice(Record):
    state: Any = field("u8")


@step
def seed_dice(dice: Dice, seed: int, deal: int) -> None:
    dice.state = mixed(mixed(uint64(seed)) + uint64(deal))


@step
def roll(dice: Dice, sides: int) -> int:
    """From 0."""
    dice.state += uint64(0x9E3779B97F4A7C15)
    sample: int = int64(mixed(dice.state) >> uint64(32))
    return sample * sides >> 32


@step
def shuffle(dice: Dice, ring: Array[int], first: int, end: int, places: int) -> None:
    """Give so many places from `first` on a random tile each, of those up to `end`."""
    for place in range(first, first + places):
        here, there = place % len(ring), (place + roll(dice, end - place)) % len(ring)
        ring[here], ring[there] = ring[there], ring[here]


@step
def mixed(bits: Any) -> Any:
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return bits ^ bits >> uint64(31)

"""Random numbers for kernels: SplitMix64, so that a deal depends on its seed and its number alone."""

from typing import Any

import numpy as np

from lexmill.jit.kernels import step
from lexmill.jit.records import Array, Record, field

uint64: Any = np.uint64
int64: Any = np.int64


class RandomState(Record):
    state: Any = field("u8")


@step
def seed_rng(rng: RandomState, seed: int, deal: int) -> None:
    rng.state = mix_bits(mix_bits(uint64(seed)) + uint64(deal))


@step
def random_below(rng: RandomState, limit: int) -> int:
    rng.state += uint64(0x9E3779B97F4A7C15)
    sample: int = int64(mix_bits(rng.state) >> uint64(32))
    return sample * limit >> 32


@step
def shuffle(rng: RandomState, ring: Array[int], first: int, end: int, places: int) -> None:
    """Fill so many places from `first` on with random tiles of those before `end`, by swapping them."""
    for place in range(first, first + places):
        here, there = place % len(ring), (place + random_below(rng, end - place)) % len(ring)
        ring[here], ring[there] = ring[there], ring[here]


@step
def mix_bits(bits: Any) -> Any:
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return bits ^ bits >> uint64(31)

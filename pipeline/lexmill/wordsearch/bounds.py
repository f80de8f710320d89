"""Bounds on the work of one puzzle. docs/word-search.md lists them."""

from lexmill.support.errors import InputError

OCCURRENCES = 3_000_000
STEPS = 50_000_000  # letters tried by a search that wraps, bends or has wildcards...
STEPS_PER_CELL = 100  # ...and this many more for each cell
GENERATED_WORDS = 2000
PRINTED_SIDE = 100


def too_many_occurrences() -> InputError:
    return InputError(
        None, "too-large", f"more than {OCCURRENCES:,} occurrences; use longer words or fewer --directions"
    )

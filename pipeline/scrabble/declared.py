"""What a file says about its own rules, and the rule set that follows from it."""

import functools
from dataclasses import replace
from typing import NamedTuple

from pipeline.scrabble.rules import NAMES, Rules, check_scores_fit, shipped_rules

_TILE_SETS = {"english": "standard", "english_super": "super"} | {
    name: name for name in NAMES if name not in ("plain", "standard", "super")
}
_BOARDS = {
    "crosswordgame": "standard",
    "standard15": "standard",
    "supercrosswordgame": "super",
    "standard21": "super",
}
SUPER_BOARD = "SuperCrosswordGame"


class Declared(NamedTuple):
    """Names as GCG and CGP write them; empty where the file is silent."""

    tiles: str = ""
    board: str = ""
    bonus: int | None = None

    def unknown(self) -> list[str]:
        """The parts that no shipped rule set has."""
        parts = (("tile set", self.tiles, _TILE_SETS), ("board", self.board, _BOARDS))
        return [f"{part} {name[:40]!r}" for part, name, known in parts if name and name.lower() not in known]


@functools.lru_cache(maxsize=256)
def with_declared(rules: Rules, declared: Declared) -> Rules:
    """`rules`, with each part that the file declares and we have put in its place."""
    tiles, board = _TILE_SETS.get(declared.tiles.lower()), _BOARDS.get(declared.board.lower())
    if board == "super" and not tiles and rules.tiles == shipped_rules("standard").tiles:
        tiles = "super"
    changed = replace(
        rules,
        tiles=shipped_rules(tiles).tiles if tiles else rules.tiles,
        layout=shipped_rules(board).layout if board else rules.layout,
        bonus=rules.bonus if declared.bonus is None else declared.bonus,
    )
    check_scores_fit(changed)
    for known in (rules, *map(shipped_rules, NAMES)):
        if replace(changed, name=known.name) == known:
            return known
    parts = [
        rules.name,
        changed.tiles != rules.tiles and f"{declared.tiles.lower() or 'english_super'} tiles",
        changed.layout != rules.layout and f"{board} board",
        changed.bonus != rules.bonus and f"bonus {changed.bonus}",
    ]
    return replace(changed, name=", ".join(part for part in parts if part))


def tile_set_with(letters: set[str]) -> str:
    """The name of the only shipped tile set that has all these upper-case letters, if just one has."""
    fitting = [
        name
        for name, rules in _TILE_SETS.items()
        if letters <= set("".join(shipped_rules(rules).tiles.letters))
    ]
    return fitting[0] if len(fitting) == 1 else ""

"""Tile sets, and the one-byte codes that solvers use for tiles.

0          an empty square
1 to 62    the letters, in the tile set's order
64         a blank on a rack; 64 + letter is a blank played as that letter
128 + c    the ASCII digit or punctuation mark c, so that notation can be encoded in one pass
255        anything else

Many words are a matrix of codes, with one word a row, padded with zeros.
"""

import codecs
import re
import string
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

EMPTY = 0
BLANK = 64
LETTER = BLANK - 1  # `tile & LETTER` is the letter, blank or not
MARK = 128
UNKNOWN = 255
NEWLINE = MARK + ord("\n")

Codes = NDArray[np.uint8]

_MARKS = string.digits + "/.()\n "
_PLACEHOLDER = 0xF0000  # private-use characters take the place of long tiles
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class TileSet:
    """A tile set is letters with their values and counts. A letter may be long, as Spanish CH is."""

    letters: tuple[str, ...]
    values: tuple[int, ...]
    counts: tuple[int, ...]
    blanks: int = 0
    fold_accents: bool = False

    @classmethod
    def of_letters(cls, letters: Iterable[str]) -> "TileSet":
        """Make a bare alphabet, for games without scores."""
        ordered = tuple(sorted(set(letters)))
        return cls(ordered, (0,) * len(ordered), (1,) * len(ordered))

    @property
    def size(self) -> int:
        return sum(self.counts) + self.blanks

    def all_tiles(self) -> bytes:
        """Return a full bag: the blanks, then the letters in order."""
        letters = (bytes([letter]) * count for letter, count in enumerate(self.counts, 1))
        return bytes([BLANK]) * self.blanks + b"".join(letters)

    def value_of(self, tiles: bytes) -> int:
        return sum(self.values[tile - 1] for tile in tiles if tile < BLANK)

    @property
    def has_long_tiles(self) -> bool:
        return bool(self._long_tiles)

    def encode(self, text: str, *, apart: bool = False) -> bytes:
        """Return the codes of written tiles. Lower case is a played blank, and `?` or `_` one on a rack.

        The longest tile is matched first. With `apart`, or once any tile is in brackets, a bare `CH`
        is C and H wherever the set has both.
        """
        if self._long_tiles:
            pattern = self._unmistakable_tile if apart or "[" in text else self._long_tile
            text = pattern.sub(self._placeholder, text)
        elif text.isascii():
            return text.encode().translate(self._ascii_codes)
        return text.translate(self._codes).encode("latin-1")

    def encode_words(self, text: str) -> bytes:
        """Return the codes of a word list's upper-case words, less the accents that this game ignores."""
        return self.encode(self.fold(text).replace("[", "").replace("]", ""))

    def fold(self, text: str) -> str:
        """Remove the accents that this game ignores from a text."""
        if not self.fold_accents or text.isascii():
            return text
        return text.translate({ord(c): _unaccented(c) for c in set(text) if c.upper() not in self.letters})

    def decode(self, codes: bytes, *, brackets: bool = True) -> str:
        """Return the text of some tile codes. With `brackets`, a long tile is written as in `[CH]`."""
        text: str = codecs.charmap_decode(codes, "strict", self._characters)[0]
        for spelling, code in self._long_tiles.items():
            text = text.replace(chr(_PLACEHOLDER + code), f"[{spelling}]" if brackets else spelling)
        return text

    def unknown_in(self, text: str, allowed: str = "") -> str:
        """Return the first character of the text that is part of no tile, or else its first character."""
        known = "".join(self._spellings) + allowed + ("[]" if self._long_tiles else "")
        return next((c for c in text if c not in known), text[:1])

    @cached_property
    def _spellings(self) -> dict[str, int]:
        real = {letter: code for code, letter in enumerate(self.letters, 1)}
        return {letter.lower(): BLANK + code for letter, code in real.items()} | real

    @cached_property
    def _long_tiles(self) -> dict[str, int]:
        return {spelling: code for spelling, code in self._spellings.items() if len(spelling) > 1}

    @cached_property
    def _long_tile(self) -> re.Pattern[str]:
        return _tile_pattern(self._long_tiles)

    @cached_property
    def _unmistakable_tile(self) -> re.Pattern[str]:
        """This pattern matches tiles in brackets, and long tiles that are not a row of shorter ones."""
        return _tile_pattern(tile for tile in self._long_tiles if not set(tile) <= self._spellings.keys())

    def _placeholder(self, found: re.Match[str]) -> str:
        return chr(_PLACEHOLDER + self._spellings.get(found[0].strip("[]"), UNKNOWN))

    @cached_property
    def _codes(self) -> "_CodeMap":
        codes = _CodeMap({ord(c): code for c, code in self._spellings.items() if len(c) == 1})
        codes.update({ord(c): MARK + ord(c) for c in _MARKS} | {ord("?"): BLANK, ord("_"): BLANK})
        if self._long_tiles:
            codes.update({_PLACEHOLDER + code: code for code in self._spellings.values()})
        return codes

    @cached_property
    def _ascii_codes(self) -> bytes:
        return bytes(self._codes[point] for point in range(256))

    @cached_property
    def _characters(self) -> str:
        characters = ["\ufffd"] * MARK + [chr(point) for point in range(MARK)]
        characters[EMPTY], characters[BLANK] = ".", "?"
        for spelling, code in self._spellings.items():
            characters[code] = spelling if len(spelling) == 1 else chr(_PLACEHOLDER + code)
        return "".join(characters)


class _CodeMap(dict[int, int]):
    def __missing__(self, point: int) -> int:
        return UNKNOWN


def _tile_pattern(bare_tiles: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(bare_tiles, key=len, reverse=True)
    return re.compile("|".join([r"\[[^\[\]\n]{1,8}\]", *map(re.escape, longest_first)]))


def _unaccented(character: str) -> str:
    ligatures = {"Œ": "OE", "Æ": "AE"}
    return ligatures.get(character) or _ACCENT.sub("", unicodedata.normalize("NFD", character))


def to_matrix(lines: bytes, width: int) -> tuple[Codes, NDArray[np.int64]]:
    """Turn encoded lines, each ended by NEWLINE, into rows cut to `width`, and give their full lengths."""
    codes = np.frombuffer(lines + bytes(width), np.uint8)
    ends = np.flatnonzero(codes == NEWLINE)
    lengths = np.diff(ends, prepend=-1) - 1
    rows = np.lib.stride_tricks.sliding_window_view(codes, width)[ends - lengths]
    rows *= np.arange(width) < lengths[:, None]
    return rows, lengths


def to_text(rows: Codes, tiles: TileSet, *, brackets: bool = True) -> list[str]:
    """Decode each row of tile codes to a string, skipping zeros."""
    ended = np.column_stack([rows, np.full(len(rows), NEWLINE, np.uint8)])
    return split_text(ended[ended != 0], tiles, brackets=brackets)


def split_text(lines: Codes, tiles: TileSet, *, brackets: bool = True) -> list[str]:
    """Decode lines of tile codes, each ended by NEWLINE, to strings."""
    return tiles.decode(lines.tobytes(), brackets=brackets).split("\n")[:-1]


def sort_letters(rows: Codes) -> Codes:
    """Sort the letters of each row, which gives its signature. The padding stays last."""
    return np.sort(rows - np.uint8(1), axis=1, kind="stable") + np.uint8(1)

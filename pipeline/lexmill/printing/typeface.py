"""A font: which characters it has, and how wide they are."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lexmill.support.disk import local_path
from lexmill.support.errors import LexmillError, quoted

BUNDLED_FONT = Path(__file__).parent / "fonts" / "DejaVuSans.ttf"

_CUT = "..."


class Typeface(NamedTuple):
    path: Path
    advances: dict[str, float]  # in font sizes

    def width(self, text: str) -> float:
        """In font sizes, before shaping, which seldom widens a text. SVG may have characters that we lack."""
        return self.advances.get(text) or sum(self.advances.get(character, 1) for character in text)

    def complaint(self, texts: Iterable[str]) -> str | None:
        """Why the texts cannot be printed, if they cannot."""
        if missing := "".join(sorted(set("".join(texts)).difference(self.advances))):
            name = "the bundled font" if self.path == BUNDLED_FONT else f"the font {self.path}"
            return f"{name} cannot print {quoted(missing, 10)}; name one that can with --font FILE"
        return None

    def with_stand_ins(self, text: str) -> str:
        return "".join(character if character in self.advances else "?" for character in text)

    def wrapped(self, text: str, room: float, most: int) -> list[str]:
        """At most so many lines of `room` font sizes. They break after a space or a slash if they can."""
        lines: list[str] = []
        while text and len(lines) < most:
            end = self._fitting(text, room)
            if end < len(text) and len(lines) == most - 1:
                return [*lines, text[: self._fitting(text, room - self.width(_CUT))] + _CUT]
            if end < len(text) and (whole_words := re.match(r".+(?:/(?=.)| )", text[: end + 1])):
                end = whole_words.end()
            lines.append(text[:end].rstrip())
            text = text[end:]
        return lines

    def _fitting(self, text: str, room: float) -> int:
        """How many characters fit; at least one."""
        for count, character in enumerate(text):
            room -= self.advances.get(character, 1)
            if room < 0 and count and not unicodedata.combining(character):
                return count
        return len(text)


def open_typeface(font: Path | None) -> Typeface:
    if font and not local_path(font).is_file():
        raise LexmillError(f"font {font}: no such file")
    return _read(font) if font else _bundled()


def no_font(path: Path) -> LexmillError:
    return LexmillError(f"font {path}: not a TrueType or OpenType font")


@functools.cache
def _bundled() -> Typeface:
    return _read(BUNDLED_FONT)


def _read(path: Path) -> Typeface:
    from fontTools.ttLib import TTFont  # slow to import

    try:
        with path.open("rb") as file:
            font = TTFont(file, fontNumber=0, lazy=True)
            glyphs, metrics, em = font.getBestCmap(), font["hmtx"], font["head"].unitsPerEm
            return Typeface(path, {chr(point): metrics[glyph][0] / em for point, glyph in glyphs.items()})
    except Exception:  # the font library raises whatever a damaged file leads it to
        raise no_font(path) from None

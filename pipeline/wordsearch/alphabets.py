"""The letters that fill the cells which no word uses."""

from collections.abc import Iterable

# Only the letters that the main languages of each script share: a foreign one would stand out.
_SCRIPTS = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШ",
    "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "אבגדהוזחטיכלמנסעפצקרשת",
    "ابتثجحخدذرزسشصضطظعغفقلمنهو",
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん",
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン",
)


def alphabet_of(words: Iterable[str]) -> str:
    """The words' own letters, so that no accent gives a word away, and the rest of their scripts."""
    letters = set("".join(words))
    scripts = [script for script in _SCRIPTS if not letters.isdisjoint(script)]
    return "".join(sorted(letters.union(*scripts)))

"""The letters that fill the cells which no word uses."""

import unicodedata
from collections.abc import Iterable

# Each has only the letters that the main languages of the script share: a foreign one would stand out.
_SCRIPTS = {
    "LATIN": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "CYRILLIC": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШ",
    "GREEK": "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "ARMENIAN": "ԱԲԳԴԵԶԹԻԼԽԾԿՀՄՅՆՇՈՉՊՍՎՏՐՑՔ",
    "GEORGIAN": "აბგდევზთიკლმნოპრსტუფქშჩცხ",
    "HEBREW": "אבגדהוזחטיכלמנסעפצקרשת",
    "ARABIC": "ابتثجحخدذرزسشصضطظعغفقلمنهو",
    "DEVANAGARI": "कखगघचछजटडतथदधनपफबभमयरलवशसह",
    "THAI": "กขคงจชซดตถทนบปผพฟมยรลวสหอ",
    "HIRAGANA": "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん",
    "KATAKANA": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン",
    "HANGUL": "가나다라마바사아자차카타파하고노도로모보소오조구두무수우주기리미시이지",
    "CJK": "一二三人大小中上下天地山川水火木金土日月年生心手口目花雨白石田力文子女",
}


def script_of(letter: str) -> str:
    """The first word of its Unicode name, such as LATIN."""
    return unicodedata.name(letter, "").partition(" ")[0]


def alphabet_of(words: Iterable[str]) -> str:
    """The words' own letters, so that no accent gives a word away, and the rest of their scripts."""
    letters = set("".join(words))
    scripts = set(map(script_of, letters))
    return "".join(sorted(letters.union(*(_SCRIPTS.get(script, "") for script in scripts))))

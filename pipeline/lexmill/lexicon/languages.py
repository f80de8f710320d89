"""What the engines take for granted: the language of a lexicon's name, and how they number its tiles."""

import functools
import re
import string
from collections.abc import Iterable

from lexmill.lexicon.editions import FAMILIES

Letters = tuple[str, ...]

_LATIN = tuple(string.ascii_uppercase)
_LEXICONS = {
    "catalan": "DISC",
    "dutch": "DSW",
    "french": "FRA|ODS",
    "german": "CGL|RD|DEUTSCH",
    "norwegian": "NSF",
    "polish": "OSPS",
    "slovene": "SLV",
    "spanish": "FISE|FILE",
}
_ENGLISH_LEXICONS = "|".join(["english|CEL|ECWL", *FAMILIES.values()])
_ENGINE_EDITION = re.compile(r"(CSW|DISC|DSW|FILE|FISE|FRA|NSF|NSWL|NWL|OSPS|OWL|RD|TWL)[0-9]+", re.I)
_ENGINE_NAMES = {name.upper(): name for name in ("America", "CEL", "CGL", "Deutsch", "ECWL")}
_SPACED = {
    "catalan": "A B C Ç D E F G H I J L L·L M N NY O P QU R S T U V X Z",
    "german": "A Ä B C D E F G H I J K L M N O Ö P Q R S T U Ü V W X Y Z",
    "norwegian": "A B C D E F G H I J K L M N O P Q R S T U V W X Y Ü Z Æ Ä Ø Ö Å",
    "polish": "A Ą B C Ć D E Ę F G H I J K L Ł M N Ń O Ó P R S Ś T U W Y Z Ź Ż",
    "slovene": "A B C Č D E F G H I J K L M N O P Q R S Š T U V W X Y Z Ž",
    "spanish": "A B C CH D E F G H I J L LL M N Ñ O P Q R RR S T U V X Y Z",
    "swedish": "A B C D E F G H I J K L M N O P Q R S T U V W X Y Ü Z Å Ä Æ Ö",
}

KWG_ORDERS: dict[str, Letters] = dict.fromkeys(("english", "dutch", "french"), _LATIN) | {
    language: tuple(letters.split()) for language, letters in _SPACED.items()
}
QUACKLE_ORDERS = KWG_ORDERS | {"norwegian": (*_LATIN, *"ÆØÅÜÄÖ"), "swedish": (*_LATIN, *"ÅÄÖÆÜ")}


@functools.lru_cache(maxsize=256)
def language_of(lexicon: str) -> str:
    """Return the language of a name such as FRA20 or `polish` (not FRANK), or "" if English or unknown."""
    for language in sorted(KWG_ORDERS.keys() - {"english"}):
        if re.match(rf"({language}|{_LEXICONS.get(language, language)})(?![^\W\d_])", lexicon, re.I):
            return language
    return ""


def named_language(lexicon: str) -> str:
    """Return the language of a lexicon's name, as `language_of` does, but "english" for one such as CSW21."""
    is_english = re.match(rf"({_ENGLISH_LEXICONS})(?![^\W\d_])", lexicon, re.I)
    return "english" if is_english else language_of(lexicon)


def engine_name(lexicon: str) -> str:
    """Return a lexicon's name as Macondo spells it, or "" if Macondo knows no such family of lexicons."""
    return lexicon.upper() if _ENGINE_EDITION.fullmatch(lexicon) else _ENGINE_NAMES.get(lexicon.upper(), "")


def in_engine_order(letters: Letters, orders: Iterable[Letters]) -> Letters:
    """Return the one of `orders` that has just these letters, or else the letters as they are."""
    return next((order for order in orders if set(order) == set(letters)), letters)

"""Words that should not turn up in a grid by chance, in the puzzle's language."""

import functools
import json
import lzma
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lexmill.support.errors import quoted
from lexmill.wordsearch.alphabets import script_of
from lexmill.wordsearch.english import is_english
from lexmill.wordsearch.grid import tidy, word_of

_LISTS = Path(__file__).parent / "blocklists" / "naughty-words.json.xz"
_SHORTEST = 3  # no grid can avoid a shorter entry
_WORDS_SAMPLED = 50

LANGUAGES = {
    "ar": "arabic",
    "cs": "czech",
    "da": "danish",
    "de": "german",
    "en": "english",
    "eo": "esperanto",
    "es": "spanish",
    "fa": "persian",
    "fi": "finnish",
    "fil": "filipino",
    "fr": "french",
    "hi": "hindi",
    "hu": "hungarian",
    "it": "italian",
    "ja": "japanese",
    "kab": "kabyle",
    "ko": "korean",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "th": "thai",
    "tr": "turkish",
    "zh": "chinese",
}
_SCRIPTS = {"ARABIC": "ar", "CYRILLIC": "ru", "HANGUL": "ko", "THAI": "th", "CJK": "zh"}
_SCRIPTS |= {"HIRAGANA": "ja", "KATAKANA": "ja"}
# Letters that give a language away. The first that fits is taken, so shared letters come last.
_TELLING = {"tr": "ĞŞİ", "hu": "ŐŰ", "cs": "ŘĚŮČŽ", "pl": "ŁĄĘŚŻŹŃĆ", "da": "ØÆ", "sv": "Å", "pt": "ÃÕ"}
_TELLING |= {"de": "ẞÄÖÜ", "es": "ÑÁÍÓÚ", "fr": "ÇŒÉÈÊÂÎÔÛ", "it": "ÌÒÀÙ"}

# The lists have no grades. Most of their short entries are mild, or mean something else too, and nearly every
# grid has one. These are the short ones that are neither; the choice is model-labelled.
_STRONG_FROM = 5
_STRONG_AND_SHORT = {
    *("CLIT", "COCK", "COON", "CUNT", "DICK", "FUCK", "JIZZ", "KIKE", "PAKI", "PORN", "RAPE", "SHIT", "SLUT"),
    *("SPIC", "TWAT", "WANK", "FICK", "HURE", "MÖSE", "PUTE", "PÉDÉ", "PUTA", "COÑO", "FODA", "CONA", "HOER"),
    *("SLET", "FICA", "FIGA", "CHUJ", "CIPA", "FASZ", "ХУЙ", "ЕБЛО"),
}


def language_code(name: str) -> str:
    """Of `fr` or `French`."""
    for code, language in LANGUAGES.items():
        if name.lower() in (code, language):
            return code
    raise ValueError(f"there is no blocklist for {quoted(name)}; expected one of {', '.join(LANGUAGES)}")


def blocked_words(language: str | None, words: Sequence[str]) -> tuple[str, ...]:
    """Unless the language is given, the puzzle's words tell it."""
    return _list_of(language_code(language) if language else _language_of(words[:_WORDS_SAMPLED]))


def strong_words(language: str | None, words: Sequence[str]) -> list[str]:
    """Those that an editor must hear of."""
    blocked = blocked_words(language, words)
    return [word for word in blocked if len(word) >= _STRONG_FROM or word in _STRONG_AND_SHORT]


def words_of(texts: Iterable[str]) -> list[str]:
    return [word for text in texts if (word := word_of(tidy(text)))]


@functools.cache
def _list_of(language: str) -> tuple[str, ...]:
    """Less the entries that digits or signs are part of, whose letters alone mean nothing."""
    entries = json.loads(lzma.decompress(_LISTS.read_bytes())).get(language, [])
    spelt = (entry for entry in entries if not any(c.isdigit() or c == "&" for c in entry))
    return tuple(word for word in dict.fromkeys(words_of(spelt)) if len(word) >= _SHORTEST)


def _language_of(words: Sequence[str]) -> str:
    letters = "".join(words)
    if letters.isascii():
        return "en"
    scripts = Counter(map(script_of, letters))
    ((script, _),) = scripts.most_common(1)
    if script != "LATIN":
        return "ja" if "ja" in map(_SCRIPTS.get, scripts) else _SCRIPTS.get(script, "")
    if 2 * sum(map(is_english, words)) > len(words):
        return "en"  # one JALAPEÑO makes no Spanish puzzle
    return next((language for language, telling in _TELLING.items() if set(telling) & set(letters)), "en")

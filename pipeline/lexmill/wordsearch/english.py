"""Whether a text is English. The bundled list decides whatever the settings, so the text alone does."""

import functools
import lzma

from lexmill.lexicon.wordlist import BUNDLED


def is_english(text: str) -> bool:
    return all(word.encode(errors="replace") in _words() for word in text.lower().split())


@functools.cache
def _words() -> frozenset[bytes]:
    return frozenset(lzma.decompress(BUNDLED.read_bytes()).split())

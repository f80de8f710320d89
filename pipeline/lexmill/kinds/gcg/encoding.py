"""The encoding that a GCG log declares. Every file is asked for one, so this module imports nothing heavy."""

import codecs
import re
from contextlib import suppress

from lexmill.support.text import HEAD_BYTES

_ENCODING = re.compile(rb"^#character-encoding[ \t]+([\w-]+(?: \d+-\d+)?)", re.I | re.M)


def declared_encoding(data: bytes) -> str | None:
    """Return the encoding that a log declares, if it says more than Latin-1, which programs write unasked."""
    if found := _ENCODING.search(data, 0, HEAD_BYTES):
        with suppress(LookupError):
            name = codecs.lookup(found[1].decode()).name
            if name != "iso8859-1" and name.startswith(("iso8859", "cp125", "koi8", "mac")):
                return name
    return None

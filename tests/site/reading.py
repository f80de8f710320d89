"""All that a visitor could get out of a site."""

import base64
import contextlib
import re
import zlib

import polars as pl


def unpacked(found):
    with contextlib.suppress(ValueError, zlib.error):
        return zlib.decompress(base64.b64decode(found[0]))
    return found[0]


def site_text(folder):
    """Return the names and contents of its files in capitals, with downloads and packed data opened."""
    texts = []
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = (
            pl.read_parquet(path).write_csv().encode() if path.suffix == ".parquet" else path.read_bytes()
        )
        # Packed data is replaced, since base 64 may spell a short word by chance.
        texts += [path.name.encode(), re.sub(rb"[A-Za-z0-9+/]{16,}={0,2}", unpacked, content)]
    return b"\n".join(texts).decode(errors="replace").upper()


def found_in(folder, *texts):
    whole = site_text(folder)
    return [text for text in texts if text.upper() in whole]

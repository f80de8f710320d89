"""All that a visitor could get out of a site."""

import base64
import contextlib
import functools
import re
import zlib

import polars as pl


def unpacked(found):
    with contextlib.suppress(ValueError, zlib.error):
        return zlib.decompress(base64.b64decode(found[0]))
    return found[0]


@functools.cache  # most files are the same from one site to the next
def opened(content, suffix):
    content = pl.read_parquet(content).write_csv().encode() if suffix == ".parquet" else content
    # Packed data is replaced, since base 64 may spell a short word by chance.
    return re.sub(rb"[A-Za-z0-9+/]{16,}={0,2}", unpacked, content).decode(errors="replace").upper()


def site_text(folder):
    """Return the names and contents of its files in capitals, with downloads and packed data opened."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path.name.upper()}\n{opened(path.read_bytes(), path.suffix)}" for path in files)


def found_in(folder, *texts):
    whole = site_text(folder)
    return [text for text in texts if text.upper() in whole]

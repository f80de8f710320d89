"""All that a visitor could get out of a site."""

import base64
import contextlib
import re
import zlib

import polars as pl


def site_text(folder):
    """Return the names and contents of its files in capitals, with downloads and packed data opened."""
    texts = []
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = (
            pl.read_parquet(path).write_csv().encode() if path.suffix == ".parquet" else path.read_bytes()
        )
        texts += [path.name.encode(), content]
        for packed in re.findall(rb"[A-Za-z0-9+/]{16,}={0,2}", content):
            with contextlib.suppress(ValueError, zlib.error):
                texts.append(zlib.decompress(base64.b64decode(packed)))
    return b"\n".join(texts).decode(errors="replace").upper()


def found_in(folder, *texts):
    whole = site_text(folder)
    return [text for text in texts if text.upper() in whole]

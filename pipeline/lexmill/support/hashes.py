"""Hashes of files and of values. Many are stored, as names of files or as keys, and so must never change."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from lexmill.support import limits

_DIGITS = 16


def sha256_of(path: Path | str | bytes) -> str:
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # `file_digest` takes twice as long over a small file
        while block := file.read(limits.MIB):
            digest.update(block)
    return digest.hexdigest()


def digest_of(files: Iterable[Path]) -> str:
    """Hash the contents of some files, whatever their names and their order."""
    return short_hash(sorted(map(sha256_of, files)))


def short_hash(*parts: object) -> str:
    """Hash strings, bytes, numbers, None, and plain tuples and lists of them. Records take `json_hash`.

    Released keys of reviews, seeds and names of files are made with it.
    """
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:_DIGITS]


def json_hash(value: object, as_plain: Callable[[object], object] | None = None) -> str:
    """Hash a value's JSON, with sorted keys. `as_plain` converts the objects that JSON has no form for."""
    return hashlib.sha256(msgspec.json.encode(value, enc_hook=as_plain, order="sorted")).hexdigest()[:_DIGITS]

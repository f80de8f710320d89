"""The file that a user names: what its extension asks for, and writing it safely."""

import os
from pathlib import Path

from pipeline.disk import write_whole
from pipeline.errors import InputError, LexmillError, quoted
from pipeline.printing.printables import PrintFormat
from pipeline.store import names

_STORE_FOLDERS = (
    names.SNAPSHOTS,
    names.LATEST,
    names.RUNS,
    names.INDICES,
    names.GENERATED,
    names.REPORT,
    names.WORK,
)
# Text under such a name would look like a damaged file.
_PICTURES_AND_DOCUMENTS = {
    *("avif", "bmp", "emf", "eps", "gif", "heic", "ico", "jpeg", "jpg", "png", "psd", "svg", "svgz", "tif"),
    *("tiff", "webp", "wmf", "doc", "docx", "epub", "htm", "html", "odg", "odp", "ods", "odt", "pages"),
    *("pdf", "ppt", "pptx", "ps", "rtf", "xhtml", "xls", "xlsx", "xps"),
}


def is_picture_or_document(path: Path) -> bool:
    return path.suffix.lower()[1:] in _PICTURES_AND_DOCUMENTS


def print_format(path: Path) -> PrintFormat:
    suffix = path.suffix.lower()
    if suffix not in (".svg", ".pdf"):
        raise InputError(
            None, "settings", f"cannot write {quoted(path.name, 200)}; expected a .pdf or .svg file"
        )
    return "svg" if suffix == ".svg" else "pdf"


def check_destination(path: Path) -> None:
    """Before the work is done. A run replaces or removes what lies in its own folders."""
    real = Path(os.path.realpath(path))
    for folder in (*real.parents, *Path(os.path.abspath(path)).parents):
        if folder.name in _STORE_FOLDERS and (folder.parent / names.MARKER).is_file():
            raise LexmillError(f"{path}: {folder} is lexmill's own; choose a place outside it")
    if not real.parent.is_dir():
        raise LexmillError(f"{path}: there is no folder {path.parent}")
    if real.exists() and not real.is_file():
        raise LexmillError(f"{path}: not an ordinary file")


def write_to(path: Path, content: bytes) -> None:
    """Whole or not at all. A link keeps pointing at the file."""
    try:
        write_whole(Path(os.path.realpath(path)), content)
    except OSError as error:  # it names the temporary file
        raise LexmillError(f"{path}: {error.strerror or error}") from None

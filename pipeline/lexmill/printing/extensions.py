"""What the extension of a file that a user names asks for."""

from pathlib import Path

from lexmill.printing.printables import PrintFormat
from lexmill.support.errors import InputError, quoted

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

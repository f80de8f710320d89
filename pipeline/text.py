"""Bytes to text, for every input: encodings, line ends and invisible characters are settled here."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from pipeline.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"^#character-encoding[ \t]+([\w-]+(?: \d+-\d+)?)", re.I | re.M)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_TYPOGRAPHY = str.maketrans("‘’‚‛“”„‟‐‑‒–—―−", "''''\"\"\"\"-------")
_COMMENT_MARKS = ("#", "//")
HEAD_BYTES = 8192


@dataclass(frozen=True, slots=True)
class Document:
    """The text of one input, or of one piece of a long one."""

    name: str
    text: str
    first_line: int = 1
    first_item: int = 0

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @property
    def head(self) -> str:
        """Enough of the start to tell what kind of file this is."""
        return self.text[:HEAD_BYTES]

    def lines(self) -> list[tuple[int, str]]:
        """The lines that are not blank, stripped, each with its number."""
        stripped = map(str.strip, self.text.split("\n"))
        return [numbered for numbered in enumerate(stripped, self.first_line) if numbered[1]]


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if dot else ""


def folder_of(source: str) -> str:
    return source.rpartition("/")[0]


def storable(text: str) -> str:
    """Paths and JSON may hold lone surrogates, which no table can."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def is_comment(line: str) -> bool:
    return line.startswith(_COMMENT_MARKS)


def plain_punctuation(text: str) -> str:
    """Undo an editor's curly quotes and long dashes, character for character."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def is_binary(data: bytes) -> bool:
    head = data[:HEAD_BYTES]
    return not _wide_encoding(head) and len(_CONTROL.findall(head.rstrip(b"\0") or head)) > len(head) // 100


def decode(data: bytes, *, cut_short: bool = False) -> str:
    """Text with `\\n` line ends and composed accents, however the file was saved.

    With `cut_short`, the data is only the start of a file, and may stop within a character.
    """
    if is_binary(data):
        raise InputError(None, "binary", "this is binary data; expected text")
    text = _to_unicode(data, cut_short).rstrip("\0\x1a")
    if text.isascii():
        return _LINE_END.sub("\n", text) if "\r" in text else text
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def _to_unicode(data: bytes, cut_short: bool) -> str:
    if encoding := _wide_encoding(data[:HEAD_BYTES]):
        try:
            return data.decode(encoding, "ignore" if cut_short else "strict")
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            raise InputError(
                line, "encoding", f"the {encoding.upper()} text is damaged or cut short"
            ) from None
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        # Other encodings are never valid UTF-8 by chance, so this outranks a stale declaration.
        return data.decode("utf-8")
    except UnicodeDecodeError:
        declared = _declared_encoding(data)
        return "".join(_decode_line(line, declared) for line in data.splitlines(keepends=True))


def _decode_line(line: bytes, declared: str) -> str:
    """Line by line, because files that were joined or edited mix encodings."""
    for encoding in ("utf-8", declared, "cp1252"):
        try:
            return line.decode(encoding)
        except UnicodeDecodeError:
            continue
    return line.decode("latin-1")


def _declared_encoding(data: bytes) -> str:
    if found := _DECLARATION.search(data[:HEAD_BYTES]):
        try:
            name = codecs.lookup(found[1].decode()).name
        except LookupError:
            return "cp1252"
        # Files that say Latin-1 are nearly always its superset, Windows-1252.
        if name != "iso8859-1" and name.startswith(("iso8859", "cp125", "koi8", "mac")):
            return name
    return "cp1252"


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, from the byte-order mark or else from where the zero bytes fall."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" not in head or len(head) < 4 or b"\0\0\0" in head:
        return None
    for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
        if sum(byte < 6 for byte in high) > 0.9 * len(high) and low.count(0) < 0.05 * len(low):
            return encoding
    return None


def name_key(name: str) -> str:
    """Equal for spellings of a name that differ only in case, underscores, spacing or curly quotes."""
    return "".join(plain_punctuation(name).replace("_", " ").split()).casefold() or name

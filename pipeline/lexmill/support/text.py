"""Decode and normalise the text and the names of every input: encodings, line ends and curly quotes."""

import codecs
import json
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import charset_normalizer

from lexmill.support.errors import InputError

WORKBOOK_ENDING = r"\.(xlsx|xlsm|ods)$"
ARCHIVE_ENDING = r"\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|xlsx|xlsm|ods)$"  # a workbook's members are its sheets
EMAIL_ADDRESS = r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+"
DIRECTION_MARKS = "\u202a-\u202e\u2066-\u2069"  # for a character class; they reorder the text around them
FORMULA_START = r"^(?:\s*[=+\-@＝＋－＠]|[\t\n])"  # a spreadsheet may run a cell that starts so
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_END = re.compile("\r*\n|[\r\x85\u2028\u2029]")
_TYPOGRAPHY = str.maketrans("‘’‚‛“”„‟‐‑‒–—―−", "''''\"\"\"\"-------")
_QUOTED = re.compile(
    r"""( "{3}[\s\S]*?"{3} | '{3}[\s\S]*?'{3} | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' | \#.* )
        | [“„‟][^"“”\n]*+["“”]? | [^\0-\x7f]""",
    re.X,
)
_LIKE_AN_ESCAPE = re.compile(rb"\\(?=x(?:[89a-f][0-9a-f]|5c))")
_COMMENT_MARKS = ("#", "//")
HEAD_BYTES = 8192
WESTERN = "cp1252"  # the encoding of a file that is not Unicode, unless another is stated
OTHER_ALPHABET = "the file is not Unicode, and seems to be in another alphabet, such as Windows-1251's"
_ONLY_ACCENTS = re.compile(rb"[\xc0-\xff]{5}|(?:[\xc0-\xff][\s,;]{0,2}){8}")  # no Western word has so many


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
        """Return enough of the start of the text to tell what kind of file this is."""
        return self.text[:HEAD_BYTES]

    def lines(self) -> list[tuple[int, str]]:
        """Return the lines that are not blank, stripped, each with its line number."""
        stripped = map(str.strip, self.text.split("\n"))
        return [numbered for numbered in enumerate(stripped, self.first_line) if numbered[1]]

    def line_at(self, offset: int) -> int:
        return self.first_line + self.text.count("\n", 0, offset)


def suffix_of(name: str) -> str:
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return dot + suffix.lower() if dot else ""


def folder_of(source: str) -> str:
    return source.rpartition("/")[0]


def storable(text: str) -> str:
    """Replace lone surrogates by `?`. Paths and JSON may hold them, but no table can."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def source_name(name: bytes) -> str:
    r"""Decode a file's name. A byte that is not UTF-8 becomes `\xe9`; a typed `\xe9` becomes `\x5cxe9`."""
    return (_LIKE_AN_ESCAPE.sub(rb"\\x5c", name) if b"\\" in name else name).decode(errors="backslashreplace")


def column_name(x: int) -> str:
    """Return the letters of column `x` of a board or a grid: A to Z, then AA, AB and so on."""
    return (column_name(x // 26 - 1) if x >= 26 else "") + chr(ord("A") + x % 26)


def is_comment(line: str) -> bool:
    return line.startswith(_COMMENT_MARKS)


def plain_punctuation(text: str) -> str:
    """Undo an editor's curly quotes and long dashes, character for character."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def without_colours(text: str) -> str:
    """Remove the ANSI colour codes from text that was saved from a terminal."""
    return _COLOUR.sub("", text)


def plain_syntax(text: str) -> str:
    """Undo curly quotes and long dashes in TOML or JSON, except within straight quotes and comments."""
    return text if text.isascii() else _QUOTED.sub(lambda part: part[1] or plain_punctuation(part[0]), text)


def decode(data: bytes, encoding: str = WESTERN) -> str:
    """Decode bytes as Unicode if they are valid as that, or else as `encoding`, and normalise the text."""
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", encoding, "latin_1"],
        # Validity alone decides. Racks and grids read like no language, so judging the text misreads them.
        # With no sample to judge, valid UTF-8 is also taken at once.
        steps=1,
        chunk_size=0,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    # Any bytes are valid as Latin-1, so it is the last resort.
    return normalise_text(str(min(matches, key=lambda match: match.encoding == "latin_1")))


def is_unicode(data: bytes) -> bool:
    """Tell whether bytes are UTF-8, or start with the byte-order mark of UTF-16 or UTF-32."""
    if data.isascii() or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return True
    return data.decode(errors="ignore").encode() == data


def is_other_alphabet(data: bytes) -> bool:
    """Tell whether reading bytes as Western text gives words that have only accented letters."""
    return not is_unicode(data) and _ONLY_ACCENTS.search(data) is not None


def normalise_text(text: str) -> str:
    """Give text Unix line ends and composed accents, and drop invisible characters. Binary data raises."""
    head = text[:HEAD_BYTES]
    if len(_CONTROL.findall(head.rstrip("\0") or head)) > len(head) // 100:
        raise InputError(None, "binary", "this is binary data; expected text")
    text = text.rstrip("\0\x1a")
    if text.isascii():
        return _LINE_END.sub("\n", text) if "\r" in text else text
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def start_of(data: bytes, size: int) -> bytes:
    """Return the first `size` bytes (a multiple of four), or fewer where that would split a character."""
    while 0 < size < len(data) and data[size] >> 6 == 0b10:
        size -= 4
    return data[:size]


def plain_name(name: str) -> str:
    """Return a file's name with plain punctuation and composed accents, which some systems save apart."""
    return name if name.isascii() else unicodedata.normalize("NFC", plain_punctuation(name))


def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, underscores, spacing or curly quotes."""
    return "".join(plain_punctuation(name).replace("_", " ").split()).casefold() or name


def parse_json(text: str, make_object: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """Parse JSON that may have curly quotes. `make_object` gets each object's pairs, repeats included."""
    try:
        return json.loads(plain_syntax(text), object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        line, cause = error.lineno, f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        line, cause = None, "a number is too long, or the nesting too deep"
    raise InputError(line, "json", f"not valid JSON: {cause}")

"""Compiled word lists: the KWG of wolges, Macondo and MAGPIE, and both versions of Quackle's DAWG."""

import functools
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.graphs import Flags, Graph, check_size, damaged, graph_paths, kwg_graph
from lexmill.lexicon.languages import KWG_ORDERS, QUACKLE_ORDERS, Letters
from lexmill.lexicon.spelling import NEWLINE, Codes
from lexmill.lexicon.tiles import UNKNOWN, TileSet
from lexmill.lexicon.wordlist import WordList, bytes_of, naming
from lexmill.support import limits
from lexmill.support.errors import InputError
from lexmill.support.text import HEAD_BYTES, decode

_KWG_ROOT = re.compile(rb"..[\x40-\x7f]\0", re.S)  # no tile, no word, no sibling
_OLD_DAWG_ROOT = b"\0\0\1"  # its children follow it
_DAWG_HEADER = re.compile(rb"\x01.{16}(?P<words>...)(?P<letters>[\x01-\x40])", re.S)
_DAWG_LETTER = rb"[^\0- ]{1,32} "
_DAWG_NODE_BYTES = 7
_DAWG_LAST, _DAWG_LETTER_BITS = 64, 63
_OLD_DAWG_ACCEPTS, _OLD_DAWG_LETTER_BITS = 32, 31
_MOST_PARTS = 3  # of a letter that is spelt with several tiles


class Compiled(NamedTuple):
    words: Codes  # one a row, as tiles counted from 1
    letters: Letters  # empty if the file names none
    orders: Mapping[str, Letters]  # how its engine numbers each language's tiles

    @property
    def tile_count(self) -> int:
        return int(self.words.max(initial=0))

    def encode(self, letters: Letters, tiles: TileSet) -> bytes:
        """Lines of the set's codes. Each of `letters` is spelt alone, so C and H never join into CH."""
        codes = {number: _codes_of(letter, tiles) for number, letter in enumerate(letters, 1)}
        ended = np.column_stack([self.words, np.full(len(self.words), NEWLINE, np.uint8)])
        lines: bytes = ended[ended != 0].tobytes()
        return lines.decode("latin-1").translate(codes).encode("latin-1")


class _Header(NamedTuple):
    size: int
    words: int
    letters: Letters


def read_compiled(wordlist: WordList) -> Compiled | None:
    """None unless the list is a graph. Whatever can be read as text is text, however it starts."""
    with naming(wordlist):
        data = bytes_of(wordlist)
        read = reader_of(data)
        return read(data) if read and not _is_text(data) else None


def _is_text(data: bytes) -> bool:
    try:
        decode(data)
    except InputError:
        return False
    return True


def reader_of(data: bytes) -> Callable[[bytes], Compiled] | None:
    """For the format that the data starts like, if any. Text with a byte-order mark can start so too."""
    if _is_wide_text(data[:HEAD_BYTES]):
        return None
    if header := _dawg_header(data):
        return functools.partial(_read_dawg, header)
    if data.startswith(_OLD_DAWG_ROOT):
        return _read_old_dawg
    return _read_kwg if _KWG_ROOT.match(data) else None


def _is_wide_text(head: bytes) -> bool:
    """UTF-16 or UTF-32 without a byte-order mark, whose first letters can look like a root."""
    narrow, wide = head.decode("utf-16-le", "replace"), head.decode("utf-32-be", "replace")
    # A small DAWG of 4-byte nodes can be printable as UTF-32, but none of its nodes is a line end.
    return _is_printable(narrow) or ("\n" in wide and _is_printable(wide))


def _is_printable(text: str) -> bool:
    return "\ufffd" not in text and "".join(text.split()).isprintable()


def _read_kwg(data: bytes) -> Compiled:
    if len(data) % 4:
        raise damaged("it ends within a node")
    paths = _words_of(kwg_graph(np.frombuffer(data, "<u4")))
    if (paths == 1).any():
        raise damaged("a word has a blank")
    paths -= paths > 0  # tile 0 is the blank, so a KWG counts letters from 1 already
    return Compiled(paths, (), KWG_ORDERS)


def _read_old_dawg(data: bytes) -> Compiled:
    has_playability = not any(data[4:7]) or len(data) % 4  # the root's is 0; the oldest files have none
    nodes = _dawg_nodes(data, _DAWG_NODE_BYTES if has_playability else 4)
    words = _dawg_words(nodes, _OLD_DAWG_LETTER_BITS, nodes[:, 3] & _OLD_DAWG_ACCEPTS != 0)
    return Compiled(words, (), QUACKLE_ORDERS)


def _read_dawg(header: _Header, data: bytes) -> Compiled:
    nodes = _dawg_nodes(data[header.size :], _DAWG_NODE_BYTES)
    words = _dawg_words(nodes, _DAWG_LETTER_BITS, nodes[:, 4:].max(axis=1) != 0)
    compiled = Compiled(words, header.letters, QUACKLE_ORDERS)
    if compiled.tile_count > len(header.letters):
        raise damaged("a word has a letter that its alphabet lacks")
    if len(words) != header.words:
        raise damaged(f"it has {len(words):,} words, but its header says {header.words:,}")
    return compiled


def _dawg_header(data: bytes) -> _Header | None:
    start = _DAWG_HEADER.match(data)
    if not start:
        return None
    alphabet = re.compile(b"(?:%b){%d}" % (_DAWG_LETTER, ord(start["letters"]))).match(data, start.end())
    if not alphabet:
        return None
    # Quackle puts bars round some tiles.
    letters = tuple(letter.decode(errors="replace").strip("|").upper() for letter in alphabet[0].split())
    return _Header(alphabet.end(), int.from_bytes(start["words"]), letters)


def _dawg_nodes(data: bytes, node_bytes: int) -> Codes:
    if len(data) % node_bytes:
        raise damaged("it ends within a node")
    check_size(len(data) // node_bytes)
    return np.frombuffer(data, np.uint8).reshape(-1, node_bytes)


def _dawg_words(nodes: Codes, letter_bits: int, accepts: Flags) -> Codes:
    children = nodes[:, :3].astype(np.int64) @ np.array([1 << 16, 1 << 8, 1], np.int64)
    tiles = nodes[:, 3] & np.uint8(letter_bits)
    return _words_of(Graph(tiles, accepts, nodes[:, 3] & _DAWG_LAST != 0, children))


def _words_of(graph: Graph) -> Codes:
    """Real lists have a few words too long for any board. One column more is enough to leave them out."""
    return graph_paths(graph, limits.GRAPH_DEPTH, limits.WORDLIST_WORDS, width=limits.WORD_TILES + 1)


def _codes_of(letter: str, tiles: TileSet) -> str:
    """A character for each code. A set without the letter may spell it in parts, or without its accent."""
    if letter in tiles.letters:
        return chr(tiles.letters.index(letter) + 1)
    codes = tiles.encode_words(letter)
    return codes.decode("latin-1") if 0 < len(codes) <= _MOST_PARTS else chr(UNKNOWN)

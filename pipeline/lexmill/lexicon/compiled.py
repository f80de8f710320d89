"""Compiled word lists: the KWG of wolges, Macondo and MAGPIE, and both versions of Quackle's DAWG."""

import functools
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.graphs import Booleans, Graph, check_size, damaged_graph_error, graph_paths, kwg_graph
from lexmill.lexicon.languages import KWG_ORDERS, QUACKLE_ORDERS, Letters
from lexmill.lexicon.spelling import NEWLINE, Codes
from lexmill.lexicon.tiles import UNKNOWN, TileSet
from lexmill.lexicon.wordlist import WordList, naming_errors, read_wordlist_bytes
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


class CompiledList(NamedTuple):
    words: Codes  # one a row, as tiles counted from 1
    letters: Letters  # empty if the file names none
    orders: Mapping[str, Letters]  # how its engine numbers each language's tiles

    @property
    def tile_count(self) -> int:
        return int(self.words.max(initial=0))

    def encode(self, letters: Letters, tiles: TileSet) -> bytes:
        """Return the words as lines of tile codes. Each letter is spelt alone, so C and H never make CH."""
        codes = {number: _encode_letter(letter, tiles) for number, letter in enumerate(letters, 1)}
        ended = np.column_stack([self.words, np.full(len(self.words), NEWLINE, np.uint8)])
        lines: bytes = ended[ended != 0].tobytes()
        return lines.decode("latin-1").translate(codes).encode("latin-1")


class _DawgHeader(NamedTuple):
    size: int
    words: int
    letters: Letters


def read_compiled(wordlist: WordList) -> CompiledList | None:
    """Read a list that is a word graph, or return None. Whatever can be decoded as text is no graph."""
    with naming_errors(wordlist):
        data = read_wordlist_bytes(wordlist)
        read = find_graph_reader(data)
        return read(data) if read and not _is_text(data) else None


def _is_text(data: bytes) -> bool:
    try:
        decode(data)
    except InputError:
        return False
    return True


def find_graph_reader(data: bytes) -> Callable[[bytes], CompiledList] | None:
    """Return the reader for the format that the data starts like, or None. Text can start so too."""
    if _is_wide_text(data[:HEAD_BYTES]):
        return None
    if header := _read_dawg_header(data):
        return functools.partial(_read_dawg, header)
    if data.startswith(_OLD_DAWG_ROOT):
        return _read_old_dawg
    return _read_kwg if _KWG_ROOT.match(data) else None


def _is_wide_text(head: bytes) -> bool:
    """Say whether data is UTF-16 or UTF-32 without a byte-order mark, which can look like a root node."""
    narrow, wide = head.decode("utf-16-le", "replace"), head.decode("utf-32-be", "replace")
    # A small DAWG of 4-byte nodes can be printable as UTF-32, but none of its nodes is a line end.
    return _is_printable(narrow) or ("\n" in wide and _is_printable(wide))


def _is_printable(text: str) -> bool:
    return "\ufffd" not in text and "".join(text.split()).isprintable()


def _read_kwg(data: bytes) -> CompiledList:
    if len(data) % 4:
        raise damaged_graph_error("it ends within a node")
    paths = _list_words(kwg_graph(np.frombuffer(data, "<u4")))
    if (paths == 1).any():
        raise damaged_graph_error("a word has a blank")
    paths -= paths > 0  # tile 0 is the blank, so a KWG counts letters from 1 already
    return CompiledList(paths, (), KWG_ORDERS)


def _read_old_dawg(data: bytes) -> CompiledList:
    """Read the first version of Quackle's DAWG, which has no header and names no letters."""
    has_playability = not any(data[4:7]) or len(data) % 4  # the root's is 0; the oldest files have none
    nodes = _dawg_nodes(data, _DAWG_NODE_BYTES if has_playability else 4)
    words = _dawg_words(nodes, _OLD_DAWG_LETTER_BITS, nodes[:, 3] & _OLD_DAWG_ACCEPTS != 0)
    return CompiledList(words, (), QUACKLE_ORDERS)


def _read_dawg(header: _DawgHeader, data: bytes) -> CompiledList:
    nodes = _dawg_nodes(data[header.size :], _DAWG_NODE_BYTES)
    words = _dawg_words(nodes, _DAWG_LETTER_BITS, nodes[:, 4:].max(axis=1) != 0)
    compiled = CompiledList(words, header.letters, QUACKLE_ORDERS)
    if compiled.tile_count > len(header.letters):
        raise damaged_graph_error("a word has a letter that its alphabet lacks")
    if len(words) != header.words:
        raise damaged_graph_error(f"it has {len(words):,} words, but its header says {header.words:,}")
    return compiled


def _read_dawg_header(data: bytes) -> _DawgHeader | None:
    start = _DAWG_HEADER.match(data)
    if not start:
        return None
    alphabet = re.compile(b"(?:%b){%d}" % (_DAWG_LETTER, ord(start["letters"]))).match(data, start.end())
    if not alphabet:
        return None
    # Quackle puts bars round some tiles.
    letters = tuple(letter.decode(errors="replace").strip("|").upper() for letter in alphabet[0].split())
    return _DawgHeader(alphabet.end(), int.from_bytes(start["words"]), letters)


def _dawg_nodes(data: bytes, node_bytes: int) -> Codes:
    if len(data) % node_bytes:
        raise damaged_graph_error("it ends within a node")
    check_size(len(data) // node_bytes)
    return np.frombuffer(data, np.uint8).reshape(-1, node_bytes)


def _dawg_words(nodes: Codes, letter_bits: int, accepts: Booleans) -> Codes:
    children = nodes[:, :3].astype(np.int64) @ np.array([1 << 16, 1 << 8, 1], np.int64)
    tiles = nodes[:, 3] & np.uint8(letter_bits)
    return _list_words(Graph(tiles, accepts, nodes[:, 3] & _DAWG_LAST != 0, children))


def _list_words(graph: Graph) -> Codes:
    """List a graph's words, cut one tile beyond the longest that fits a board, so that longer ones show."""
    return graph_paths(graph, limits.GRAPH_DEPTH, limits.WORDLIST_WORDS, width=limits.WORD_TILES + 1)


def _encode_letter(letter: str, tiles: TileSet) -> str:
    """Return a letter's tile codes as characters. A set without it may spell it in parts, or unaccented."""
    if letter in tiles.letters:
        return chr(tiles.letters.index(letter) + 1)
    codes = tiles.encode_words(letter)
    return codes.decode("latin-1") if 0 < len(codes) <= _MOST_PARTS else chr(UNKNOWN)

"""Reading compiled word lists: the KWG of wolges, Macondo and MAGPIE, and both of Quackle's DAWGs."""

import functools
import lzma
import re
import zlib
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from lexmill.lexicon.arrays import Int64s
from lexmill.lexicon.graphs import Booleans, Graph, check_size, damaged_graph_error, graph_paths, kwg_graph
from lexmill.lexicon.languages import KWG_ORDERS, QUACKLE_ORDERS, Letters, in_engine_order, named_language
from lexmill.lexicon.tiles import NEWLINE, UNKNOWN, Codes, TileSet
from lexmill.lexicon.wordlist import WordList, WrongAlphabetError, naming_errors, read_wordlist_bytes
from lexmill.support import limits
from lexmill.support.cache import cache_entry, load_arrays, save_arrays
from lexmill.support.disk import decompressed
from lexmill.support.errors import InputError, LexmillError, counted
from lexmill.support.hashes import short_hash
from lexmill.support.text import HEAD_BYTES, decode

_KWG_ROOT = re.compile(rb"..[\x40-\x7f]\0", re.S)  # no tile, no word, no sibling
_OLD_DAWG_ROOT = b"\0\0\1"  # its children follow it
_DAWG_HEADER = re.compile(rb"\x01.{16}(?P<words>...)(?P<letters>[\x01-\x40])", re.S)
_DAWG_LETTER = rb"[^\0- ]{1,32} "
_DAWG_NODE_BYTES = 7
_DAWG_LAST, _DAWG_LETTER_BITS = 64, 63
_OLD_DAWG_ACCEPTS, _OLD_DAWG_LETTER_BITS = 32, 31
_MOST_PARTS = 3  # of a letter that is spelt with several tiles

_COMMON_LETTERS = "AEINORST"  # about half of the words' letters, or more, in every language that we know
_CLEAR_LEAD = 0.04  # in the share of those letters, of one alphabet over another
_WORDS_WITH_USUAL_LETTERS = 200
_WORDS_WITH_EVERY_LETTER = 1000
_MOST_SORTED_BY_CHANCE = 20  # words, such as ACT and BEST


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


class _GraphSummary(NamedTuple):
    """This is what the checks need to know of a graph. It is cached, since walking one takes a second."""

    words: int
    is_sorted: bool  # the letters of every word are in alphabetical order
    is_quackle: bool
    uses: Int64s  # of each tile, up to the last that is used; empty if the file names its letters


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


def check_graph(wordlist: WordList, tiles: TileSet) -> None:
    """Raise an error if the list is a graph of alphagrams, or one that was made for another alphabet.

    A KWG, like an old DAWG, only numbers its letters, so any alphabet that is long enough spells something
    with it. The file's name, and how often each number occurs, tell which alphabet it was made for.
    """
    if not _starts_like_a_graph(wordlist):
        return
    summary = _summarise_graph(wordlist)
    is_kad = ".kad" in map(str.lower, wordlist.path.suffixes)
    if summary.is_sorted and (is_kad or summary.words > _MOST_SORTED_BY_CHANCE):
        raise LexmillError(
            f"word list {wordlist.path}: it holds each word's letters in alphabetical order, as a WordSmog "
            ".kad file does, and not the words; use the lexicon's .kwg file"
        )
    if len(summary.uses) and (cause := _alphabet_mismatch(wordlist, tiles, summary)):
        raise WrongAlphabetError(
            f"word list {wordlist.name}: {cause}; set the rules of its language, or start the file's name "
            "with its true lexicon or language, as in OSPS49.kwg or polish.kwg"
        )


def _alphabet_mismatch(wordlist: WordList, tiles: TileSet, summary: _GraphSummary) -> str:
    """Return why a graph that only numbers its letters does not fit the tile set, or "" if it does."""
    orders = QUACKLE_ORDERS if summary.is_quackle else KWG_ORDERS
    letters, used = in_engine_order(wordlist.letters or tiles.letters, orders.values()), len(summary.uses)
    sizes = f"it is compiled for {counted(used, 'letter')}, and the tile set has {len(letters)}"
    if used > len(letters):
        return sizes
    if named := named_language(wordlist.path.name) or named_language(wordlist.name):
        is_alike = orders[named][:used] == letters[:used]
        return "" if is_alike else f"its name says that it is {named.title()}, and the tiles are not"
    if letters in orders.values() and summary.words >= _WORDS_WITH_USUAL_LETTERS:
        shares = {name: _common_share(summary, order) for name, order in orders.items() if len(order) >= used}
        best = max(shares, key=lambda name: (shares[name], -len(orders[name])))
        if shares[best] > _common_share(summary, letters) + _CLEAR_LEAD:
            return f"its letters do not fit the tile set, and look like those of {best.title()}"
    # A short list may lack the last letters, and any list those that have no tile.
    counts = dict(zip(tiles.letters, tiles.counts, strict=True))
    lacks_tiles = any(counts.get(letter) for letter in letters[used:])
    return sizes if lacks_tiles and summary.words >= _WORDS_WITH_EVERY_LETTER else ""


def _common_share(summary: _GraphSummary, letters: Letters) -> float:
    """Return the share of the graph's letters that would be common ones, if this were its alphabet."""
    is_common = [letter in set(_COMMON_LETTERS) for letter in letters[: len(summary.uses)]]
    return float(summary.uses[is_common].sum() / summary.uses.sum())


def _starts_like_a_graph(wordlist: WordList) -> bool:
    """Test the start of a list. One that cannot be read is no graph: its cached index may still serve."""
    try:
        with wordlist.path.open("rb") as file:
            return find_graph_reader(decompressed(file).read(HEAD_BYTES)) is not None
    except (OSError, EOFError, lzma.LZMAError, zlib.error):
        return False


def _summarise_graph(wordlist: WordList) -> _GraphSummary:
    folder = cache_entry("graphs", short_hash(_GraphSummary._fields, wordlist.sha256), wordlist.path)
    path = folder / "summary.npz"
    if arrays := load_arrays(path):
        return _GraphSummary(*arrays)
    summary = _GraphSummary(0, False, False, np.zeros(0, np.int64))
    if compiled := read_compiled(wordlist):
        words = compiled.words
        is_sorted = bool(((words[:, 1:] >= words[:, :-1]) | (words[:, 1:] == 0)).all())
        uses = summary.uses if compiled.letters else np.bincount(words[words != 0])[1:]
        summary = _GraphSummary(len(words), is_sorted, compiled.orders is QUACKLE_ORDERS, uses)
    folder.mkdir(parents=True, exist_ok=True)
    save_arrays(path, summary)
    return summary

"""The text around a grid: its title, its list, and remarks to pass over."""

import re
from dataclasses import dataclass, field

from lexmill.kinds.wordsearch import entries
from lexmill.kinds.wordsearch.entries import LONG_LINE, Item, case_of, has_clue, split_line
from lexmill.kinds.wordsearch.evidence import SAMPLE, Evidence
from lexmill.kinds.wordsearch.looks import Line
from lexmill.support.text import is_comment, plain_punctuation

_HEADING = re.compile(
    r"(?P<key>(?:the )?(?:answers?(?: ?key)?|solutions?|solved|key)(?: grid)?(?: \(.*\))?)"
    r"|(?P<title>title|theme|topic|(?:puzzle|word ?search)(?: #?\d+)?)"
    r"|(?P<list>contains|vocabulary|list|(?:to )?find(?: these| the following)?|(?:search|look) for"
    r"|(?:word|term)s?[\",;\t ]+(?:clue|hint|definition|meaning)s?|(?:(?:can you )?"
    r"(?:find|search|look|circle|locate)(?: (?:for|all|of|the|these|following|hidden|\d+))* )?"
    r"(?:hidden |search |target |the |list of )?words?(?:[ _-]?(?:list|bank|box))?"
    r"(?: (?:to|going|in the|below|used|are|hidden)\b.*)?(?: \(?\d+\)?)?"
    r"|(?:mots|wörter|palabras|palavras|parole|woorden|slova|słowa|слова)(?: \w+){0,2})",
    re.I,
)
# These are dropped without a warning. Other credits and instructions are told by the grid, and get one.
_PLAIN_REMARK = re.compile(
    r"^\W*(?:name|date|class|author|source|level|difficulty|directions?|instructions?|notes?|hints?|seed|size"
    r"|grid|board|letters|(?:hidden |secret )?message|secret(?: words?)?|score|time|page)\W*:"
    r"|^by:|\b(?:made|puzzle|\w+ted) (?:by|with|using)\b|©|\(c\)|copyright\b.|www\.|://|\w\.(?:com|org|net)\b"
    r"|\bword ?search|\bwords (?:can|may|are|run|go)\b|\b(?:find|circle)\b.{0,40}\bwords\b"
    r"|^(?:good luck|have fun)!|\bpage \d|___",
    re.I,
)
_DECORATION = " \t\"'*_#=~-[],;"


@dataclass
class _Paragraph:
    headed: bool  # it comes under a heading such as "Words to find:"
    lines: list[Line] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    def found(self, grid: Evidence) -> list[str]:
        return [text for _, text in self.items[:SAMPLE] if grid.holds_words(text)]


@dataclass
class Listing:
    items: list[Item] = field(default_factory=list)  # not yet divided at single spaces
    titles: list[str] = field(default_factory=list)
    remarks: list[Line] = field(default_factory=list)  # dropped, though they may hold a word
    heading: str = ""


def bare(text: str) -> str:
    return plain_punctuation(text).strip(_DECORATION + ":.!?")


def label_of(text: str) -> tuple[str, str]:
    """What comes before and after the first colon, if there is one."""
    label, colon, rest = text.partition(":")
    return (bare(label), rest.lstrip("*_").strip()) if colon and len(label) < 100 else ("", text)


def heading_of(text: str) -> str | None:
    """What a line would announce: a "key", a "title" or a "list"."""
    found = _HEADING.fullmatch(label_of(text)[0] or bare(text[:100]))
    return found.lastgroup if found else None


def read_listing(above: list[Line], below: list[Line], grid: Evidence) -> Listing:
    """Text above a grid is its title, unless a heading or the grid itself shows that it is words."""
    listing = Listing()
    before, after = _paragraphs(above, grid, listing), _paragraphs(below, grid, listing)
    for paragraph in before:
        found, count = len(paragraph.found(grid)), len(paragraph.items[:SAMPLE])
        is_list = found > max(1, count / 2) if after or listing.heading else found or count > 1
        if paragraph.headed or is_list:
            captions = _captions(paragraph, grid)
            listing.titles += [text for _, text in captions]
            listing.items += paragraph.items[len(captions) :]
        elif len(paragraph.lines) <= 2:
            listing.titles.append(bare(paragraph.lines[0].text))
        else:
            listing.remarks += paragraph.lines
    found_words = [text for paragraph in (before + after)[:SAMPLE] for text in paragraph.found(grid)]
    for paragraph in after:
        is_preface = after[-1].headed and not paragraph.headed
        if (is_preface or _is_credit(paragraph, found_words)) and not paragraph.found(grid):
            listing.remarks += paragraph.lines
        else:
            listing.items += paragraph.items
    return listing


def _captions(paragraph: _Paragraph, grid: Evidence) -> list[Item]:
    """Lone items that the grid lacks, right above a list that is all on one line."""
    lone = [item for item in paragraph.items[:4] if item.line != paragraph.items[-1].line]
    is_one_a_line = len(lone) == len(paragraph.lines) - 1 <= 2 and len(paragraph.items) > len(lone) + 2
    are_captions = is_one_a_line and not paragraph.headed and not any(grid.holds(text) for _, text in lone)
    return lone if are_captions else []


def _is_credit(paragraph: _Paragraph, found: list[str]) -> bool:
    """A phrase or two apart from the list, and in another case than the words that the grid holds."""
    cases = set(map(case_of, found))
    is_short = len(paragraph.items) <= 2
    return (
        bool(found)
        and is_short
        and all(" " in text and case_of(text) not in cases for _, text in paragraph.items)
    )


def _paragraphs(lines: list[Line], grid: Evidence, listing: Listing) -> list[_Paragraph]:
    """Those that may hold words. Titles, remarks and the list's heading go to `listing`."""
    paragraphs, in_key = [_Paragraph(headed=False)], False
    for line in lines:
        last = paragraphs[-1]
        # SOLUTION and WORDS can be listed like any other word.
        is_listed = line.text.isalpha() and (last.lines or (last.headed and len(paragraphs) == 2))
        role, text = ("words", line.text) if is_listed else _role(line, last, grid)
        in_key = role == "key" or (in_key and role not in ("list", "title"))
        if role == "title":
            listing.titles += filter(None, [text.strip(' ",;')])
        elif role == "list":
            listing.heading = listing.heading or label_of(line.text)[0] or bare(line.text)
            paragraphs.append(_Paragraph(True, [line._replace(text=text)] if split_line(text) else []))
        elif role == "gap" and last.lines:
            paragraphs.append(_Paragraph(last.headed))
        elif role == "words" and not in_key:
            last.lines.append(line)
    read = [_read(paragraph, grid, listing) for paragraph in paragraphs]
    return [paragraph for paragraph in read if paragraph.items]


def _role(line: Line, paragraph: _Paragraph, grid: Evidence) -> tuple[str, str]:
    """What a line is for, and the part of it that matters."""
    text = line.text
    if line.is_gap or line.numbers:
        return "gap", ""
    (label, rest), role = label_of(text), heading_of(text)
    if role and label:  # "KEY: it opens a door" is an entry, and "Key: CAT 1,1 E" is not
        is_clue = role != "list" and has_clue(text, grid) and bare(rest) and not any(map(str.isdigit, rest))
        return ("words", text) if is_clue and not grid.holds_half(split_line(rest)) else (role, rest)
    is_word = grid.holds(text) or bare(text).lower() in ("key", "answer", "solved")
    if (
        role
        and not is_word
        and not (paragraph.headed and (role == "list" or (text.isalpha() and role == "title")))
    ):
        return role, bare(text) if role == "title" else ""
    if is_comment(text):
        return ("title", bare(text)) if text.startswith("# ") and not label else ("comment", "")
    return "gap" if label and not bare(rest) else "words", text


def _read(paragraph: _Paragraph, grid: Evidence, listing: Listing) -> _Paragraph:
    """With its items, and only the lines that have some."""
    texts = [line.text for line in paragraph.lines[:SAMPLE] if not _is_plain_remark(line.text)]
    is_clued, column = any(has_clue(text, grid) for text in texts), entries.word_column(texts, grid)
    read = _Paragraph(paragraph.headed)
    for line in paragraph.lines:
        text = line.text if column is None else (split_line(line.text) or [""])[column]
        pieces = entries.entries_of(text, grid, is_clued)
        is_held = text.isalpha() or grid.holds_half(pieces)
        # Among clues, "TIME: what a clock tells" is one more.
        if _is_plain_remark(text) and not (is_held and (is_clued or ":" not in text)):
            is_title = len(text.split()) <= 5 and "wordsearch" in text.lower().replace(" ", "")
            listing.titles += [bare(text)] if is_title and ":" not in text else []
        elif not is_held and (not pieces or _is_sentence(pieces)):
            listing.remarks.append(line)
        else:
            read.lines.append(line)
            read.items += [Item(line.number, piece) for piece in pieces]
    return read


def _is_plain_remark(text: str) -> bool:
    return not text.isalpha() and bool(_PLAIN_REMARK.search(text[:LONG_LINE]))


def _is_sentence(pieces: list[str]) -> bool:
    longest = max(len(piece.split()) for piece in pieces)
    return (longest > 2 and pieces[-1].endswith((".", "!"))) or (longest > 5 and not pieces[0].isupper())

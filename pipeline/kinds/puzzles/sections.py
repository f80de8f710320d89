"""The text around a grid: its title, its list, and remarks to pass over."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.kinds.puzzles.entries import Item, case_of, entries_of, has_clue, split_line, word_column
from pipeline.kinds.puzzles.evidence import SAMPLE, Evidence
from pipeline.kinds.puzzles.looks import DIGITS, Line
from pipeline.text import is_comment, plain_punctuation

_HEADING = re.compile(
    r"(?P<key>(?:the )?(?:answers?(?: ?key)?|solutions?|solved|key)(?: grid)?(?: \(.*\))?)"
    r"|(?P<title>title|theme|topic|(?:puzzle|word ?search)(?: #?\d+)?)"
    r"|(?P<list>contains|vocabulary|list|terms?|(?:to )?find(?: these| the following)?|(?:search|look) for"
    r"|(?:(?:can you )?(?:find|search|look|circle|locate)(?: (?:for|all|of|the|these|following|hidden|\d+))* )?"
    r"(?:hidden |search |target |the |list of )?words?(?:[ _-]?(?:list|bank|box))?"
    r"(?: (?:to|going|in the|below|used|are|hidden)\b.*)?(?: \(?\d+\)?)?"
    r"|(?:mots|wörter|palabras|palavras|parole|woorden|slova|słowa|слова)(?: \w+){0,2})",
    re.I,
)
# These are dropped without a warning. Other credits and instructions are told by the grid, and get one.
_PLAIN_REMARK = re.compile(
    r"^\W*(?:name|date|class|author|source|level|difficulty|directions?|instructions?|notes?|hints?|seed|size"
    r"|grid|board|letters|(?:hidden |secret )?message|secret(?: words?)?|score|time|page)\W*:"
    r"|(?:^|\b(?:made|puzzle|\w+ted) )by\b[ :]|©|\(c\) ?\d|copyright\b.|www\.|://|\w\.(?:com|org|net)\b|\bpage \d|___"
    r"|\bword ?search|\bwords (?:can|may|are|run|go)\b|^(?:good luck|have fun)!|\b(?:find|circle)\b.{0,40}\bwords\b",
    re.I,
)
_DECORATION = " \t\"'*_#=~-[],;"


class _Paragraph(NamedTuple):
    lines: list[Line]
    headed: bool  # it comes under a heading such as "Words to find:"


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
    listing, captions = Listing(), list[str]()
    before, after = _paragraphs(above, grid, listing), _paragraphs(below, grid, listing)
    is_headed_below = any(paragraph.headed for paragraph in after)
    parts = [(paragraph, _items(paragraph.lines, grid, listing)) for paragraph in before + after]
    model = next((item for _, items in parts for item in items[:SAMPLE] if grid.holds(item.text)), None)
    has_other_list = listing.heading or any(items for _, items in parts[len(before) :])
    for at, (paragraph, items) in enumerate(parts):
        is_above, sample = at < len(before), items[:SAMPLE]
        found = sum(grid.holds_words(item.text) for item in sample)
        if is_above:
            is_list = found > max(1, len(sample) / 2) if has_other_list else found or len(items) > 1
        else:
            is_list = found or not is_headed_below
        is_titled = is_above and not paragraph.headed
        strays = _strays(items, paragraph, model, grid, is_titled) if paragraph.headed or is_list else items
        numbers = {item.line for item in strays}
        dropped = [line for line in paragraph.lines if line.number in numbers]
        if is_titled and 0 < len(dropped) <= 2:
            captions.append(bare(dropped[0].text))
        else:
            listing.remarks += dropped
        listing.items += [item for item in items if item.line not in numbers]
    listing.titles += captions
    return listing


def _paragraphs(lines: list[Line], grid: Evidence, listing: Listing) -> list[_Paragraph]:
    """The lines that may hold words. Titles and the list's heading go to `listing`."""
    paragraphs, in_key = [_Paragraph([], False)], False
    for line in lines:
        last = paragraphs[-1]
        is_awaited = last.headed and not last.lines and line.text.isalpha()  # SOLUTION may be the first word
        role, text = ("words", line.text) if is_awaited and len(paragraphs) == 2 else _role(line, last, grid)
        in_key = role == "key" or (in_key and role not in ("list", "title"))
        if role == "title":
            listing.titles += filter(None, [text.strip(' ",;')])
        elif role == "list":
            listing.heading = listing.heading or label_of(line.text)[0] or bare(line.text)
            paragraphs.append(_Paragraph([line._replace(text=text)] if split_line(text) else [], True))
        elif role == "gap" and last.lines:
            paragraphs.append(_Paragraph([], last.headed))
        elif role == "words" and not in_key:
            last.lines.append(line)
    return [paragraph for paragraph in paragraphs if paragraph.lines]


def _role(line: Line, paragraph: _Paragraph, grid: Evidence) -> tuple[str, str]:
    """What a line is for, and the part of it that matters. A heading's word may be hidden like any other."""
    text = line.text
    if paragraph.lines and text.isalpha():
        return "words", text
    if line.is_gap or line.numbers:
        return "gap", ""
    (label, rest), role = label_of(text), heading_of(text)
    if label and role:
        is_clue = has_clue(text, grid) and bare(rest) and not DIGITS.search(rest)
        return ("words", text) if is_clue and not grid.holds_half(split_line(rest)) else (role, rest)
    if role and not grid.holds(text) and bare(text).lower() not in ("key", "answer", "solved"):
        if role != "list" or not paragraph.headed:
            return role, bare(text) if role == "title" else ""
    elif not paragraph.lines and _is_table_head(split_line(text), grid):
        return "list", ""
    if is_comment(text):
        return ("title", bare(text)) if text.startswith("# ") and not label else ("comment", "")
    return "gap" if label and not bare(rest) else "words", text


def _is_table_head(pieces: list[str], grid: Evidence) -> bool:
    return (
        len(pieces) == 2
        and pieces[0].lower() in ("word", "words", "term")
        and not any(map(grid.holds, pieces))
    )


def _items(lines: list[Line], grid: Evidence, listing: Listing) -> list[Item]:
    texts = [line.text for line in lines]
    clues = sum(has_clue(text, grid) for text in texts[:SAMPLE] if not _PLAIN_REMARK.search(text[:300]))
    column = word_column(texts, grid)
    if column is not None and all(len(text.split()) <= 3 for text in texts[:SAMPLE]):
        listing.remarks.append(lines[0]._replace(text=f"the column of {split_line(texts[0])[column - 1]}"))
    items = []
    for line in lines:
        text = line.text
        if column is not None and len(pieces := split_line(text)) > 1:
            text = pieces[column]
        pieces = entries_of(text, grid, clues > 0)
        is_held = text.isalpha() or grid.holds_half(pieces)
        if (
            not text.isalpha()
            and _PLAIN_REMARK.search(text[:300])
            and not _is_entry(text, pieces, is_held, clues)
        ):
            is_title = len(text.split()) <= 5 and "wordsearch" in text.lower().replace(" ", "")
            listing.titles += [bare(text)] if is_title and ":" not in text else []
        elif not is_held and (not pieces or _is_sentence(pieces)):
            listing.remarks.append(line)
        else:
            items += [Item(line.number, piece) for piece in pieces]
    return items


def _is_entry(text: str, pieces: list[str], is_held: bool, clues: int) -> bool:
    """Of a line that reads like a credit: among clues, "TIME: what a clock tells" is one more."""
    if label_of(text)[0]:
        return is_held and clues > 0
    return is_held or (clues > 0 and not _PLAIN_REMARK.search(" ".join(pieces)))


def _is_sentence(pieces: list[str]) -> bool:
    longest = max(len(piece.split()) for piece in pieces)
    return (longest > 2 and pieces[-1].endswith((".", "!"))) or (longest > 5 and not pieces[0].isupper())


def _strays(
    items: list[Item], paragraph: _Paragraph, model: Item | None, grid: Evidence, is_titled: bool
) -> list[Item]:
    """Credits and captions: at the ends of a list, not in the grid, and written unlike the words that are."""
    by_line: dict[int, list[Item]] = {}
    for item in items[:SAMPLE] + items[max(SAMPLE, len(items) - SAMPLE) :]:
        by_line.setdefault(item.line, []).append(item)
    ends = paragraph.lines[:2] + paragraph.lines[2:][-2:]
    unheld = [
        line for line in ends if not any(grid.holds_words(one.text) for one in by_line.get(line.number, []))
    ]
    *upper, last = list(by_line.values()) or [[]]
    if is_titled and len(last) > 2 and len(upper) <= 2 and all(len(one) == 1 for one in upper):
        return [] if any(grid.holds(one.text) for (one,) in upper) else [one for (one,) in upper]
    shortest = 2 if len(unheld) == len(paragraph.lines) else 3

    def is_stray(line: Line, first: Item, case: str) -> bool:
        words = len(first.text.split())
        is_unlike = case_of(first.text) != case or (case_of(first.text) == "" and words > 3)
        is_plain = line.text.lstrip('"*_-=~ (').startswith(first.text) and not line.text.startswith(
            ("- ", "* ")
        )
        return is_plain and words >= shortest and (is_unlike or words > shortest == 2)

    lines = [(line, by_line[line.number][0]) for line in unheld if line.number in by_line]
    return [first for line, first in lines if model and is_stray(line, first, case_of(model.text))]

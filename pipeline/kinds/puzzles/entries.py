"""The text around a grid: its title, its list of words, and remarks to pass over."""

import re
from typing import NamedTuple

from pipeline.kinds.puzzles.evidence import Occurs
from pipeline.kinds.puzzles.looks import Form, Line
from pipeline.text import is_comment, plain_punctuation

LIST_HEADING = re.compile(
    r"contains|(?:(?:can you )?(?:find|search|look|circle|locate)(?: for)?(?: all)?(?: of)?"
    r"(?: the(?:se)?)?(?: following| hidden| \d+)* )?"
    r"(?:hidden |search |target |the |list of )?words?(?:[ _-]?(?:list|bank|box))?"
    r"(?: (?:to|going|in the|below|used|are|hidden)\b.*)?(?: \(?\d+\)?)?"
    r"|(?:to )?find(?: these| the following)?|search for|look for|vocabulary|list"
    r"|(?:mots|wörter|palabras|palavras|parole|woorden|slova|słowa|слова)(?: \w+){0,2}",
    re.I,
)
KEY_HEADING = re.compile(r"(?:the )?(?:answers?(?: ?key)?|solutions?|solved|key)(?: grid)?(?: \(.*\))?", re.I)
_TITLE_LABEL = re.compile(r"title|theme|topic|puzzle|word ?search", re.I)
_OTHER_LABEL = re.compile(
    r"name|date|class|author|by|source|https?|level|difficulty|directions?|instructions?|notes?|hints?|seed"
    r"|size|grid|board|letters|(?:hidden |secret )?message|secret(?: words?)?|score|time|page",
    re.I,
)
_REMARK = re.compile(
    r"\bword ?search|\bwords (?:can|may|are|run|go)\b|©|\(c\)|copyright\b.|www\.|://|\bpage \d|___"
    r"|^(?:good luck|have fun)!|\b(?:find|circle)\b.{0,40}\bwords\b",
    re.I,
)
_BULLET = re.compile(r"(?:\[[ xX]?\]|[-*+•◦▪●○□☐☑✓·>]|\(?[a-z]\)(?= ))+ *")
_NUMBER = re.compile(r"(?:^|(?<=[\s\"]))\(?\d{1,6}(?:[.):]+(?!\d)|(?=\s+[^\W\d]))")
_DELIMITER = re.compile(r"[,;\t|•□☐、，]| {2,}| / ")
_DECORATION = " \t\"'*_#=~-[],;"


class Item(NamedTuple):
    """A piece of the list as its punctuation divides it. It becomes one entry, or one for each word."""

    line: int  # 0 for one of `SearchOptions.words`
    text: str


class Paragraph(NamedTuple):
    items: list[Item]
    lines: list[Line]
    headed: bool  # it comes under a heading such as "Words to find:"


class Section(NamedTuple):
    """What lies on one side of the grid."""

    paragraphs: list[Paragraph]
    titles: list[str]
    remarks: list[Line]  # sentences, of no kind that puzzles are known to have
    heading: str  # of its list

    @property
    def items(self) -> list[Item]:
        return [item for paragraph in self.paragraphs for item in paragraph.items]


def label_of(text: str) -> tuple[str, str] | None:
    """What comes before and after the first colon."""
    label, colon, rest = text.partition(":")
    return (label.strip(_DECORATION), rest.lstrip("*_").strip()) if colon and len(label) < 100 else None


def bare(text: str) -> str:
    return plain_punctuation(text).strip(_DECORATION + ":.!?")


def heads(pattern: re.Pattern[str], line: Line) -> bool:
    label = label_of(line.text)
    return len(name := label[0] if label else bare(line.text)) < 100 and bool(pattern.fullmatch(name))


def read_section(lines: list[Line], occurs: Occurs) -> Section:
    paragraphs = [Paragraph([], [], False)]
    titles: list[str] = []
    remarks = []
    heading, in_key = "", False
    for line in lines:
        role, text = _role(line, occurs, not paragraphs[-1].items, bool(heading))
        if (
            role == "key"
            and not in_key
            and line.text.isalpha()
            and heading
            and not any(p.items for p in paragraphs)
        ):
            role, text = "words", line.text
        in_key = role == "key" or (in_key and role != "heading")
        if in_key:
            continue
        if role in ("heading", "gap"):
            heading = heading or (bare(line.text.partition(":")[0]) if role == "heading" else "")
            paragraphs.append(Paragraph([], [], bool(heading)))
        if role == "title":
            titles.append(text)
        elif role == "remark":
            remarks.append(line)
        elif text:
            paragraphs[-1].items.extend(Item(line.number, piece) for piece in split_line(text))
            paragraphs[-1].lines.append(line)
    return Section([paragraph for paragraph in paragraphs if paragraph.items], titles, remarks, heading)


def _role(line: Line, occurs: Occurs, is_first: bool, is_headed: bool) -> tuple[str, str]:
    """What a line is for, and the part of it that matters."""
    if line.form in (Form.BLANK, Form.RULE, Form.NUMBERS):
        return "gap", ""
    if not is_first and line.text.isalpha():
        return "words", line.text
    if label := label_of(line.text):
        return _role_of_label(line, *label, occurs)
    name = bare(line.text)
    # SOLUTION and WORDS can be hidden in a grid like any other word.
    if len(name) < 100 and (" " in name or is_first) and name.lower() not in ("key", "answer", "solved"):
        if KEY_HEADING.fullmatch(name) and not occurs(name):
            return "key", ""
        if not is_headed and LIST_HEADING.fullmatch(name) and not occurs(name):
            return "heading", ""
    return _role_of_text(line.text, occurs)


def _role_of_label(line: Line, label: str, rest: str, occurs: Occurs) -> tuple[str, str]:
    if KEY_HEADING.fullmatch(label):
        return "key", ""
    if LIST_HEADING.fullmatch(label):
        return "heading", "" if rest.strip(_DECORATION).isdigit() else rest
    if is_comment(line.text):
        return "ignored", ""
    if _TITLE_LABEL.fullmatch(label):
        return "title", rest.strip(' ",;')
    if label.isdigit() or (rest and len(label) > 2 and not _OTHER_LABEL.fullmatch(label) and occurs(label)):
        return "words", line.text
    if _OTHER_LABEL.fullmatch(label) or not bare(rest):
        return "gap", ""
    if _mostly(split_line(rest), occurs):
        return "words", rest
    return ("ignored" if _REMARK.search(line.text) else "remark"), ""


def _role_of_text(text: str, occurs: Occurs) -> tuple[str, str]:
    if is_comment(text):
        return ("title", bare(text)) if text.startswith("# ") else ("ignored", "")
    if text.isalpha():
        return "words", text
    pieces = split_line(text)
    longest = max((len(piece.split()) for piece in pieces), default=0)
    is_sentence = (longest > 2 and text.rstrip('",').endswith((".", "!"))) or (
        longest > 5 and not text.isupper()
    )
    if _REMARK.search(text) and not _mostly(pieces, occurs):
        return (
            ("title", bare(text)) if longest <= 5 and re.search("(?i)word ?search", text) else ("ignored", "")
        )
    if is_sentence and not _mostly(pieces, occurs) and not _mostly(text.split(), occurs, 0.7):
        return "remark", ""
    return "words", text


def _mostly(texts: list[str], occurs: Occurs, share: float = 0.5) -> bool:
    sample = texts[:20]
    return bool(sample) and sum(len(text) > 2 and occurs(text) for text in sample) >= share * len(sample)


def split_line(text: str) -> list[str]:
    """The items of a line, without their bullets, numbers and quotes. Single spaces divide nothing yet."""
    if text.isalpha():
        return [text]
    pieces = []
    for piece in _DELIMITER.split(_NUMBER.sub(",", text)):
        piece = piece.strip(" \"“”'‘’[]`")
        piece = piece[bullet.end() :] if (bullet := _BULLET.match(plain_punctuation(piece))) else piece
        if any(map(str.isalpha, piece)) or "?" in piece:
            pieces.append(piece.strip(' "“”*_]'))
    return pieces

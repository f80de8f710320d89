"""Find the requests of a file: one, several below one another, or one for each theme of a sheet."""

import csv
import re
import unicodedata
from itertools import islice

from lexmill.kinds.wordsearch.entries import case_of
from lexmill.kinds.wordsearch.lines import strip_wrapping
from lexmill.kinds.wordsearch.recognise import is_puzzle
from lexmill.kinds.wordsearch.request import RequestLine, is_list_to_hide, is_meant_as_option, request_lines
from lexmill.support.errors import Warn, ignore_warning, quoted
from lexmill.support.sheets import Heading, possible_headings, read_rows
from lexmill.support.text import WORKBOOK_ENDING, Document, name_key
from lexmill.wordsearch.languages import is_english

_TITLE = re.compile(r"(?:(?:theme|puzzle|topic|category)[ _]?(?:name|title)?|title)s?:?", re.I)
_WORDS = re.compile(r"(?:words?|entry|entries)[ _#]*(?:\d+|list|bank|to (?:find|hide))?:?", re.I)
_THEME = re.compile("theme", re.I)
_NAME_SAYS_THEMES = re.compile(rf"(?i)(?:theme|word.?search)[^/]*(?:{WORKBOOK_ENDING.rstrip('$')}/[^/]*)?$")
# The headings of other sheets of words, such as members and vocabulary.
_FIELD = re.compile(
    r".*\b(?:(?:\w*name|definition|meaning|translation|synonym|player|member|solver)s?)\b.*"
    r"|word|term|first|last|english|club|city|town|country|team|e-?mail",
    re.I,
)
_ENTRY = re.compile(r"[^\d\s@:/,;]{2,}(?: [^\d\s@:/,;]+){0,3}")
_SEVERAL_WORDS = re.compile(r"[,;\n]|(?: [^ ]+){3}")
_ROW_NUMBERS = ("", "no", "number", "id", "page", "week")  # headings of columns that say nothing
_FEWEST_WORDS = 3  # of a theme, in a sheet whose headings do not say what it is

Request = list[RequestLine]
_Rows = list[tuple[int, list[str]]]


def is_request(document: Document) -> bool:
    """Return whether a file asks for puzzles and has no grid."""
    head = strip_wrapping(Document(document.name, document.head))
    is_asking = "words" in head.text.lower() and any(map(is_list_to_hide, _split(request_lines(head))))
    return (is_asking or bool(_find_sheet(head))) and not is_puzzle(document)


def requests_in(document: Document, warn: Warn) -> list[Request]:
    """Return the lines of each request of a file. A theme of a sheet is written as such lines."""
    document = strip_wrapping(document)
    if not (heading := _find_sheet(document)):
        return _split(request_lines(document))
    return _read_sheet(document, heading, list(read_rows(document, heading)), warn)


def _split(lines: list[RequestLine]) -> list[Request]:
    """Start a new request wherever a `Title:` or `Words:` comes a second time."""
    requests: list[Request] = [[]]
    seen: set[str] = set()
    for line in lines:
        last = requests[-1]
        continues = "title" in seen and (last[-1].label, last[-1].number + 1) == ("words", line.number)
        if line.label in seen and not (continues and line.label == "words"):
            start = _start_of_next(last, line, requests[0])
            requests[-1:] = last[:start], last[start:]
            seen = {each.label for each in last[start:]} & {"title"}
        requests[-1].append(line)
        seen |= {line.label} & {"title", "words"}
    return requests


def _start_of_next(last: Request, repeat: RequestLine, first: Request) -> int:
    """Return which of the lines above a repeated label is the first of the next request.

    That request is likely to start as the file's first one does, and after a blank line.
    """
    lines, labels = [*last, repeat], [line.label for line in last]
    own = max(at for at, label in enumerate(labels) if label in ("words", repeat.label))
    opening = [line.label for line in first]
    opening = opening[: opening.index(repeat.label)] if repeat.label in opening else []
    alike = [at for at in [len(last) - len(opening)] if at > own and labels[at:] == opening]
    gaps = [at for at in range(len(last), own, -1) if lines[at].number > lines[at - 1].number + 1]
    titles = [at for at in range(own + 1, len(last)) if labels[at] == "title" and labels[0] != "words"]
    return next(iter([at for at in alike if at in gaps] + titles + gaps + alike), len(last))


def _find_sheet(document: Document) -> Heading | None:
    """Return the heading of a sheet of themes, judging by its first rows, or None for any other file."""
    for heading in islice(possible_headings(document, re.compile(r"^[^:]*$|(?i:theme|title)")), 5):
        lines = document.head.split("\n")[heading.line :]
        cells = csv.reader(lines, delimiter=heading.delimiter, skipinitialspace=True)
        rows = [(0, row) for row in cells if "".join(row).strip()]
        if rows and _has_themes(document, heading, rows):
            return heading
    return None


def _has_themes(document: Document, heading: Heading, rows: _Rows) -> bool:
    names = [cell.strip() for cell in heading.cells]
    labels = _labels(names)
    if {"title", "words"} <= set(labels):
        others, says_theme = _other_columns(names, labels), any(map(_THEME.match, names))
        if others and (any(map(_FIELD.fullmatch, others)) or not says_theme):
            return False
        cells = [text for _, row in rows for text in _words_in_row(labels, row)]
        is_list = says_theme or len(cells) >= _FEWEST_WORDS * len(_themes_in_rows(labels, rows))
        return _are_entries(cells) and (is_list or any(map(_SEVERAL_WORDS.search, cells)))
    is_named = bool(_NAME_SAYS_THEMES.search(document.name))
    if any(map(_FIELD.fullmatch, names)) or not all(map(_ENTRY.match, filter(None, names))):
        return False
    if heading.line > 1 and not is_named:
        return False
    themes = [
        [line.value for line in theme] for theme in _read_sheet(document, heading, rows, ignore_warning)
    ]
    words = [word for theme in themes for word in theme[1:]]
    if len(themes) < 2 or len(words) < _FEWEST_WORDS * len(themes) or not _are_entries(words):
        return False
    # Records have a cell in every column, and names are no dictionary words.
    are_lists = len(themes) > 2 or len(set(map(len, themes))) > 1
    are_titled = case_of(themes[0][0]) != case_of(words[0]) or (
        len(set(map(len, themes))) > 1 and themes[0][0].istitle()
    )
    return is_named or (are_lists and are_titled and all(_are_common_words(theme[1:]) for theme in themes))


def _other_columns(names: list[str], labels: list[str]) -> list[str]:
    """Return the headings of the columns that are no part of a request, and do not just number the rows."""
    unlabelled = (name for name, label in zip(names, labels, strict=True) if not label)
    return [name for name in unlabelled if name.lower().strip(".#") not in _ROW_NUMBERS]


def _are_entries(texts: list[str]) -> bool:
    """Return whether most cells start with a word or a phrase, and not with a number or an address."""
    starts = [re.split(r"[,;\n]", text)[0].strip() for text in texts]
    words = [start for start in starts if _ENTRY.fullmatch(start) or start.replace(" ", "").isalpha()]
    return len(words) >= 0.7 * len(starts) > 0


def _are_common_words(column: list[str]) -> bool:
    return 3 * sum(map(is_english, set(column))) >= 2 * len(column) > 0


def _labels(names: list[str]) -> list[str]:
    """Return the label that each column has in a request, or "". Words may run on into unnamed columns."""
    labels: list[str] = []
    for name in names:
        if _WORDS.fullmatch(name) or (not name and labels[-1:] == ["words"]):
            labels.append("words")
        elif _TITLE.fullmatch(name):
            labels.append("title")
        else:
            labels.append(name.lower() if is_meant_as_option(name.lower()) else "")
    titles = [at for at, label in enumerate(labels) if label == "title"]
    best = max(
        titles, key=lambda at: ("title" in names[at].lower(), bool(_THEME.match(names[at]))), default=0
    )
    return ["" if at in titles and at != best else label for at, label in enumerate(labels)]


def _labelled(labels: list[str], row: list[str]) -> list[tuple[str, str]]:
    """Pair each filled cell of a row with its label. Cells past the last column belong to that one."""
    return [(labels[min(at, len(labels) - 1)], cell.strip()) for at, cell in enumerate(row) if cell.strip()]


def _words_in_row(labels: list[str], row: list[str]) -> list[str]:
    return [text for label, text in _labelled(labels, row) if label == "words"]


def _read_sheet(document: Document, heading: Heading, rows: _Rows, warn: Warn) -> list[Request]:
    names, line = [cell.strip() for cell in heading.cells], document.first_line + heading.line - 1
    if {"title", "words"} <= set(labels := _labels(names)):
        for name in _other_columns(names, labels):
            warn(line, "column", f"passed over the column {quoted(name)}; it is no option of a puzzle")
        return _themes_in_rows(labels, rows)
    rows = [(line, names), *rows]
    cases = [[case_of(cell.strip()) for cell in row if cell.strip()] for _, row in rows]
    if all(row[1:] and row[0] not in row[1:] for row in cases):  # titles stand out, and these are on the left
        return _themes_in_rows(["title", "words"], rows)
    columns: dict[int, Request] = {}
    for number, row in rows:
        for at, cell in enumerate(row):
            if cell.strip():
                label = "title" if number == line else "words"
                columns.setdefault(at, []).append(RequestLine(number, label, cell.strip()))
    return [columns[at] for at in sorted(columns)]


def _key_of(text: str) -> str:
    return name_key(unicodedata.normalize("NFKC", text)).rstrip(".")


def _themes_in_rows(labels: list[str], rows: _Rows) -> list[Request]:
    """Read a row for each puzzle, or else a row for each word, whose theme may be that of the row above."""
    lists = [",".join(_words_in_row(labels, row)) for _, row in rows]
    is_row_a_puzzle = 2 * sum(bool(_SEVERAL_WORDS.search(text)) for text in lists) >= len(rows)
    themes: dict[int | str, dict[tuple[int, str], RequestLine]] = {}
    key: int | str = ""
    for number, row in rows:
        cells = _labelled(labels, row)
        key = len(themes) if is_row_a_puzzle else _key_of(dict(cells).get("title", "")) or key
        theme = themes.setdefault(key, {})
        for label, text in cells:
            if label == "words":
                theme[len(theme), label] = RequestLine(number, label, text.replace("\n", ", "))
            elif label:  # each row of a theme may repeat its title and options
                theme.setdefault((0, label + _key_of(text)), RequestLine(number, label, text))
    return [list(theme.values()) for theme in themes.values() if theme]

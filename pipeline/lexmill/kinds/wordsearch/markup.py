"""Taking off what web pages, terminals, chats and spreadsheets put around a puzzle."""

import dataclasses
import re
from html.parser import HTMLParser

from lexmill.support.text import Document, without_colours

_PREAMBLE = re.compile(r'"?sep=.*\n|(?://.*\n){1,99}|\s{0,9}```\w*\n(?=[^`]*+```\s*+\Z)')
_BREAKS = dict.fromkeys(["br", "p", "li", "tr", "div", "h1", "h2", "h3"], "\n") | {"td": "\t"}
_UNCLOSED = 20  # tags in a line; the parser's time grows with the square of their number


def unwrapped(document: Document) -> Document:
    """Every line keeps its number."""
    text = without_colours(document.text)
    if preamble := _PREAMBLE.match(text):
        text = "\n" * preamble[0].count("\n") + text[preamble.end() :]
    return dataclasses.replace(document, text=text)


def without_tags(line: str) -> list[str]:
    """The lines that a browser would show for one line."""
    if not ("<" in line or "&" in line) or line.count("<") > line.count(">") + _UNCLOSED:
        return [line]
    page = _Page()
    page.feed(line.replace("<![", "<!"))  # it raises on a marked section that it does not know
    page.close()
    return list(filter(str.strip, "".join(page.shown).replace("\xa0", " ").split("\n"))) or [""]


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.shown: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.shown.append(_BREAKS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        self.shown.append(data)

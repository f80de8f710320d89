"""Small printables, and ways to read what is printed."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from lexmill.printing.documents import print_puzzles
from lexmill.printing.printables import BoardPuzzle, PrintOptions, RackPuzzle, ScoredWord, SearchPuzzle
from lexmill.scrabble.rules import shipped_rules
from lexmill.wordsearch.grid import Occurrence

CAT = Occurrence("CAT", "cat", 1, 0, "E")
RACK = RackPuzzle(rack="QUI?", words=(ScoredWord("QUIZ", "Z", 22),), ties=1)


def search(**fields):
    return SearchPuzzle(**{"grid": ("XCAT", "OWLX", "XXXX"), "entries": ("cat",), "places": (CAT,)} | fields)


def board(**fields):
    usual = {"layout": "/".join(shipped_rules("standard").layout), "rack": "AEHS?"}
    usual |= {"board": "15/" * 7 + "6CaT6" + "/15" * 7, "best_move": "8G CaTS", "best_score": 5}
    return BoardPuzzle(**usual | fields)


def svg_texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall("{*}text")]


def printed_text(puzzle, answers=False):
    """Return all the texts of a puzzle printed as SVG, with spaces between them."""
    return " ".join(svg_texts(print_puzzles([puzzle], "svg", PrintOptions(answers=answers)).content))


def pdf_text(pdf, *flags):
    if not shutil.which("pdftotext"):
        pytest.skip("needs poppler")
    command = ["pdftotext", *flags, "-", "-"]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def pdf_pages(pdf):
    """Return the words of each page, in the order that they were written."""
    return [" ".join(page.split()) for page in pdf_text(pdf, "-raw").split("\f")[:-1]]

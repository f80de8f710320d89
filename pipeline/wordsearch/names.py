"""The choices that have names. The command line imports these alone, to keep `--help` quick."""

from typing import Literal

Difficulty = Literal["easy", "medium", "hard"]
Shape = Literal["rectangle", "circle", "diamond", "heart", "ring", "star", "triangle"]
Paper = Literal["a4", "letter"]

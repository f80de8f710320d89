"""An existing MAGPIE, asked through its command line, on one thread."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Said, on_one_core

PLIES = 25  # the most that it takes; it has proved a value when it gets so deep
ENDGAME = f"-eplies {PLIES} -ttfraction 0.01"


class Magpie(NamedTuple):
    folder: Path
    lexicon: str
    tables: str = "-wmp true -rit false"

    def variants(self) -> dict[str, "Magpie"]:
        """The settings of which any may be its fastest."""
        found = {"word map": self}
        if (self.folder / "data" / "lexica" / f"{self.lexicon}.rit").exists():
            found["rack table"] = self._replace(tables="-wmp true -rit true -ritmmap true")
        return found

    def ask(self, settings: str, commands: str, timeout: float | None = None) -> Said:
        usual = f"-lex {self.lexicon} {self.tables} -threads 1 -hr false -savesettings false"
        return on_one_core(
            [self.folder / "bin" / "magpie", "set", "-mode", "sync"],
            cwd=self.folder,
            input=f"set {usual} {settings}\n{commands}",
            timeout=timeout,
        )

    def for_each(self, lines: list[str], settings: str, commands: str) -> Said:
        return self.ask(settings, "".join(f"cgp {line}\n{commands}\n" for line in lines))

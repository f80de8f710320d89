"""`OUT/generated/`: each generated puzzle as a text file, kept in step with the `puzzles` table."""

import re
from collections.abc import Iterator

import polars as pl

from lexmill.kinds.wordsearch.tables import PUZZLES
from lexmill.store.names import GENERATED, WORK
from lexmill.store.snapshots import Snapshot
from lexmill.support.disk import write_whole
from lexmill.support.hashes import short_hash

_OUR_NAME = re.compile(r"[A-Za-z0-9-]*-[0-9a-f]{16}\.txt")


def write_generated(snapshot: Snapshot) -> None:
    puzzles = (
        snapshot.scan(PUZZLES).filter(pl.col("text").is_not_null()).select("source", "item", "text").collect()
    )
    wanted = {_file_name(source, item): text.encode() for source, item, text in puzzles.iter_rows()}
    folder = snapshot.out / GENERATED
    for name, text in wanted.items():
        if not (folder / name).exists() or (folder / name).read_bytes() != text:
            folder.mkdir(exist_ok=True)
            write_whole(folder / name, text, staging=snapshot.out / WORK)
    for path in folder.glob("*.txt"):
        if path.name not in wanted and _OUR_NAME.fullmatch(path.name):
            path.unlink()


def summary_lines(before: Snapshot | None, after: Snapshot) -> Iterator[tuple[str, str]]:
    if any((folder := after.out / GENERATED).glob("*.txt")):
        yield "Puzzles", str(folder)


def _file_name(source: str, item: int) -> str:
    words = re.findall("[A-Za-z0-9]+", source.removesuffix(".txt"))
    return f"{'-'.join(words)[-60:].strip('-') or 'puzzle'}-{short_hash(source, item)}.txt"

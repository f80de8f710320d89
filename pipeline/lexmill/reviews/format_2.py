"""Keep the reviews of an output folder of format 2, whose keys differ from today's, through its upgrade."""

from contextlib import suppress
from pathlib import Path

import msgspec
import polars as pl
from polars import col

from lexmill.kinds.positions.tables import POSITIONS
from lexmill.lexicon.indices import read_index, words_digest_of
from lexmill.reviews.kept_reviews import KEPT_REVIEWS, review_keys
from lexmill.store.migrations import scan_segments
from lexmill.store.names import INDICES, WORK
from lexmill.store.segments import POLARS_ERRORS, Segment, parquet_bytes
from lexmill.store.setups import kept_setup
from lexmill.support.disk import write_whole
from lexmill.support.errors import LexmillError
from lexmill.tables.core import FILES
from lexmill.tables.games import GAMES
from lexmill.tables.reviews import REVIEWED
from lexmill.tables.table import ITEM

_LISTS = KEPT_REVIEWS / "format-2-word-lists.json"
_FILES = KEPT_REVIEWS / "format-2-files.parquet"


def note_format_2(out: Path, segments: list[Segment]) -> None:
    """Before a folder of format 2 is upgraded, record its setups, and the file that each review was of.

    That format's keys hash the name of the word list, so they do not say which words it holds. Each entry
    has a setup's old key, the digest of its words, and the start of today's review keys for it, if known.
    """
    path = out / _LISTS
    if path.exists() or not review_keys(segments):
        return
    indices = [(read_index(folder), folder) for folder in out.glob(f"{INDICES}/*")]
    lists = [(index.lexicon, words_digest_of(folder)) for index, folder in indices if index]
    tables = (scan_segments(segments, table) for table in (GAMES, POSITIONS))
    setups = pl.concat(rows.select("setup_key", "lexicon") for rows in tables).drop_nulls().unique()
    entries: set[tuple[str, str, str]] = set()
    for key, name in setups.collect().rows():
        prefix = ""
        with suppress(LexmillError):  # only the setups of games were kept
            prefix = kept_setup(out, key).review_prefix()
        # An index has only the first name of a list that is used under several.
        named = [words for own, words in lists if own == name] or [words for _, words in lists]
        entries.update((key, words, prefix) for words in ([prefix.split("-")[0]] if prefix else named))
    path.parent.mkdir(parents=True, exist_ok=True)
    reviewed = scan_segments(segments, REVIEWED).select(*ITEM, key_from="review_key")
    files = reviewed.join(_file_hashes(segments), "source").collect()
    write_whole(out / _FILES, parquet_bytes(files), staging=out / WORK)
    write_whole(path, msgspec.json.encode(sorted(entries)), staging=out / WORK)


def format_2_matches(
    out: Path, wanted: pl.DataFrame, offered: pl.DataFrame, segments: list[Segment]
) -> pl.DataFrame:
    """Pair the wanted items with reviews whose `key_from` is of format 2: `SETUP-CONTENT`.

    Such a review `is_current` if the setup and the content are the same. If only the word list is the
    same, the review is shown until a new one replaces it. So is the review of an unchanged file whose
    content is read otherwise today, as when one of its racks is in doubt.
    """
    parts = col("key_from").str.split_exact("-", 2).struct.rename_fields(["setup", "old_content", "more"])
    old = offered.with_columns(parts.struct.unnest()).filter(col("more").is_null()).drop("more")
    parts = col("review_key").str.split_exact("-", 2).struct.rename_fields(["words", "rest", "content"])
    new = (wanted if old.height else wanted.clear()).with_columns(parts.struct.unnest())
    same_content = new.join(old, left_on="content", right_on="old_content", coalesce=False)
    same_file = new.join(_unchanged_files(out, segments), ITEM).join(old, "key_from")
    schema = dict.fromkeys(("setup", "words", "prefix"), pl.String)
    lists = pl.DataFrame(_noted_lists(out), schema, orient="row")
    pairs = pl.concat([same_content, same_file], how="diagonal").join(lists, ["setup", "words"])
    is_current = (col("prefix") == pl.format("{}-{}", "words", "rest")) & (
        col("content") == col("old_content")
    )
    return pairs.select(*wanted.columns, *offered.columns, is_current=is_current)


def _unchanged_files(out: Path, segments: list[Segment]) -> pl.DataFrame:
    """Return the items reviewed in format 2 whose files are the same, with their old keys."""
    with suppress(OSError, *POLARS_ERRORS):
        noted = pl.read_parquet((out / _FILES).read_bytes()).lazy()
        return noted.join(_file_hashes(segments), ["source", "sha256"]).drop("sha256").collect()
    return scan_segments([], REVIEWED).select(*ITEM, key_from="review_key").collect()


def _noted_lists(out: Path) -> list[tuple[str, str, str]]:
    with suppress(OSError, ValueError, msgspec.DecodeError):
        data = (out / _LISTS).read_bytes()
        return msgspec.json.decode(data, type=list[tuple[str, str, str]])
    return []


def _file_hashes(segments: list[Segment]) -> pl.LazyFrame:
    return scan_segments(segments, FILES).select("source", "sha256")

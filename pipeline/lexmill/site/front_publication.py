"""The part of the private front page that says what is public, and when the rest will be."""

import polars as pl
from polars import col, when

from lexmill.site.stages import FAULTY, OPEN, REFUSED, RELEASED, UNSET, WAITING
from lexmill.store.schemas import FOLDER


def publication_rows(results: pl.DataFrame) -> pl.DataFrame:
    """Return a row for the files of a folder that are published alike. Games that are public have none."""
    listed = results.filter((col("puzzles") > 0) | ~col("is_shown"))
    alike = listed.group_by("stage", "opens", "closes", "withheld_by", folder=FOLDER).agg(
        col("puzzles", "games", "answers").sum().replace(0, None), col("source").min(), files=pl.len()
    )
    several = pl.format("{} and {} more there", "source", col("files") - 1)
    return (
        alike.sort("source")
        .select(
            "puzzles",
            "games",
            "answers",
            source=when(files=1).then("source").otherwise(several),
            is_public=col("stage").replace_strict(
                {RELEASED: "Yes, with the answers", OPEN: "Yes, without the answers"}, default="No"
            ),
            outlook=_outlook(),
        )
        .select("source", pl.exclude("source"))
    )


def _outlook() -> pl.Expr:
    opens, answered = (
        day.dt.strftime("%-d %B %Y") for day in (col("opens"), col("closes").dt.offset_by("1d"))
    )
    answers = pl.format("The answers follow on {}.", answered).fill_null(
        "The answers wait until closes is set."
    )
    outlooks = {
        FAULTY: pl.format("Mend {} first.", "withheld_by"),
        REFUSED: pl.lit("Never, while publish = false holds."),
        WAITING: pl.format("Public from {}. {}", opens, answers),
        OPEN: answers,
        UNSET: pl.lit("Set publish = true, or opens and closes, to release it."),
    }
    return pl.coalesce(when(stage=stage).then(text) for stage, text in outlooks.items())

"""`OUT/set-aside/`: where a file goes that is in the way, and that lexmill cannot prove to be its own."""

import itertools
import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from lexmill.store.names import SET_ASIDE
from lexmill.support.disk import rename

log = logging.getLogger(__name__)


def set_aside(out: Path, paths: Iterable[Path], why: str) -> None:
    """Each keeps its path below `out`, in a folder named for the time."""
    names = sorted(path.relative_to(out) for path in paths)
    if not names:
        return
    now = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    folders = (out / SET_ASIDE / (f"{now}-{count}" if count else now) for count in itertools.count())
    folder = next(each for each in folders if not each.exists())
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        rename(out / name, folder / name)
    more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
    log.warning("set aside %s%s in %s: %s", names[0], more, folder, why)


def strays(folder: Path, ours: Iterable[str]) -> list[Path]:
    """What a reader of a table's folder would take for part of the table, such as a sync tool's copy."""
    names = {path.name for path in folder.glob("*")}.difference(ours)
    return [folder / name for name in names if name.endswith(".parquet") or not name.startswith(".")]

"""A folder of lexicons, as the engines keep one: `CSW21.kwg` and `CSW21.klv2` serve what declares CSW21."""

import re
from pathlib import Path

from lexmill.support.errors import OutOfReachError

# Of several files for one lexicon, the earliest here is taken.
_ROLES = {"kwg": "wordlist", "dawg": "wordlist", "txt": "wordlist", "klv2": "leaves", "csv": "leaves"}
_NAME = r"(?i)(?!.*\.chances\.)([^.].*)\.{}(\.(gz|xz|bz2))?"


def lexicon_files(folder: Path) -> dict[str, dict[str, Path]]:
    """By each lexicon's name in upper case: its `wordlist`, its `leaves`, or both."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise OutOfReachError(f"folder of lexicons {folder}: {error.strerror}") from None
    found: dict[str, dict[str, Path]] = {}
    for extension, role in _ROLES.items():
        for path in paths:
            if named := re.fullmatch(_NAME.format(extension), path.name):
                found.setdefault(named[1].upper(), {}).setdefault(role, path)
    if not found:
        raise OutOfReachError(f"folder of lexicons {folder}: no file ends in .{', .'.join(_ROLES)}")
    return found

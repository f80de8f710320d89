"""The editions of the English tournament lists: their families, their years and their other names."""

import functools
import re
from typing import NamedTuple

COLLINS, NORTH_AMERICAN = "collins", "north_american"

FAMILIES = {
    COLLINS: "CSW|COLLINS|SOWPODS|OSWI|WESPA",
    NORTH_AMERICAN: "NWL|NSWL|TWL|OWL|OTCWL|OSPD|AMERICA",
}
_SERIES = {"COLLINS": "CSW", "TWL": "NWL", "OWL": "NWL", "OTCWL": "NWL", "AMERICA": "NWL"}
# The North American list also goes by the number of its edition, and by the year of its printing.
_NORTH_AMERICAN_YEARS = {"1": "98", "2": "06", "3": "14", "15": "14", "31": "16", "4": "18"}


class Edition(NamedTuple):
    family: str
    series: str
    year: int | None  # None if the name does not say


@functools.lru_cache(maxsize=256)
def edition_of(name: str) -> Edition | None:
    """Return the edition that a name such as OWL2 or CSW2019 stands for, or None if it is no known list."""
    plain = re.sub(r"[\s._-]", "", name.upper())
    for family, names in FAMILIES.items():
        if found := re.fullmatch(rf"({names})(?:19|20)??([0-9]{{0,2}})", plain):
            series, number = _SERIES.get(found[1], found[1]), found[2]
            number = _NORTH_AMERICAN_YEARS.get(number, number) if series == "NWL" else number
            year = int(number) + (1900 if number >= "70" else 2000) if len(number) == 2 else None
            return Edition(family, series + (number if year is None else ""), year)
    return None


def is_same_edition(name: str, other: str) -> bool:
    """Tell whether two names, such as OWL2 and TWL06, stand for one list."""
    edition = edition_of(name)
    return bool(edition and edition.year and edition == edition_of(other))
